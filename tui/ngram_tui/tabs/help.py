"""The help for a tab, written from its own settings and commands."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ngram_tui.tabs.base import Command, Tab
from ngram_tui.widgets.guide import key_table

# What every tab can do. The actions are the main screen's.
COMMANDS = [
    Command("Ctrl+R", "tab('run')", "Run the tab's job; so does `Enter` in a text field"),
    Command("Esc", "escape", "Cancel the job, or else leave the field"),
    Command("Ctrl+N", "view(1)", "Next view of the result; `[` `]` or `F6` `F7` go back and forth"),
    Command("Ctrl+F", "form", "Go to the form, or to the field at fault"),
    Command("Ctrl+G", "options", "Show or hide more settings"),
    Command("Ctrl+O", "browse", "Open a file or folder with the picker"),
    Command("Ctrl+S", "save", "Save or export a result"),
    Command("Ctrl+L", "command_line", "Show and copy the equivalent command line"),
    Command("F9", "tab('history')", "History: run an earlier job again, or compare two"),
    Command("z", "zoom", "Give a panel the whole screen, or take it back"),
    Command("", "tab('reset')", "Reset the form to the sample"),
    Command("F1", "help", "Help for this tab; so does `?`"),
]
_KEYS = [
    ("F2 F3 F4 F5", "Train, Classify, Convert, Spell; so do `1` `2` `3` `4` outside a field"),
    ("Tab", "Next field or panel; `Shift+Tab` goes back"),
    ("Ctrl+P", "Command palette, with the themes"),
    ("Ctrl+Q", "Quit; so does `q` outside a field"),
]
_WIDGETS = [
    ("A path", "`→` accepts the completion. `↑` `↓` choose another, or a recent path"),
    ("A choice", "`←` `→` step through it, and typing jumps. `Enter` or `Space` lists it"),
    ("A table", "`j` `k` `g` `G` move. `←` `→` choose a column and `s` sorts by it. `/` filters"),
]


def help_for(tab: Tab) -> Group:
    def keys(commands: Sequence[Command]) -> list[tuple[str, str]]:
        return [(f"`{command.key}`", command.title) for command in commands if command.key]

    sections = {
        f"Keys in {tab.NAME}": keys(tab.COMMANDS),
        "Settings": [(option.label, option.help) for option in tab.form.options.values()],
        "Keys everywhere": [*keys(COMMANDS), *((f"`{key}`", words) for key, words in _KEYS)],
        "Keys in fields and tables": _WIDGETS,
    }
    parts: list[RenderableType] = [Text(tab.ABOUT)]
    for name, pairs in sections.items():
        parts += [Text(f"\n{name}", "bold bright_blue"), key_table(pairs)]
    return Group(*parts)
