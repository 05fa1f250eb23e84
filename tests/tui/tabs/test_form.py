"""What every tab's form does: long and dropped paths, lists, new data and the history."""

import json
import os
import re
from pathlib import Path

import pytest
from textual import events

from ngram_tui.paths import resolve
from tests.app_driver import using


async def test_a_long_path_shows_its_end(write):
    corpus = write(f"{'deep/' * 12}the-corpus.txt", "a b\n")
    async with using() as user:
        await user.fill("corpus", corpus)
        await user.sees("the-corpus.txt")
        await user.press("escape")
        await user.sees("the-corpus.txt")


@pytest.mark.skipif(os.name == "nt", reason="a backslash is no escape there")
@pytest.mark.parametrize(
    "dropped",
    [r"/a\ b/it\'s.txt ", """'/a b/it'\\''s.txt' """, '"/a b/it\'s.txt"', "file:///a%20b/it's.txt"],
)
def test_a_dropped_path_resolves(dropped):
    assert resolve(dropped) == Path("/a b/it's.txt")


async def test_a_dropped_file_takes_the_place_of_the_path(write):
    first, second = write("my texts/a.txt", "a b\n"), write("my texts/b.txt", "a b c\n")
    async with using() as user:
        user.app.post_message(events.Paste(f"'{first}' "))
        await user.sees("a.txt is filled in")
        await user.press("tab", "end")
        user.app.post_message(events.Paste(f"'{second}' "))
        await user.run()
        await user.sees("3 tokens")


async def test_typing_jumps_in_lists_and_enter_opens_one(write):
    for name in ("apple.txt", "grape.txt", "guava.txt", "kiwi.txt"):
        write(name, "a b\n")
    async with using() as user:
        await user.press("tab", "tab", "tab", "tab", "g")
        assert user.tab.form.values["smoothing"] == "good-turing"
        await user.press("enter", *"wi", "enter")
        assert (user.tab.form.values["smoothing"], user.tab.model) == ("witten-bell", None)
        await user.press("ctrl+o", *"gu", "enter")
        assert user.tab.form.values.typed["corpus"] == "guava.txt"


async def test_new_data_starts_from_the_defaults_and_the_history_has_the_rest(write):
    write("old.txt", "a b\n")
    write("new.txt", "a b c\n")
    async with using() as user:
        await user.fill("order", "2")
        await user.fill("corpus", "old.txt")
        await user.run()
        await user.sees("2-gram model · 2 tokens")
        await user.press("x", "backspace")
        assert user.tab.form.values["order"] == 2, "a slip of the finger loses nothing"
        await user.fill("corpus", "new.txt")
        await user.run()
        await user.sees("3-gram model · 3 tokens")
    async with using() as user:
        await user.press("f9", "space", "down", "space")
        await user.sees("Two runs")
        assert re.search(r"Order +2 +3 ", user.screen), user.screen
        await user.press("escape")
        await user.run("enter")
        await user.sees("2-gram model · 2 tokens", "old.txt")


async def test_a_damaged_history_is_passed_over():
    runs = [7, {"when": "now"}, {"when": "", "action": "run", "typed": [], "result": ""}]
    Path(os.environ["NGRAM_TUI_CONFIG"], "app.json").write_text(json.dumps({"history.Train": runs}))
    async with using() as user:
        await user.press("f9")
        await user.sees("no earlier runs")
