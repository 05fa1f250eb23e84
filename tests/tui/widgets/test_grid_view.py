import math
from collections.abc import Sequence

from rich.text import Text
from textual.app import App

from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.grid_rows import arrange
from ngram_tui.widgets.grid_view import GridView

COLUMNS = [Column("Word"), Column("Count", ",")]


def test_sorting_puts_blanks_last_and_filters_need_every_word():
    rows = [("b x", 10), (Text("A"), None), ("c X", 9), ("d", math.nan), ("e", 1200), ("f", 0)]
    grid = Grid(COLUMNS, rows)
    assert arrange(grid, "", 0, False) == [1, 0, 2, 3, 4, 5]
    assert arrange(grid, "", 1, False) == [5, 2, 0, 4, 1, 3]
    assert arrange(grid, "", 1, True) == [4, 0, 2, 5, 1, 3]
    assert arrange(grid, "x C", None, False) == [2]
    assert arrange(grid, "1,2", None, False) == [4]
    assert arrange(grid, "f 0", None, False) == [5]


class Rows(Sequence):
    made = 0

    def __len__(self):
        return 100_000

    def __getitem__(self, index):
        self.made += 1
        return f"[/b]猫{index}", 10**12 if index == 99_998 else index % 1000


async def test_a_long_table_makes_few_rows_and_never_cuts_a_number():
    app, view, rows = App(), GridView("Title", "table"), Rows()

    async def shows(text):
        for _ in range(500):
            await pilot.pause(0.02)
            if any(text in view.render_line(y).text for y in range(view.size.height)):
                return True
        return False

    async with app.run_test(size=(40, 10)) as pilot:
        await app.mount(view)
        view.focus().show(Grid(COLUMNS, rows))
        await pilot.press("G")
        assert await shows("›[/b]猫99999") and await shows("1,000,000,000,000")
        assert rows.made < 2000
        await pilot.press("right", "s", "s")
        assert await shows("›[/b]猫99998")
        await pilot.press("slash", *"77777")
        assert await shows("›[/b]猫77777")
        assert view.row == 77_777
