import pytest

from ngram_engine.datasets.loading import load_dataset
from ngram_engine.datasets.options import TableOptions


@pytest.fixture
def load(write):
    """load("name", content, **options) -> the Dataset in a new file."""
    return lambda name, content, **options: load_dataset(
        write(name, content), None, TableOptions(**options)
    )


@pytest.fixture
def rows(load):
    """rows("name", content, **options) -> its (label, text) pairs, none having been skipped."""

    def rows(name, content, **options):
        dataset = load(name, content, **options)
        assert dataset.skipped == []
        return [(document.label, document.text) for document in dataset.train]

    return rows


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Make every boundary between blocks, batches and spool pieces fall inside small inputs."""
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 64)
    monkeypatch.setattr("ngram_engine.datasets.read.opened.HEAD_CHARACTERS", 200)
    monkeypatch.setattr("ngram_engine.datasets.read.opened.HEAD_LINES", 8)
    monkeypatch.setattr("ngram_engine.datasets.collect.spool.RUN_ROWS", 5)
    monkeypatch.setattr("ngram_engine.datasets.tables.numbering.SLOT_BITS", 2)
