from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.counts.counting import count_ngrams
from ngram_engine.counts.frequencies import commonest, frequencies_of
from ngram_engine.text.vocabulary import BOS, EOS, MISSING

WORDS = 7
texts = st.lists(st.lists(st.sampled_from([0, 3, 4, 6]), max_size=9), min_size=1, max_size=12).map(
    lambda sentences: [[BOS, *words, EOS] for words in sentences]
)


def flat(sentences):
    return np.array([word for words in sentences for word in words], np.uint32)


def nodes_of(trie, order):
    rows = trie.words(order, np.arange(trie.sizes[order - 1], dtype=np.uint32))
    return {tuple(row): node for node, row in enumerate(rows.tolist())}


@given(sentences=texts, order=st.integers(1, 10))
def test_counts_match_a_counter(tiny_parts, sentences, order):
    counts = count_ngrams(flat(sentences), WORDS, order)
    for n, by_node in enumerate(counts.by_level, 1):
        expected = Counter(tuple(s[i : i + n]) for s in sentences for i in range(len(s) - n + 1))
        nodes = nodes_of(counts.trie, n)
        assert {gram: by_node[node] for gram, node in nodes.items() if by_node[node]} == expected
        assert list(nodes) == sorted(nodes)


@pytest.mark.parametrize("fewest_queries", [0, 1 << 60], ids=["hashed", "searched"])
@given(sentences=texts, ids=st.lists(st.sampled_from([*range(WORDS), MISSING]), max_size=300))
def test_lookup_matches_a_dictionary(monkeypatch, fewest_queries, sentences, ids):
    monkeypatch.setattr("ngram_engine.counts.bigram_index._FEWEST_QUERIES", fewest_queries)
    trie, ids = count_ngrams(flat(sentences), WORDS, 4).trie, flat(sentences).tolist() * 9 + ids
    for n, found in enumerate(trie.lookup(np.array(ids, np.uint32)).tolist(), 1):
        nodes = nodes_of(trie, n)
        grams = [tuple(ids[max(0, stop - n) : stop]) for stop in range(1, len(ids) + 1)]
        assert found == [nodes.get(gram, MISSING) for gram in grams]


@given(counts=st.lists(st.integers(0, 4) | st.integers(1020, 1030)), most=st.integers(1, 9))
def test_frequencies_and_commonest(tiny_parts, counts, most):
    array = np.array(counts, np.uint32)
    frequencies = frequencies_of(array)
    assert list(frequencies.items()) == sorted(Counter(filter(None, counts)).items())
    ranked = sorted((node for node, c in enumerate(counts) if c), key=lambda node: -counts[node])
    assert commonest(array, frequencies, most).tolist() == ranked[:most]


def test_ids_that_would_overrun_a_kernel_are_refused():
    for ids in ([BOS, 9, EOS], [BOS, 3]):
        with pytest.raises(ValueError, match="ids must"):
            count_ngrams(np.array(ids, np.uint32), WORDS, 2)
