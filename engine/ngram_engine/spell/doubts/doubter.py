"""What every finder of errors does."""

from typing import NamedTuple, Protocol

from ngram_engine.spell.documents.batch import Batch
from ngram_engine.spell.scoring.verdicts import Verdicts


class Doubts(NamedTuple):
    """Sites that are to be reported."""

    kind: str
    verdicts: Verdicts
    parts: list[int] | None = None  # by site: which of its parts between hyphens is doubted


class Doubter(Protocol):
    def doubts(self, batch: Batch, threshold: float) -> Doubts | None:
        """The sites where an alternative's log10 odds pass `threshold`."""
