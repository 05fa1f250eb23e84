"""Sampling sentences from a model."""

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.model.normalising import LN10
from ngram_engine.models.options import MAX_TOKENS, SAMPLING_SEED, SENTENCES
from ngram_engine.models.querying.prediction import context_nodes, context_words
from ngram_engine.runtime.arrays import F32, F64, U32, Matrix
from ngram_engine.runtime.kernels import kernel, wide
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.vocabulary import BOS, EOS, RESERVED, UNK

_REMEMBERED = 1 << 14  # contexts
_TOKENS_BETWEEN_REPORTS = 1000


def generate(
    model: LanguageModel,
    prompt: str = "",
    count: int = SENTENCES.default,
    *,
    seed: int | None = None,
    max_tokens: int = MAX_TOKENS.default,
    progress: Progress = silent,
) -> list[str]:
    """Sample sentences that begin with `prompt`. `<unk>` is never drawn."""
    for option, value in (SENTENCES, count), (MAX_TOKENS, max_tokens), (SAMPLING_SEED, seed):
        option.check(value)
    random = np.random.default_rng(seed)
    opening = [RESERVED[BOS], *context_words(model, prompt.lstrip().removeprefix(RESERVED[BOS]))]
    start = context_nodes(model, opening)
    sampler = _samplers.get(model) or _samplers.setdefault(model, _Sampler(model))
    sentences = []
    for done in range(count):
        progress(Step("Generating", done, count, "sentences"))
        nodes, words = start, list(opening)
        for length in range(1, max_tokens + 1):
            nodes = sampler.draw(nodes, random)
            if nodes[0] == EOS:
                break
            words.append(model.vocabulary.word(nodes[0]))
            if length % _TOKENS_BETWEEN_REPORTS == 0:
                progress(Step("Generating", done, count, "sentences"))
        sentences.append(model.tokenizer.join([w for w in words if w not in RESERVED[BOS:]]))
    return sentences


class _Family(NamedTuple):
    """A context's children, as running sums that start at 0. `<unk>` adds nothing to them."""

    first: int  # node
    sums: F64  # of their probabilities
    lower_sums: F64  # of their probabilities one order down, where they must not be drawn again
    lower_starts: F64  # one order down, the mass of the other words that lies before each
    weight: float  # for backing off


class _Sampler:
    """Lays the words out from the longest context down, and finds where a random number falls.

    Common contexts have many children, so their sums are remembered.
    """

    def __init__(self, model: LanguageModel) -> None:
        # Not the model itself, which must be free to go.
        self._levels, self._log_probs = model.trie.levels, model.log_probs
        self._backoffs = model.backoffs
        self._family = lru_cache(_REMEMBERED)(self._sum_up)

    def draw(self, context: list[int], random: np.random.Generator) -> list[int]:
        """The n-grams that end in the next word, from the word up. `context` is such a list too."""
        parents = [0, *context[: len(self._levels) - 1]]
        nodes, total = self._find(parents, random.random())
        if not nodes and 0 < total < np.inf:
            # The draw fell on <unk>, or an ARPA model does not sum to 1: draw from what there is.
            nodes, _ = self._find(parents, random.random() * total)
        return nodes or [EOS]

    def _find(self, parents: list[int], target: float) -> tuple[list[int], float]:
        """The n-grams at `target`, or else none and all the mass that there is."""
        weight, passed, longer = 1.0, 0.0, None
        for k in reversed(range(len(parents))):
            family = self._family(k, parents[k])
            mass = weight * (family.sums[-1] - (longer.lower_sums[-1] if longer else 0))
            if target < passed + mass:
                place = (target - passed) / weight
                if longer:
                    place += longer.lower_sums[longer.lower_starts.searchsorted(place, "right")]
                child = min(int(family.sums.searchsorted(place, "right")), len(family.sums) - 1) - 1
                return self._with_suffixes(k, family.first + child), 0
            weight, passed, longer = weight * family.weight, passed + mass, family
        return [], passed

    def _with_suffixes(self, k: int, node: int) -> list[int]:
        nodes = [node]
        for level in self._levels[k:0:-1]:
            nodes.append(level.suffixes.item(nodes[-1]))
        return nodes[::-1]

    def _sum_up(self, k: int, parent: int) -> _Family:
        offsets, suffixes = self._levels[k]
        first, last = offsets.item(parent), offsets.item(parent + 1)
        # Children are in the order of their words, so only the first can be <unk>.
        skips_first = first < last and self._with_suffixes(k, first)[0] == UNK
        sums = _running_sums(self._log_probs[k][first:last], skips_first)
        if k == 0:
            return _Family(first, sums, sums, sums, 0)
        below = self._family(k - 1, self._levels[k - 1].suffixes.item(parent))
        lower = _lower_sums(suffixes[first:last], below.first, below.sums)
        return _Family(
            first, sums, lower[0], lower[1][:-1], 10 ** self._backoffs[k - 1].item(parent)
        )


_samplers: "WeakKeyDictionary[LanguageModel, _Sampler]" = WeakKeyDictionary()


@kernel
def _running_sums(log_probs: F32, skips_first: bool) -> F64:
    sums = np.zeros(len(log_probs) + 1)
    for i in range(skips_first, len(log_probs)):
        sums[i + 1] = sums[i] + np.exp(log_probs[i] * LN10)
    return sums


@kernel
def _lower_sums(suffixes: U32, first_below: int, sums_below: F64) -> Matrix[F64]:
    """`lower_sums` and `lower_starts`, as rows."""
    rows = np.zeros((2, len(suffixes) + 1))
    for i in range(len(suffixes)):
        place = min(max(wide(suffixes[i]) - first_below, 0), len(sums_below) - 2)
        rows[0, i + 1] = rows[0, i] + sums_below[place + 1] - sums_below[place]
        rows[1, i] = sums_below[place] - rows[0, i]
    return rows
