import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine import (
    NgramError,
    Sentences,
    Smoothing,
    compare,
    score,
    score_sentences,
    surprisal,
    train,
)
from ngram_engine.models import SMOOTHERS
from tests.engine.models import reference
from tests.engine.models.reference import Reference


def trained(lines, order, smoothing="kneser-ney", **options):
    return train(Sentences(lines), order, smoothing, tokenizer="whitespace", **options)


def probs(model, line):
    return [10**token.log_prob for token in surprisal(model, line)]


def distributions(model):
    """P(w | h) for every history h that a text could hold, seen or not."""
    predicted = [0, *range(2, len(model.vocabulary))]
    inner = [0, *range(3, len(model.vocabulary))]
    for length in range(model.order):
        for history in itertools.product(inner, repeat=length):
            ids = np.array([[1, *history, word] for word in predicted], np.uint32)
            yield 10 ** model.score_ids(ids.ravel())[0].reshape(ids.shape)[:, -1]


@pytest.mark.parametrize("name", sorted(set(SMOOTHERS) - {"good-turing"}))
@given(lines=reference.corpora, order=st.integers(1, 5), text=reference.sentences)
def test_matches_the_formula(tiny_parts, name, lines, order, text):
    smoothing = Smoothing(name, lam=0.7, k=0.25)
    model, expected = trained(lines, order, smoothing), Reference(lines, order, smoothing)
    for line in (text, lines[0], f"{lines[0]} z {text}"):
        assert probs(model, line) == pytest.approx(expected.sentence_probs(line), rel=2e-5)


def test_katz_matches_the_formula():
    draw, words = random.Random(0), [f"w{rank}" for rank in range(1, 900)]
    weights = [rank**-1.3 for rank in range(1, 900)]
    lines = [" ".join(draw.choices(words, weights, k=8)) for _ in range(410)]
    smoothing = Smoothing("good-turing", cutoff=2)
    model, expected = trained(lines[10:], 3, smoothing), Reference(lines[10:], 3, smoothing)
    assert model.notes == []
    for line in lines[:12]:
        assert probs(model, line) == pytest.approx(expected.sentence_probs(line), rel=1e-4)


@pytest.mark.parametrize("name", SMOOTHERS)
@pytest.mark.parametrize("order", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("lines", "unit"),
    [
        (["x y x z x x"], "word"),
        (["aab", "ba", "bb"], "character"),
        (["x y z w"], "word"),
        (["abab", "baba"] * 5, "character"),
        (["x"] * 40 + ["y"] * 3 + ["z"], "word"),
        (["x <unk>", "x x", "x"] * 9, "word"),
    ],
)
def test_every_context_sums_to_one(name, order, lines, unit):
    for distribution in distributions(trained(lines, order, name, unit=unit)):
        assert distribution.sum() == pytest.approx(1, abs=1e-5)
        assert name == "mle" or distribution.min() > 0


@given(
    lines=reference.corpora,
    name=st.sampled_from(sorted(SMOOTHERS)),
    least=st.sampled_from([[1, 2], [1, 1, 2], [2, 2, 3], [1, 99]]),
)
def test_pruning_drops_rare_ngrams_and_still_sums_to_one(tiny_parts, lines, name, least):
    model = trained(lines, 3, name, min_count=least)
    known = set(model.vocabulary.words())
    assert known - {"<unk>", "<s>", "</s>"} == {
        gram[0] for gram, c in reference.count(lines, 1).items() if c >= least[0]
    } - {"<s>", "</s>"}
    mapped = [" ".join(w if w in known else "<unk>" for w in line.split()) for line in lines]
    counts = reference.count(mapped, 3)
    for order, cut in ((2, least[1]), (3, least[-1])):
        rows = model.trie.words(order, np.arange(model.ngrams[order - 1], dtype=np.uint32))
        kept = {tuple(map(model.vocabulary.word, row)) for row in rows}
        assert kept == {gram for gram, c in counts.items() if len(gram) == order and c >= cut}
    assert [d.sum() for d in distributions(model)] == pytest.approx(
        [1] * sum((len(known) - 2) ** n for n in range(3)), abs=1e-5
    )


def test_tiny_corpus_states_its_fallback():
    model = trained(["red fish", "blue fish"], 3)
    assert "fallback discounts (0.5, 1, 1.5)" in model.notes[0]
    scores = score_sentences(model, ["red fish", "red whale"])
    assert scores == pytest.approx([-0.636388, -2.756962], abs=1e-6)
    assert score(model, Sentences(["red whale"])).oov == 1


def test_order_may_exceed_every_sentence():
    model = trained(["a b"], 10)
    assert model.ngrams == [5, 3, 2, 1] + [0] * 6
    assert math.isfinite(score(model, Sentences(["b a b a"])).perplexity)


def test_fixed_and_limited_vocabularies(write):
    lines = ["a a a b b c", "d"]
    assert trained(lines, 2, max_vocab=2).vocabulary.words()[3:] == ["a", "b"]
    for listing in ("a\nq\n", "\ufeff<unk>\r\n\r\n a q\r\na\r\n", "a\t3\nq\t1\n"):
        model = trained(lines, 2, vocab=write("vocab", listing))
        assert model.vocabulary.words()[3:] == ["a", "q"]
        assert score(model, Sentences(["a q b"])).oov == 1
        assert all(d.sum() == pytest.approx(1, abs=1e-5) for d in distributions(model))


def test_compare_equals_separate_runs():
    lines, held_out = ["a b c a b", "b c a", "c c b a"], Sentences(["a b a z", "c a"])
    results = list(compare(Sentences(lines), held_out, [1, 3], tokenizer="whitespace"))
    assert len(results) == 2 * len(SMOOTHERS)
    for result in results:
        alone = score(trained(lines, result.order, result.smoothing), held_out)
        assert result.score == alone


@pytest.mark.parametrize(
    ("arguments", "options", "setting"),
    [
        ((0,), {}, "order"),
        ((33,), {}, "order"),
        ((2, "magic"), {}, "smoothing"),
        ((2,), {"min_count": [3, 2]}, "min_count"),
        ((2,), {"max_vocab": 0}, "max_vocab"),
        ((2,), {"memory": "lots"}, "memory"),
        ((2,), {"unit": "syllable"}, "unit"),
    ],
)
def test_bad_settings_are_named(arguments, options, setting):
    with pytest.raises(NgramError) as caught:
        train(Sentences(["a"]), *arguments, **options)
    assert caught.value.setting == setting


@pytest.mark.parametrize(("order", "kenlm"), [(2, 185.705), (3, 148.281), (5, 141.186)])
def test_penn_treebank_perplexity_is_kenlms(corpora, order, kenlm):
    model = train(corpora / "ptb/ptb.train.txt", order, tokenizer="whitespace")
    result = score(model, corpora / "ptb/ptb.test.txt")
    assert (round(result.perplexity, 3), result.tokens) == (kenlm, 82_430)
