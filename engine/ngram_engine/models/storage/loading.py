"""Opening and saving models: the product's own file, or ARPA."""

from pathlib import Path
from typing import Any, cast

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.storage.arpa.reading import read_arpa
from ngram_engine.models.storage.arpa.writing import export_arpa
from ngram_engine.models.storage.model_file import FORMAT, read_model, write_model
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kinds import Kind, binary_type, wrong_type
from ngram_engine.runtime.origin import origin_of
from ngram_engine.runtime.outputs import check_output
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.text.files import StrPath, decode_chunks, open_bytes, whole_lines

_SIGNATURE_BYTES = 512
_CONVERT = Phrase(
    "If it is ARPA, export it as a model file with {}.", Setting("encoding", "latin-1")
)


def load_model(
    path: StrPath,
    *,
    tokenizer: str | None = None,
    unit: str | None = None,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> LanguageModel:
    """Open a model file or an ARPA file.

    Other toolkits' ARPA files record no tokenizer: they are `whitespace` words unless you say.
    """
    with open_bytes(path) as file:
        origin = origin_of(path, load_model, tokenizer=tokenizer, unit=unit, encoding=encoding)
        head = cast(Any, file).peek(_SIGNATURE_BYTES)
        if (found := binary_type(head, path)) and found.kind is not Kind.MODEL:
            raise wrong_type(path, found, "a model that can be read here")
        if head[:1] == FORMAT.magic[:1]:
            model = read_model(file, path, progress)
        else:
            blocks = whole_lines(decode_chunks(file, path, encoding, remedy=_CONVERT), path)
            model = read_arpa(blocks, path, tokenizer, unit, progress)
    own = model.tokenizer
    if tokenizer not in (None, own.name) or unit not in (None, own.unit):
        settings = Setting("tokenizer", own.name), Setting("unit", own.unit)
        cause = Phrase("this model was trained with {} and {}.", *settings)
        raise NgramError(cause, "Leave both unset.", path=path)
    model.origin = origin
    return model


def save_model(model: LanguageModel, path: StrPath, *, progress: Progress = silent) -> None:
    """Write a model file atomically; or ARPA, if the name ends in `.arpa` or `.arpa.gz`."""
    if format_to_save(path) == "arpa":
        export_arpa(model, path, progress=progress)
    else:
        check_output(path, writes="model", force=True)
        write_model(model, path, progress)
        model.origin = origin_of(path, load_model)


def format_to_save(path: StrPath) -> str:
    """What `save_model` writes under this name: `arpa` or `model`."""
    return "arpa" if ".arpa" in Path(str(path).lower()).suffixes[-2:] else "model"
