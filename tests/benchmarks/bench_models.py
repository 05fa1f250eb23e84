"""Training, scoring and ARPA, beside KenLM. Its three programs must be on the PATH."""

import json
import math
import re
import sys

from tests.benchmarks.large_corpus import large_corpora
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table

MODEL, ARPA, PROBING = (SCRATCH / name for name in ("ours.ngram", "kenlm.arpa", "kenlm.bin"))
OUR_ARPA = SCRATCH / "ours.arpa"

# Each prints the seconds for the calls alone, and the total score.
_FROM_PYTHON = """
import sys, time
lines = open(sys.argv[2], encoding="utf-8").read().split("\\n")[:-1]
{}
began = time.perf_counter()
total = sum({})
print(time.perf_counter() - began, total)
"""
OUR_PYTHON = _FROM_PYTHON.format(
    "from ngram_engine import load_model, score_sentences\n"
    "model = load_model(sys.argv[1]); score_sentences(model, ['warm up'])",
    "score_sentences(model, lines).tolist()",
)
KENLM_PYTHON = _FROM_PYTHON.format(
    "import kenlm; model = kenlm.Model(sys.argv[1])", "map(model.score, lines)"
)


def train(text, order, *options, output=MODEL, repeat=3):
    output.unlink(missing_ok=True)
    command = NGRAM_TUI, "train", text, "-n", order, "-o", output, "--json"
    return measure(*command, "--tokenizer", "whitespace", *options, repeat=repeat)


def lmplz(text, order, memory="4G"):
    command = "lmplz", "-o", order, "-S", memory, "-T", SCRATCH, "--text", text, "--arpa", ARPA
    return measure(*command, repeat=1)


def race(job, ours, peer, theirs):
    return job, f"{ours:.1f} s", f"`{peer}` {theirs:.1f} s", f"{theirs / ours:.1f}x faster"


def sizes(job, ours, peer, theirs, unit):
    return job, f"{ours:,.0f} {unit}", f"{peer} {theirs:,.0f} {unit}", f"{ours / theirs:.0%} of it"


def run():
    text, unseen = large_corpora()
    rows = [
        race(
            "Text to a saved 3-gram model", train(text, 3).seconds, "lmplz", lmplz(text, 3).seconds
        )
    ]
    ours, theirs = train(text, 5), lmplz(text, 5)
    built = json.loads(ours.out)
    tokens = built["tokens"]
    exported = train(text, 5, output=OUR_ARPA, repeat=1)
    OUR_ARPA.unlink()
    binary = measure("build_binary", ARPA, PROBING, repeat=1)
    imported = measure(NGRAM_TUI, "export", ARPA, "-o", SCRATCH / "imported.ngram", repeat=1)
    rows += [
        race("Text to a saved 5-gram model", ours.seconds, "lmplz", theirs.seconds),
        sizes(
            "Its peak memory",
            ours.peak_bytes / tokens,
            "`lmplz -S 4G`",
            theirs.peak_bytes / tokens,
            "bytes a token",
        ),
        sizes(
            "Its file", MODEL.stat().st_size / 1e6, "probing", PROBING.stat().st_size / 1e6, "MB"
        ),
        race("Text to 5-gram ARPA", exported.seconds, "lmplz", theirs.seconds),
        race("ARPA to a model file", imported.seconds, "build_binary", binary.seconds),
    ]
    ours = measure(NGRAM_TUI, "score", MODEL, unseen, "--json")
    theirs = measure("query", "-v", "summary", PROBING, stdin=unseen)
    scored = json.loads(ours.out)
    perplexity = float(re.search(r"including OOVs:\s+(\S+)", theirs.out)[1])
    assert math.isclose(scored["perplexity"], perplexity, rel_tol=1e-4)
    rows.append(race("Score the unseen text", ours.seconds, "query", theirs.seconds))
    ours = measure(NGRAM_TUI, "score", MODEL, unseen, "--per-line", repeat=1, keep_output=False)
    theirs = measure("query", "-v", "sentence", PROBING, stdin=unseen, repeat=1, keep_output=False)
    rows.append(race("The same, a score for each line", ours.seconds, "query", theirs.seconds))
    ours, theirs = (
        list(map(float, measure(sys.executable, "-c", code, model, unseen, repeat=1).out.split()))
        for code, model in ((OUR_PYTHON, MODEL), (KENLM_PYTHON, PROBING))
    )
    assert math.isclose(ours[1], theirs[1], rel_tol=1e-5)
    rows.append(race("Its lines as a Python list (calls alone)", ours[0], "kenlm", theirs[0]))
    for path in (ARPA, PROBING, SCRATCH / "imported.ngram"):
        path.unlink()
    return (
        f"The training text has {tokens:,} tokens and {sum(built['ngrams']):,} n-grams up to order "
        f"5. On the {scored['tokens']:,} unseen tokens, perplexity is {scored['perplexity']:.4f} "
        f"here and {perplexity:.4f} in KenLM.\n\n" + table(["Job", "ngram-tui", "KenLM", ""], rows)
    )
