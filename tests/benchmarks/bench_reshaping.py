"""Mixing and shrinking. KenLM's programs must be on the PATH."""

import json
import math
import re

from tests.benchmarks.bench_models import train
from tests.benchmarks.large_corpus import large_corpora
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table
from tests.shared_data import CORPORA

TRAIN, VALID, TEST = (CORPORA / f"ptb/ptb.{part}.txt" for part in ("train", "valid", "test"))
FOLDER = SCRATCH / "reshaping"
FIRST, SECOND, RESULT, TRIE = (FOLDER / name for name in ("a.ngram", "b.ngram", "c.ngram", "trie"))
ARPA = FOLDER / "c.arpa"
HALF = 21_034  # lines
# Measured once with SRILM 1.7.3, whose licence keeps it out of this run, and KenLM 0.3.0.
BUDGETS = [("--ngrams", 189_564, 164.5), ("--ngrams", 39_337, 215.4), ("--size", "1M", 165.0)]


def ours(*arguments):
    done = measure(NGRAM_TUI, *arguments, "--json", repeat=1)
    return done, json.loads(done.out)


def score_in_kenlm(model, text):
    done = measure("query", "-v", "summary", model, stdin=text, repeat=1)
    return done, float(re.search(r"including OOVs:\s+(\S+)", done.out)[1])


def smallest_trie(model):
    ours("export", model, "-o", ARPA)
    measure("build_binary", "-a", 22, "-q", 8, "-b", 8, "trie", ARPA, TRIE, repeat=1)
    return TRIE


def megabytes(path):
    return f"{path.stat().st_size / 1e6:.1f} MB"


def mix_halves():
    lines = TRAIN.read_text().splitlines(keepends=True)
    for half, model in (lines[:HALF], FIRST), (lines[HALF:], SECOND):
        (FOLDER / "half.txt").write_text("".join(half))
        train(FOLDER / "half.txt", 3, "--vocab", TRAIN, output=model, repeat=1)
    weights = ours("mix", FIRST, SECOND, "--tune", VALID, "-o", ARPA)[1]["weights"]
    perplexity = ours("score", ARPA, TEST)[1]["perplexity"]
    assert math.isclose(score_in_kenlm(ARPA, TEST)[1], perplexity, rel_tol=1e-5)
    found = f"{weights[0]:.3f} and {weights[1]:.3f}; {perplexity:.2f}"
    return [("The halves mixed: weights; perplexity", found, "SRILM 0.461 and 0.539; 150.02")]


def shrink_trigrams():
    train(TRAIN, 3, output=FIRST, repeat=1)
    for option, budget, best_peer in BUDGETS:
        ours("shrink", FIRST, option, budget, "-o", RESULT)
        perplexity = ours("score", RESULT, TEST)[1]["perplexity"]
        yield f"Trigrams, `{option} {budget}`", f"{perplexity:.2f}", f"Best of both {best_peer}"


def pack_5_grams():
    train(TRAIN, 5, output=FIRST, repeat=1)
    whole, trie = ours("score", FIRST, TEST)[1]["perplexity"], smallest_trie(FIRST)
    assert (
        ours("shrink", FIRST, "--size", trie.stat().st_size, "-o", RESULT)[1]["ngrams"] == 2_317_234
    )
    packed = f"{megabytes(RESULT)}; {ours('score', RESULT, TEST)[1]['perplexity']:.2f}"
    theirs = f"KenLM's trie {megabytes(trie)}; {score_in_kenlm(trie, TEST)[1]:.2f}"
    yield f"All 5-grams ({whole:.2f} whole): size; perplexity", packed, theirs
    for name, text in ("the test text", TEST), ("the unseen 26M tokens", large_corpora()[1]):
        seconds = ours("score", RESULT, text)[0].seconds, score_in_kenlm(trie, text)[0].seconds
        yield f"Scoring {name} with them", f"{seconds[0]:.2f} s", f"`query` {seconds[1]:.2f} s"


def mix_large():
    texts = large_corpora()
    training = sum(
        train(text, 5, output=model, repeat=1).seconds
        for text, model in zip(texts, (FIRST, SECOND), strict=True)
    )
    done, result = ours("mix", FIRST, SECOND, "--tune", VALID, "-o", RESULT)
    return (
        f"Mixing the 5-gram models of the two large texts gives {sum(result['ngrams']):,} n-grams "
        f"in {done.seconds:.1f} s and {done.peak_bytes / 1e9:.1f} GB, which is "
        f"{done.seconds / training:.1f} times the {training:.1f} s of training both."
    )


def pack_large():
    """A large trigram model, whole, beside KenLM's smallest form of it."""
    text, unseen = large_corpora()
    train(text, 3, output=FIRST, repeat=1)
    trie = smallest_trie(FIRST)
    packing = ours("shrink", FIRST, "--size", trie.stat().st_size, "-o", RESULT)[0]
    (done, result), (peer, perplexity) = ours("score", RESULT, unseen), score_in_kenlm(trie, unseen)
    rows = [
        ("File", megabytes(RESULT), megabytes(trie)),
        ("Perplexity", f"{result['perplexity']:.2f}", f"{perplexity:.2f}"),
        ("Opening and scoring the unseen text", f"{done.seconds:.1f} s", f"{peer.seconds:.1f} s"),
        ("Its peak memory", *(f"{run.peak_bytes / 1e6:,.0f} MB" for run in (done, peer))),
    ]
    headings = ["The large text's trigrams", f"Packed, in {packing.seconds:.0f} s", "KenLM's trie"]
    return table(headings, rows)


def prune_large():
    done, result = ours("shrink", FIRST, "--size", "20M", "-o", RESULT)
    return (
        f"Shrinking that model to `--size 20M` keeps {result['ngrams']:,} n-grams, and takes "
        f"{done.seconds:.0f} s and {done.peak_bytes / 1e9:.1f} GB."
    )


def penn_treebank():
    rows = [*mix_halves(), *shrink_trigrams(), *pack_5_grams()]
    return table(["Penn Treebank", "ngram-tui", "SRILM and KenLM"], rows)


def run():
    FOLDER.mkdir(exist_ok=True)
    parts = [penn_treebank(), mix_large(), pack_large(), prune_large()]
    for path in FOLDER.iterdir():
        path.unlink()
    return "\n\n".join(parts)
