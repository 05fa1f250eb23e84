"""Refit the typo finder's weights: `python -m tests.benchmarks.fit_typo_weights`.

It prints them for dictionary.py and typing_model.py. The errors are the misspellings in newsgroup
posts and reviews that `codespell` (pip install it) knows, less any that bench_spell.py asks about.
"""

import re
import tarfile
from collections import Counter
from importlib.resources import files

import numpy as np

from ngram_engine.runtime.runs import bounds_of
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.documents.batch import NAME, TextBatch
from ngram_engine.spell.documents.pieces import cut
from ngram_engine.spell.lexicon.dictionary import TypoWeights
from ngram_engine.spell.lexicon.typing_model import TypingCosts, TypingModel
from tests.benchmarks import spelling_sets as sets
from tests.benchmarks.conditional_logit import fit
from tests.shared_data import CORPORA

CLEAN = "ABC rural news", "MASC", "Austen and inaugurals"
CLEAN_SHARE = 0.3  # the weight of all their doubted words, beside the errors' 1


def known_misspellings():
    """Wrong -> right, or None where it is not to be learnt from."""
    tested = {m.wrong.lower() for source in (sets.holbrook, sets.wikipedia) for m in source()[1]}
    lines = (files("codespell_lib") / "data" / "dictionary.txt").read_text("utf-8").splitlines()
    found = {}
    for wrong, _, rights in (line.lower().partition("->") for line in lines):
        # Of several corrections none can be trusted, unless it only restores an apostrophe.
        first, *others = rights.split(",")
        usable = wrong not in tested and (not others or first.replace("'", "") == wrong)
        found[wrong] = first if usable else None
    return found


def careless_text(misspellings):
    """Up to three real uses of each misspelling, with the words around them."""
    with tarfile.open(CORPORA / "20news-bydate.tar.xz") as archive:
        texts = [archive.extractfile(m).read().decode("latin-1") for m in archive if m.isfile()]
    texts += map(sets.nltk_text, ["webtext/*.txt", "movie_reviews/*/*", "pros_cons/*.txt"])
    words = re.sub(r"(?m)^\W+", "", "\n".join(texts)).split()
    seen, excerpts = Counter(), []
    for at, word in enumerate(word.lower().strip(".,;!?") for word in words):
        if misspellings.get(word) and seen[word] < 3:
            seen[word] += 1
            excerpts.append(" ".join(words[at - 5 : at + 4]))
    return "\n\n".join(excerpts)


class Cases:
    """A text's doubted words whose right reading, `meant(word)`, is among their rows."""

    def __init__(self, checker, text, meant):
        batch = TextBatch(list(cut("", [text], checker.tokenizer)), checker.tokenizer)
        self._batch, self._survey = batch, checker.panel.survey([batch])
        self._finder = checker.panel.doubters[1]
        suspects = self._finder.suspects(batch, self._survey)
        choices = suspects.verdicts.choices
        phrases = np.array([phrase.lower() for phrase in choices.phrases], object)[choices.options]
        wanted = np.array(list(map(meant, phrases[choices.bounds[:-1]])), object)
        best = choices.best((right := phrases == choices.by_row(wanted)).astype(float))
        sites = np.flatnonzero(right[best] & (batch.shapes[choices.starts] != NAME))
        print(f"{len(sites):,} of {np.count_nonzero(wanted):,} have their right reading")
        taken, self._rows = choices.take(sites)
        self.sizes, self.ranks = np.diff(taken.bounds), (best - choices.bounds[:-1])[sites]
        which = suspects.which[sites]
        weights = np.bincount(which)[which] ** -0.5
        self.weights = weights / weights.sum()

    def scores(self):
        unlisted = self._survey.unlisted
        unlisted.readings = self._finder.dictionary.weighed(unlisted.readings)
        evidence = self._finder.suspects(self._batch, self._survey).verdicts.evidence
        return sum(evidence.values())[self._rows]


def main():
    checker, misspellings = build_checker(), known_misspellings()
    prose, dictionary = sets.tuning_prose(), checker.panel.sureness.dictionary
    clean = "\n\n".join(prose[name] for name in CLEAN)
    errors = Cases(checker, careless_text(misspellings), misspellings.get)
    right = Cases(checker, clean, lambda word: None if word in misspellings else word)

    def scores(values):
        dictionary.weights = TypoWeights(*values[: len(TypoWeights._fields)])
        dictionary.typing = TypingModel(TypingCosts(*values[len(TypoWeights._fields) :]))
        return np.append(errors.scores(), right.scores())

    bounds = bounds_of(np.append(errors.sizes, right.sizes))
    wanted = bounds[:-1] + np.append(errors.ranks, right.ranks)
    weights = np.append(errors.weights, CLEAN_SHARE * right.weights)
    values = start = np.array([*TypoWeights(), *TypingCosts()])
    # Scores are linear in the costs for as long as the cheapest alignments stay the same.
    for _ in range(3):
        here, steps = scores(values), 0.01 * np.eye(len(values))
        slopes = np.column_stack([(scores(values + step) - here) / 0.01 for step in steps])
        # These errors have one correction whatever their context, so they cannot weigh it.
        slopes[:, TypoWeights._fields.index("context")] = 0
        values = fit(slopes, here - slopes @ values, bounds, weights, wanted, start, 2e-3)
    scores(values.round(2).tolist())
    print(dictionary.weights, dictionary.typing.costs, sep="\n")


if __name__ == "__main__":
    main()
