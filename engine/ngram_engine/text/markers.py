"""Lines that come with their sentence markers, as in `<s> the cat sat </s>`."""

from ngram_engine.runtime.arrays import U8, Out
from ngram_engine.runtime.kernels import helper, kernel
from ngram_engine.text.spans import BOS_BYTES, EOS_BYTES, LINE_FEED, SPACE_BYTE, is_space, leading

_BOS_LENGTH, _EOS_LENGTH = len("<s>"), len("</s>")


@helper
def _marker_at(data: U8, i: int, marker: int, length: int) -> bool:
    """Whether the marker stands at `i` as a word of its own."""
    spelled = leading(data, i, length) == marker
    return spelled and is_space(data[i + length]) and (i == 0 or is_space(data[i - 1]))


@helper
def _skip_spaces(data: U8, i: int, stop: int) -> int:
    while i < stop and is_space(data[i]):
        i += 1
    return i


@helper
def _blank(data: U8, start: int, length: int) -> None:
    for i in range(start, start + length):
        data[i] = SPACE_BYTE


@helper
def _unmark_line(data: U8, start: int, stop: int) -> None:
    start = _skip_spaces(data, start, stop)
    while stop > start and is_space(data[stop - 1]):
        stop -= 1
    # A pair round the whole line needs no spaces to set it off.
    marked = stop - start >= _BOS_LENGTH + _EOS_LENGTH and (
        leading(data, start, _BOS_LENGTH) == BOS_BYTES
        and leading(data, stop - _EOS_LENGTH, _EOS_LENGTH) == EOS_BYTES
    )
    if marked:
        _blank(data, start, _BOS_LENGTH)
        _blank(data, stop - _EOS_LENGTH, _EOS_LENGTH)
        start = _skip_spaces(data, start, stop)
    while _marker_at(data, start, BOS_BYTES, _BOS_LENGTH):
        _blank(data, start, _BOS_LENGTH)
        start, marked = _skip_spaces(data, start, stop), True
    while stop - start >= _EOS_LENGTH:
        if _marker_at(data, stop - _EOS_LENGTH, EOS_BYTES, _EOS_LENGTH):
            _blank(data, stop - _EOS_LENGTH, _EOS_LENGTH)
        elif not is_space(data[stop - 1]):
            break
        stop -= 1
    for i in range(start, stop if marked else start):
        if _marker_at(data, i, EOS_BYTES, _EOS_LENGTH):
            following = _skip_spaces(data, i + _EOS_LENGTH, stop)
            if _marker_at(data, following, BOS_BYTES, _BOS_LENGTH):
                _blank(data, i, following + _BOS_LENGTH - i)
                data[i] = LINE_FEED


@kernel
def unmark(data: Out[U8], size: int) -> None:
    """Blank each `<s>` that begins a line and each `</s>` that ends one, keeping all offsets.

    In a line that begins with `<s>`, `</s> <s>` becomes a line end. Any other marker is a word.
    """
    start = 0
    for i in range(size):
        if data[i] == LINE_FEED:
            _unmark_line(data, start, i)
            start = i + 1
