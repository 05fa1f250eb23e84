"""The user's own model, and what else the context rule can learn from it or from its corpus."""

from functools import cached_property

import numpy as np

from ngram_engine.counts.counting import count_ngrams
from ngram_engine.models import CountedCorpus, LanguageModel
from ngram_engine.runtime.arrays import F64, U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.runtime.workspace import Workspace
from ngram_engine.spell.documents.words import Words
from ngram_engine.spell.lexicon.known_words import Lexicon, ListedWord, Standing, lexicon_arrays
from ngram_engine.spell.rules.cues import MOST_TOKENS
from ngram_engine.spell.scoring.windows import Speller
from ngram_engine.text.corpus import encode_corpus
from ngram_engine.text.passages import Source, no_text, read_passages
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import EOS, RESERVED

_ORDER = 3
_MOST_OFFERED = 200_000  # of the user's words, as suggestions
_EDGES = "\"'()[]*,.:;!?“”‘"  # that cling to a word under the whitespace tokenizer


class OwnModel:
    def __init__(
        self, model: LanguageModel, counts: U32 | None = None, sample: U32 | None = None
    ) -> None:
        if model.tokenizer.unit != "word":
            path = model.origin.path if model.origin else None
            remedy = Phrase("Train one with {}.", Setting("unit", "word"))
            raise NgramError("this is a model of characters.", remedy, path=path, setting="model")
        self.speller = Speller(model)
        self._counts, self._sample = counts, sample

    @classmethod
    def train(
        cls, corpus: Source, tokenizer: Tokenizer, encoding: str, progress: Progress
    ) -> "OwnModel":
        workspace = Workspace(None, None)
        text = encode_corpus(read_passages(corpus, encoding, progress), tokenizer, None, workspace)
        if not len(text.ids):
            raise no_text(corpus)
        counts = count_ngrams(text.ids, len(text.vocabulary), _ORDER, workspace, progress)
        counted = CountedCorpus(text.vocabulary, tokenizer, counts, [1] * _ORDER, workspace)
        sample = np.append(text.ids[:MOST_TOKENS], np.uint32(EOS))
        return cls(counted.model(progress=progress), counts.by_level[0], sample)

    def corpus(self) -> Words | None:
        """The start of the training text, unless all we were given is a model."""
        return None if self._sample is None else Words.of_tokens(self._sample, self.speller.words)

    @cached_property
    def counts(self) -> F64:
        """By word id. A model keeps none, so there they are estimated."""
        model = self.speller.model
        if self._counts is not None:
            counts = self._counts.astype(float)
        else:
            tokens = model.training.tokens if model.training else model.ngrams[-1]
            counts = np.maximum(tokens * 10.0 ** model.log_probs[0], 1, dtype=float)
        counts[: len(RESERVED)] = 0
        return counts

    @cached_property
    def word_counts(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for word, count in zip(self.speller.words, self.counts.tolist(), strict=True):
            for part in word.strip(_EDGES).split("-") if count else ():
                if part[:1].isalpha():
                    found[part] = found.get(part, 0) + count
        return found

    def is_english(self, english: Lexicon) -> bool:
        """False only if most of the running words are in no English dictionary."""
        counts = np.array(list(self.word_counts.values()))
        known = english.look_up(self.word_counts)[0] == Standing.RIGHT
        # Most languages have short words that happen to be English too.
        weights = counts * [min(len(word), 4) ** 2 for word in self.word_counts]
        return bool(weights[known].sum() >= 0.5 * weights.sum())

    def lexicon(self, english: Lexicon | None, personal: list[str], progress: Progress) -> Lexicon:
        """Words that recur are right. Without English, a word seen once is a word too."""
        counts, total = self.word_counts, max(self.counts.sum(), 1)
        words = sorted(counts, key=counts.__getitem__, reverse=True)
        # An estimated count can't tell once from twice, so all of a model's words have a say.
        once = Standing.HEARD if self._counts is None and english else Standing.RARE
        if english:
            new = np.flatnonzero(english.look_up(words)[0] != Standing.RIGHT).tolist()
            words = [words[at] for at in new if counts[words[at]] >= 2 or once == Standing.HEARD]
            total = max(total, 1e6)
        entries = []
        for rank, word in enumerate(words):
            if counts[word] >= 2:
                standing = Standing.RIGHT if rank < _MOST_OFFERED else Standing.ACCEPTED
            else:
                standing = once if rank < _MOST_OFFERED else Standing.HEARD
            entries.append(ListedWord(word, float(np.log10(counts[word] / total)), standing))
        return Lexicon(lexicon_arrays(entries + personal_entries(personal), progress))


def personal_entries(words: list[str]) -> list[ListedWord]:
    """To suggest. Whether they are right is for the live word list to say."""
    return [ListedWord(word, -6.0, Standing.RARE) for word in words]
