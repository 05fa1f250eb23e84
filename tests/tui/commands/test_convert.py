import subprocess
import sys
from importlib.resources import files

import pytest

POSTS = files("ngram_data") / "samples" / "posts.csv"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_json_accounts_for_every_row(cli, tmp_path):
    result = cli("convert", POSTS, "--group", "author", "--test-fraction", 0.25, "--json").json
    assert result["train"] == {"cooking": 6, "cycling": 6, "gardening": 6}
    assert result["test"] == {"cooking": 2, "cycling": 2, "gardening": 2}
    assert (result["rows_read"], result["rows_written"], result["skipped"]) == (74, 72, 2)
    assert result["skipped_rows"][0] == {"file": str(POSTS), "line": 19, "reason": "no text"}
    assert (tmp_path / "data/posts/goldtest.csv").is_file()


def test_tables_show_bars_skips_and_the_choice(cli, write):
    path = write("a.csv", "label,text\n[red],see [/b]\n[red],two\n\x1b[2J,three\nx,\n")
    status, out, _ = cli("convert", path, "-o", "out")
    assert status == 0 and "\x1b" not in out
    for part in ("[red]", "█", "no text", "4 read = 3 written + 1 skipped", "label = 'label'"):
        assert part in out


def test_many_labels_do_not_flood_the_screen(cli, write):
    path = write("a.csv", "label,text\n" + "".join(f"c{n % 150},post {n}\n" for n in range(300)))
    out = cli("convert", path).out
    assert "the commonest 100 of 150" in out and len(out.splitlines()) < 120


def test_replacing_needs_force(cli):
    assert cli("convert", POSTS).status == 0
    status, _, err = cli("convert", POSTS)
    assert status == 2 and "--force" in err
    assert cli("convert", POSTS, "--force").status == 0


def test_preview_writes_nothing(cli, tmp_path):
    assert "topic [LABEL]" in cli("convert", POSTS, "--preview").out
    columns = cli("convert", POSTS, "--preview", "--text", 1, "--text", 3, "--json").json["columns"]
    assert [column["role"] for column in columns] == ["text", "label", "text"]
    assert not list(tmp_path.iterdir())


def test_export_to_standard_output(cli):
    status, out, err = cli("convert", POSTS, "-o", "-", "--to", "fasttext")
    assert status == 0 and len(out.splitlines()) == out.count("__label__") == 72
    assert "line 19: no text" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "rawtwitter"),
        (["missing.csv"], "no such file"),
        ([POSTS, POSTS], "both the training and the test"),
        ([POSTS, "--label", "mood"], "2 topic: "),
        ([POSTS, "--test-fraction", 1], "fraction"),
        ([POSTS, "--format", "pdf"], "parquet"),
        ([POSTS, "--separator", "ab"], "one character"),
        ([POSTS, "--to", "xml"], "jsonl"),
        ([POSTS, "-o", "a.xlsx"], "--to"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(cli, tmp_path, arguments, cause):
    status, _, err = cli("convert", *arguments)
    assert status == 2 and cause in err
    assert not list(tmp_path.iterdir())


def test_converting_imports_no_compiler():
    script = (
        "import sys; from ngram_tui.commands.main import run; "
        "sys.exit(run(['convert', sys.argv[1]]) or 'numba' in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, POSTS], capture_output=True).returncode == 0
    )
