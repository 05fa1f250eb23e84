import random
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ngram_engine import NgramError, Sentences, score_sentences, train
from ngram_engine.classify.answers import softmax
from ngram_engine.classify.evaluate.metrics import calibration_error
from ngram_engine.classify.fit.blend import Component, fit_blend
from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.training import train_classifier
from ngram_engine.classify.methods import CrossEntropy
from ngram_engine.models import SMOOTHERS
from ngram_engine.runtime.progress import silent


def labels_of(classifier, texts):
    return [label for label, _ in classifier.predict(texts)]


def topical(sizes, own_share, seed):
    """Texts of shared words, with a share of words that only their label uses."""
    draw = random.Random(seed)

    def word(label):
        return f"t{label}x{draw.randrange(4)}" if draw.random() < own_share else draw.choice("abcd")

    labels = [label for label, size in enumerate(sizes) for _ in range(size)]
    return [" ".join(word(label) for _ in range(10)) for label in labels], list(map(str, labels))


def test_it_labels_new_messages(classifier):
    texts = ["Fry the garlic in a little butter.", "My laptop will not install the update."]
    assert labels_of(classifier, texts) == ["cooking", "computers"]


def test_knowing_more_words_is_no_handicap():
    texts, labels = ["the cat sat on the mat"] * 20 + ["buy now"], ["pets"] * 20 + ["ads"]
    found = labels_of(train_classifier(texts, labels), ["the cat sat on a red rug", "buy it now"])
    assert found == ["pets", "ads"]


@pytest.mark.parametrize("sizes", [[1, 1], [3] * 100, [400, 4, 4], [200] + [2] * 12])
def test_any_number_and_size_of_labels(sizes):
    texts, labels = topical([1] * len(sizes), 0.9, seed=1)
    assert labels_of(train_classifier(*topical(sizes, 0.9, seed=0)), texts) == labels


def test_chinese():
    texts = ["球队赢了比赛", "比赛今天开始", "股票价格上涨", "银行股票下跌"]
    classifier = train_classifier(texts, ["体育", "体育", "财经", "财经"])
    assert labels_of(classifier, ["明天的比赛", "买股票"]) == ["体育", "财经"]


def test_one_long_file_a_label_is_enough_to_choose_the_blend():
    texts, _ = topical([300, 300], 0.2, seed=0)
    examples = Examples.of(["\n".join(texts[:300]), "\n".join(texts[300:])], ["0", "1"], None)
    assert sum(len(held) for _, held in examples.folds(0)) == len(examples.texts) >= 10


@pytest.mark.parametrize("as_lists", [False, True])
def test_sorted_data_trains_as_well_as_any(as_lists):
    draw = np.random.default_rng(0)

    def names(endings, count):
        return [
            "".join(draw.choice([*"bdklmnprst"], 5)) + draw.choice(endings) for _ in range(count)
        ]

    lists = {"f": sorted(names([*"aaaaaeo"], 600)), "m": sorted(names([*"oooooea"], 400))}
    rows = [(name, label) for label in lists for name in lists[label]]
    if as_lists:
        rows = [("\n".join(lists[label]), label) for label in lists]
    classifier = train_classifier(*zip(*rows, strict=True))
    answers = [p.label for p in classifier.predict(names(["a"], 200) + names(["o"], 200))]
    assert answers[:200].count("f") + answers[200:].count("m") >= 380


def test_texts_that_look_the_same_are_alike():
    classifier = train_classifier(["café crème", "cafe cream"], ["fr", "en"])
    spellings = ["un café", unicodedata.normalize("NFD", "un café"), "un\xa0café"]
    assert len(set(classifier.predict(spellings))) == 1


def test_the_confidence_is_calibrated():
    classifier = train_classifier(*topical([500] * 3, 0.08, seed=0))
    texts, labels = topical([1000] * 3, 0.08, seed=1)
    given, confidences = map(np.array, zip(*classifier.predict(texts), strict=True))
    assert 0.6 < np.mean(given == labels) < 0.8
    assert calibration_error(confidences, given == labels) < 0.05


def test_training_is_repeatable():
    texts, labels = topical([30] * 12, 0.2, seed=0)
    first, second = (train_classifier(texts, labels).predict(texts) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("smoothing", [name for name in SMOOTHERS if name != "mle"])
@pytest.mark.parametrize(("unit", "tokenizer"), [("word", "prose"), ("character", "whitespace")])
def test_the_cross_entropy_method_is_a_language_model_for_each_label(
    write, smoothing, unit, tokenizer
):
    texts, tests = ["a b a c\nb b a", "c c a b\nc a a a"], ["a b b", "c a z\nb"]
    classifier = train_classifier(texts, ["x", "y"], CrossEntropy(3, unit, smoothing))
    vocab = write("vocab.txt", "a b c <space>" if unit == "character" else "a b c")
    options = {"unit": unit, "tokenizer": tokenizer, "vocab": vocab}
    x, y = (score_sentences(train(Sentences([t]), 3, smoothing, **options), tests) for t in texts)
    (weight,) = classifier.blend.values()
    for text, lead in zip(tests, (x - y) * np.log(10), strict=True):
        ranking = dict(classifier.explain(text).ranking)
        length = len(classifier.units[0].features.tokenizer.split(text))
        expected = weight * lead / np.sqrt(length)
        assert np.log(ranking["x"] / ranking["y"]) == approx(expected, abs=1e-4)


@settings(max_examples=25)
@given(
    texts=st.lists(st.text("ab <s>/\n\u200b猫.", max_size=12), min_size=2, max_size=12),
    labels=st.integers(2, 12),
    method=st.sampled_from([(), (CrossEntropy(2, "word", "mle"),)]),
)
def test_any_text_gives_probabilities_or_a_clear_error(texts, labels, method):
    names = [str(at % labels) for at in range(len(texts))]
    if len({name for name, text in zip(names, texts, strict=True) if text.strip()}) < 2:
        with pytest.raises(NgramError, match="at least two labels"):
            train_classifier(texts, names, *method)
        return
    classifier = train_classifier(texts, names, *method)
    for text in [*texts, "zz"]:
        ranking = classifier.explain(text).ranking
        assert not ranking or sum(share for _, share in ranking) == approx(1)


def test_unequal_lists_are_refused():
    with pytest.raises(NgramError, match="3 texts and 2 labels"):
        train_classifier(["a", "b", "c"], ["x", "y"])


def test_more_text_than_memory_holds_is_refused(monkeypatch, messages):
    monkeypatch.setattr("ngram_engine.classify.fit.training.available_memory", lambda: 2600)
    with pytest.raises(NgramError, match="the free memory is enough for 100"):
        train_classifier(*messages)


@pytest.mark.parametrize("wrong", [1, None, float("nan")])
def test_labels_must_be_strings(wrong):
    with pytest.raises(NgramError, match=r"strings, and labels\[1\] is"):
        train_classifier(["a", "b"], ["x", wrong])


def test_missing_texts_and_authors_are_left_out():
    texts, authors = ["a", None, "b", float("nan")], np.array(["p", None, np.nan, "q"], object)
    assert train_classifier(texts, list("wxyz"), authors=authors).labels == ["w", "y"]


@pytest.mark.parametrize("calls", [1, 30, 60])
def test_a_progress_callback_cancels(messages, calls):
    steps = []

    def progress(step):
        steps.append(step)
        if len(steps) == calls:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_classifier(*messages, progress=progress)
    assert len(steps) == calls


def test_folds_keep_authors_and_repeats_together():
    texts = [f"text {at % 70}" for at in range(100)]
    labels = ["xy"[at % 2] for at in range(100)]
    for authors in (None, [f"author {at % 20}" for at in range(100)]):
        keys = np.array(authors or texts)
        folds = list(Examples.of(texts, labels, authors).folds(0))
        assert folds
        for kept, held in folds:
            assert not set(keys[kept]) & set(keys[held])


def test_the_blend_finds_the_weights_that_made_the_labels():
    draw = np.random.default_rng(0)
    scores = draw.normal(size=(3, 4000, 4))
    shares = softmax(np.tensordot([2, 0.5, -1], scores, 1))
    targets = (shares.cumsum(axis=1) < draw.random((4000, 1))).sum(axis=1)
    free = Component("", 1, 10, -np.inf)
    assert fit_blend([free] * 3, scores, targets, silent) == approx([2, 0.5, -1], abs=0.1)
    assert fit_blend([free, free, Component("", 1, 10)], scores, targets, silent)[2] == 0
