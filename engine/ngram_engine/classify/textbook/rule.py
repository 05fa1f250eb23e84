"""The assignment's classifier: a model for each label, and the lowest mean cross-entropy wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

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
from ngram_engine.classify.textbook.relative_counts import RelativeCounts, open_vocabulary
from ngram_engine.classify.texts import Encoded, as_texts, encode_texts
from ngram_engine.counts.counting import count_ngrams
from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import F64, I64, U32
from ngram_engine.runtime.parallel import map_long_parts, map_parts
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS, EOS, RESERVED, Vocabulary

_BATCH = 1 << 22  # n-grams scored at once
_TIE = 1e-12  # cross-entropies this close differ only by the order of their additions
_IMPOSSIBLE = 1e3  # bits that stand in for infinity, where a difference must be shown


class LabelModel(NamedTuple):
    words: U32  # the shared ids of the words that this label knows; its own ids are positions here
    counts: RelativeCounts

    def own_ids(self, shared: U32, size: int) -> U32:
        own = np.zeros(size, np.uint32)
        own[self.words] = np.arange(len(self.words))
        return own.take(shared)


@dataclass(frozen=True)
class LabelModels:
    """Every label's counts up to some order. They serve any lower order, and any lam."""

    labels: list[str]
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    models: list[LabelModel]

    @classmethod
    def train(
        cls, texts: Sequence[str], labels: Sequence[str], n: int, unit: str, progress: Progress
    ) -> "LabelModels":
        names, targets = number_labels(labels)
        tokenizer, vocabulary = Tokenizer("whitespace", unit), Vocabulary()
        encoded = encode_texts(texts, tokenizer, vocabulary, add=True, progress=progress)

        def train_label(label: int, check: Progress) -> LabelModel:
            ids = encoded.select(np.flatnonzero(targets == label))
            words, ids = open_vocabulary(ids, len(vocabulary), len(RESERVED))
            counts = count_ngrams(ids, len(words), n, progress=check)
            return LabelModel(words, RelativeCounts.of(counts))

        models = map_long_parts(
            train_label, range(len(names)), Step("Counting", unit="labels"), progress
        )
        return cls(names, tokenizer, vocabulary, models)

    def batches(self, texts: Sequence[str], n: int, progress: Progress) -> Iterator["TextBatch"]:
        encoded = encode_texts(texts, self.tokenizer, self.vocabulary, progress=progress)
        opens = np.flatnonzero(encoded.ids == BOS)
        lines = np.diff(np.searchsorted(opens, encoded.bounds))
        for part, first in encoded.parts(_BATCH // (1 + (self.tokenizer.unit == "word") * n)):
            yield TextBatch.of(part, first, lines, len(self.vocabulary), n, progress)


def _depths(ids: U32) -> tuple[I64, I64]:
    """How many tokens of its line come before each token, and how many the line has."""
    opens = np.flatnonzero(ids == BOS)
    lengths = np.diff(opens, append=len(ids))
    return np.arange(len(ids)) - opens.repeat(lengths), lengths.repeat(lengths)


@dataclass(frozen=True)
class TextBatch:
    """Lines to classify, as their distinct n-grams: each is scored once, however often it comes."""

    texts: slice
    words: U32  # the shared id of each unigram
    vocabulary_size: int
    trie: Trie
    nodes: U32
    depths: np.ndarray
    shares: F64  # of each token in its text's mean over lines
    bounds: I64

    @classmethod
    def of(
        cls, part: Encoded, first: int, lines: I64, size: int, n: int, progress: Progress
    ) -> "TextBatch":
        used = np.arange(size) <= EOS
        used[part.ids] = True
        ids = (np.cumsum(used, dtype=np.uint32) - 1).take(part.ids)
        words = np.flatnonzero(used).astype(np.uint32)
        trie = count_ngrams(ids, len(words), n, progress=progress).trie
        texts = slice(first, first + len(part))
        depths, lengths = _depths(ids)
        shares = 1 / (lengths * lines[texts].repeat(np.diff(part.bounds)))
        depths = np.minimum(depths, n).astype(np.uint8)
        return cls(texts, words, size, trie, trie.lookup(ids), depths, shares, part.bounds)

    def scorer(self, n: int, lams: Sequence[float]) -> "Scorer":
        # A token with too short a history is scored by the n-gram that starts its line.
        scored = [*map(self.trie.sentence_starts, range(1, n)), slice(0, self.trie.sizes[n - 1])]
        columns, width = np.empty(len(self.depths), np.int32), 0
        for depth, nodes in enumerate(scored):
            tokens = self.depths == depth if depth < n - 1 else self.depths >= depth
            columns[tokens] = self.nodes[depth][tokens].astype(np.int32) + (width - nodes.start)
            width += nodes.stop - nodes.start
        shape = len(self.bounds) - 1, width
        shares = csr_array((self.shares, columns, self.bounds.astype(np.int32)), shape, copy=True)
        if len(lams) > 1:
            shares.sum_duplicates()
        halves = []
        for level in self.trie.levels[1:n]:
            parents = np.arange(len(level.offsets) - 1, dtype=np.uint32)
            halves.append((parents.repeat(np.diff(level.offsets)), level.suffixes))
        return Scorer(self.words, self.vocabulary_size, halves, scored, shares, np.array(lams))


class Scorer(NamedTuple):
    """A batch's cross-entropies at one order, for several values of lam at once."""

    words: U32
    vocabulary_size: int
    halves: list[tuple[U32, U32]]  # by level: each n-gram's prefix and suffix
    scored: list[slice]  # by level: the n-grams that are columns of `shares`
    shares: Any
    lams: F64

    def entropies(self, models: Sequence[LabelModel]) -> F64:
        """By model, text and lam."""
        return np.array([self._entropies(model) for model in models])

    def _entropies(self, model: LabelModel) -> Any:
        nodes = model.own_ids(self.words, self.vocabulary_size)
        mixed = model.counts.at(1, nodes)[:, None].repeat(len(self.lams), axis=1)
        table = [mixed[self.scored[0]]]
        for order, (prefixes, suffixes) in enumerate(self.halves, 2):
            level = model.counts.trie.levels[order - 1]
            nodes = level.find(nodes.take(prefixes), nodes.take(suffixes))
            mixed = (mixed * (1 - self.lams)).take(suffixes, axis=0)
            mixed += model.counts.at(order, nodes)[:, None] * self.lams
            table.append(mixed[self.scored[order - 1]])
        bits = np.concatenate(table)
        with np.errstate(divide="ignore"):
            return -(self.shares @ np.log2(bits, out=bits))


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
        self._models = LabelModels.train(texts, labels, setting.n, setting.unit, progress)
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
        depths, lengths = _depths(ids)
        won, lost = (
            model.counts.surprisals(model.own_ids(ids, size), depths, self.setting.lam)
            for model in (self._models.models[best], self._models.models[rival])
        )
        saved = np.minimum(lost, _IMPOSSIBLE) - np.minimum(won, _IMPOSSIBLE)
        weights = saved / lengths / np.count_nonzero(depths == 0)
        found = Occurrences(np.arange(len(ids)), np.minimum(depths + 1, self.setting.n), weights)
        evidence = strongest(tokens, self._models.tokenizer, found, top)
        ranking = [(self.labels[k], float(shares[k])) for k in ranked]
        return Explanation(*ranking[0], self.labels[rival], ranking, evidence)
