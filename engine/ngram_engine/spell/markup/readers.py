"""A reader for each format, which marks the prose that its parser finds."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

from ngram_engine.runtime.kinds import FileType, Kind
from ngram_engine.spell.markup.roles import MarkedText

Reader = Callable[[str], MarkedText]

# Format -> its module here, which has `read(text)`. Each is imported when first needed.
_MODULES = {
    "markdown": "markdown",
    "html": "html",
    "rst": "restructured",
    "latex": "latex",
    "notebook": "notebook",
}


@cache
def reader_for(file_type: FileType) -> Reader | None:
    """None for plain text, which is read piece by piece."""
    if file_type.kind is Kind.SOURCE:
        return partial(_module_reader("source"), language=file_type.format)
    if file_type.kind is Kind.MARKUP:
        return _module_reader(_MODULES.get(file_type.format, "unparsed"))
    return None


def _module_reader(name: str) -> Callable[..., MarkedText]:
    read: Callable[..., MarkedText] = import_module(f"{__package__}.{name}").read
    return read
