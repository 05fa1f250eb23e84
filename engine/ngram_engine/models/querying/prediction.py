"""Asking a model about words: surprisal, the arithmetic of a probability, what comes next."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, Unpack

import numpy as np

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.model.scorer import ShortScorer
from ngram_engine.models.querying.scores import BITS_PER_DIGIT
from ngram_engine.models.reading import ReadingOptions, TextReader
from ngram_engine.runtime.arrays import F64, U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import Workers, map_parts
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.text.passages import Passage, Source, check_texts
from ngram_engine.text.short_text import SHORT, spell_out
from ngram_engine.text.tokenizer import SPACE_TOKEN
from ngram_engine.text.vocabulary import BOS, MISSING, RESERVED, UNK

_START = RESERVED[BOS].encode()


class TokenScore(NamedTuple):
    """One token of a text, as a model scored it."""

    token: str
    log_prob: float  # log10
    order: int  # of the longest n-gram that the model has
    known: bool

    @property
    def surprisal(self) -> float:
        """In bits."""
        return 0.0 - self.log_prob * BITS_PER_DIGIT


class OrderShare(NamedTuple):
    """At one order, probability = own + weight x the probability one order down."""

    ngram: tuple[str, ...]
    seen: bool
    own: float  # negative where a back-off model gives a seen word less than backing off would
    weight: float  # 0 at order 1, 1 for a context that the model does not have
    probability: float
    share: float  # of the final probability: `own` times the weights of the orders above


class Probability:
    """P(word | context), and each order's part in it."""

    def __init__(self, model: LanguageModel, tokens: list[bytes]) -> None:
        self._model, self._tokens = model, tokens
        log_prob = model.short_scorer.totals(b" ".join(tokens))[4]
        self.probability: float = 10**log_prob if tokens[-1] != _START else 0.0

    @cached_property
    def orders(self) -> list[OrderShare]:
        """From order 1 up."""
        return _order_shares(self._model, [token.decode() for token in self._tokens])

    def __repr__(self) -> str:
        return f"Probability(probability={self.probability!r}, orders={self.orders!r})"


def surprisal(model: LanguageModel, text: str) -> list[TokenScore]:
    """Score every token of a string, `</s>` included. A blank string is the empty sentence."""
    if len(_checked(text)) > SHORT and (found := _surprisal(model, Passage(text))):
        return found
    tokens = spell_out(model.tokenizer, text)
    rows = zip(tokens.split(), model.short_scorer.each(tokens), strict=True)
    return [
        TokenScore(token.decode(), log_prob, int(order), id_ != UNK)
        for token, (log_prob, order, id_) in rows
        if id_ != BOS
    ]


def _surprisal(model: LanguageModel, passage: Passage) -> list[TokenScore]:
    tokens = model.tokenizer.split(passage.text, stream=passage.stream)
    ids = tokens.ids(model.vocabulary)
    scores, orders = model.score_ids(ids)
    rows = zip(tokens.words(), scores.tolist(), orders.tolist(), ids.tolist(), strict=True)
    return [
        TokenScore(word, log, order, id_ != UNK) for word, log, order, id_ in rows if id_ != BOS
    ]


def score_tokens(
    model: LanguageModel,
    text: Source,
    *,
    workers: Workers | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> Iterator[TokenScore]:
    """`surprisal` of files and folders, streamed."""
    passages = TextReader(**reading).passages(text, progress, "Scoring")
    return chain.from_iterable(map_parts(partial(_surprisal, model), passages, workers))


def context_words(model: LanguageModel, text: str) -> list[str]:
    """The tokens of an unfinished text. They start with `<s>` only if the text does."""
    return [token.decode() for token in _context_tokens(model, text)]


def _context_tokens(model: LanguageModel, text: str) -> list[bytes]:
    text = _checked(text).lstrip()
    rest = text.removeprefix(RESERVED[BOS])
    tokens = spell_out(model.tokenizer, rest).split()[:-1]
    if model.tokenizer.unit == "character" and len(tokens) > 1 and rest[-1].isspace():
        tokens.append(SPACE_TOKEN.encode())
    return tokens[1:] if rest == text else tokens


def context_nodes(model: LanguageModel, words: list[str]) -> list[int]:
    """The model's n-grams that end `words` and can be contexts, from the last word up."""
    recent = model.vocabulary.encode(words[max(0, len(words) - model.order + 1) :])
    nodes = model.trie.lookup(recent)[: len(recent), -1:].ravel().tolist()
    return [node for node in nodes if node != MISSING]


def probability(model: LanguageModel, word: str, context: str = "") -> Probability:
    """P(word | context), with each order's part in it. `</s>` is the end of the sentence."""
    tokens = [*_context_tokens(model, context), _one_token(model, word)]
    return Probability(model, tokens[-model.order :])


def _order_shares(model: LanguageModel, words: list[str]) -> list[OrderShare]:
    nodes = model.trie.lookup(model.vocabulary.encode(words))
    steps, lower = [], 0.0
    for k in range(len(words)):
        weight = float(k > 0)
        if k and nodes[k - 1, -2] != MISSING:
            weight = 10 ** float(model.backoffs[k - 1][nodes[k - 1, -2]])
        seen = bool(nodes[k, -1] != MISSING)
        value = 10 ** float(model.log_probs[k][nodes[k, -1]]) if seen else weight * lower
        steps.append((tuple(words[-k - 1 :]), seen, value - weight * lower, weight, value))
        lower = value
    orders, above = [], 1.0
    for step in reversed(steps):
        orders.append(OrderShare(*step, share=step[2] * above))
        above *= step[3]
    return orders[::-1]


def _checked(text: str) -> str:
    return text if type(text) is str else check_texts([text])[0]


def _one_token(model: LanguageModel, word: str) -> bytes:
    if _checked(word) in RESERVED:
        return word.encode()
    if model.tokenizer.unit == "character" and (word.isspace() or word == SPACE_TOKEN):
        return SPACE_TOKEN.encode()
    tokens = spell_out(model.tokenizer, word).split()[1:-1]
    if len(tokens) != 1:
        raise NgramError(
            f"{word!r} is {len(tokens)} tokens to this model.",
            Phrase("Give one, and put what precedes it in {}.", Setting("context")),
            setting="word",
        )
    return tokens[0]


def _successors(model: LanguageModel, nodes: list[int]) -> Iterator[tuple[U32, F64]]:
    """(words, probabilities) for each order from the highest down; each word has one above 0."""
    weight, longer = 1.0, np.empty(0, np.uint32)
    for k, parent in reversed(list(enumerate([0, *nodes]))):
        level = model.trie.levels[k]
        start, stop = level.offsets[parent : parent + 2].tolist()
        probs = weight * np.exp(model.log_probs[k][start:stop] * np.log(10))
        probs[longer - start] = 0  # a longer context has spoken for these
        yield model.trie.last_words(k + 1, np.arange(start, stop, dtype=np.uint32)), probs
        longer = level.suffixes[start:stop]
        weight *= 10 ** float(model.backoffs[k - 1][parent]) if k else 0


def next_words(
    model: LanguageModel, context: str = "<s>", count: int = 10
) -> list[tuple[str, float]]:
    """The likeliest tokens after `context`, with their probabilities. `<unk>` is left out."""
    nodes = context_nodes(model, context_words(model, context))
    words, probs = map(np.concatenate, zip(*_successors(model, nodes), strict=True))
    possible = np.flatnonzero((probs > 0) & (words != UNK))
    if len(possible) > count > 0:
        possible = possible[probs[possible] >= np.partition(probs[possible], -count)[-count]]
    best = possible[np.argsort(-probs[possible], kind="stable")[: max(count, 0)]]
    return [(model.vocabulary.word(int(words[i])), float(probs[i])) for i in best]


def word_scorer(model: LanguageModel) -> ShortScorer:
    """A scorer to which `<s>` is a word like any other, as it is to KenLM."""
    words = model.log_probs[0].copy()
    words[BOS] = model.start_log_prob
    return ShortScorer(model.vocabulary, model.trie, [words, *model.log_probs[1:]], model.backoffs)
