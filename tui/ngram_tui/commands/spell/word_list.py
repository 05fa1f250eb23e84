"""`words`."""

from ngram_engine import spell
from ngram_engine.runtime import NgramError
from ngram_tui.commands.output import note, show_json, show_lines
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.spell import ADD, OF_PROJECT, REMOVE
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable


def words(values: Values) -> None:
    """Show or change your word list: the words that `spell` never takes for typos.

    \b
    Examples:
      ngram-tui words --add kubectl --add numpy
      ngram-tui words --project --add frobnicate
    """
    if values[OF_PROJECT] and values[spell.WORDS]:
        raise NgramError("--project does not go with --words.", "Choose one.")
    if values[OF_PROJECT]:
        word_list = spell.Project().word_list()
    else:
        word_list = spell.WordList(values[spell.WORDS])
    if values[ADD]:
        word_list.add(*values[ADD])
    if values[REMOVE]:
        word_list.remove(*values[REMOVE])
    if values[JSON]:
        show_json({"path": str(word_list.path), "words": list(word_list)})
    else:
        show_lines(map(printable, word_list))
        note(f"The list is {word_list.path}")
