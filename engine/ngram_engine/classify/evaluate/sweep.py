"""The assignment's experiment: the textbook rule at every n, unit and lam, counted once a unit."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram_engine.classify.evaluate.evaluation import Evaluation
from ngram_engine.classify.evaluate.metrics import Metrics
from ngram_engine.classify.evaluate.testing import (
    commonest_label,
    evaluate_classifier,
    split_off,
    texts_and_labels,
    with_test_set,
)
from ngram_engine.classify.methods import Textbook
from ngram_engine.classify.textbook.batches import DistinctNgrams
from ngram_engine.classify.textbook.rule import OpenModels, winners
from ngram_engine.datasets import Dataset, write_csv
from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import Workers, map_parts, ranges
from ngram_engine.runtime.progress import Progress, Step, silent

_ORDERS = {"word": (1, 2, 3), "character": (1, 2, 3, 4, 5)}
_LAMS = tuple(tenths / 10 for tenths in range(1, 11))
_LAMS_AT_ONCE = 10


class Trial(NamedTuple):
    """One setting's result on the held-out training documents."""

    setting: Textbook
    accuracy: float
    macro_f1: float


class Sweep:
    """Ranks settings on a fifth of the training documents. The test set sees only the winner."""

    def __init__(
        self,
        dataset: Dataset,
        orders: Sequence[int] | None = None,
        units: Sequence[str] | None = None,
        lams: Sequence[float] | None = None,
        seed: int = 0,
    ) -> None:
        lams = lams or _LAMS
        grid = (
            Textbook(n, unit, lam)
            for unit in units or _ORDERS
            for n in sorted(orders or _ORDERS.get(unit, [1]))
            for lam in lams
        )
        # lam does nothing to a unigram model, so that is tried once.
        self.settings = [s for s in dict.fromkeys(grid) if s.n > 1 or s.lam == lams[0]]
        self.trials: list[Trial] = []
        self._dataset, self._seed = dataset, seed
        self._train, self._held_out = split_off(with_test_set(dataset, seed).train, seed)
        self._majority = commonest_label(self._train)
        if not self._held_out:
            raise NgramError(
                "there are too few training documents to hold some out.",
                "Give each label at least three.",
            )

    @property
    def held_out(self) -> int:
        return len(self._held_out)

    @property
    def baseline(self) -> float:
        """The held-out accuracy of always answering the commonest label."""
        return sum(d.label == self._majority for d in self._held_out) / self.held_out

    @property
    def ranked(self) -> list[Trial]:
        """The trials so far, best first; of equals, the one tried first."""
        return sorted(self.trials, key=lambda trial: -trial.accuracy)

    def run(self, workers: Workers | None = None, progress: Progress = silent) -> Iterator[Trial]:
        """Yield each trial as soon as it is known."""
        self.trials = []
        texts, truth = texts_and_labels(self._held_out)
        for unit in dict.fromkeys(setting.unit for setting in self.settings):
            settings = [setting for setting in self.settings if setting.unit == unit]
            top = settings[-1].n
            models = OpenModels.train(*texts_and_labels(self._train), top, unit, progress)
            batches = list(models.batches(texts, top, progress))
            while settings:
                together = [s for s in settings[:_LAMS_AT_ONCE] if s.n == settings[0].n]
                del settings[: len(together)]
                entropies = self._entropies(models, batches, together, workers, progress)
                for setting, best in zip(together, winners(entropies).T.tolist(), strict=True):
                    given = [models.labels[label] for label in best]
                    metrics = Metrics.of(models.labels, truth, given, self._majority)
                    self.trials.append(Trial(setting, metrics.accuracy, metrics.macro_f1))
                    yield self.trials[-1]

    def test_winner(self, progress: Progress = silent) -> Evaluation:
        """Train the best setting on all the training documents, and test it."""
        best = self.ranked[0].setting
        return evaluate_classifier(self._dataset, best, seed=self._seed, progress=progress)

    def write_csv(self, path: str | Path) -> None:
        rows = ((*astuple(trial.setting), *trial[1:]) for trial in self.ranked)
        write_csv(path, rows, ["n", "unit", "lam", "accuracy", "macro_f1"])

    def _entropies(
        self,
        models: OpenModels,
        batches: list[DistinctNgrams],
        settings: list[Textbook],
        workers: Workers | None,
        progress: Progress,
    ) -> F64:
        """By label, held-out document and setting."""
        labels = len(models.labels)
        entropies = np.zeros((labels, self.held_out, len(settings)))
        step = Step("Trying settings", len(self.trials), len(self.settings), "settings")
        # Each part carries the batch to its worker, so a cluster gets few and large ones.
        spans = ranges(labels, -(-labels // workers.slots) if workers else 1)
        n, lams = settings[0].n, [setting.lam for setting in settings]
        for batch in batches:
            scorer = batch.scorer(n, lams)
            found = map_parts(scorer.entropies, (models.models[a:b] for a, b in spans), workers)
            for (first, last), part in zip(spans, found, strict=True):
                entropies[first:last, batch.texts] += part
                progress(step)
        return entropies
