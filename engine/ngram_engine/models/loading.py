"""Opening and saving models: the product's own file, or ARPA."""

from pathlib import Path
from typing import Any, cast

from ngram_engine.models.arpa.reading import read_arpa
from ngram_engine.models.arpa.writing import export_arpa
from ngram_engine.models.language_model import LanguageModel
from ngram_engine.models.model_file import FORMAT, read_model, write_model
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.origin import origin_of
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.files import StrPath, decode_chunks, open_bytes, whole_lines
from ngram_engine.text.tokenizer import Tokenizer

_CONVERT = "If it is ARPA, convert it: ngram-tui export FILE -o model.ngram --encoding latin-1"


def load_model(
    path: StrPath,
    *,
    tokenizer: str | None = None,
    unit: str | None = None,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> LanguageModel:
    """Open a model file or an ARPA file.

    ARPA does not record how its text was tokenised: it is `whitespace` words unless you say.
    """
    with open_bytes(path) as file:
        given = {"tokenizer": tokenizer, "unit": unit, "encoding": encoding}
        origin = origin_of(path, load_model, **given)
        magic = cast(Any, file).peek(8)[:8]
        if magic[:1] == FORMAT.magic[:1]:
            model = read_model(file, path, progress)
        else:
            chosen = Tokenizer(tokenizer or "whitespace", unit or "word")
            blocks = whole_lines(decode_chunks(file, path, encoding, remedy=_CONVERT), path)
            model = read_arpa(blocks, path, chosen, progress)
    name, kind = model.tokenizer.name, model.tokenizer.unit
    if tokenizer not in (None, name) or unit not in (None, kind):
        message = (
            f"this model was trained with --tokenizer {name} --unit {kind}. Drop both options."
        )
        raise NgramError(message, path=path)
    model.origin = origin
    return model


def save_model(model: LanguageModel, path: StrPath, *, progress: Progress = silent) -> None:
    """Write a model file atomically; or ARPA, if the name ends in `.arpa` or `.arpa.gz`."""
    if is_arpa_name(path):
        export_arpa(model, path, progress=progress)
    else:
        write_model(model, path, progress)
        model.origin = origin_of(path, load_model)


def is_arpa_name(path: StrPath) -> bool:
    return ".arpa" in Path(str(path).lower()).suffixes[-2:]
