import contextlib
import math
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ngram_data import SAMPLES
from ngram_engine import (
    NgramError,
    Sentences,
    generate,
    load_model,
    save_model,
    score,
    score_sentences,
    train,
)
from ngram_engine.models import SMOOTHERS, shrink, size_curve
from ngram_engine.models.model.normalising import probabilities
from ngram_engine.models.reshaping.approximation import Approximation
from ngram_engine.models.storage.packing import pack, unpack
from ngram_engine.runtime import silent
from tests.engine.models import reference
from tests.shared_data import ROOT

CORPUS, HELD_OUT = SAMPLES / "corpus.txt", SAMPLES / "heldout.txt"
LINES = ["a b c a", "a b a", "c c b a b", "b", "a b c"]


@pytest.fixture(scope="module")
def model():
    return train(CORPUS)


@given(reference.corpora, st.integers(1, 5), st.sampled_from(sorted(SMOOTHERS)), st.floats(0, 1))
def test_any_budget_is_met_exactly_and_every_context_sums_to_1(lines, order, name, share):
    model = train(Sentences(lines), order, name)
    budget = model.ngrams[0] + int(share * sum(model.ngrams[1:]))
    table = reference.Table(shrink(model, budget))
    assert len(table.ngrams) == budget
    assert table.ngrams.keys() <= reference.Table(model).ngrams.keys()
    assert table.context_sums() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("order", "name"), [(2, "laplace"), (3, "kneser-ney"), (4, "good-turing")])
def test_masses_are_the_stationary_distribution(order, name):
    model = train(Sentences(LINES), order, name)
    table = reference.Table(model)
    windows = table.stationary()
    found = dict(
        zip(table.ngrams, np.concatenate(Approximation.of(model, silent).masses), strict=True)
    )
    for ngram in found.keys() - {("<s>",)}:
        expected = sum(share for window, share in windows.items() if window[-len(ngram) :] == ngram)
        assert found[ngram] == pytest.approx(expected, abs=3e-3)


def test_no_nearby_model_on_the_same_ngrams_is_closer(monkeypatch):
    monkeypatch.setattr("ngram_engine.models.reshaping.approximation._FITTING_ROUNDS", 50)
    monkeypatch.setattr(Approximation, "discounted_probs", lambda self: self.probs)
    monkeypatch.setattr("ngram_engine.models.reshaping.masses._SETTLED", 0)
    model = train(Sentences(LINES))
    windows, table = reference.Table(model).stationary(), reference.Table(shrink(model, 14))

    def likelihood(changed, factor):
        table.ngrams[changed] = table.ngrams[changed][0] * factor, 1
        total = sum(table.ngrams[word,][0] for word in table.words)
        for word in table.words:
            table.ngrams[word,] = table.ngrams[word,][0] / total, 1
        for context in table.ngrams:  # the shorter come first
            listed = [(*context, w) for w in table.words if (*context, w) in table.ngrams]
            left, below = (1 - sum(table.prob(g[cut:]) for g in listed) for cut in (0, 1))
            table.ngrams[context] = table.ngrams[context][0], left / below
        return sum(share * math.log(table.prob(window)) for window, share in windows.items())

    fitted, best = dict(table.ngrams), likelihood(("a",), 1)
    for ngram in fitted.keys() - {("<s>",)}:
        for factor in (0.9, 1.1):
            table.ngrams = dict(fitted)
            assert likelihood(ngram, factor) < best


@pytest.mark.parametrize("share", [0.05, 0.07, 0.1, 0.5, 1])
def test_a_file_fits_its_budget_and_reopens_the_same(model, tmp_path, share):
    save_model(model, tmp_path / "whole")
    budget = int((tmp_path / "whole").stat().st_size * share)
    small = shrink(model, size=budget)
    save_model(small, tmp_path / "small")
    size = (tmp_path / "small").stat().st_size
    assert size <= budget
    assert small.ngrams == model.ngrams or size > 0.95 * budget
    assert score(load_model(tmp_path / "small"), HELD_OUT) == score(small, HELD_OUT)
    save_model(load_model(tmp_path / "small"), tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "small").read_bytes()


@given(reference.corpora, st.integers(1, 5), st.sampled_from(sorted(SMOOTHERS)))
def test_packing_keeps_every_ngram_and_nearly_its_probability(lines, order, name):
    model = train(Sentences(lines), order, name)
    probs = list(map(probabilities, model.log_probs))
    packed = pack(model.vocabulary, model.trie, probs, 0.005, silent)
    before, after = reference.Table(model), reference.Table(unpack(packed, model.tokenizer, silent))
    assert list(after.ngrams) == list(before.ngrams)
    for ngram in before.ngrams:
        assert after.prob(ngram) == pytest.approx(before.prob(ngram), rel=0.03, abs=1e-6)
    assert after.context_sums() == pytest.approx(1, abs=1e-5)


def test_only_a_packed_model_needs_format_2(model, tmp_path):
    for version, smaller in (1, shrink(model, 3000)), (2, shrink(model, size="20K")):
        save_model(smaller, tmp_path / "m")
        assert struct.unpack_from("<I", (tmp_path / "m").read_bytes(), 8) == (version,)


def test_a_format_2_file_still_opens():
    model = load_model(ROOT / "tests/engine/models/format-2.ngram")
    expected = [-0.636388, -2.756962]
    assert score_sentences(model, ["RED fish", "red whale"]) == pytest.approx(expected, abs=0.02)


@settings(max_examples=200)
@given(st.data())
def test_forged_packed_arrays_cannot_crash_the_kernels(tmp_path, data):
    model = load_model(ROOT / "tests/engine/models/format-2.ngram")
    name = data.draw(st.sampled_from(sorted(model.packed.arrays)))
    raw = bytearray(zlib.decompress(model.packed.arrays[name]))
    raw[data.draw(st.integers(0, len(raw) - 1))] = data.draw(st.sampled_from([0, 1, 2, 10, 255]))
    model.packed.arrays[name] = np.frombuffer(zlib.compress(raw), np.uint8)
    save_model(model, tmp_path / "forged")
    with contextlib.suppress(NgramError):
        forged = load_model(tmp_path / "forged")
        assert not np.isnan(score_sentences(forged, ["red fish", "fish blue emu"])).any()
        generate(forged, seed=0, max_tokens=9)


def test_the_curve_trades_size_for_perplexity(model):
    points = list(size_curve(model, CORPUS))
    assert points[0].ngrams == sum(model.ngrams) and len(points) > 4
    assert sorted(points, key=lambda point: -point.bytes) == points
    assert sorted(points, key=lambda point: point.score.perplexity) == points
    again = score(shrink(model, size=points[3].bytes), CORPUS)
    assert points[2].score.perplexity < again.perplexity < points[4].score.perplexity


@pytest.mark.parametrize(
    ("budget", "cause"),
    [
        ({}, "either"),
        ({"ngrams": 5000, "size": "1M"}, "either"),
        ({"ngrams": 9}, "words alone are"),
        ({"size": "1K"}, "words alone take"),
        ({"size": "small"}, "not a size"),
    ],
)
def test_refusals(model, budget, cause):
    with pytest.raises(NgramError, match=cause):
        shrink(model, **budget)


def test_the_penn_treebank_targets(corpora):
    model = train(corpora / "ptb/ptb.train.txt", tokenizer="whitespace")
    for budget, most in (
        ({"ngrams": 189_564}, 162),
        ({"ngrams": 39_337}, 210),
        ({"size": "1M"}, 152),
    ):
        assert score(shrink(model, **budget), corpora / "ptb/ptb.test.txt").perplexity <= most
