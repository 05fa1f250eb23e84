"""The one gate for outside text: never markup, never a control character."""

import shlex

from rich.text import Text

from ngram_engine.runtime import Phrase, Setting, worded

# One character for one, so that offsets into the text still hold.
_VISIBLE = {
    **{code: 0x2400 + code for code in range(0x20)},
    **dict.fromkeys(range(0x7F, 0xA0), 0xFFFD),
    **dict.fromkeys(range(0xD800, 0xE000), 0xFFFD),  # undecodable bytes in file names
    **dict.fromkeys([0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD),
    ord("\t"): ord(" "),
}


def as_flag(setting: Setting) -> str:
    """A setting as the command line names it."""
    name = setting.name.replace("_", "-")
    if setting.value is False:
        return f"--no-{name}"
    if setting.value is None or setting.value is True:
        return f"--{name}"
    return f"--{name} {shlex.quote(str(setting.value))}"


def printable(value: object) -> str:
    """`value` as one line that is safe to send to a terminal.

    A phrase names its settings as flags, unless a tab has already worded it for its form.
    """
    text = worded(value, as_flag) if isinstance(value, Phrase) else str(value)
    return text if text.isprintable() else text.translate(_VISIBLE)


def plain(value: object, style: str = "") -> Text:
    """`value` as a renderable that neither Rich nor Textual will read as markup."""
    return Text(printable(value), style=style)
