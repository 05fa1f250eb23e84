"""`spell` as a project uses it: folders, settings, words and the commit hook."""

import os
import re
import shlex
import tomllib
from pathlib import Path

import pytest

WRONG = "We will recieve it.\n"
TERMS = "We will frobnicate the list.\n\nThey have a quuxle in the house.\n"


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checked(cli, *arguments):
    findings = cli("spell", *arguments, "--json").json["findings"]
    return sorted({Path(os.path.relpath(finding["file"])).as_posix() for finding in findings})


def words_found(cli, *arguments):
    return [finding["word"] for finding in cli("spell", *arguments, "--json").json["findings"]]


def test_a_folder_includes_code_and_notebooks_and_counts_its_data(cli, write):
    write("a.md", WRONG)
    write("b.py", f"a = 1  # {WRONG}")
    write("c.ipynb", '{"cells": [{"cell_type": "markdown", "source": "We will recieve it."}]}')
    write("d.txt", WRONG + "All is well here, as it was.\n" * 99)
    data = {
        "long.txt": WRONG * 20_000,
        "corpus.txt": WRONG * 200,
        "tokenised.txt": "We will recieve it .\n" * 200,
        "list.txt": "Recieve\n" * 400,
        "data/small.txt": WRONG,
        "table.csv": f"text\n{WRONG}",
        "made.js": f"// @generated\n// {WRONG}",
        "video.ts": b"G\0\xff",
    }
    for name, content in data.items():
        write(name, content)
    write("env/pyvenv.cfg", "")
    write("env/e.py", f"# {WRONG}")
    assert checked(cli, ".") == ["a.md", "b.py", "c.ipynb", "d.txt"]
    err = cli("spell", ".").err
    assert "4 findings in 4 of 4 files" in err and f"Left out {len(data)} data files" in err
    assert checked(cli, "data") == ["data/small.txt"]
    assert checked(cli, "corpus.txt", "a.md") == ["a.md", "corpus.txt"]
    assert checked(cli, "corpus.txt", "a.md", "--skip-data") == ["a.md"]


def test_a_folder_that_is_a_corpus_is_checked(cli, write):
    names = ["set/test/a/1.txt", "set/train/a/2.txt"]
    for name in names:
        write(name, WRONG)
    assert checked(cli, "set") == names


@pytest.mark.parametrize(
    "glob",
    [
        "old",
        "old/",
        "docs/old",
        "./docs/old/*",
        "*/old/*",
        "**/old/**",
        "b.md",
        "x,b.*",
        "{top}/docs/old",
    ],
)
@pytest.mark.parametrize("paths", [".", "docs", "{top}/docs", "docs/a.md docs/old/b.md"])
def test_exclude(cli, write, tmp_path, glob, paths):
    write("docs/a.md", WRONG)
    write("docs/old/b.md", WRONG)
    paths = [path.format(top=tmp_path) for path in paths.split()]
    assert checked(cli, *paths, "--exclude", glob.format(top=tmp_path)) == ["docs/a.md"]


def test_a_hook_passes_when_all_its_files_are_left_out(cli, write):
    write("ngram-tui.toml", 'exclude = ["old/"]\n')
    status, out, err = cli("spell", write("old/a.md", WRONG))
    assert (status, out) == (0, "") and "1 excluded path" in err


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("pyproject.toml", "[tool.ngram-tui]"),
        ("pyproject.toml", "[tool.ngram-tui.spell]"),
        ("ngram-tui.toml", ""),
        ("ngram-tui.toml", "\ufeff[spell]"),
    ],
)
def test_settings_hold_from_any_folder_and_flags_override_them(
    cli, write, monkeypatch, name, heading
):
    settings = 'words = ["Frobnicate"]\nexclude = ["docs/old"]\nsensitivity = 0\n'
    write(f"top/{name}", f"{heading}\n{settings}")
    write("top/docs/pyproject.toml", "not even TOML")
    write("top/docs/old/b.md", WRONG)
    page = write("top/docs/a.md", "We will frobnicate it. I need your advise.")
    assert words_found(cli, "top") == []
    monkeypatch.chdir(page.parent)
    assert words_found(cli, ".", "--sensitivity", 0.5) == ["advise"]


def test_settings_stop_at_the_repository_and_may_name_a_word_list(cli, write):
    write("ngram-tui.toml", 'words = "lists/words.txt"')
    write("lists/words.txt", "recieve\n")
    write("inner/.git/HEAD", "")
    assert words_found(cli, write("docs/a.md", WRONG)) == []
    assert words_found(cli, write("inner/a.md", WRONG)) == ["recieve"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("exlude = []", "Did you mean exclude?"),
        ('sensitivity = "high"', "from 0 to 1"),
        ('typos = "no"', "true or false"),
        ("words = [1]", "a list of words"),
        ("words = [", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(cli, write, settings, message):
    write("ngram-tui.toml", settings)
    status, _, err = cli("spell", write("a.md", WRONG))
    assert status == 2 and "ngram-tui.toml" in err and message in err


def test_terms_are_grouped_and_accepted_into_the_project(cli, write):
    before = '[project]\nname = "a"  # ours\n\n[tool.ngram-tui]\n\n[tool.other]\nb = 1\n'
    settings = write("pyproject.toml", before)
    write("a.md", TERMS + "\n" + WRONG)
    write("b.md", "They recieve it.\n")
    lines = cli("spell", "a.md", "b.md", "--by-word").out.splitlines()
    counts = [" ".join(line.split()[:2]) for line in lines]
    assert counts == ["2 recieve", "1 frobnicate", "1 quuxle"]
    assert len(words_found(cli, ".", "--accept", 2)) == 4
    assert words_found(cli, ".", "--accept", 1) == words_found(cli, ".") == ["recieve"] * 2
    cli("words", "--project", "--add", "quuxle", "--remove", "frobnicate")
    assert tomllib.loads(settings.read_text())["tool"]["ngram-tui"] == {"words": ["quuxle"]}
    assert re.sub(r"(?s)words = \[.*?\]\n", "", settings.read_text()) == before


def test_a_projects_first_word_begins_its_settings(cli, write, monkeypatch):
    write(".git/HEAD", "")
    page = write("docs/a.md", WRONG)
    monkeypatch.chdir(page.parent)
    cli("words", "--project", "--add", "recieve")
    assert Path("../ngram-tui.toml").exists() and cli("spell", page).status == 0


def test_the_hook_knows_the_terms_of_files_that_did_not_change(cli, write):
    hooks = (Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text()
    entry = shlex.split(re.search("entry: ngram-tui spell (.*)", hooks)[1])
    arguments = re.search(r"args: \[(.*)\]", hooks)[1].split(", ")
    things = "list tree file table value number page name record result"
    for thing in things.split():
        write(f"{thing}.md", f"We frobnicate the {thing}. A {thing} is easy to frobnicate twice.\n")
    write("new.md", "They will frobnicate it, and recieve it.\n")
    write("rows.csv", WRONG)
    assert words_found(cli, "new.md") == ["frobnicate", "recieve"]
    assert words_found(cli, *entry, *arguments, "new.md", "rows.csv") == ["recieve"]


def test_typos_are_no_false_alarms_against_a_file_of_confusions(cli, write):
    page = write("a.txt", "I need your advise. We will recieve it.")
    scores = cli("spell", page, "--truth", write("truth.txt", "0:4,"), "--json")
    assert scores.json["f1"] == 1 and "Not scored: 1 finding" in scores.err


@pytest.mark.parametrize("name", ["a.csv", "a.wiki", "script"])
def test_a_file_of_unknown_syntax_is_not_fixed(cli, write, name):
    page = write(name, text := f"#!/bin/sh\n\n{WRONG}")
    assert cli("spell", page, "--fix").status == 1 and page.read_text() == text
