import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.classify.methods import Textbook
from ngram_engine.classify.textbook.rule import TextbookClassifier
from tests.engine.classify.reference import PlainClassifier

TEXT = st.text("aab é\n\t\xa0", max_size=30)


@pytest.mark.parametrize("batch", [9, 1 << 22])
@given(
    texts=st.lists(TEXT.filter(lambda text: "a" in text), min_size=3, max_size=6),
    tests=st.lists(TEXT, min_size=1, max_size=4),
    n=st.integers(1, 4),
    unit=st.sampled_from(["word", "character"]),
    lam=st.sampled_from([0, 0.8, 1]),
)
def test_it_agrees_with_plain_dictionaries(monkeypatch, batch, texts, tests, n, unit, lam):
    monkeypatch.setattr("ngram_engine.classify.textbook.rule._BATCH", batch)
    monkeypatch.setattr("ngram_engine.classify.texts.PIECE", batch)
    labels = list("xyzxyz"[: len(texts)])
    found = TextbookClassifier(texts, labels, Textbook(n, unit, lam)).cross_entropies(tests)
    plain = PlainClassifier(texts, labels, n, unit, lam)
    np.testing.assert_allclose(found, [plain.cross_entropies(text) for text in tests], atol=1e-12)


def test_it_predicts_as_plain_dictionaries_do_on_newsgroups(newsgroups):
    train, test = (sorted(newsgroups.glob(f"*-{side}/*/*")) for side in ("train", "test"))
    texts, tests = ([file.read_text("latin-1") for file in files] for files in (train, test[::97]))
    texts, labels = texts[::9], [file.parent.name for file in train[::9]]
    found = TextbookClassifier(texts, labels, Textbook(2, "word", 0.8)).predict(tests)
    plain = PlainClassifier(texts, labels, 2, "word", 0.8)
    assert [label for label, _ in found] == list(map(plain.predict, tests))


def test_a_tie_goes_to_the_first_label_in_sorted_order():
    classifier = TextbookClassifier(["a a b"] * 3, ["z", "B", "a"], Textbook(2, "word", 1))
    assert [label for label, _ in classifier.predict(["a b", "", "b b b"])] == ["B"] * 3


def test_a_label_with_no_text_never_wins():
    classifier = TextbookClassifier([" ", "a a b"], ["x", "y"], Textbook(2, "word", 0.8))
    assert classifier.predict(["a z"])[0].label == "y"


def test_the_label_that_knows_fewer_words_wins():
    texts, labels = ["the cat sat on the mat"] * 20 + ["buy now"], ["pets"] * 20 + ["ads"]
    classifier = TextbookClassifier(texts, labels, Textbook(2, "word", 0.8))
    assert classifier.predict(["the cat sat on a red rug"])[0].label == "ads"


def test_the_evidence_adds_up_to_the_difference_in_cross_entropy():
    texts, text = ["a b a b c\na b", "c c b c c\nc a"], "a b c\n\nb a"
    classifier = TextbookClassifier(texts, ["x", "y"], Textbook(2, "word", 0.8))
    weights = [item.weight for item in classifier.explain(text, top=99).evidence]
    assert sum(weights) == pytest.approx(np.ptp(classifier.cross_entropies([text])))


def test_the_evidence_shows_the_unknown_tokens_that_won():
    texts, labels = ["the cat sat on the mat"] * 20 + ["buy now"], ["pets"] * 20 + ["ads"]
    classifier = TextbookClassifier(texts, labels, Textbook(2, "word", 0.8))
    ngrams = [item.ngram for item in classifier.explain("the cat sat on a red rug").evidence]
    assert "<UNK> <UNK> (red rug)" in ngrams
    assert "<UNK> </s> (rug </s>)" in ngrams
