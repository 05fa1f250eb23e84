"""The Markdown cells of a Jupyter notebook, in their places in its JSON."""

import json
import re
from collections.abc import Iterator

from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.markup import markdown
from ngram_engine.spell.markup.roles import GLUE, MarkedText

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_SOURCE = re.compile(rf'"source"\s*:\s*({_STRING}|\[(?:\s*+{_STRING}\s*+,?)*+\s*\])')
_RUN = re.compile(r"\\u[0-9a-fA-F]{4}|\\.|[^\\]+")  # an escape, or characters that are themselves


def read(text: str) -> MarkedText:
    marked = MarkedText(text)
    written = _SOURCE.finditer(text)
    for kind, source in _cells(text):
        # Outputs and metadata may have a key of that name too.
        found = next((each for each in written if json.loads(each[1]) == source), None)
        if found and kind == "markdown":
            _mark_cell(marked, list(_runs(text, *found.span(1))))
    return marked


def _cells(text: str) -> list[tuple[object, object]]:
    try:
        return [(cell["cell_type"], cell["source"]) for cell in json.loads(text)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        remedy = "Open it in Jupyter and save it again."
        raise NgramError("this is not a notebook of format 4.", remedy) from None


def _runs(text: str, start: int, stop: int) -> Iterator[tuple[int, int, str]]:
    for string in re.compile(_STRING).finditer(text, start, stop):
        for run in _RUN.finditer(text, string.start() + 1, string.end() - 1):
            meaning = json.loads(f'"{run[0]}"') if run[0][0] == "\\" else run[0]
            yield *run.span(), meaning.replace("\r", " ").replace("\0", " ")


def _mark_cell(marked: MarkedText, runs: list[tuple[int, int, str]]) -> None:
    cell = markdown.read("".join(meaning for _, _, meaning in runs))
    at, done = 0, runs[0][0] if runs else 0
    for start, stop, meaning in runs:
        marked.mark(done, start, GLUE)
        if len(meaning) == stop - start:
            marked.paste(start, cell, at, at + len(meaning))
        else:
            marked.mark_escape(start, stop, meaning, cell.roles[at])
        at, done = at + len(meaning), stop
