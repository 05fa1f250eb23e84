import codecs
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_data import SAMPLES
from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.building import build_checker
from ngram_engine.spell.correcting.fixing import corrections
from ngram_engine.spell.correcting.review import Review
from ngram_engine.spell.word_list import WordList

TEXT = "You will recieve it.\r\nI need your advise, and you will recieve mine.\r\n"


def text_of(review):
    (draft,) = review.drafts.values()
    return draft.text


def test_accept_and_skip(english):
    review = Review.of_text(TEXT, english)
    review.accept(1, "help")
    review.skip(0)
    assert review.accept_sure() == 1
    assert review.states == ["skipped", "accepted", "accepted"]
    assert text_of(review) == TEXT.replace("advise", "help").replace("recieve mine", "receive mine")


@given(st.lists(st.tuples(st.sampled_from(["accept", "skip"]), st.integers(0, 2)), max_size=8))
def test_undo_retraces_every_step(english, steps):
    review, before = Review.of_text(TEXT, english), []
    for action, index in steps:
        before.append((text_of(review), review.remaining))
        getattr(review, action)(index)
    for _, index in reversed(steps):
        assert review.undo() == index
        assert (text_of(review), review.remaining) == before.pop()
    assert review.undo() is None and not review.unsaved


def test_adding_a_word_settles_all_its_findings_until_undone(write):
    review = Review.open(write("text.txt", TEXT), build_checker())
    review.add_words(0)
    assert review.remaining == 1 and "recieve" in WordList()
    with pytest.raises(NgramError, match="known word"):
        review.add_words(1)
    review.undo()
    assert review.remaining == 3 and "recieve" not in WordList()


def test_saving_keeps_the_encoding_and_spares_a_changed_file(english, write):
    path = write("text.txt", codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"))
    review = Review.open(path, english, "utf-16")
    review.accept(1)
    review.save()
    fixed = TEXT.replace("advise", "advice")
    assert path.read_bytes() == codecs.BOM_UTF16_BE + fixed.encode("utf-16-be")
    path.write_text("newer")
    review.accept(0)
    with pytest.raises(NgramError, match="has changed"):
        review.save()
    assert path.read_text() == "newer"


def test_a_sample_is_never_saved_over(english):
    review = Review.open(SAMPLES / "essay.md", english)
    review.accept(0)
    with pytest.raises(NgramError, match="no file of your own"):
        review.save()


def test_a_fix_spares_a_file_that_changed_during_the_check(english, write):
    path = write("text.txt", TEXT)
    pending = corrections(english, path)
    correction = next(pending)
    path.write_text("newer")
    with pytest.raises(NgramError, match="has changed"):
        correction.apply()
    assert path.read_text() == "newer"


@pytest.mark.parametrize(
    ("text", "chosen", "expected"),
    [
        ("I should\nof gone.", None, "I should\nhave gone."),
        ("> I should\r\n> of gone.", None, "> I should\r\n> have gone."),
        ("I should\nof gone.", "had", "I \nhad gone."),
        ("So I\nshould\nof gone.", "had", "So I\nhad\n gone."),
    ],
)
def test_accepting_a_phrase_keeps_its_line_break(english, text, chosen, expected):
    review = Review.of_text(text, english)
    review.accept(0, chosen)
    assert text_of(review) == expected


@pytest.mark.parametrize(
    ("text", "chosen", "expected"),
    [
        ("You will **r**ecieve it.", None, "You will **r**eceive it."),
        ("I [should](a) of gone.", None, "I [should](a) have gone."),
        ("You will *rec*ieve it.", "get", None),
    ],
)
def test_accepting_a_word_keeps_the_markup_inside_it(english, write, text, chosen, expected):
    review = Review.open(write("a.md", text), english)
    if expected:
        review.accept(0, chosen)
    else:
        with pytest.raises(NgramError, match="markup"):
            review.accept(0, chosen)
    assert text_of(review) == (expected or text)


def test_words_that_are_added_at_once_are_all_kept(tmp_path):
    words = [f"word{letter}" for letter in "abcdefghijkl"]
    with ThreadPoolExecutor(len(words)) as threads:
        list(threads.map(lambda word: WordList(tmp_path / "words.txt").add(word), words))
    assert list(WordList(tmp_path / "words.txt")) == words


def test_one_decision_covers_a_word_in_every_file_but_spares_a_linked_heading(english, write):
    first = write("docs/a.md", "# We recieve\n\nRecieve it. See [it](#we-recieve).\n")
    second, third = (write(f"docs/{name}.md", "We recieve a seperate one.\n") for name in "bc")
    review = Review.open(first.parent, english)
    group = review.groups[0]
    assert (group.word, len(group.indices), group.files) == ("recieve", 4, 3)
    assert review.accept_all(group.indices, "get") == 1
    third.write_text("newer")
    with pytest.raises(NgramError, match=r"c\.md: this file has changed"):
        review.save()
    assert first.read_text() == "# We recieve\n\nGet it. See [it](#we-recieve).\n"
    assert (second.read_text(), third.read_text()) == ("We get a seperate one.\n", "newer")
