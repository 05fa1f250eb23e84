"""Progress reports. A callback cancels the job by raising."""

from collections.abc import Callable
from typing import NamedTuple


class Step(NamedTuple):
    """How far one stage of a job has come. `total` is None where it cannot be known."""

    stage: str
    done: int = 0
    total: int | None = None
    unit: str = ""


# Called from the thread that started the job, several times a second.
Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """The default callback."""
