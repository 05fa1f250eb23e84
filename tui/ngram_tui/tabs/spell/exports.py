"""What a review can save."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ngram_engine import spell
from ngram_engine.runtime import NgramError, Progress, count
from ngram_tui.paths import is_sample, shorten
from ngram_tui.widgets.export import Export

if TYPE_CHECKING:
    from ngram_engine.spell import Review


def file_exports(review: "Review", document: Path, saved: Callable[[], object]) -> list[Export]:
    (draft,) = review.drafts.values()
    own = None if is_sample(document) else document
    locations = [finding.location for finding in review.findings]
    return [
        Export(
            "The corrected text",
            shorten(own) if own else document.name,
            lambda to, _: draft.save(to),
            own,
            saved,
        ),
        Export(
            "The findings, as a location file",
            "predictions.txt",
            lambda to, _: spell.write_locations(to, locations),
        ),
    ]


def folder_exports(review: "Review", folder: Path) -> list[Export]:
    def save(to: Path, _: Progress) -> None:
        if os.path.realpath(to) != os.path.realpath(folder):
            raise NgramError("corrections are saved in place.", f"Give {shorten(folder)}.", path=to)
        review.save()

    files = tuple(os.path.relpath(str(draft.path), folder) for draft in review.unsaved)
    title = f"The corrections, in {count(len(files), 'file')}"
    return [Export(title, shorten(folder), save, folder, files=files)] if files else []
