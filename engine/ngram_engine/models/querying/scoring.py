"""Perplexity of a text, and the score of each line or document, in parts and in bounded memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Unpack

import numpy as np

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.querying.scores import DocumentScores, LineScores, Score
from ngram_engine.models.querying.unknown_words import with_notes
from ngram_engine.models.reading import ReadingOptions, TextReader
from ngram_engine.runtime.arrays import F64, I64, U32
from ngram_engine.runtime.parallel import Workers, map_parts, map_ranges, ranges
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.runs import sum_between
from ngram_engine.runtime.workspace import Workspace
from ngram_engine.text.corpus import encode_corpus
from ngram_engine.text.files import split_lines
from ngram_engine.text.passages import (
    Held,
    Passage,
    Sentences,
    Source,
    check_texts,
    no_text,
)
from ngram_engine.text.short_text import SHORT, spell_out
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS, EOS, UNK, Vocabulary

_PART_CHARACTERS = 1 << 19
_FEW_TEXTS = 16  # are scored sooner one by one


def score(
    model: LanguageModel,
    text: Source,
    *,
    workers: Workers | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> Score:
    """Score files, folders, `-` for standard input, or `Sentences` in memory."""
    if isinstance(text, Sentences) and (sentence := _lone_short_text(text)):
        total = Score(*model.short_scorer.totals(spell_out(model.tokenizer, sentence))[:4])
        if total.tokens > 1:  # it is not blank
            return with_notes(total, model)
    passages = TextReader(**reading).passages(text, progress, "Scoring")
    total = sum(map_parts(partial(_score_passage, model), passages, workers), Score())
    if not total.tokens:
        raise no_text(text)
    return with_notes(total, model)


def score_lines(
    model: LanguageModel,
    text: Source,
    *,
    workers: Workers | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> Iterator[LineScores]:
    """Stream every line's score, in batches. A token stream's sentences count as its lines."""
    passages = TextReader(**reading).passages(text, progress, "Scoring")
    return map_parts(partial(_score_passage_lines, model), passages, workers)


def score_documents(model: LanguageModel, texts: Iterable[str]) -> DocumentScores:
    """Score each string as if it were a file. Gives arrays, with a value for each string."""
    listed = check_texts(texts)
    parts = -(-sum(map(len, listed)) // _PART_CHARACTERS) or 1
    step = -(-len(listed) // parts) or 1

    def score_part(start: int) -> DocumentScores:
        tokens, bounds = model.tokenizer.split_texts(listed[start : start + step])
        return _score_between(model, tokens.ids(model.vocabulary), bounds)

    return DocumentScores.join(list(map_parts(score_part, range(0, len(listed), step))))


def score_sentences(model: LanguageModel, sentences: Iterable[str]) -> F64:
    """The log10 probability of each string, with its sentence markers."""
    texts = sentences if type(sentences) is list else check_texts(sentences)
    if len(texts) > _FEW_TEXTS:
        return score_documents(model, texts).log_probs
    scores = np.empty(len(texts))
    for number, text in enumerate(texts):
        if type(text) is not str or len(text) > SHORT:
            return score_documents(model, texts).log_probs
        scores[number] = model.short_scorer.totals(spell_out(model.tokenizer, text))[0]
    return scores


def hold(text: Source, *, progress: Progress = silent, **reading: Unpack[ReadingOptions]) -> Held:
    """Read a text into memory, to use it several times. A pipe can be read only once."""
    held = Held(list(TextReader(**reading).passages(text, progress)))
    if not any(passage.text.strip() for passage in held.passages):
        raise no_text(text)
    return held


def encode_text(
    text: Source,
    tokenizer: Tokenizer,
    vocabulary: Vocabulary,
    reader: TextReader,
    progress: Progress,
) -> U32:
    """Held-out text as ids, to be scored by several models."""
    ids = encode_corpus(reader.passages(text, progress), tokenizer, vocabulary, Workspace()).ids
    if not len(ids):
        raise no_text(text)
    return ids


def score_encoded(model: LanguageModel, ids: U32, progress: Progress) -> Score:
    def score_range(start: int, stop: int) -> Score:
        lead = min(start, model.order - 1)
        return Score.of(ids[start:stop], model.score_ids(ids[start - lead : stop])[0][lead:])

    parts = map_ranges(score_range, ranges(len(ids)), "Scoring", progress)
    return with_notes(sum(parts, Score()), model)


def _lone_short_text(text: Sentences) -> str:
    lines = text.lines
    only = lines[0] if isinstance(lines, list) and len(lines) == 1 else lines
    return only if isinstance(only, str) and len(only) <= SHORT else ""


def _score_passage(model: LanguageModel, passage: Passage) -> Score:
    ids = model.tokenizer.split(passage.text, stream=passage.stream).ids(model.vocabulary)
    return Score.of(ids, model.score_ids(ids)[0])


def _score_passage_lines(model: LanguageModel, passage: Passage) -> LineScores:
    tokens = model.tokenizer.split(passage.text, stream=passage.stream)
    ids = tokens.ids(model.vocabulary)
    if passage.stream:
        bounds, words = np.concatenate([[0], np.flatnonzero(ids == EOS) + 1]), tokens.words()
        lines = [model.tokenizer.join(words[a + 1 : b - 1]) for a, b in pairwise(bounds.tolist())]
    else:
        bounds, lines = tokens.line_bounds(), split_lines(passage.text)
    return LineScores(**vars(_score_between(model, ids, bounds)), lines=lines)


def _score_between(model: LanguageModel, ids: U32, bounds: I64) -> DocumentScores:
    scores = model.score_ids(ids)[0]
    log_probs, tokens, oov = (
        sum_between(each, bounds) for each in (scores, ids != BOS, ids == UNK)
    )
    if not tokens.all():
        log_probs[tokens == 0] = model.score_ids(np.array([BOS, EOS], np.uint32))[0][1]
    return DocumentScores(log_probs, tokens, oov, Score.of(ids, scores))
