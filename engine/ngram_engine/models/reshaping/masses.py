"""How often a model expects each of its n-grams in running text.

Kneser-Ney's lower orders do not say how common a history is, which is what misleads plain entropy
pruning (Chelba et al. 2010). The model's stationary distribution does (Roark et al. 2013).
"""

import numpy as np

from ngram_engine.counts.trie import Trie
from ngram_engine.runtime.arrays import F32, F64, U32, Out
from ngram_engine.runtime.kernels import indices, kernel, prefetch, wide
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.vocabulary import BOS, EOS

_MOST_ROUNDS = 30
_SETTLED = 5e-3  # the mass that moves in a round, over all orders
_AHEAD = 32


def ngram_masses(trie: Trie, probs: list[F32], weights: list[F32], progress: Progress) -> list[F64]:
    """By level and node, the share of tokens at which the n-gram ends. `<s>` has that of `</s>`."""
    masses = [_restarted(probs[0].astype(np.float64))]
    for level, level_probs in zip(trie.levels[1:], probs[1:], strict=True):
        masses.append(level.to_children(masses[-1]) * level_probs)
    corrections = [np.zeros(size) for size in trie.sizes]
    for done in range(_MOST_ROUNDS if trie.order > 1 else 0):
        # Move the masses on by one token. A context is used as often as it is the longest one,
        # and as often as longer ones back off to it.
        uses, moved = masses[-2], 0.0
        for k in reversed(range(1, trie.order)):
            progress(Step("Weighing the n-grams", done, _MOST_ROUNDS, "rounds"))
            if k == 1:
                uses = np.where(np.arange(len(uses)) == EOS, 0, uses)
            model = *trie.levels[k], probs[k], probs[k - 1], weights[k - 1]
            moved += _predict(*model, uses, corrections[k], corrections[k - 1], masses[k])
            below = masses[k - 2] if k > 1 else masses[0].sum()
            uses = below + trie.levels[k - 1].sum_by_suffix(uses * weights[k - 1] - masses[k - 1])
        words = _restarted(np.maximum(uses * probs[0] + corrections[0], 0))
        moved += np.abs(words - masses[0]).sum()
        masses[0], corrections[0][:] = words, 0
        total = masses[0].sum() - masses[0][BOS]  # 1, unless the model itself does not sum to 1
        for level_masses in masses:
            level_masses /= total
        if moved < _SETTLED:
            break
    return masses


def _restarted(words: F64) -> F64:
    """A sentence starts wherever one has ended."""
    words[BOS] = words[EOS]
    return words


@kernel
def _predict(
    offsets: U32,
    suffixes: U32,
    probs: F32,
    lower: F32,
    weights: F32,
    uses: F64,
    corrections: Out[F64],
    lower_corrections: Out[F64],
    masses: Out[F64],
) -> float:
    """Give one level its new masses, and say how far they moved. It uses up `corrections`.

    A node's correction is the mass of the longer n-grams that end in it, less what backing off
    from their contexts would give it for the same word.
    """
    moved = 0.0
    for context in range(len(uses)):
        use = max(uses[context], 0)
        for node in indices(offsets[context], offsets[context + 1]):
            ahead = suffixes[min(wide(node) + _AHEAD, len(suffixes) - 1)]
            prefetch(lower, ahead)
            prefetch(lower_corrections, ahead)
            mass = max(use * probs[node] + corrections[node], 0)
            lower_corrections[suffixes[node]] += (
                mass - use * weights[context] * lower[suffixes[node]]
            )
            moved += abs(mass - masses[node])
            masses[node], corrections[node] = mass, 0
    return moved
