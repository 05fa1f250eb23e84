"""Known words that get written for one another: by a slip of one letter, or by their endings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ngram_engine.runtime.arrays import F32, I64, U8, U32
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.spell.lexicon.keys import sounds
from ngram_engine.spell.lexicon.known_words import Lexicon, edits
from ngram_engine.spell.lexicon.letters import code_points
from ngram_engine.spell.lexicon.typing_model import TypingCosts, TypingModel

SLIPS = (
    *("lost s", "extra s", "lost ed", "extra ed", "other ending", "agreement"),
    *("lost last", "extra last", "wrong last", "lost first", "extra first", "wrong first"),
    *("lost letter", "extra letter", "wrong letter", "swap"),
)
_ENDINGS = SLIPS.index("agreement") + 1  # the slips before this are not of single letters
_BY_ENDINGS = {
    ("", "s"): "lost s",
    ("s", ""): "extra s",
    ("", "ed"): "lost ed",
    ("ed", ""): "extra ed",
}
_AGREEING = "is are", "was were", "has have", "this these", "doesn't don't", "isn't aren't"
_EITHER_WAY = "ward", "wards"  # a matter of taste
_TAKES_ENDINGS = re.compile(r"(?=...).*?[aeiouy].|[dg]o$")
_RAREST_MEANT = -6.5  # log10 probability, but for another form of the same word
_RAREST_LITTLE = -4.0  # the same for words of one or two letters
_FAR_RARER = 2.5  # log10: a word is not doubted for one that is so much rarer
_MOST_MEANT = 10


class Slips(NamedTuple):
    """The word with lexicon id i has the rows `bounds[i]:bounds[i + 1]`."""

    bounds: I64
    meant: U32  # a lexicon id
    kinds: U8  # an index in `SLIPS`
    costs: F32  # log10, by the typing model

    @classmethod
    def of(cls, lexicon: Lexicon, american: Mapping[str, str]) -> "Slips":
        """`american` gives the other spelling of British words, which is no slip."""
        right, offered = lexicon.right_words()
        forms = _other_forms(right)
        pairs = [
            (written, meant)
            for written, meant in dict.fromkeys([*_one_letter_apart(right, offered), *forms])
            if offered.get(meant, -np.inf) > right[written] - _FAR_RARER
            and written + meant not in ("aan", "ana")  # the sound of the next word decides these
            and american.get(written, written) != american.get(meant, meant)
            and not (written.endswith(_EITHER_WAY) and meant.endswith(_EITHER_WAY))
        ]
        written, meant = map(list, zip(*pairs, strict=True))
        ours, theirs = lexicon.ids(written), lexicon.ids(meant)
        kinds = (forms.get(pair) or _letter_slip(*pair) for pair in pairs)
        slips = np.fromiter(map(SLIPS.index, kinds), np.uint8)
        sounded = dict(zip(right, sounds(list(right)), strict=True))
        sound_edits = edits([sounded[word] for word in written], [sounded[word] for word in meant])
        typing = TypingModel(TypingCosts())
        costs = typing.cost(written, np.arange(len(pairs)), code_points(meant), sound_edits)
        log_probs = lexicon.log_probs
        promise = np.where(slips < _ENDINGS, 0, log_probs[theirs] - costs)
        order = np.lexsort([-promise, ours])
        ranks = np.arange(len(order)) - np.searchsorted(ours[order], ours[order])
        order = order[ranks < _MOST_MEANT]
        bounds = bounds_of(np.bincount(ours[order], minlength=len(log_probs)))
        return cls(bounds, theirs[order], slips[order], costs[order].astype(np.float32))

    def rows_of(self, ids: U32) -> tuple[I64, I64]:
        """The rows of these words, end to end, and how many each has."""
        starts = self.bounds[ids]
        sizes = self.bounds[ids + 1] - starts
        return spread(starts, sizes), sizes


def _one_letter_apart(
    right: Mapping[str, float], offered: Mapping[str, float]
) -> Iterator[tuple[str, str]]:
    """Two such words are the same once one or both have lost a letter."""
    by_key = defaultdict(list)
    for word, log_prob in offered.items():
        if log_prob > (_RAREST_MEANT if len(word) > 2 else _RAREST_LITTLE):
            for key in _less_a_letter(word):
                by_key[key].append(word)
    near = {(w, other) for w in right for key in _less_a_letter(w) for other in by_key.get(key, ())}
    pairs = sorted(near)
    distances = edits([written for written, _ in pairs], [meant for _, meant in pairs])
    return (pair for pair, distance in zip(pairs, distances.tolist(), strict=True) if distance == 1)


def _less_a_letter(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word) + 1)]


def _letter_slip(written: str, meant: str) -> str:
    if len(written) == len(meant) and sorted(written) == sorted(meant):
        return "swap"
    change = {-1: "lost", 0: "wrong", 1: "extra"}[len(written) - len(meant)]
    shared = max(len(written), len(meant)) - 1
    if written[:shared] == meant[:shared]:
        return f"{change} last"
    return f"{change} first" if written[0] != meant[0] else f"{change} letter"


def _other_forms(right: Mapping[str, float]) -> dict[tuple[str, str], str]:
    kinds: dict[tuple[str, str], str] = {}
    for stem in right:
        forms = {ending: form for ending, form in _regular_forms(stem) if form in right}
        for (ours, written), (theirs, meant) in permutations(forms.items(), 2):
            if "" in (ours, theirs) or "ly" not in (ours, theirs):
                kinds.setdefault((written, meant), "other ending")
            if (ours, theirs) in _BY_ENDINGS:
                kinds[written, meant] = _BY_ENDINGS[ours, theirs]
    for singular, plural in map(str.split, _AGREEING):
        kinds[singular, plural] = kinds[plural, singular] = "agreement"
    return kinds


def _regular_forms(stem: str) -> Iterator[tuple[str, str]]:
    """Each ending, with ways to spell the word that has it. Those that are no word do no harm."""
    yield "", stem
    if _TAKES_ENDINGS.match(stem):
        with_i = stem[:-1] + "i" if stem[-1] == "y" and stem[-2] not in "aeiou" else stem
        without_e = stem.removesuffix("e")
        takes_es = with_i != stem or stem.endswith(("s", "x", "z", "ch", "sh", "o"))
        yield from (("s", stem + "s"), ("s", with_i + "es" if takes_es else ""))
        yield from (("ed", with_i.removesuffix("e") + "ed"), ("ed", stem + stem[-1] + "ed"))
        yield from (("ing", without_e + "ing"), ("ing", stem + stem[-1] + "ing"))
        yield "ly", without_e + "y" if stem.endswith("le") else with_i + "ly"
