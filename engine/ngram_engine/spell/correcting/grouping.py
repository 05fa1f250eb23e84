"""Findings by word, for deciding about all its occurrences at once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ngram_engine.spell.findings import Finding

_PLAIN_TYPO = 0.9  # the confidence from which a word is never accepted unseen


class WordGroup(NamedTuple):
    word: str  # as it is most often written
    suggestion: str
    kind: str
    indices: list[int]  # of its findings
    files: int
    may_be_term: bool  # it is in no dictionary, and nowhere a plain slip for another word


def group_by_word(findings: Sequence[Finding]) -> list[WordGroup]:
    """The commonest first. A known word has a group for each word that it is taken for."""
    by_word = defaultdict(list)
    for index, finding in enumerate(findings):
        meant = "" if finding.kind == "typo" else finding.suggestion.lower()
        by_word[finding.word.lower(), finding.kind, meant].append(index)
    groups = (_group(findings, indices) for indices in by_word.values())
    return sorted(groups, key=lambda group: (-len(group.indices), group.word.lower()))


def _group(findings: Sequence[Finding], indices: list[int]) -> WordGroup:
    own = [findings[index] for index in indices]
    [((word, suggestion), _)] = Counter((f.word, f.suggestion) for f in own).most_common(1)
    kind, files = own[0].kind, len({finding.file for finding in own})
    may_be_term = kind == "typo" and all(finding.confidence < _PLAIN_TYPO for finding in own)
    return WordGroup(word, suggestion, kind, indices, files, may_be_term)
