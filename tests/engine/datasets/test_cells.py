import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine.datasets.collect.posts import EVERYDAY, MAY_COMPOSE
from ngram_engine.datasets.tables.cells import Cells
from ngram_engine.datasets.tables.numbering import Numbering

TEXTS = st.lists(st.text("ab  \t\n\x1f\x85\xa0\u2003\u3000à「😀", max_size=30), max_size=20)


@given(TEXTS, st.sampled_from("\0 §"))
def test_cells_behave_as_their_strings_do(texts, gap):
    cells = Cells.of(texts, gap)
    assert list(cells) == texts
    assert list(cells.stripped()) == [text.strip() for text in texts]
    assert cells.holding(b"a\n").tolist() == [i for i, t in enumerate(texts) if {*t} & {*"a\n"}]
    lines, _ = cells[np.arange(len(texts))[::-1]].as_lines()
    assert bytes(lines).decode() == "".join(text + "\n" for text in reversed(texts))


def test_hashes_tell_near_texts_apart_wherever_they_lie():
    letters = "aAbq!1"
    texts = [
        f"1234567{a}1234567{b}1234567{c}"[:size]
        for a in letters
        for b in letters
        for c in letters
        for size in range(25)
    ]
    texts += [f"post {n}" for n in range(50_000)]
    hashes = Cells.of(texts).hashes().tolist()
    assert len(set(hashes)) == len(set(texts)) == len(set(zip(texts, hashes, strict=True)))
    assert Cells.of(["post 49999"], ",").hashes()[0] == hashes[-1]


@given(
    st.lists(
        st.lists(
            st.builds(
                "{:x<{}}{}".format,
                st.just(""),
                st.sampled_from([0, 7, 8, 63, 70]),
                st.text("aAb", max_size=2),
            )
        )
    )
)
def test_numbering_is_exact_however_slots_collide(tiny_blocks, columns):
    numbering = Numbering(str.lower)
    for column in columns:
        numbers = numbering.of(Cells.of(column))
        assert [numbering.names[number] for number in numbers] == list(map(str.lower, column))
    assert len(set(numbering.names)) == len(numbering.names)


def test_no_text_that_could_compose_is_passed_over():
    characters = [chr(code) for code in (*range(0xD800), *range(0xE000, 0x30000))]
    pairs = (unicodedata.decomposition(c).split() for c in characters)
    changing = {chr(int(pair[1], 16)) for pair in pairs if len(pair) == 2 and pair[0][0] != "<"}
    changing |= {
        c for c in characters if unicodedata.combining(c) or not unicodedata.is_normalized("NFC", c)
    }
    assert len(Cells.of(list(changing)).holding(MAY_COMPOSE, EVERYDAY)) == len(changing)
    assert Cells.of(["é", "‐’", "😀я猫", "\u2028"]).holding(MAY_COMPOSE, EVERYDAY).tolist() == [3]
