import csv

import pytest

from ngram_data import SAMPLES
from ngram_engine.classify.fit.training import train_classifier


@pytest.fixture(scope="session")
def messages():
    """The bundled sample, as (texts, labels)."""
    with open(SAMPLES / "messages.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def classifier(messages):
    return train_classifier(*messages)
