"""The kernels that match and score n-grams, each against a slow and obvious reference."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.classify.model.characters import CHARACTERS, character_ids, ids_by_code
from ngram_engine.classify.model.features import Features
from ngram_engine.classify.model.unit_weights import UnitWeights
from ngram_engine.classify.model.weights import Weights
from ngram_engine.counts.counting import count_ngrams
from ngram_engine.text.vocabulary import BOS, MISSING, Vocabulary

TEXTS = st.lists(st.text("aab \n", max_size=200), min_size=1, max_size=4)


def features_of(text, order, skips_repeats):
    vocabulary = Vocabulary()
    ids = CHARACTERS.split(text).ids(vocabulary, add=True)
    trie = count_ngrams(ids, len(vocabulary), order).trie
    return Features(CHARACTERS, vocabulary, trie, skips_repeats)


def plain_counts(features, text):
    """Every known n-gram's count, and the number of tokens that count."""
    ids = CHARACTERS.split(text).ids(features.vocabulary)
    nodes, counts, seen, start = features.trie.lookup(ids), Counter(), [], 0
    for at, token in enumerate(ids):
        start = at if token == BOS else max(start, at + 1 - features.trie.order)
        window = ids[start : at + 1].tolist()
        if not features.skips_repeats or window not in seen:
            seen.append(window)
            found = zip(nodes[:, at].tolist(), features.firsts.tolist(), strict=False)
            counts.update(node + first for node, first in found if node != MISSING)
    return counts, len(seen)


def sparse(dense):
    columns = [(np.flatnonzero(c).astype(np.int32), c[c != 0]) for c in dense.T]
    return Weights.of_labels(columns, len(dense))


@given(
    st.lists(
        st.text("a é猫😀\n\t\r\xa0<s>/\ud800", max_size=20) | st.just("<s> a </s>"), min_size=1
    )
)
def test_character_ids_are_the_tokenizers(texts):
    vocabulary = Vocabulary()
    CHARACTERS.split("a 猫<s/é").ids(vocabulary, add=True)
    tokens, bounds = CHARACTERS.split_texts(texts)
    found = character_ids(texts, ids_by_code(vocabulary))
    assert [a.tolist() for a in found] == [tokens.ids(vocabulary).tolist(), bounds.tolist()]


@given(st.text("aabc \n", max_size=60), TEXTS, st.integers(1, 6), st.booleans())
def test_the_longest_ngrams_imply_all_the_others(known, texts, order, skips_repeats):
    features = features_of(known + "c", order, skips_repeats)
    ngrams = features.every_ngram(features.match(texts).longest)
    for number, text in enumerate(texts):
        _, found, counts = ngrams.take(np.array([number]))
        assert (
            dict(zip(found.tolist(), counts.tolist(), strict=True))
            == plain_counts(features, text)[0]
        )


@given(TEXTS, st.integers(0, 99), st.integers(2, 40), st.floats(0, 1), st.booleans())
def test_scores_equal_dense_products(texts, seed, labels, density, skips_repeats):
    features, draw = (
        features_of("aab ba\nabab a\nbb", 4, skips_repeats),
        np.random.default_rng(seed),
    )
    shape = 3, features.size, labels
    kept = draw.random(shape) < density * draw.random((3, features.size, 1)) ** 3
    first, second, once = draw.random(shape, np.float32) * kept
    per_token = draw.random(labels, np.float32)
    unit = UnitWeights(features, sparse(first).plus(sparse(second)), sparse(once), per_token, None)
    longest, scores = features.match(texts).longest, np.zeros((len(texts), labels))
    unit.add_scores(longest, scores)
    sums = unit.each_time.sums(features.every_ngram(longest), labels)
    for text, found, summed in zip(texts, scores, sums, strict=True):
        counts, length = plain_counts(features, text)
        each_time = np.array([*counts.values()]) @ (first + second)[[*counts]]
        expected = each_time + once[[*counts]].sum(axis=0) + length * per_token
        np.testing.assert_allclose(summed, each_time, rtol=1e-5)
        np.testing.assert_allclose(found, expected / np.sqrt(max(length, 1)), rtol=1e-5)
