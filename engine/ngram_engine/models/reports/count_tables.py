"""The spelling assignment's statistics, and its three result files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

import numpy as np

from ngram_engine.counts.frequencies import frequencies_of
from ngram_engine.models.estimating.training import CorpusOptions, CountedCorpus, count_corpus
from ngram_engine.models.model.count_statistics import CountStatistics
from ngram_engine.runtime.outputs import refuse_overwrite, write_text
from ngram_engine.runtime.parallel import ranges
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.files import Paths, StrPath, list_files

NGRAMS, FREQUENCIES, GOOD_TURING = "bigrams.txt", "ff.txt", "GTTable.txt"


def corpus_statistics(
    corpus: Paths,
    order: int = 2,
    cutoff: int = 5,
    *,
    out: StrPath | None = None,
    progress: Progress = silent,
    **options: Unpack[CorpusOptions],
) -> CountStatistics:
    """Count a corpus and summarise one order. With `out`, write the three files there."""
    given = [corpus] if isinstance(corpus, str | Path) else list(corpus)
    for name in (NGRAMS, FREQUENCIES, GOOD_TURING) if out else ():
        refuse_overwrite(Path(out or "", name), [*given, *list_files(given)])
    counted = count_corpus(given, order, progress=progress, **options)
    statistics = statistics_of(counted, cutoff)
    if out:
        write_text(Path(out, NGRAMS), _ngram_lines(counted, progress))
        rows = statistics.table()
        write_text(Path(out, FREQUENCIES), (f"{c}\t{n}\n" for c, n, _, _ in rows[1:]))
        write_text(Path(out, GOOD_TURING), (f"{c}\t{adjusted!r}\n" for c, _, adjusted, _ in rows))
    return statistics


def statistics_of(counted: CountedCorpus, cutoff: int = 5) -> CountStatistics:
    """The statistics of the highest order counted."""
    counts = counted.counts.by_level
    vocabulary = int(np.count_nonzero(counts[0]))
    return CountStatistics(len(counts), vocabulary, frequencies_of(counts[-1]), cutoff)


def _ngram_lines(counted: CountedCorpus, progress: Progress) -> Iterator[str]:
    trie, counts = counted.counts.trie, counted.counts.by_level[-1]
    words = np.array(counted.vocabulary.words(), object)
    for start, stop in ranges(len(counts), 1 << 15):
        nodes = (start + np.flatnonzero(counts[start:stop])).astype(np.uint32)
        ngrams = map(" ".join, zip(*words.take(trie.words(trie.order, nodes).T), strict=True))
        yield "".join(map("{}\t{}\n".format, ngrams, counts[nodes].tolist()))
        progress(Step("Writing the tables", stop, len(counts), "n-grams"))
