"""What to write in a finding's place, so that the line breaks and markup inside it stay."""

import re

from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.findings import Finding

_LINE_BREAK = re.compile(r"[ \t]*[\r\n][\s>]*")  # with the next line's indent or quotation marks
_BETWEEN_WORDS = re.compile(r"(?<=\w) (?=\w)")


def replacement_in(text: str, finding: Finding, chosen: str) -> str:
    written = text[finding.start : finding.end]
    if _LINE_BREAK.sub(" ", written).split() != finding.word.split():
        return _around_markup(written, finding.word, chosen)
    # A phrase that ran over a line end still does. A single word takes the break beside it.
    is_mid_line = re.fullmatch(r"[\w,.] ", text[max(finding.start - 2, 0) : finding.start])
    for line_break in _LINE_BREAK.findall(written):
        if _BETWEEN_WORDS.search(chosen):
            chosen = _BETWEEN_WORDS.sub(line_break, chosen, count=1)
        else:
            chosen = line_break + chosen if is_mid_line else chosen + line_break
    return chosen


def _around_markup(written: str, word: str, chosen: str) -> str:
    """The change must lie wholly before the markup, or wholly after it."""
    from rapidfuzz.distance import Postfix, Prefix

    same_start = Prefix.similarity(word, chosen)
    if written.endswith(old_end := word[same_start:]):
        return written.removesuffix(old_end) + chosen[same_start:]
    same_end = Postfix.similarity(word, chosen)
    if written.startswith(old_start := word[: len(word) - same_end]):
        return chosen[: len(chosen) - same_end] + written.removeprefix(old_start)
    raise NgramError(f"that would lose the markup inside {word!r}.", "Change it in an editor.")
