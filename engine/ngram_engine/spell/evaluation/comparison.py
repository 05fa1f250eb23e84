"""Findings against a truth file: hits, false alarms and misses, for one rule or all three."""

from collections.abc import Sequence, Set
from typing import NamedTuple, Unpack

import numpy as np

from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.pieces import batched, cut
from ngram_engine.spell.evaluation.locations import (
    Agreement,
    Location,
    evaluate_locations,
    read_locations,
)
from ngram_engine.spell.findings import Finding
from ngram_engine.spell.options import RULES, CheckerOptions
from ngram_engine.text.files import StrPath
from ngram_engine.text.passages import Sentences
from ngram_engine.text.tokenizer import Tokenizer


class Outcome(NamedTuple):
    verdict: str  # "hit", "false alarm" or "miss"
    line: int
    column: int
    start: int
    end: int
    word: str
    suggestion: str


class Judgement(NamedTuple):
    evaluation: Agreement
    outcomes: list[Outcome]  # in text order; a miss that lies outside the text has none


def judge(
    text: str,
    findings: Sequence[Finding],
    truth: StrPath | Set[Location],
    *,
    tokenizer: str = "prose",
    file: str = "",
    progress: Progress = silent,
) -> Judgement:
    """`tokenizer` and `file` are those that the text was checked with."""
    evaluation = evaluate_locations(truth, {finding.location for finding in findings})
    hits = set(evaluation.hits)
    outcomes = [
        Outcome(verdict, f.line, f.column, f.start, f.end, f.word, f.suggestion)
        for f in findings
        for verdict in ["hit" if f.location in hits else "false alarm"]
    ]
    misses, splitter = np.array(evaluation.misses, int).reshape(-1, 2), Tokenizer(tokenizer)
    name = findings[0].file if findings else file
    for pieces in batched(cut(name, [text], splitter), len(text), progress) if len(misses) else ():
        batch = TextBatch(pieces, splitter)
        words = batch.words_at(*misses.T)
        for owner, line, column, _, _, start, end, _ in batch.places(words, words + 1):
            start, end = pieces[owner].offset + start, pieces[owner].offset + end
            outcomes.append(Outcome("miss", line, column, start, end, text[start:end], ""))
        misses[:, 0] -= batch.sentence_bounds[-1]
    return Judgement(evaluation, sorted(outcomes, key=lambda outcome: outcome.start))


def compare_rules(
    text: str,
    truth: StrPath | Set[Location],
    progress: Progress = silent,
    *,
    file: str = "",
    **options: Unpack[CheckerOptions],
) -> dict[str, Agreement | None]:
    """Every rule on one text. A rule that the options give no model to has None."""
    actual = truth if isinstance(truth, Set) else read_locations(truth)
    if isinstance(corpus := options.get("train"), Sentences):
        options["train"] = Sentences(list(corpus.texts()))  # it is read three times
    results: dict[str, Agreement | None] = dict.fromkeys(RULES)
    for rule in RULES:
        usable = options.copy()
        usable.update({"tables": None} if rule == "context" else {"model": None})
        general = rule == "context" and usable.get("english", True)
        if general or any(usable.get(name) for name in ("train", "model", "tables")):
            checker = build_checker(rule=rule, progress=progress, **usable)
            findings = checker.check(text, progress, file=file)
            results[rule] = evaluate_locations(actual, {finding.location for finding in findings})
    return results
