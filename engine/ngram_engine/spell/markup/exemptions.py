"""Words that an author wants left alone: by a comment, or by quoting them as errors."""

import re

from ngram_engine.spell.markup.roles import CODE, EXEMPT, UNSURE, MarkedText

_TOOLS = "ngram-tui:", "spell:", "checker:", "typos:"  # the ends of their names, as a quick test
_COMMENT = re.compile(
    r"(?i)\b(?:ngram-tui|codespell|cspell|spell-?checker|typos): ?"
    r"(?:(?P<off>off|disable|ignore-begin|ignore-start)|(?P<on>on|enable|ignore-end)"
    r"|(?P<next>(?:disable|ignore)-next(?:-line)?)|(?:disable|ignore)-line|ignore|words?)"
    r"(?![\w-])(?P<words>(?:[ ,]+[\w']+)*)"
)
_NEXT_LINE = re.compile(r"\s*.*")
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_LINE = 2000
# Each is found by its mark, and then the word before it, which is much quicker.
_SIC = re.compile(r"[\[(]sic\b")
_ARROW = re.compile(r"->|=>|→|⇒|-&gt;")
_LAST_WORD = re.compile(r"[\w'’]+(?=[^\w\n]{0,7}\Z)")
_LONGEST_QUOTATION = 40


class Exemptions:
    """Follows one document through its pieces, in order."""

    def __init__(self) -> None:
        self._off = False
        self._words: set[str] = set()

    def apply(self, marked: MarkedText) -> None:
        self._follow_comments(marked)
        text = marked.text
        if self._words:
            listed = "|".join(map(re.escape, self._words))
            for word in re.finditer(rf"(?i)\b(?:{listed})\b", text):
                marked.withdraw(*word.span(), EXEMPT)
        for pattern, needed in (_SIC, ("sic",)), (_ARROW, (">", "→", "⇒", "&gt;")):
            for mark in pattern.finditer(text) if any(part in text for part in needed) else ():
                if marked.is_prose(mark.start()):
                    _exempt_quotation(marked, mark.start())

    def _follow_comments(self, marked: MarkedText) -> None:
        text, off_from = marked.text, 0
        lowered = text.lower()
        for comment in _COMMENT.finditer(text) if any(t in lowered for t in _TOOLS) else ():
            if marked.roles[comment.start()] == CODE and _is_quoted(text, comment):
                continue
            if comment["off"]:
                off_from, self._off = off_from if self._off else comment.start(), True
            elif comment["on"]:
                marked.withdraw(
                    off_from if self._off else comment.start(), comment.end("on"), EXEMPT
                )
                self._off = False
            else:
                marked.withdraw(*_lines_under(text, comment), EXEMPT)
                if comment[0].lower().startswith(("cspell", "spell")):
                    self._words.update(comment["words"].replace(",", " ").split())
        if self._off:
            marked.withdraw(off_from, len(text), EXEMPT)


def _is_quoted(text: str, comment: re.Match[str]) -> bool:
    """Whether it stands in backticks, as in a page that explains such comments."""
    start = comment.start()
    return text[max(start - _LONGEST_LINE, 0) : start].rpartition("\n")[2].count("`") % 2 == 1


def _lines_under(text: str, comment: re.Match[str]) -> tuple[int, int]:
    """The comment's line, and the next if it says so or has the line to itself."""
    start = text.rfind("\n", 0, comment.start()) + 1
    stop = text.find("\n", comment.end())
    if stop < 0:
        return start, len(text)
    is_alone = not _LETTER.search(text, start, comment.start())
    following = _NEXT_LINE.match(text, stop) if comment["next"] or is_alone else None
    return start, following.end() if following else stop


def _exempt_quotation(marked: MarkedText, mark: int) -> None:
    """The word before the mark is exempt. Those before that may be part of the error."""
    start = max(mark - _LONGEST_QUOTATION, 0)
    start = max(marked.text.rfind("\n", start, mark), start)
    if word := _LAST_WORD.search(marked.text, start, mark):
        marked.withdraw(*word.span(), EXEMPT)
        before = re.search(r"(?:[\w']+ ){0,2}\Z", marked.text[start : word.start()])
        marked.flag(word.start() - len(before[0] if before else ""), mark, UNSURE)
