"""The prose of Markdown, from pulldown-cmark's events."""

import re
from typing import Any

from pyromark import Options, events_with_range

from ngram_engine.spell.markup.embedded import BACKTICKS, EMBEDDED, FRONT_MATTER
from ngram_engine.spell.markup.html import mark_html, mark_reference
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
    in_ascii,
)

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
)
_INLINE_TAGS = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_ROLES = {
    "Code": CODE,
    "InlineMath": CODE,
    "DisplayMath": CODE,
    "SoftBreak": SPACE,
    "HardBreak": SPACE,
    "FootnoteReference": SPACE,
    "InlineHtml": GLUE,
}
_TEXT_IS_TARGET = {"Shortcut", "Collapsed", "Autolink", "Email"}
_ADMONITION = re.compile(r"""(?m)^([ \t]*)((?:!!!|\?\?\?\+?) *\w.*|===[!+]* +".*)""")
_TITLE = re.compile(r'"(.+)"')
_DIALECTS = [
    (needed, re.compile(pattern, re.MULTILINE))
    for needed, pattern in [
        (":::", r"(?s):(?<!::)(::+) *\{?(?:code|math|literal|eval|raw|toc).{0,20000}?^ *:\1 *$"),
        (":", r"^:[\w-]+:(?: \S+)? *$"),  # an option
        (":::", r":::.*(?:\n[ \t]*(?::\w.*|[\w-]+:.*|- \S+ *$))*"),  # a directive and its options
        ("{", r"\{[:#.@/][^{}\n]{0,500}\}"),  # attributes
        ("*[", r"\*\[[^\]\n]+\]:"),  # an abbreviation
        ("][", r"\]\[[^\[\]\n]{1,200}\]"),  # a label that another file defines
        ("](", r"\]\([^()\n]{1,500}\)"),  # a target with a space in it
        ("import ", r"""^import (?:[^'"\n]*(?:\n[^'"\n]+){0,50}? from )?['"].*"""),  # MDX
        ("export ", r"^export (?:const|default|function|let|var|class|\{)(?:.+\n?)+"),
        ("```", r"(?s)```.{1,20000}?```"),  # a fence in a block of HTML
        ("--8<--", r"--8<--.*"),  # an included file
    ]
]
# An expression or a placeholder in some dialects; a link to a heading in Pandoc's.
_BRACKETED = re.compile(r"\{(?:[^{}]|\{[^{}]{0,500}+\}){1,500}+\}|\[[^\[\]]{1,200}\]")
# MyST's admonitions, which are fences to the parser.
_FENCED_PROSE = re.compile(
    r"(?ms)^(```+)\{(?:note|warning|tip|hint|important|caution|attention|danger|error|seealso"
    r"|admonition)\}[^\n]*\n(.{0,20000}?)^\1 *$"
)


def read(text: str) -> MarkedText:
    marked = MarkedText(text)
    source = in_ascii(text)
    if front := FRONT_MATTER.match(text):
        source = "\n" * front.end() + source[front.end() :]
    has_admonitions = "!!!" in text or "???" in text or "=== " in text
    html = _mark_events(marked, _ADMONITION.sub(_as_item, source) if has_admonitions else source)
    for opening in _ADMONITION.finditer(text) if has_admonitions else ():
        title = _TITLE.search(text, *opening.span())
        if title and marked.roles[opening.start(2)] == BREAK:
            marked.mark(*title.span(1), PROSE | UNSURE)
    if html:
        mark_html(marked, html)
    # Inside a block of HTML, Markdown's code spans are not parsed.
    marked.withdraw_matches([*EMBEDDED, *_DIALECTS, *([BACKTICKS] if html else [])])
    for bracketed in _BRACKETED.finditer(text):
        if marked.is_prose(bracketed.start()):
            marked.flag(*bracketed.span(), UNSURE)
    for fence in _FENCED_PROSE.finditer(text) if "```{" in text else ():
        if marked.roles[fence.start()] == BREAK:  # and not itself an example in a fence
            marked.paste(fence.start(2), read(fence[2]), 0, len(fence[2]))
    return marked


def _as_item(opening: re.Match[str]) -> str:
    """To the parser, a list item with an empty heading: its content is indented by four too."""
    return opening[1] + "-   #".ljust(len(opening[2]))[: len(opening[2])]


def _mark_events(marked: MarkedText, source: str) -> list[tuple[int, int]]:
    """Gives the spans of HTML, which are left for its own parser."""
    html = []
    role = PROSE  # of text in the current block
    links: list[tuple[int, int]] = []  # those whose text is their target
    done, gap = 0, BREAK  # where the last content ended, and the role of the markup after it
    event: Any
    for event, span in events_with_range(source, options=_OPTIONS):
        start, stop = span["start"], span["end"]
        name, value = _named(event)
        if name in ("Start", "End"):
            tag, details = _named(value)
            if tag not in _INLINE_TAGS:
                role, gap = _role_in(tag) if name == "Start" else PROSE, BREAK
            elif tag == "Image" and gap == GLUE:
                gap = SPACE
            if name == "Start" and tag in ("Link", "Image") and _shows_its_target(details):
                links.append((start, stop))
            continue
        if gap != BREAK and start > done:
            marked.mark(done, start, gap)
        own = role if name == "Text" else _ROLES.get(name, BREAK)
        marked.mark(start, stop, own)
        if own >= PROSE and len(value) < stop - start:  # a character reference
            mark_reference(marked, start, stop, value)
        elif name in ("Html", "InlineHtml"):
            html.append((start, stop))
        done, gap = stop, own if own in (SPACE, BREAK) else GLUE
    for start, stop in links:
        marked.withdraw(start, stop)
    return html


def _named(item: Any) -> tuple[str, Any]:
    """An event or a tag is its name alone, or a dictionary of its name and its details."""
    if isinstance(item, str):
        return item, None
    ((name, details),) = item.items()
    return name, details


def _shows_its_target(link: dict[str, Any]) -> bool:
    return _named(link["link_type"])[0] in _TEXT_IS_TARGET


def _role_in(tag: str) -> int:
    if tag == "CodeBlock":
        return LISTING
    return PROSE | ANCHOR if tag == "Heading" else PROSE
