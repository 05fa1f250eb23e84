"""The classification assignment's interface: `NGram` and `tuple_all_lengths_count`."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, count
from typing import Any, TypeVar

import numpy as np

from ngram_engine.classify.methods import Textbook
from ngram_engine.classify.textbook.relative_counts import (
    RelativeCounts,
    interpolate,
    open_vocabulary,
)
from ngram_engine.classify.texts import as_texts
from ngram_engine.counts.counting import Counts, count_ngrams
from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.errors import NgramError
from ngram_engine.text.vocabulary import EOS, UNK

Item = TypeVar("Item", bound=Hashable)
Key = TypeVar("Key")
Value = TypeVar("Value")

# The trie's own markers only keep sequences apart here, so that any item can be a token.
_UNUSED, _SEPARATOR = object(), object()
_RESERVED = ("<UNK>", _UNUSED, _SEPARATOR, "<s>", "</s>")
_WORTH_A_TRIE = 200  # items; fewer are counted before its arrays would be ready


def _encode(items: Iterable[Any], reserved: Sequence[Any]) -> tuple[list[Any], U32]:
    numbers = defaultdict(count(len(reserved)).__next__, zip(reserved, count()))
    ids = np.fromiter(map(numbers.__getitem__, chain(items, [_SEPARATOR])), np.uint32)
    return list(numbers), ids


def _count(ids: U32, size: int, order: int) -> tuple[Counts, list[U32]]:
    """The counts, 0 for what ends in a separator, and the last id of every n-gram."""
    counts = count_ngrams(ids, size, order)
    last_ids = [np.arange(size, dtype=np.uint32)]
    for level in counts.trie.levels[1:]:
        last_ids.append(last_ids[-1].take(level.suffixes))
    for found, last in zip(counts.by_level, last_ids, strict=True):
        found[last == EOS] = 0
    return counts, last_ids


def tuple_all_lengths_count(sequence: Iterable[Item], n: int) -> dict[tuple[Item, ...], int]:
    """How often each run of 1 to `n` consecutive items occurs.

    >>> tuple_all_lengths_count("aab", 2)
    {('a',): 2, ('b',): 1, ('a', 'a'): 1, ('a', 'b'): 1}
    """
    run = tuple(sequence)
    n = min(n, len(run))
    if len(run) <= _WORTH_A_TRIE or n < 1:
        spans = ((at, at + k) for k in range(1, n + 1) for at in range(len(run) - k + 1))
        return dict(Counter(run[start:stop] for start, stop in spans))
    items, ids = _encode(run, (object(), _UNUSED, _SEPARATOR))
    found: dict[tuple[Item, ...], int] = {}
    counts, _ = _count(ids, len(items), n)
    objects = np.fromiter(items, object, len(items))
    for order, level in enumerate(counts.by_level, 1):
        nodes = np.flatnonzero(level).astype(np.uint32)
        columns = objects[counts.trie.words(order, nodes).T].tolist()
        found.update(zip(zip(*columns, strict=True), level[nodes].tolist(), strict=True))
    return found


class NGram:
    """An n-gram model of words or characters, interpolated with the fixed weight `lam`.

    As in the assignment, `<s>` is scored and an unseen context gets no mass, so it does not sum
    to 1. With `openvocab`, the first token of each type counts as `<UNK>`.
    """

    def __init__(self, n: int, unit: str, lam: float, openvocab: bool = True) -> None:
        Textbook(n, unit, lam)
        self.n, self.unit, self.lam, self.openvocab = n, unit, lam, openvocab
        self.vocabulary: set[str] = set()
        self._model: RelativeCounts | None = None
        self._words: list[str] = []
        self._ids: dict[str, int] = {}
        self._levels: list[tuple[Any, ...]] = []  # offsets, last ids, relative counts, suffixes

    def estimate_from_text(self, traindata: Iterable[Sequence[str]]) -> None:
        """Estimate the model from sentences, each a list of words."""
        sentences = (("<s>", *self._tokens(words), "</s>", _SEPARATOR) for words in traindata)
        words, ids = _encode(chain.from_iterable(sentences), _RESERVED)
        if self.openvocab:
            kept, ids = open_vocabulary(ids, len(words), len(_RESERVED))
            words = [words[word] for word in kept.tolist()]
        counts, self._last_ids = _count(ids, len(words), self.n)
        self._model = RelativeCounts.of(counts)
        self._words, self._ids = words, dict(zip(words, count()))
        self.vocabulary = set(words[EOS + 1 :])
        self._view_levels()

    def _view_levels(self) -> None:
        # A memoryview gives Python numbers, several times faster than indexing an array does.
        if self._model:
            arrays = zip(self._model.trie.levels, self._last_ids, self._model.by_level, strict=True)
            self._levels = [
                (level.offsets.data, ids.data, p.data, level.suffixes.data)
                for level, ids, p in arrays
            ]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_levels": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._view_levels()

    @property
    def relcounts(self) -> Mapping[int, Mapping[tuple[str, ...], Mapping[str, float]]]:
        """A read-only view: context length -> context -> outcome -> relative count, 0 if unseen."""
        lengths = range(len(self._levels))
        return _View(lambda: lengths, self._contexts, lambda length: length in lengths)

    def get_prob(self, x: str, context: Sequence[str]) -> float:
        """The smoothed probability of `x` after `context`, of which the last n - 1 items count."""
        levels, lam, id_of = self._levels, self.lam, self._ids.get
        if not levels:
            raise _not_estimated()
        gram = [id_of(word, UNK) for word in (*context, x)[-self.n :]]
        shares = []  # from the longest n-gram down
        while (node := self._find(gram)) < 0:
            del gram[0]
            shares.append(0.0)
        for _, _, by_node, suffixes in levels[len(gram) - 1 :: -1]:
            shares.append(by_node[node])
            node = suffixes[node]
        probability: float = shares.pop()
        while shares:
            probability = interpolate(shares.pop(), probability, lam)
        return probability

    def cross_entropy(self, text: Sequence[str]) -> float:
        """Bits per token of one sentence, counting `<s>` and `</s>`."""
        if self._model is None:
            raise _not_estimated()
        id_of = self._ids.get
        ids = np.array([id_of(t, UNK) for t in ("<s>", *self._tokens(text), "</s>")], np.uint32)
        return float(self._model.surprisals(ids, np.arange(len(ids)), self.lam).sum()) / len(ids)

    def _tokens(self, words: Sequence[str]) -> Sequence[str]:
        if isinstance(words, str) or not isinstance(words, Iterable):
            words = as_texts([words])[0].split()
        if self.unit == "word":
            return words
        already_characters = " " in words and all(len(word) == 1 for word in words)
        return words if already_characters else " ".join(words)

    def _find(self, gram: list[int]) -> int:
        """An n-gram's node, or -1."""
        node = gram[0]
        for depth in range(1, len(gram)):
            offsets, last_ids, _, _ = self._levels[depth]
            stop = offsets[node + 1]
            node = bisect_left(last_ids, gram[depth], offsets[node], stop)
            if node == stop or last_ids[node] != gram[depth]:
                return -1
        return node

    def _contexts(self, length: int) -> Mapping[tuple[str, ...], Mapping[str, float]]:
        def seen() -> Iterable[tuple[str, ...]]:
            if self._model is None or length not in range(self.n):
                return []
            trie, shares = self._model.trie, self._model.by_level[length]
            nodes = np.unique(trie.levels[length].parents(np.flatnonzero(shares).astype(np.uint32)))
            rows = trie.words(length, nodes).tolist()
            return [tuple(map(self._words.__getitem__, row)) for row in rows]

        outcomes = partial(self._outcomes, length)
        return _View(seen, outcomes, lambda context: any(True for _ in outcomes(context)))

    def _outcomes(self, length: int, context: Sequence[str]) -> Mapping[str, float]:
        # The assignment writes a one-word context as ('a'), which is a plain string.
        context = (context,) if isinstance(context, str) else context
        gram = [self._ids.get(word, -1) for word in context]
        known = len(gram) == length < len(self._levels) and -1 not in gram
        if not known or (node := self._find(gram) if gram else 0) < 0:
            return _View(tuple, lambda word: 0.0, lambda word: False)
        offsets, last_ids, shares, _ = self._levels[length]
        children = range(offsets[node], offsets[node + 1])

        def share(word: str) -> float:
            return shares[self._find([*gram, self._ids[word]])] if word in self._ids else 0.0

        def seen() -> Iterable[str]:
            return (self._words[last_ids[child]] for child in children if shares[child])

        return _View(seen, share, lambda word: share(word) > 0)


def _not_estimated() -> NgramError:
    return NgramError("this model has no counts yet.", "Call estimate_from_text first.")


class _View(Mapping[Key, Value]):
    """Like a `defaultdict`, it has a value for any key. Unlike one, it never changes."""

    def __init__(
        self,
        keys: Callable[[], Iterable[Key]],
        value: Callable[[Key], Value],
        holds: Callable[[Any], bool],
    ) -> None:
        self._keys, self._value, self._holds = keys, value, holds

    def __getitem__(self, key: Key) -> Value:
        return self._value(key)

    def __contains__(self, key: object) -> bool:
        return self._holds(key)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def get(self, key: Key, default: Any = None) -> Any:
        return self._value(key) if self._holds(key) else default

    def __repr__(self) -> str:
        return repr(dict(self))
