"""From characters and their roles to the text that is tokenised, and back."""

import re
from bisect import bisect

import numpy as np
from numpy.typing import NDArray

from ngram_engine.runtime.arrays import I64, U32
from ngram_engine.spell.markup.roles import CODE, EXEMPT, GLUE, LISTING, PROSE, SPACE, TAIL

_NEWLINE, _BLANK = ord("\n"), ord(" ")
_INVISIBLE = [ord("\N{SOFT HYPHEN}"), ord("\N{WORD JOINER}"), ord("\N{ZERO WIDTH NO-BREAK SPACE}")]
_DIVIDERS = [ord(character) for character in "|—–\N{NO-BREAK SPACE}"]
# A sign that a run without spaces is an address, a path, an option or a piece of a program.
# Every sign is matched first and looked around second, which lets the search skip between them.
_TECHNICAL = re.compile(
    r"""[/\\@=_$<>{}~^#%+(\[\]:.-](?:
        (?<=[/\\@=_$<>{}~^#%+])
      | (?<=\w\()(?!s\)) | (?<=\w\[) | (?<=\])(?=[a-z]) | (?<=\w:)(?=[:A-Za-z])
      | (?<=[-.:])(?<![^\s(\["'|].)(?=-?[A-Za-z])
    )[^\s|—–]*+""",
    re.VERBOSE,
)
_LETTERS = re.compile("[a-z]+")


class Prose:
    """A text as its reader sees it: a paragraph on a line, without its markup."""

    def __init__(self, source: str, roles: bytes) -> None:
        """With no `roles`, the source is taken as it is."""
        self.text, self._source, self._roles = source, source, roles
        self._dropped = np.zeros(0, np.int64)  # where in `text` each dropped character would be
        self.hidden = np.zeros(len(source), bool)  # by character of `text`
        self._code = ""
        if roles:
            self._read(_code_points(source), np.frombuffer(roles, np.uint8))

    def _read(self, points: U32, roles: NDArray[np.uint8]) -> None:
        dropped = (roles == GLUE) | (roles == TAIL)
        if not self._source.isascii():
            dropped |= np.isin(points, _INVISIBLE)
        points, roles = points[~dropped], roles[~dropped]
        self._dropped = np.flatnonzero(dropped) - np.arange(len(dropped) - len(roles))
        shown = np.where((roles == SPACE) | (points == _NEWLINE), _BLANK, points)
        shown[roles <= LISTING] = _NEWLINE
        self.text = _text_of(shown)
        hidden = (roles == CODE) | (roles == EXEMPT)
        technical = _technical(np.where(hidden, _BLANK, shown))
        is_code = (roles == CODE) | (roles == LISTING) | (technical & (roles >= PROSE))
        self._code = _text_of(np.where(is_code, points, _BLANK)[is_code | np.roll(is_code, 1)])
        # Letters that touch code are a part of it, as in "`print`ed".
        is_letter = (shown | 0x20) - np.uint32(ord("a")) < 26
        beside = np.pad(hidden & (shown != _BLANK), 1)
        self.hidden = hidden | technical | (is_letter & (beside[:-2] | beside[2:]))

    def code_words(self) -> set[str]:
        return set(_LETTERS.findall(self._code.lower()))

    def source_offsets(self, offsets: I64) -> I64:
        """Where these characters of `text` are in the source."""
        return offsets + np.searchsorted(self._dropped, offsets, "right")

    def text_offsets(self, offsets: I64) -> I64:
        """The other way round."""
        return offsets - np.searchsorted(self._dropped + np.arange(len(self._dropped)), offsets)

    def source_span(self, start: int, stop: int) -> tuple[int, int]:
        first, last = (at + bisect(self._dropped, at) for at in (start, stop - 1))
        while last + 1 < len(self._roles) and self._roles[last + 1] == TAIL:
            last += 1
        return first, last + 1


def _technical(points: U32) -> NDArray[np.bool_]:
    """Which characters are in a run that has a technical sign."""
    spans = np.array([found.span() for found in _TECHNICAL.finditer(_text_of(points))], np.int64)
    if not len(spans):
        return np.zeros(len(points), bool)
    dividers = np.flatnonzero(np.append(True, (points <= _BLANK) | np.isin(points, _DIVIDERS)))
    starts = dividers[np.searchsorted(dividers, spans[:, 0], "right") - 1]
    steps = np.zeros(len(points) + 1, np.int8)
    steps[starts] += 1
    steps[spans[np.append(starts[1:] != starts[:-1], True), 1]] -= 1
    return np.asarray(np.cumsum(steps[:-1], dtype=np.int8) > 0)


def _code_points(text: str) -> U32:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _text_of(points: U32) -> str:
    return points.astype(np.uint32, copy=False).tobytes().decode("utf-32-le", "surrogatepass")
