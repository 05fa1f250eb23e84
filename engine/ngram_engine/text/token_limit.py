"""The most tokens that one model can be trained on, and refusing more before reading them."""

from collections.abc import Callable

from ngram_engine.runtime.errors import NgramError, blaming
from ngram_engine.runtime.kinds import is_token_stream
from ngram_engine.text.files import plain_size, read_chunks
from ngram_engine.text.tokenizer import Tokenizer

MAX_TOKENS = (1 << 32) - 2  # positions, counts and nodes are 32-bit
_SAMPLES = 256
_SAMPLE_BYTES = 1 << 14
_MARGIN = 1.1  # samples may mislead, so a closer call waits for the exact count


def check_tokens(tokens: int) -> None:
    if tokens > MAX_TOKENS:
        cause = f"the text passes the limit of {MAX_TOKENS:,} tokens (2^32), with sentence markers."
        raise NgramError(cause, "Train on a part of it.", setting="corpus")


def check_files(
    files: list[str], tokenizer: Tokenizer, encoding: str, is_table: Callable[[str], bool]
) -> None:
    """Judge plain files by evenly spaced samples. Streams and tables have to be read."""
    sizes = [plain_size([file]) or 0 for file in files]
    if 3 * sum(sizes) // 2 <= MAX_TOKENS:  # no text is denser than `a` on every line
        return
    step = -(-sum(sizes) // _SAMPLES)
    start, estimate = 0, 0.0
    for file, size in zip(files, sizes, strict=True):
        for offset in range(-start % step, size, step):
            if not is_table(file):
                estimate += step * _density(file, offset, tokenizer, encoding)
        start += size
    check_tokens(int(estimate / _MARGIN))


def _density(path: str, offset: int, tokenizer: Tokenizer, encoding: str) -> float:
    """Tokens a byte, near `offset`."""
    stream = is_token_stream(next(read_chunks(path, encoding), ""))
    with blaming(path), open(path, "rb") as file:
        file.seek(offset - offset % 4)  # keeps UTF-16 and UTF-32 in step
        sample = file.read(_SAMPLE_BYTES)
    return len(tokenizer.split(sample.decode(encoding, "ignore"), stream=stream)) / len(sample)
