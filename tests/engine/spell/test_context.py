import pytest

from ngram_engine import Sentences, export_arpa, save_model, train
from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.evaluation.measuring import measure_checker

ADVICE = [
    "we need your advice today",
    "they gave good advice today",
    "we advise you to wait",
    "they advise us to go",
]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("I need your advise.", "advise", "advice"),
        ("She is taller then me.", "then", "than"),
        ("The dog wagged it’s tail.", "it’s", "its"),
        ("I think their going to win.", "their", "they're"),
        ("That maybe the only way.", "maybe", "may be"),
        ("You should of seen it.", "should of", "should have"),
        ("Weather or not it rains, we go.", "Weather", "Whether"),
        ("WE NEED YOUR ADVISE ON THIS.", "ADVISE", "ADVICE"),
    ],
)
def test_a_confused_word_is_found_and_the_right_one_is_not(found, text, wrong, right):
    assert found(text) == [(wrong, right)]
    assert found(text.replace(wrong, right)) == []


@pytest.mark.parametrize("english", [True, False])
def test_the_right_hand_context_counts(found, english):
    checker = build_checker(train=Sentences(ADVICE), english=english)
    text = "Doctors advice you to wait.\nWe advise you to go.\n"
    assert found(text, checker) == [("advice", "advise")]


@pytest.mark.parametrize("tokenizer", ["prose", "whitespace"])
@pytest.mark.parametrize(("name", "save"), [("m.ngram", save_model), ("m.arpa", export_arpa)])
def test_contractions_work_however_a_model_was_tokenised(tmp_path, found, tokenizer, name, save):
    corpus = ["now it's late", "so it's cold", "on its side", "by its side", "it may be so"] * 20
    save(train(Sentences(corpus), tokenizer=tokenizer), tmp_path / name)
    checker = build_checker(model=tmp_path / name, english=False)
    assert found("Now its late. On it's side. It maybe so.", checker) == [
        ("its", "it's"),
        ("it's", "its"),
        ("maybe", "may be"),
    ]


@pytest.mark.parametrize("order", [1, 2, 5])
def test_a_model_of_any_order_judges_each_sentence_by_itself(order):
    checker = build_checker(model=train(Sentences(ADVICE * 9), order))
    first, second = checker.check("I need your advise today. I need your advise today.")
    assert first.candidates == second.candidates


def test_a_model_of_another_language_is_used_alone(write, found):
    corpus = ["ich glaube dass wir morgen kommen", "wir kaufen das kleine haus"] * 20
    checker = build_checker(train=Sentences(corpus), confusions=write("sets.txt", "das:dass"))
    assert "not English" in checker.notes[0]
    text = "Ich glaube das wir morgen kommen. Wir kaufen das kliene Haus."
    assert found(text, checker) == [("das", "dass"), ("kliene", "kleine")]


def test_sensitivity_only_ever_adds_findings():
    text = "I need your advise. It had no affect. We past the time. The right way."
    checkers = (build_checker(sensitivity=value) for value in (0, 0.05, 0.5, 1))
    never, low, usual, high = ({f.start for f in checker.check(text)} for checker in checkers)
    assert never == set() and low <= usual < high


def test_the_evidence_adds_up_to_the_confidence(english):
    (finding,) = english.check("I left there books at home.")
    odds = {each.word: 10 ** sum(each.evidence.values()) for each in finding.candidates}
    assert odds.keys() == {"there", "their", "they're"} and odds["there"] == 1
    assert finding.confidence == pytest.approx(odds["their"] / sum(odds.values()))


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"rule": "guess"}, "rule"),
        ({"rule": "laplace"}, "train"),
        ({"sensitivity": float("nan")}, "sensitivity"),
        ({"english": False}, "english"),
        ({"tables": "results"}, "tables"),
        ({"train": "a", "model": "b"}, "model"),
    ],
)
def test_a_bad_option_is_named(options, setting):
    with pytest.raises(NgramError) as refusal:
        build_checker(**options)
    assert refusal.value.setting == setting


def test_a_character_model_is_refused():
    with pytest.raises(NgramError, match="model of characters"):
        build_checker(model=train(Sentences(ADVICE), unit="character"))


@pytest.mark.parametrize(
    ("trained", "accuracy", "recall"), [(True, 0.95, 0.85), (False, 0.9, 0.68)]
)
def test_quality_on_brown(corpora, trained, accuracy, recall):
    folder = corpora / "brown"
    corpus = folder / "train.txt" if trained else None
    checker = build_checker(train=corpus, confusions=folder / "confusions.txt", typos=False)
    rates = measure_checker(checker, folder / "test.txt").overall
    assert rates.occurrences == 3566
    assert rates.accuracy >= accuracy and rates.recall >= recall and rates.false_alarm_rate <= 0.01
