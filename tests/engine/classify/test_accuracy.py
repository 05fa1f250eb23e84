"""Accuracy and calibration must not fall. Each floor is a little under today's figure."""

import random

import numpy as np
import pytest

from ngram_engine import train_classifier
from ngram_engine.classify.fit import training
from tests.benchmarks.labelled_sets import SETS

ENGLISH = [
    "The train to the coast leaves at nine.",
    "We had soup and bread for lunch.",
    "She is reading a book in the garden.",
    "It will rain for the rest of the week.",
    "The shop is closed on Sunday.",
]
CHINESE = [
    "火车九点开往海边。",
    "我们午饭喝了汤。",
    "她在花园里看书。",
    "这个星期天天下雨。",
    "商店星期天关门。",
]


def rows(name, side):
    labels, texts = zip(*SETS[name](side), strict=True)
    return texts, labels


def accuracy(classifier, texts, labels):
    return np.mean(np.array([label for label, _ in classifier.predict(texts)]) == labels)


@pytest.fixture(params=["word", "character", "linear model"])
def one_component(request, monkeypatch):
    """Trained classifiers keep only the word models, the character models or the SVM."""
    choose = training.choose_blend

    def only(components, *rest):
        return choose(components, *rest) * [request.param in c.name for c in components]

    monkeypatch.setattr(training, "choose_blend", only)


@pytest.mark.parametrize(
    ("name", "floor"), [("Banking77", 0.917), ("SST-2", 0.846), ("TREC", 0.9), ("THUCNews", 0.886)]
)
def test_public_sets(corpora, name, floor):
    assert accuracy(train_classifier(*rows(name, "train")), *rows(name, "test")) >= floor


def test_each_component_knows_banking77(corpora, one_component):
    classifier = train_classifier(*rows("Banking77", "train"))
    assert accuracy(classifier, *rows("Banking77", "test")) >= 0.84


def test_each_component_knows_the_sample(messages, one_component):
    texts, labels = map(np.array, messages)
    tested = np.arange(len(texts)) % 3 == 0
    classifier = train_classifier(texts[~tested], labels[~tested])
    assert accuracy(classifier, texts[tested], labels[tested]) >= 0.6  # chance is 0.25


def test_a_text_that_tells_nothing_gets_the_commoner_label():
    draw = random.Random(0)
    texts = [" ".join(draw.choices("abcdefgh", k=8)) for _ in range(1200)]
    classifier = train_classifier(texts[:1000], ["usual"] * 900 + ["rare"] * 100)
    assert classifier.probabilities(texts[1000:]).mean(axis=0) == pytest.approx(
        [0.1, 0.9], abs=0.03
    )


@pytest.mark.parametrize("name", ["Banking77", "TREC", "THUCNews", "SST-2"])
def test_one_example_a_label_gives_a_modest_confidence(corpora, name):
    tests, truth = rows(name, "test")
    gaps = []
    for seed in range(3):
        shuffled = random.Random(seed).sample(SETS[name]("train"), 2000)
        examples = dict(shuffled)
        classifier = train_classifier(examples.values(), examples)
        confidence = classifier.probabilities(tests).max(axis=1).mean()
        gaps.append(confidence - accuracy(classifier, tests, truth))
    assert abs(np.mean(gaps)) < 0.1


def test_one_message_a_label_gives_a_modest_confidence(messages):
    texts, labels = messages
    examples = dict(zip(labels, texts, strict=True))
    classifier = train_classifier(examples.values(), examples)
    confidence = classifier.probabilities(texts).max(axis=1).mean()
    assert confidence == pytest.approx(accuracy(classifier, texts, labels), abs=0.1)


@pytest.mark.parametrize(
    "foreign",
    [
        "ሰላም ለዓለም እንዴት ናችሁ",
        "Привет, как дела? Сегодня хорошая погода.",
        "Да",
        "😀",
        "Η παραγγελία 12345 δεν έφτασε ακόμη στο σπίτι.",
    ],
)
def test_text_unlike_any_training_text_gets_a_confidence_near_chance(foreign):
    classifier = train_classifier(ENGLISH + CHINESE, ["en"] * 5 + ["zh"] * 5)
    strange, english, chinese = classifier.predict(
        [foreign, "Is the bread fresh?", "我们在商店看书"]
    )
    assert strange.confidence < 0.55
    assert classifier.explain(foreign)[:2] == pytest.approx(strange)
    assert (english.label, chinese.label) == ("en", "zh")
    assert min(english.confidence, chinese.confidence) > 0.9


def test_another_language_in_the_same_alphabet_is_foreign_too(classifier):
    finnish = "Juna lähtee rannikolle yhdeksältä, ja perillä syömme keittoa sekä tuoretta leipää."
    assert classifier.predict([finnish * 2])[0].confidence < 0.35
