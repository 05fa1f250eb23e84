from hypothesis import given
from hypothesis import strategies as st

from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.grid_layout import GridLayout, Look

COLUMNS = [Column("Name"), Column("Count", ","), Column("Note")]


@given(st.integers(1, 90), st.integers(0, 10**9), st.integers(0, 90), st.integers(30, 200))
def test_a_row_and_its_bar_fit_and_the_number_is_whole(name, count, note, room):
    row = "猫" * name, count, "n" * note
    layout = GridLayout(Grid(COLUMNS, [row]), Look(bars=("Count",), optional=("Note",)))
    layout.fit(room)
    assert layout.widths[1] >= len(f"{count:,}")
    assert layout.edges[-1] - 1 + layout.bar(0, row).cell_len <= room


def test_bars_are_in_proportion_and_infinity_fills_one():
    rows = [("a", value, "") for value in (0, 5, 10, float("inf"))]
    layout = GridLayout(Grid(COLUMNS, rows), Look(bars=("Count",)))
    layout.fit(200)
    whole = layout.bar_width
    assert [len(layout.bar(0, row)) for row in rows] == [0, whole / 2, whole, whole]
