"""The app on a pseudo-terminal: its first frame, its jobs, stopping them, and very long results."""

import asyncio
import os
import random
import shutil
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager
from statistics import median

import psutil
from textual.app import App
from textual.widgets import DataTable, TextArea

from ngram_data import SAMPLES
from ngram_tui.preferences import Preferences
from ngram_tui.views.tables import Column, Grid
from ngram_tui.widgets.document_view import DocumentView, marks_among
from ngram_tui.widgets.grid_view import GridView
from tests.benchmarks.large_corpus import large_corpora
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table
from tests.shared_data import CORPORA
from tests.terminal import CTRL_Q, CTRL_R, ESC, F2, F3, F4, F5, Terminal

FOLDER = SCRATCH / "app"
DATASET = FOLDER / "data" / "posts"  # where the table is converted to by default
SIZE = 160, 48
LONG = 100_000  # rows of a table, and findings in a document
MOMENTS = 0.15, 0.5, 0.8  # shares of a job, at which it is stopped
BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("Quit")
Bare().run()
"""
KEYS = {"Train": F2, "Classify": F3, "Convert": F4, "Spell": F5}


def made(name, lines):
    if not (path := FOLDER / name).exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines), "utf-8")
    return path


def long_document():
    """10 MB of the sample corpus's words, with a typo on each of its 100,000 lines."""
    words = (SAMPLES / "corpus.txt").read_text("utf-8").lower().split()
    words, chance = [word for word in words if word.isalpha()], random.Random(0)
    typos = ["recieve", "beleive", "seperate", "definately", "occured", "untill", "wierd"]

    def line():
        start = chance.randrange(len(words) - 20)
        return " ".join([*words[start : start + 18], chance.choice(typos)]) + ".\n"

    return made("long.md", (line() for _ in range(LONG)))


def long_table():
    chance = random.Random(0)
    rows = (
        f"user{(author := chance.randrange(10_000))},{'ab'[author % 2]},post {n} {'word ' * 12}\n"
        for n in range(1_000_000)
    )
    return made("posts.csv", ["author,label,text\n", *rows])


def newsgroups():
    if not (folder := FOLDER / "20news-bydate").exists():
        with tarfile.open(CORPORA / "20news-bydate.tar.xz") as archive:
            archive.extractall(FOLDER, filter="data")
    return folder / "20news-bydate-train", folder / "20news-bydate-test"


def largest_jobs():
    """By tab: what the job is, the form's values, and the same as a command."""
    corpus, (train, test), posts = large_corpora()[0], newsgroups(), long_table()
    model = FOLDER / "model.ngram"
    return {
        "Train": (
            "5-gram, large corpus",
            {"corpus": corpus, "test": "", "order": 5, "tokenizer": "whitespace"},
            ["train", corpus, "-n", 5, "--tokenizer", "whitespace", "-o", model],
        ),
        "Classify": (
            "20 Newsgroups",
            {"data": train, "test": test, "encoding": "latin-1"},
            ["classify", train, "--test", test, "--encoding", "latin-1"],
        ),
        "Convert": (
            "1M rows by 10,000 authors",
            {"train": posts, "group": "author"},
            ["convert", posts, "--group", "author", "-o", DATASET],
        ),
        "Spell": (
            "10 MB, 100,000 typos",
            {"text": long_document(), "truth": ""},
            ["spell", long_document()],
        ),
    }


@contextmanager
def opened(tab, values):
    """The app, warmed up, with a tab's form filled in as the last run would have left it."""
    shutil.rmtree(DATASET, ignore_errors=True)
    with private_settings():
        Preferences().update({f"{tab}.{name}": str(value) for name, value in values.items()})
        with Terminal(NGRAM_TUI, size=SIZE, cwd=FOLDER) as terminal:
            terminal.wait_for("Quit")
            terminal.send(KEYS[tab])
            until_idle(terminal, 0.3)
            yield terminal


@contextmanager
def private_settings():
    before = os.environ.copy()
    with tempfile.TemporaryDirectory() as os.environ["NGRAM_TUI_CONFIG"]:
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


def until_idle(terminal, window=0.05):
    """The seconds until the program stops using the processor."""
    process, began = psutil.Process(terminal.child.pid), time.perf_counter()
    while True:
        start, used = time.perf_counter(), sum(process.cpu_times()[:2])
        terminal.watch(window)
        if sum(process.cpu_times()[:2]) - used < window / 4:
            return start - began


def first_frames():
    commands = {
        "A bare Textual app": [sys.executable, "-c", BARE],
        "`ngram-tui`": [NGRAM_TUI],
        "`ngram-tui essay.md`": [NGRAM_TUI, SAMPLES / "essay.md"],
    }
    seconds = {name: [] for name in commands}
    with private_settings():
        for _ in range(9):
            for name, command in commands.items():
                began = time.perf_counter()
                with Terminal(*command) as terminal:
                    terminal.child.expect_exact(b"Quit")
                    seconds[name].append(time.perf_counter() - began)
    bare, *_ = medians = [median(times) for times in seconds.values()]
    rows = [(n, f"{t:.3f} s", f"{t / bare:.2f}") for n, t in zip(commands, medians, strict=True)]
    return table(["First frame", "Time", "Ratio"], rows)


def job_row(tab, what, values, command):
    shutil.rmtree(DATASET, ignore_errors=True)
    headless = measure(NGRAM_TUI, *command, repeat=1, keep_output=False).seconds
    said, idle, gone = [], [], []
    with opened(tab, values) as terminal:
        terminal.send(CTRL_R)
        whole = terminal.wait_for("✓")
    for moment in MOMENTS:
        with opened(tab, values) as terminal:
            terminal.send(CTRL_R)
            terminal.watch(whole * moment)
            terminal.send(ESC)
            said.append(terminal.wait_for("Cancelled", "✓"))
            idle.append(said[-1] + until_idle(terminal))
            shutil.rmtree(DATASET, ignore_errors=True)
            terminal.send(CTRL_R)
            terminal.watch(whole * moment)
            terminal.send(CTRL_Q)
            gone.append(terminal.wait_for_exit())
    times = whole, headless, max(said), max(idle), max(gone)
    return f"{tab}: {what}", *(f"{seconds:.2f} s" for seconds in times)


def jobs(tabs=KEYS):
    headings = ["Job", "In the tab", "As a command", "Esc: shown", "Esc: work stopped", "Quit"]
    return table(headings, [job_row(tab, *largest_jobs()[tab]) for tab in tabs])


def keys_in_a_long_review():
    def repeated(key, expected):
        times = []
        for press in range(1, 21):
            terminal.send(key)
            times.append(terminal.wait_for(expected(press)))
        return median(times)

    def once(keys, expected):
        until_idle(terminal)
        terminal.send(keys)
        return terminal.wait_for(expected)

    with opened("Spell", largest_jobs()["Spell"][1]) as terminal:
        once(CTRL_R, " 1 of 10")
        total = terminal.text.split(" 1 of ")[1].split()[0]
        count = int(total.replace(",", ""))
        rows = [
            ("Next finding", repeated("j", lambda n: f" {n + 1} of {total} ")),
            ("Accept", repeated("a", lambda n: f"{count - n:,} of {total} left")),
            ("Last finding", once("G", f" {total} of {total} ")),
            ("Sort", once("s", f" 1 of {total} ")),
            ("Filter", once("/wierd\r", "/wierd 1 of")),
        ]
    return table([f"A key, among {total} findings", "Until drawn"], _in_milliseconds(rows))


def _in_milliseconds(rows):
    return [(name, *(f"{s * 1000:,.0f} ms" for s in seconds)) for name, *seconds in rows]


async def until_drawn(widget, fill):
    app = App()
    async with app.run_test(size=SIZE) as pilot:
        await app.mount(widget)
        await pilot.pause()
        began = time.perf_counter()
        fill(widget)
        await pilot.pause(0)
        app.export_screenshot()
        return time.perf_counter() - began


def opening():
    text = long_document().read_text("utf-8")
    marks = marks_among((at, at + 7, "underline") for at in range(0, len(text), len(text) // LONG))
    rows = [(number, line[:20], line[20:60]) for number, line in enumerate(text.splitlines())]
    grid = Grid([Column("Line", ","), Column("Start"), Column("Rest")], rows)

    def fill_table(view):
        view.add_columns("Line", "Start", "Rest")
        view.add_rows(rows)

    def seconds(widget, fill):
        return asyncio.run(until_drawn(widget, fill))

    times = [
        (
            "10 MB with 100,000 marks",
            seconds(DocumentView("", "text", numbered=True), lambda view: view.show(text, marks)),
            seconds(TextArea(), lambda view: view.load_text(text)),
        ),
        (
            "100,000 rows",
            seconds(GridView("", "table"), lambda view: view.show(grid)),
            seconds(DataTable(), fill_table),
        ),
    ]
    headings = ["Opening", "The app's view", "Textual's `TextArea`, `DataTable`"]
    return table(headings, _in_milliseconds(times))


def run():
    return "\n\n".join([first_frames(), jobs(), opening(), keys_in_a_long_review()])
