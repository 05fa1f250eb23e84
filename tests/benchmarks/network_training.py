"""Training the spell checker's small networks, by AdamW on weighted logistic loss."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit

from ngram_engine.spell.scoring.marks import MARKED_CLASSES
from ngram_engine.spell.scoring.network import Network

BATCH, RATE, WARM_UP = 512, 3e-3, 50


class Examples(NamedTuple):
    clues: dict
    classes: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray  # log10 odds that the network need not learn

    @classmethod
    def joined(cls, parts):
        clues, *columns = zip(*parts, strict=True)
        by_name = {name: np.concatenate([each[name] for each in clues]) for name in clues[0]}
        return cls(by_name, *map(np.concatenate, columns))

    def take(self, rows):
        clues = {name: clue[rows].astype(np.float16) for name, clue in self.clues.items()}
        return Examples(clues, *(column[rows] for column in self[1:]))


def train(examples, *, units, epochs, decay, class_decay):
    inputs = np.array(list(examples.clues.values()), np.float32).T.copy()
    means, spreads = inputs.mean(0, float).astype("f"), inputs.std(0, float).astype("f") + 0.05
    inputs = (inputs - means) / spreads
    (cases, clues), places = inputs.shape, examples.classes.shape[1]
    slots = examples.classes + MARKED_CLASSES * np.arange(places)
    weights = (examples.weights / examples.weights.mean() / BATCH).astype("f")
    chance = np.random.default_rng(0)
    of_clues = chance.normal(0, clues**-0.5, (clues, units)).astype("f")
    of_units = chance.normal(0, units**-0.5, units).astype("f")
    of_classes = np.zeros((places * MARKED_CLASSES, units), "f")
    biases, bias = np.zeros(units, "f"), np.zeros(1, "f")
    values = of_clues, of_classes, biases, of_units, bias
    decays = decay, class_decay, 0, decay, 0
    slopes, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    ones, row_starts = np.ones(BATCH * places, "f"), places * np.arange(BATCH + 1)
    order = np.concatenate([chance.permutation(cases) for _ in range(epochs)])
    steps = len(order) // BATCH
    for step, rows in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        chosen = csr_matrix((ones, slots[rows].ravel(), row_starts), (BATCH, len(of_classes)))
        hidden = np.maximum(inputs[rows] @ of_clues + chosen @ of_classes + biases, 0)
        chances = expit((hidden @ of_units + bias + examples.offsets[rows]) * np.log(10))
        errors = (chances - examples.labels[rows]).astype("f") * weights[rows]
        blame = np.outer(errors, of_units) * (hidden > 0)
        gradients = (
            inputs[rows].T @ blame,
            chosen.T @ blame,
            blame.sum(0),
            errors @ hidden,
            errors.sum(),
        )
        rate = RATE * (1 - step / steps) * min(1, step / WARM_UP)
        for value, gradient, slope, square, shrink in zip(
            values, gradients, slopes, squares, decays, strict=True
        ):
            slope += 0.1 * (gradient - slope)
            square += 0.01 * (gradient**2 - square)
            value -= rate * (slope / (np.sqrt(square) + 1e-5) + shrink * value)
    of_clues /= spreads[:, None]
    by_place = of_classes.reshape(places, MARKED_CLASSES, units).astype(np.float16)
    names = np.array(list(examples.clues))
    return Network(names, of_clues, by_place, biases - means @ of_clues, of_units, bias)
