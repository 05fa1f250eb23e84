import pytest

from ngram_engine import Sentences
from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.word_list import WordList
from tests.benchmarks.spelling_sets import holbrook


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("You will recieve it.", "recieve", "receive"),
        ("Teh boat is here.", "Teh", "The"),
        ("That is not nessesary.", "nessesary", "necessary"),
        ("It doesnt float.", "doesnt", "doesn't"),
        ("We need atleast two ropes.", "atleast", "at least"),
        ("A well-knwon harbour.", "knwon", "known"),
        ("The goverment's plan failed.", "goverment", "government"),
        ("We sailed on wensday.", "wensday", "Wednesday"),
        ("Both directorys are empty.", "directorys", "directories"),
    ],
)
def test_the_first_suggestion(found, text, wrong, right):
    assert found(text) == [(wrong, right)]


def test_context_ranks_the_candidates(found):
    assert found("He drank a glass of watr.") == [("watr", "water")]
    assert found("After the second world watr ended.") == [("watr", "war")]


@pytest.mark.parametrize(
    "text",
    [
        "My favorite neighbor will analyze it. My favourite neighbour will analyse it.",
        "The grey aeroplane manoeuvred past the centre; a sceptical jeweller paid by cheque.",
        "We met Okonkwo and Szabolcs at the UNHCR office, with an iPhone and two GPUs.",
        "It was the 21st time, in chapter xiv, at 3pm, on an x86 machine.",
        "See https://exmaple.org/recieve, www.exmaple.org or write to teh@exmaple.org.",
        "Open src/recieve.py, C:\\teh\\dir or notes.txt, and pass --recieve to do_teh_thing().",
        "Call `recieve(teh)` as in [the guide](docs/seperate.md).",
        "Run this:\n\n```sh\nrecieve teh advise\n```\n\n    seperate teh\n",
        "The centrepiece was a mouldy omelette, dishonourably left on the kerb.",
        "We were goin' home, and they were leavin’ too, on a pre-arranged day.",
        "The struct is stored as json in a filesystem, with its tuples.",
        "Her naïve café was 很好 and хорошо.",
    ],
)
def test_what_is_not_a_typo_is_left_alone(found, text):
    assert found(text) == []


@pytest.mark.parametrize(
    "word", ["capsise", "resised", "downsising", "clustre", "delimitre", "stingrey", "moulten"]
)
def test_a_british_rule_applies_only_to_the_part_that_it_is_for(found, word):
    assert [wrong for wrong, _ in found(f"We saw the {word} there.")] == [word]
    assert found("We emphasise and tokenise the discoloured millilitre.") == []


def test_quality_on_holbrook(corpora, english):
    text, mistakes = holbrook()
    first = {(f.line, f.column): f.suggestion.lower() for f in english.check(text)}
    right = sum(first.get((each.line, each.column)) == each.right.lower() for each in mistakes)
    assert right / len(mistakes) >= 0.47


def test_recurring_in_the_checked_text_proves_nothing(found):
    assert found("You will recieve it. " * 5) == [("recieve", "receive")] * 5


def test_words_that_recur_in_the_corpus_are_known_and_suggested(found):
    corpus = ["we use the frobnitz here", "the frobnitz is good", "we recieve one of them"]
    checker = build_checker(train=Sentences(corpus))
    assert found("We recieve the frobnitz, and use the frobnizt.", checker) == [
        ("recieve", "receive"),
        ("frobnizt", "frobnitz"),
    ]


def test_the_word_list_is_shared_and_keeps_its_comments(write, found):
    path = write("words.txt", "\ufeff# mine\r\nWatr, teh\r\n")
    checker = build_checker(words=path)
    assert found("A glass of watr for teh captian.", checker) == [("captian", "captain")]
    WordList(path).add("frobnitz")
    checker.word_list.add("captian")
    assert found("The captian is here.", checker) == []
    checker.word_list.remove("TEH")
    assert list(WordList(path)) == ["captian", "frobnitz", "watr"]
    assert "# mine" in path.read_text()
    with pytest.raises(NgramError, match="not one word"):
        checker.word_list.add("two words")


def test_text_without_capitals_keeps_its_names(found):
    pages = "the boat came in at noon and we all went home. " * 120
    assert found(pages + "then kohnstamm said that we would recieve it.") == [
        ("recieve", "receive")
    ]
    assert [word for word, _ in found("Then kohnstamm said so.")] == ["kohnstamm"]


@pytest.mark.parametrize(
    "above",
    [
        "Title\n~~~~~\n",
        "~~~\n",
        "````````\nTitle\n````````\n",
        "Run::\n\n  teh recieve\n",
        "  x = teh\n  teh\n",
    ],
)
def test_prose_after_plain_text_markup_is_checked(found, above):
    assert found(above + "\nYou will recieve it.", file="notes.txt") == [("recieve", "receive")]


def test_a_word_from_the_texts_own_code_is_doubted_only_if_it_is_near_a_word(found):
    text = "Run `kwonlydefs_recieve`. Then kwonlydefs will recieve the zzqxvlop."
    assert [word for word, _ in found(text)] == ["recieve", "zzqxvlop"]


def test_typos_can_be_turned_off(found):
    checker = build_checker(typos=False)
    assert found("I need your advise. You will recieve it.", checker) == [("advise", "advice")]
