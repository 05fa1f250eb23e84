"""The commands behind the Spell tab."""

from ngram_tui.commands.spell import checking, evaluation, word_list
from ngram_tui.usages import spell

COMMANDS = {
    spell.SPELL: checking.check,
    spell.WORD_LIST: word_list.words,
    spell.POLLUTE: evaluation.pollute,
    spell.EVALUATE: evaluation.evaluate,
}
