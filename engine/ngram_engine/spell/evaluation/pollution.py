"""Making a test set: a token stream with some confusable words swapped, and where they are."""

import os
import random
from collections.abc import Iterator
from typing import NamedTuple

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.outputs import check_output, output_file
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.confusions.sets import built_in_confusions, read_confusions
from ngram_engine.spell.documents.batch import TextBatch
from ngram_engine.spell.documents.pieces import batched, cut_files
from ngram_engine.spell.documents.words import split_clitic
from ngram_engine.spell.evaluation.locations import Location, location_lines
from ngram_engine.spell.findings import in_style_of
from ngram_engine.spell.options import RATE
from ngram_engine.text.files import Paths, StrPath, list_files
from ngram_engine.text.passages import no_text
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import BOS, RESERVED


class Pollution(NamedTuple):
    sentences: int
    occurrences: int  # of confusable words
    errors: int


def pollute(
    clean_text: Paths,
    output: StrPath,
    truth: StrPath,
    *,
    confusions: StrPath | None = None,
    rate: float = RATE.default,
    seed: int = 0,
    tokenizer: str = "prose",
    encoding: str = "utf-8",
    force: bool = False,
    progress: Progress = silent,
) -> Pollution:
    """Swap each confusable word, with probability `rate`, for one that is mistaken for it."""
    RATE.check(rate)
    if os.path.realpath(output) == os.path.realpath(truth):
        raise NgramError("the stream would replace the truth.", "Give a file each.", path=truth)
    sources, splitter = list_files(clean_text), Tokenizer(tokenizer)
    given = [clean_text] if isinstance(clean_text, str | os.PathLike) else clean_text
    inputs = [*given, *sources, confusions]
    check_output(output, inputs, writes="tokens", force=force)
    check_output(truth, inputs)
    sets = read_confusions(confusions, encoding) if confusions else built_in_confusions()
    # A one-way set says that its first member gets written for the others.
    backwards = [mistake for each in sets for mistake in each.reversed()]
    polluter = _Polluter(Confusables(backwards), splitter, rate, random.Random(seed))
    with output_file(truth) as locations, output_file(output) as stream:
        for pieces in batched(*cut_files(sources, encoding, splitter), progress):
            tokens, errors = polluter.pollute(TextBatch(pieces, splitter))
            stream.write("".join(token + "\n" for token in tokens).encode())
            locations.write("".join(location_lines(errors)).encode())
        if not polluter.sentences:
            raise no_text(sources)
    return Pollution(polluter.sentences, polluter.occurrences, polluter.errors)


class _Polluter:
    def __init__(
        self, confusables: Confusables, tokenizer: Tokenizer, rate: float, chance: random.Random
    ) -> None:
        self._confusables, self._rate, self._chance = confusables, rate, chance
        self._prose = tokenizer.name == "prose"
        self.sentences = self.occurrences = self.errors = 0

    def pollute(self, batch: TextBatch) -> tuple[list[str], list[Location]]:
        clean, tokens, swapped, done = batch.tokens.words(), [], set(), 0
        for start, stop, phrase in self._swaps(batch):
            tokens += clean[done:start]
            swapped.add(len(tokens))
            if self._prose:
                tokens += [token for word in phrase.split() for token in split_clitic(word)]
            else:
                tokens += in_style_of(clean[start], phrase).split()
            done = stop
        tokens += clean[done:]
        errors, opened = [], 0
        for at, token in enumerate(tokens):
            if token == RESERVED[BOS]:
                self.sentences, opened = self.sentences + 1, at
            elif at in swapped:
                errors.append((self.sentences - 1, at - opened))
        self.errors += len(errors)
        return tokens, errors

    def _swaps(self, batch: TextBatch) -> Iterator[tuple[int, int, str]]:
        choices, _ = self._confusables.find(batch.words, batch.hidden)
        self.occurrences += len(choices.starts)
        tokens = batch.words.first_tokens
        for site in range(len(choices.starts)):
            if self._chance.random() < self._rate:
                row = self._chance.randrange(choices.bounds[site] + 1, choices.bounds[site + 1])
                start, stop = tokens[choices.starts[site]], tokens[choices.stops[site]]
                yield start, stop, choices.phrases[choices.options[row]]
