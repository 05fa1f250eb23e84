"""A tab's form: two rows of fields, more that unfold, and an error beside the field at fault."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, ItemGrid, VerticalGroup
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from ngram_engine.runtime import NgramError, Option, Setting, worded
from ngram_tui.paths import SAMPLE, shorten
from ngram_tui.views.plain import as_flag, plain
from ngram_tui.widgets.choice import ChoiceField
from ngram_tui.widgets.fields import PathField, TextField
from ngram_tui.widgets.form_values import FormPlan, FormValues, choices_of, default_text, path_type


class Field(HorizontalGroup):
    """An option's label and its control."""

    def __init__(self, option: Option[Any], value: str) -> None:
        self.option = option
        self.editor: ChoiceField | TextField
        if choices := choices_of(option):
            self.editor = ChoiceField(choices, value, option.unset, option.help, option.name)
        elif path := path_type(option):
            self.editor = PathField(
                value, option.unset, option.help, option.name, output=path.output
            )
        else:
            self.editor = TextField(value, option.unset, option.help, option.name)
        self._label = Label(option.label)
        super().__init__(self._label, self.editor)

    def fit(self, label_width: int, width: int | None) -> "Field":
        """Take only the width that the option needs, if it is known."""
        option = self.option
        longest = max((len(choice or option.unset) + 1 for choice in choices_of(option)), default=0)
        label_width = max(label_width, len(option.label)) + 1
        self._label.styles.width = label_width
        if width := width or longest:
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

    def __init__(self, plan: FormPlan, action: str) -> None:
        super().__init__()
        self.plan, self.options = plan, plan.options
        self.main = plan.rows[0][0]
        self._typed = self.samples()
        self._settled = dict(self._typed)  # as they were for the last result
        self._edited: set[str] = set()  # since then
        self._recent: Mapping[str, Sequence[str]] = {}
        self._fields: dict[str, Field] = {}
        self._hidden: set[str] = set()
        self._folded = ItemGrid(min_column_width=26, id="more")
        self._error = Static(id="error")
        self._more = _Button(id="options", compact=True)
        self._submit = _Button(action, "primary", id="submit", compact=True)
        self._submit.hint = (
            "`Enter` here or in a text field runs the job; so does `Ctrl+R` anywhere"
        )

    def compose(self) -> ComposeResult:
        rows = self.plan.rows
        first_labels = max(len(self.options[row[0]].label) for row in rows)
        for row in rows:
            with HorizontalGroup(classes="row"):
                for name in row:
                    label_width = first_labels if name == row[0] else 0
                    yield self._field(name).fit(label_width, self.plan.widths.get(name))
                if row is rows[-1]:
                    yield HorizontalGroup(self._more, self._submit, id="buttons")
        yield self._folded
        yield self._error
        self._label_more()

    def _field(self, name: str) -> Field:
        field = self._fields[name] = Field(self.options[name], self._typed[name])
        field.display = name not in self._hidden
        if isinstance(field.editor, PathField):
            field.editor.recent = self._recent.get(name, ())
        return field

    @property
    def values(self) -> FormValues:
        return FormValues(self.options, self._typed)

    def defaults(self) -> dict[str, str]:
        return {name: default_text(option) for name, option in self.options.items()}

    def samples(self) -> dict[str, str]:
        """The values that a new user sees."""
        return self.defaults() | {name: SAMPLE + file for name, file in self.plan.samples.items()}

    def fill(self, values: Mapping[str, str]) -> None:
        for name, value in values.items():
            choices = choices_of(self.options[name])
            if value != self._typed[name] and (value in choices or not choices):
                self._typed[name] = value
                if name in self._fields:
                    self._fields[name].editor.set(value)
        self._label_more()

    def edit(self, name: str, value: str) -> None:
        """Change a value as if it had been typed.

        New data starts from the defaults, but for what has been set since the last result. Typing
        the old path again brings its settings back.
        """
        if value == self._typed[name]:
            return
        if name == self.main:
            others = self._settled if value == self._settled[name] else self.defaults()
            self.fill({n: text for n, text in others.items() if n not in {name, *self._edited}})
        self.fill({name: value})
        self._edited.add(name)
        self.clear_error()
        self.post_message(self.Changed(name))

    def settle(self) -> None:
        """The values now belong to the data that is in the form."""
        self._settled = dict(self._typed)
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
            self._hidden = self._hidden - {name} if display else self._hidden | {name}
            if name in self._fields:
                self._fields[name].display = display

    def editor(self, name: str) -> Widget:
        return self._fields[name].editor

    async def unfold(self, shown: bool = True) -> None:
        # Built only now, which keeps them out of the first frame.
        if not self._folded.children:
            await self._folded.mount_all(map(self._field, self.plan.folded))
        self.set_class(shown, "-unfolded")
        self._label_more()

    async def toggle(self) -> None:
        shown = not self.has_class("-unfolded")
        await self.unfold(shown)
        first = next(name for name in self.plan.folded if name not in self._hidden)
        self.screen.set_focus(self.editor(first) if shown else self._more)

    def _label_more(self) -> None:
        # A setting that is out of sight must not change a result unannounced.
        changed = [self.options[n].label for n in self.values.changed() if n in self.plan.folded]
        arrow = "▾" if self.has_class("-unfolded") else "▸"
        self._more.label = f"{arrow} More ({len(changed)})" if changed else f"{arrow} More"
        self._more.refresh(layout=True)
        which = f" · set: {', '.join(changed)}" if changed else ""
        self._more.hint = f"`Enter` or `Ctrl+G` shows more settings{which}"

    def first_to_edit(self) -> Widget:
        """The field at fault, or else the first."""
        invalid = (f for f in self._fields.values() if f.has_class("-invalid") and f.is_on_screen)
        return next(invalid, self._fields[self.main]).editor

    async def show_error(self, error: NgramError, values: FormValues) -> None:
        name = self._at_fault(error, values)
        if name in self.plan.folded:
            await self.unfold()
        self.clear_error()
        message = self.reword(error.message, values)
        where = []
        if name and not message.startswith(self._as_field(Setting(name))):
            where.append(self.options[name].label)
        if error.path is not None:
            where.append(shorten(error.path) + (f", line {error.line}" if error.line else ""))
        self._error.update(plain("✗ " + ": ".join([*where, message])))
        self._error.display = True
        row = self._fields[name].add_class("-invalid").parent if name else self._folded
        assert isinstance(row, Widget)
        self.move_child(self._error, after=row)

    def _at_fault(self, error: NgramError, values: FormValues) -> str | None:
        if option := self._option_called(error.setting):
            return option.name
        if error.path is None:
            return None
        blamed = Path(os.path.abspath(error.path))
        given = {name: Path(os.path.abspath(path)) for name, path in values.paths().items()}
        holding = [name for name, path in given.items() if blamed.is_relative_to(path)]
        return max(holding, key=lambda name: len(given[name].parts), default=None)

    def _option_called(self, name: str | None) -> Option[Any] | None:
        by_alias = (option for option in self.options.values() if name in option.aliases)
        return self.options.get(name or "") or next(by_alias, None)

    def reword(self, message: str, values: FormValues) -> str:
        """The engine's words, with settings and paths as this form shows them."""
        message = worded(message, self._as_field)
        for path in values.paths().values():
            if path.is_absolute():
                message = message.replace(str(path), shorten(path))
        return message

    def _as_field(self, setting: Setting) -> str:
        if not (option := self._option_called(setting.name)):
            return as_flag(setting)  # only the command has it
        if setting.value is None:
            return f"“{option.label}”"
        return f"“{option.label}: {option.type.show(setting.value)}”"

    def clear_error(self) -> None:
        self._error.display = False
        for field in self._fields.values():
            field.remove_class("-invalid")

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.edit(str(event.input.id), event.input.value)

    def on_choice_field_changed(self, event: ChoiceField.Changed) -> None:
        self.edit(str(event.choice.id), event.choice.value)

    @on(Input.Submitted)
    @on(Button.Pressed, "#submit")
    def _submitted(self, event: Message) -> None:
        event.stop()
        self.post_message(self.Submitted())

    @on(Button.Pressed, "#options")
    async def _toggled(self) -> None:
        await self.toggle()
