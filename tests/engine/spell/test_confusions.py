from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.confusions.sets import ConfusionSet, built_in_confusions, read_confusions
from ngram_engine.spell.documents.words import Words

SETS = [("advice", "advise"), ("its", "it's"), ("maybe", "may be"), ("café", "cafe", "caff")]
CLEAN = "advice:advise\nits:it's\nmaybe:may be\ncafé:cafe:caff\n"


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(":", mark) for mark in (":", ",", ";", "\t", " , ", ";  ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,\n", " # why\n")),
        *(top + CLEAN for top in ("\ufeff", "sep=;\n", "My list\n\n", "Word 1,Word 2\n")),
        *(top + CLEAN for top in ("wrong,right\n", "Words I confuse, 2024\n", "My list,,\n")),
        CLEAN.upper(),
        CLEAN.replace("é", "e\u0301").replace("'", "’").replace(" ", "\u00a0"),
        '"' + CLEAN.replace(":", '","').replace("\n", '"\n"')[:-1],
        CLEAN.rstrip(),
        CLEAN + CLEAN,
    ],
)
def test_a_list_as_people_save_it(write, text):
    assert [each.members for each in read_confusions(write("SETS.CSV", text))] == SETS


def test_languagetool_format(write):
    text = "# sets\nsail; sale; 1000;  # p=0.9, r=0.4\nof -> off; 10\nale|a drink; ail|hurt; 1e3\n"
    sets = read_confusions(write("sets.txt", text))
    assert [each.name for each in sets] == ["sail:sale", "of -> off", "ale:ail"]
    assert sets[1].doubted == ("of",)


def test_the_real_languagetool_list(corpora):
    path = corpora / "confusions" / "languagetool-en.txt"
    lines = [line for line in path.read_text("utf-8").splitlines() if line[:1].isalpha()]
    sets = read_confusions(path)
    assert {len(each.members) for each in sets} == {2}
    assert 0.98 * len(lines) < len(sets) <= len(lines)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("", None),
        ("advice advise\n", 1),
        ("a:b\nlonely\n", 2),
        ("a:b\n" + "x " * 9 + ":y\n", 2),
        ("a:b\n" + "x" * 200_000 + ":y\n", 2),
        (",".join(f"w{n}x" for n in range(99)), 1),
    ],
    ids=["empty", "spaces", "one word", "long phrase", "long word", "large set"],
)
def test_what_is_no_list_is_refused_with_its_line(write, text, line):
    with pytest.raises(NgramError) as refusal:
        read_confusions(path := write("sets.txt", text))
    assert (refusal.value.path, refusal.value.line) == (path, line)


@given(st.lists(st.sampled_from([*"ab1.'\" #|:;,\t\n\r\x85é", "->", "<s>", "</s>", "n't"])))
def test_any_text_gives_sound_sets_or_an_error(write, parts):
    with suppress(NgramError):
        for each in read_confusions(write("sets.txt", "".join(parts))):
            assert len(set(each.members)) == len(each.members) > 1
            assert all(word and word == " ".join(word.split()) for word in each.members)


def test_the_built_in_sets_are_many_and_distinct():
    sets = built_in_confusions()
    assert len({frozenset(each.members) for each in sets}) == len(sets) >= 150


@given(st.lists(st.sampled_from(["may", "be", "maybe", "bee", "it", "'s", "its", "x"]), min_size=1))
def test_occurrences_match_a_scan_from_the_left(tokens):
    sets = [("maybe", "may be"), ("be", "bee"), ("its", "it's")]
    spellings = sorted(set(tokens))
    words = Words.of_tokens(list(map(spellings.index, tokens)), spellings)
    text, members = [words.spellings[type_] for type_ in words.types], sum(sets, ())
    expected, at = [], 0
    while at < len(text):
        size = 2 if " ".join(text[at : at + 2]) == "may be" else 1
        if (phrase := " ".join(text[at : at + size])) in members:
            expected.append((at, at + size, phrase))
        at += size
    choices, _ = Confusables(map(ConfusionSet, sets)).find(words)
    written = [choices.phrases[option] for option in choices.options[choices.bounds[:-1]]]
    assert list(zip(choices.starts, choices.stops, written, strict=True)) == expected
