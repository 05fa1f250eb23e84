"""The commands behind the Spell tab."""

from collections.abc import Callable

from ngram_tui.commands.spell import checking, evaluation, word_list

COMMANDS: dict[str, Callable[..., None]] = {
    "spell": checking.spell,
    "words": word_list.words,
    "pollute": evaluation.pollute,
    "evaluate": evaluation.evaluate,
}
