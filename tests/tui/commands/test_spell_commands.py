import gzip
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ngram_data import SAMPLES

WRONG = "😀 You will recieve it.\r\nDefinately, it’s better then nothing.\rThe café is open."
RIGHT = "😀 You will receive it.\r\nDefinitely, it’s better than nothing.\rThe café is open."


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pipe(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


def test_plain_output_and_exit_status(cli, write):
    write("a.md", WRONG)
    status, out, _ = cli("spell", "a.md")
    assert status == 1
    assert out.splitlines() == [
        "a.md:1:12: recieve -> receive",
        "a.md:2:1: Definately -> Definitely",
        "a.md:2:25: then -> than",
    ]
    assert cli("spell", write("b.md", RIGHT), write("empty.md", "")) == (
        0,
        "",
        "No findings in 2 files.\n",
    )


def test_json_from_standard_input(cli, monkeypatch):
    pipe(monkeypatch, "Hello.\nI need your advise.")
    (finding,) = cli("spell", "-", "--json").json["findings"]
    assert 0.5 < finding.pop("confidence") <= 1 and finding.pop("sure") in (True, False)
    assert finding == {
        "file": "-",
        "line": 2,
        "column": 13,
        "sentence": 1,
        "token": 4,
        "word": "advise",
        "suggestion": "advice",
        "kind": "confusion",
    }


@pytest.mark.skipif(os.name != "posix", reason="other systems forbid such a name")
def test_an_escape_in_a_file_name_is_shown_as_text(cli, write):
    out = cli("spell", write("\x1b[31m.txt", "You will recieve [/b] it.")).out
    assert "\x1b" not in out and "␛[31m.txt:1:10" in out


@pytest.mark.parametrize(
    ("mark", "codec", "encoding"),
    [("", "utf-8", "utf-8"), ("\ufeff", "utf-8", "utf-8"), ("\ufeff", "utf-16-be", "utf-16")],
)
def test_fix_keeps_every_other_byte(cli, write, mark, codec, encoding):
    path = write("a.txt", (mark + WRONG).encode(codec))
    path.chmod(0o640)
    mode = path.stat().st_mode
    assert cli("spell", path, path, "--fix", "--encoding", encoding, "--json").json["fixed"] == 3
    assert path.read_bytes() == (mark + RIGHT).encode(codec) and path.stat().st_mode == mode


def test_fix_in_a_compressed_file_and_in_a_pipe(cli, write, monkeypatch):
    path = write("a.txt.gz", gzip.compress(WRONG.encode()))
    cli("spell", path, "--fix")
    assert gzip.decompress(path.read_bytes()).decode() == RIGHT
    pipe(monkeypatch, WRONG)
    _, out, err = cli("spell", "-", "--fix")
    assert out == RIGHT and "recieve -> receive (fixed)" in err


def test_fix_leaves_a_doubtful_finding_and_its_file_alone(cli, write):
    path = write("a.txt", "The zat is here.")
    before = path.stat()
    result = cli("spell", path, "--fix", "--json").json
    assert (len(result["findings"]), result["fixed"]) == (1, 0)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_fix_leaves_a_file_whole_when_it_goes_bad_late(cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr("ngram_engine.spell.documents.pieces.PIECE", 50)
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 50)
    path = write("a.txt", content := b"You will recieve it.\n\n" * 99 + b"caf\xe9")
    status, _, err = cli("spell", path, "--fix")
    assert status == 2 and "--encoding" in err
    assert path.read_bytes() == content and os.listdir(tmp_path) == ["a.txt"]


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize("gap", [0, 5, 6, 7, 30])
def test_the_diff_is_what_fix_does(cli, write, monkeypatch, gap):
    monkeypatch.setattr("ngram_engine.spell.documents.pieces.PIECE", 90)
    text = "\ufeff" + ("You will recieve it.\r\n" + "All is well.\n" * gap) * 3 + "Definately so."
    patched, fixed = write("a.txt", text), write("b.txt", text)
    diff = cli("spell", "a.txt", "--diff").out
    assert patched.read_bytes() == text.encode()
    subprocess.run(["patch", "--binary", "-F0", "a.txt"], input=diff.encode(), check=True)
    cli("spell", fixed, "--fix")
    assert patched.read_bytes() == fixed.read_bytes() != text.encode()


@pytest.mark.skipif(os.name != "posix" or not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize("name", ["my essay.txt", 'a "café".txt'])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_patch_finds_the_file_and_matches_its_bytes(write, name, encoding):
    path = write(name, "It’s a café.\r\nYou will recieve it.\r\n".encode(encoding))
    expected = path.read_bytes().replace(b"recieve", b"receive")
    command = [sys.executable, "-m", "ngram_tui", "spell", name, "--diff", "--encoding", encoding]
    diff = subprocess.run(command, capture_output=True, check=False).stdout
    subprocess.run(["patch", "--binary", "-p0", "-F0", "--batch"], input=diff, check=True)
    assert path.read_bytes() == expected


def test_the_assignments_pipeline(cli, write):
    write("train.txt", "We need good advice.\nWe advise you.\n" * 9)
    write("clean.txt", "Take good advice. We advise them. Some advice.")
    sets = "--confusions", write("sets.txt", "advice:advise")
    cli("tokenize", "train.txt", "-o", "tokens.txt")
    cli("stats", "tokens.txt", "--out", "results")
    polluting = "-o", "fake.txt", "--truth", "truth.txt", "--rate", 1, "--json"
    assert cli("pollute", "clean.txt", *sets, *polluting).json["errors"] == 3
    textbook = *sets, "--rule", "good-turing", "--tables", "results", "--json"
    files = "--predictions", "found.txt", "--truth", "truth.txt"
    checked = cli("spell", "fake.txt", *textbook, *files).json
    scores = cli("evaluate", "truth.txt", "found.txt", "--json").json
    assert scores.items() <= checked.items()
    assert (scores["precision"], scores["f1"], scores["f1_course"]) == pytest.approx((1, 0.8, 0.4))
    assert "False alarms" in cli("evaluate", "truth.txt", "found.txt").out
    measured = cli("spell", "clean.txt", "--measure", *textbook).json
    assert (measured["occurrences"], measured["false_alarm_rate"]) == (3, 0)
    assert [each["set"] for each in measured["sets"]] == ["advice:advise"]


def test_the_sample_has_no_false_alarm(cli):
    truth = SAMPLES / "essay-truth.txt"
    result = cli("spell", SAMPLES / "essay.md", "--truth", truth, "--json").json
    assert result["precision"] == 1 and result["recall"] > 0.8


def test_the_word_list(cli, write):
    text = write("a.txt", "You will recieve it.")
    assert cli("words", "--add", "recieve", "--json").json["words"] == ["recieve"]
    assert cli("spell", text).status == 0
    cli("words", "--remove", "recieve")
    assert cli("words", "--add", "recieve", "--add", "two words").status == 2
    assert cli("spell", text).status == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("spell missing.txt", "no such file"),
        ("spell binary.dat --json", "NUL bytes"),
        ("spell a.txt --fix --diff", "does not go with"),
        ("spell a.txt --predictions a.txt", "also an input"),
        ("spell a.txt a.txt --truth a.txt", "one text"),
        ("spell - --train -", "only once"),
        ("spell a.txt --model a.txt", "a.txt"),
        ("spell a.txt --words missing.txt --rule laplace", "--train"),
        ("spell a.txt --words missing.txt", "no such file"),
        ("spell a.txt --rule laplace --tables . --cutoff -1", "--cutoff"),
        ("spell a.txt --sensitivity 2", "0 to 1"),
        ("pollute a.txt -o a.txt --truth t.txt", "also an input"),
        ("pollute a.txt -o t.txt --truth t.txt", "a file each"),
        ("pollute a.txt -o s.txt --truth t.txt --rate 2", "0 to 1"),
        ("evaluate a.txt a.txt", "not a location"),
        ("evaluate - -", "only once"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, write, arguments, cause):
    text, _ = write("a.txt", WRONG), write("binary.dat", bytes(9))
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "") and cause in err
    assert text.read_bytes() == WRONG.encode()


def test_only_the_prose_in_a_folder_is_checked_and_fixed(cli, write):
    names = "a.MD", "README", "code.py", "Makefile", "requirements-dev.txt", "CMakeLists.txt"
    files = [write(f"docs/{name}", "We will recieve it.\n") for name in names]
    write("docs/picture.png", b"\x89PNG\0")
    write("docs/news", b"\x7fELF\0")
    write("docs/install", "#!/bin/sh\necho We will recieve it.\n")
    cli("spell", "docs", "--fix")
    assert ["receive" in file.read_text() for file in files] == [True] * 2 + [False] * 4
    assert cli("spell", "docs").status == 0
    assert cli("spell", "docs/requirements-dev.txt").status == 1


def test_a_folder_is_walked_as_git_would(cli, write):
    write(".git/info/exclude", "mine.md\n")
    write(".gitignore", "node_modules/\n/venv\n*.gen.md\nbuild/\n[\n!\n")
    write("docs/.gitignore", "!kept.gen.md\ndraft*\n")
    ignored = "node_modules/a/b.md venv/a.md docs/a.gen.md docs/draft/a.md docs/build/a.md mine.md"
    kept = ["docs/kept.gen.md", "docs/venv/a.md", "draft.md"]
    for name in [*ignored.split(), *kept]:
        write(name, "We will recieve it.\n")

    def checked(path):
        return [os.path.normpath(f["file"]) for f in cli("spell", path, "--json").json["findings"]]

    assert checked(".") == kept and checked("docs") == kept[:2]
    assert checked("docs/build") == ["docs/build/a.md"] and checked("mine.md") == ["mine.md"]


@pytest.mark.skipif(not (shutil.which("patch") and shutil.which("git")), reason="needs both")
@pytest.mark.parametrize("tool", ["git apply -p0", "patch -p0 --batch"])
@pytest.mark.parametrize(
    ("folder", "path"),
    [(".", "."), (".", "{top}/docs"), (".", "../{name}/docs/a.md"), ("other", "../docs")],
)
def test_a_diff_applies_however_its_file_was_named(
    cli, write, tmp_path, monkeypatch, tool, folder, path
):
    page, _ = write("docs/a.md", "You will recieve it.\n"), write("other/b.md", "Fine.\n")
    monkeypatch.chdir(folder)
    _, diff, err = cli("spell", path.format(top=tmp_path, name=tmp_path.name), "--diff")
    assert ("Apply this diff in" in err) == (folder != ".")
    subprocess.run(tool.split(), input=diff.encode(), cwd=tmp_path, check=True)
    assert page.read_text() == "You will receive it.\n"


@pytest.mark.skipif(os.name != "posix", reason="needs hard links")
def test_fix_keeps_a_hard_link(cli, write):
    os.link(write("a.md", WRONG.encode()), "b.md")
    cli("spell", "a.md", "--fix")
    assert os.path.samefile("a.md", "b.md") and Path("b.md").read_bytes() == RIGHT.encode()
