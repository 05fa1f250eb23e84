"""`words`."""

from ngram_engine import spell
from ngram_tui.commands.output import note, show_json, show_lines
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.spell import ADD, REMOVE
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable


def words(values: Values) -> None:
    """Show or change your word list: the words that `spell` never takes for typos.

    \b
    Example:
      ngram-tui words --add kubectl --add numpy
    """
    word_list = spell.WordList(values[spell.WORDS])
    if values[ADD]:
        word_list.add(*values[ADD])
    for word in values[REMOVE]:
        word_list.remove(word)
    if values[JSON]:
        show_json({"path": str(word_list.path), "words": list(word_list)})
    else:
        show_lines(map(printable, word_list))
        note(f"The list is {word_list.path}")
