"""One sentence or word at a time, beside the `kenlm` module. Needs `kenlm` and `pyctcdecode`."""

import json
import sys
import time
from itertools import islice

import kenlm
import numpy as np

import ngram_engine as engine
from ngram_engine import kenlm as stand_in
from tests.benchmarks.bench_models import train
from tests.benchmarks.bench_reshaping import TEST, TRAIN
from tests.benchmarks.large_corpus import large_corpora
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table

MODEL, ARPA, PROBING, LOGITS = (SCRATCH / f"calls.{end}" for end in ("ngram", "arpa", "bin", "npz"))
LETTERS = ["", " ", *"abcdefghijklmnopqrstuvwxyz'"]

# Prints the seconds of decoding, and the transcripts.
DECODE = f"""
import json, sys, time
import numpy as np
if sys.argv[1] == "ours":
    from ngram_engine import kenlm
    sys.modules["kenlm"] = kenlm
from pyctcdecode import build_ctcdecoder
decoder, clips = build_ctcdecoder({LETTERS!r}, sys.argv[2]), list(np.load(sys.argv[3]).values())
began = time.perf_counter()
transcripts = [decoder.decode(clip) for clip in clips]
print(json.dumps([time.perf_counter() - began, transcripts]))
"""


def microseconds(calls, items):
    """For each call, the best of five passes. The passes take turns, so noise falls on all."""
    best = [np.inf] * len(calls)
    for _ in range(5):
        for number, call in enumerate(calls):
            began = time.perf_counter()
            for item in items:
                call(item)
            best[number] = min(best[number], (time.perf_counter() - began) / len(items) * 1e6)
    return best


def single_calls(text, order, unseen):
    train(text, order, output=MODEL, repeat=1)
    measure(NGRAM_TUI, "export", MODEL, "-o", ARPA, repeat=1)
    measure("build_binary", ARPA, PROBING, repeat=1)
    model, ours, theirs = engine.load_model(MODEL), stand_in.Model(MODEL), kenlm.Model(str(PROBING))
    with unseen.open(encoding="utf-8") as file:
        lines = [line.strip() for line in islice(file, 30_000)]
    assert all(abs(ours.score(line) - theirs.score(line)) < 1e-3 for line in lines)
    sentence = [theirs.score, ours.score, lambda line: engine.score_sentences(model, [line])]
    own_state, own_next, state, following = (m.State() for m in (stand_in, stand_in, kenlm, kenlm))
    ours.BeginSentenceWrite(own_state)
    theirs.BeginSentenceWrite(state)
    word = [
        lambda word: theirs.BaseScore(state, word, following),
        lambda word: ours.BaseScore(own_state, word, own_next),
        lambda word: engine.probability(model, word, "<s>"),
    ]
    began = time.perf_counter()
    engine.generate(model, count=1000, seed=0)
    sampling = (time.perf_counter() - began) * 1000
    words = [line.split()[0] for line in lines]
    return [*microseconds(sentence, lines), *microseconds(word, words), sampling]


def noisy_clips(sentences):
    """Generated stand-ins for an acoustic model's output: each letter, then a blank, with noise."""
    random = np.random.default_rng(0)
    for sentence in sentences:
        path = [at for letter in sentence if letter in LETTERS for at in (LETTERS.index(letter), 0)]
        logits = random.normal(0, 1.6, (len(path), len(LETTERS)))
        logits[np.arange(len(path)), path] += 8
        yield logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def decoding():
    """With the ARPA file that `single_calls` left."""
    lines = (line.strip() for line in TEST.read_text().splitlines() if "<unk>" not in line)
    np.savez(LOGITS, *noisy_clips(islice(lines, 200)))
    (ours, our_words), (theirs, their_words) = (
        json.loads(measure(sys.executable, "-c", DECODE, module, ARPA, LOGITS, repeat=1).out)
        for module in ("ours", "kenlm")
    )
    same = sum(a == b for a, b in zip(our_words, their_words, strict=True))
    return (
        f"`pyctcdecode` gives the same transcript for {same} of {len(our_words)} generated clips, "
        f"in {ours:.1f} s against {theirs:.1f} s with `kenlm`: {ours / theirs:.2f} times as long."
    )


def run():
    small, decoded = single_calls(TRAIN, 3, TEST), decoding()
    text, unseen = large_corpora()
    large = single_calls(text, 5, unseen)
    for path in (MODEL, ARPA, PROBING, LOGITS):
        path.unlink()
    names = [
        "A sentence: KenLM's `score`",
        "`ngram_engine.kenlm`'s `score`",
        "`score_sentences` of one",
        "A word: KenLM's `BaseScore`",
        "`ngram_engine.kenlm`'s `BaseScore`",
        "`probability`",
        "`generate`, a sentence",
    ]
    rows = [(name, f"{a:.1f}", f"{b:.1f}") for name, a, b in zip(names, small, large, strict=True)]
    headings = ["µs a call", "Penn Treebank trigrams", "The large 5-gram model"]
    return f"{table(headings, rows)}\n\n{decoded}"
