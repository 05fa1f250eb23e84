"""Findings, their evidence, and how well a checker did."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ngram_engine.runtime import count, is_token_stream
from ngram_engine.spell import EVIDENCE, Finding
from ngram_tui.views.lessons import Lesson
from ngram_tui.views.plain import printable
from ngram_tui.views.rows import LazyRows
from ngram_tui.views.tables import Column, Grid, facts

if TYPE_CHECKING:
    from rich.table import Table

    from ngram_engine.spell import Agreement, DocumentList, Measurement, Outcome, WordGroup

_SCORES = (
    *(Column(title, ",") for title in ("Hits", "False alarms", "Misses")),
    *(Column(title, ".4f") for title in ("Precision", "Recall", "F1", "PR / (P + R)")),
)
_NAMED = 3  # files that are left out


def finding_line(finding: Finding, fixed: bool = False) -> str:
    """As editors and build tools read it."""
    line = printable(f"{_place(finding)}: {finding.word} -> {finding.suggestion or '?'}")
    return f"{line} (fixed)" if fixed else line


def word_line(group: "WordGroup", findings: Sequence[Finding]) -> str:
    first = _place(findings[group.indices[0]])
    where = f"in {group.files:,} files, first {first}" if group.files > 1 else first
    return printable(
        f"{len(group.indices):>6,}  {group.word} -> {group.suggestion or '?'}  ({where})"
    )


def _place(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}:{finding.column}"


def left_out_line(files: "DocumentList", *, names: bool = True) -> str:
    parts = []
    for paths, noun in (files.data, "data file"), (files.excluded, "excluded path"):
        if paths:
            some = ", ".join([*paths[:_NAMED], *(["..."] if len(paths) > _NAMED else [])])
            parts.append(count(len(paths), noun) + (f" ({some})" if names else ""))
    return f"Left out {' and '.join(parts)}" if parts else ""


def unscored_line(unscored: int) -> str:
    return f"Not scored: {count(unscored, 'finding')} of kinds that the truth file does not list"


def candidates_grid(finding: Finding) -> Grid:
    """Each source's evidence is in log10 odds against the word as written."""
    candidates = finding.candidates
    sources = list(candidates[0].evidence) if candidates else []
    return Grid(
        [
            Column("Candidate"),
            Column("Chance", ".1%"),
            *(Column(source[0].upper() + source[1:], "+.1f") for source in sources),
        ],
        [
            (f"{c.word} (as is)", c.probability, *[None] * len(sources))
            if c.written
            else (c.word, c.probability, *c.evidence.values())
            for c in candidates
        ],
    )


def candidate_lesson(finding: Finding, row: int, column: int) -> Lesson:
    """For a cell of `candidates_grid`."""
    candidates = finding.candidates
    candidate = candidates[row]
    if column >= 2:
        source, log_odds = list(candidate.evidence.items())[column - 2]
        meaning = EVIDENCE.get(source, "")
        if candidate.written:
            return Lesson(meaning, "the others are measured against the written word: odds 1")
        odds = f"10^{log_odds:+.1f} = {10**log_odds:,.3g}"
        return Lesson(meaning, f"odds of “{candidate.word}” to “{finding.word}” × {odds}")
    total = sum(10 ** sum(each.evidence.values()) for each in candidates)
    terms = " ".join(f"{each:+.1f}" for each in candidate.evidence.values())
    odds = "1" if candidate.written else f"10^({terms})"
    return Lesson(
        "The chance that this word was meant: its share of all the odds.",
        f"{odds} / {total:,.3g} = {candidate.probability:.1%}",
    )


class TokenPosition(int):
    """`12:3`, which sorts as two numbers."""

    def __new__(cls, major: int, minor: int) -> "TokenPosition":
        return super().__new__(cls, major << 32 | minor)

    def __str__(self) -> str:
        return "{}:{}".format(*divmod(self, 1 << 32))

    def __format__(self, _: str) -> str:
        return str(self)


def place_column(stream: bool) -> Column:
    return Column("Sent:tok" if stream else "Line", "d")


def as_sentences(text: str) -> str | None:
    """A token stream with a sentence on each line, at the same length. None for any other text."""
    if not is_token_stream(text[:100]):
        return None
    return re.sub(r"</s>(\s*)\s", lambda end: f"</s>{end[1]}\n", re.sub(r"[\r\n]", " ", text))


def outcomes_grid(outcomes: Sequence["Outcome"], stream: bool) -> Grid:
    def row(at: int) -> tuple[object, ...]:
        each = outcomes[at]
        place = each.location if stream else (each.line, each.column)
        return each.verdict, TokenPosition(*place), each.word, each.suggestion

    columns = Column("Outcome"), place_column(stream), Column("Word"), Column("Suggestion")
    return Grid(columns, LazyRows(len(outcomes), row))


def _scores(agreement: "Agreement") -> tuple[float, ...]:
    counts = map(len, (agreement.hits, agreement.false_alarms, agreement.misses))
    return *counts, agreement.precision, agreement.recall, agreement.f1, agreement.f1_course


def agreement_facts(agreement: "Agreement") -> "Table":
    shown = zip(_SCORES, _scores(agreement), strict=True)
    return facts(*((column.title, column.show(value)) for column, value in shown))


def rules_grid(results: Mapping[str, "Agreement | None"]) -> Grid:
    """A rule that had no model to run on shows dashes."""
    return Grid(
        [Column("Rule"), *_SCORES],
        [(rule, *(_scores(e) if e else [None] * len(_SCORES))) for rule, e in results.items()],
    )


def measurement_grid(measurement: "Measurement") -> Grid:
    rates = [Column(title, ".1%") for title in ("Accuracy", "Recall")]
    return Grid(
        [Column("Set"), Column("Occurrences", ","), *rates, Column("False alarms", ".2%")],
        [(name, *each) for name, each in [*measurement.sets.items(), ("All", measurement.overall)]],
    )
