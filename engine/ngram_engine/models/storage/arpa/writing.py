"""A model as an ARPA file."""

import numpy as np

from ngram_engine.models.model.language_model import NEVER, LanguageModel
from ngram_engine.runtime.arrays import F32, U8, U32, Matrix, Out
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kernels import helper, kernel, wide
from ngram_engine.runtime.outputs import check_output, output_file
from ngram_engine.runtime.parallel import map_parts, ranges, using_threads
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.text.files import StrPath
from ngram_engine.text.spans import LINE_FEED, SPACE_BYTE, TAB
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS

_LINES = 1 << 15
_THREADS = 2  # enough to keep up with a disk, and within the least memory budget
_NUMBER_BYTES = 24
_DECIMALS = 7
_MINUS, _POINT, _ZERO = b"-.0"


def export_arpa(model: LanguageModel, path: StrPath, *, progress: Progress = silent) -> None:
    """Write ARPA atomically, compressed if the name says so."""
    check_output(path, [model.origin.path] if model.origin else [], writes="arpa", force=True)
    unigrams = model.log_probs[0].copy()
    unigrams[BOS] = NEVER
    log_probs = [unigrams, *model.log_probs[1:]]
    if any(values.min(initial=0) < -1e9 for values in log_probs + model.backoffs):
        raise NgramError(
            "ARPA cannot express this model: it gives some words probability 0, as mle does.",
            Phrase("Train with another {}, or keep a model file.", Setting("smoothing")),
            path=path,
        )
    vocabulary, weights = model.vocabulary, [*model.backoffs, np.empty(0, np.float32)]
    lengths = np.diff(vocabulary.offsets)

    def lines(part: tuple[int, int, int]) -> U8:
        order, a, b = part
        rows = model.trie.words(order, np.arange(a, b, dtype=np.uint32))
        text = np.empty(int(lengths.take(rows).sum()) + 2 * _NUMBER_BYTES * len(rows), np.uint8)
        numbers = log_probs[order - 1][a:b], weights[order - 1][a:b]
        return text[: _format(rows, *numbers, vocabulary.listing, vocabulary.offsets, text)]

    # KenLM refuses a file of unigrams alone, and an empty second order changes no score.
    done, total, sections = 0, sum(model.ngrams), [*model.ngrams, 0][: max(model.order, 2)]
    with output_file(path) as file, using_threads(_THREADS):
        sizes = "".join(f"ngram {order}={size}\n" for order, size in enumerate(sections, 1))
        if model.tokenizer != Tokenizer("whitespace"):  # what any reader assumes
            name, unit = model.tokenizer.name, model.tokenizer.unit
            file.write(f"# ngram-tui tokenizer={name} unit={unit}\n".encode())
        file.write(f"\\data\\\n{sizes}".encode())
        for order, size in enumerate(sections, 1):
            file.write(f"\n\\{order}-grams:\n".encode())
            parts = [(order, a, b) for a, b in ranges(size, _LINES)]
            for (_, a, b), text in zip(parts, map_parts(lines, parts), strict=True):
                file.write(text.data)
                done += b - a
                progress(Step("Writing ARPA", done, total, "n-grams"))
        file.write(b"\n\\end\\\n")


@helper
def _put_number(value: float, text: U8, end: int) -> int:
    """Fixed point, without trailing zeros."""
    scaled = wide(min(abs(np.float64(value)), 1e9) * 10**_DECIMALS + 0.5)
    text[end] = _MINUS
    end += (value < 0) & (scaled > 0)
    digits = _DECIMALS + 1
    bound = 10 ** (_DECIMALS + 1)
    while scaled >= bound:
        digits += 1
        bound *= 10
    point = end + digits - _DECIMALS
    for at in range(end + digits, end - 1, -1):
        if at == point:
            text[at] = _POINT
        else:
            text[at] = _ZERO + scaled % 10
            scaled //= 10
    end += digits + 1
    while text[end - 1] == _ZERO:
        end -= 1
    return end - (end - 1 == point)


@kernel
def _format(
    rows: Matrix[U32], log_probs: F32, backoffs: F32, words: U8, offsets: U32, text: Out[U8]
) -> int:
    end = 0
    for row in range(len(rows)):
        end = _put_number(min(log_probs[row], 0), text, end)
        for column in range(rows.shape[1]):
            text[end] = SPACE_BYTE if column else TAB
            end += 1
            word = wide(rows[row, column])
            for at in range(offsets[word], wide(offsets[word + 1]) - 1):
                text[end] = words[at]
                end += 1
        if len(backoffs):
            text[end] = TAB
            end = _put_number(backoffs[row], text, end + 1)
        text[end] = LINE_FEED
        end += 1
    return end
