"""The best model that fits a number of n-grams or a file size."""

from collections.abc import Iterator
from typing import NamedTuple, Unpack

from ngram_engine.counts.trie import Trie
from ngram_engine.models.model.language_model import LanguageModel, Packed
from ngram_engine.models.model.normalising import normalise, probabilities
from ngram_engine.models.options import MOST_BYTES, MOST_NGRAMS
from ngram_engine.models.querying.scores import Score
from ngram_engine.models.querying.scoring import encode_text, score_encoded
from ngram_engine.models.reading import ReadingOptions, TextReader
from ngram_engine.models.reshaping.approximation import Approximation
from ngram_engine.models.reshaping.selection import pruned, regrown
from ngram_engine.models.storage.model_file import model_file_size, packed_file_size
from ngram_engine.models.storage.packing import pack, unpack
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.memory import parse_size
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.text.passages import Source

# Bytes are only roughly in proportion to n-grams. So a step that would keep less than the first
# share stops short, by the second factor.
_NEAR, _CAUTION = 0.8, 1.2
_UNDERSHOOT = 0.998  # so that the last round usually fits
_NEXT_POINT = 0.7  # the share of n-grams that each point of the curve keeps
_LAST_POINT = 1.5  # n-grams for each word, where the curve ends
# Quantisation steps, in log10. Past the last, pruning saves the same bytes at a lower cost.
_STEPS = (0.005, 0.02, 0.05, 0.1, 0.15)


def shrink(
    model: LanguageModel,
    ngrams: int | None = None,
    size: int | str | None = None,
    *,
    progress: Progress = silent,
) -> LanguageModel:
    """Prune to `ngrams` of all orders, or prune and pack to a file of `size`, such as "5M".

    Every word is kept. A model that fits already comes back as it is.
    """
    MOST_NGRAMS.check(ngrams)
    if ngrams is not None and size is None:
        return _shrink_to_ngrams(model, ngrams, progress)
    if size is not None and ngrams is None:
        return _shrink_to_bytes(model, parse_size(size, MOST_BYTES.name), progress)
    remedy = Phrase("Give either {} or {}.", Setting("ngrams"), Setting("size"))
    raise NgramError("shrinking needs one budget.", remedy, setting="size")


def _shrink_to_ngrams(model: LanguageModel, ngrams: int, progress: Progress) -> LanguageModel:
    if ngrams < len(model.vocabulary):
        raise _too_small(model, f"are {len(model.vocabulary):,} n-grams", "ngrams")
    if ngrams >= sum(model.ngrams):
        return model
    original = Approximation.of(model, progress)
    first_choice = pruned(original, ngrams, progress)
    smaller = pruned(regrown(first_choice, original, progress), ngrams, progress)
    weights = normalise(smaller.trie, smaller.discounted_probs(), progress)
    return LanguageModel(model.vocabulary, model.tokenizer, smaller.trie, *weights)


def _shrink_to_bytes(model: LanguageModel, budget: int, progress: Progress) -> LanguageModel:
    if model_file_size(model) <= budget:
        return model
    probs = list(map(probabilities, model.log_probs))
    words = Trie(model.trie.levels[:1])
    least = packed_file_size(
        pack(model.vocabulary, words, probs, _STEPS[-1], progress), model.tokenizer
    )
    if budget < least:
        raise _too_small(model, f"take {least:,} bytes", "size")
    fitting = None
    for step in reversed(_STEPS):
        packed = pack(model.vocabulary, model.trie, probs, step, progress)
        if packed_file_size(packed, model.tokenizer) > budget:
            break
        fitting = packed
    if fitting:
        return unpack(fitting, model.tokenizer, progress)
    original = Approximation.of(model, progress)
    first_choice, _ = _prune_to_fit(model, original, packed, least, budget, progress)
    larger = regrown(first_choice, original, progress)
    _, packed = _prune_to_fit(
        model, larger, _packed(model, larger, progress), least, budget, progress
    )
    return unpack(packed, model.tokenizer, progress)


def _prune_to_fit(
    model: LanguageModel,
    smaller: Approximation,
    packed: Packed,
    least: int,
    budget: int,
    progress: Progress,
) -> tuple[Approximation, Packed]:
    """`packed` is `smaller` to begin with, and `least` the size of the words alone."""
    while (size := packed_file_size(packed, model.tokenizer)) > budget and smaller.trie.order > 1:
        share = (budget - least) / (size - least) * _UNDERSHOOT
        smaller = _thinned(smaller, share if share > _NEAR else share * _CAUTION, progress)
        packed = _packed(model, smaller, progress)
    if size > budget:
        raise _too_small(model, f"take {size:,} bytes", "size")
    return smaller, packed


def _thinned(model: Approximation, share: float, progress: Progress) -> Approximation:
    """Keep this share of the n-grams above the words."""
    words = model.trie.sizes[0]
    return pruned(model, words + int((model.ngrams - words) * share), progress, _NEAR)


def _packed(model: LanguageModel, smaller: Approximation, progress: Progress) -> Packed:
    return pack(model.vocabulary, smaller.trie, smaller.discounted_probs(), _STEPS[-1], progress)


def _too_small(model: LanguageModel, needs: str, setting: str) -> NgramError:
    cause = f"the model's {len(model.vocabulary):,} words alone {needs}."
    remedy = Phrase("Allow more, or train with {}.", Setting("max_vocab"))
    return NgramError(cause, remedy, setting=setting)


class SizePoint(NamedTuple):
    """A packed model on the way down: `shrink(model, size=bytes)` gives much the same one."""

    bytes: int
    ngrams: int
    score: Score


def size_curve(
    model: LanguageModel,
    held_out: Source,
    *,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> Iterator[SizePoint]:
    """What each size costs in perplexity, from the whole model down to little but its words."""
    ids = encode_text(held_out, model.tokenizer, model.vocabulary, TextReader(**reading), progress)
    smaller = Approximation.of(model, progress)
    while True:
        packed = _packed(model, smaller, progress)
        total = score_encoded(unpack(packed, model.tokenizer, progress), ids, progress)
        yield SizePoint(packed_file_size(packed, model.tokenizer), smaller.ngrams, total)
        if smaller.ngrams <= _LAST_POINT * len(model.vocabulary):
            return
        smaller = _thinned(smaller, _NEXT_POINT, progress)
