"""The prose of HTML, from the standard library's parser."""

import re
from collections import Counter
from html import unescape
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from ngram_engine.spell.markup.embedded import BACKTICKS, EMBEDDED, FRONT_MATTER
from ngram_engine.spell.markup.roles import (
    ANCHOR,
    BREAK,
    CODE,
    GLUE,
    LISTING,
    PROSE,
    SPACE,
    UNSURE,
    MarkedText,
)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_CODE = _names("code kbd samp tt var math")
_LISTINGS = _names("pre script style textarea xmp listing svg")
_IN_WORD = _names("a abbr b bdi big cite dfn em font i ins mark small span strong u wbr")
_BETWEEN_WORDS = _names("br del img q s strike sub sup time")
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_EMPTY = _names("area base br col embed hr img input link meta source track wbr")
_BLOCKS = (_HEADINGS | _EMPTY) | _names(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form head header hgroup html label legend li main nav "
    "noscript ol p picture section summary table tbody td tfoot th thead title tr ul"
)
_KNOWN = _IN_WORD | _BETWEEN_WORDS | _BLOCKS
_CODE_CLASS = re.compile(r"(?:^| )(?:code|highlight|sourceCode|math|katex|mermaid|sig|pre)\b")
_NOT_HTML = "\0"
_STRETCH = re.compile(f"[^{_NOT_HTML}]+")
_PROGRAM = re.compile(r"(?s)<\?(?:php|=).*?(?:\?>|\Z)")
_REFERENCE = re.compile(r"&#?\w{1,32};?")


def read(text: str) -> MarkedText:
    marked = MarkedText(text)
    front = FRONT_MATTER.match(text)
    mark_html(marked, [(front.end() if front else 0, len(text))])
    marked.withdraw_matches([*EMBEDDED, BACKTICKS])
    for program in _PROGRAM.finditer(text):  # the parser ends one at its first `>`
        marked.withdraw(*program.span(), LISTING)
    return marked


def mark_html(marked: MarkedText, spans: list[tuple[int, int]]) -> None:
    """Read these spans as HTML. Its elements of code also cover what lies between the spans."""
    parts, done = [], 0
    for start, stop in spans:
        parts += [_NOT_HTML * (start - done), marked.text[start:stop]]
        done = stop
    _Reader(marked, "".join(parts)).read()


def mark_reference(marked: MarkedText, start: int, stop: int, meaning: str) -> None:
    if len(meaning) == 1:
        marked.mark_escape(start, stop, meaning)
    else:
        marked.mark(start, stop, CODE)


class _Element(NamedTuple):
    name: str
    start: int
    is_code: bool


class _Reader(HTMLParser):
    """The parser tells only where things start, so each is marked when the next one comes."""

    def __init__(self, marked: MarkedText, source: str) -> None:
        super().__init__(convert_charrefs=True)
        self._marked, self._source = marked, source
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
        self._open: list[_Element] = []
        self._unclosed: list[int] = []  # where code begins whose end nothing says
        self._open_names: Counter[str] = Counter()
        self._start, self._role = 0, BREAK

    def read(self) -> None:
        try:
            self.feed(self._source)
        except AssertionError:  # how it refuses a malformed `<![`; the rest stays unread
            self._role = BREAK
        # What the parser still holds is a tag or comment that never ends, or the last words.
        if "<" not in self.rawdata:
            self.close()
        self._begin(BREAK)
        if unclosed := self._unclosed + [each.start for each in self._open if each.is_code]:
            self._marked.flag(min(unclosed), len(self._marked.text), UNSURE)

    def _begin(self, role: int) -> int:
        line, column = self.getpos()
        start, at = self._start, self._line_starts[line - 1] + column
        if self._role == PROSE:
            self._mark_text(start, at)
        else:
            for stretch in _STRETCH.finditer(self._source, start, at):
                self._marked.mark(*stretch.span(), self._role)
        self._start, self._role = at, role
        return at

    def _mark_text(self, start: int, stop: int) -> None:
        for stretch in _STRETCH.finditer(self._source, start, stop):
            self._marked.mark_paragraphs(*stretch.span(), PROSE)
        for reference in _REFERENCE.finditer(self._source, start, stop):
            mark_reference(self._marked, *reference.span(), unescape(reference[0]))

    def handle_data(self, data: str) -> None:
        self._begin(PROSE)

    def handle_comment(self, data: str) -> None:
        self._begin(SPACE)

    def handle_decl(self, decl: str) -> None:
        self._begin(BREAK)

    handle_pi = unknown_decl = handle_comment

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        at = self._begin(_role_of(tag))
        if tag not in _EMPTY:
            is_code = tag in _CODE or tag in _LISTINGS or _opts_out(dict(attrs))
            self._open.append(_Element(tag, at, is_code))
            self._open_names[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        at = self._begin(_role_of(tag))
        while self._open_names[tag]:
            name, start, is_code = self._open.pop()
            self._open_names[name] -= 1
            if is_code:
                is_block = name in _LISTINGS or name in _BLOCKS
                self._marked.withdraw(start, at, LISTING if is_block else CODE)
                if name != tag and not is_block:
                    self._unclosed.append(start)
            elif name in _HEADINGS:
                self._marked.flag(start, at, ANCHOR)
            elif name == tag and name not in _KNOWN:
                self._marked.flag(start, at, UNSURE)
            if name == tag:
                break


def _role_of(tag: str) -> int:
    if tag in _IN_WORD or tag in _CODE:
        return GLUE
    if tag in _BETWEEN_WORDS:
        return SPACE
    # An unknown tag may be a placeholder in a sentence, as in "give the <name> here".
    return BREAK if tag in _BLOCKS or tag in _LISTINGS else CODE


def _opts_out(attributes: dict[str, str | None]) -> bool:
    return (
        attributes.get("translate") == "no"
        or attributes.get("spellcheck") == "false"
        or bool(_CODE_CLASS.search(attributes.get("class") or ""))
    )
