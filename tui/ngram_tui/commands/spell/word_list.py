"""`words`."""

from typing import Annotated

from typer import Option

from ngram_tui.commands.options import Json
from ngram_tui.commands.output import note, show_json, show_lines
from ngram_tui.commands.spell.options import WordFile
from ngram_tui.views.plain import printable


def words(
    add: Annotated[list[str] | None, Option(metavar="WORD", help="Add a word.")] = None,
    remove: Annotated[list[str] | None, Option(metavar="WORD", help="Remove a word.")] = None,
    file: WordFile = None,
    json: Json = False,
) -> None:
    """Show or change your word list: the words that `spell` never takes for typos.

    \b
    Example:
      ngram-tui words --add kubectl --add numpy
    """
    from ngram_engine.spell.word_list import WordList

    word_list = WordList(file)
    if add:
        word_list.add(*add)
    for word in remove or ():
        word_list.remove(word)
    if json:
        return show_json({"path": str(word_list.path), "words": list(word_list)})
    show_lines(map(printable, word_list))
    return note(f"The list is {word_list.path}")
