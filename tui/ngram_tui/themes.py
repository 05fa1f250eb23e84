"""The app's colours. Views name only the 16 terminal colours, which each theme then defines."""

from rich.color import Color
from rich.terminal_theme import TerminalTheme
from textual.theme import Theme

DARK = Theme(
    "ngram-dark",
    primary="#5fb3f0",
    secondary="#56c8d8",
    accent="#f2b661",
    warning="#f2b661",
    error="#ff8389",
    success="#7fd08a",
    foreground="#dde2ec",
    background="#14171f",
    surface="#1b202b",
    panel="#2a3140",
)
LIGHT = Theme(
    "ngram-light",
    primary="#0b62ad",
    secondary="#0a7285",
    accent="#985800",
    warning="#985800",
    error="#c01c28",
    success="#1b7433",
    foreground="#1f2633",
    background="#fbfbf9",
    surface="#eff1f4",
    panel="#dbe0e8",
    dark=False,
)


def terminal_colours(theme: Theme) -> TerminalTheme:
    def rgb(colour: str | None) -> tuple[int, int, int]:
        return Color.parse(colour or "default").get_truecolor()

    magenta, grey = ("#d49bf0", "#8b94a7") if theme.dark else ("#8a3ab0", "#626b7d")
    hues = theme.error, theme.success, theme.warning, theme.primary, magenta, theme.secondary
    normal = [rgb(colour) for colour in (theme.panel, *hues, theme.foreground)]
    bright = [rgb(grey), *normal[1:]]
    return TerminalTheme(rgb(theme.background), rgb(theme.foreground), normal, bright)
