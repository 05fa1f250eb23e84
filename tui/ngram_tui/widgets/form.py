"""A tab's form: two rows of fields, more that unfold, and an error beside the field at fault."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, ItemGrid, VerticalGroup
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.wording import worded
from ngram_tui.paths import SAMPLE, shorten
from ngram_tui.views.plain import as_flag, plain
from ngram_tui.widgets.choice import Choice
from ngram_tui.widgets.fields import PathField, TextField
from ngram_tui.widgets.settings import Setting, Values

_SAME_SETTING: dict[str | None, str] = {"n": "order", "model": "train"}


class Field(HorizontalGroup):
    """A setting's label and its control."""

    def __init__(self, setting: Setting, value: str) -> None:
        self.setting = setting
        self.editor: Choice | TextField
        if setting.choices:
            self.editor = Choice(setting.choices, value, setting.blank, setting.help, setting.name)
        elif setting.path:
            self.editor = PathField(
                value, setting.blank, setting.help, setting.name, output=setting.output
            )
        else:
            self.editor = TextField(value, setting.blank, setting.help, setting.name)
        self._label = Label(setting.label)
        super().__init__(self._label, self.editor)

    def fit(self, label_width: int) -> "Field":
        """Take only the width that the setting needs, if it is known."""
        setting = self.setting
        longest = max((len(choice or setting.blank) + 1 for choice in setting.choices), default=0)
        label_width = max(label_width, len(setting.label)) + 1
        self._label.styles.width = label_width
        if width := setting.width or longest:
            self.styles.width = label_width + width + 2
        return self

    def on_descendant_focus(self) -> None:
        self.add_class("-focused")

    def on_descendant_blur(self) -> None:
        self.remove_class("-focused")

    def on_click(self) -> None:
        if not self.editor.has_focus_within:
            self.editor.focus()


class _Button(Button):
    hint = ""


class Form(VerticalGroup):
    class Submitted(Message):
        pass

    class Changed(Message):
        def __init__(self, name: str) -> None:
            super().__init__()
            self.name = name

    def __init__(
        self, rows: Sequence[Sequence[Setting]], more: Sequence[Setting], action: str
    ) -> None:
        super().__init__()
        self._rows, self._more = rows, more
        self.settings = {setting.name: setting for row in (*rows, more) for setting in row}
        self.main = rows[0][0].name
        self._typed = self.samples()
        self._edited: set[str] = set()  # since the last result
        self._recent: Mapping[str, Sequence[str]] = {}
        self._fields: dict[str, Field] = {}
        self._folded = ItemGrid(min_column_width=26, id="more")
        self._error = Static(id="error")
        self._options = _Button(id="options", compact=True)
        self._submit = _Button(action, "primary", id="submit", compact=True)
        self._submit.hint = "`Enter` here or in any field runs the job; so does `Ctrl+R` anywhere"

    def compose(self) -> ComposeResult:
        first_labels = max(len(row[0].label) for row in self._rows)
        for row in self._rows:
            with HorizontalGroup(classes="row"):
                yield from (self._field(s).fit(first_labels * (s is row[0])) for s in row)
                if row is self._rows[-1]:
                    yield HorizontalGroup(self._options, self._submit, id="buttons")
        yield self._folded
        yield self._error
        self._label_options()

    def _field(self, setting: Setting) -> Field:
        field = self._fields[setting.name] = Field(setting, self._typed[setting.name])
        if isinstance(field.editor, PathField):
            field.editor.recent = self._recent.get(setting.name, ())
        return field

    @property
    def values(self) -> Values:
        return Values(self.settings, self._typed)

    def samples(self) -> dict[str, str]:
        """The values that a new user sees."""
        return {n: SAMPLE + s.sample if s.sample else s.default for n, s in self.settings.items()}

    def fill(self, values: Mapping[str, str]) -> None:
        for name, value in values.items():
            choices = self.settings[name].choices
            if value != self._typed[name] and (value in choices or not choices):
                self._typed[name] = value
                if name in self._fields:
                    self._fields[name].editor.set(value)
        self._label_options()

    def edit(self, name: str, value: str) -> None:
        """Change a value as if it had been typed."""
        if value == self._typed[name]:
            return
        if name == self.main:
            self.fill({n: s.default for n, s in self.settings.items() if self._goes_with_main(s)})
        self.fill({name: value})
        self._edited.add(name)
        self.clear_error()
        self.post_message(self.Changed(name))

    def _goes_with_main(self, setting: Setting) -> bool:
        if setting.name == self.main or setting.name in self._edited:
            return False
        return setting.tied or self._typed[setting.name].startswith(SAMPLE)

    def settle(self) -> None:
        """The values gave a result, so the tied ones now belong to this file."""
        self._edited.clear()

    def offer(self, recent: Mapping[str, Sequence[str]]) -> None:
        """The paths that Up and Down step through in each field."""
        self._recent = recent
        for name, field in self._fields.items():
            if isinstance(field.editor, PathField):
                field.editor.recent = recent.get(name, ())

    def reveal(self, **shown: bool) -> None:
        """Hide the fields that the other settings make pointless."""
        for name, display in shown.items():
            self._fields[name].display = display

    def editor(self, name: str) -> Widget:
        return self._fields[name].editor

    async def unfold(self, shown: bool = True) -> None:
        # Built only now, which keeps them out of the first frame.
        if not self._folded.children:
            await self._folded.mount_all(map(self._field, self._more))
        self.set_class(shown, "-unfolded")
        self._label_options()

    async def toggle(self) -> None:
        shown = not self.has_class("-unfolded")
        await self.unfold(shown)
        self.screen.set_focus(self.editor(self._more[0].name) if shown else self._options)

    def _label_options(self) -> None:
        # A setting that is out of sight must not change a result unannounced.
        changed = [s.label for s in self._more if self.values[s.name] != s.default]
        arrow = "▾" if self.has_class("-unfolded") else "▸"
        self._options.label = f"{arrow} More" + f" ({len(changed)})" * bool(changed)
        self._options.refresh(layout=True)
        which = f" · set: {', '.join(changed)}" * bool(changed)
        self._options.hint = f"`Enter` or `Ctrl+G` shows more settings{which}"

    def first_to_edit(self) -> Widget:
        """The field at fault, or else the first."""
        invalid = (f for f in self._fields.values() if f.has_class("-invalid") and f.is_on_screen)
        return next(invalid, self._fields[self.main]).editor

    async def show_error(self, error: NgramError, values: Values) -> None:
        name = self._at_fault(error, values)
        if name and self.settings[name] in self._more:
            await self.unfold()
        self.clear_error()
        message = self.reword(error.message, values)
        where = [self.settings[name].label] if name else []
        if error.path is not None:
            where.append(shorten(error.path) + (f", line {error.line}" if error.line else ""))
        self._error.update(plain("✗ " + ": ".join([*where, message])))
        self._error.display = True
        row = self._fields[name].add_class("-invalid").parent if name else self._folded
        assert isinstance(row, Widget)
        self.move_child(self._error, after=row)

    def _at_fault(self, error: NgramError, values: Values) -> str | None:
        if (name := _SAME_SETTING.get(error.setting, error.setting)) in self.settings:
            return name
        if "--encoding" in error.message:
            return "encoding"
        if error.path is None:
            return None
        blamed = Path(os.path.abspath(error.path))
        given = {name: Path(os.path.abspath(path)) for name, path in values.paths().items()}
        holding = [name for name, path in given.items() if blamed.is_relative_to(path)]
        return max(holding, key=lambda name: len(given[name].parts), default=None)

    def reword(self, message: str, values: Values) -> str:
        """The engine's words, with options and paths as this form shows them."""
        message = worded(message, as_flag)
        for path in values.paths().values():
            if path.is_absolute():
                message = message.replace(str(path), shorten(path))
        return re.sub(r"(?<![\w-])--([a-z-]+)", self._name_option, message)

    def _name_option(self, option: re.Match[str]) -> str:
        setting = self.settings.get(option[1].replace("-", "_"))
        return f"“{setting.label}”" if setting else option[0]

    def clear_error(self) -> None:
        self._error.display = False
        for field in self._fields.values():
            field.remove_class("-invalid")

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.edit(str(event.input.id), event.input.value)

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self.edit(str(event.choice.id), event.choice.value)

    @on(Input.Submitted)
    @on(Choice.Submitted)
    @on(Button.Pressed, "#submit")
    def _submitted(self, event: Message) -> None:
        event.stop()
        self.post_message(self.Submitted())

    @on(Button.Pressed, "#options")
    async def _toggled(self) -> None:
        await self.toggle()
