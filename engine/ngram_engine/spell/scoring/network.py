"""A small neural network that turns named clues into log10 odds."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram_data import FOLDER
from ngram_engine.runtime.arrays import F32, F64, I64

WEIGHTS = FOLDER / "weights"  # written by tests/benchmarks/fit_networks.py
Clues = dict[str, np.ndarray]  # by name: a number for each case


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    names: np.ndarray  # of the clues
    of_clues: F32  # by clue and unit
    of_classes: F32  # by place, word class and unit
    biases: F32  # by unit
    of_units: F32
    bias: F32

    def log_odds(self, clues: Clues, classes: I64) -> F64:
        """`classes` has a row for each case, with the class of the word in each place."""
        inputs = np.array([clues[name] for name in self.names], np.float32)
        # BLAS would start threads of its own, beside those that already share the batches.
        units = np.einsum("cu,cn->nu", self.of_clues, inputs) + self.biases
        for place, by_class in enumerate(self.of_classes):
            units += by_class[classes[:, place]]
        return np.asarray((np.maximum(units, 0) * self.of_units).sum(1) + self.bias, float)


@cache
def load_network(path: Path) -> Network:
    with np.load(path) as saved:
        names, *weights = (saved[name] for name in Network._fields)
    return Network(names, *(each.astype(np.float32) for each in weights))
