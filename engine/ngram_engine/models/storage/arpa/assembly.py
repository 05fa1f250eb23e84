"""Building the trie from ARPA entries, which come in any order and may lack their own parts."""

import numpy as np

from ngram_engine.counts.counting import count_values
from ngram_engine.counts.trie import Level, Trie
from ngram_engine.models.model.language_model import NEVER, LanguageModel
from ngram_engine.models.model.normalising import LN10
from ngram_engine.models.storage.arpa.entries import Entries
from ngram_engine.runtime.arrays import F32, U32, Out
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.kernels import kernel, prefetch
from ngram_engine.runtime.parallel import map_ranges, ranges
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.files import StrPath
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS, EOS, MISSING, Vocabulary

UNLISTED_LOG_PROB = -100.0  # of <unk> or </s> where the file has none, as in KenLM


class Assembly:
    def __init__(self, vocabulary: Vocabulary, path: StrPath, progress: Progress) -> None:
        self._vocabulary, self._path, self._progress = vocabulary, path, progress
        self._trie, self._start_log_prob = Trie([]), NEVER
        self._log_probs: list[F32] = []
        self._backoffs: list[F32] = []

    def model(self, tokenizer: Tokenizer) -> LanguageModel:
        weights = self._log_probs, self._backoffs[:-1]
        return LanguageModel(
            self._vocabulary, tokenizer, self._trie, *weights, start_log_prob=self._start_log_prob
        )

    def add(self, entries: Entries, *, interpolate: bool = False) -> None:
        """Add the next order. A NaN probability marks a placeholder, which backs off.

        With `interpolate`, each probability is still to be added to what backing off gives.
        """
        if not self._trie.levels:
            self._add_words(entries)
            return
        # No sentence holds an n-gram like `</s> <s>`, and with it context would leak across.
        rows = entries.rows
        crossing = map_ranges(lambda a, b: _crossing(rows[a:b]), ranges(len(rows), 1 << 15))
        if any(map(np.any, crossing)):
            entries = entries.select(~np.concatenate(crossing))
        parts = self._locate(entries.rows)
        if (parts == MISSING).any():
            self._add_placeholders(entries.rows, parts)
            parts = self._locate(entries.rows)
        by_node, level = self._sort(parts[0], parts[1], entries.rows)
        log_probs = entries.log_probs.take(by_node)
        unfinished = np.flatnonzero(np.isnan(log_probs) | interpolate)
        prefixes, suffixes = parts[:, by_node[unfinished]]
        backed_off = self._backoffs[-1][prefixes] + self._log_probs[-1][suffixes]
        own = np.nan_to_num(log_probs[unfinished], nan=-np.inf, neginf=-np.inf)
        log_probs[unfinished] = np.minimum(np.logaddexp(own * LN10, backed_off * LN10) / LN10, 0)
        self._push(level, log_probs, entries.backoffs.take(by_node))

    def _push(self, level: Level, log_probs: F32, backoffs: F32) -> None:
        self._trie.levels.append(level)
        self._log_probs.append(log_probs)
        self._backoffs.append(backoffs)

    def _add_words(self, entries: Entries) -> None:
        ids, size = entries.rows[:, 0], len(self._vocabulary)
        for repeated in np.flatnonzero(np.bincount(ids, minlength=size) > 1)[:1]:
            raise self._listed_twice([repeated])
        log_probs, backoffs = np.full(size, UNLISTED_LOG_PROB, "f"), np.zeros(size, "f")
        log_probs[ids], backoffs[ids] = entries.log_probs, entries.backoffs
        self._start_log_prob, log_probs[BOS] = max(float(log_probs[BOS]), NEVER), -np.inf
        self._push(Level.of_words(size), log_probs, backoffs)

    def _locate(self, rows: U32) -> U32:
        """The node of each row's prefix, and of its suffix."""
        parts = np.empty((2, len(rows)), np.uint32)

        def locate(start: int, stop: int) -> None:
            nodes = np.ascontiguousarray(rows[start:stop].T)
            for order in range(2, rows.shape[1]):
                nodes = self._trie.find(order, nodes[:-1].ravel(), nodes[1:].ravel())
                nodes = nodes.reshape(-1, stop - start)
            parts[:, start:stop] = nodes

        stage = f"Indexing {rows.shape[1]}-grams"
        map_ranges(locate, ranges(len(rows), 1 << 15), stage, self._progress)
        return parts

    def _sort(self, prefixes: U32, suffixes: U32, rows: U32) -> tuple[U32, Level]:
        """Which row each node is, and the level that they make."""
        stage, parents = f"Sorting {rows.shape[1]}-grams", self._trie.sizes[-1]
        offsets = np.zeros(parents + 1, np.uint32)
        np.cumsum(count_values(prefixes, parents), out=offsets[1:])
        # Deal the rows out by prefix, then sort each range of families by suffix.
        level, cursors = Level(offsets, np.empty_like(suffixes)), offsets.copy()
        by_node = np.empty_like(suffixes)
        for start, stop in ranges(len(rows)):
            _deal(prefixes, start, stop, cursors, by_node)
            self._progress(Step(stage, stop, len(rows), "n-grams"))

        def sort_families(first: int, last: int) -> None:
            nodes = slice(offsets[first], offsets[last])
            sizes = np.diff(offsets[first : last + 1])
            keys = np.repeat(np.arange(last - first) << 32, sizes) | suffixes.take(by_node[nodes])
            order = np.argsort(keys)
            by_node[nodes], keys = by_node[nodes].take(order), keys.take(order)
            level.suffixes[nodes] = keys & MISSING
            for repeated in np.flatnonzero(keys[1:] == keys[:-1])[:1]:
                raise self._listed_twice(rows[by_node[nodes][repeated]].tolist())

        map_ranges(sort_families, level.parent_ranges(), stage, self._progress)
        return by_node, level

    def _add_placeholders(self, rows: U32, parts: U32) -> None:
        """Build the order below again, with the prefixes and suffixes that it lacks."""
        lacking = np.concatenate([rows[parts[0] == MISSING, :-1], rows[parts[1] == MISSING, 1:]])
        lacking = np.unique(lacking, axis=0)
        order, size = self._trie.order, self._trie.sizes[-1]
        listed = self._trie.words(order, np.arange(size, dtype=np.uint32))
        self._trie = Trie(self._trie.levels[:-1])
        old = Entries(listed, self._log_probs.pop(), self._backoffs.pop())
        new = Entries(lacking, np.full(len(lacking), np.nan, "f"), np.zeros(len(lacking), "f"))
        self.add(Entries.join(order, [old, new]))

    def _listed_twice(self, ids: list[int]) -> NgramError:
        words = " ".join(map(self._vocabulary.word, ids))
        return NgramError(f"{words[:80]!r} is listed twice.", "Remove one line.", path=self._path)


def _crossing(rows: U32) -> np.ndarray:
    columns = np.ascontiguousarray(rows.T)
    return np.asarray(((columns[1:] == BOS) | (columns[:-1] == EOS)).any(0))


@kernel
def _deal(prefixes: U32, start: int, stop: int, cursors: Out[U32], by_node: Out[U32]) -> None:
    for row in range(start, stop):
        prefetch(cursors, prefixes[min(row + 48, stop - 1)])
        prefetch(by_node, cursors[prefixes[min(row + 24, stop - 1)]])
        by_node[cursors[prefixes[row]]] = row
        cursors[prefixes[row]] += 1
