"""The help for a tab, written from its own settings and commands."""

from rich.console import Group
from rich.text import Text

from ngram_tui.tabs.base import Command, Tab
from ngram_tui.views.tables import facts

# What every tab can do. The actions are the main screen's.
COMMANDS = [
    Command("Ctrl+R", "tab('run')", "Run the tab's job; so does Enter in a field"),
    Command("Esc", "escape", "Cancel the job, or else leave the field"),
    Command("Ctrl+N", "view(1)", "Next view of the result; F6 and F7 go back and forth"),
    Command("Ctrl+F", "form", "Go to the form's first field"),
    Command("Ctrl+G", "options", "Show or hide more settings"),
    Command("Ctrl+O", "browse", "Open a file or folder with the picker"),
    Command("Ctrl+S", "save", "Save or export a result"),
    Command("Ctrl+L", "command_line", "Show and copy the equivalent command line"),
    Command("", "tab('reset')", "Reset the form to the sample"),
    Command("F1", "help", "Help for this tab; so does ?"),
]
_KEYS = [
    ("F2 F3 F4 F5", "Train, Classify, Convert, Spell; so do 1 2 3 4 outside a field"),
    ("Tab", "Next field or panel; Shift+Tab goes back"),
    ("Ctrl+P", "Command palette, with the themes"),
    ("Ctrl+Q", "Quit; so does q outside a field"),
]
_WIDGETS = [
    ("In a path", "→ accepts the completion. ↑ ↓ recall recent paths. ~ is your home folder."),
    ("In a choice", "← → step through it. Space lists it."),
    ("In a table", "j k g G move. ← → choose a column, s sorts by it. / filters, Esc clears."),
]


def help_for(tab: Tab) -> Group:
    sections = {
        f"Keys in {tab.NAME}": [(c.key, c.title) for c in tab.COMMANDS if c.key],
        "Settings": [(setting.label, setting.help) for setting in tab.form.settings.values()],
        "Keys everywhere": [*((c.key, c.title) for c in COMMANDS if c.key), *_KEYS, *_WIDGETS],
    }
    parts = ((Text(f"\n{name}", "bold cyan"), facts(*pairs)) for name, pairs in sections.items())
    return Group(Text(tab.ABOUT), *(piece for part in parts for piece in part))
