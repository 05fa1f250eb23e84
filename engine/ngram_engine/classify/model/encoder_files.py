"""Finding a pretrained sentence encoder's files, in a folder or on the Hugging Face hub."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import xxhash

from ngram_engine.runtime.errors import NgramError, blaming

TOKENIZER_FILE = "tokenizer.json"
NETWORK_FILES = (
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
_POOLING_FILE = "1_Pooling/config.json"


@dataclass(frozen=True)
class EncoderName:
    """What a classifier records of its encoder."""

    name: str  # on the hub, or the path of a folder
    revision: str | None  # the hub's commit
    network: str  # one of `NETWORK_FILES`
    checksum: str  # of that file and the tokenizer
    first_token: bool  # whether that token's vector stands for a text, and not the mean of all

    def __str__(self) -> str:
        return f"{self.name}, revision {(self.revision or self.checksum)[:12]}"


def find_encoder(given: str | Path) -> tuple[EncoderName, Path]:
    """The encoder in a folder, or else of that name on the hub, and the folder with its files."""
    _require_extra()
    name, revision, folder = os.path.abspath(given), None, Path(given).absolute()
    if not os.path.isdir(given):
        name, _, wanted = str(given).partition("@")
        if not (tokenizer := _download(name, wanted or None, TOKENIZER_FILE)):
            raise NgramError(
                f"'{given}' is not a folder, and the Hugging Face hub gave no such encoder.",
                "Check the name and the connection.",
                setting="encoder",
            )
        revision, folder = tokenizer.parent.name, tokenizer.parent

    def has(file: str) -> bool:
        return bool((folder / file).is_file() or (revision and _download(name, revision, file)))

    if not has(TOKENIZER_FILE) or not (network := next(filter(has, NETWORK_FILES), None)):
        raise NgramError(
            f"'{given}' is not an encoder in ONNX form.",
            f"Give one that has {TOKENIZER_FILE} and onnx/model.onnx.",
            setting="encoder",
        )
    first_token = False
    if has(_POOLING_FILE):
        with suppress(OSError, ValueError, AttributeError):
            pooling = json.loads((folder / _POOLING_FILE).read_bytes())
            first_token = bool(pooling.get("pooling_mode_cls_token"))
    return EncoderName(name, revision, network, _checksum(folder, network), first_token), folder


def find_again(encoder: EncoderName, classifier: str | Path | None) -> Path:
    """The folder with the very files that a classifier was trained with."""
    _require_extra()
    short_name = Path(encoder.name).name
    files = (TOKENIZER_FILE, encoder.network)

    def holds_it(folder: Path) -> bool:
        whole = all((folder / file).is_file() for file in files)
        return whole and _checksum(folder, encoder.network) == encoder.checksum

    if classifier and holds_it(beside := Path(classifier).absolute().parent / short_name):
        return beside
    folder = Path(encoder.name)
    if encoder.revision:
        found = [_download(encoder.name, encoder.revision, file) for file in files]
        folder = found[0].parent if found[0] else folder
    if holds_it(folder):
        return folder
    first = "Connect to the Hugging Face hub" if encoder.revision else "Restore that folder"
    raise NgramError(
        f"this classifier needs the encoder {encoder}, which is missing or has changed.",
        f"{first}, or put its {' and '.join(files)} in a folder named {short_name} "
        "beside the classifier.",
        path=classifier,
    )


def _require_extra() -> None:
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        remedy = 'Install it: pip install "ngram-tui[encoder]"'
        raise NgramError("a sentence encoder needs ONNX Runtime.", remedy, setting="encoder")


def _download(name: str, revision: str | None, file: str) -> Path | None:
    """A file of a fixed revision comes from the hub's cache, if it is there."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with disable_progress_bars():
            return Path(hf_hub_download(name, file, revision=revision))
    except (OSError, ValueError):
        return None


def _checksum(folder: Path, network: str) -> str:
    checksum = xxhash.xxh3_64()
    for file in (TOKENIZER_FILE, network):
        with blaming(folder / file), open(folder / file, "rb") as opened:
            while chunk := opened.read(1 << 22):
                checksum.update(chunk)
    return checksum.hexdigest()
