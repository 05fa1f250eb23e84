"""What a job over records did, and confidences that are fine enough to rank by."""

import math
from typing import TYPE_CHECKING

from ngram_engine.runtime import count

if TYPE_CHECKING:
    from ngram_engine.datasets import RecordAccount

_FEWEST_DECIMALS, _MOST_DECIMALS = 4, 16


def confidence_text(confidence: float) -> str:
    """With four digits of what is left to 1, so that sure answers do not all read 1.0000."""
    nines = -math.floor(math.log10(max(1 - confidence, 1e-16))) - 1
    return f"{confidence:.{min(_FEWEST_DECIMALS + max(nines, 0), _MOST_DECIMALS)}f}"


def rows_kept(account: "RecordAccount", *, filtered: bool) -> str:
    words = f"Wrote {count(account.kept, 'row')}"
    if filtered:
        share = account.kept / max(account.rows, 1)
        words = f"Kept {account.kept:,} of {count(account.rows, 'row')} ({share:.1%})"
    if len(account.outputs) > 1 or account.finished_before:
        words += f" in {count(len(account.outputs), 'shard')}"
    if account.finished_before:
        words += f"; skipped {account.finished_before:,} that an earlier run had finished"
    if account.left_out:
        words += f"; left out {count(len(account.left_out), 'bad line')}"
    return words
