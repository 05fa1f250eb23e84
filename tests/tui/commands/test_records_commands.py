import csv
import io
import json
import sys

import pytest

from ngram_data import SAMPLES
from ngram_tui.commands.main import run
from ngram_tui.views.records import confidence_text

POSTS, HELD_OUT = SAMPLES / "posts.csv", SAMPLES / "heldout.txt"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    assert not run(["train", str(SAMPLES / "corpus.txt"), "-o", str(folder / "a.ngram")])
    assert not run(["train", str(HELD_OUT), "-o", str(folder / "b.ngram")])
    assert not run(["classify", str(POSTS), "--save", str(folder / "c.classifier")])
    return folder


@pytest.fixture
def cli(cli, saved, capsys, monkeypatch):
    capsys.readouterr()
    monkeypatch.chdir(saved)
    return cli


def test_score_says_how_many_rows_were_kept(cli, tmp_path):
    command = "score", "a.ngram", POSTS, "--against", "b.ngram", "--best", "50%"
    assert "Kept 37 of 74 rows" in cli(*command, "-o", tmp_path / "out.xlsx").out
    found = cli(*command, "-o", tmp_path / "out.csv", "--json").json
    assert (found["rows"], found["kept"], found["left_out"]) == (74, 37, [])
    status, out, err = cli(*command)
    assert status == 0 and "Kept 37 of 74" in err
    assert out == (tmp_path / "out.csv").read_text("utf-8-sig")


def test_lines_of_plain_text_are_selected_as_lines(cli):
    lines = HELD_OUT.read_text("utf-8").splitlines()
    scored = cli("score", "a.ngram", HELD_OUT, "--against", "b.ngram").out.splitlines()
    rows = [line.split("\t", 5) for line in scored]
    assert [row[5] for row in rows] == lines
    best = sorted((float(row[4]), at) for at, row in enumerate(rows) if row[4] != "-")[:3]
    out = cli("score", "a.ngram", HELD_OUT, "--against", "b.ngram", "--best", 3).out
    assert out.splitlines() == [lines[at] for at in sorted(at for _, at in best)]


def test_a_stream_is_known_by_its_content_and_can_be_read_twice(cli, monkeypatch):
    content = b'{"id": 1, "text": "zzz qqq"}\n{"id":\n{"id": 3, "text": "the"}\n'
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
    status, out, err = cli("score", "a.ngram", "-", "--best", "1", "-o", "-")
    assert status == 0 and json.loads(out)["id"] == 3
    assert "standard input, line 2: not valid JSON" in err and "/tmp" not in err


def test_predict_labels_each_row(cli, tmp_path):
    printed = [line.split("\t") for line in cli("predict", "c.classifier", POSTS).out.splitlines()]
    assert len(printed) == 74 and printed[0][2] == f"{POSTS}:2"
    assert "gardening" in cli("predict", "c.classifier", POSTS, "-o", tmp_path / "out.tsv").out
    rows = list(csv.DictReader(io.StringIO(cli("predict", "c.classifier", POSTS, "--top", 2).out)))
    assert [row["predicted"] for row in rows] == [label for label, _, _ in printed]
    assert list(rows[0])[2:] == ["text", "predicted", "confidence", "predicted_2", "confidence_2"]
    assert len(cli("predict", "c.classifier", POSTS, "--format", "text").out.splitlines()) == 1


def test_a_second_run_says_what_it_skipped(cli, write, tmp_path):
    for name in "ab":
        write(f"in/{name}.csv", POSTS.read_bytes())
    command = (
        "predict",
        "c.classifier",
        tmp_path / "in",
        "--keep",
        "cooking",
        "-o",
        tmp_path / "out",
    )
    assert "of 148 rows" in cli(*command).out
    assert "skipped 2" in cli(*command).out


def test_sure_confidences_still_differ():
    shown = list(map(confidence_text, [0.5, 0.9512345, 0.999991234, 0.999991235, 1]))
    assert shown[:4] == ["0.5000", "0.95123", "0.999991234", "0.999991235"] and float(shown[4]) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--best", "130%"], "--best takes a share"),
        (["-o", "out.pdf"], "--to"),
        (["-o", "-", "--json"], "standard output"),
        (["--per-token", "-o", "out.csv"], "--per-token"),
        (["--text", "nope", "-o", "out.csv"], "no column 'nope'"),
    ],
)
def test_bad_usage_names_the_cause(cli, saved, arguments, cause):
    status, _, err = cli("score", "a.ngram", POSTS, *arguments)
    assert status == 2 and cause in err and not list(saved.glob("out*"))


def test_keep_passes_on_lines_or_names_files(cli):
    rows = [
        row.split("\t")
        for row in cli("predict", "c.classifier", HELD_OUT, "--per-line").out.splitlines()
    ]
    kept = cli("predict", "c.classifier", HELD_OUT, "--per-line", "--keep", rows[0][0]).out
    assert kept.splitlines() == [text for label, _, text in rows if label == rows[0][0]]
    label = cli("predict", "c.classifier", HELD_OUT).out.split("\t")[0]
    out = cli("predict", "c.classifier", HELD_OUT, "--keep", label).out
    assert out.startswith(f"file\tpredicted\tconfidence\n{HELD_OUT}\t{label}\t")
