"""From text to a model: read, count, estimate, prune."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from ngram_engine.counts.counting import Counts, count_ngrams, count_values
from ngram_engine.counts.frequencies import commonest, frequencies_of
from ngram_engine.counts.options import ORDER
from ngram_engine.counts.trie import Trie
from ngram_engine.models.estimating.estimation import estimate
from ngram_engine.models.estimating.pruning import prune
from ngram_engine.models.model.language_model import LanguageModel, Training
from ngram_engine.models.options import SMOOTHING, CountingOptions, Smoothing
from ngram_engine.models.reading import ReadingOptions, TextReader
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.options import with_defaults
from ngram_engine.runtime.parallel import using_threads
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.runtime.workspace import IN_MEMORY, Workspace
from ngram_engine.text.corpus import encode_corpus, keep_words, read_vocabulary
from ngram_engine.text.passages import Sentences, Source, no_text
from ngram_engine.text.token_limit import check_files
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import EOS, Vocabulary

_COMMONEST = 500  # n-grams of each order that a model keeps for browsing


class CorpusOptions(CountingOptions, ReadingOptions):
    """How a corpus is read and counted."""


@dataclass(frozen=True)
class CountedCorpus:
    """A corpus counted once, from which any smoother and any lower order can be estimated."""

    vocabulary: Vocabulary
    tokenizer: Tokenizer
    counts: Counts
    min_counts: list[int]
    workspace: Workspace = IN_MEMORY

    def model(
        self,
        smoothing: str | Smoothing = SMOOTHING.default,
        order: int | None = None,
        progress: Progress = silent,
    ) -> LanguageModel:
        counts = Counts(Trie(self.counts.trie.levels[:order]), self.counts.by_level[:order])
        with using_threads(self.workspace.threads):
            return self._estimate(counts, Smoothing.of(smoothing), progress)

    def _estimate(self, counts: Counts, smoothing: Smoothing, progress: Progress) -> LanguageModel:
        """Uses up `counts`, to keep the peak of memory low."""
        trie, frequencies, top = counts.trie, [], []
        for order in range(1, trie.order + 1):
            progress(Step("Summarising counts", order - 1, trie.order, "orders"))
            frequencies.append(frequencies_of(counts.by_level[order - 1]))
            nodes = commonest(counts.by_level[order - 1], frequencies[-1], _COMMONEST)
            top.append(
                np.column_stack([trie.words(order, nodes), counts.by_level[order - 1][nodes]])
            )
        sentences = int(counts.by_level[0][EOS])
        tokens = int(counts.by_level[0].sum()) - 2 * sentences
        prunes = any(least > 1 for least in self.min_counts[1 : trie.order])
        settings = self.min_counts, self.workspace, progress
        estimated = estimate(counts, smoothing, *settings, consume=not prunes)
        if prunes:
            trie, estimated = prune(counts, estimated, *settings)
        log_probs, backoffs, notes = estimated
        training = Training(smoothing, tokens, sentences, frequencies, top)
        return LanguageModel(
            self.vocabulary, self.tokenizer, trie, log_probs, backoffs, training, notes
        )


def count_corpus(
    corpus: Source, order: int, *, progress: Progress = silent, **options: Unpack[CorpusOptions]
) -> CountedCorpus:
    ORDER.check(order)
    table, report = options.pop("table", None), options.pop("report", None)
    counting = with_defaults(CountingOptions, options)
    reader = TextReader(counting["encoding"], table, report)
    tokenizer = Tokenizer(counting["tokenizer"], counting["unit"])
    min_counts = _by_order(np.ravel(counting["min_count"]).tolist(), order)
    most = counting["max_vocab"]
    limited, fixed = min_counts[0] > 1 or most is not None, None
    if word_list := counting["vocab"]:
        if limited:
            raise NgramError(
                Phrase("{} fixes the words.", Setting("vocab")),
                Phrase("Drop {}, and start {} with 1.", Setting("max_vocab"), Setting("min_count")),
                setting="vocab",
            )
        fixed = read_vocabulary(word_list, tokenizer, reader.encoding)
    workspace = Workspace.within(counting["memory"], counting["temp_dir"])
    source = corpus if isinstance(corpus, Sentences) else reader.files(corpus)
    if not isinstance(source, Sentences):
        check_files(source, tokenizer, reader.encoding, reader.is_table)
    passages = reader.passages(source, progress)
    with using_threads(workspace.threads):
        encoded = encode_corpus(passages, tokenizer, fixed, workspace, progress)
        if not len(encoded.ids):
            raise no_text(corpus)
        if limited:
            word_counts = count_values(encoded.ids, len(encoded.vocabulary), workspace)
            encoded = keep_words(encoded, word_counts, min_counts[0], most)
        # Hand over the only reference to the ids, so that counting can free them.
        vocabulary, ids = encoded.vocabulary, [encoded.ids]
        del encoded
        counts = count_ngrams(ids.pop(), len(vocabulary), order, workspace, progress)
    return CountedCorpus(vocabulary, tokenizer, counts, min_counts, workspace)


def _by_order(given: list[int], order: int) -> list[int]:
    if not given or given != sorted(given):
        template = (
            "{} takes a number for each order, none lower than the one before, such as 1,2,2."
        )
        raise NgramError(Phrase(template, Setting("min_count")), setting="min_count")
    return (given + given[-1:] * order)[:order]


def train(
    corpus: Source,
    order: int = ORDER.default,
    smoothing: str | Smoothing = SMOOTHING.default,
    *,
    progress: Progress = silent,
    **options: Unpack[CorpusOptions],
) -> LanguageModel:
    """Train on files, folders, `-` for standard input, or `Sentences` in memory."""
    smoothing = Smoothing.of(smoothing)
    counted = count_corpus(corpus, order, progress=progress, **options)
    with using_threads(counted.workspace.threads):
        return counted._estimate(counted.counts, smoothing, progress)
