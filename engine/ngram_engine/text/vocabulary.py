"""Words to ids and back, in flat arrays and a compiled hash table: no Python object per word."""

from collections.abc import Iterable

import numpy as np

from ngram_engine.runtime.array_file import require
from ngram_engine.runtime.arrays import I64, U8, U32, Out
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kernels import helper, kernel, load_eight, wide
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace

UNK, BOS, EOS = 0, 1, 2
RESERVED = ("<unk>", "<s>", "</s>")
MISSING = 0xFFFFFFFF  # no such word or node
PADDING = 16  # zero bytes after any text that kernels read, so that they can look ahead
_MAX_BYTES = (1 << 32) - 2 * PADDING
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
        vocabulary = cls((), int(np.count_nonzero(listing == ord("\n"))), workspace)
        vocabulary.encode_listing(listing, add=True)
        return vocabulary

    @classmethod
    def from_saved(cls, listing: U8) -> "Vocabulary":
        """`from_listing` inside `read_arrays`, checking that each line is a word of its own."""
        vocabulary = cls.from_listing(listing)
        require(len(vocabulary.listing) == len(listing), "its vocabulary is invalid")
        require(vocabulary.encode(RESERVED).tolist() == [UNK, BOS, EOS] and len(vocabulary) > EOS)
        return vocabulary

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
        stops = np.flatnonzero(listing == ord("\n")).astype(np.uint32)
        starts = np.zeros_like(stops)
        starts[1:] = stops[:-1] + 1
        ids = np.full(len(stops), UNK, np.uint32)
        self.encode_spans(padded(listing.tobytes()), starts, stops, ids, add=add)
        return ids

    def encode_spans(self, data: U8, starts: U32, stops: U32, ids: U32, *, add: bool) -> None:
        """Write the id of each span of padded `data`. Empty or unknown spans keep theirs."""
        done = 0
        while True:
            table = self._slots, self._keys, self._offsets, self._text
            done, size = _intern(data, starts, stops, ids, done, add, self._size, *table)
            if add:
                self._size = size
            if done == len(starts):
                return
            self._grow(int(stops[done] - starts[done]) + 1)

    def _grow(self, word_bytes: int) -> None:
        needed = len(self.listing) + word_bytes
        if needed > _MAX_BYTES:
            raise NgramError("the distinct words pass the limit of 4 GB. Fix them with --vocab.")
        grown = self._workspace.grown
        self._text = grown(self._text, needed + PADDING)[: _MAX_BYTES + PADDING]
        if self._size == len(self._keys):
            self._keys = grown(self._keys, 2 * self._size)
            offsets, self._offsets = (
                self.offsets,
                self._workspace.zeros(2 * self._size + 1, np.uint32),
            )
            self._offsets[: len(offsets)] = offsets
            self._slots = self._workspace.zeros(4 * self._size, np.uint32)
            _rehash(self._keys[: self._size], self._slots)


@helper
def _slot(key: int, mask: int) -> int:
    return ((key ^ (key >> 31)) * _MIX >> 30) & mask


@helper
def _head(data: U8, start: int, length: int) -> int:
    """The first `length` (under 8) bytes from `start`, as a number."""
    return load_eight(data, start) & ((1 << 8 * length) - 1)


@kernel
def _intern(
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
) -> tuple[int, int]:
    """Give (spans done, words held); stops early when the table is full. A slot holds id + 1."""
    mask = len(slots) - 1
    for i in range(first, len(starts)):
        start = wide(starts[i])
        length = wide(stops[i]) - start
        if length == 0:
            continue
        # A word under 8 bytes is its own key. A longer one gets a hash, marked by the sign.
        whole = length & ~7
        key = _head(data, start + whole, length & 7) | (length & 7) << 56
        if whole:
            for at in range(0, whole, 8):
                key = (key ^ (key >> 29) ^ load_eight(data, start + at)) * _MIX
            key |= -1 << 63
        slot = _slot(key, mask)
        while slots[slot]:
            word = wide(slots[slot]) - 1
            if keys[word] == key:
                if key >= 0:
                    break
                stored = wide(offsets[word])
                if wide(offsets[word + 1]) - stored == length + 1:
                    differ = load_eight(data, start + length - 8) ^ load_eight(
                        text, stored + length - 8
                    )
                    for at in range(0, whole, 8):
                        differ |= load_eight(data, start + at) ^ load_eight(text, stored + at)
                    if not differ:
                        break
            slot = (slot + 1) & mask
        if not slots[slot]:
            if not add:
                continue
            end = wide(offsets[size])
            if size == len(keys) or end + length + 1 + PADDING > len(text):
                return i, size
            for at in range(length):
                text[end + at] = data[start + at]
            text[end + length] = 10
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
            slot = (slot + 1) & mask
        slots[slot] = word + 1
