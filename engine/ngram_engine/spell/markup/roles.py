"""What each character of a document is: prose, code or markup. Nothing is prose until marked."""

import re
from collections.abc import Iterable
from functools import cache

# The roles of what is not prose.
BREAK = 0  # markup that ends a sentence
LISTING = 1  # a block of code
SPACE = 2  # markup between two words of a sentence
GLUE = 3  # markup that takes no room, so that it may stand inside a word
TAIL = 4  # the rest of an escape such as `&eacute;`, whose first character stands for it
CODE = 5  # code or maths inside a sentence: context for its neighbours, but never checked
EXEMPT = 6  # words that the author wants left alone

# Prose, and the flags that may be added to it.
PROSE = 8
UNSURE = 1  # no parser vouches for it, so it is never fixed unseen
ALIGNED = 2  # a fix must keep its length
ANCHOR = 4  # links may lead here by these words

_BLANK_LINES = re.compile(r"\n[ \t]*\n")
_WIDE_LETTER = re.compile(r"[^\W\x00-\x7f]")
_WIDE = re.compile(r"[^\x00-\x7f]")
_ONE = [bytes([role]) for role in range(2 * PROSE)]


class MarkedText:
    """A text and a role for each of its characters. A line end inside prose is a space."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.roles = bytearray(len(text))
        self.escapes: dict[int, str] = {}  # the character that the escape at each place stands for

    def mark(self, start: int, stop: int, role: int) -> None:
        self.roles[start:stop] = _ONE[role] * (stop - start)

    def mark_paragraphs(self, start: int, stop: int, role: int) -> None:
        self.mark(start, stop, role)
        for gap in _BLANK_LINES.finditer(self.text, start, stop):
            self.mark(*gap.span(), BREAK)

    def mark_escape(self, start: int, stop: int, character: str, role: int = PROSE) -> None:
        self.mark(start, stop, TAIL)
        self.roles[start], self.escapes[start] = role, character

    def flag(self, start: int, stop: int, flag: int) -> None:
        """Add a flag to the prose in a span."""
        self.roles[start:stop] = self.roles[start:stop].translate(_flagging(flag))

    def withdraw(self, start: int, stop: int, role: int = CODE) -> None:
        """Give another role to the prose in a span."""
        self.roles[start:stop] = self.roles[start:stop].translate(_withdrawing(role))

    def withdraw_matches(self, patterns: Iterable[tuple[str, re.Pattern[str]]]) -> None:
        """Take as code what starts in prose and matches. Each pattern comes with a part of it."""
        for needed, pattern in patterns:
            at = 0 if needed in self.text else len(self.text)
            while at < len(self.text) and (found := pattern.search(self.text, at)):
                at = found.start() + 1
                if self.is_prose(found.start()) or self.text[found.start()] == "\\":
                    self.withdraw(*found.span())
                    at = found.end()

    def is_prose(self, at: int) -> bool:
        return self.roles[at] >= PROSE

    def paste(self, at: int, other: "MarkedText", start: int, stop: int) -> None:
        """Take the roles of a span of `other`, which is a copy of the text here."""
        self.roles[at : at + stop - start] = other.roles[start:stop]
        if other.escapes:
            for place in filter(other.escapes.__contains__, range(start, stop)):
                self.escapes[at + place - start] = other.escapes[place]

    def unescaped(self) -> str:
        """The text, with what each escape stands for in its first place."""
        parts, done = [], 0
        for at, character in sorted(self.escapes.items()):
            parts += [self.text[done:at], character]
            done = at + 1
        return "".join([*parts, self.text[done:]])


def in_ascii(text: str) -> str:
    """A stand-in for parsers that count bytes, in which letters and punctuation stay such."""
    return text if text.isascii() else _WIDE.sub("/", _WIDE_LETTER.sub("x", text))


@cache
def _flagging(flag: int) -> bytes:
    return bytes(role | flag if role >= PROSE else role for role in range(256))


@cache
def _withdrawing(new: int) -> bytes:
    return bytes(new if role >= PROSE else role for role in range(256))
