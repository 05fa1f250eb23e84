"""The default classifier beside scikit-learn and fastText, and the other commands' speed."""

import csv
import json
import sys
from pathlib import Path

from tests.benchmarks.labelled_sets import FOLDER, SETS, newsgroups_folder, tables
from tests.benchmarks.measure import NGRAM_TUI, measure, table
from tests.engine.classify import reference

PEERS = Path(__file__).with_name("classify_peers.py")
LONG, CHINESE = "20 Newsgroups", "THUCNews"
LINES = {LONG: 7_532, "Banking77": 100_000}  # that `predict` labels; test texts repeat to fill it


def _saved(name, tool):
    return FOLDER / f"{name.replace(' ', '-')}.{tool}"


def _peer(*arguments, repeat=1):
    return measure(sys.executable, PEERS, *arguments, repeat=repeat)


def _compare(name):
    """A set's row of accuracies, and its row of times."""
    train, test = tables(name)
    repeat, save = 1 if name == LONG else 3, [_saved(name, "pickle")] * (name in LINES)
    ours = measure(NGRAM_TUI, "classify", train, "--test", test, "--json", repeat=repeat)
    pipeline = _peer("sklearn", train, test, *save)
    simpler = _peer(
        "sklearn-characters" if name == CHINESE else "sklearn-words", train, test, repeat=repeat
    )
    fast_text, found = _peer("fasttext", train, test), json.loads(ours.out)
    accuracies = [found["accuracy"], *(float(run.out) for run in (pipeline, simpler, fast_text))]
    runs = (ours, pipeline, simpler, fast_text)
    return (
        [name, *(f"{100 * a:.1f}" for a in accuracies), f"{found['calibration_error']:.3f}"],
        [name, *(f"{run.seconds:.1f} s, {run.peak_bytes / 1e6:,.0f} MB" for run in runs)],
    )


def _predict(name):
    train, test = tables(name)
    measure(NGRAM_TUI, "classify", train, "--test", test, "--save", _saved(name, "ours"), repeat=1)
    with test.open(encoding="utf-8", newline="") as file:
        texts = [" ".join(row["text"].split()) for row in csv.DictReader(file)]
    lines = FOLDER / "lines.txt"
    lines.write_text("".join(texts[at % len(texts)] + "\n" for at in range(LINES[name])), "utf-8")
    ours = measure(NGRAM_TUI, "predict", _saved(name, "ours"), lines, "--per-line")
    theirs = _peer("predict", _saved(name, "pickle"), lines)
    return _race(f"`predict --per-line`, {LINES[name]:,} texts of {name}", ours, theirs)


def _race(job, ours, theirs):
    times = (f"{run.seconds:.1f} s" for run in (ours, theirs))
    return [job, *times, f"{theirs.seconds / ours.seconds:.1f}"]


def _textbook():
    folder, setting = newsgroups_folder(), (2, "word", 0.8)
    ours = measure(NGRAM_TUI, "classify", folder, *setting)
    plain = measure(sys.executable, reference.__file__, folder, *setting, repeat=1)
    if (folder / "hypothesis-2-word-0.8.csv").read_text("utf-8") != plain.out:
        raise RuntimeError("the textbook rule and its reference disagree")
    sweep = measure(NGRAM_TUI, "sweep", folder, "--json", repeat=1)
    found = json.loads(sweep.out)
    best = [found["best"][key] for key in ("n", "unit", "lam")]
    winner = measure(NGRAM_TUI, "classify", folder, *best, repeat=1)
    job = f"`sweep` of {len(found['results'])} settings, against one run of"
    return [
        _race(f"Textbook `2 word 0.8` on {LONG}, against plain dictionaries", ours, plain),
        _race(f"{job} `2 word 0.8`", sweep, ours),
        _race(f"{job} its winner, `{' '.join(map(str, best))}`", sweep, winner),
    ]


def run():
    csv.field_size_limit(1 << 30)
    accuracies, times = zip(*map(_compare, SETS), strict=True)
    tools = ["ngram-tui", "scikit-learn, words and characters", "scikit-learn, simpler", "fastText"]
    races = [*map(_predict, LINES), *_textbook()]
    return "\n\n".join(
        [
            table(["Accuracy, %", *tools, "Our calibration error"], accuracies),
            table(["Train and test", *tools], times),
            table(["Job", "ngram-tui", "The other", "Times faster"], races),
        ]
    )
