"""Saying when a text has too many unknown words for its perplexity to mean much, and why."""

from dataclasses import replace

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.querying.scores import Score
from ngram_engine.text.tokenizer import SPACE_TOKEN
from ngram_engine.text.vocabulary import RESERVED

_TOO_MANY = 1 / 3  # of the tokens; sentence ends and punctuation are known in almost any text
_SAMPLE = 2000  # words of the vocabulary
_NEARLY_ALL = 0.9


def with_notes(total: Score, model: LanguageModel) -> Score:
    """The score of a whole text, with a note if it is not comparable with others."""
    if total.oov <= _TOO_MANY * total.tokens:
        return total
    note = (
        f"{total.oov / total.tokens:.0%} of the tokens are unknown to the model, so this "
        f"perplexity is not comparable with others. {_likely_cause(model)}"
    )
    return replace(total, notes=(note,))


def _likely_cause(model: LanguageModel) -> str:
    ids = range(len(RESERVED), min(len(model.vocabulary), _SAMPLE))
    words = [word for word in map(model.vocabulary.word, ids) if word != SPACE_TOKEN]
    cased = [word for word in words if word.upper() != word.lower()]
    as_written = model.tokenizer.name == "whitespace"
    if _nearly_all([word.isupper() for word in cased]):
        if as_written:
            return "The model's words are in capitals: put the text in capitals too."
        return "The model's words are in capitals, and the prose tokenizer lower-cases the text."
    if model.tokenizer.unit == "word" and _nearly_all([len(word) == 1 for word in words]):
        return "The model's tokens are single characters, but it is being read as words."
    if as_written and _nearly_all([word.islower() for word in cased]):
        return (
            "The model's words are in lower case, and it takes text as written: the text may need "
            "lower-casing and its punctuation split off, or be in another language."
        )
    return "The text may be in another language or letter case, or the model's corpus too small."


def _nearly_all(answers: list[bool]) -> bool:
    return sum(answers) > _NEARLY_ALL * len(answers)
