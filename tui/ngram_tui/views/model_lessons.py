"""The lessons for a language model's figures."""

import math
from typing import TYPE_CHECKING

from ngram_tui.views.lessons import Figure, Lesson

if TYPE_CHECKING:
    from ngram_engine import Score
    from ngram_engine.models import CountStatistics


def whole(number: int) -> str:
    """With commas, or as a power of ten where that is shorter."""
    return f"{number:,}" if number < 1e12 else f"{number:.4g}"


def unseen_figures(counts: "CountStatistics") -> list[Figure]:
    n, total, unseen = counts.order, whole(counts.total), whole(counts.unseen)
    turing, laplace = f"{counts.good_turing_mass:.6f}", f"{counts.laplace_mass:.6f}"
    turing_lesson = Lesson(
        f"Good-Turing gives unseen {n}-grams the share of those that were seen once.",
        f"N_1 / N = {whole(counts.frequencies.get(1, 0))} / {total} = {turing}",
    )
    laplace_lesson = Lesson(
        f"Laplace adds 1 to every count, which gives unseen {n}-grams this share.",
        f"N0 / (N + V^{n}) = {unseen} / ({total} + {counts.vocabulary:,}^{n}) = {laplace}",
    )
    return [
        Figure("N0", unseen, _unseen_lesson(counts)),
        Figure("Good-Turing mass", turing, turing_lesson),
        Figure("Laplace mass", laplace, laplace_lesson),
    ]


def _unseen_lesson(counts: "CountStatistics") -> Lesson:
    n = counts.order
    return Lesson(
        f"N0 counts the {n}-grams that the V distinct tokens could form, but never do.",
        f"N0 = V^{n} - seen = {counts.vocabulary:,}^{n} - {counts.seen:,} = {whole(counts.unseen)}",
    )


def frequency_lesson(counts: "CountStatistics", c: int) -> Lesson:
    if not c:
        return _unseen_lesson(counts)
    here = counts.frequencies[c]
    return Lesson(
        f"N_C counts the distinct {counts.order}-grams that occur exactly C times.",
        f"N_{c} = {here:,}, which make C × N_C = {c:,} × {here:,} = {c * here:,} "
        f"of N = {counts.total:,}",
    )


def good_turing_lesson(counts: "CountStatistics", c: int) -> Lesson:
    here, above = counts.frequencies.get(c, counts.unseen), counts.frequencies.get(c + 1, 0)
    if c >= counts.cutoff:
        meaning = f"From the cut-off of {counts.cutoff} up, a count is trusted as it is."
        return Lesson(meaning, f"C* = C = {c:,}")
    if not here or not above:
        meaning = (
            f"No {counts.order}-gram occurs {c + 1 if here else c} times, so the count is kept."
        )
        return Lesson(meaning, f"C* = C = {c:,}")
    return Lesson(
        "Good-Turing's C* is the count to expect in a new text of the same size.",
        f"C* = (C + 1) N_(C+1) / N_C = {c + 1} × {whole(above)} / {whole(here)} "
        f"= {counts.good_turing_count(c):.4g}",
    )


def laplace_lesson(counts: "CountStatistics", c: int) -> Lesson:
    n, total = counts.order, whole(counts.total)
    return Lesson(
        "Laplace adds 1 to every count, then scales them all back to add up to N.",
        f"(C + 1) N / (N + V^{n}) = {c + 1:,} × {total} / ({total} + {counts.vocabulary:,}^{n}) "
        f"= {counts.laplace_count(c):.4g}",
    )


def score_figures(score: "Score") -> list[Figure]:
    perplexity, known = f"{score.perplexity:,.3f}", f"{score.perplexity_without_oov:,.3f}"
    bits, share = f"{score.cross_entropy:.4f}", f"{score.oov / score.tokens:.2%}"
    known_tokens = score.tokens - score.oov
    known_log_prob = -known_tokens * math.log10(score.perplexity_without_oov)
    return [
        Figure(
            "Perplexity",
            perplexity,
            Lesson(
                "The model is as unsure as if it chose among this many words. Lower is better.",
                f"10^(-log10 P / tokens) = 10^({-score.log_prob:,.2f} / {score.tokens:,}) "
                f"= {perplexity}",
            ),
        ),
        Figure(
            "Without OOV",
            known,
            Lesson(
                "The perplexity of only the words that the model knows.",
                f"10^(-log10 P / known tokens) = 10^({-known_log_prob:,.2f} / {known_tokens:,}) "
                f"= {known}",
            ),
        ),
        Figure(
            "Cross-entropy",
            f"{bits} bits a token",
            Lesson(
                "The bits that the model needs, on average, to encode one token.",
                f"log2(perplexity) = log2({perplexity}) = {bits}",
            ),
        ),
        Figure(
            "Tokens",
            f"{score.tokens:,}",
            Lesson(
                "Every token of the text is predicted, and so is the end of each sentence.",
                f"known + unknown = {known_tokens:,} + {score.oov:,} = {score.tokens:,}",
            ),
        ),
        Figure(
            "OOV",
            f"{score.oov:,} ({share})",
            Lesson(
                "Out of vocabulary: words that the model never saw, and scores as <unk>.",
                f"OOV / tokens = {score.oov:,} / {score.tokens:,} = {share}",
            ),
        ),
    ]
