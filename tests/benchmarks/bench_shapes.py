"""The cost per token of other tokenizers and of awkward inputs, and of starting up."""

import json
import os
import shutil
import sys
import tempfile
from unittest import mock

from ngram_data import SAMPLES
from tests.benchmarks.bench_models import MODEL, train
from tests.benchmarks.large_corpus import large_corpora
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table
from tests.shared_data import CORPORA

BARE = "import numba\n\n@numba.njit(cache=True)\ndef one():\n    return 1\n\none()\n"
CYRILLIC = {ord("a") + letter: 0x430 + letter for letter in range(26)}


def _shapes():
    """(name, a function from text to a corpus's path, order, options)."""

    def file(content):
        (SCRATCH / "shape.txt").write_text(content, "utf-8")
        return SCRATCH / "shape.txt"

    def folder(content):
        shutil.rmtree(SCRATCH / "shape", ignore_errors=True)
        (SCRATCH / "shape").mkdir()
        for number in range(len(content) // 500):
            (SCRATCH / "shape" / str(number)).write_text(
                content[500 * number : 500 * (number + 1)], "utf-8"
            )
        return SCRATCH / "shape"

    def distinct(content):
        words = range(len(content) // 10)
        return file("".join(f"w{word}" + " \n"[word % 20 == 0] for word in words))

    yield "`whitespace` words", file, 3, []
    yield "`prose` words", file, 3, ["--tokenizer", "prose"]
    yield "Characters", file, 3, ["--unit", "character"]
    yield "Characters, order 10", file, 10, ["--unit", "character"]
    yield "Cyrillic, `prose`", lambda t: file(t.translate(CYRILLIC)), 3, ["--tokenizer", "prose"]
    yield "All on one line", lambda t: file(t.replace("\n", " ")), 3, []
    yield "Files of 500 characters", folder, 3, []
    yield "No word twice", distinct, 3, []


def _per_token():
    text, rows = large_corpora()[0].read_text("utf-8")[:50_000_000], []
    for name, make, order, options in _shapes():
        row = [name]
        for content in (text[:5_000_000], text):
            done = train(make(content), order, *options, repeat=1)
            row.append(f"{done.seconds:.1f} s")
        tokens = json.loads(done.out)["tokens"]
        rows.append(
            [*row, f"{done.seconds / tokens * 1e9:.0f}", f"{done.peak_bytes / 1e6:,.0f} MB"]
        )
    shutil.rmtree(SCRATCH / "shape")
    return table(["`train -n 3` on", "5 MB", "50 MB", "ns a token", "Peak memory"], rows)


def _start_up():
    (SCRATCH / "bare.py").write_text(BARE)
    reviews = CORPORA / "reviews"
    tokens, checked = reviews / "train_tokens.txt", reviews / "test_tokens_fake.txt"
    textbook = "--rule", "laplace", "--confusions", reviews / "all_confusingWords.txt"
    commands = {
        "`import numba` and one cached kernel": (sys.executable, SCRATCH / "bare.py"),
        "`train`": (NGRAM_TUI, "train", tokens, "-o", MODEL),
        "`stats`": (NGRAM_TUI, "stats", tokens),
        "`spell --rule laplace`": (NGRAM_TUI, "spell", checked, "--train", tokens, *textbook),
    }
    runs = {name: measure(*command, repeat=7) for name, command in commands.items()}
    rows = [
        (name, f"{r.seconds:.2f} s", f"{r.peak_bytes / 1e6:.0f} MB") for name, r in runs.items()
    ]
    return table(["On the assignment's reviews", "Time", "Peak memory"], rows)


def _first_run():
    corpus, arpa = SAMPLES / "corpus.txt", SCRATCH / "first.arpa"
    jobs = {
        "train": [("train", corpus, "-o", MODEL)],
        "every other job": [
            ("train", corpus, "-o", arpa, "--unit", "character", "--tokenizer", "whitespace"),
            ("score", arpa, corpus),
            ("score", MODEL, CORPORA / "reviews/train_tokens.txt"),
            ("classify", SAMPLES / "posts.csv"),
            ("spell", corpus),
        ],
    }
    extra = {}
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        for name, commands in jobs.items():
            pairs = [[measure(NGRAM_TUI, *c, repeat=1).seconds for _ in range(2)] for c in commands]
            extra[name] = sum(cold - warm for cold, warm in pairs)
    return (
        f"With an empty kernel cache, compiling adds {extra['train']:.1f} s to the first `train`, "
        f"and {sum(extra.values()):.1f} s in all once every kind of job has run."
    )


def run():
    return "\n\n".join([_per_token(), _start_up(), _first_run()])
