"""Formats that have no parser here, such as Org and AsciiDoc. Nothing in them is vouched for."""

import re

from ngram_engine.spell.markup.plain import PlainReader
from ngram_engine.spell.markup.roles import UNSURE, MarkedText

# Org's and AsciiDoc's blocks of code, settings, targets and keys.
_CODE = re.compile(
    r"""(?imsx)
      ^[ \t]*\#\+begin_(src|example|export|comment)\b.*?^[ \t]*\#\+end_\1
    | ^(-{4,}|\.{4,}|\+{4,}|/{4,})\ *\n.*?^\2\ *$
    | ^[ \t]*(?:\#\+(?!title|caption)|:[\w!-]*:?\ |:[\w!-]+:|//|\w+::\S)[^\n]*
    | ^\[[^\n]*\]\ *$
    """
)


def read(text: str) -> MarkedText:
    marked = PlainReader().read(_CODE.sub(lambda code: "\n" * len(code[0]), text))
    marked.text = text
    marked.flag(0, len(text), UNSURE)
    return marked
