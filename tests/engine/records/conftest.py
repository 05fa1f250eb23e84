import csv
import json

import pytest

from ngram_data import SAMPLES
from ngram_engine import load_dataset, load_model, save_model, train, train_classifier


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "model.ngram"
    save_model(train(SAMPLES / "corpus.txt"), path)
    return load_model(path)


@pytest.fixture(scope="session")
def classifier():
    documents = load_dataset(SAMPLES / "posts.csv").train
    return train_classifier([d.text for d in documents], [d.label for d in documents])


@pytest.fixture(scope="session")
def texts():
    return list(filter(None, (SAMPLES / "heldout.txt").read_text("utf-8").splitlines()))


@pytest.fixture
def jsonl(write):
    """jsonl("name", records) -> the path of a new file."""
    return lambda name, records: write(name, "".join(json.dumps(r) + "\n" for r in records))


@pytest.fixture
def read():
    """read(path) -> the rows as dictionaries, through another reader than ours."""

    def read(path):
        if path.suffix == ".parquet":
            return pytest.importorskip("pyarrow.parquet").read_table(path).to_pylist()
        if path.suffix == ".xlsx":
            header, *rows = pytest.importorskip("openpyxl").load_workbook(path).active.values
            return [dict(zip(header, row, strict=True)) for row in rows]
        with open(path, newline="", encoding="utf-8-sig") as file:
            if path.suffix == ".jsonl":
                return list(map(json.loads, file))
            return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))

    return read


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 64)
    monkeypatch.setattr("ngram_engine.datasets.read.opened.HEAD_CHARACTERS", 200)
    monkeypatch.setattr("ngram_engine.datasets.read.opened.HEAD_LINES", 8)
    monkeypatch.setattr("ngram_engine.datasets.read.json.reader.SAMPLE_ROWS", 16)
    monkeypatch.setattr("ngram_engine.datasets.read.json.reader.BATCH_ROWS", 16)
    monkeypatch.setattr("ngram_engine.datasets.records.judging._PART_CHARACTERS", 300)
