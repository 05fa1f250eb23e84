"""Saving a tab's results: choosing what and where, and never losing a file to it."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.console import Console

from ngram_engine.runtime import NgramError, Progress, Step, check_output, write_text
from ngram_tui.paths import is_sample, shorten
from ngram_tui.tabs.base import Tab
from ngram_tui.views.tables import Grid
from ngram_tui.widgets.dialogs import Question
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.grid_rows import raw
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.pages import Report
from ngram_tui.widgets.save_dialog import SaveDialog

_REPORT_WIDTH = 100


def ask_to_save(tab: Tab, then: Callable[[], object] = lambda: None) -> None:
    panels = [panel for page in tab.pages.shown if page.filled for panel in page.query(".panel")]
    shown = [_table_export(p) for p in panels if isinstance(p, GridView) and p.grid.columns]
    shown += [_report_export(p) for p in panels if isinstance(p, Report) and p.display]
    exports = shown + tab.exports() if tab.pages.current.tables_first else tab.exports() + shown
    if exports:
        tab.app.push_screen(SaveDialog(exports), partial(_chosen, tab, then))
    else:
        tab.refuse("There is nothing to save yet. Ctrl+R runs the tab.")


def _report_export(report: Report) -> Export:
    console = Console(width=_REPORT_WIDTH, color_system=None)
    with console.capture() as captured:
        console.print(report.content)
    lines = [line.rstrip() + "\n" for line in captured.get().splitlines()]
    title = f"The panel “{report.title}”, as text"
    return Export(title, f"{report.id}.txt", lambda path, _: write_text(path, lines))


def _table_export(view: GridView) -> Export:
    write = partial(_write_table, view.grid, list(view.order))
    return Export(f"The table “{view.title}”, as CSV", f"{view.id}.csv", write)


def _write_table(grid: Grid, order: list[int], path: Path, progress: Progress) -> None:
    from ngram_engine.datasets import write_csv

    def cells(done: int, index: int) -> list[object]:
        progress(Step("Saving", done, len(order), "rows"))
        return [raw(value) for value in grid.rows[index]]

    write_csv(path, map(cells, range(len(order)), order), [c.title for c in grid.columns])


def _chosen(tab: Tab, then: Callable[[], object], choice: tuple[Export, Path] | None) -> None:
    if not choice:
        return
    export, path = choice
    files = [path / name for name in export.files] or [path]
    own = export.replaces and os.path.realpath(export.replaces) == os.path.realpath(path)
    try:
        if is_sample(path):
            raise NgramError(
                "the bundled samples are read-only.", "Choose another path.", path=path
            )
        for file in files:
            check_output(file, [] if own else tab.inputs)
    except NgramError as error:
        tab.fail(error)
        return

    def saved(_: object) -> str:
        if export.saved:
            export.saved()
        tab.call_later(then)
        return f"Saved {shorten(path)}"

    def write(answer: str | None = "Replace") -> None:
        if answer == "Replace":
            tab.form.clear_error()
            tab.start(partial(export.write, path), saved, writes=True, kernels=False)

    existing = [shorten(file) for file in files if os.path.exists(file)]
    if existing and not own:
        asked = "exists. Replace it?" if len(existing) == 1 else "exist. Replace them?"
        question = f"{', '.join(existing)} {asked}"
        tab.app.push_screen(Question("Save", question, "Cancel", "Replace"), write)
    else:
        write()
