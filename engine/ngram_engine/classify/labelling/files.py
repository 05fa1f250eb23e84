"""Labelling files, or their lines, in memory that does not grow with them: what `predict` does."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ngram_engine.classify.answers import Explanation, Prediction
from ngram_engine.classify.model.classifier import Classifier
from ngram_engine.classify.texts import stream_lines
from ngram_engine.datasets import RecordReader, TableOptions, document_files, is_table
from ngram_engine.runtime.parallel import Workers
from ngram_engine.runtime.progress import Progress, Step, silent
from ngram_engine.text.files import Paths, plain_size, split_lines
from ngram_engine.text.passages import file_passages


class Labelled(NamedTuple):
    """The answer for a whole file, for one line of it, or for a row of a table."""

    file: str
    line: int | None  # from 1; in a token stream, the sentence's number
    text: str | None  # the line or row, if each line was asked for
    answer: Prediction | Explanation


def _unheard(note: str) -> None:
    pass


def predict_files(
    classifier: Classifier,
    files: Paths,
    *,
    per_line: bool = False,
    explain: bool = False,
    encoding: str = "utf-8",
    table: TableOptions | None = None,
    report: Callable[[str], None] = _unheard,
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Iterator[Labelled]:
    """Stream a label for each file, or each line, in order. Folders and `-` are accepted.

    A table gives one for each row. `report` hears which column is read, and of each bad row.
    """
    options = table or TableOptions(encoding=encoding)
    paths = document_files(files, options, report)
    reader = RecordReader(options).following(paths)
    total, done = plain_size(paths), 0
    waiting: deque[tuple[str, int | None, str | None]] = deque()

    def blocks(path: str) -> Iterator[str]:
        nonlocal done
        for text, is_stream in file_passages(path, options.encoding):
            done += len(text)
            yield stream_lines(text) if is_stream else text

    def whole_file(path: str) -> Iterator[str | Iterable[str]]:
        waiting.append((path, None, None))
        first = list(islice(rest := blocks(path), 2))
        yield "".join(first) if len(first) < 2 else chain(first, rest)

    def lines(path: str) -> Iterator[str]:
        for number, line in enumerate(chain.from_iterable(map(split_lines, blocks(path))), 1):
            waiting.append((path, number, line))
            yield line

    def rows(path: str) -> Iterator[str]:
        nonlocal done
        for records in reader.reporting(path, report):
            done += sum(map(len, records.texts))
            for number, text in zip(records.lines, records.texts, strict=True):
                waiting.append((path, number, text if per_line else None))
                yield text

    def texts() -> Iterator[str | Iterable[str]]:
        plain = lines if per_line else whole_file
        for path in paths:
            yield from rows(path) if is_table(path, options) else plain(path)

    def labelled() -> Iterator[Labelled]:
        for answers in classifier.answers(texts(), explain, workers):
            progress(Step("Classifying", done, total, "characters"))
            for answer in answers:
                yield Labelled(*waiting.popleft(), answer)

    return labelled()
