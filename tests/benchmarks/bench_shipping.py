"""What follows training: the encoder, small files, wrong labels, single texts and large tables."""

import csv
import json
import random
import sys
from itertools import islice

from tests.benchmarks.labelled_sets import FOLDER, SETS, tables
from tests.benchmarks.large_corpus import large_corpora
from tests.benchmarks.measure import NGRAM_TUI, measure, table

ENCODER = "Xenova/all-MiniLM-L6-v2"
SIZE, MILLION = 2 << 20, 1_000_000


def _table(name, rows):
    with (FOLDER / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("label", "text"), *rows])
    return FOLDER / name


def _accuracy(train, test, *options):
    run = measure(NGRAM_TUI, "classify", train, "--test", test, "--json", *options, repeat=1)
    return 100 * json.loads(run.out)["accuracy"], run.seconds


def _peer(*arguments):
    return measure(
        sys.executable, "-m", "tests.benchmarks.classify_peers", *arguments, repeat=1
    ).out


def _encoder():
    jobs = {name: tables(name) for name in ("Banking77", "TREC", "SST-2")}
    by_label = {}
    for label, text in random.Random(0).sample(rows := SETS["Banking77"]("train"), len(rows)):
        by_label.setdefault(label, []).append((label, text))
    few = _table("few.csv", [row for own in by_label.values() for row in own[:10]])
    jobs["Banking77, ten examples a label"] = few, jobs["Banking77"][1]
    found = []
    for name, paths in jobs.items():
        (plain, _), (both, seconds) = _accuracy(*paths), _accuracy(*paths, "--encoder", ENCODER)
        found.append([name, f"{plain:.1f}", f"{both:.1f}", f"{seconds:.0f} s"])
    return table(["Accuracy, %", "Default", "With the encoder", "Its time"], found)


def _small():
    found, saved = [], FOLDER / "small.classifier"
    for name in ("Banking77", "20 Newsgroups"):
        cells = []
        for limit in ([], ["--max-size", SIZE]):
            accuracy, _ = _accuracy(*tables(name), "--save", saved, *limit)
            cells.append((accuracy, saved.stat().st_size))
        cells.append(json.loads(_peer("fasttext-small", *tables(name), SIZE)))
        found.append([name, *(f"{a:.1f}, {size / 1e6:.1f} MB" for a, size in cells)])
    return table(["Accuracy, % and size", "Whole", "`--max-size 2M`", "fastText, quantised"], found)


def _suspects():
    rows, draw = SETS["Banking77"]("train"), random.Random(0)
    labels, wrong = sorted({label for label, _ in rows}), set()
    for at in draw.sample(range(len(rows)), 300):
        label, text = rows[at]
        rows[at] = draw.choice([other for other in labels if other != label]), text
        wrong.add((rows[at][0], text.strip()))
    data, report = _table("flipped.csv", rows), FOLDER / "suspects.csv"
    run = measure(NGRAM_TUI, "classify", data, "--folds", 5, "--suspects", report, repeat=1)
    with report.open(encoding="utf-8-sig", newline="") as file:
        first = list(islice(csv.DictReader(file), len(wrong)))
    share = sum((row["label"], row["text"].strip()) in wrong for row in first) / len(first)
    return ["Changed labels among the first 300 suspects", f"{share:.0%}, in {run.seconds:.1f} s"]


def _one_text():
    ours, theirs = json.loads(_peer("one-text", *tables("Banking77")))
    return ["One text through `predict`", f"{ours:.1f} µs; fastText takes {theirs:.1f} µs"]


def _million():
    with large_corpora()[0].open(encoding="utf-8") as file:
        lines = [line.strip() for line in file if 30 < len(line) < 400]
    texts = [lines[at * len(lines) // MILLION] for at in range(MILLION)]
    data = _table("million.csv", ((f"part {at * 20 // MILLION}", t) for at, t in enumerate(texts)))
    size, run = (
        sum(len(text.encode()) for text in texts),
        measure(NGRAM_TUI, "classify", data, repeat=1),
    )
    cost = f"{run.seconds:.0f} s, {run.peak_bytes / size:.0f} bytes of memory for each byte of text"
    return [f"A million rows ({size / 1e6:.0f} MB, 20 labels)", cost]


def run():
    rest = table(["Job", "Result"], [_suspects(), _one_text(), _million()])
    return "\n\n".join([_encoder(), _small(), rest])
