"""Telling a document's prose from its code and addresses, and undoing hard wrapping."""

import os
import re
from collections.abc import Iterator
from enum import Enum, auto

from ngram_engine.spell.documents.kinds import MARKDOWN

Span = tuple[int, int]

_QUOTE_MARKS = re.compile(r" {0,3}(?!>>> )(?:> ?)+")
_FENCE = re.compile(r"(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})")
_ENVIRONMENT = re.compile(
    r"\\begin(\{(?:[Vv]erbatim|lstlisting|minted|alltt|comment|tikzpicture"
    r"|equation|eqnarray|align|gather|multline|displaymath)\*?\})"
)
_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+) *\n(?:#.*\n| *\n)*+[\w-]+ *[:=].*\n(?:.*\n)*?(?:\1|\.\.\.) *(?:\n|$)"
)
# Before a dash that wrapping put first: it is in mid-sentence, and no second item follows.
_WRAPPED_DASH = re.compile(
    r"\n(?=[ >]*- (?:[a-z]|I\b))(?<![.:!?]\n)(?<![.:!?] \n)(?!(?: *+.++\n)+?[\s>]*+- )"
)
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
    | \]\([^()\s]{0,2000}(?:\ "[^"\n]{0,200}")?\) | \]\[[^\]\n]{0,100}\]  # a link's target
    | \[\[[^\[\]\n]{1,200}\]\]                                    # a wiki link
    | \{\{[^{}]{1,500}\}\} | \{%[^{}]{1,500}%\}                   # a template
    | \$\$(?:(?!\n\ *\n)[^$]){1,2000}\$\$                         # maths
    | \$(?![\s\d])[^$\n]{1,200}(?<=\S)\$(?!\w)
    | \\verb\*?([^\w\s])[^\n]{1,200}?\3
    | \\(?:cite[a-z]*|[a-z]{0,4}ref|label)\{[^{}]{1,500}\}        # LaTeX's keys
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
_SIC = re.compile(r"(?<![\w'’-])[\w'’-]++\W{0,3}[\[(]sic\b")
_DEFINITION = re.compile(r"(?m)^[ >]*+\[([^\[\]\n]+)\]:")
_LABEL = re.compile(r"\[([^\[\]\n]+)\](?!\()")
_SUBSTITUTION = re.compile(r"\|(?<![\w|]\|)(?=\S)[^|\n]{1,100}(?<=\S)\|(?![^\W_])")
_ALIGNED = re.compile(
    r"""^(?:
        \ *+=+(?:\ +=+)+\ *(?:\n\ *+.++)+     # a simple table
      | \ *+\|.*\|\ *$                        # a grid table's row
      | .++(?=\n\ *+([^\w\s])\1\1++\ *$)      # a title
    )""",
    re.VERBOSE | re.MULTILINE,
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
        ending = os.path.splitext(file)[1].lower()
        self._markdown, self._rest = ending in MARKDOWN, ending == ".rst"
        self._above = _Line.BLANK
        self._closing: re.Pattern[str] | None = None  # the last line of the open block of code
        self._literal_under: int | None = None  # lines indented further than this are code
        self._in_list = self._in_session = self._mid_line = self._begun = False

    def read(self, text: str) -> tuple[str, list[Span]]:
        """`text` at the same length with a paragraph on one line, and the spans to leave alone."""
        parts: list[str] = []
        code: list[Span] = []
        at = 0
        front = None if self._begun else _FRONT_MATTER.match(text)
        body, self._begun = front.end() if front else 0, True
        dashes = {found.end() for found in _WRAPPED_DASH.finditer(text)}
        lines = text.split("\n")
        for line in lines if lines[-1] else lines[:-1]:
            if line[:4].lstrip(" ").startswith(">") and (marks := _QUOTE_MARKS.match(line)):
                bare = line[marks.end() :]
                line = bare.rjust(len(line))
            else:
                bare = line
            if at < body:
                kind = _Line.CODE
            else:
                kind = self._above if self._mid_line and not at else self._kind(bare, at in dashes)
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
        spans += [found.span() for found in _TECHNICAL.finditer(rest)]
        return prose, code + spans + [found.span() for found in self._literal(text, prose)]

    def aligned(self, text: str) -> list[int]:
        """The starts and stops, in turn, of the lines that must keep their length."""
        return (
            [at for found in _ALIGNED.finditer(text) for at in found.span()] if self._rest else []
        )

    def _literal(self, text: str, prose: str) -> Iterator[re.Match[str]]:
        """Words that must stay as written: labels and their uses, and errors that are quoted."""
        if "]:" in text:
            defined = {label.lower() for label in _DEFINITION.findall(text)}
            uses = _LABEL.finditer(prose)
            yield from (use for use in uses if " ".join(use[1].lower().split()) in defined)
        if self._rest:
            yield from _SUBSTITUTION.finditer(prose)
        if "[sic" in prose or "(sic" in prose:
            yield from _SIC.finditer(prose)

    def _is_code(self, content: str) -> bool:
        return self._above is _Line.CODE or bool(_LOOKS_LIKE_CODE.search(content))

    def _kind(self, line: str, dash: bool) -> _Line:
        content = line.strip()
        if not self._closing and (environment := _ENVIRONMENT.match(content)):
            self._closing = re.compile(r".*\\end" + re.escape(environment[1]))
        if self._closing:
            if self._closing.match(content):
                self._closing = None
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
            self._closing = re.compile(fence[1] + "+$")
            return _Line.CODE
        # A wrapped line may start with "1984." by chance, so only "1." begins a list there.
        item = _ITEM.match(content)
        if item and (self._in_list or not after_prose or (item[1] in (None, "1") and not dash)):
            self._in_list = True
            return _Line.ITEM
        if not after_prose:
            self._in_list &= indent > 0
            # Outside Markdown, an indent more often begins a paragraph.
            depth = indent - 4 * self._in_list
            if depth >= 4 if self._markdown else depth >= 2 and self._is_code(content):
                return _Line.CODE
        return _Line.ALONE if _ALONE.match(content) else _Line.PROSE
