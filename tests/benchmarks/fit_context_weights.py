"""Refit the context rule's weights: `python -m tests.benchmarks.fit_context_weights`.

It prints them for rules/context.py. No text that bench_spell.py reports on is used.
"""

import numpy as np

from ngram_engine import Sentences, train
from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.pieces import cut
from ngram_engine.spell.rules.context import Mix
from tests.benchmarks.conditional_logit import fit
from tests.benchmarks.spelling_sets import tuning_prose
from tests.shared_data import CORPORA


def cases(text, *, against_fallback, **options):
    """(names, a row of scores for each candidate, an offset for each, site sizes, site weights)"""
    checker = build_checker(typos=False, **options)
    batch = TextBatch(list(cut("", [text], checker.tokenizer)), checker.tokenizer)
    choices, _ = checker.confusions.confusables.find(batch.words, batch.hidden)
    rule = checker.confusions.rule
    scores = rule.scores(batch, choices)
    rows = np.column_stack(list(map(choices.against_written, scores.values())))
    trust = rule.trust(choices) if against_fallback else np.ones(len(rows))
    offsets = (1 - trust) * (rows @ [getattr(rule.fallback, name) for name in scores])
    # Otherwise `to` and `of` would be all that mattered.
    sets = np.minimum.reduceat(choices.options, choices.bounds[:-1])
    weights = np.bincount(sets)[sets] ** -0.5
    return (
        list(scores),
        rows * trust[:, None],
        offsets,
        np.diff(choices.bounds),
        weights / weights.sum(),
    )


def report(title, parts):
    names, *columns = zip(*parts, strict=True)
    rows, offsets, sizes, weights = map(np.concatenate, columns)
    fitted = fit(rows, offsets, bounds_of(sizes), weights).round(2).tolist()
    print(title, "=", Mix(**dict(zip(names[0], fitted, strict=True))), flush=True)


def main():
    texts = tuning_prose()
    halves = []
    for name, text in texts.items():
        paragraphs = [" ".join(each.split()) for each in text.split("\n\n")]
        split = len(paragraphs) * 3 // 4
        corpus, rest = Sentences(paragraphs[:split]), "\n\n".join(paragraphs[split:])
        halves.append((corpus, rest, None))
        if name == "Brown":
            halves.append((corpus, rest, CORPORA / "brown" / "confusions.txt"))
    report("_ENGLISH_ONLY", [cases(t, confusions=s, against_fallback=False) for _, t, s in halves])
    for title, english, kind in [
        ("_MODEL_ONLY", False, "model"),
        ("_CORPUS_ONLY", False, "train"),
        ("_WITH_MODEL", True, "model"),
        ("_WITH_CORPUS", True, "train"),
    ]:
        parts = []
        for corpus, text, sets in halves:
            own = {kind: train(corpus) if kind == "model" else corpus, "english": english}
            mixed = title != "_MODEL_ONLY"
            parts.append(cases(text, confusions=sets, against_fallback=mixed, **own))
        report(title, parts)


if __name__ == "__main__":
    main()
