"""The prose of reStructuredText, from tree-sitter's syntax tree."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache

import tree_sitter_rst
from tree_sitter import Language, Node, Parser

from ngram_engine.spell.markup.embedded import BACKTICKS, EMBEDDED
from ngram_engine.spell.markup.roles import (
    ALIGNED,
    ANCHOR,
    BREAK,
    CODE,
    GLUE,
    LISTING,
    PROSE,
    SPACE,
    UNSURE,
    MarkedText,
    in_ascii,
)

_LANGUAGE = Language(tree_sitter_rst.language())
_DEEPEST = 30  # directives inside directives

_TEXT_ROLES = {
    "paragraph": PROSE,
    "line": PROSE,
    "attribution": PROSE,
    "title": PROSE | ALIGNED | ANCHOR,
    "term": PROSE | ANCHOR,  # a glossary's are targets
}
_LISTINGS = {"literal_block", "doctest_block"}
_UNREAD = {"comment", "directive", "target", "substitution_definition", "classifier"}

# Directives whose first line and content are prose; whose content alone is; that hold none.
_ADMONITIONS = re.compile(
    "note|warning|tip|hint|important|caution|attention|danger|error|admonition|seealso|todo|"
    r"topic|sidebar|rubric|version\w+|deprecated[\w-]*|impl-detail|epigraph|highlights|pull-quote"
)
_CONTAINERS = re.compile(
    r"(?:\w+:)?(?:auto)?(?:function|class|method|attribute|data|exception|module|decorator|"
    r"property|macro|member|type|option|envvar|describe)|"
    "figure|table|list-table|container|compound|only|glossary|hlist|tabs?|tab-set|tab-item"
)
_NO_PROSE = re.compile(
    r"[\w-]*(?:code|include|python|console|literal)[\w-]*|math|raw|toctree|autosummary|doctest|"
    "test(?:setup|cleanup|output)|graphviz|digraph|graph|mermaid|uml|plot|productionlist|"
    "image|index|meta|highlight|role|contents|grammar-snippet|prompt"
)
_DIRECTIVE = re.compile(
    r"\.\. +(\S+?) ?:: *"
    r"((?:.|\n(?![ \t]*(?:\n|:[\w -]+:(?!`))))*)"  # what follows its name
    r"(?:\n[ \t]*:.*(?:\n.*\S.*)*)?"  # its options
)
_PROSE_FIELD = re.compile(
    r"(?i):(?:param|arg|key|returns?:|yields?:|raises?|[ic]?var|(?!r?type)[^:]+:(?:\s+[\w,']+){4})"
)
_LINK_TEXT = re.compile(r"(?::(?:ref|doc):)?`([^`<]+)\s<[^`]+>`_{0,2}")
# The grammar knows no tables or lists of options, and may misjudge where an indented block ends.
# Those are found by their outlines, and it is shown the rest.
_OPENER = re.compile(r"\.\.(?= +[^\s\[]| *\n *\S)|::(?= *\n)|\+[-=]|= +=")
_MARGIN = re.compile(r"[ \t]*(?:(?:[-*+]|\(?(?:\d+|[a-zA-Z#])[.)]) +)*")
_INDENT = re.compile(r"\n([ \t]*)\S")
_TABLE = re.compile(
    r"""(?x)
      \+(?:[-=]+\+)+\ *(?:\n[ \t]*[|+].*)+
    | =+(?:\ +=+)+\ *\n (?:.*\n){1,2000}? [ \t]*=+(?:\ +=+)+\ *(?=\n\ *\n|\n\Z)
    """
)
_TABLE_RULE = re.compile(r"(?m)[|\n]|[-=+]{3,}| {2,}")
_BLOCK_IN_TABLE = re.compile(r"::|\.\. |>>> ")
_SUBSTITUTION = "|", re.compile(r"\|(?<![\w|]\|)(?=\S)[^|\n]{1,100}(?<=\S)\|(?![^\W_])")
_OPTION = re.compile(r"(?m)^[ \t]*(?:--?|/)\w(?: ?\S)*(?=  | *$)")
# The parser crashes on blocks that are nested some 240 columns deep.
_TOO_DEEP = re.compile(r"\n(?:[ \t]{64}|(?: *\t){8}).*")
_ESCAPED_SPACE = re.compile(r"\\\s")
# The parser's time goes by the word, so it is shown each run of plain words as one.
_PLAIN_WORDS = re.compile(r" [a-z]++,?+(?: [a-z]++,?+)+(?= )")


def read(text: str) -> MarkedText:
    marked = MarkedText(text)
    _Reader(marked).read(0, len(text), PROSE, 0)
    if "\\" in text:
        for escape in _ESCAPED_SPACE.finditer(text):
            marked.withdraw(*escape.span(), GLUE)
    marked.withdraw_matches([pattern for pattern in EMBEDDED if "{" in pattern[0]])
    return marked


class _Abridged:
    """A source less some blocks, whose places lead back to the document."""

    def __init__(self, source: str, blocks: list[tuple[str, int, int]], origin: int, end: int):
        kept, done = [], 0
        self._cuts, self._shifts, self._end = [], [origin], end
        for _, start, stop in blocks:
            kept.append(source[done:start])
            self._cuts.append(start + origin - self._shifts[-1])
            self._shifts.append(self._shifts[-1] + stop - start)
            done = stop
        self.text = _TOO_DEEP.sub(_as_comment, "".join([*kept, source[done:]]))

    def span_of(self, node: Node) -> tuple[int, int]:
        start, stop = node.start_byte, node.end_byte
        start += self._shifts[bisect_right(self._cuts, start)]
        return start, min(stop + self._shifts[bisect_left(self._cuts, stop)], self._end)


class _Reader:
    def __init__(self, marked: MarkedText) -> None:
        self._marked, self._text = marked, marked.text
        self._source = _PLAIN_WORDS.sub(_as_one_word, in_ascii(marked.text))
        self._depth = 0

    def read(self, start: int, stop: int, role: int, indent: int) -> None:
        """Read a span as a document of its own, whose first line has this indent."""
        origin, source = start - indent, " " * indent + self._source[start:stop] + "\n"
        outlined = list(_outlined_blocks(source))
        shown = _Abridged(source, outlined, origin, stop)
        tree = Parser(_LANGUAGE).parse(shown.text.encode())
        pending = [(tree.root_node, role)]
        while pending:
            node, own_role = pending.pop()
            pending += self._mark_block(node, shown, own_role)
        for kind, first, last in outlined:
            last = min(last, stop - origin)
            if kind == "table":
                self._mark_table(origin + first, origin + last, role)
            elif kind == "explicit":
                self._mark_explicit(origin + first, origin + last, role)
            else:
                self._marked.mark(origin + first, origin + last, LISTING)

    def _mark_block(self, node: Node, shown: _Abridged, role: int) -> list[tuple[Node, int]]:
        """Gives the blocks inside it that are still to be marked."""
        kind, (start, stop) = node.type, shown.span_of(node)
        if start >= stop or kind in _UNREAD:
            return []
        if kind in _TEXT_ROLES:
            self._mark_text(node, shown, role | _TEXT_ROLES[kind])
        elif kind in _LISTINGS:
            self._marked.mark(start, stop, LISTING)
        else:
            if kind == "ERROR":
                self._marked.mark_paragraphs(start, stop, PROSE | UNSURE)
            if kind == "ERROR" or (kind == "field" and not _PROSE_FIELD.match(self._text, start)):
                role |= UNSURE
            return [(child, role) for child in node.named_children]
        return []

    def _mark_text(self, node: Node, shown: _Abridged, role: int) -> None:
        start, stop = shown.span_of(node)
        marked, text = self._marked, self._text
        marked.mark(start, stop, role | UNSURE if node.has_error else role)
        for child in node.named_children:
            kind, (first, last) = child.type, shown.span_of(child)
            if first >= last:
                continue
            if kind in ("emphasis", "strong"):
                marks = 1 if kind == "emphasis" else 2
                marked.mark(first, first + marks, GLUE)
                marked.mark(last - marks, last, GLUE)
            elif kind in _LISTINGS:
                marked.mark(first, last, LISTING)
            elif kind in ("footnote_reference", "citation_reference"):
                marked.mark(first, last, SPACE)
            elif link := _LINK_TEXT.fullmatch(text, first, last):
                marked.mark(first, last, GLUE)
                marked.mark(*link.span(1), role | ANCHOR)
            else:
                marked.mark(first, last, CODE)
        if text[start] in "-/":
            for option in _OPTION.finditer(text, text.rfind("\n", 0, start) + 1, stop):
                marked.withdraw(*option.span())

    def _mark_explicit(self, start: int, stop: int, role: int) -> None:
        """A directive, or else a comment, a target or a substitution."""
        head = _DIRECTIVE.match(self._text, start, stop)
        if not head or _NO_PROSE.fullmatch(name := head[1].lower()) or self._depth > _DEEPEST:
            self._marked.mark(start, stop, LISTING if head else BREAK)
            return
        self._marked.mark(start, stop, BREAK)
        name_column = head.start(1) - self._text.rfind("\n", 0, start) - 1
        indent = min([name_column, *map(len, _INDENT.findall(self._text, start, stop))])
        self._depth += 1
        if not _ADMONITIONS.fullmatch(name):
            self._marked.mark(start, head.end(), LISTING)
            self.read(head.end(), stop, role if _CONTAINERS.fullmatch(name) else role | UNSURE, 0)
        elif head.end() == head.end(2):
            self.read(head.start(2), stop, role, indent)
        else:
            self.read(*head.span(2), role, indent)
            self.read(head.end(), stop, role, 0)
        self._depth -= 1

    def _mark_table(self, start: int, stop: int, role: int) -> None:
        """Cells are vouched for if each line of the table is whole in itself."""
        table = MarkedText(self._text[start:stop])
        lines = table.text.split("\n")
        unclear = _BLOCK_IN_TABLE.search(table.text) or any(n.count("`") % 2 for n in lines)
        table.mark(0, stop - start, role | ALIGNED | (UNSURE if unclear else 0))
        table.withdraw_matches([BACKTICKS, _SUBSTITUTION])
        for rule in _TABLE_RULE.finditer(table.text):
            table.withdraw(*rule.span(), BREAK)
        self._marked.paste(start, table, 0, stop - start)


def _outlined_blocks(source: str) -> Iterator[tuple[str, int, int]]:
    """The kind, start and stop of each table, literal block and block that opens with `..`."""
    at = 0
    while opener := _OPENER.search(source, at):
        line = source.rfind("\n", 0, opener.start()) + 1
        margin = _MARGIN.match(source, line)
        start = margin.end() if margin else line
        indented = _indented_beyond(len(source[line:start].expandtabs()))
        at = line_end = source.index("\n", opener.start())
        if table := _TABLE.match(source, start):
            yield "table", start, (at := table.end())
        elif source.startswith("..", start) and _OPENER.match(source, start):
            block = indented.match(source, line_end)
            yield "explicit", start, (at := block.end() if block else line_end)
        elif source[start:line_end].rstrip().endswith("::") and (
            block := indented.match(source, line_end)
        ):
            yield "literal", source.rfind("::", start, line_end) + 1, (at := block.end())


@cache
def _indented_beyond(column: int) -> re.Pattern[str]:
    return re.compile(rf"(?:(?:\n[ \t]*(?=\n))*+\n(?: {{{column + 1}}}| *\t).*)+")


def _as_comment(line: re.Match[str]) -> str:
    return "\n\n.. ".ljust(len(line[0]), "x")


def _as_one_word(words: re.Match[str]) -> str:
    return " ".ljust(len(words[0]), "x")
