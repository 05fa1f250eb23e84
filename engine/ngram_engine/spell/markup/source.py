"""The comments and docstrings of source code, from Pygments."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Punctuation, String

from ngram_engine.spell.markup.plain import PlainReader
from ngram_engine.spell.markup.roles import BREAK, LISTING, SPACE, UNSURE, MarkedText

Span = tuple[int, int]

_FOR_TOOLS = {Comment.Preproc, Comment.PreprocFile, Comment.Hashbang}
_OPENING = re.compile(r"""(?:[rRuU]?(?:\"\"\"|''')|[/({][*-]+!?|<!--|--\[\[|[/#;%!'"-]+[!|']?) ?""")
_MARGIN = re.compile(r"[ \t]*(?:\*+(?: *$| ))?")
_CLOSING = re.compile(r"""(?:\"\"\"|'''|\*+[/)]|-\}|-->|\]\])\s*\Z""")
# Lines that may be code which is commented out, or settings for a tool.
_NOT_A_SENTENCE = re.compile(
    r"""(?mx)^[ \t]*(?:
        [^`\n]*[={}][^`\n]*$ | .*[\w)\]];\ *$ | [\w.]+\(.*
      | (?:def|class|import|from|return|export|use|let|var|const|fn|\#\w+)(?:\ \S+){1,3}\ *$
      | (?:[a-z][\w-]*\ ?:|[a-z]+-[a-z-]+\ )\ ?\S*(?:,\ ?\S+)*\ *$
    )"""
)
_FOR_A_TOOL = re.compile(r"-\*-|\+\w|\w+:\w|\s*[a-z]\w*(?: \w+)?\s*\Z")
# Several languages share some endings, so after code only the commonest markers are trusted.
_PLAIN_OPENING = re.compile(r"^[\W_]*\Z|^\s*[rRuU][\"']+ ?\Z|(?://|/\*|#|--)\W*\Z")
_LONGEST_LINE = 500
_NAMED = [
    ("@", re.compile(r"@(?:param|arg|prop|see|link|type|throws|name)\w*(?: +\{.*?\})? +\S+")),
    ("\\", re.compile(r"\\(?:t?param|p|a|c|ref|see|fn|class|struct)\b\S* +\S+")),
    (":", re.compile(r":(?:param|arg|[ic]?var|raises?)\b[^:\n]*:|:r?type\b.*")),
]
_NAME = re.compile(r"[A-Za-z][a-z]+")
_lexer = cache(get_lexer_by_name)


def read(text: str, language: str) -> MarkedText:
    marked = MarkedText(text)
    marked.mark(0, len(text), LISTING)
    blocks = list(_blocks(text, _comments(text, _lexer(language))))
    code, done = [], 0
    for lines in blocks:
        code.append(text[done : lines[0][0]])
        done = lines[-1][1]
    names = set(map(str.lower, _NAME.findall(" ".join([*code, text[done:]]))))
    for lines in blocks:
        _mark_block(marked, lines, names)
    return marked


def _comments(text: str, lexer: Lexer) -> Iterator[Span]:
    """Each comment and docstring, whole, where the lexer may give it in parts."""
    start = stop = depth = 0
    previous = ""  # the last token of code
    # A padded line end must not undo the backslash that continues its line.
    source = text.replace("\\ \n", " \\\n") + "\n"
    kind: Any
    for at, kind, value in lexer.get_tokens_unprocessed(source):
        if kind in String.Doc:
            # Pygments takes any string that opens a line for a docstring, though it may be a value.
            is_comment = value[0] not in "\"'" or (depth <= 0 and not previous.endswith("\\"))
        else:
            is_comment = kind in Comment and kind not in _FOR_TOOLS and previous != "if 0"
        if not is_comment:
            if kind in Punctuation and lexer.name.startswith(("Python", "Cython")):
                depth += (value in "([{") - (value in ")]}")
            if kind not in Comment or kind in _FOR_TOOLS:
                previous = value.strip() or previous
        elif text.startswith(value.rstrip("\n\\ "), at) and at >= stop:
            if at > stop or (text[stop - 1] == "\n" and kind is not Comment.Multiline):
                yield start, stop
                start = at
            stop = min(at + len(value), len(text))
    yield start, stop


def _blocks(text: str, comments: Iterator[Span]) -> Iterator[list[Span]]:
    """The lines of each run of comments, less their markers."""
    block: list[Span] = []
    for start, stop in comments:
        comment = text[start:stop].rstrip()
        start, stop = start + len(comment) - len(comment.lstrip()), start + len(comment)
        if not (opening := _OPENING.match(text, start, stop)):
            continue
        closing = _CLOSING.search(text, max(opening.end(), stop - 80), stop)
        follows = block and text[block[-1][1] : start].strip(" \t") == "\n"
        if block and (closing or not follows):
            yield block
            block = []
        block += _lines(text, opening.end(), closing.start() if closing else stop)
    if block:
        yield block


def _lines(text: str, start: int, stop: int) -> list[Span]:
    """The lines of one comment, less the margin that those after the first share."""
    first, *others = text[start:stop].split("\n")
    bare = (_MARGIN.sub("", line, count=1) for line in others)
    margins = (len(line) - len(rest) for line, rest in zip(others, bare, strict=True) if rest)
    margin = min(margins, default=stop)
    if first.rstrip().endswith(":"):  # what it introduces is indented beyond the margin
        margin = min(margin, max(start - text.rfind("\n", 0, start) - len('\n"""'), 0))
    spans = [(start, start + len(first))]
    for line in others:
        at = spans[-1][1] + 1
        spans.append((at + min(margin, len(line)), at + len(line)))
    return spans


def _mark_block(marked: MarkedText, lines: list[Span], names: set[str]) -> None:
    comment = PlainReader().read("\n".join(marked.text[start:stop] for start, stop in lines))
    comment.withdraw_matches(_NAMED)
    for line in _NOT_A_SENTENCE.finditer(comment.text):
        comment.flag(*line.span(), UNSURE)
    start = lines[0][0]
    before = marked.text[max(start - _LONGEST_LINE, 0) : start].rpartition("\n")[2]
    if _FOR_A_TOOL.match(comment.text) or not _PLAIN_OPENING.search(before):
        comment.flag(0, len(comment.text), UNSURE)
    for word in _NAME.finditer(comment.text):
        if word[0].lower() in names:  # the comment may be naming something in the code
            comment.flag(*word.span(), UNSURE)
    at, done = 0, lines[0][0]
    for start, stop in lines:
        # The margin joins two lines, or parts them, as the line end in the comment does.
        marked.mark(done, start, SPACE if at and comment.roles[at - 1] > LISTING else BREAK)
        marked.paste(start, comment, at, at + stop - start)
        at, done = at + stop - start + 1, stop
