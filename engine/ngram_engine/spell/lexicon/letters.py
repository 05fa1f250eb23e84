"""Words as rows of code points, and how much a string looks like a word of the language."""

from collections.abc import Sequence

import numpy as np

from ngram_engine.runtime.arrays import F32, F64, U32

LONGEST = 32  # letters; a longer string is neither doubted nor suggested
_SYMBOLS = 41  # an alphabet's neighbouring code points stay apart modulo this


def code_points(words: Sequence[str] | np.ndarray, width: int | None = None) -> U32:
    """A row for each word, padded with zeros to the longest, or cut or padded to `width`."""
    strings = np.asarray(words).astype(f"U{width or ''}")
    return strings.view(np.uint32).reshape(len(strings), strings.itemsize // 4)


def _trigrams(words: Sequence[str]) -> np.ndarray:
    """Each letter and each word's end, with the two symbols before it, as one number."""
    codes = np.frombuffer("\0\0".join(["", *words, ""]).encode("utf-32-le", "replace"), "<u4")
    symbols = np.where(codes, codes % (_SYMBOLS - 1) + 1, 0)
    return np.asarray((symbols[:-2] * _SYMBOLS + symbols[1:-1]) * _SYMBOLS + symbols[2:])


def letter_model(words: Sequence[str]) -> F32:
    """log10 P(letter | two before it), each order smoothed by the one below."""
    counts = np.bincount(_trigrams(words), minlength=_SYMBOLS**3).reshape((_SYMBOLS,) * 3)
    probs = np.full(_SYMBOLS, 1 / _SYMBOLS)
    for level in (counts.sum((0, 1)), counts.sum(0), counts):
        probs = (level + 10 * probs) / (level.sum(-1, keepdims=True) + 10)
    probs[:, 0, 0] = 1  # the second of the zeros between words
    return np.asarray(np.log10(probs), np.float32).ravel()


def spelling_log_probs(model: F32, words: Sequence[str]) -> F64:
    sizes = np.array([len(word) + 2 for word in words])
    return np.add.reduceat(model[_trigrams(words)], np.cumsum(sizes) - sizes, dtype=float)
