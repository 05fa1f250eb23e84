"""Language models and what they say of a text."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from ngram_engine.models import CountStatistics
from ngram_engine.runtime import count
from ngram_tui.views.model_lessons import score_figures
from ngram_tui.views.tables import Column, Grid, facts

if TYPE_CHECKING:
    from ngram_engine.models import Comparison, LanguageModel, Probability, Score, TokenScore

_BAR = 24  # cells


def corpus_size(tokens: int, sentences: int) -> str:
    return f"{count(tokens, 'token')} in {count(sentences, 'sentence')}"


def model_summary(model: "LanguageModel") -> Table:
    pairs: list[tuple[str, object]] = [
        ("Model", f"{model.order}-gram, {model.tokenizer.unit}s, {model.tokenizer.name} tokenizer")
    ]
    if training := model.training:
        pairs.append(("Smoothing", training.smoothing))
        pairs.append(("Corpus", corpus_size(training.tokens, training.sentences)))
    pairs.append(("Vocabulary", f"{len(model.vocabulary):,} with <unk>, <s> and </s>"))
    pairs += [(f"{order}-grams", f"{size:,}") for order, size in enumerate(model.ngrams, 1)]
    return facts(*pairs, *(("Note", note) for note in model.notes))


def score_summary(score: "Score") -> Table:
    return facts(*(figure[:2] for figure in score_figures(score)))


def comparison_grid(results: Iterable["Comparison"]) -> Grid:
    """Best first."""
    columns = [
        Column("Smoothing"),
        Column("n", "d"),
        Column("Perplexity", ",.2f"),
        Column("Without OOV", ",.2f"),
        Column("Bits", ".3f"),
        Column("Note"),
    ]
    rows = [
        (name, order, s.perplexity, s.perplexity_without_oov, s.cross_entropy, " ".join(notes))
        for name, order, s, notes in sorted(results, key=lambda result: result.score.perplexity)
    ]
    return Grid(columns, rows)


def commonest_grid(model: "LanguageModel", order: int) -> Grid:
    rows = [(" ".join(words), times) for words, times in model.commonest(order)]
    return Grid([Column(f"{order}-gram"), Column("Count", ",")], rows)


def _bar(share: float) -> Text:
    return Text("▇" * round(min(max(share, 0), 1) * _BAR), "cyan")


def surprisal_grid(tokens: Sequence["TokenScore"]) -> Grid:
    columns = [Column("Token"), Column("Order", "d"), Column("Bits", ".2f"), Column("Surprisal")]
    rows = [
        (
            t.token if t.known else f"{t.token} (unknown)",
            t.order,
            t.surprisal,
            _bar(t.surprisal / _BAR),
        )
        for t in tokens
    ]
    return Grid(columns, rows)


def next_words_grid(words: Sequence[tuple[str, float]]) -> Grid:
    rows = [(word, probability, _bar(probability)) for word, probability in words]
    return Grid([Column("Next"), Column("Probability", ".4g"), Column("")], rows)


def probability_grid(result: "Probability") -> Grid:
    """Each order's probability is its own part, plus a weight times the order below."""
    rows, lower = [], 0.0
    for order, step in enumerate(result.orders, 1):
        terms = [f"{step.own:.6g}"] if step.seen else []
        if order > 1:
            terms.append(f"{step.weight:.6g} x {lower:.6g}")
        share = step.share / result.probability if result.probability else None
        seen = "yes" if step.seen else "no"
        rows.append((order, " ".join(step.ngram), seen, " + ".join(terms), step.probability, share))
        lower = step.probability
    columns = [Column("n", "d"), Column("N-gram"), Column("Seen"), Column("Own + weight x lower")]
    return Grid([*columns, Column("Probability", ".6g"), Column("Share", ".1%")], rows)


def statistics_summary(statistics: CountStatistics) -> Table:
    name = f"{statistics.order}-grams"
    return facts(
        ("Vocabulary V", f"{statistics.vocabulary:,}"),
        (f"All {name} N", f"{statistics.total:,}"),
        ("Distinct", f"{statistics.seen:,}"),
        ("Unseen N0", _large(statistics.unseen)),
        ("Unseen mass, Good-Turing", f"{statistics.good_turing_mass:.6f}"),
        ("Unseen mass, Laplace", f"{statistics.laplace_mass:.6f}"),
    )


def adjusted_counts_grid(statistics: CountStatistics, most: int | None = None) -> Grid:
    columns = [
        Column("C", ","),
        Column("N_C", ","),
        Column("C* GT", ".6g"),
        Column("C* Laplace", ".6g"),
    ]
    rows = statistics.table()[:most]
    return Grid(columns, [(c, n if n < 1e15 else Text(_large(n)), *rest) for c, n, *rest in rows])


def _large(number: int) -> str:
    return f"{number:,}" if number < 1e15 else f"{number:.4g}"
