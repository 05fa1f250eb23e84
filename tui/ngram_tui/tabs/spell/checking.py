"""The Spell tab's job: checking a file, a folder or typed text."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ngram_engine import spell
from ngram_engine.runtime import NgramError, Progress
from ngram_engine.text import ENCODING
from ngram_tui.tabs.spell.settings import project_of
from ngram_tui.views.spelling import left_out_line, unscored_line
from ngram_tui.widgets.form_values import FormValues

if TYPE_CHECKING:
    from ngram_engine.spell import Checker, Judgement, Review


class Checked(NamedTuple):
    review: "Review"
    judgement: "Judgement | None"
    notes: list[str]


def check_path(
    path: Path, checker: "Checker", values: FormValues, encoding: str, progress: Progress
) -> Checked:
    project, exclude, truth = project_of(values), values[spell.EXCLUDE], values.path("truth")
    if path.is_dir():
        files = project.documents(path, exclude, encoding=encoding, progress=progress)
    else:  # a file that is opened by hand is checked whatever excludes it
        files = spell.DocumentList([str(path)])
    if not files:
        raise NgramError("there is no prose here.", "Choose a file or another folder.", path=path)
    if truth and path.is_dir():
        raise NgramError("it is about one text.", "Check one file, or clear it.", setting="truth")
    others = project.others(files, values.path("project"), exclude=exclude, encoding=encoding)
    review = spell.Review.open(files, checker, encoding, others, progress)
    notes, judgement = [*checker.notes, left_out_line(files, names=False)], None
    if truth:
        judgement = spell.judge(
            review.drafts[str(path)].original,
            review.findings,
            spell.read_locations(truth, values[ENCODING]),
            tokenizer=checker.tokenizer.name,
            file=str(path),
            progress=progress,
        )
        notes.append(unscored_line(judgement.unscored) if judgement.unscored else "")
    return Checked(review, judgement, list(filter(None, notes)))
