"""Refit the spell checker's networks: `python -m tests.benchmarks.fit_networks`.

It rewrites data/ngram_data/weights, from both projects of real errors, Debian's `linux-doc` and
the tuning prose. bench_spell.py calls `fit` with one project at a time, and reports the other.
Examples are kept in the benchmarks' scratch folder: delete them when a clue changes.
"""

import copy
import gzip
import json
import pickle
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ngram_engine.spell.scoring.network import WEIGHTS
from tests.benchmarks.measure import SCRATCH
from tests.benchmarks.network_training import Examples, train
from tests.benchmarks.planted_errors import PLANTED_SLIPS, Planter
from tests.benchmarks.real_errors import PROJECTS, known_errors, project_folder
from tests.benchmarks.spelling_sets import tuning_prose

KEPT_EXAMPLES = SCRATCH / "spell-examples"
PROSE = (
    "Brown",
    "Product reviews",
    "Film reviews",
    "ABC rural news",
    "MASC",
    "Austen and inaugurals",
)
PAGES, SENTENCES = 60, 500  # short texts to draw from each source
# For each slip that a project's history has fixed, about four remain. They count as clean here.
UNFIXED = 5


def documents(source):
    if source in PROJECTS:
        paths = sorted(project_folder(source).rglob("*.*"))
        return [(str(path), path.read_text("utf-8")) for path in paths if path.is_file()]
    if source == "Linux":
        paths = sorted(Path("/usr/share/doc").glob("linux-doc-*/Documentation/**/*.rst.gz"))
        english = [path for path in paths if "translations" not in path.parts][::3]
        return [(path.stem, gzip.decompress(path.read_bytes()).decode()) for path in english]
    return [("", tuning_prose()[source][:2_500_000])]


def excerpt(chance, texts, size):
    """Whole paragraphs, from a place at random."""
    ((name, text),) = chance.choices(texts, [len(text) for _, text in texts])
    start = text.rfind("\n\n", 0, chance.randrange(len(text))) + 1
    return name, text[start : (text + "\n\n").find("\n\n", min(start + size, len(text)))]


def make_examples(source):
    """For the fit network, the typo network and the priors of slips."""
    planter, texts = Planter(), documents(source)
    chance, errors = (
        planter.chance,
        known_errors(project_folder(source)) if source in PROJECTS else {},
    )
    batches, survey = planter.surveyed(texts)
    real = [planter.real_slip_examples(batch, survey, errors) for batch in batches if errors]
    # A single sentence has nothing to count.
    blank = copy.copy(survey.counts)
    blank._table, blank.size = np.zeros(1, np.uint32), 20
    clean = [b for b in batches if not any("/errors/" in piece.file for piece in b.pieces)]
    fits = [each for batch in clean for each in planter.fit_examples(batch, survey.counts)]
    fits += [
        each
        for batch in clean[:: len(clean) // 7 + 1]
        for each in planter.fit_examples(batch, blank)
    ]

    wrong = {error["word"].lower() for error in errors.values()}
    typos = list(planter.typo_examples(texts, 0 if errors else 2e-4, wrong))
    texts = [(name, text) for name, text in texts if "/errors/" not in name]
    most_careless = -1.2 if source in PROSE else -1.8  # log10 of the typos for each word
    for _ in range(PAGES):
        page = [excerpt(chance, texts, int(10 ** chance.uniform(3, 4.8)))]
        typos += planter.typo_examples(page, 10 ** chance.uniform(-3.6, most_careless), wrong)
        batches, survey = planter.surveyed(page)
        fits += [each for batch in batches for each in planter.fit_examples(batch, survey.counts)]
    for _ in range(SENTENCES):
        name, text = excerpt(chance, texts, 40)
        words = text.split(" ")[: chance.randint(6, 60)]
        typos += planter.typo_examples(
            [(name, " ".join(words))], 10 ** (most_careless - 0.3), wrong
        )
    return [Examples.joined(parts) if parts else None for parts in (fits, typos, real)]


def examples(source):
    path = KEPT_EXAMPLES / f"{source}.pickle"
    if not path.exists():
        KEPT_EXAMPLES.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make_examples(source)))
    return pickle.loads(path.read_bytes())


def fit_slip_weights(network, real):
    """Logistic regression on real errors, held near the planted rates where they are few."""
    start = {"fit": 1.0, "any": -2.5, "typing cost": 0.0, "rarity": 0.25, **PLANTED_SLIPS}
    clues = real.clues | {"fit": network.log_odds(real.clues, real.classes)}
    rows, start_values = (
        np.array([clues[name] for name in start], float).T,
        np.array([*start.values()]),
    )
    signs, stiffness = 2 * real.labels - 1, np.where(np.array([*start]) == "any", 0, 3.0)
    weights = np.where(real.labels, UNFIXED, 1)

    def loss(values):
        margins = signs * (rows @ values + real.offsets) * np.log(10)
        moved = values - start_values
        slope = -(weights * signs * expit(-margins)) @ rows * np.log(10)
        return stiffness @ moved**2 * UNFIXED - weights @ log_expit(
            margins
        ), slope + 2 * UNFIXED * stiffness * moved

    fitted = minimize(loss, start_values, jac=True, method="L-BFGS-B").x
    return dict(zip(start, fitted.round(2).tolist(), strict=True))


def fit_typos(every):
    """Clean text has typos that no list knows. Those that a first network finds are set aside."""
    kept = every
    for _ in range(3):
        network = train(kept, units=24, epochs=20, decay=0.1, class_decay=5)
        suspect = network.log_odds(every.clues, every.classes) > 0
        kept = every.take(every.labels | ~suspect | (every.clues["uses"] > np.log10(3.5)))
    return network


def fit(projects, folder):
    fits, typos, real = zip(*map(examples, [*projects, "Linux", *PROSE]), strict=True)
    folder.mkdir(parents=True, exist_ok=True)
    network = train(Examples.joined(fits), units=48, epochs=8, decay=0.05, class_decay=0.2)
    np.savez_compressed(folder / "fit.npz", **network._asdict())
    weights = fit_slip_weights(network, Examples.joined(real[: len(projects)]))
    (folder / "slips.json").write_text(json.dumps(weights, indent=2) + "\n")
    network = fit_typos(Examples.joined(typos))
    np.savez_compressed(folder / "typos.npz", **network._asdict())


if __name__ == "__main__":
    fit(list(PROJECTS), WEIGHTS)
