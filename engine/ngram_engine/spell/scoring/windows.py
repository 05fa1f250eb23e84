"""Putting each candidate among its neighbours, in the tokens of one model."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat

import numpy as np

from ngram_engine.models import LanguageModel
from ngram_engine.runtime.arrays import F64, I64, U32
from ngram_engine.runtime.runs import bounds_of, spread
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.words import is_punctuation, split_clitic
from ngram_engine.spell.scoring.choices import Choices
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS, EOS, UNK

FLOOR = -10.0  # log10: no one token may say more than this, not even a probability of 0
_PAUSES = (*",;:.?!()—–…", "--")
_NUMBERS = ("<num>", "twenty")


class Speller:
    """Spells words in a model's ids, whether or not it has capitals, clitics or punctuation."""

    def __init__(self, model: LanguageModel, *, whole_contractions: bool = False) -> None:
        self.model = model
        listing = Tokenizer().normalise(model.vocabulary.listing.tobytes().decode(errors="replace"))
        self.words = listing.split("\n")[:-1]  # by id, in lower case
        self.ids = dict(zip(self.words, range(len(self.words)), strict=True))
        if len(self.ids) < len(self.words):  # of `The` and `the`, take the likelier
            rising = [*np.argsort(model.log_probs[0], kind="stable").tolist(), UNK, BOS, EOS]
            self.ids = {self.words[id_]: id_ for id_ in rising}
        self._splits = not whole_contractions
        self._number = next((self.ids[word] for word in _NUMBERS if word in self.ids), UNK)

    def spell(self, word: str) -> Sequence[int]:
        if (known := self.ids.get(word)) is not None:
            return (known,)
        if word != (lower := word.lower()):
            return self.spell(lower)
        if word.isalpha():
            return (UNK,)
        if is_punctuation(word):
            return (EOS, BOS) if word.startswith(_PAUSES) else ()
        if word[0].isdigit():
            return (self._number,)
        if len(parts := word.replace("-", " ").split()) > 1:
            return [id_ for part in parts for id_ in self.spell(part)]
        host, *clitic = split_clitic(word)
        if self._splits and clitic and clitic[0] in self.ids:
            return self.ids.get(host, UNK), self.ids[clitic[0]]
        return (self.ids.get(word.removesuffix("."), UNK),)

    def spell_all(self, words: Sequence[str]) -> tuple[U32, I64]:
        """The words' ids end to end, and the bounds of each word's."""
        whole = np.fromiter(map(self.ids.get, words, repeat(-1)), int, len(words))
        others = np.flatnonzero(whole < 0)
        spelled = [self.spell(words[at]) for at in others.tolist()]
        sizes = np.ones(len(words), int)
        sizes[others] = list(map(len, spelled))
        ids = np.repeat(whole, sizes)
        ids[ids < 0] = list(chain.from_iterable(spelled))
        return ids.astype(np.uint32), bounds_of(sizes)

    def last_ids(self, words: Sequence[str]) -> U32:
        """The id of each word's last token; `UNK` if it has none."""
        ids, bounds = self.spell_all(words)
        return np.append(ids, np.uint32(UNK))[np.where(np.diff(bounds), bounds[1:] - 1, -1)]

    def stream(self, batch: TextBatch) -> tuple[U32, I64]:
        """`spell_all` of a document. What is not prose is unknown."""
        if self not in batch.spelled:
            ids, bounds = self.spell_all([*batch.words.spellings, self.words[UNK]])
            types = np.where(batch.hidden, len(bounds) - 2, batch.words.types)
            sizes = np.diff(bounds)[types]
            batch.spelled[self] = ids[spread(bounds[types], sizes)], bounds_of(sizes)
        return batch.spelled[self]


class Windows:
    """Every row's tokens, with as many on each side as the model can see across."""

    def __init__(self, speller: Speller, batch: TextBatch, choices: Choices) -> None:
        self._model = speller.model
        self._reach = reach = max(speller.model.order - 1, 2)  # the classes see two
        ids, offsets = speller.stream(batch)
        ids = np.pad(ids, reach, constant_values=EOS)
        tokens, bounds = speller.spell_all(choices.phrases)
        self._lengths = np.diff(bounds)[choices.options]
        lefts = choices.by_row(offsets[choices.starts])
        rights = choices.by_row(offsets[choices.stops]) + reach
        self._groups = []
        for length in np.flatnonzero(np.bincount(self._lengths)).tolist():
            rows = np.flatnonzero(self._lengths == length)
            window = (
                ids[lefts[rows, None] + np.arange(reach)],
                tokens[bounds[choices.options[rows], None] + np.arange(length)],
                ids[rights[rows, None] + np.arange(reach)],
            )
            self._groups.append((rows, np.hstack(window)))

    def score(self, log_probs: Callable[[U32], np.ndarray], *, onwards: bool = True) -> F64:
        """log10 P(the row's tokens, and `onwards` those after them | those before)."""
        scores, stop = np.zeros(len(self._lengths)), None if onwards else -self._reach
        for rows, ids in self._groups:
            each = np.maximum(log_probs(ids.ravel()), FLOOR).reshape(ids.shape)
            scores[rows] = each[:, self._reach : stop].sum(1)
        return scores

    def edges(self) -> U32:
        """Four ids for each row, by column: the one before it, its first, its last, the next."""
        edges, reach = np.empty((4, len(self._lengths)), np.uint32), self._reach
        for rows, ids in self._groups:
            edges[:, rows] = ids[:, [reach - 1, reach, -reach - 1, -reach]].T
        return edges

    def around_word(self) -> U32:
        """Five ids for each row: two before it, its last, and two after."""
        around, reach = np.empty((len(self._lengths), 5), np.uint32), self._reach
        for rows, ids in self._groups:
            around[rows] = ids[:, [reach - 2, reach - 1, -reach - 1, -reach, 1 - reach]]
        return around

    def in_context(self, *, onwards: bool = True) -> F64:
        return self.score(lambda ids: self._model.score_ids(ids)[0], onwards=onwards)

    def alone(self) -> F64:
        """log10 P(the row's tokens), out of context."""
        return self.score(self._model.log_probs[0].take, onwards=False)

    def fit(self) -> F64:
        """`in_context` less `alone`. A word by itself, as in a list, has no context to fit."""
        fits = self.in_context() - self.alone()
        before, _, _, after = self.edges()
        fits[(before == BOS) & (after == EOS)] = 0
        return fits
