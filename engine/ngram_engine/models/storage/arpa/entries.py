"""Parsing the lines of one ARPA section: a log probability, n words, perhaps a back-off weight."""

from typing import NamedTuple

import numpy as np

from ngram_engine.models.storage.model_file import LARGEST_LOG_PROB
from ngram_engine.runtime.arrays import F32, I32, U8, U32, Out
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kernels import helper, kernel, wide
from ngram_engine.text import spans
from ngram_engine.text.files import StrPath
from ngram_engine.text.vocabulary import MISSING, Vocabulary, padded

_INF, _INF_LENGTHS = spans.as_number("inf"), (len("inf"), len("infinity"))
_MOST_DIGITS, _LARGEST_POWER = 40, 64
_POWERS = 10.0 ** np.arange(-_LARGEST_POWER, _LARGEST_POWER + 1)
_MINUS, _PLUS, _POINT, _E, _ZERO, _NINE = b"-+.e09"


class Entries(NamedTuple):
    rows: U32  # an n-gram's word ids in each
    log_probs: F32
    backoffs: F32

    @classmethod
    def join(cls, order: int, parts: "list[Entries]") -> "Entries":
        none = cls(np.empty((0, order), np.uint32), np.empty(0, "f"), np.empty(0, "f"))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    def select(self, which: np.ndarray) -> "Entries":
        return Entries(self.rows[which], self.log_probs[which], self.backoffs[which])


def parse_entries(
    text: str, order: int, vocabulary: Vocabulary, path: StrPath, first_line: int
) -> Entries:
    """Unigrams add their words to `vocabulary`; longer n-grams must use those."""
    encoded = text.encode() + b"\n"
    data, fields = padded(encoded), spans.room(len(encoded))
    count = spans.split_whitespace(data, len(encoded), spans.ARPA_SPACE, *fields)
    starts, stops, kinds = spans.first(count, *fields)
    lines = int(np.count_nonzero(kinds == spans.OPEN))
    # A line with too few fields is refused before its words are stored.
    word_starts, word_stops = np.empty((2, min(lines * order, len(kinds))), np.uint32)
    log_probs, backoffs = np.empty((2, lines), np.float32)
    words = word_starts, word_stops
    fault = _parse(data, starts, stops, kinds, order, *words, log_probs, backoffs)

    def refuse(offset: int, cause: str) -> NgramError:
        line = first_line + encoded.count(b"\n", 0, offset)
        return NgramError(f"{cause}.", "Export the file again.", path=path, line=line)

    if fault >= 0:
        expected = f"a log probability up to 0, {order} word(s) and perhaps a back-off weight"
        raise refuse(fault, f"expected {expected}")
    ids = np.full(len(word_starts), MISSING, np.uint32)
    vocabulary.encode_spans(data, *words, ids, add=order == 1)
    for unknown in np.flatnonzero(ids == MISSING)[:1]:
        word = encoded[word_starts[unknown] : word_stops[unknown]].decode()
        raise refuse(word_starts[unknown], f"{word[:60]!r} is not among the 1-grams")
    return Entries(ids.reshape(-1, order), log_probs, backoffs)


@helper
def _number(data: U8, i: int, stop: int) -> float:
    """A decimal number or `-inf`; NaN for anything else."""
    sign = -1.0 if data[i] == _MINUS else 1.0
    i += (data[i] == _MINUS) | (data[i] == _PLUS)
    if sign < 0 and stop - i in _INF_LENGTHS and spans.folded(data, i, i + 3) == _INF:
        return -np.inf
    value, exponent, digits, fraction = 0.0, 0, 0, False
    while i < stop:
        if _ZERO <= data[i] <= _NINE:
            value = value * 10 + (data[i] - _ZERO)
            exponent -= fraction
            digits += 1
        elif data[i] == _POINT and not fraction:
            fraction = True
        else:
            break
        i += 1
    if i + 1 < stop and data[i] | spans.LOWER_CASE == _E:
        direction = -1 if data[i + 1] == _MINUS else 1
        i += 1 + (i + 2 < stop) * ((data[i + 1] == _MINUS) | (data[i + 1] == _PLUS))
        power = 0
        while i < stop and _ZERO <= data[i] <= _NINE:
            power = min(power * 10 + data[i] - _ZERO, 999)
            i += 1
        exponent += direction * power
    if i < stop or not 0 < digits <= _MOST_DIGITS:
        return np.nan
    if exponent < -_LARGEST_POWER:
        return 0.0
    return float(sign * value * _POWERS[min(exponent, _LARGEST_POWER) + _LARGEST_POWER])


@kernel
def _parse(
    data: U8,
    starts: U32,
    stops: U32,
    kinds: I32,
    order: int,
    word_starts: Out[U32],
    word_stops: Out[U32],
    log_probs: Out[F32],
    backoffs: Out[F32],
) -> int:
    """Gives the byte offset of the first bad line, or -1."""
    first = 1
    for row in range(len(log_probs)):
        end = first
        while kinds[end] != spans.CLOSE:
            end += 1
        if not order + 1 <= end - first <= order + 2:
            return wide(starts[first])
        log_probs[row] = _number(data, wide(starts[first]), wide(stops[first]))
        backoffs[row] = 0
        if end - first == order + 2:
            backoffs[row] = _number(data, wide(starts[end - 1]), wide(stops[end - 1]))
        if not (log_probs[row] <= LARGEST_LOG_PROB and backoffs[row] < np.inf):
            return wide(starts[first])
        for column in range(order):
            word_starts[row * order + column] = starts[first + 1 + column]
            word_stops[row * order + column] = stops[first + 1 + column]
        first = end + 2
    return -1
