"""A job's stage, throughput and time left, in words."""

import time

from ngram_engine.runtime import Step
from ngram_tui.views.plain import printable


def abbreviate(number: float) -> str:
    """1234567 as 1.2M."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.1f}{letter}"
    return f"{number:.0f}"


class Pace:
    """Follows a job's steps, timing each stage from the end of the one before."""

    def __init__(self) -> None:
        self.step = Step("Starting")
        self._began = self._updated = time.monotonic()

    def update(self, step: Step) -> None:
        if step.stage != self.step.stage or step.done < self.step.done:
            self._began = self._updated
        self.step, self._updated = step, time.monotonic()

    def describe(self) -> str:
        stage, done, total, unit = self.step
        parts = [printable(stage)]
        if total:
            parts.append(f"{min(done / total, 1):.0%}")
        if done and (elapsed := self._updated - self._began) > 0:
            parts.append(f"{abbreviate(done / elapsed)} {unit}/s")
            if total:
                parts.append(f"{max(total - done, 0) * elapsed / done:.0f} s left")
        return "  ".join(parts)
