import math
import random

import numpy as np
import pytest
from pocketsphinx import NGramModel

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import silent
from ngram_engine.spell.english.cache import cached, package_file
from ngram_engine.spell.english.loading import load_english
from ngram_engine.spell.english.sphinx import read_sphinx
from ngram_engine.text.vocabulary import RESERVED

BINARY = package_file("pocketsphinx", "model", "en-us", "en-us.lm.bin")


def test_our_reading_of_the_model_scores_as_pocketsphinx_does():
    ours, theirs = load_english(silent).speller.model, NGramModel.readfile(str(BINARY))
    chance, words = random.Random(0), ours.vocabulary.words()
    nodes = np.array(chance.sample(range(ours.ngrams[2]), 2000), np.uint32)
    listed = ours.trie.words(3, nodes)
    # Mixed up, they back off to bigrams and unigrams.
    mixed = [np.column_stack([listed[:, :at], listed[::-1, at:]]) for at in (1, 2)]
    triples = np.vstack([listed, *mixed])
    triples = triples[(triples[:, 1:] >= len(RESERVED)).all(1)]
    expected = [theirs.prob([words[id_] for id_ in reversed(row)]) for row in triples.tolist()]
    scores = ours.score_ids(triples.ravel())[0][2::3]
    assert scores == pytest.approx(np.array(expected) * math.log10(1.0001), abs=2e-4)


@pytest.mark.parametrize("size", [10, 40, 3_000_000, -9])
def test_a_damaged_model_is_refused(write, size):
    with pytest.raises(NgramError, match="Install pocketsphinx again"):
        read_sphinx(write("en-us.lm.bin", BINARY.read_bytes()[:size]), silent)


def test_the_cache_is_renewed_when_stale_or_damaged_and_is_optional(write, tmp_path, monkeypatch):
    monkeypatch.setenv("NGRAM_TUI_CACHE", str(tmp_path))
    builds = iter("1234")

    def read(path):
        if not path.is_file() or not path.read_text():
            raise NgramError("damaged")
        return path.read_text()

    def get(code):
        sources = [write("code.py", code)]
        return cached("value", sources, builds.__next__, lambda v, path: path.write_text(v), read)

    assert [get("old"), get("old"), get("new")] == ["1", "1", "2"]
    (only,) = tmp_path.glob("*.cache")
    only.write_text("")
    assert [get("new"), get("new")] == ["3", "3"]
    monkeypatch.setenv("NGRAM_TUI_CACHE", str(only / "below a file"))
    assert get("new") == "4"
