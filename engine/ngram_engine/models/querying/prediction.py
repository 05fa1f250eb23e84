"""Asking a model about words: surprisal, the arithmetic of a probability, what comes next."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.querying.scores import BITS_PER_DIGIT
from ngram_engine.runtime.arrays import F64, U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.parallel import Workers, map_parts
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.text.passages import Passage, Source, check_texts, read_passages
from ngram_engine.text.tokenizer import SPACE_TOKEN
from ngram_engine.text.vocabulary import BOS, MISSING, RESERVED, UNK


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


class Probability(NamedTuple):
    """P(word | context), and each order's part in it."""

    probability: float
    orders: list[OrderShare]  # from order 1 up


def surprisal(model: LanguageModel, text: str) -> list[TokenScore]:
    """Score every token of a string, `</s>` included. A blank string is the empty sentence."""
    (text,) = check_texts([text])
    return _surprisal(model, Passage(text)) or _surprisal(model, Passage("<s>", stream=True))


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
    encoding: str = "utf-8",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Iterator[TokenScore]:
    """`surprisal` of files and folders, streamed."""
    passages = read_passages(text, encoding, progress, "Scoring")
    return chain.from_iterable(map_parts(partial(_surprisal, model), passages, workers))


def context_words(model: LanguageModel, text: str) -> list[str]:
    """The tokens of an unfinished text. They start with `<s>` only if the text does."""
    opens = text.lstrip().startswith(RESERVED[BOS])
    text = text.lstrip().removeprefix(RESERVED[BOS])
    words = model.tokenizer.split(text).words()[1:-1]
    if model.tokenizer.unit == "character" and words and text[-1].isspace():
        words.append(SPACE_TOKEN)
    return [RESERVED[BOS], *words] if opens else words


def probability(model: LanguageModel, word: str, context: str = "") -> Probability:
    """P(word | context), with each order's part in it. `</s>` is the end of the sentence."""
    words = [*context_words(model, context), _one_token(model, word)][-model.order :]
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
    return Probability(lower, orders[::-1])


def _one_token(model: LanguageModel, word: str) -> str:
    if word in RESERVED:
        return word
    if model.tokenizer.unit == "character" and (word.isspace() or word == SPACE_TOKEN):
        return SPACE_TOKEN
    tokens = model.tokenizer.split(word).words()[1:-1]
    if len(tokens) != 1:
        raise NgramError(
            f"{word!r} is {len(tokens)} tokens to this model.",
            Phrase("Give one, and put what precedes it in {}.", Setting("context")),
            setting="word",
        )
    return tokens[0]


def successors(model: LanguageModel, context: U32) -> Iterator[tuple[U32, F64]]:
    """(words, probabilities) for each order from the highest down; each word has one above 0."""
    context = context[max(0, len(context) - model.order + 1) :]
    nodes = model.trie.lookup(context)[: len(context), -1:].ravel().tolist()
    weight, longer = 1.0, np.empty(0, np.uint32)
    for k, parent in reversed(list(enumerate([0, *nodes]))):
        if parent == MISSING:
            continue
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
    ids = model.vocabulary.encode(context_words(model, context))
    words, probs = map(np.concatenate, zip(*successors(model, ids), strict=True))
    possible = np.flatnonzero((probs > 0) & (words != UNK))
    if len(possible) > count > 0:
        possible = possible[probs[possible] >= np.partition(probs[possible], -count)[-count]]
    best = possible[np.argsort(-probs[possible], kind="stable")[: max(count, 0)]]
    return [(model.vocabulary.word(int(words[i])), float(probs[i])) for i in best]
