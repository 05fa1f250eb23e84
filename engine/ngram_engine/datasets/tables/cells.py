"""A column of strings as spans of one UTF-8 buffer, so that a row costs no Python object."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import shake_128
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Words = NDArray[np.uint64]

MAX_WORDS = 8
PADDING = bytes(8 * MAX_WORDS)  # ends every buffer, so that whole words can be read past a cell
_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], "<u8")


def _space_pairs() -> tuple[Mask, Mask]:
    """Which pairs of bytes may begin white space, and which may end it."""
    opening, closing = np.zeros((2, 256, 256), bool)
    for space in map(str.encode, filter(str.isspace, map(chr, range(0x3001)))):
        opening[space[1] if space[1:] else slice(None), space[0]] = True
        closing[space[-1], space[-2] if space[1:] else slice(None)] = True
    return opening.ravel(), closing.ravel()


_OPENS_SPACE, _CLOSES_SPACE = _space_pairs()


@dataclass(frozen=True)
class Cells:
    """No cell holds a NUL: the readers refuse or replace them."""

    data: bytes
    starts: Integers
    ends: Integers

    @staticmethod
    def of(texts: Sequence[str], gap: str = "\0") -> "Cells":
        """In the buffer, `gap` stands between each text and the next."""
        data, between = "\0".join([*texts, ""]).encode(errors="surrogatepass"), gap.encode()
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
        ends += np.arange(len(ends)) * (len(between) - 1)
        starts = np.append(0, ends + len(between))[:-1]
        return Cells(data.replace(b"\0", between) + PADDING, starts, ends)

    @staticmethod
    def joined(parts: Sequence["Cells"]) -> "Cells":
        """One column after another."""
        offsets = np.cumsum([0, *(len(part.data) for part in parts[:-1])])
        return Cells(
            b"".join(part.data for part in parts),
            np.concatenate([part.starts + at for part, at in zip(parts, offsets, strict=True)]),
            np.concatenate([part.ends + at for part, at in zip(parts, offsets, strict=True)]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[str]:
        data, spans = self.data, zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        if 8 * self.sizes.sum() > len(data) and data.isascii():  # one decoding serves them all
            text = data.decode()
            return iter([text[start:end] for start, end in spans])
        return iter([data[start:end].decode("utf-8", "surrogatepass") for start, end in spans])

    def __getitem__(self, rows: Integers | Mask) -> "Cells":
        return Cells(self.data, self.starts[rows], self.ends[rows])

    @property
    def sizes(self) -> Integers:
        return self.ends - self.starts

    def replaced(self, rows: Integers, texts: Sequence[str]) -> "Cells":
        """These cells, with other texts in some rows."""
        if not texts:
            return self
        order = np.arange(len(self))
        order[rows] = np.arange(len(texts)) + len(self)
        return Cells.joined([self, Cells.of(texts)])[order]

    def stripped(self) -> "Cells":
        """As `str.strip` would leave each."""
        rows = self._padded()
        if not len(rows):
            return self
        # Most padding is one plain space.
        array = _windows(self.data, "u1")
        starts = self.starts + ((array[self.starts] == ord(" ")) & (self.sizes > 0))
        ends = self.ends - ((array[self.ends - 1] == ord(" ")) & (self.ends > starts))
        cells = Cells(self.data, starts, ends)
        rows = rows[cells[rows]._padded()]
        return cells.replaced(rows, list(map(str.strip, cells[rows])))

    def _padded(self) -> Integers:
        """The rows that may begin or end with white space."""
        pairs = _windows(self.data, "<u2")
        edges = _OPENS_SPACE.take(pairs[self.starts]) | _CLOSES_SPACE.take(pairs[self.ends - 2])
        return np.flatnonzero(edges & (self.ends > self.starts))

    def holding(self, wanted: bytes, unless: Sequence[tuple[str, str]] = ()) -> Integers:
        """The rows with any of these bytes, `unless` it begins a character in such a range."""
        possible = (byte for byte in wanted if byte < 0x80) if self.data.isascii() else wanted
        array, is_wanted = _windows(self.data, "u1"), np.zeros(len(self.data), bool)
        for byte in filter(self.data.__contains__, possible):  # few, and quickly ruled out
            is_wanted |= array == byte
        found = np.flatnonzero(is_wanted)
        # UTF-8 sorts as its characters do.
        characters = _windows(self.data, ">u4")[found].astype(np.uint32)
        counts = np.ones(len(found), bool)
        for first, last in unless:
            low, high = first.encode().ljust(4, b"\0"), last.encode().ljust(4, b"\xff")
            counts &= (characters < int.from_bytes(low)) | (characters > int.from_bytes(high))
        found = found[counts]
        following = np.append(found, len(self.data))[np.searchsorted(found, self.starts)]
        return np.flatnonzero(following < self.ends)

    def words(self, count: int) -> list[Words]:
        """Each cell's first, second... eight bytes as a number, with zeros past its end."""
        windows, sizes = _windows(self.data, "<u8"), self.sizes
        return [
            windows[self.starts + offset] & _LOW_BYTES.take(sizes - offset, mode="clip")
            for offset in range(0, 8 * count, 8)
        ]

    def hashes(self) -> Words:
        """A multilinear hash of each cell's words, their high bits first folded into the low."""
        sizes = self.sizes
        counts = sizes // 8 + 1
        factors = np.frombuffer(shake_128().digest(8 * int(counts.max(initial=0))), np.uint64) | 1
        hashes = np.empty(len(self), np.uint64)
        for count, rows in _equal_values(counts):
            items = _windows(self.data, f"V{8 * count}")[self.starts[rows]]
            words = items.view("<u8").reshape(len(rows), count)
            words[:, -1] &= _LOW_BYTES[sizes[rows] & 7]
            words ^= words >> 29
            hashes[rows] = words @ factors[:count]
        return hashes

    def as_lines(self) -> tuple[memoryview, Integers]:
        """Each cell and a line end, one after another, and where each line ends."""
        sizes = self.sizes + 1
        ends = np.cumsum(sizes)
        targets = ends - sizes
        lines = np.empty(sizes.sum(), np.uint8)
        # All cells of one size move in one call, as items of that size.
        for size, rows in _equal_values(sizes):
            items = _windows(self.data, f"V{size}")[self.starts[rows]]
            _windows(lines.data, f"V{size}")[targets[rows]] = items
        lines[ends - 1] = ord("\n")
        return lines.data, ends


def sorting(numbers: NDArray[Any]) -> Integers:
    """A stable order. In 16 bits or fewer, NumPy finds it by radix."""
    return np.argsort(numbers.astype(np.min_scalar_type(numbers.max(initial=0))), kind="stable")


def _equal_values(numbers: Integers) -> Iterator[tuple[int, Integers]]:
    """Each value, with the positions that have it."""
    order = sorting(numbers)
    for rows in np.split(order, np.flatnonzero(np.diff(numbers[order], prepend=-1)))[1:]:
        yield int(numbers[rows[0]]), rows


def _windows(data: bytes | memoryview, dtype: str) -> NDArray[Any]:
    """The item of this type that begins at each byte."""
    return np.ndarray(len(data) - np.dtype(dtype).itemsize + 1, dtype, data, strides=(1,))
