"""The assignment's classifier: a model for each label, and the lowest mean cross-entropy wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ngram_engine.classify.answers import (
    BLANK,
    Explanation,
    Prediction,
    number_labels,
    rival_of,
    softmax,
)
from ngram_engine.classify.evidence import Occurrences, strongest
from ngram_engine.classify.methods import Textbook
from ngram_engine.classify.textbook.batches import DistinctNgrams, depths_of
from ngram_engine.classify.textbook.relative_counts import (
    OpenModel,
    RelativeCounts,
    open_vocabulary,
)
from ngram_engine.classify.texts import as_texts, encode_texts
from ngram_engine.counts.counting import count_ngrams
from ngram_engine.runtime.arrays import F64, I64
from ngram_engine.runtime.parallel import map_long_parts, map_parts
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS, RESERVED, UNK, Vocabulary

_BATCH = 1 << 22  # n-grams scored at once
_TIE = 1e-12  # cross-entropies this close differ only by the order of their additions
_IMPOSSIBLE = 1e3  # bits that stand in for infinity, where a difference must be shown


@dataclass(frozen=True)
class OpenModels:
    """Every label's counts up to some order. They serve any lower order, and any lam."""

    labels: list[str]
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    models: list[OpenModel]

    @classmethod
    def train(
        cls, texts: Sequence[str], labels: Sequence[str], n: int, unit: str, progress: Progress
    ) -> "OpenModels":
        names, targets = number_labels(labels)
        tokenizer, vocabulary = Tokenizer("whitespace", unit), Vocabulary()
        encoded = encode_texts(texts, tokenizer, vocabulary, add=True, progress=progress)

        def train_label(label: int, check: Progress) -> OpenModel:
            ids = encoded.select(np.flatnonzero(targets == label))
            words, ids = open_vocabulary(ids, len(vocabulary), len(RESERVED))
            counts = count_ngrams(ids, len(words), n, progress=check)
            return OpenModel(words, RelativeCounts.of(counts))

        models = map_long_parts(
            train_label, range(len(names)), Step("Counting", unit="labels"), progress
        )
        return cls(names, tokenizer, vocabulary, models)

    def batches(self, texts: Sequence[str], n: int, progress: Progress) -> Iterator[DistinctNgrams]:
        encoded = encode_texts(texts, self.tokenizer, self.vocabulary, progress=progress)
        opens = np.flatnonzero(encoded.ids == BOS)
        lines = np.diff(np.searchsorted(opens, encoded.bounds))
        # Word n-grams seldom repeat, so each token brings n more.
        tokens = _BATCH // (n + 1) if self.tokenizer.unit == "word" else _BATCH
        for part, first in encoded.parts(tokens):
            yield DistinctNgrams.of(part, first, lines, len(self.vocabulary), n, progress)


def winners(entropies: F64) -> I64:
    """The lowest along the first axis, and of equals the first."""
    first: I64 = np.argmax(entropies <= entropies.min(axis=0) * (1 + _TIE), axis=0)
    return first


def _shares(entropies: F64) -> F64:
    """Each label's share of the inverse perplexities: an order of confidence, not a probability."""
    return softmax(-np.log(2) * np.minimum(entropies, _IMPOSSIBLE))


class TextbookClassifier:
    """Made by `evaluate_classifier` for a `Textbook` setting."""

    def __init__(
        self,
        texts: Sequence[str],
        labels: Sequence[str],
        setting: Textbook,
        progress: Progress = silent,
    ) -> None:
        self.setting = setting
        self._models = OpenModels.train(texts, labels, setting.n, setting.unit, progress)
        self.labels = self._models.labels

    def cross_entropies(self, texts: Sequence[str], progress: Progress = silent) -> F64:
        """By text and label: bits per token, averaged over the lines that are not blank."""
        n, models = self.setting.n, self._models.models
        entropies = np.zeros((len(texts), len(models)))
        for batch in self._models.batches(texts, n, progress):
            scorer = batch.scorer(n, [self.setting.lam])
            for label, found in enumerate(map_parts(scorer.entropies, ([m] for m in models))):
                entropies[batch.texts, label] += found[0, :, 0]
                progress(Step("Classifying", batch.texts.start, len(texts), "documents"))
        return entropies

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> list[Prediction]:
        """A blank text ties under every label, so it gets the first."""
        entropies = self.cross_entropies(as_texts(texts), progress)
        best = winners(entropies.T)
        confidences = _shares(entropies)[np.arange(len(best)), best]
        return list(map(Prediction, (self.labels[b] for b in best), confidences.tolist()))

    def probabilities(self, texts: Sequence[str], progress: Progress = silent) -> F64:
        return _shares(self.cross_entropies(as_texts(texts), progress))

    def explain(self, text: str, against: str | None = None, top: int = 10) -> Explanation:
        """The n-grams whose last token cost the rival most bits more than it cost the label."""
        tokens = self._models.tokenizer.split(text)
        if not len(tokens):
            return BLANK
        entropies = self.cross_entropies([text])[0]
        best, shares = int(winners(entropies)), _shares(entropies)
        ranked = sorted(range(len(self.labels)), key=lambda k: (k != best, entropies[k]))
        rival = rival_of(self.labels, ranked, against)
        ids, size = tokens.ids(self._models.vocabulary), len(self._models.vocabulary)
        depths, lengths = depths_of(ids)
        won, lost = (
            model.counts.surprisals(model.own_ids(ids, size), depths, self.setting.lam)
            for model in (self._models.models[best], self._models.models[rival])
        )
        saved = np.minimum(lost, _IMPOSSIBLE) - np.minimum(won, _IMPOSSIBLE)
        weights = saved / lengths / np.count_nonzero(depths == 0)
        found = Occurrences(np.arange(len(ids)), np.minimum(depths + 1, self.setting.n), weights)
        models = self._models.models
        unknown = tuple(models[k].own_ids(ids, size) == UNK for k in (best, rival))
        evidence = strongest(tokens, self._models.tokenizer, found, top, unknown)
        ranking = [(self.labels[k], float(shares[k])) for k in ranked]
        return Explanation(*ranking[0], self.labels[rival], ranking, evidence)
