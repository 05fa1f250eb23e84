"""What may be fixed unseen, and what is only reported."""

import pytest

FRENCH = "Il nous donne un exemple de mariage dans une autre langue."


@pytest.fixture
def sure(english):
    """sure(text) -> the words that `--fix` would change"""
    return lambda text, file="a.md": [f.word for f in english.check(text, file=file) if f.sure]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("recieve", "recieve"),
        ("Teh boat is here.", "Teh"),
        ("Recieve the parcel.", "Recieve"),
        ("I need your advise", "advise"),
        ("Teh poeple will recieve teh parcel.", "Teh poeple recieve teh"),
        ("It occured to me that I dont have alot of time.", "occured dont alot"),
        ("They kept thier boat untill the begining of May.", "thier untill begining"),
        ("We met Okonkwo and Szabolcs to recieve `zxq` and `qqv`.", "recieve"),
    ],
)
def test_ordinary_errors_are_sure(sure, text, words):
    assert sure(text) == words.split()


@pytest.mark.parametrize(
    "text",
    [
        "Steffen and Nettleton add: this is so.",
        "He takes the statin at night.",
        "There was a sudden, en masse evacuation.",
        "an uncreated being",
        "The neurones we have identified encode value.",
        "We sell drugs for combatting DVT.",
        "They were targetted by the police.",
        "He ran a small printshop in the town.",
        "Recieve Ltd is a firm.",
        "It is the begin-\r\nning of the govern-\nment, and the differ-\nnce is small.",
        "I woulda gone with you.",
        "Not ever'body knows that.",
        'The word *recieve* is wrong, and so is "seperate".',
    ],
)
def test_a_word_that_may_be_right_is_not_sure(sure, text):
    assert not sure(text)


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        "Nadie debe sufrir penas crueles por sus ideas.\n\nPersonas\n\nLa familia es importante.",
        "The French call them *les membres du gouvernement* when they are in a good mood.",
    ],
)
def test_nothing_is_sure_in_another_language(sure, text):
    assert not sure(text)


def test_english_around_a_quotation_is_still_fixed(sure):
    english = "We will recieve the letter from them at the end of the week, or so they say. "
    assert sure(f"{english * 2}{FRENCH} {english * 2}") == ["recieve"] * 4


def test_a_foreign_file_does_not_shield_the_next(english, write):
    paths = [write("a.txt", FRENCH), write("b.txt", "We recieve it."), write("c.txt", FRENCH)]
    assert [f.word for f in english.check_files(paths) if f.sure] == ["recieve"]


@pytest.mark.parametrize(
    "layout",
    ["{}\n==========\n", "+---+\n| {} |\n+---+\n", "=== ===\n{}  b\n=== ===\n"],
)
def test_restructured_text_keeps_its_alignment(sure, layout):
    text = layout.format("We wait untill we recieve it") + "\nIt occured to me.\n"
    assert sure(text, "a.rst") == ["recieve", "occured"]
    assert sure(text, "a.md") == ["untill", "recieve", "occured"]


@pytest.mark.parametrize(
    "text",
    [
        "They're numbers.",
        "You're family.",
        "I think they're friends. It's history now. Who's boss?",
        "Hash the password with scrypt before you store it.",
        "We trained a convnet on the pictures, and then a resnet.",
        "Builds are faster with ccache, and we print the uint with pprint.",
        "Write to the desktop-devel-list about it.",
        "She worked as a fille de chambre in the hotel.",
        "The compiler emits RESUMEE at the start of it.",
        "It tests the sizeof the delegatee in a stringly typed way.",
    ],
)
def test_a_term_or_a_sound_sentence_is_never_changed(sure, text):
    assert not sure(text)


def test_a_word_that_the_text_uses_again_and_again_is_its_term(sure):
    things = "box", "letter", "boat", "key", "file", "note", "card", "book", "map", "coin"
    sentences = [f"The machine will recieve the {thing}. " for thing in things]
    assert sure("".join(sentences[:5])) == ["recieve"] * 5
    assert sure(sentences[0] * 12) == ["recieve"] * 12
    assert sure("".join(sentences)) == []


def test_a_suggestion_with_next_to_no_chance_is_withheld(english):
    (finding,) = english.check("We zxcvbqw the list.")
    assert (finding.suggestion, finding.confidence) == ("", 0)
