"""Words to ids and back, in flat arrays and a compiled hash table: no Python object per word."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ngram_engine.runtime.array_file import require
from ngram_engine.runtime.arrays import I64, U8, U32, Out
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kernels import (
    helper,
    index,
    indices,
    kernel,
    leaf_kernel,
    load_eight,
    prefetch,
    wide,
)
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace
from ngram_engine.text.spans import LINE_FEED

UNK, BOS, EOS = 0, 1, 2
RESERVED = ("<unk>", "<s>", "</s>")
MISSING = 0xFFFFFFFF  # no such word or node
PADDING = 16  # zero bytes after any text that kernels read, so that they can look ahead
_MAX_BYTES = (1 << 32) - 2 * PADDING
_CACHED_SLOTS = 1 << 17  # a larger table is worth fetching from ahead of time
_MIX = 0x2545F4914F6CDD1D


def padded(data: bytes) -> U8:
    return np.frombuffer(data + bytes(PADDING), np.uint8)


class Vocabulary:
    """Distinct words, numbered as they first came. A word never holds a line end."""

    def __init__(
        self, words: Iterable[str] = RESERVED, room: int = 64, workspace: Workspace = IN_MEMORY
    ) -> None:
        self._workspace = workspace
        self._size = 0
        room = 1 << room.bit_length()
        self._text = workspace.zeros(8 * room + PADDING, np.uint8)
        self._offsets = workspace.zeros(room + 1, np.uint32)
        self._keys = workspace.zeros(room, np.int64)
        self._slots = workspace.zeros(2 * room, np.uint32)
        if words:
            self.encode(words, add=True)

    @classmethod
    def from_listing(cls, listing: U8, workspace: Workspace = IN_MEMORY) -> "Vocabulary":
        vocabulary = cls((), int(np.count_nonzero(listing == LINE_FEED)), workspace)
        vocabulary.encode_listing(listing, add=True)
        return vocabulary

    @classmethod
    def from_saved(cls, listing: U8) -> "Vocabulary":
        """`from_listing` inside `read_arrays`, checking that each line is a word of its own."""
        vocabulary = cls.from_listing(listing)
        require(len(vocabulary.listing) == len(listing), "its vocabulary is invalid")
        require(vocabulary.encode(RESERVED).tolist() == [UNK, BOS, EOS] and len(vocabulary) > EOS)
        return vocabulary

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary.from_listing, (self.listing,)

    def __len__(self) -> int:
        return self._size

    @property
    def listing(self) -> U8:
        """The words in UTF-8, each followed by a line end."""
        return self._text[: self._offsets[self._size]]

    @property
    def offsets(self) -> U32:
        """Where each word starts in `listing`, then its length."""
        return self._offsets[: self._size + 1]

    @property
    def table(self) -> tuple[U32, I64, U32, U8]:
        """The hash table, as `intern_spans` takes it."""
        return self._slots, self._keys, self._offsets, self._text

    def word(self, id_: int) -> str:
        start, stop = self.offsets[id_ : id_ + 2].tolist()
        return self._text[start : stop - 1].tobytes().decode(errors="replace")

    def words(self) -> list[str]:
        return self.listing.tobytes().decode(errors="replace").split("\n")[:-1]

    def encode(self, words: Iterable[str], *, add: bool = False) -> U32:
        """The ids of `words`. New ones are added, or else are `UNK`."""
        listing = "".join(word + "\n" for word in words).encode(errors="replace")
        return self.encode_listing(np.frombuffer(listing, np.uint8), add=add)

    def encode_listing(self, listing: U8, *, add: bool = False) -> U32:
        stops = np.flatnonzero(listing == LINE_FEED).astype(np.uint32)
        starts = np.zeros_like(stops)
        starts[1:] = stops[:-1] + 1
        ids = np.full(len(stops), UNK, np.uint32)
        self.encode_spans(padded(listing.tobytes()), starts, stops, ids, add=add)
        return ids

    def encode_spans(self, data: U8, starts: U32, stops: U32, ids: U32, *, add: bool) -> None:
        """Write the id of each span of padded `data`. Empty or unknown spans keep theirs."""
        done, batch = 0, np.empty(128, np.int64)
        while True:
            done, size = intern_spans(
                data, starts, stops, ids, done, add, self._size, *self.table, batch
            )
            if add:
                self._size = size
            if done == len(starts):
                return
            self._grow(int(stops[done] - starts[done]) + 1)

    def _grow(self, word_bytes: int) -> None:
        needed = len(self.listing) + word_bytes
        if needed > _MAX_BYTES:
            remedy = Phrase("Fix them with {}.", Setting("vocab"))
            raise NgramError("the distinct words pass the limit of 4 GB.", remedy)
        grown = self._workspace.grown
        self._text = grown(self._text, needed + PADDING)[: _MAX_BYTES + PADDING]
        if self._size == len(self._keys):
            self._keys = grown(self._keys, 2 * self._size)
            self._offsets = grown(self._offsets, 2 * self._size + 1)
            self._slots = self._workspace.zeros(4 * self._size, np.uint32)
            _rehash(self._keys[: self._size], self._slots)


@helper
def _slot(key: int, mask: int) -> int:
    return index(((key ^ (key >> 31)) * _MIX >> 30) & mask)


@helper
def _key(data: U8, start: int, length: int) -> int:
    """A word under 8 bytes is its own key. A longer one gets a hash, marked by the sign."""
    whole, rest = length & ~7, length & 7
    key = load_eight(data, start + whole) & ((1 << 8 * rest) - 1) | rest << 56
    while whole:
        whole -= 8
        key = (key ^ (key >> 29) ^ load_eight(data, start + whole)) * _MIX | -1 << 63
    return key


@helper
def _same(data: U8, start: int, text: U8, stored: int, length: int) -> bool:
    """For words of at least 8 bytes."""
    differ = 0
    while length:
        length = max(length - 8, 0)
        differ |= load_eight(data, start + length) ^ load_eight(text, stored + length)
    return differ == 0


@leaf_kernel
def intern_spans(
    data: U8,
    starts: U32,
    stops: U32,
    ids: Out[U32],
    first: int,
    add: bool,
    size: int,
    slots: Out[U32],
    keys: Out[I64],
    offsets: Out[U32],
    text: Out[U8],
    batch: Out[I64],
) -> tuple[int, int]:
    """Give (spans done, words held); stops early when the table is full. A slot holds id + 1."""
    mask = len(slots) - 1
    for begin in range(first, len(starts), len(batch)):
        spans = min(len(batch), len(starts) - begin)
        for k in indices(0, spans):
            i = k + index(begin)
            batch[k] = _key(data, wide(starts[i]), wide(stops[i]) - starts[i])
            prefetch(slots, _slot(batch[k], mask))
        if len(slots) > _CACHED_SLOTS:
            for k in indices(0, spans):
                prefetch(keys, slots[_slot(batch[k], mask)] - 1)
                prefetch(offsets, (slots[_slot(batch[k], mask)] - 1) * (batch[k] < 0))
        for k in indices(0, spans):
            i, key = k + index(begin), batch[k]
            if not key:
                continue
            start = wide(starts[i])
            length = wide(stops[i]) - start
            slot = _slot(key, mask)
            while slots[slot]:
                word = slots[slot] - index(1)
                if keys[word] == key:
                    if key > 0:
                        break
                    stored, beyond = wide(offsets[word]), wide(offsets[word + index(1)])
                    if beyond - stored == length + 1 and _same(data, start, text, stored, length):
                        break
                slot = (slot + index(1)) & index(mask)
            if not slots[slot]:
                if not add:
                    continue
                end = wide(offsets[size])
                if size == len(keys) or end + length + 1 + PADDING > len(text):
                    return wide(i), size
                for at in range(length):
                    text[end + at] = data[start + at]
                text[end + length] = LINE_FEED
                keys[size] = key
                size += 1
                offsets[size] = end + length + 1
                slots[slot] = size
            ids[i] = wide(slots[slot]) - 1
    return len(starts), size


@kernel
def _rehash(keys: I64, slots: Out[U32]) -> None:
    mask = len(slots) - 1
    for word in range(len(keys)):
        slot = _slot(keys[word], mask)
        while slots[slot]:
            slot = (slot + index(1)) & index(mask)
        slots[slot] = word + 1
