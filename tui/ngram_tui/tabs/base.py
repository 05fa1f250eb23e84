"""What the tabs share: a form over views of a result, one job at a time, and errors in place."""

import asyncio
import os
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message

from ngram_engine.runtime import NgramError, config_folder, explained, write_text
from ngram_tui.history import Run, earlier_runs, remember_run
from ngram_tui.jobs import Cancelled, Job, Runner
from ngram_tui.paths import SAMPLE, TRAINED, as_typed, resolve, shorten
from ngram_tui.preferences import Preferences
from ngram_tui.views.tables import facts
from ngram_tui.widgets.bars import Hint, Status, duration
from ngram_tui.widgets.dialogs import Reading
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.form import Form
from ngram_tui.widgets.form_values import FormPlan, FormValues, path_type
from ngram_tui.widgets.grid_view import GridView
from ngram_tui.widgets.pages import Page, Pages

Result = TypeVar("Result")

_REPEATABLE = ("run", "compare")  # the actions that need nothing but the form


class Command(NamedTuple):
    """One of a tab's own actions, for the help and the palette; and with `short`, the key bar."""

    key: str
    action: str
    title: str
    short: str = ""


class Tab(Vertical, can_focus=True):
    NAME: ClassVar[str]
    ABOUT: ClassVar[str]
    VERB: ClassVar[str]  # on the primary button
    FORM: ClassVar[FormPlan]
    COMMANDS: ClassVar[Sequence[Command]] = ()

    class Changed(Message):
        """A job began or ended, or there is something new to save."""

    @dataclass
    class Offer(Message):
        """A result that another tab can use. `go` takes the user there with it."""

        tab: str
        field: str
        value: str
        thing: object = None
        go: bool = False
        corpus: Path | None = None  # that a model was trained on

    def __init__(self, preferences: Preferences, scratch: Callable[[], Path]) -> None:
        super().__init__(id=f"{self.NAME.lower()}-tab")
        self.hint = "`Tab` to the form · `Ctrl+N` next view · `1` `2` `3` `4` tabs · `?` help"
        self.preferences, self.scratch = preferences, scratch
        self.form = Form(self.FORM, self.VERB)
        self.status = Status()
        self.pages = Pages(*self.build_pages())
        self.runner = Runner(self.call_later, self.fail)
        self.ran = self.form.values  # what the last job was started with
        # By view, and under "" for all the others: what gave the result that is there.
        self._sources: dict[str, tuple[FormValues, list[str]]] = {}
        self._succeeded_with: FormValues | None = None
        self._offered: dict[str, str] = {}
        self._asked = ""  # the action that is about to start a job
        self._restore()

    def compose(self) -> ComposeResult:
        yield from (self.form, self.status, self.pages)

    def build_pages(self) -> Iterable[Page]:
        raise NotImplementedError

    def refuse(self, words: str) -> None:
        self.post_message(Hint.Refusal(words))

    def side_runner(self) -> Runner:
        """For quick answers to what is being typed, beside the tab's job."""
        return Runner(self.call_later, self.fail)

    def run(self, values: FormValues) -> None:
        """Start the tab's job."""
        raise NotImplementedError

    async def prepare(self) -> None:
        """The tab is on screen for the first time."""
        await asyncio.gather(*(page.build() for page in self.pages.pages.values()))
        self.warm_up()

    def warm_up(self) -> None:
        self.runner.warm_up(self.rehearse)

    def rehearse(self, job: Job) -> None:
        """On a thread: do a tiny job, so that the first real one finds its code loaded."""

    def exports(self) -> list[Export]:
        """What can be saved, besides the tables in sight."""
        return []

    @property
    def unsaved(self) -> bool:
        return False

    @property
    def command_lines(self) -> list[str]:
        """Those that give the result in sight."""
        source = self._sources.get(self.pages.current.title) or self._sources.get("")
        return source[1] if source else []

    @property
    def inputs(self) -> list[Path]:
        """The files in the form and behind the results, which are never saved over."""
        forms = [self.form.values, *(values for values, _ in self._sources.values())]
        return [path for values in forms for path in values.paths().values()]

    def attempt(self, begin: Callable[[FormValues], None]) -> None:
        """Begin a job with the form's values, unless one of them is wrong."""
        self.ran = self.form.values
        self.form.clear_error()
        try:
            begin(self.ran)
        except NgramError as error:
            self.fail(error)

    async def run_action(self, action: str, *more: Any, **named: Any) -> None:
        self._asked = action
        await super().run_action(action, *more, **named)

    def action_run(self) -> None:
        self._asked = "run"
        self.attempt(self.run)

    def on_form_submitted(self) -> None:
        self.action_run()

    def start(
        self,
        work: Callable[[Job], Result],
        show: Callable[[Result], str],
        *,
        writes: bool = False,
        kernels: bool = True,
    ) -> None:
        """Run `work` on a thread. `show` puts its result on screen, and sums it up in a line.

        The line gets a tick, unless it starts with `!` because the result is not to be trusted.
        """
        if self.runner.job and self.runner.job.writes:
            self.refuse("A file is being written. Wait, or cancel with Esc.")
            return

        action, values, self._asked = self._asked, self.ran, ""

        def done(result: Result) -> None:
            line = show(result)
            seconds = duration(time.monotonic() - job.began)
            self.status.say(line if line.startswith("!") else f"✓ {line}", seconds)
            if action in _REPEATABLE and values is self._succeeded_with:
                typed = {name: _lasting(values)[name] for name in values.changed()}
                now = datetime.now().isoformat(timespec="seconds")
                remember_run(self.preferences, self.NAME, Run(now, action, typed, line))
            self.post_message(self.Changed())

        job = self.runner.start(work, done, writes=writes, kernels=kernels)
        self.status.follow(job)
        self.post_message(self.Changed())

    def succeeded(self, values: FormValues, *command_lines: str, view: str = "") -> None:
        """Note what gave the result that is now on screen, and remember it for the next run."""
        self._sources[view] = values, list(command_lines)
        self._succeeded_with = values
        self.form.settle()
        typed = {f"{self.NAME}.{name}": text for name, text in _lasting(values).items()}
        paths = (f"{self.NAME}.{name}" for name in values.paths())
        used = {key: typed[key] for key in paths if os.path.exists(typed[key])}
        self.preferences.update(typed, used)
        self._offer_recent()

    def cancel(self) -> bool:
        """Whether there was a job to cancel."""
        if not self.runner.job:
            return False
        self.runner.cancel()
        if not self.runner.job:
            self.fail(Cancelled())
        return True

    def fail(self, error: BaseException) -> None:
        if not self.runner.job:
            self.status.say("Cancelled." if isinstance(error, Cancelled) else "")
        if not isinstance(error, Cancelled):
            self.call_later(self.form.show_error, _explained(error), self.ran)
        self.post_message(self.Changed())

    def _restore(self) -> None:
        stored = {}
        for name, option in self.form.options.items():
            value = self.preferences.get(f"{self.NAME}.{name}")
            if value and path_type(option):
                value = as_typed(value) if os.path.exists(resolve(value)) else ""
            if value is not None:
                stored[name] = value
        if stored.get(self.form.main):
            self.form.fill(stored)
            self.form.settle()
        self._offer_recent()

    def _offer_recent(self) -> None:
        samples, recent = self.form.samples(), {}
        for name in (name for name, option in self.form.options.items() if path_type(option)):
            used = filter(os.path.exists, self.preferences.recent(f"{self.NAME}.{name}"))
            paths = [self._offered.get(name), *map(shorten, used), samples[name]]
            recent[name] = [path for path in dict.fromkeys(paths) if path]
        self.form.offer(recent)

    def receive(self, offer: Offer) -> None:
        """Put another tab's result first among a field's paths; or in the field, if asked to."""
        self._offered[offer.field] = offer.value
        self._offer_recent()
        if offer.go or self.form.values.typed[offer.field].startswith(SAMPLE):
            self.form.edit(offer.field, offer.value)
            self.status.say(f"{offer.value} is filled in. Ctrl+R runs it.")

    def open(self, path: Path) -> None:
        """Begin with a path from the command line, rather than with the last run's settings."""
        self.form.fill(self.form.defaults())
        self.form.settle()
        self.form.edit(self.form.main, shorten(path))

    def action_history(self) -> None:
        from ngram_tui.widgets.history_dialog import HistoryDialog

        if runs := earlier_runs(self.preferences, self.NAME):
            dialog = HistoryDialog(runs, self.form.options, self.form.main)
            self.app.push_screen(dialog, self._run_again)
        else:
            self.refuse("There are no earlier runs yet. Ctrl+R runs the tab.")

    async def _run_again(self, run: Run | None) -> None:
        if not run or run.action not in _REPEATABLE:
            return
        typed = {
            name: as_typed(run.typed[name]) if path_type(option) else run.typed[name]
            for name, option in self.form.options.items()
            if name in run.typed
        }
        self._begin_with(self.form.defaults() | typed)
        await self.run_action(run.action)

    def _begin_with(self, typed: Mapping[str, str]) -> None:
        self.form.fill(typed)
        self.form.settle()
        self.form.clear_error()
        self.form.post_message(Form.Changed(self.form.main))

    def on_paste(self, event: events.Paste) -> None:
        """A file that is dropped outside a field is the tab's new data."""
        if event.text.strip() and os.path.exists(path := resolve(event.text)):
            self.form.edit(self.form.main, shorten(path))
            self.status.say(f"{shorten(path)} is filled in. Ctrl+R runs it.")

    def action_reset(self) -> None:
        self._begin_with(self.form.samples())

    def show_result(self, *titles: str) -> None:
        """These views now have something in them. Go to the first, unless one is in sight."""
        pages = [self.pages.pages[title] for title in titles]
        for page in pages:
            page.fill()
        if not any(page in self.pages.shown for page in pages):
            self.pages.show(pages[0])
        if self.has_focus:
            self.pages.enter()

    def on_grid_view_chosen(self, event: GridView.Chosen) -> None:
        """Show a whole row, since a narrow column may have cut it, unless Enter has a use."""
        if event.view.acts:
            return
        grid = event.view.grid
        cells = zip(grid.columns, grid.rows[event.row], strict=True)
        pairs = ((column.title, column.show(value)) for column, value in cells)
        self.app.push_screen(Reading(event.view.title, facts(*pairs)))


def _lasting(values: FormValues) -> dict[str, str]:
    """The fields' texts, with paths that hold from any folder."""
    return values.typed | {
        name: os.path.abspath(path)
        for name, path in values.paths().items()
        if not values.typed[name].startswith((SAMPLE, TRAINED))
    }


def _explained(error: BaseException) -> NgramError:
    """Any failure as a message. Even a bug must not take unsaved work down with it."""
    if isinstance(error, NgramError):
        return error
    if isinstance(error, MemoryError):
        return NgramError("out of memory.", "Use less input, or a lower order.")
    if isinstance(error, OSError):
        return explained(error)
    log = config_folder() / "last-error.txt"
    with suppress(NgramError):
        write_text(log, traceback.format_exception(error))
    return NgramError(f"a bug: {error!r}.", f"Please report it, with {log}.")
