"""Smoothers and orders side by side on held-out text, from one count of the corpus."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Unpack

from ngram_engine.counts.options import ORDER
from ngram_engine.models.estimating.training import count_corpus
from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.options import ORDERS, SMOOTHERS, CountingOptions, Smoothing
from ngram_engine.models.querying.scores import Score
from ngram_engine.models.querying.unknown_words import with_notes
from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.corpus import encode_corpus
from ngram_engine.text.passages import Source, no_text, read_passages


class Comparison(NamedTuple):
    """One smoother at one order, and its score on the held-out text."""

    smoothing: str
    order: int
    score: Score
    notes: list[str]


def compare(
    corpus: Source,
    held_out: Source,
    orders: Sequence[int] = ORDERS.default,
    smoothers: Sequence[str | Smoothing] = tuple(SMOOTHERS),
    *,
    progress: Progress = silent,
    **options: Unpack[CountingOptions],
) -> Iterator[Comparison]:
    """Yield a result for every order and smoother, as each is ready."""
    chosen = [Smoothing.of(smoothing) for smoothing in smoothers]
    if not orders or not chosen:
        raise NgramError(
            "there is nothing to compare.", "Give an order and a smoother.", setting="order"
        )
    ORDER.check(min(orders))
    passages = read_passages(held_out, options.get("encoding", "utf-8"), progress)
    first = next(passages, None)  # a wrong path should not wait for the count
    counted = count_corpus(corpus, max(orders), progress=progress, **options)
    text = chain([first] if first else [], passages)
    ids = encode_corpus(text, counted.tokenizer, counted.vocabulary, counted.workspace).ids
    if not len(ids):
        raise no_text(held_out)
    for order in sorted(set(orders)):
        for smoothing in chosen:
            model = counted.model(smoothing, order, progress)
            total = with_notes(_score(model, ids, progress), model)
            yield Comparison(smoothing.name, order, total, model.notes)


def _score(model: LanguageModel, ids: U32, progress: Progress) -> Score:
    def score_range(start: int, stop: int) -> Score:
        lead = min(start, model.order - 1)
        return Score.of(ids[start:stop], model.score_ids(ids[start - lead : stop])[0][lead:])

    return sum(map_ranges(score_range, ranges(len(ids)), "Scoring", progress), Score())
