"""Findings against a truth file: hits, false alarms and misses, for one rule or all three."""

from collections.abc import Mapping, Sequence, Set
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
    location: Location


class Judgement(NamedTuple):
    evaluation: Agreement
    outcomes: list[Outcome]  # in text order; a miss that lies outside the text has none
    unscored: int  # findings that `comparable` left out


def comparable(kinds: Mapping[Location, str], truth: Set[Location]) -> set[Location]:
    """Of findings, given as the kind at each location, those that a truth file can judge.

    A file of planted confusions does not list its text's real typos, which are no false alarms.
    So a kind other than confusions counts only if the file lists at least one of its findings.
    """
    listed = {"confusion", *(kind for location, kind in kinds.items() if location in truth)}
    return {location for location, kind in kinds.items() if kind in listed}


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
    actual = truth if isinstance(truth, Set) else read_locations(truth)
    scored = comparable({finding.location: finding.kind for finding in findings}, actual)
    evaluation = evaluate_locations(actual, scored)
    outcomes = [
        Outcome(verdict, f.line, f.column, f.start, f.end, f.word, f.suggestion, f.location)
        for f in findings
        if f.location in scored
        for verdict in ["hit" if f.location in actual else "false alarm"]
    ]
    unscored, before = len(findings) - len(outcomes), 0  # the second, sentences in earlier batches
    misses, splitter = np.array(evaluation.misses, int).reshape(-1, 2), Tokenizer(tokenizer)
    name = findings[0].file if findings else file
    for pieces in batched(cut(name, [text], splitter), len(text), progress) if len(misses) else ():
        batch = TextBatch(pieces, splitter)
        words = batch.words_at(*misses.T)
        for owner, line, column, sentence, token, start, end, _ in batch.places(words, words + 1):
            start, end = pieces[owner].offset + start, pieces[owner].offset + end
            location = before + int(batch.sentence_bounds[owner]) + sentence, token
            outcomes.append(
                Outcome("miss", line, column, start, end, text[start:end], "", location)
            )
        before += int(batch.sentence_bounds[-1])
        misses[:, 0] -= batch.sentence_bounds[-1]
    return Judgement(evaluation, sorted(outcomes, key=lambda outcome: outcome.start), unscored)


def compare_rules(
    text: str,
    truth: StrPath | Set[Location],
    progress: Progress = silent,
    *,
    file: str = "",
    **options: Unpack[CheckerOptions],
) -> dict[str, Agreement | None]:
    """Every rule on one text, for confusions alone, since the textbook rules find nothing else.

    A rule that the options give no model to has None.
    """
    actual = truth if isinstance(truth, Set) else read_locations(truth)
    if isinstance(corpus := options.get("train"), Sentences):
        options["train"] = Sentences(list(corpus.texts()))  # it is read three times
    results: dict[str, Agreement | None] = dict.fromkeys(RULES)
    for rule in RULES:
        usable = options.copy()
        usable["typos"] = False
        usable.update({"tables": None} if rule == "context" else {"model": None})
        general = rule == "context" and usable.get("english", True)
        if general or any(usable.get(name) for name in ("train", "model", "tables")):
            checker = build_checker(rule=rule, progress=progress, **usable)
            findings = checker.check(text, progress, file=file)
            found = {finding.location for finding in findings if finding.kind == "confusion"}
            results[rule] = evaluate_locations(actual, found)
    return results
