"""`spell`: what it finds, how often it is wrong, and its speed, beside other checkers."""

import json
import os
import sys
import time
from tempfile import TemporaryDirectory
from unittest.mock import patch

from ngram_data import SAMPLES
from ngram_engine import build_checker
from ngram_engine.spell.scoring import network
from tests.benchmarks import spelling_peers as peers
from tests.benchmarks import spelling_sets as sets
from tests.benchmarks.fit_networks import fit
from tests.benchmarks.measure import NGRAM_TUI, SCRATCH, measure, table
from tests.benchmarks.real_errors import PROJECTS, described, project_folder, score
from tests.shared_data import CORPORA

FOLDER = SCRATCH / "spell"
BROWN, REVIEWS = CORPORA / "brown", CORPORA / "reviews"
PAIRS = "--confusions", REVIEWS / "all_confusingWords.txt"
POLLUTED = REVIEWS / "test_tokens_fake.txt"
SPELL = NGRAM_TUI, "spell", "--words", os.devnull
SYMSPELL = sys.executable, peers.__file__
BARE_KERNEL = """import numba
@numba.njit(cache=True)
def double(x): return 2 * x
double(1)"""


def saved(name, text):
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_text(text, "utf-8")
    return FOLDER / name


def spell(*arguments):
    return json.loads(measure(*SPELL, *arguments, "--json", repeat=1).out)


def real():
    """Each project is checked with weights that were fitted on the other one."""
    accuracy, times = [], []
    for (name, title), other in zip(PROJECTS.items(), reversed(PROJECTS), strict=True):
        folder, weights = project_folder(name), FOLDER / f"fitted-on-{other}"
        fit([other], weights)
        rows = {}
        with patch.object(network, "WEIGHTS", weights):
            for sensitivity in 0.5, 0.25, 0.75:
                checker = build_checker(words=os.devnull, sensitivity=sensitivity)
                tool = "ngram-tui" if sensitivity == 0.5 else f"At `--sensitivity {sensitivity}`"
                rows[tool] = map(described, list(checker.check_files(folder)))
        rows |= {"codespell": peers.codespell(folder), "typos": peers.typos(folder)}
        accuracy += [[title, tool, *score(folder, found).cells()] for tool, found in rows.items()]
        seconds = []
        for peer in peers.codespell, peers.typos:
            began = time.perf_counter()
            list(peer(folder))
            seconds.append(f"{time.perf_counter() - began:.2f} s")
        times.append([title, cost(measure(*SPELL, folder, repeat=1)), *seconds])
    scores = ["Errors fixed", "Real words fixed", "Other findings per 1,000 words"]
    return "\n\n".join(
        [
            table(["Real errors", "Checker", *scores], accuracy),
            table(["Whole project", "ngram-tui", "codespell", "typos"], times),
        ]
    )


def brown():
    listed = "--confusions", BROWN / "confusions.txt"
    train = *listed, "--train", BROWN / "train.txt"
    rows = []
    for title, options in {
        "`context`, trained": train,
        "`context`, trained, `--no-english`": (*train, "--no-english"),
        "`context`, no training": listed,
        "`context`, no training, the built-in sets instead": (),
        "`good-turing`, trained": (*train, "--rule", "good-turing"),
    }.items():
        rates = spell(BROWN / "test.txt", "--measure", *options)
        shares = f"{rates['accuracy']:.1%}", f"{rates['recall']:.1%}"
        rows.append([title, *shares, f"{rates['false_alarm_rate']:.2%}"])
    return table(["Brown, 18 sets", "Accuracy", "Recall", "False alarms"], rows)


def reviews():
    repaired = saved("repaired.txt", sets.repaired_reviews())
    rows = []
    for rule, corpus in [
        ("context", "train_tokens.txt"),
        ("laplace", "train_tokens.txt"),
        ("good-turing", "train_tokens.txt"),
        ("good-turing", "train_reviews.txt"),
    ]:
        options = *PAIRS, "--no-typos", "--rule", rule, "--train", REVIEWS / corpus
        found = spell(POLLUTED, *options, "--truth", REVIEWS / "test_ground_truth.txt")
        scores = (f"{found[name]:.4f}" for name in ("precision", "recall", "f1"))
        alarms = len(spell(repaired, *options)["findings"])
        rows.append([f"`{rule}` on `{corpus}`", len(found["findings"]), *scores, alarms])
    scores = ["Precision", "Recall", "F1"]
    return table(["Reviews, 107 errors", "Flagged", *scores, "Flagged once repaired"], rows)


def edited_prose():
    rows = []
    for title, text in sets.edited_prose().items():
        kinds = [finding["kind"] for finding in spell(saved("prose.txt", text))["findings"]]
        counts = len(kinds) - kinds.count("typo"), kinds.count("typo"), len(peers.aspell(text))
        words = len(text.split())
        rows.append([title, f"{words:,}", *(f"{1000 * count / words:.2f}" for count in counts)])
    return table(["Findings per 1,000 words", "Words", "Real words", "Typos", "aspell"], rows)


def first_suggestions():
    rows = []
    for title, (text, mistakes) in ("Holbrook", sets.holbrook()), ("Wikipedia", sets.wikipedia()):
        findings = spell(saved("mistakes.txt", text))["findings"]
        ours = {(found["line"], found["column"]): found["suggestion"] for found in findings}
        right = (
            sum(found.get((m.line, m.column), "").lower() == m.right.lower() for m in mistakes)
            for found in (ours, peers.aspell(text), peers.symspell(text))
        )
        rows.append([title, f"{len(mistakes):,}", *(f"{n / len(mistakes):.1%}" for n in right)])
    return table(["First suggestion right", "Errors", "ngram-tui", "aspell", "SymSpell"], rows)


def cost(run):
    return f"{run.seconds:.2f} s, {run.peak_bytes / 1e6:.0f} MB"


def start_up():
    page, tables = SAMPLES / "essay.md", FOLDER / "tables"
    measure(NGRAM_TUI, "stats", REVIEWS / "train_tokens.txt", "--out", tables, repeat=1)
    textbook = *SPELL, POLLUTED, *PAIRS, "--rule", "good-turing"
    trained = "--train", REVIEWS / "train_tokens.txt"
    commands = {
        "`import numba`": (sys.executable, "-c", "import numba"),
        "That, and one cached kernel call": (sys.executable, saved("bare.py", BARE_KERNEL)),
        "Textbook `spell` on the reviews, `--train`": (*textbook, *trained),
        "Textbook `spell` on the reviews, `--tables`": (*textbook, "--tables", tables),
        "`context` on the reviews, `--train`": (*SPELL, POLLUTED, *PAIRS, *trained),
        "One page, all defaults": (*SPELL, page),
    }
    rows = [[title, cost(measure(*command, repeat=5))] for title, command in commands.items()]
    for title, caches in {
        "One page, deriving the English data": ["NGRAM_TUI_CACHE"],
        "One page, compiling as well": ["NGRAM_TUI_CACHE", "NUMBA_CACHE_DIR"],
    }.items():
        with TemporaryDirectory() as empty, patch.dict(os.environ, dict.fromkeys(caches, empty)):
            rows.append([title, cost(measure(*SPELL, page, repeat=1))])
    return table(["Start-up", "Whole process"], rows)


def speed():
    rows = []
    for title, text in sets.timed_texts().items():
        path, piped = saved("timed.txt", text), saved("piped.txt", peers.for_aspell(text))
        ours = measure(*SPELL, path)
        aspell = measure(*peers.ASPELL, stdin=piped, repeat=1, keep_output=False)
        symspell = measure(*SYMSPELL, stdin=path, repeat=1, keep_output=False)
        counts = f"{len(text.split()):,}", f"{ours.out.count(os.linesep):,}"
        times = f"{aspell.seconds:.2f} s", f"{symspell.seconds:.2f} s"
        rows.append([title, *counts, cost(ours), *times, f"{aspell.seconds / ours.seconds:.1f}×"])
    peer_names = ["`aspell -a`", "SymSpell", "Against aspell"]
    return table(["Text", "Words", "Findings", "ngram-tui", *peer_names], rows)


def shapes():
    rows = []
    for title, path in sets.awkward_shapes(FOLDER).items():
        rows.append([title, cost(measure(*SPELL, path, repeat=1, keep_output=False))])
    return table(["Shape", "Whole process"], rows)


def run():
    parts = real, brown, reviews, edited_prose, first_suggestions, start_up, speed, shapes
    return "\n\n".join(part() for part in parts)
