"""Mixing models, with weights that are given or else tuned on held-out text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.options import WEIGHTS
from ngram_engine.models.querying.scoring import encode_text
from ngram_engine.models.reading import ReadingOptions, TextReader
from ngram_engine.models.reshaping.interpolation import interpolate
from ngram_engine.models.storage.loading import load_model
from ngram_engine.runtime.arrays import F64
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.runtime.wording import Phrase, Setting, count
from ngram_engine.text.files import StrPath
from ngram_engine.text.passages import Source
from ngram_engine.text.vocabulary import BOS, UNK, Vocabulary

_MOST_ROUNDS = 1000
_SETTLED = 1e-6  # the largest change of a weight in a round
_LEAST_WEIGHT = 1e-6  # tuning leaves every model in, so the words that only it knows stay possible


def mix(
    models: Sequence[LanguageModel | StrPath],
    weights: Sequence[float] | None = None,
    *,
    tune: Source | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> LanguageModel:
    """One back-off model from several. Give their `weights`, or text to `tune` the weights on.

    The weights are scaled to sum to 1, and the result has them as `mixture_weights`.
    """
    check_mixing(len(models), weights, tune)
    loaded = [
        m if isinstance(m, LanguageModel) else load_model(m, progress=progress) for m in models
    ]
    _check_tokenizers(loaded)
    if tune is None:
        shares = np.array(weights, np.float64)
    else:
        shares = _tuned(
            _token_probabilities(loaded, tune, TextReader(**reading), progress), progress
        )
    shares /= shares.sum()
    used = [model for model, share in zip(loaded, shares, strict=True) if share]
    mixed = interpolate(used, shares[shares > 0], progress)
    return replace(mixed, mixture_weights=shares.tolist())


def check_mixing(models: int, weights: Sequence[float] | None, tune: Source | None) -> None:
    """Refuse a request that is wrong whatever the models are, before they are opened."""
    if not models:
        raise NgramError("there is no model to mix.", "Give two or more.", setting="models")
    if (weights is None) == (tune is None):
        remedy = Phrase("Give either {} or {}.", Setting("tune"), Setting("weights"))
        raise NgramError("mixing needs one source of weights.", remedy, setting="weights")
    WEIGHTS.check(weights)
    if weights is not None and (len(weights) != models or not 0 < sum(weights) < np.inf):
        cause = f"the weights {WEIGHTS.type.show(weights)} do not suit {count(models, 'model')}."
        raise NgramError(cause, "Give one for each, and not all 0.", setting="weights")


def _check_tokenizers(models: list[LanguageModel]) -> None:
    first = models[0].tokenizer
    for number, model in enumerate(models, 1):
        if (own := model.tokenizer) != first:
            raise NgramError(
                f"model {number} reads {own.name} {own.unit}s, but the first reads {first.name} "
                f"{first.unit}s, so their tokens differ.",
                Phrase(
                    "Use models with the same {} and {}, or name those of an ARPA file.",
                    Setting("tokenizer"),
                    Setting("unit"),
                ),
                path=model.origin.path if model.origin else None,
            )


def _token_probabilities(
    models: list[LanguageModel], text: Source, reader: TextReader, progress: Progress
) -> F64:
    """A row for each model, and a column for each token that some model can predict."""
    words = Vocabulary()
    for model in models:
        words.encode_listing(model.vocabulary.listing, add=True)
    ids, rows = encode_text(text, models[0].tokenizer, words, reader, progress), []
    for done, model in enumerate(models):
        progress(Step("Scoring", done, len(models), "models"))
        own_ids = model.vocabulary.encode_listing(words.listing).take(ids)
        lacks = (own_ids == UNK) & (ids != UNK)
        rows.append(np.where(lacks, 0, 10 ** model.score_ids(own_ids)[0])[ids != BOS])
    probs = np.array(rows)
    return probs.compress(probs.any(axis=0), axis=1)


def _tuned(probs: F64, progress: Progress) -> F64:
    """Expectation maximisation: each weight becomes its model's mean share of the tokens."""
    weights = np.full(len(probs), 1 / len(probs))
    for done in range(_MOST_ROUNDS if probs.size else 0):
        progress(Step("Tuning the weights", done, unit="rounds"))
        before = weights
        weights = np.maximum(
            weights * (probs @ (1 / (weights @ probs))) / probs.shape[1], _LEAST_WEIGHT
        )
        if np.abs(weights - before).max() < _SETTLED:
            break
    return weights
