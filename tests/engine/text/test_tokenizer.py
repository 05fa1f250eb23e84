import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.text.short_text import spell_out
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import UNK, Vocabulary

awkward = st.text("aB1 \t\n.!,'’-\"<s>/\\é\u0301猫。😀\x01\xa0") | st.text(
    st.characters(exclude_categories=["Cs"])
)


def sentences(text, *settings, stream=False):
    joined = " ".join(Tokenizer(*settings).split(text, stream=stream).words())
    return joined.removeprefix("<s> ").removesuffix(" </s>").replace(" </s> <s> ", " | ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, World! It's me.", "hello , world ! | it 's me ."),
        ("I can’t, won't; they're Ann's", "i ca n't , wo n't ; they 're ann 's"),
        ("it 's not , is n't it ?", "it 's not , is n't it ?"),
        ("Dr. J. Smith of the U.S. Army left.", "dr. j. smith of the u.s. army left ."),
        ("Pay 1,000.50 by 10:30 o'clock", "pay 1,000.50 by 10:30 o'clock"),
        ('"Why?" she said. "No." He left.', '" why ? " she said . | " no . " | he left .'),
        ("Wait... what?! So do I. ok", "wait ... what ? ! | so do i . | ok"),
        ("well-known -- see example.com", "well-known -- see example.com"),
        ("the <unk>'s <unk>, <un>", "the <unk> 's <unk> , < un >"),
        ("one\n\n  \ntwo", "one | two"),
        ("我爱猫。你呢", "我 爱 猫 。 | 你 呢"),
        ("किताब पढ़ो", "किताब पढ़ो"),
        (unicodedata.normalize("NFD", "CAFÉ 한글 が"), "café 한글 が"),
    ],
)
def test_prose(text, expected):
    assert sentences(text) == expected


@given(awkward)
def test_whitespace_matches_a_regular_expression(text):
    lines = [re.findall(r"\S+", line, re.ASCII) for line in text.split("\n")]
    words, characters = [], []
    for line in filter(None, lines):
        words += ["<s>", *("\\" + w if re.fullmatch(r"\\*</?s>", w) else w for w in line), "</s>"]
        characters += ["<s>", *(c.replace(" ", "<space>") for c in " ".join(line)), "</s>"]
    assert Tokenizer("whitespace").split(text).words() == words
    assert Tokenizer("whitespace", "character").split(text).words() == characters


@given(awkward)
def test_prose_loses_nothing_and_knows_where_each_token_is(text):
    text = re.sub("</?s>", "<b>", text)  # a marker may be no token
    tokenizer = Tokenizer()
    tokens = tokenizer.split(text)
    starts, stops = map(tokens.character_offsets, (tokens.starts, tokens.stops))
    shape, end = "", 0
    for word, start, stop in zip(tokens.words(), starts, stops, strict=True):
        shape += {"<s>": "(", "</s>": ")"}[word] if start == stop else "w"
        assert start == stop or word == tokenizer.normalise(text[start:stop])
        assert not any(c.isprintable() and c != " " for c in text[end:start])
        end = stop
    assert not any(c.isprintable() and c != " " for c in text[end:])
    assert re.fullmatch(r"(\(w+\))*", shape)


@pytest.mark.parametrize("text", ["a\n" * 50, "! " * 50, "a。" * 50, "! #" * 50, "<s> a\n" * 50])
@pytest.mark.parametrize("name", ["prose", "whitespace"])
@pytest.mark.parametrize("unit", ["word", "character"])
def test_the_densest_texts_fit_the_arrays(text, name, unit):
    for stream in (False, True):
        assert (
            0
            < len(Tokenizer(name, unit).split(text, stream=stream))
            <= 1.5 * len(text.encode()) + 4
        )


def test_characters_of_prose():
    assert sentences("É,\xa0 b\tc. 猫", "prose", "character") == "é , <space> b <space> c . | 猫"


def test_token_streams():
    stream = "<s>\nCan't\n 2 1/2 \n\n</s>\nstray\n<s>\n</s>\n<s>\nend"
    assert Tokenizer("whitespace").split(stream, stream=True).words() == [
        "<s>", "Can't", "2\xa01/2", "</s>", "<s>", "stray", "</s>",
        "<s>", "</s>", "<s>", "end", "</s>",
    ]  # fmt: skip
    assert sentences("<s>\nAb\nc\n</s>", "prose", "character", stream=True) == "a b <space> c"


words = st.lists(st.text("ab猫", min_size=1, max_size=20))


@given(words, words)
def test_vocabulary_matches_a_dictionary(added, asked):
    vocabulary, expected = Vocabulary(room=1), {"<unk>": 0, "<s>": 1, "</s>": 2}
    ids = [expected.setdefault(word, len(expected)) for word in added]
    assert vocabulary.encode(added, add=True).tolist() == ids
    assert vocabulary.encode(asked + added).tolist() == [
        expected.get(w, UNK) for w in asked + added
    ]
    assert vocabulary.words() == list(expected)


@pytest.mark.parametrize("name", ["prose", "whitespace"])
@pytest.mark.parametrize("unit", ["word", "character"])
@pytest.mark.parametrize(
    "marked",
    [
        "<s> the cat </s>\n<s> sat </s>",
        " <s>\tthe cat\t</s> \r\n<s> </s>\nsat </s>\n",
        "<s> <s> the cat </s> </s>\n<s> sat",
        "<s> the cat </s> <s> sat </s>",
        "<s>the cat</s>\n<s></s>\n<s>sat</s>",
    ],
)
def test_lines_may_bring_their_own_markers(name, unit, marked):
    tokenizer = Tokenizer(name, unit)
    tokens = tokenizer.split(marked)
    assert tokens.words() == tokenizer.split("the cat\nsat").words()
    assert len(tokens.line_bounds()) - 1 == len(marked.removesuffix("\n").split("\n"))


@pytest.mark.parametrize(
    "line", ["type </s> to stop", "a </s> <s> b", "<s>struck</s> out", "</s> <s>"]
)
def test_other_markers_are_words(line):
    tokenizer = Tokenizer("whitespace")
    assert tokenizer.join(tokenizer.split(line).words()[1:-1]) == line


@pytest.mark.parametrize("name", ["prose", "whitespace"])
@pytest.mark.parametrize("unit", ["word", "character"])
@given(text=awkward | st.text())
def test_a_short_text_has_the_same_tokens(name, unit, text):
    tokenizer = Tokenizer(name, unit)
    for _ in range(2):  # the second time, each character has its class
        found = [token.decode() for token in spell_out(tokenizer, text).split()]
        assert found == (tokenizer.split(text).words() or ["<s>", "</s>"])
