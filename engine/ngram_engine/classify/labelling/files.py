"""Labelling files, or their lines, in memory that does not grow with them: what `predict` does."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ngram_engine.classify.answers import Explanation, Prediction
from ngram_engine.classify.model.classifier import Classifier
from ngram_engine.classify.texts import stream_lines
from ngram_engine.runtime.parallel import Workers
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.files import Paths, list_files, plain_size, split_lines
from ngram_engine.text.passages import file_passages, no_text


class Labelled(NamedTuple):
    """The answer for a whole file, or for one line of it."""

    file: str
    line: int | None  # from 1; in a token stream, the sentence's number
    text: str | None  # the line
    answer: Prediction | Explanation


def predict_files(
    classifier: Classifier,
    files: Paths,
    *,
    per_line: bool = False,
    explain: bool = False,
    encoding: str = "utf-8",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Iterator[Labelled]:
    """Stream a label for each file, or each line, in order. Folders and `-` are accepted."""
    paths = list_files(files)
    if not paths:
        raise no_text(files)
    total, done = plain_size(paths), 0
    waiting: deque[tuple[str, int | None, str | None]] = deque()

    def blocks(path: str) -> Iterator[str]:
        nonlocal done
        for text, is_stream in file_passages(path, encoding):
            done += len(text)
            yield stream_lines(text) if is_stream else text

    def whole_files() -> Iterator[str | Iterable[str]]:
        for path in paths:
            waiting.append((path, None, None))
            first = list(islice(rest := blocks(path), 2))
            yield "".join(first) if len(first) < 2 else chain(first, rest)

    def lines() -> Iterator[str]:
        for path in paths:
            for number, line in enumerate(chain.from_iterable(map(split_lines, blocks(path))), 1):
                waiting.append((path, number, line))
                yield line

    def labelled() -> Iterator[Labelled]:
        for answers in classifier.answers(lines() if per_line else whole_files(), explain, workers):
            progress(Step("Classifying", done, total, "characters"))
            for answer in answers:
                yield Labelled(*waiting.popleft(), answer)

    return labelled()
