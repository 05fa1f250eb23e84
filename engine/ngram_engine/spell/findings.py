"""What a check reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

# What each source in `Candidate.evidence` measures.
EVIDENCE = {
    "prior": "How often such a word is an error at all, in a text as careful as this one.",
    "English": "How well the word fits its neighbours, by a general model of English.",
    "context": "How well it fits them, by English and the checked text's own habits together.",
    "this text": "How often the checked text has the word in such places elsewhere.",
    "your text": "How well it fits its neighbours, by the corpus or model that you gave.",
    "frequency": "How common the word is, in English and in the checked text.",
    "typing": "How easily the word turns into what was written.",
    "sound": "Whether the next word opens with the sound of a vowel.",
    "variety": "Whether the spelling is of the variety of English that you asked for.",
    "bigram": "The adjusted count of the word after the token before it.",
}


class Candidate(NamedTuple):
    word: str
    probability: float
    evidence: dict[str, float]  # source -> log10 odds against the word as written
    written: bool


@dataclass(slots=True)
class Finding:
    """A doubted word or phrase: where it is, and what was probably meant."""

    file: str
    line: int  # from 1
    column: int  # from 1, in characters
    sentence: int  # from 0
    token: int  # `<s>` is 0
    start: int  # offsets in the whole text, in characters
    end: int
    word: str
    suggestion: str  # empty if no word is near
    kind: str  # "confusion", "typo" or "doubled"
    confidence: float  # that the suggestion is what was meant
    sure: bool  # enough to apply unseen
    explain: Callable[[], list[Candidate]] = field(default=list, compare=False, repr=False)

    @property
    def location(self) -> tuple[int, int]:
        return self.sentence, self.token

    @property
    def candidates(self) -> list[Candidate]:
        """Everything that was weighed, best first, the word as written included."""
        return self.explain()


def in_style_of(written: str, word: str, curly: bool = False) -> str:
    """`word` with the capitals of `written`, and curly apostrophes if its text has those."""
    if written.isupper() and len(written) > 1:
        word = word.upper()
    elif written[:1].isupper():
        word = word[:1].upper() + word[1:]
    elif word == "i" or word.startswith(("i'", "i ")):
        word = "I" + word[1:]
    return word.replace("'", "’") if "’" in written or (curly and "'" not in written) else word
