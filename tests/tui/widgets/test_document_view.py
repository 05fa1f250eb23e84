from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from ngram_tui.views.plain import printable
from ngram_tui.widgets import wrapping
from ngram_tui.widgets.document_view import marks_among
from ngram_tui.widgets.wrapping import Wrapped


@given(st.text("ab  \n\r\t\0猫😀e\u0301", max_size=80), st.integers(2, 12))
def test_rows_cover_the_text_and_fit(text, width):
    rows = [text[start:stop] for start, stop in pairwise(Wrapped(text, width).starts)]
    assert "".join(rows) == text
    for row in rows:
        shown = row.removesuffix("\n").removesuffix("\r")
        assert row and not {"\n", "\r"} & set(shown)
        assert cell_len(printable(shown.removesuffix(" "))) <= width


def test_rows_break_between_words_where_they_can():
    assert Wrapped("one two three\r\nfour", 7).starts == [0, 8, 15, 19]


@settings(max_examples=400)
@given(*[st.text("ab \n\r猫", max_size=30)] * 4, st.integers(2, 8))
def test_wrapping_after_an_edit_is_the_same_as_wrapping_afresh(
    monkeypatch, head, old, new, tail, width
):
    monkeypatch.setattr(wrapping, "_STRIDE", 2)
    edited, fresh = Wrapped(head + old + tail, width), Wrapped(head + new + tail, width)
    edited.update(fresh.text)
    assert edited.starts == fresh.starts
    rows = range(len(fresh))
    assert [*map(edited.line_opened, rows)] == [*map(fresh.line_opened, rows)]


def test_an_edit_in_a_very_long_line_leaves_the_far_rows_alone():
    old = "猫" * 100_000
    wrapped = Wrapped(old, 10)
    wrapped.update(new := old[:50_000] + "cat" + old[50_000:])
    rows = [new[start:stop] for start, stop in pairwise(wrapped.starts)]
    assert "".join(rows) == new
    assert max(map(cell_len, rows)) == 10
    assert rows[-1] == "猫" * 5


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9))), st.integers(0, 40))
def test_every_mark_that_touches_a_row_is_found(spans, start):
    marks = [(first, first + length, "") for first, length in spans]
    touching = {mark for mark in marks if mark[0] < start + 5 and mark[1] > start}
    assert touching <= set(marks_among(marks)(start, start + 5))
