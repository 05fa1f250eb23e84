"""Training within a memory budget, and scoring in memory that does not grow. Needs Linux."""

import filecmp
import json
import re
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from tests.benchmarks.bench_models import ARPA, MODEL, lmplz, train
from tests.benchmarks.large_corpus import large_corpora, zipfian_corpus
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table


def watched(job):
    """`job()`, and the peak anonymous memory of its processes in MB, sampled every 20 ms."""
    peak, done = 0, threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.02):
            with suppress(OSError, psutil.Error, TypeError):
                for child in psutil.Process().children(recursive=True):
                    status = Path(f"/proc/{child.pid}/status").read_text()
                    peak = max(peak, int(re.search(r"RssAnon:\s+(\d+)", status)[1]))

    threading.Thread(target=watch).start()
    try:
        return job(), peak >> 10
    finally:
        done.set()


def run():
    (text, unseen), spilled, rows = large_corpora(), SCRATCH / "spilled.ngram", []

    def add(name, job):
        done, peak = watched(job)
        rows.append((name, f"{done.seconds:.1f} s", f"{peak:,} MB"))
        return done

    tiny = SCRATCH / "tiny.txt"
    tiny.write_text("a b\n")
    add("Two words: the interpreter's own memory", lambda: train(tiny, 5))
    add("The real text, in memory", lambda: train(text, 5, repeat=1))
    add(
        "The real text, `--memory 400M`",
        lambda: train(text, 5, "--memory", "400M", output=spilled, repeat=1),
    )
    assert filecmp.cmp(MODEL, spilled, shallow=False)
    add("The real text, `lmplz -S 400M`", lambda: lmplz(text, 5, "400M"))
    ARPA.unlink()
    large = zipfian_corpus(250_000_000)
    done = add(
        "250M generated tokens, `--memory 2G`",
        lambda: train(large, 5, "--memory", "2G", output=spilled, repeat=1),
    )
    size = spilled.stat().st_size
    spilled.unlink()
    for name, scored in (("the unseen text", unseen), ("the 250M tokens", large)):
        add(f"`score` {name}", lambda s=scored: measure(NGRAM_TUI, "score", MODEL, s, repeat=1))
    ngrams = sum(json.loads(done.out)["ngrams"])
    return (
        table(["5-gram", "Time", "Peak anonymous memory"], rows)
        + "\n\nThe two models of the real text are identical, byte for byte. The generated text "
        f"gives {ngrams:,} n-grams in a {size / 1e9:.1f} GB file, at "
        f"{done.seconds / 250 * 1e3:.0f} ns a token."
    )
