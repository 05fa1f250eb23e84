"""A tab's earlier runs, as they are kept in the preferences."""

from contextlib import suppress
from typing import NamedTuple

from ngram_tui.preferences import Preferences

_KEPT = 40  # runs of each tab


class Run(NamedTuple):
    when: str  # local time, as in ISO 8601
    action: str  # the tab's, which repeats it
    typed: dict[str, str]  # the fields that were not at their default, with whole paths
    result: str


def earlier_runs(preferences: Preferences, tab: str) -> list[Run]:
    """The latest first."""
    runs = []
    for stored in preferences.listed(f"history.{tab}"):
        with suppress(TypeError, AttributeError):  # a damaged entry is passed over
            run = Run(**stored)
            texts = (run.when, run.action, run.result, *run.typed.values())
            if all(isinstance(text, str) for text in texts):
                runs.append(run)
    return runs


def remember_run(preferences: Preferences, tab: str, run: Run) -> None:
    preferences.prepend(f"history.{tab}", run._asdict(), _KEPT)
