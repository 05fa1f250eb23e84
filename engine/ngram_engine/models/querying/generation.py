"""Sampling sentences from a model."""

import numpy as np

from ngram_engine.models.model.language_model import LanguageModel
from ngram_engine.models.options import MAX_TOKENS, SAMPLING_SEED, SENTENCES
from ngram_engine.models.querying.prediction import context_words, successors
from ngram_engine.runtime.arrays import U32
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.vocabulary import BOS, EOS, RESERVED, UNK


def generate(
    model: LanguageModel,
    prompt: str = "",
    count: int = SENTENCES.default,
    *,
    seed: int | None = None,
    max_tokens: int = MAX_TOKENS.default,
    progress: Progress = silent,
) -> list[str]:
    """Sample sentences that begin with `prompt`. `<unk>` is never drawn."""
    SENTENCES.check(count)
    MAX_TOKENS.check(max_tokens)
    SAMPLING_SEED.check(seed)
    random = np.random.default_rng(seed)
    opening = [RESERVED[BOS], *context_words(model, prompt.lstrip().removeprefix(RESERVED[BOS]))]
    opening_ids = model.vocabulary.encode(opening).tolist()
    sentences = []
    for done in range(count):
        ids = list(opening_ids)
        for _ in range(max_tokens):
            progress(Step("Generating", done, count, "sentences"))
            word = _draw(model, np.array(ids[-model.order :], np.uint32), random)
            if word == EOS:
                break
            ids.append(word)
        words = [*opening, *map(model.vocabulary.word, ids[len(opening) :])]
        sentences.append(model.tokenizer.join([w for w in words if w not in RESERVED[BOS:]]))
    return sentences


def _draw(model: LanguageModel, context: U32, random: np.random.Generator) -> int:
    """Most draws land among a long context's few words, so the vocabulary is rarely touched."""
    target, passed, tiers = random.random(), 0.0, []
    for words, probs in successors(model, context):
        bounds = passed + np.cumsum(probs * (words != UNK))
        if len(bounds) and target < (passed := bounds[-1]):
            return int(words[np.searchsorted(bounds, target, "right")])
        tiers.append((words, bounds))
    if not 0 < passed < np.inf:
        return EOS
    # The draw fell on <unk>, or an ARPA model does not sum to 1: draw again from what there is.
    words, bounds = map(np.concatenate, zip(*tiers, strict=True))
    return int(words[np.searchsorted(bounds, random.random() * passed, "right")])
