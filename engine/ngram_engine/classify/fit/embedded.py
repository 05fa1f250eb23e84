"""The sentence encoder's part in the blend: logistic regression on the examples' vectors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.logistic import fit_logistic
from ngram_engine.classify.model.encoder import Encoder, EncoderWeights
from ngram_engine.classify.model.encoder_files import EncoderName, find_encoder
from ngram_engine.runtime.arrays import F32, I64
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.text.passages import batches

_COST = 10.0
_BATCH = 2000  # characters, so that a cancel is felt at once
_MOST_REMEMBERED = 100_000  # texts

# Folds, and training again, would otherwise spend nearly all their time on the same texts.
_remembered: dict[tuple[EncoderName, int], F32] = {}


@dataclass(frozen=True)
class Embedded:
    encoder: Encoder
    examples: Examples
    vectors: F32

    @classmethod
    def of(cls, examples: Examples, name: str | Path, progress: Progress) -> "Embedded":
        progress(Step("Opening the encoder"))
        encoder = Encoder(*find_encoder(name))
        known = {text: _remembered.get((encoder.name, hash(text))) for text in examples.texts}
        parts = list(batches((text for text in known if known[text] is None), _BATCH))
        for done, vectors in enumerate(map_parts(encoder.embed, parts)):
            known.update(zip(parts[done], vectors, strict=True))
            progress(Step("Encoding", done + 1, len(parts)))
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        for text in examples.texts[:_MOST_REMEMBERED]:
            _remembered[encoder.name, hash(text)] = np.asarray(known[text])
        return cls(encoder, examples, np.array([known[text] for text in examples.texts]))

    def fit(self, kept: I64, progress: Progress) -> EncoderWeights:
        vectors, labels = self.vectors[kept], len(self.examples.labels)
        # Encoders differ in how far apart they put texts. The penalty should not.
        cost = _COST / max(float(vectors.var(axis=0).sum()), 1e-6)
        found = fit_logistic(vectors, self.examples.targets[kept], labels, cost, progress)
        return EncoderWeights(self.encoder, *found)
