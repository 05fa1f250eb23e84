import re
import textwrap
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_data import SAMPLES
from ngram_engine import Sentences
from ngram_engine.spell.building import build_checker

PARAGRAPH = (
    "I need your advise about the boat. You will recieve the survey, but I do not know weather "
    "to wait. The hull is in better shape then I feared, and that maybe the only good news."
)
SCRAPS = [
    *("recieve", "Teh", "your advise", "it’s own", "should of", "well-knwon", "e\u0301", "İ", "😀"),
    *(" ", " ", " ", "\n", "\r\n", "\r", "\t", "\u2028", "\x0c", ". ", "'", "n't", "-", "_", "*"),
    *("`", "```", "> ", "# ", "<s>", "</s>", "<b>", "[", "](", ")", "    ", "\ufeff", "中", "\\"),
    *("::", ".. ", "note", "{", "}", "$", "%", "\\emph", "/*", '"""', "&amp;", "<!", "+-+", "|"),
]


@pytest.mark.parametrize("tokenizer", ["prose", "whitespace"])
@given(
    st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join),
    st.sampled_from([16, 1 << 18]),
    st.sampled_from(["", "a.md", "a.html", "a.rst", "a.tex", "a.org", "a.py", "a.c"]),
)
def test_a_finding_is_exactly_where_it_says(monkeypatch, tokenizer, text, piece, file):
    monkeypatch.setattr("ngram_engine.spell.documents.pieces.PIECE", piece)
    done = 0
    for finding in build_checker(tokenizer=tokenizer).check(text, file=file):
        before = re.split(r"\r\n|\r|\n", text[: finding.start])
        assert (finding.line, finding.column) == (len(before), len(before[-1]) + 1)
        written = text[finding.start : finding.end]
        assert done <= finding.start and (written[0], written[-1]) == (
            finding.word[0],
            finding.word[-1],
        )
        assert written == finding.word or not finding.sure
        done = finding.end


def test_a_part_of_a_word_with_decomposed_accents_is_placed_exactly():
    checker = build_checker(train=Sentences(["übermorgen kaufen wir grüne kleine häuser"] * 9))
    text = "gru\u0308ne-kliene ha\u0308user"
    assert [text[f.start : f.end] for f in checker.check(text)] == ["kliene"]


@pytest.mark.parametrize("width", [9, 20, 33, 72])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\n> "])
def test_wrapping_changes_nothing(english, width, end):
    wrapped = end.join(textwrap.wrap(PARAGRAPH, width))
    expected, actual = (
        [(f.word, f.suggestion, f.location, f.confidence) for f in english.check(text)]
        for text in (PARAGRAPH, wrapped)
    )
    assert actual == expected and len(expected) == 5


def test_findings_do_not_depend_on_how_a_file_is_cut(english, write, monkeypatch):
    path = write("essay.md", (SAMPLES / "essay.md").read_text().replace("\n", "\r\n") * 3)
    whole = list(english.check_files(path))
    monkeypatch.setattr("ngram_engine.spell.documents.pieces.PIECE", 400)
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 7)
    assert list(english.check_files(path)) == whole != []


def test_files_checked_together_do_not_touch(english, write):
    texts = ["```\nan open fence", "I need your", "", "advise. You will recieve it.", "<s>\nteh\n"]
    paths = [write(f"{number}.md", text) for number, text in enumerate(texts)]
    apart = [finding for path in paths for finding in english.check_files(path)]
    together = english.check_files(paths)  # counted together, so confidences differ
    assert [replace(f, confidence=0) for f in together] == [replace(f, confidence=0) for f in apart]
    assert apart


@pytest.mark.parametrize("separator", ["\n\n", " "], ids=["paragraphs", "one line"])
def test_memory_does_not_grow_with_the_text(english, write, monkeypatch, separator):
    monkeypatch.setattr("ngram_engine.spell.documents.pieces.PIECE", 1 << 13)
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 1 << 13)
    monkeypatch.setattr("ngram_engine.spell.checker.map_parts", map)
    monkeypatch.setattr("ngram_engine.spell.checker._ROUND", 2)

    def peak(copies):
        path = write("long.txt", (PARAGRAPH + separator) * copies)
        tracemalloc.start()
        assert sum(1 for _ in english.check_files(path)) == 5 * copies
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    # One of the runs may also build the model's index, which is of a fixed size.
    assert min(peak(1500), peak(1500)) < 1.5 * peak(200)


@pytest.mark.parametrize(
    ("file", "markup"),
    [
        ("a.md", "[Teh guide], [teh guide][] and [it][teh guide].\n\n[teh guide]: /a"),
        ("a.md", "---\ntitle: Teh post\n\ntags: [seperate]\n---"),
        ("a.md", "+++\r\ntitle = 'a seperate post'\r\n+++"),
        ("a.md", "See [[a seperate page]], {{ a | seperate }} and {% if seperate %}."),
        ("a.md", "So $a + teh + b$ and\n\n$$\na\n- seperate\n$$"),
        ("a.md", 'He wrote "a seperate [sic] room" and "I should of (sic)".'),
        ("a.tex", "\\begin{verbatim}\nteh\n\n```\nseperate\n\\end{verbatim}"),
        ("a.tex", "\\begin{equation} teh \\end{equation}\n\\verb|a teh b| \\cite{a, teh, b}"),
        ("a.rst", "See |seperate| and |teh other|_."),
    ],
)
def test_markup_is_not_prose(found, file, markup):
    assert found(markup + "\n\nYou will recieve it.", file=file) == [("recieve", "receive")]


@pytest.mark.parametrize(
    "text",
    [
        "---\nYou will recieve it.\n\n---\n",
        "---\nNote: you will recieve it.\n",
        "Pay $5 and you will recieve $6.",
        "|You will recieve it|now|",
        "[You will recieve it] now.\n\n[other]: /a",
    ],
)
def test_what_only_looks_like_markup_is_prose(found, text):
    assert found(text) == [("recieve", "receive")]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("It was coarse\n- but we recieve it.", 0),
        ("> It was coarse\r\n> - but we recieve it.\r\n\r\nMore.", 0),
        ("Note:\n- we recieve it", 1),
        ("Notes\n- we recieve it\n  at last\n- we send it", 1),
        ("Notes\n- we recieve it\n\n- we send it", 1),
    ],
)
def test_a_wrapped_dash_is_told_from_a_list(english, text, sentence):
    assert english.check(text)[-1].sentence == sentence
