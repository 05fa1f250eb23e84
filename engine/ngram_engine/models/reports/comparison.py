"""Smoothers and orders side by side on held-out text, from one count of the corpus."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Unpack

from ngram_engine.counts.options import ORDER
from ngram_engine.models.estimating.training import CorpusOptions, count_corpus
from ngram_engine.models.options import ORDERS, SMOOTHERS, Smoothing
from ngram_engine.models.querying.scores import Score
from ngram_engine.models.querying.scoring import encode_text, score_encoded
from ngram_engine.models.reading import TextReader, held_out_table
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.files import list_files
from ngram_engine.text.options import ENCODING
from ngram_engine.text.passages import Sentences, Source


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
    **options: Unpack[CorpusOptions],
) -> Iterator[Comparison]:
    """Yield a result for every order and smoother, as each is ready."""
    chosen = [Smoothing.of(smoothing) for smoothing in smoothers]
    if not orders or not chosen:
        raise NgramError(
            "there is nothing to compare.", "Give an order and a smoother.", setting="order"
        )
    ORDER.check(min(orders))
    if not isinstance(held_out, Sentences):
        list_files(held_out)  # a wrong path should not wait for the count
    counted = count_corpus(corpus, max(orders), progress=progress, **options)
    table = options.get("table")
    if table and not isinstance(corpus, Sentences) and not isinstance(held_out, Sentences):
        table = held_out_table(corpus, held_out, table)
    reader = TextReader(options.get("encoding", ENCODING.default), table, options.get("report"))
    ids = encode_text(held_out, counted.tokenizer, counted.vocabulary, reader, progress)
    for order in sorted(set(orders)):
        for smoothing in chosen:
            model = counted.model(smoothing, order, progress)
            total = score_encoded(model, ids, progress)
            yield Comparison(smoothing.name, order, total, model.notes)
