"""The records of a JSON text one at a time, however large it is and however it is laid out."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ngram_engine.datasets.infer.headings import WEAK, meaning
from ngram_engine.datasets.read.json.layouts import on_side, unpacked
from ngram_engine.datasets.read.opened import OpenedInput
from ngram_engine.text.files import MAX_LINE

BROKEN = object()  # in place of a line that is not JSON
Record = tuple[int, Any, str]  # its line, its value, and its text if it has a line to itself
_DECODER = json.JSONDecoder(strict=False)  # people leave real tabs and line ends in strings
_STRICT = msgspec.json.Decoder()
_GAP = re.compile(r"[\s,]*")


def has_a_record_a_line(source: OpenedInput) -> bool:
    first_lines = [line for line in source.start.split("\n", 20)[:20] if line.strip()]
    whole = [line for line in first_lines if line[0] in "{[" and _parse(line) is not BROKEN]
    if len(whole) > 1 and first_lines[0].strip() != "[":
        return True
    if first_lines and _has_its_own_text(_parse(first_lines[0])):
        return True
    is_document = re.match(r"\s*(?:\[\s*[\[{]|\{\s*\n)", source.start) or first_lines == whole
    return source.named_format == "jsonl" and not is_document


def _has_its_own_text(value: Any) -> bool:
    """Whether a lone object is a record, though it may also hold a list of objects."""
    fields = value.items() if isinstance(value, dict) else ()
    texts = (meaning(name) for name, inner in fields if isinstance(inner, str))
    return any(found.role == "text" and found.rank < WEAK for found in texts)


def parsed_lines(lines: list[tuple[int, str]]) -> list[Record]:
    try:  # three times sooner, but strict
        return [(number, _STRICT.decode(line), line) for number, line in lines]
    except (ValueError, RecursionError):
        return [(number, _parse(line), line) for number, line in lines]


def document_records(source: OpenedInput) -> Iterator[Record]:
    """From an array, an object that holds arrays of records, or objects one after another."""
    return _Scanner(source).records()


def _is_one_of_several(start: str) -> bool:
    """Whether more follows the first value, which is then a record and not a wrapper of them."""
    try:
        return bool(start[_DECODER.raw_decode(start)[1] :].strip())
    except (ValueError, RecursionError):
        return False


def _parse(line: str) -> Any:
    try:
        value, end = _DECODER.raw_decode(line := line.strip())
    except (ValueError, RecursionError):
        return BROKEN
    return value if line[end:] in ("", ",") else BROKEN


class _Scanner:
    """Walks the outer brackets itself, and leaves each record to the standard decoder."""

    def __init__(self, source: OpenedInput) -> None:
        self._source = source
        self._chunks = source.chunks()
        self._text = ""
        self._at = 0
        self._line = 1

    def records(self) -> Iterator[Record]:
        several = _is_one_of_several(self._source.start.lstrip())
        while mark := self._peek():
            if mark == "[":
                yield from self._array()
            elif mark == "{" and several:
                yield self._line, self._value(), ""
            elif mark == "{":
                yield from self._object()
            else:
                raise self._invalid("expected [ or {", self._line)

    def _array(self) -> Iterator[Record]:
        self._at += 1
        while self._peek() != "]":
            yield self._line, self._value(), ""
        self._at += 1

    def _object(self) -> Iterator[Record]:
        """An outermost object: a wrapper of records, a set of columns, or itself a record."""
        self._at += 1
        line, fields, wraps = self._line, {}, False
        while self._peek() != "}":
            name = self._value()
            if not isinstance(name, str) or self._peek() != ":":
                raise self._invalid("expected a name and a colon", self._line)
            self._at += 1
            if self._peek() == "[" and self._opens_records():
                wraps = True
                for number, record, _ in self._array():
                    yield number, on_side(record, name), ""
            else:
                fields[name] = self._value()
        self._at += 1
        if not wraps:
            yield from ((line, record, "") for record in unpacked(fields))

    def _opens_records(self) -> bool:
        if len(self._text) - self._at < 1000:
            self._extend()
        return re.match(r"\[\s*\{", self._text[self._at : self._at + 1000]) is not None

    def _peek(self) -> str:
        """The next character that is not a space or comma, or "" at the end."""
        while True:
            gap = _GAP.match(self._text, self._at)
            self._advance(gap.end() if gap else self._at)
            if self._at < len(self._text) or not self._extend():
                return self._text[self._at : self._at + 1]

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._at, end)
        self._at = end

    def _extend(self) -> bool:
        """Read on, by as much as is pending, so that a long value is decoded only a few times."""
        pieces, added = [self._text[self._at :]], 0
        while added <= len(pieces[0]) and (chunk := next(self._chunks, "")):
            pieces.append(chunk)
            added += len(chunk)
        self._text, self._at = "".join(pieces), 0
        return added > 0

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self._line + self._text.count("\n", self._at, error.pos)
                cut_short = error.pos > len(self._text) - 12 or "Unterminated" in error.msg
                if cut_short and len(self._text) > MAX_LINE:
                    raise self._source.error(
                        f"a value is longer than the limit of {MAX_LINE:,} characters.",
                        "Save the table as JSON Lines, a record a line.",
                        self._line,
                    ) from None
                if not cut_short or not self._extend():
                    raise self._invalid(error.msg.lower(), line) from None
            except (ValueError, RecursionError):
                raise self._invalid("a value is too long or too deep", self._line) from None
            else:
                # A number at the very end may go on in the next chunk.
                if end < len(self._text) - 3 or not isinstance(value, int | float):
                    self._advance(end)
                    return value
                length = end - self._at
                if not self._extend():
                    self._advance(self._at + length)
                    return value

    def _invalid(self, cause: str, line: int) -> Exception:
        return self._source.error(f"this is not valid JSON ({cause}).", "Mend it here.", line)
