import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine import NgramError, Sentences, export_arpa, load_model, score, train
from ngram_engine.models import SMOOTHERS, mix
from tests.engine.models import reference


def some_models():
    """Of any order and smoother, each on some of the words. Some have met `<unk>`."""
    word = st.sampled_from([*"abcde", "<unk>"])
    lines = st.lists(st.lists(word, min_size=1, max_size=5), min_size=1, max_size=6)
    settings = st.integers(1, 6), st.sampled_from(sorted(SMOOTHERS))
    return st.builds(train, lines.map(Sentences), *settings)


@given(models=st.lists(some_models(), min_size=1, max_size=3), data=st.data())
def test_listed_ngrams_get_the_weighted_sum_and_every_context_sums_to_1(tiny_parts, models, data):
    weights = np.array([data.draw(st.integers(1, 5)) for _ in models])
    mixed, tables = mix(models, weights.tolist()), list(map(reference.Table, models))
    table = reference.Table(mixed)
    assert table.ngrams.keys() == {ngram for each in tables for ngram in each.ngrams}
    for ngram in table.ngrams.keys() - {("<s>",)}:
        parts = [each.prob(ngram) if ngram[-1:] in each.ngrams else 0 for each in tables]
        assert table.prob(ngram) == pytest.approx(weights @ parts / weights.sum(), abs=1e-5)
    assert table.context_sums() == pytest.approx(1, abs=1e-5)


def test_a_missing_word_does_not_collect_the_unknown_mass():
    mostly_unknown = train(Sentences(["<unk> <unk> <unk> cat"]), 1)
    other = train(Sentences(["dog emu yak elk"]), 1)
    mixed = reference.Table(mix([mostly_unknown, other], [0.9, 0.1]))
    assert mixed.prob(("dog",)) == pytest.approx(0.1 * reference.Table(other).prob(("dog",)))


def test_tuning_finds_the_likeliest_weights():
    models = [train(Sentences(text), 2) for text in ("a b a b c", "c d c a", "e e e")]
    held_out = "a b c d c a b z"
    words, tables = (
        ["<s>", *held_out.split()[:-1], "<unk>", "</s>"],
        list(map(reference.Table, models)),
    )
    probs = [
        [each.prob(pair) if pair[-1:] in each.ngrams else 0 for each in tables]
        for pair in pairwise(words)
    ]
    tuned = mix(models, tune=Sentences(held_out)).mixture_weights
    rivals = np.random.default_rng(0).dirichlet([1, 1, 0.1], 2000)
    assert np.log(np.dot(probs, tuned)).sum() >= np.log(probs @ rivals.T).sum(0).max() - 1e-3


def test_paths_and_weights_of_zero(tmp_path):
    cats, dogs = train(Sentences("a cat sat")), train(Sentences("a dog"), 2)
    export_arpa(cats, tmp_path / "cats.arpa")
    mixed = pickle.loads(pickle.dumps(mix([tmp_path / "cats.arpa", dogs], [2, 0])))
    assert (mixed.mixture_weights, mixed.ngrams) == ([1, 0], cats.ngrams)


@pytest.mark.parametrize(
    ("options", "weights", "cause"),
    [
        ({"tokenizer": "whitespace"}, [1, 1], "tokens differ"),
        ({"unit": "character"}, [1, 1], "tokens differ"),
        ({}, [1], "do not suit 2 models"),
        ({}, [0, 0], "not all 0"),
        ({}, [-1, 2], "takes a list"),
        ({}, [np.nan, 1], "takes a list"),
        ({}, None, "either"),
    ],
)
def test_refusals(options, weights, cause):
    with pytest.raises(NgramError, match=cause):
        mix([train(Sentences("a b")), train(Sentences("a b"), **options)], weights)


def test_the_penn_treebank_halves_mix_as_in_srilm(corpora, write, tmp_path):
    text = (corpora / "ptb/ptb.train.txt").read_text()
    lines, options = text.splitlines(), {"tokenizer": "whitespace", "vocab": write("words", text)}
    halves = [train(Sentences(half), **options) for half in (lines[:21034], lines[21034:])]
    mixed = mix(halves, tune=corpora / "ptb/ptb.valid.txt")
    assert mixed.mixture_weights == pytest.approx([0.461, 0.539], abs=5e-4)
    export_arpa(mixed, tmp_path / "mixed.arpa")
    found = score(load_model(tmp_path / "mixed.arpa"), corpora / "ptb/ptb.test.txt")
    assert found.perplexity == pytest.approx(150.02, abs=0.005)
