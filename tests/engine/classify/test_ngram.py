"""The assignment's worked examples, and agreement with plain dictionaries."""

import copy
import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ngram_engine import NGram, NgramError, tuple_all_lengths_count
from tests.engine.classify.reference import PlainNGram, count_tuples

HATS = [["the", "hat", "is", "in", "the", "hat"], ["it", "is", "the", "blue", "hat"]]
WORDS = st.lists(st.sampled_from(["a", "b", "ab", "ba", "é", "猫"]), max_size=7)


def estimated(n, unit="word", openvocab=True):
    model = NGram(n, unit, 0.8, openvocab)
    model.estimate_from_text(HATS)
    return model


@pytest.fixture(params=[0, 200], ids=["on the trie", "directly"])
def both_counters(request, monkeypatch):
    monkeypatch.setattr("ngram_engine.classify.textbook.ngram._WORTH_A_TRIE", request.param)


def test_tuples_of_characters(both_counters):
    assert tuple_all_lengths_count("mississippi", 3) == {
        **dict.fromkeys(map(tuple, ["mis", "ipp", "sis", "ppi", "sip"]), 1),
        **dict.fromkeys(map(tuple, ["pi", "ip", "pp", "mi", "m"]), 1),
        **dict.fromkeys(map(tuple, ["iss", "ssi", "si", "ss", "is", "p"]), 2),
        **dict.fromkeys(map(tuple, ["i", "s"]), 4),
    }


def test_tuples_of_words(both_counters):
    assert tuple_all_lengths_count(HATS[0], 2) == {
        **dict.fromkeys([("hat", "is"), ("in", "the"), ("is", "in"), ("in",), ("is",)], 1),
        **dict.fromkeys([("the", "hat"), ("the",), ("hat",)], 2),
    }


@given(st.lists(st.sampled_from(["a", "</s>", "<UNK>", "", 1, None, (1, 2)])), st.integers(0, 6))
def test_tuples_of_anything_hashable(both_counters, items, n):
    assert tuple_all_lengths_count(items, n) == count_tuples(items, n)


def test_word_relative_counts():
    model = estimated(2)
    unigrams = {"<s>": 2, "hat": 2, "is": 1, "the": 2, "</s>": 2, "<UNK>": 6}
    assert model.relcounts == {
        0: {(): {word: count / 15 for word, count in unigrams.items()}},
        1: {
            ("<UNK>",): {"the": 1 / 6, "hat": 1 / 6, "is": 1 / 6, "<UNK>": 3 / 6},
            ("the",): {"hat": 1 / 2, "<UNK>": 1 / 2},
            ("<s>",): {"<UNK>": 1},
            ("is",): {"the": 1},
            ("hat",): {"</s>": 1},
        },
    }
    assert model.vocabulary == {"the", "hat", "is", "<s>", "</s>"}


def test_character_relative_counts():
    model = estimated(2, "character", openvocab=False)
    symbols = [*" abehilnstu", "<s>", "</s>"]
    counts = dict(zip(symbols, [9, 3, 1, 4, 6, 4, 1, 1, 2, 7, 1, 2, 2], strict=True))
    assert model.relcounts == {
        0: {(): {symbol: count / 43 for symbol, count in counts.items()}},
        1: {
            (" ",): {"i": 3 / 9, "h": 3 / 9, "b": 1 / 9, "t": 2 / 9},
            ("<s>",): {"i": 1 / 2, "t": 1 / 2},
            ("h",): {"a": 3 / 6, "e": 3 / 6},
            ("i",): {"s": 2 / 4, "t": 1 / 4, "n": 1 / 4},
            ("t",): {"h": 3 / 7, "</s>": 2 / 7, " ": 2 / 7},
            **{
                (before,): {after: 1}
                for before, after in ["at", "bl", "e ", "lu", "n ", "s ", "ue"]
            },
        },
    }
    assert model.vocabulary == set(symbols)


@pytest.mark.parametrize(
    ("n", "word", "context", "expected"),
    [
        (2, "hat", ["the"], 0.4267),
        (2, "hat", ["a"], 0.16),
        (2, "cat", ["the"], 0.48),
        (3, "cat", ["<s>", "the"], 0.096),
    ],
)
def test_probabilities(n, word, context, expected):
    assert estimated(n).get_prob(word, context) == approx(expected, abs=5e-5)


@pytest.mark.parametrize(("n", "expected"), [(3, 3.47075), (2, 2.46939), (1, 2.63564)])
def test_cross_entropies(n, expected):
    sentence = ["the", "cat", "is", "in", "the", "hat"]
    assert estimated(n).cross_entropy(sentence) == approx(expected, abs=1e-5)


@given(
    sentences=st.lists(WORDS, min_size=1, max_size=6),
    text=WORDS,
    n=st.integers(1, 5),
    unit=st.sampled_from(["word", "character"]),
    lam=st.sampled_from([0, 0.3, 1]),
    openvocab=st.booleans(),
)
def test_it_agrees_with_plain_dictionaries(sentences, text, n, unit, lam, openvocab):
    model, plain = NGram(n, unit, lam, openvocab), PlainNGram(n, unit, lam, openvocab)
    model.estimate_from_text(sentences)
    plain.estimate_from_text(sentences)
    assert model.relcounts == plain.relcounts
    assert model.vocabulary == plain.vocabulary
    assert model.cross_entropy(text) == approx(plain.cross_entropy(text))
    for word in ("a", "zz", "</s>"):
        for context in (text, ["<s>", *text[:2]]):
            assert model.get_prob(word, context) == approx(plain.get_prob(word, context))


def test_relative_counts_default_to_zero_and_never_change():
    counts = estimated(3).relcounts
    assert counts[2][("is", "is")]["hat"] == counts[1][("cat",)]["hat"] == 0
    assert ("is", "is") not in counts[2]
    assert counts[1]["the"]["hat"] == 0.5
    with pytest.raises(TypeError):
        counts[1][("the",)]["hat"] = 1


def test_a_closed_vocabulary_makes_a_new_word_impossible():
    assert estimated(2, openvocab=False).cross_entropy(["cat"]) == math.inf


def test_copies_work():
    for model in (pickle.loads(pickle.dumps(estimated(2))), copy.deepcopy(estimated(2))):
        assert model.get_prob("cat", ["the"]) == approx(0.48)


@pytest.mark.parametrize("setting", [(0, "word", 0.8), (2, "byte", 0.8), (2, "word", math.nan)])
def test_bad_settings_are_refused(setting):
    with pytest.raises(NgramError):
        NGram(*setting)


def test_a_model_without_counts_says_so():
    with pytest.raises(NgramError, match="estimate_from_text"):
        NGram(2, "word", 0.8).get_prob("hat", [])
