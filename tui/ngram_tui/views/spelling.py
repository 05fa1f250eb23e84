"""Findings, their evidence, and how well a checker did."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from ngram_engine.spell import Finding
from ngram_tui.views.plain import printable
from ngram_tui.views.rows import LazyRows
from ngram_tui.views.tables import Column, Grid, facts

if TYPE_CHECKING:
    from rich.table import Table

    from ngram_engine.spell import Agreement, Measurement, Outcome

_PLACE = Column("Line", "d"), Column("Column", "d"), Column("Word"), Column("Suggestion")
_SCORES = (
    *(Column(title, ",") for title in ("Hits", "False alarms", "Misses")),
    *(Column(title, ".4f") for title in ("Precision", "Recall", "F1")),
)


def finding_line(finding: Finding, fixed: bool = False) -> str:
    """As editors and build tools read it."""
    place = f"{finding.file}:{finding.line}:{finding.column}"
    line = printable(f"{place}: {finding.word} -> {finding.suggestion or '?'}")
    return f"{line} (fixed)" if fixed else line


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
            (f"{c.word} (as written)", c.probability, *[None] * len(sources))
            if c.written
            else (c.word, c.probability, *c.evidence.values())
            for c in candidates
        ],
    )


def outcomes_grid(outcomes: Sequence["Outcome"]) -> Grid:
    row = attrgetter("verdict", "line", "column", "word", "suggestion")
    return Grid([Column("Outcome"), *_PLACE], LazyRows(len(outcomes), lambda at: row(outcomes[at])))


def _scores(agreement: "Agreement") -> tuple[float, ...]:
    counts = map(len, (agreement.hits, agreement.false_alarms, agreement.misses))
    return *counts, agreement.precision, agreement.recall, agreement.f1


def agreement_facts(agreement: "Agreement") -> "Table":
    shown = zip(_SCORES, _scores(agreement), strict=True)
    return facts(
        *((column.title, column.show(value)) for column, value in shown),
        ("PR / (P + R)", f"{agreement.f1_course:.4f}"),
    )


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
