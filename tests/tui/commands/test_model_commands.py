import csv
import json
import os
import subprocess
import sys

import pexpect
import pytest

from ngram_data import SAMPLES
from ngram_engine import load_model, train

COMMAND = [sys.executable, "-m", "ngram_tui"]


@pytest.fixture
def model(cli, write, tmp_path):
    corpus, path = write("fish.txt", "red fish\nblue fish\n"), tmp_path / "fish.ngram"
    result = cli("train", corpus, "-o", path, "--json").json
    assert (result["tokens"], result["sentences"], result["ngrams"]) == (4, 2, [6, 5, 4])
    return path


def test_score_in_a_new_process_from_standard_input(model):
    command = [*COMMAND, "score", model, "-", "--per-line"]
    done = subprocess.run(command, input=b"RED whale\n\nred fish", capture_output=True)
    rows = [line.split("\t") for line in done.stdout.decode().splitlines()]
    assert [float(row[1]) for row in rows] == pytest.approx([-2.756962, -1, -0.636388], abs=2e-6)
    assert ([row[-1] for row in rows], done.stderr) == (["RED whale", "", "red fish"], b"")


def test_score_forms(cli, model, write):
    text = write("text", "red fish\n\nwhale whale\n")
    total = cli("score", model, text, "--json").json
    by_line = cli("score", model, text, "--json", "--per-line").json
    assert [line["tokens"] for line in by_line.pop("lines")] == [3, 0, 3]
    assert by_line == total
    assert f"{total['perplexity']:.3f}" in cli("score", model, text).out
    assert cli("score", model, text, "--below", 3).out == "red fish\n"
    assert cli("score", model, text, "--per-token").out.count("OOV") == total["oov"] == 2


def test_infinity_is_null(cli, write, tmp_path):
    cli("train", write("a", "a"), "-o", tmp_path / "m", "--smoothing", "mle")
    assert cli("score", tmp_path / "m", write("b", "b"), "--json").json["perplexity"] is None


def test_queries(cli, model):
    best = cli("next", model, "--context", "red", "--json").json["next"][0]
    result = cli("prob", model, "FISH", "--context", "red", "--json").json
    assert best == {"word": "fish", "probability": pytest.approx(result["probability"])}
    assert "P(fish | red)" in cli("prob", model, "fish", "--context", "red").out
    sentences = cli("generate", model, "--prompt", "blue", "--count", 3, "--json").json["sentences"]
    assert [sentence.split()[0] for sentence in sentences] == ["blue"] * 3


def test_a_trip_through_arpa_keeps_the_tokenizer(cli, model, tmp_path):
    cli("export", model, "-o", tmp_path / "m.arpa")
    cli("export", tmp_path / "m.arpa", "-o", tmp_path / "back.ngram")
    expected = cli("prob", model, "RED", "--json").json["probability"]
    found = cli("prob", tmp_path / "back.ngram", "RED", "--json").json["probability"]
    assert found == pytest.approx(expected)


def test_compare_ranks(cli):
    command = "compare", SAMPLES / "corpus.txt", "--test", SAMPLES / "heldout.txt", "-n", "1,2"
    results = cli(*command, "--json").json["results"]
    assert (len(results), results[0]["order"], results[-1]["smoothing"]) == (12, 2, "mle")
    assert "witten-bell" in cli(*command).out


def test_tokenize_then_stats(cli, tmp_path):
    cli("tokenize", SAMPLES / "corpus.txt", "-o", tmp_path / "stream")
    found = cli("stats", tmp_path / "stream", "--out", tmp_path / "out", "--json").json
    assert found == cli("stats", SAMPLES / "corpus.txt", "--json").json
    assert found["unseen"] == found["vocabulary"] ** 2 - sum(n for _, n in found["ff"])
    assert sorted(os.listdir(tmp_path / "out")) == ["GTTable.txt", "bigrams.txt", "ff.txt"]
    shown = cli("stats", tmp_path / "stream", "--plot", tmp_path / "plot.svg").out
    assert f"{found['fit']['a']:.3f}" in shown
    assert "<svg" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train absent -o out", "absent: no such file"),
        ("train empty -o out", "empty: there is no text"),
        ("train text -o text", "also an input"),
        ("train text -o .", "this is a folder"),
        ("train text -o out -n 99", "1 to 32"),
        ("train text -o out --lam nan", "--lam takes a number from 0 to 1"),
        ("train text -o out --min-count x", "each item a whole number"),
        ("train text -o out --unit syllable", "--unit"),
        ("score text text", "neither a model file nor ARPA"),
        ("score fish.ngram empty", "no text"),
        ("score fish.ngram text --unit character", "trained with"),
        ("prob fish.ngram it's", "2 tokens"),
        ("export fish.ngram -o fish.ngram", "also an input"),
        ("tokenize text -o text", "also an input"),
        ("export fish.ngram -o out.klm", "promises a KenLM binary"),
        ("train text -o out.bin.csv", "promises a CSV"),
        ("train fish.txt -o text", "--force"),
        ("export fish.ngram -o text", "--force"),
        ("tokenize fish.txt -o text", "--force"),
        ("tokenize . -o out", "read as an input next time"),
        ("train . -o out", "read as an input next time"),
        ("stats . --out out", "read as an input next time"),
        ("train text -o out --memory 20M", "at least 100M"),
        ("mix fish.ngram fish.ngram -o out", "--tune or --weights"),
        ("mix fish.ngram fish.ngram --weights 1 -o out", "do not suit 2 models"),
        ("mix fish.ngram fish.ngram --tune empty -o out", "no text"),
        ("mix fish.ngram --weights 1 -o fish.ngram", "also an input"),
        ("shrink fish.ngram -o out", "--ngrams or --size"),
        ("shrink fish.ngram --size 1M -o out.arpa", "only a plain model file"),
        ("shrink fish.ngram --ngrams 9 -o text", "--force"),
        ("stats text --cutoff 0", "--cutoff takes"),
    ],
)
def test_bad_input_is_one_message(cli, model, write, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    write("empty", "\n")
    text = write("text", "some text\n")
    status, out, err = cli(*arguments.split())
    assert (status, out, text.read_text()) == (2, "", "some text\n")
    assert cause in err
    assert not (tmp_path / "out").exists()


def test_outside_text_is_never_markup(cli, write, tmp_path):
    corpus = write("text", "[/b] \x1b[31m")
    cli("train", corpus, "-o", tmp_path / "m", "--tokenizer", "whitespace")
    shown = cli("next", tmp_path / "m").out + cli("score", tmp_path / "m", "\x1b[31m").err
    assert "[/b]" in shown
    assert "\x1b" not in shown


def test_a_closed_pipe_is_quiet(model, write):
    command = [*COMMAND, "score", model, write("text", "red fish\n" * 50_000), "--per-line"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_missing_path_is_not_taken_for_a_command(cli):
    status, _, err = cli("no-such-essay.md")
    assert status == 2
    assert "no-such-essay.md: no such file" in err


def test_an_arpa_model_is_not_taken_for_text(cli, write, model, tmp_path):
    arpa, output = tmp_path / "exported.arpa", tmp_path / "new.ngram"
    assert cli("export", model, "-o", arpa).status == 0
    text = arpa.read_text()
    for path in (arpa, write("unnamed", text), write("old.LM", "Made in 1999\n" + text)):
        for command in (("train", path, "-o", output), ("score", model, path)):
            status, _, err = cli(*command)
            assert status == 2
            assert "ARPA model, not text" in err
    assert cli("train", write("manual.txt", "It starts so:\n" + text), "-o", output).status == 0


def test_redirected_input_is_never_the_output(write):
    corpus = write("corpus.txt", "red fish\n")
    command = [*COMMAND, "train", "-", "-o", corpus]
    with corpus.open() as redirected:
        done = subprocess.run(command, stdin=redirected, capture_output=True, text=True)
    assert (done.returncode, corpus.read_text()) == (2, "red fish\n")
    assert "also an input" in done.stderr


def test_options_that_can_do_nothing_say_so(cli, write, tmp_path):
    corpus, model = write("corpus.txt", "red fish\n"), tmp_path / "m"
    assert "--lam does nothing" in cli("train", corpus, "-o", model, "--lam", 0.5).err
    assert not cli("train", corpus, "-o", model, "--k", 0.5, "--smoothing", "laplace").err
    assert "no such folder" in cli("train", corpus, "-o", model, "--temp-dir", model).err
    assert ".svg" in cli("stats", corpus, "--plot", tmp_path / "plot.png").err


def test_force_replaces_another_kind_of_file(cli, write, model):
    corpus, other = write("corpus.txt", "red fish\n"), write("other", "my notes\n")
    assert cli("train", corpus, "-o", model).status == 0
    assert cli("train", corpus, "-o", other, "--force").status == 0
    assert other.read_bytes() == model.read_bytes()


@pytest.mark.parametrize(
    ("start", "named"),
    [
        (b"mmap lm http://kheafield.com/code format version 5\n\0", "KenLM binary"),
        (b"Trie Language Model\x03\0", "Sphinx binary"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (b"\x89NGRAMCL\x01\0\0\0", "classifier"),
    ],
)
def test_a_foreign_file_is_named(cli, write, start, named):
    status, _, err = cli("next", write("model", start))
    assert status == 2 and named in err


@pytest.mark.parametrize("form", [[], ["--json"], ["--per-line"], ["--below", 9]])
def test_mostly_unknown_text_gets_a_note(cli, write, model, form):
    assert "not comparable" in cli("score", model, write("a", "un deux trois"), *form).err


def test_tokenize_sends_no_escape_sequence_to_a_terminal(write):
    command = [
        *COMMAND[1:],
        "tokenize",
        str(write("a", "\x1b[31mred")),
        "--tokenizer",
        "whitespace",
    ]
    assert "\ufffd[31mred" in pexpect.spawn(sys.executable, command).read().decode()


def test_a_pattern_that_the_shell_left_alone_is_expanded(cli, write, tmp_path):
    for name in ("a.txt", "b.txt", "c.md", "[ab].txt"):
        write(name, name.strip("[").partition(".")[0].strip("]"))
    assert cli("tokenize", tmp_path / "?.txt").out.split()[1::3] == ["a", "b"]
    assert cli("tokenize", tmp_path / "[ab].txt").out.split()[1::3] == ["ab"]


ROWS = ["Red fish, blue fish.", "", 'One "fish".\nTwo fish swim by the old red boat.']


@pytest.fixture(params=["t.csv", "t.jsonl", "no-ending", "shards"])
def table(request, write, tmp_path):
    records = [{"id": number, "text": text} for number, text in enumerate(ROWS)]
    if request.param == "t.csv":
        with (tmp_path / "t.csv").open("w", newline="") as file:
            csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    elif request.param == "shards":
        write("shards/README.md", "About these shards")
        for record in records:
            write(f"shards/{record['id']}.jsonl", json.dumps(record))
    else:
        write(request.param, "".join(json.dumps(record) + "\n" for record in records))
    return tmp_path / request.param


def test_a_table_is_read_as_its_text(cli, write, table, tmp_path):
    text, out = write("plain.txt", "\n".join(ROWS)), tmp_path / "m.ngram"
    for command in (
        lambda source: ("train", source, "-o", out, "--json"),
        lambda source: ("score", out, source, "--json"),
        lambda source: ("score", out, source, "--per-token"),
        lambda source: ("stats", source, "--json"),
        lambda source: ("tokenize", source),
        lambda source: ("compare", source, "--test", source, "--json"),
        lambda source: ("mix", out, out, "--tune", source, "-o", tmp_path / "x.ngram", "--json"),
    ):
        found = cli(*command(table))
        assert (found.status, found.out) == (0, cli(*command(text)).out)
        assert "text" in found.err  # the column that was chosen


def test_a_tables_options_and_bad_rows(cli, write):
    rows = '{"a": "one two", "b": "three"}\n{"a": "cut\n{"a": "x", "b": "four"}\n'
    path = write("t.jsonl", rows)
    status, out, err = cli("tokenize", path, "--text", "b")
    assert (status, out.split()[1::3]) == (0, ["three", "four"])
    assert "t.jsonl, line 2" in err
    assert "{" in cli("tokenize", path, "--format", "text").out
    assert cli("compare", path, "--text", "a", "--test", write("plain.txt", "one two")).status == 0
    with pytest.warns(UserWarning, match="line 2"):
        train(path)


def test_mix_and_shrink(cli, model, tmp_path):
    other, mixed, small = (tmp_path / name for name in ("o.arpa", "mixed.ngram", "small.ngram"))
    held_out = SAMPLES / "heldout.txt"
    cli("train", SAMPLES / "corpus.txt", "-o", other, "-n", 4)
    tuned = cli("mix", model, other, "--tune", held_out, "-o", mixed, "--json").json
    assert tuned["perplexity"] == cli("score", mixed, held_out, "--json").json["perplexity"]
    assert sum(tuned["weights"]) == pytest.approx(1)
    assert "0.750" in cli("mix", model, other, "--weights", "1,3", "-o", mixed).out
    assert cli("shrink", mixed, "--ngrams", 2000, "-o", small, "--json").json["ngrams"] == 2000
    packed = cli("shrink", mixed, "--size", "12K", "-o", small, "--json").json
    assert packed["bytes"] == small.stat().st_size <= 12 * 1024
    assert packed["ngrams"] == sum(load_model(small).ngrams)


def test_a_table_is_found_among_many_texts(write, tmp_path):
    for number in range(120):
        write(f"texts/{number}.txt", "one, two")
    write("texts/99-rows", '{"text": "three"}\n')
    assert train(tmp_path / "texts").vocabulary.words()[3:] == ["one", ",", "two", "three"]
