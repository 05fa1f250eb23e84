"""Classifiers that must fit a file of a given size."""

import contextlib
import struct

import numpy as np
import pytest
import xxhash
from hypothesis import given, settings
from hypothesis import strategies as st

from ngram_engine import (
    CrossEntropy,
    NgramError,
    load_classifier,
    save_classifier,
    train_classifier,
)
from ngram_engine.classify import Blend
from ngram_engine.classify.fit.counted import LabelCounts
from ngram_engine.classify.fit.pruning import Pruner, compacted
from tests.benchmarks.labelled_sets import SETS


@pytest.mark.parametrize("method", [Blend(), CrossEntropy(3, "word")])
@pytest.mark.parametrize("size", [6000, 15_000, 60_000])
def test_the_file_fits_and_gives_the_answers_that_were_tested(messages, tmp_path, method, size):
    small = train_classifier(*messages, method, max_size=size)
    save_classifier(small, tmp_path / "small")
    loaded = load_classifier(tmp_path / "small")
    save_classifier(loaded, tmp_path / "again")
    assert (tmp_path / "again").stat().st_size == (tmp_path / "small").stat().st_size <= size
    assert loaded.predict(messages[0]) == small.predict(messages[0])
    assert np.mean([p.label for p in loaded.predict(messages[0])] == np.array(messages[1])) > 0.85
    assert loaded.explain("fry the onions").label == "cooking"


def test_a_classifier_that_fits_is_left_whole(messages, classifier):
    assert train_classifier(*messages, max_size="5M").predict(messages[0]) == classifier.predict(
        messages[0]
    )


@pytest.mark.parametrize(
    ("size", "message"), [(500, r"more than [\d,]+ bytes"), ("tiny", "not a size")]
)
def test_an_impossible_size_is_refused(messages, size, message):
    with pytest.raises(NgramError, match=message):
        train_classifier(*messages, max_size=size)


@pytest.mark.parametrize("least", [0, 0.02, 0.1, 99])
def test_dropping_the_ngrams_without_weights_changes_no_score(classifier, messages, least):
    for unit in classifier.units:
        twos = np.full(unit.features.size, 2, np.uint32)
        pruned = Pruner(unit, LabelCounts(np.arange(len(twos)), twos, twos)).pruned(least + 1e-9)
        words = None if unit.features.skips_repeats else np.ones(len(unit.features.vocabulary))
        scores = np.zeros((2, 140, 4))
        for own, form in zip(scores, (pruned, compacted(pruned, words)), strict=True):
            form.add_scores(form.features.match(messages[0]).longest, own)
        np.testing.assert_allclose(*scores, atol=1e-5)


@pytest.fixture(scope="module")
def packed(messages, tmp_path_factory):
    path = tmp_path_factory.mktemp("packed") / "small"
    save_classifier(train_classifier(*messages, max_size=5000), path)
    return path.read_bytes()


@settings(max_examples=300)
@given(place=st.integers(0, 1 << 20), byte=st.sampled_from(b'\x00\x01\x7f\xff19"'))
def test_a_forged_packed_file_cannot_crash_the_kernels(write, packed, place, byte):
    body = bytearray(packed[:-8])
    body[place * 7919 % len(body)] = byte
    forged = write("forged", bytes(body) + struct.pack("<Q", xxhash.xxh3_64_intdigest(body)))
    with contextlib.suppress(NgramError):
        assert all(0 < p.confidence <= 1 for p in load_classifier(forged).predict(["fry it", "a"]))


def test_banking77_keeps_its_accuracy_in_a_tenth_of_the_size(corpora):
    labels, texts = zip(*SETS["Banking77"]("train"), strict=True)
    truth, tests = zip(*SETS["Banking77"]("test"), strict=True)
    answers = train_classifier(texts, labels, max_size="400K").predict(tests)
    assert np.mean([label for label, _ in answers] == np.array(truth)) >= 0.912
