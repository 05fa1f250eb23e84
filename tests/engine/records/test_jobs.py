import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine import NgramError, Sentences, score, train
from ngram_engine.classify import predict_table
from ngram_engine.datasets.records.judging import select_best
from ngram_engine.models import score_table


@pytest.fixture
def table(jsonl, texts):
    return jsonl("a.jsonl", [{"id": n, "text": text} for n, text in enumerate([*texts, " "])])


def test_each_row_scores_as_it_would_alone(model, texts, table, read, tmp_path, tiny_batches):
    general = train(Sentences(texts[::2]), 2)
    score_table(model, table, tmp_path / "out.jsonl", against=general)
    *rows, blank = read(tmp_path / "out.jsonl")
    assert [row["text"] for row in rows] == texts
    for row in rows:
        own, other = (score(each, Sentences(row["text"])) for each in (model, general))
        assert (row["tokens"], row["oov"]) == (own.tokens, own.oov)
        assert (row["perplexity"], row["log_prob"]) == pytest.approx((own.perplexity, own.log_prob))
        assert row["difference"] == pytest.approx(own.cross_entropy - other.cross_entropy)
    assert blank["perplexity"] is blank["difference"] is None


@pytest.mark.parametrize("column", ["perplexity", "difference"])
def test_filters_keep_the_lowest_rows_in_order(
    model, texts, table, read, tmp_path, tiny_batches, column
):
    against = train(Sentences(texts[::2]), 2) if column == "difference" else None

    def kept(**options):
        account = score_table(model, table, tmp_path / "out.jsonl", against=against, **options)
        assert account.rows == len(texts) + 1 and account.totals["tokens"] == tokens
        return read(tmp_path / "out.jsonl")

    tokens = score(model, Sentences(texts)).tokens
    rows = kept()[:-1]
    limit = sorted(row[column] for row in rows)[wanted := round(0.3 * (len(texts) + 1))]
    expected = [row for row in rows if row[column] < limit]
    assert kept(below=limit) == kept(best=0.3) == kept(best=wanted) == expected
    assert kept(best=1.0) == rows


@given(
    st.lists(st.lists(st.sampled_from([1, 2, 3, math.inf, math.nan])), min_size=1),
    st.integers(1, 9),
)
def test_selection_agrees_with_sorting(files, best):
    ranked = {str(n): (np.array(ranks, float), {}) for n, ranks in enumerate(files)}
    chosen = {
        (int(file), row)
        for file, selection in select_best(ranked, best).items()
        for row in np.flatnonzero(np.unpackbits(np.frombuffer(selection.bits, np.uint8)))
    }
    rows = [(r, n, row) for n, ranks in enumerate(files) for row, r in enumerate(ranks) if r == r]
    assert chosen == {row[1:] for row in sorted(rows)[:best]}


def test_plain_files_are_a_document_each_or_a_line_each(model, write, read, tmp_path):
    first, second = write("in/a.txt", "One fish.\nTwo fish.\n"), write("in/b.txt", "")
    score_table(model, tmp_path / "in", tmp_path / "out.jsonl")
    found = [(row["file"], row["tokens"]) for row in read(tmp_path / "out.jsonl")]
    assert found == [(str(first), score(model, first).tokens), (str(second), 0)]
    score_table(model, first, tmp_path / "out.csv", per_line=True)
    assert [(row["line"], row["text"]) for row in read(tmp_path / "out.csv")] == [
        ("1", "One fish."),
        ("2", "Two fish."),
    ]


def test_labels_are_those_of_the_classifier(classifier, texts, table, read, tmp_path, tiny_batches):
    account = predict_table(classifier, table, tmp_path / "out.jsonl", top=9, probabilities=True)
    *rows, blank = read(tmp_path / "out.jsonl")
    for row, found in zip(rows, classifier.probabilities(texts), strict=True):
        assert [row[f"p_{label}"] for label in classifier.labels] == pytest.approx(found)
        ranked = sorted(classifier.labels, key=lambda label: -row[f"p_{label}"])
        assert [row[f"predicted{n}"] for n in ("", "_2", "_3")] == ranked
        assert [row[f"confidence{n}"] for n in ("", "_2", "_3")] == [row[f"p_{r}"] for r in ranked]
    assert set(blank.values()) == {len(texts), " ", None} and "predicted_4" not in blank
    assert account.totals[""] == 1 and account.totals.total() == account.rows


def test_unsure_rows_lose_their_label_and_a_label_can_be_kept(classifier, table, read, tmp_path):
    def rows(**options):
        predict_table(classifier, table, tmp_path / "out.jsonl", **options)
        return read(tmp_path / "out.jsonl")

    every = rows()[:-1]
    limit, label = (
        sorted(row["confidence"] for row in every)[len(every) // 2],
        every[0]["predicted"],
    )
    sure = [row | {"predicted": None} if row["confidence"] < limit else row for row in every]
    assert rows(min_confidence=limit)[:-1] == sure != every
    assert rows(keep=label, min_confidence=limit) == [
        row for row in sure if row["predicted"] == label
    ]
    with pytest.raises(NgramError, match="no label 'boats'"):
        rows(keep="boats")
