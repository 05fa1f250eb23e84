import re
import subprocess
import sys

import pytest

from tests.terminal import CTRL_Q, CTRL_R, ESC, F3, F4, F5, NGRAM_TUI, Terminal

on_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


@on_a_terminal
def test_the_installed_command_runs_all_four_samples_and_leaves_nothing(tmp_path):
    with Terminal(NGRAM_TUI, cwd=tmp_path) as terminal:
        terminal.wait_for("trains on the corpus")
        terminal.send("\t\t\t2\r")  # in one burst
        terminal.wait_for("✓ 2-gram model")
        for key, result in ((F3, "✓ Accuracy"), (F4, "rows written"), (F5, "findings")):
            terminal.send(key + CTRL_R)
            terminal.wait_for(result)
        terminal.send("1")
        terminal.wait_for("Good-Turing table")
        terminal.send("q")
        terminal.wait_for_exit()
        assert terminal.child.exitstatus == 0
        assert b"\x1b[?1049l" in terminal.output, "the terminal's own screen is back"
    assert not list(tmp_path.iterdir())


@on_a_terminal
def test_no_color_sends_no_colours_and_marks_findings_all_the_same(write):
    letter = write("letter.md", "We beleive it, and recieve it.\n")
    with Terminal(NGRAM_TUI, letter, NO_COLOR="1") as terminal:
        terminal.wait_for("2 findings")
        terminal.wait_for("beleive: typo")
        terminal.wait_for("We beleive")
        terminal.watch(0.3)
        row = next(y for y, line in enumerate(terminal.screen.display) if "We beleive" in line)
        line, cells = terminal.screen.display[row], terminal.screen.buffer[row]
        assert cells[line.index("beleive")].reverse
        assert cells[line.index("recieve")].underscore
        assert not cells[line.index("and")].underscore
        assert not re.search(rb"\x1b\[(\d+;)*([349][0-8]|10\d)[;m]", terminal.output)
        terminal.send("\x06")
        terminal.wait_for("to check")
        terminal.send(ESC)
        terminal.wait_for("a accept")
        terminal.send(CTRL_Q)
        terminal.wait_for_exit()


FIRST_FRAME = """
import asyncio, sys
from ngram_tui import app, jobs
from ngram_tui.commands import main

jobs.Runner.warm_up = lambda *_: None

async def look():
    async with app.NgramApp().run_test() as pilot:
        await pilot.press("2", "4")
        assert list(pilot.app.main.tabs) == ["Train", "Classify", "Spell"]

asyncio.run(look())
print(sorted({"numba", "numpy", "sklearn"} & set(sys.modules)))
"""


def test_the_first_frame_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-c", FIRST_FRAME], capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr


def test_without_a_terminal_the_app_says_so(cli):
    outcome = cli()
    assert outcome.status == 2
    assert "needs a terminal" in outcome.err
