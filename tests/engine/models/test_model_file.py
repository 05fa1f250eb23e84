import contextlib
import math
import os
import pickle
import struct

import joblib
import numpy as np
import psutil
import pytest
import xxhash
from hypothesis import given, settings
from hypothesis import strategies as st

from ngram_engine import (
    NgramError,
    Sentences,
    export_arpa,
    generate,
    load_model,
    next_words,
    save_model,
    score_sentences,
    train,
)
from tests.shared_data import ROOT

LINES = ["Red fish, blue fish.", "One fish, two fish."]
TEXTS = ["RED whale", "blue fish, two"]


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "fish.ngram"
    save_model(train(Sentences(LINES)), path)
    return path


@pytest.mark.parametrize("name", ["m.ngram", "m.ngram.gz", "M.XZ"])
def test_everything_comes_back(tmp_path, name):
    model = train(Sentences(LINES), 4, "witten-bell", unit="character")
    save_model(model, tmp_path / name)
    loaded = load_model(tmp_path / name)
    assert loaded.tokenizer == model.tokenizer
    assert score_sentences(loaded, TEXTS).tolist() == score_sentences(model, TEXTS).tolist()
    assert loaded.commonest(4) == model.commonest(4)
    assert loaded.statistics(2) == model.statistics(2)


def test_a_format_1_file_still_opens():
    model = load_model(ROOT / "tests/engine/models/format-1.ngram")
    assert score_sentences(model, ["RED fish", "red whale"]) == pytest.approx(
        [-0.636388, -2.756962]
    )
    assert model.commonest(2)[0] == (("fish", "</s>"), 2)


def test_a_newer_format_is_named(saved):
    data = saved.read_bytes()
    saved.write_bytes(data[:8] + struct.pack("<I", 99) + data[12:])
    with pytest.raises(NgramError, match=r"fish\.ngram: .*newer format 99"):
        load_model(saved)


def test_every_cut_and_flipped_bit_is_refused(saved, write):
    data = saved.read_bytes()
    for at in range(1, len(data), 7):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]):
            with pytest.raises(NgramError, match=r"bad\.ngram"):
                load_model(write("bad.ngram", damaged))


@settings(max_examples=400)
@given(
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.sampled_from(b"\x00\x01\x09\x7f\xff19-")),
        min_size=1,
        max_size=2,
    )
)
def test_a_forged_checksum_cannot_crash_the_kernels(saved, write, tmp_path, edits):
    body = bytearray(saved.read_bytes()[:-8])
    for place, byte in edits:
        body[int(place * (len(body) - 1))] = byte
    forged = write("forged.ngram", bytes(body) + struct.pack("<Q", xxhash.xxh3_64_intdigest(body)))
    with contextlib.suppress(NgramError), np.errstate(all="ignore"):
        model = load_model(forged)
        assert not any(map(math.isnan, score_sentences(model, LINES + TEXTS)))
        generate(model, seed=0, max_tokens=9)
        next_words(model, "red fish")
        model.commonest(model.order)
        export_arpa(model, tmp_path / "forged.arpa")


@pytest.mark.parametrize(
    "forge",
    [
        lambda model: model.trie.levels[1].suffixes.__setitem__(-1, 999),
        lambda model: model.trie.levels[1].suffixes[:2].__setitem__(..., 3),
        lambda model: model.trie.levels[2].offsets.__setitem__(1, 999),
        lambda model: model.log_probs[1].__setitem__(0, np.nan),
        lambda model: model.backoffs.__setitem__(0, model.backoffs[0][:-1]),
    ],
)
def test_unsound_contents_are_refused(tmp_path, forge):
    model = train(Sentences(LINES))
    forge(model)
    save_model(model, tmp_path / "m")
    with pytest.raises(NgramError, match="damaged"):
        load_model(tmp_path / "m")


@pytest.mark.parametrize("mapped", [None, "r"])
def test_a_pickle_is_whole(saved, tmp_path, mapped):
    model = load_model(saved)
    expected = score_sentences(model, TEXTS).tolist()
    packed = pickle.dumps(model)
    joblib.dump(model, tmp_path / "dump")
    saved.unlink()
    for copy in (pickle.loads(packed), joblib.load(tmp_path / "dump", mapped)):
        assert score_sentences(copy, TEXTS).tolist() == expected
        assert copy.origin is None


@pytest.mark.parametrize("other", [b"", b"\xff" * 100_000])
def test_writing_over_an_open_model_changes_no_answer(saved, other):
    model = load_model(saved)
    expected = score_sentences(model, TEXTS).tolist()
    saved.write_bytes(other)
    assert score_sentences(model, TEXTS).tolist() == expected


def test_a_write_protected_file_is_mapped(saved, monkeypatch):
    saved.chmod(0o444)
    monkeypatch.setattr("os.access", lambda *_: False)  # as for anyone but root
    model = load_model(saved)
    assert str(saved) in [mapping.path for mapping in psutil.Process().memory_maps()]
    assert model.ngrams == train(Sentences(LINES)).ngrams


def test_an_open_model_holds_no_file_where_that_would_lock_it(tmp_path, monkeypatch):
    """Windows cannot replace a file that is open or mapped, and has no `preadv`."""
    path = tmp_path / "my.ngram"
    save_model(train(Sentences(["red fish", "blue fish"]), 2), path)
    monkeypatch.delattr(os, "preadv", raising=False)
    model, process = load_model(path), psutil.Process()
    held = [*process.open_files(), *getattr(process, "memory_maps", list)()]
    assert str(path) not in [file.path for file in held]
    assert model.order == 2
