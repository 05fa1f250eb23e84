"""Telling a document's prose from its code and addresses, and undoing hard wrapping."""

import os
import re
from enum import Enum, auto

from ngram_engine.spell.documents.kinds import MARKDOWN

Span = tuple[int, int]

_QUOTE_MARKS = re.compile(r" {0,3}(?!>>> )(?:> ?)+")
_FENCE = re.compile(r"(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})")
_ITEM = re.compile(r"(?:[-*+•]|(\d{1,9})[.)])[ \t]")
_ALONE = re.compile(r"#{1,6}[ \t]|\||([-=~^*_#+])(?: ?\1){2,}$|\.\. |\[[^\]]+\]: ")
_OPENS_LITERAL = re.compile(r"\.\. (?:code|sourcecode|math|raw|toctree|testcode)|(?!\.\. ).*::$")
_LOOKS_LIKE_CODE = re.compile(r"[={}]|\w[_(]\w|\w\(\)|^[$#] |^(?:def|class|import) ")

_EMPHASIS = re.compile(r"(?<![\w\\])(_{1,3})(?=[^\W_])([^_\n]{1,500})(?<=\S)\1(?!\w)")
_INLINE = re.compile(
    r"""
      (?<!`)(`++)(?=\S)(?:(?!'')[^\n]){1,500}?(?<=[^\s`])\1(?!`)  # code, but not ``a quotation''
    | (?<!`)(?:`\ [^`'\n]{1,200}\ `|``\ `[^`\n]{1,200}`\ ``)(?!`)  # padded code
    | <(code|pre|script|style|kbd|tt)\b[^<]{0,5000}</\2>
    | </?[A-Za-z!][^<>\n]{0,500}>                                 # a tag
    | \]\([^()\s]{0,2000}(?:\ "[^"\n]{0,200}")?\) | \]\[[^\]\s]{0,100}\]  # a link's target
    | &\w{1,10};
    """,
    re.VERBOSE,
)
# A run without spaces that is an address, a path, an option or a piece of a program.
_TECHNICAL = re.compile(
    r"""(?<![^\s|—–])(?:
        [^\s|—–/\\@=_$<>{}~^#%+]*+[/\\@=_$<>{}~^#%+]
      | [(\["']?(?:--?|[.:])[A-Za-z]
      | [\w.]++(?:\((?!s\))|\[|::|:[A-Za-z])
    )[^\s|—–]*+""",
    re.VERBOSE,
)


class _Line(Enum):
    BLANK = auto()
    PROSE = auto()  # carries on from prose above it
    ITEM = auto()  # starts afresh, and may be carried on
    ALONE = auto()  # a heading or a table's row
    CODE = auto()


class Markup:
    """Follows one document through its pieces, in order."""

    def __init__(self, file: str) -> None:
        self._markdown = os.path.splitext(file)[1].lower() in MARKDOWN
        self._above = _Line.BLANK
        self._fence = ""
        self._literal_under: int | None = None  # lines indented further than this are code
        self._in_list = self._in_session = self._mid_line = False

    def read(self, text: str) -> tuple[str, list[Span]]:
        """`text` at the same length with a paragraph on one line, and the spans to leave alone."""
        parts: list[str] = []
        code: list[Span] = []
        at = 0
        lines = text.split("\n")
        for line in lines if lines[-1] else lines[:-1]:
            if line[:4].lstrip(" ").startswith(">") and (marks := _QUOTE_MARKS.match(line)):
                bare = line[marks.end() :]
                line = bare.rjust(len(line))
            else:
                bare = line
            kind = self._above if self._mid_line and not at else self._kind(bare)
            carries_on = kind is _Line.PROSE and self._above in (_Line.PROSE, _Line.ITEM)
            parts += [(" " if carries_on else "\n") if at else "", line]
            if kind is _Line.CODE:
                code.append((at, at + len(line)))
            self._above = kind
            at += len(line) + 1
        self._mid_line = bool(lines[-1])
        prose = "".join(parts).ljust(len(text), "\n")
        if "_" in prose:
            prose = _EMPHASIS.sub(lambda found: found[2].center(len(found[0])), prose)
        spans = [found.span() for found in _INLINE.finditer(prose)]
        rest = _INLINE.sub(lambda found: " " * len(found[0]), prose) if spans else prose
        return prose, code + spans + [found.span() for found in _TECHNICAL.finditer(rest)]

    def _is_code(self, content: str) -> bool:
        return self._above is _Line.CODE or bool(_LOOKS_LIKE_CODE.search(content))

    def _kind(self, line: str) -> _Line:
        content = line.strip()
        if self._fence:
            if content.startswith(self._fence) and not content.strip(self._fence[0]):
                self._fence = ""
            return _Line.CODE
        if not content:
            self._in_session = False
            return _Line.BLANK
        after_prose = self._above in (_Line.PROSE, _Line.ITEM)
        indent = len(line[: line.index(content[0])].expandtabs(4))
        if self._literal_under is not None and indent > self._literal_under and not after_prose:
            return _Line.CODE
        opens_literal = "::" in content and _OPENS_LITERAL.match(content)
        self._literal_under = indent if opens_literal else None
        self._in_session |= content.startswith(">>> ")
        if self._in_session:
            return _Line.CODE
        # Outside Markdown, tildes or a long row of backticks underline a heading.
        fence = _FENCE.match(content)
        if fence and (self._markdown or fence[1] == "```"):
            self._fence = fence[1]
            return _Line.CODE
        # A wrapped line may start with "1984." by chance, so only "1." begins a list there.
        item = _ITEM.match(content)
        if item and (self._in_list or not after_prose or item[1] in (None, "1")):
            self._in_list = True
            return _Line.ITEM
        if not after_prose:
            self._in_list &= indent > 0
            # Outside Markdown, an indent more often begins a paragraph.
            depth = indent - 4 * self._in_list
            if depth >= 4 if self._markdown else depth >= 2 and self._is_code(content):
                return _Line.CODE
        return _Line.ALONE if _ALONE.match(content) else _Line.PROSE
