"""Labelled documents from a dataset folder, a folder per label or a table."""

from pathlib import Path

from ngram_engine.datasets.documents import Dataset
from ngram_engine.datasets.folder import is_dataset, read_dataset
from ngram_engine.datasets.options import DEFAULTS, TableOptions
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, silent


def load_dataset(
    path: str | Path,
    test: str | Path | None = None,
    options: TableOptions = DEFAULTS,
    progress: Progress = silent,
) -> Dataset:
    """The training documents, and the test documents if the data has a split."""
    if test is not None or not is_dataset(path):
        raise NgramError("this is not a dataset folder. Give one with train/LABEL/.", path=path)
    return read_dataset(Path(path), options.encoding, progress)
