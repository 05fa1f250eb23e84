from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.datasets.collect.split import hold_out, stratified_split
from ngram_engine.runtime.errors import NgramError


def test_each_label_gives_its_share_and_the_seed_decides():
    labels = ["a"] * 100 + ["b"] * 10 + ["c"] * 2 + ["d"]
    _, test = stratified_split(labels, 0.2, seed=1)
    assert Counter(labels[item] for item in test) == {"a": 20, "b": 2, "c": 1}
    assert test == stratified_split(labels, 0.2, seed=1)[1] != stratified_split(labels, 0.2, 2)[1]
    assert stratified_split(labels, 0)[1] == []


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12))), st.floats(0, 0.99))
def test_groups_stay_whole_and_every_label_is_trained(items, fraction):
    labels, groups = [label for label, _ in items], [group for _, group in items]
    train, test = stratified_split(labels, fraction, 0, groups)
    assert sorted(train + test) == list(range(len(items)))
    assert not {groups[item] for item in train} & {groups[item] for item in test}
    assert {labels[item] for item in train} == set(labels)


def test_hold_out_keeps_authors_together_or_else_texts():
    labels, texts = "ab" * 50, [n % 20 for n in range(100)]
    authors = [(n % 2, n // 10) for n in range(100)]
    thanks = ["Thanks" if n % 10 < 2 else f"post {n}" for n in range(100)]  # ties them all together
    train, test = hold_out(labels, thanks, authors)
    assert len(test) == 16 and len(train) == 84 and "Thanks" not in {thanks[i] for i in test}
    assert {thanks[i] for i in train if authors[i] in {authors[j] for j in test}} == {"Thanks"}
    train, test = hold_out(labels, texts, authors)  # every author has only copies
    assert len(test) == 20 and not {texts[i] for i in train} & {texts[i] for i in test}
    train, test = hold_out(labels, texts, labels)  # each label is one author
    assert len(test) == 20 and not {texts[i] for i in train} & {texts[i] for i in test}
    assert len(hold_out(labels, labels)[1]) == 20  # each label is one text


@pytest.mark.parametrize("fraction", [-0.1, 1, float("nan")])
def test_a_bad_fraction(fraction):
    with pytest.raises(NgramError, match="fraction"):
        stratified_split("ab", fraction)
