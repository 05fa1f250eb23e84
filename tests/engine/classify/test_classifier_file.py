import contextlib
import pickle
import shutil
import struct

import numpy as np
import pytest
import xxhash
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ngram_engine import NgramError, Sentences, save_model, train
from ngram_engine.classify.fit.training import train_classifier
from ngram_engine.classify.methods import Blend, CrossEntropy
from ngram_engine.classify.model.classifier_file import load_classifier, save_classifier
from tests.shared_data import ROOT

FIXTURE = ROOT / "tests/engine/classify/format-1.classifier"
TEXTS, LABELS = ["red fish", "blue fish", "a cat", "the cat"], ["sea", "sea", "猫", "猫"]
TESTS = ["Red cat", "two fish", ""]


@pytest.mark.parametrize("name", ["saved", "saved.gz"])
@pytest.mark.parametrize("method", [Blend(), CrossEntropy(3, "character")])
def test_everything_comes_back(tmp_path, name, method):
    classifier = train_classifier(TEXTS, LABELS, method)
    save_classifier(classifier, tmp_path / name)
    loaded = load_classifier(tmp_path / name)
    assert loaded.blend == classifier.blend
    assert loaded.predict(TESTS) == classifier.predict(TESTS)
    assert loaded.explain(TESTS[0]) == classifier.explain(TESTS[0])


def test_a_format_1_file_still_opens():
    found = load_classifier(FIXTURE).predict(TESTS[:2])
    assert [label for label, _ in found] == ["猫", "sea"]
    assert [confidence for _, confidence in found] == approx([0.999032, 0.999766], abs=1e-5)


def test_a_format_1_file_with_many_labels_gives_the_answers_that_it_gave():
    classifier = load_classifier(FIXTURE.with_name("format-1-wide.classifier.xz"))
    for text, label, confidence, ngram, weight in [
        (
            "Fry the onions, then fry the rice.\nServe hot!",
            "cooking 2",
            0.193945,
            "onions",
            0.97966,
        ),
        ("My laptop won’t boot", "computers 1", 0.361361, "my", 0.82194),
        ("Привет, как дела?", "cooking 1", 0.144427, ",", 0.35986),
    ]:
        assert classifier.predict([text]) == [(label, approx(confidence, abs=1e-5))]
        assert classifier.explain(text).evidence[0][:2] == (ngram, approx(weight, abs=1e-4))


def test_other_files_are_named_for_what_they_are(write, tmp_path):
    data = FIXTURE.read_bytes()
    with pytest.raises(NgramError, match=r"new: .*newer format 99"):
        load_classifier(write("new", data[:8] + struct.pack("<I", 99) + data[12:]))
    save_model(train(Sentences(TEXTS)), tmp_path / "model")
    for path in (tmp_path / "model", write("empty", b""), write("pickled", pickle.dumps([1]))):
        with pytest.raises(NgramError, match=r"this is an? .*, not a classifier"):
            load_classifier(path)


def test_every_cut_and_flipped_bit_is_refused(write):
    data = FIXTURE.read_bytes()
    for at in range(1, len(data), 23):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]):
            with pytest.raises(NgramError, match=r"bad\.classifier"):
                load_classifier(write("bad.classifier", damaged))


@settings(max_examples=400)
@given(
    edits=st.lists(
        st.tuples(st.integers(0, 1 << 20), st.sampled_from(b'\x00\x01\x09\n\x7f\xff19-"')),
        min_size=1,
        max_size=2,
    )
)
def test_a_forged_checksum_cannot_crash_the_kernels(write, edits):
    body = bytearray(FIXTURE.read_bytes()[:-8])
    for place, byte in edits:
        body[place % len(body)] = byte
    forged = write("forged", bytes(body) + struct.pack("<Q", xxhash.xxh3_64_intdigest(body)))
    with contextlib.suppress(NgramError):
        classifier = load_classifier(forged)
        assert all(0 < confidence <= 1 for _, confidence in classifier.predict(TEXTS))
        assert all(np.isfinite(item.weight) for item in classifier.explain(TESTS[0]).evidence)


@pytest.mark.parametrize(
    "forge",
    [
        lambda found: found.units[0].each_time.labels.__setitem__(-1, 2),
        lambda found: found.units[1].each_time.labels.__setitem__(..., 0),
        lambda found: found.units[1].each_time.bounds.__setitem__(-1, 9999),
        lambda found: found.units[0].once.values.__setitem__(0, np.nan),
        lambda found: found.units[1].features.trie.levels[2].suffixes.__setitem__(-1, 999),
        lambda found: found.bias.__setitem__(0, np.inf),
        lambda found: found.labels.__setitem__(1, "sea"),
        lambda found: found.labels.append("more"),
        lambda found: found.units.clear(),
    ],
)
def test_unsound_contents_are_refused(tmp_path, forge):
    classifier = train_classifier(TEXTS, LABELS)
    forge(classifier)
    save_classifier(classifier, tmp_path / "forged")
    with pytest.raises(NgramError, match="damaged"):
        load_classifier(tmp_path / "forged")


def test_a_pickle_is_whole_and_outlives_the_file(tmp_path):
    trained = train_classifier(TEXTS, LABELS)
    save_classifier(trained, tmp_path / "saved")
    packed = [pickle.dumps(trained), pickle.dumps(load_classifier(tmp_path / "saved"))]
    (tmp_path / "saved").unlink()
    for data in packed:
        assert pickle.loads(data).predict(TESTS) == trained.predict(TESTS)


def test_copying_over_an_open_classifier_changes_no_answer(tmp_path):
    save_classifier(train_classifier(TEXTS, LABELS), tmp_path / "saved")
    loaded = load_classifier(tmp_path / "saved")
    before = loaded.predict(TESTS)
    shutil.copyfile(FIXTURE, tmp_path / "saved")
    assert loaded.predict(TESTS) == before
