"""`score` and `predict` on JSON Lines, beside Python loops over the `kenlm` and `fasttext` modules.

KenLM's `build_binary` must be on the PATH.
"""

import csv
import json
import math
import random
import re
import sys
from itertools import islice
from pathlib import Path

from tests.benchmarks.classify_peers import TOKEN, read
from tests.benchmarks.labelled_sets import tables
from tests.benchmarks.large_corpus import large_corpora
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table

FOLDER = SCRATCH / "records"
PEERS = sys.executable, Path(__file__).with_name("records_peers.py")
OURS, THEIRS = FOLDER / "ours.jsonl", FOLDER / "theirs.jsonl"
TRAINING_LINES = 500_000


def documents(lines_each, share=1):
    """The unseen half of the large corpus, or its start, with some lines to a document."""
    path = FOLDER / f"documents-{lines_each}-{share}.jsonl"
    if not path.exists():
        lines = large_corpora()[1].read_text("utf-8").split("\n")[:-1]
        with path.with_suffix(".part").open("w", encoding="utf-8") as file:
            for start in range(0, int(len(lines) * share), lines_each):
                record = {"id": start, "text": " ".join(lines[start : start + lines_each])}
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
        path.with_suffix(".part").replace(path)
    return path


def language_models():
    """One 5-gram model, as our file and as KenLM's fastest."""
    text, ours, arpa, theirs = (FOLDER / f"model.{end}" for end in ("txt", "ngram", "arpa", "bin"))
    if not theirs.exists():
        with large_corpora()[0].open(encoding="utf-8") as lines:
            text.write_text("".join(islice(lines, 0, 4 * TRAINING_LINES, 4)), "utf-8")
        measure(
            NGRAM_TUI, "train", text, "-n", 5, "--tokenizer", "whitespace", "-o", ours, repeat=1
        )
        measure(NGRAM_TUI, "export", ours, "-o", arpa, repeat=1)
        measure("build_binary", arpa, theirs, repeat=1)
        arpa.unlink()
    return ours, theirs


def classifiers(name):
    """Both learn from text that is cut up as the documents are, so neither loop need do that."""
    stem = FOLDER / name.replace(" ", "-")
    source, lines, ours, theirs = map(stem.with_suffix, (".csv", ".txt", ".classifier", ".bin"))
    if not theirs.exists():
        texts, labels = read(tables(name)[0])
        rows = [
            (y, " ".join(re.findall(TOKEN, x.lower()))) for x, y in zip(texts, labels, strict=True)
        ]
        random.Random(0).shuffle(rows)
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("label", "text"), *rows])
        lines.write_text("".join(f"__label__{label} {text}\n" for label, text in rows), "utf-8")
        measure(*PEERS, "train-fasttext", lines, theirs, repeat=1)
    if not ours.exists():
        measure(NGRAM_TUI, "classify", source, "--save", ours, repeat=1)
    return ours, theirs


def race(title, command, peer, models, source, repeat):
    ours = measure(NGRAM_TUI, command, models[0], source, "-o", OURS, "--force", repeat=repeat)
    theirs = measure(*PEERS, peer, models[1], source, THEIRS, repeat=repeat)
    rows = 0
    with OURS.open(encoding="utf-8") as our_lines, THEIRS.open(encoding="utf-8") as their_lines:
        for rows, lines in enumerate(zip(our_lines, their_lines, strict=True), 1):
            if command == "score" and rows % 100 == 0:
                first, second = (json.loads(line)["perplexity"] for line in lines)
                assert math.isclose(first, second, rel_tol=1e-2), lines
    return [
        f"`{command}`, {title}",
        f"{rows:,}",
        f"{source.stat().st_size / 1e6:.0f} MB",
        f"{ours.seconds:.1f} s",
        f"`{peer}` {theirs.seconds:.1f} s",
        f"{theirs.seconds / ours.seconds:.1f}x",
        f"{ours.peak_bytes / 1e6:,.0f} MB",
        f"{theirs.peak_bytes / 1e6:,.0f} MB",
    ]


def run(repeat=1):
    FOLDER.mkdir(parents=True, exist_ok=True)
    models, topics, moods = language_models(), classifiers("20 Newsgroups"), classifiers("SST-2")
    races = [
        ("5-gram model", "score", "kenlm", models, documents(25)),
        ("a short input", "score", "kenlm", models, documents(25, 0.25)),
        ("a line a document", "score", "kenlm", models, documents(1)),
        ("20 Newsgroups", "predict", "fasttext", topics, documents(25)),
        ("a short input", "predict", "fasttext", topics, documents(25, 0.25)),
        ("SST-2", "predict", "fasttext", moods, documents(25)),
    ]
    headings = ["Job", "Rows", "Size", "Time", "Python loop", "Speed-up", "Memory", "The loop's"]
    return (
        f"{table(headings, [race(*each, repeat) for each in races])}\n\n"
        "Whole processes, JSON Lines in and out. The documents are runs of 25 lines from the "
        "unseen half of the large corpus. Each loop parses a line with `json`, calls its module "
        "once and writes the line; it uses one core, and ngram-tui uses all. Both score with the "
        "same model, and their perplexities are checked to agree. fastText has word bigrams and "
        "100 dimensions."
    )
