import json
import os
import time
from pathlib import Path

import pytest
from textual.widgets import Input

from ngram_engine import Step
from ngram_tui import jobs
from ngram_tui.tabs.routing import tab_for
from ngram_tui.tabs.screen import TABS
from ngram_tui.widgets.grid_view import GridView
from tests.app_driver import using


async def test_every_view_fits_80x24_and_survives_a_resize():
    async with using() as user:
        for key in TABS.values():
            await user.press(key.lower())
            await user.run()
            await user.sees("✓")
            for setting in user.tab.form.options.values():
                assert len(setting.help) <= 78, setting.name
            for title in user.tab.pages.pages:
                await user.view(title)
                for panel in user.tab.pages.current.query(".panel"):
                    assert len(getattr(panel, "hint", "").replace("`", "")) <= 78, panel
                    if isinstance(panel, GridView) and panel.display:
                        assert not panel.max_scroll_x, user.screen
            await user.press("ctrl+g")
            for field in user.tab.form.query("Field, Button"):
                assert not field.display or field.region in user.app.screen.region
            for field in user.tab.form.query(Input):
                assert field.size.width >= 2 or not field.parent.display
            await user.press("ctrl+g")
        await user.press("f2", "ctrl+n", "+")
        before = user.screen
        await user.pilot.resize_terminal(160, 48)
        await user.sees("order 3 of 3", "Commonest 3-grams", "N_C, the number of 3-grams")
        await user.pilot.resize_terminal(20, 6)
        await user.pilot.resize_terminal(80, 24)
        await user.until(lambda: user.screen == before)


async def test_digits_and_q_are_keys_only_outside_a_field():
    async with using() as user:
        await user.press("2", "3", "1", "tab", *"4q?")
        assert (user.tab.NAME, user.tab.form.values.typed["corpus"]) == ("Train", "4q?")
        await user.press("escape", "?")
        await user.sees("Help: Train", "Tokens in the longest n-gram")
        await user.press("escape", "q")
        assert user.app._exit


async def test_paths_complete_and_can_be_picked(write, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write("texts/[b]old.txt", "a b\n")
    write("texts/new.txt", "a b c\n")
    async with using() as user:
        await user.press("tab", *"~/te")
        await user.sees("~/texts/")
        await user.press("right", "n")
        await user.sees("~/texts/new.txt")
        await user.press("right")
        await user.run("enter")
        await user.sees("3 tokens")
        await user.press("ctrl+o", "/", *"old", "enter")
        await user.sees("›[b]old.txt")
        await user.press("enter")
        await user.run("enter")
        await user.sees("2 tokens")
        await user.press("down")
        assert Path(user.tab.form.values.typed["corpus"]) == Path("texts/new.txt")


async def test_settings_paths_and_theme_are_remembered(write, monkeypatch, tmp_path):
    corpus = write("a/mine.txt", "a b\n")
    async with using() as user:
        await user.fill("corpus", "a/mine.txt")
        await user.fill("unit", "character")
        await user.run()
        await user.press("ctrl+p", *"light and dark")
        await user.sees("Switch between light and dark")
        await user.until(lambda: "Quit" not in user.screen.split("Switch between")[1][:400])
        await user.pilot.pause(0.3)
        await user.press("enter")
        await user.until(lambda: not user.app.current_theme.dark)
    monkeypatch.chdir(tmp_path / "a")
    async with using() as user:
        await user.sees("Corpus mine.txt", "More (1)")
        assert not user.app.current_theme.dark
    corpus.unlink()
    async with using() as user:
        await user.sees("Corpus sample:corpus.txt", "More")


@pytest.mark.parametrize(
    "stored",
    ["{cut", "[]", json.dumps({"theme": "gone", "Train.smoothing": "x", "Train.corpus": "."})],
)
async def test_damaged_preferences_do_not_stop_the_app(stored):
    Path(os.environ["NGRAM_TUI_CONFIG"], "app.json").write_text(stored)
    async with using() as user:
        await user.sees("kneser-ney")


async def test_the_mouse_works():
    async with using() as user:
        await user.pilot.click("#submit")
        await user.sees("✓ 3-gram")
        await user.pilot.click("#views", offset=(9, 0))
        await user.sees("Commonest 2-grams")
        await user.pilot.click("#commonest", offset=(3, 1))
        await user.sees("▲")
        await user.pilot.click("#tabs", offset=(28, 0))
        await user.sees("First rows")


@pytest.mark.parametrize(
    ("name", "content", "tab"),
    [
        ("essay.md", "text", "Spell"),
        ("note.txt", "text", "Spell"),
        ("corpus.txt", "text\n" * 100_000, "Train"),
        ("stream.txt", "<s>\na\n</s>\n", "Train"),
        ("lm.ARPA.gz", "", "Train"),
        ("lm", "Made by a tool.\n\\data\\\nngram 1=3\n", "Train"),
        ("sms", "ham\tsee you\nspam\twin\n" * 3, "Convert"),
        ("export.txt", "label;text\n" + "ham;see you, then\n" * 6, "Convert"),
        ("table.md", "| a | b |\n" * 7, "Spell"),
        ("indented.txt", "\tA paragraph.\n" * 6, "Spell"),
        ("posts.CSV.gz", "", "Convert"),
        ("macros.xlsm", "", "Convert"),
        ("page.html", "<p>text</p>", "Spell"),
        ("lines.txt", "__label__a text", "Convert"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_opens_in_the_tab_that_suits_it(write, name, content, tab):
    assert tab_for(write(name, content)) == tab


def test_a_folder_of_labels_is_for_classify_and_one_of_texts_for_train(write):
    label = write("data/pets/1.txt", "a").parent
    assert (tab_for(label), tab_for(label.parent)) == ("Train", "Classify")


async def test_a_choice_is_listed_and_dialogs_survive_a_tiny_terminal():
    async with using() as user:
        await user.press("tab", "tab", "tab", "tab", "space")
        await user.sees("witten-bell", "laplace")
        await user.press("m", "enter")
        assert user.tab.form.values["smoothing"] == "mle"
        await user.run()
        await user.pilot.resize_terminal(5, 3)
        for key in ("space", "ctrl+s", "ctrl+o", "f1", "ctrl+p"):
            await user.press(key)
            assert user.app.screen is not user.app.main
            await user.press("escape")
        await user.pilot.resize_terminal(80, 24)
        await user.sees("✓ 3-gram")


async def test_a_key_that_can_do_nothing_says_why():
    async with using() as user:
        await user.press("ctrl+s")
        await user.sees("! There is nothing to save yet")
        await user.press("tab")
        assert "nothing to save" not in user.screen


@pytest.mark.parametrize("key", ["f3", "f4", "f5"])
async def test_a_job_is_cancelled_and_can_be_run_again(monkeypatch, key):
    report = jobs.Job.__call__

    def endless(job, step):
        """Holds the engine at its first step."""
        while step.stage != "Starting":
            report(job, Step("Toiling"))
            time.sleep(0.01)

    async with using() as user:
        await user.press(key)
        await user.until(lambda: not jobs.busy())
        with monkeypatch.context() as patch:
            patch.setattr(jobs.Job, "__call__", endless)
            await user.press("ctrl+r")
            await user.sees("Toiling")
            await user.press("escape")
            await user.sees("Cancelled.")
            await user.until(lambda: not jobs.busy())
        await user.run()
        await user.sees("✓")
