"""Plain text, which is all prose but for the code that its habits of layout point to."""

import re
from enum import Enum, auto

from ngram_engine.spell.markup.embedded import BACKTICKS, EMBEDDED, FRONT_MATTER
from ngram_engine.spell.markup.roles import GLUE, LISTING, PROSE, SPACE, UNSURE, MarkedText

_LOOKS_LIKE_CODE = re.compile(r"[={}]|\w[_(]\w|\w\(\)|^[$#] |^(?:def|class|import) ")
_QUOTE_MARKS = re.compile(r" {0,3}(?!>>> )(?:> ?)+")
_FENCE = re.compile(r"(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})")
# Before a dash that wrapping put first: it is in mid-sentence, and no second item follows.
_WRAPPED_DASH = re.compile(
    r"\n(?=[ >]*- (?:[a-z]|I\b))(?<![.:!?]\n)(?<![.:!?] \n)(?!(?: *+.++\n)+?[\s>]*+- )"
)
_ITEM = re.compile(r"(?:[-*+•]|(\d{1,9})[.)])[ \t]")
_ALONE = re.compile(r"#{1,6}[ \t]|\||([-=~^*_#+])(?: ?\1){2,}$|\.\. |\[[^\]]+\]: ")
_OPENS_LITERAL = re.compile(r"\.\. (?:code|sourcecode|math|raw|toctree|testcode)|(?!\.\. ).*::$")
_OPENS_SENTENCE = re.compile(r"[\"'“‘(_*]*[A-Z]")
_EMPHASIS = re.compile(r"_(?<![\w\\]_)(_{0,2})(?=[^\W_])([^_]{1,500})(?<=\S)_\1(?!\w)")
_INLINE_MARKS = re.compile(r"[`{<\[\]$\\:&]")  # each pattern below needs one of these
_INLINE = [
    BACKTICKS,
    *EMBEDDED,
    ("</", re.compile(r"(?s)<(code|pre|script|style|kbd|tt)\b.{0,5000}?</\1>")),
    ("<", re.compile(r"</?[A-Za-z!][^<>]{0,500}>")),
    ("](", re.compile(r"\]\([^()\s]{0,2000}(?: \"[^\"\n]{0,200}\")?\)")),
    ("][", re.compile(r"\]\[[^\]\n]{0,100}\]")),
    ("]: ", re.compile(r"(?m)\[(?<!\S\[)[^\]\n]{1,200}\]: +\S+ *$")),
    (":: ", re.compile(r"\.\. [\w:-]+:: .*")),
    ("&", re.compile(r"&\w{1,10};")),
]


class _Line(Enum):
    BLANK = auto()
    PROSE = auto()  # carries on from prose above it
    ITEM = auto()  # starts afresh, and may be carried on
    ALONE = auto()  # a heading or a table's row
    CODE = auto()


class PlainReader:
    """Follows one text through its pieces, in order."""

    def __init__(self) -> None:
        self._above, self._above_indent, self._above_introduces = _Line.BLANK, 0, False
        self._fence: tuple[str, int] | None = None  # the open one, and its indent
        self._literal_under: int | None = None  # lines indented further than this are code
        self._in_list = self._in_session = self._in_display = False
        self._between_rules = self._mid_line = self._begun = False

    def read(self, text: str) -> MarkedText:
        marked = MarkedText(text)
        front = None if self._begun else FRONT_MATTER.match(text)
        at, self._begun = front.end() if front else 0, True
        dashes = {found.end() for found in _WRAPPED_DASH.finditer(text)}
        lines = text[at:].split("\n")
        for line in lines if lines[-1] else lines[:-1]:
            marks = _QUOTE_MARKS.match(line) if ">" in line[:4] else None
            start, stop = at + marks.end() if marks else at, at + len(line)
            resumes = self._mid_line and not at
            kind = self._above if resumes else self._kind(text[start:stop], at in dashes)
            if kind is _Line.PROSE and self._above in (_Line.PROSE, _Line.ITEM):
                marked.mark(max(at - 1, 0), start, SPACE)
            if kind is _Line.CODE:
                marked.mark(start, stop, LISTING)
            elif kind is not _Line.BLANK:
                may_be_code = self._in_display or self._between_rules
                marked.mark(start, stop, PROSE | UNSURE if may_be_code else PROSE)
            self._above, at = kind, stop + 1
        self._mid_line = bool(lines[-1])
        if _INLINE_MARKS.search(text):
            marked.withdraw_matches(_INLINE)
        for emphasis in _EMPHASIS.finditer(text) if "_" in text else ():
            marked.withdraw(emphasis.start(), emphasis.start(2), GLUE)
            marked.withdraw(emphasis.end(2), emphasis.end(), GLUE)
        return marked

    def _kind(self, line: str, dash: bool) -> _Line:
        content = line.strip()
        if not content:
            self._in_session = False
            return _Line.BLANK
        indent = 0 if line[0] == content[0] else len(line[: line.index(content[0])].expandtabs(4))
        after_prose = self._above in (_Line.PROSE, _Line.ITEM)
        if self._is_marked_as_code(content, indent, after_prose):
            return _Line.CODE
        kind = _Line.ALONE if _ALONE.match(content) else _Line.PROSE
        # A wrapped line may start with "1984." by chance, so only "1." begins a list there.
        item = _ITEM.match(content)
        if item and (self._in_list or not after_prose or (item[1] in (None, "1") and not dash)):
            kind, self._in_display = _Line.ITEM, indent >= 4 and not self._in_list
            self._in_list = True
        elif not after_prose:
            self._in_list &= indent > 0
            set_in = indent >= (6 if self._in_list else 2)
            if set_in and (self._above is _Line.CODE or _LOOKS_LIKE_CODE.search(content)):
                return _Line.CODE
            # An indent begins a paragraph, or else sets off something that may be a command.
            self._in_display = set_in and not _OPENS_SENTENCE.match(content)
        elif self._above_introduces and indent > self._above_indent:
            self._in_display = True
        self._in_display |= content.startswith(("$ ", ".. "))
        self._above_indent, self._above_introduces = indent, content[-1] == ":"
        return kind

    def _is_marked_as_code(self, content: str, indent: int, after_prose: bool) -> bool:
        """By a fence, by `::` above it, or by Python's prompt."""
        if self._fence:
            fence, opened_at = self._fence
            if content.startswith(fence) and not content.strip(fence[0]) and indent < opened_at + 4:
                self._fence = None
            return True
        if self._literal_under is not None and indent > self._literal_under:
            return True
        opens_literal = "::" in content and _OPENS_LITERAL.match(content)
        self._literal_under = indent if opens_literal else None
        self._in_session |= content.startswith(">>> ")
        if opening := _FENCE.match(content):
            # A bare row may as well be a rule or a heading's underline, and then never ends.
            is_rule = opening[1] == content and content != "```"
            self._fence = None if is_rule else (opening[1], indent + opening.start(1))
            self._between_rules ^= is_rule and (self._between_rules or not after_prose)
        return self._in_session or bool(self._fence)
