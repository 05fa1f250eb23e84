"""Folds, suspects and corrections."""

import csv
import random

import numpy as np
import pytest
from pytest import approx

from ngram_engine import Dataset, Document, NgramError, Textbook, evaluate_classifier, load_dataset
from ngram_engine.classify import Corrections, cross_validate
from ngram_engine.classify.evaluate import cross_validation
from tests.benchmarks.labelled_sets import SETS


@pytest.fixture
def documents(messages):
    return [Document(str(at), *pair) for at, pair in enumerate(zip(*messages, strict=True))]


def flipped(documents, count, seed=0):
    draw, labels = random.Random(seed), sorted({d.label for d in documents})
    wrong, changed = set(draw.sample(range(len(documents)), count)), list(documents)
    for at in sorted(wrong):
        others = [label for label in labels if label != changed[at].label]
        changed[at] = changed[at]._replace(label=draw.choice(others))
    return changed, wrong


@pytest.mark.parametrize("method", [(), (Textbook(3, "character", 0.8),)])
def test_every_document_is_judged_by_its_own_fold(documents, method):
    found = cross_validate(Dataset(documents[:100], documents[100:]), *method, folds=4)
    assert (found.documents, found.folds, found.trained_on) == (documents, 4, 100)
    assert 0.5 < found.metrics.accuracy < 1
    assert sorted(found.suspects()) == list(range(140))
    assert "include the data's own 40 test documents" in found.notes[-1]
    for at in range(0, 140, 9):
        assert found.explain(at)[:2] == approx(found.predictions[at])


def test_a_fold_that_was_not_kept_is_trained_again_to_explain(documents, monkeypatch):
    monkeypatch.setattr(cross_validation, "_MOST_KEPT", 0)
    found = cross_validate(Dataset(documents), folds=3)
    for at in range(3):
        assert found.explain(at)[:2] == approx(found.predictions[at])


@pytest.mark.parametrize("shared", ["author", "text"])
def test_authors_and_copies_with_random_labels_get_no_better_than_chance(shared):
    draw, documents = random.Random(0), []
    for number in range(120):
        word, label = "".join(draw.choices("abcdefghijklmnop", k=8)), draw.choice("xy")
        texts = [f"{word} so", f"{word.upper()}  so", f" {word.title()} so"]
        if shared == "author":
            documents += [Document("", f"{word} {k}", label, str(number)) for k in range(3)]
        else:
            documents += [Document("", text, label) for text in texts]
    assert cross_validate(Dataset(documents)).metrics.accuracy < 0.65


def test_labels_that_are_authors_can_be_cross_validated(documents):
    found = cross_validate(Dataset([d._replace(group=d.label) for d in documents]))
    assert found.metrics.accuracy > 0.6


def test_a_label_with_one_document_is_the_first_suspect(documents):
    found = cross_validate(Dataset([*documents, Document("typo", "boil the rice", "cookign")]))
    assert found.documents[found.suspects()[0]].name == "typo"
    assert "training never saw: 'cookign'" in found.notes[0]


def test_too_few_documents_or_folds_are_refused(documents):
    with pytest.raises(NgramError, match="too few"):
        cross_validate(Dataset([Document("a", "a", "x"), Document("b", "b", "y")]))
    with pytest.raises(NgramError, match="from 2"):
        cross_validate(Dataset(documents), folds=1)


def test_wrong_labels_come_first_in_the_sample(documents):
    changed, wrong = flipped(documents, 6)
    assert len(wrong & {*cross_validate(Dataset(changed)).suspects()[:12]}) >= 4


def test_nine_in_ten_of_banking77s_first_suspects_are_flipped_labels(corpora):
    rows = [Document("", text, label) for label, text in SETS["Banking77"]("train")]
    changed, wrong = flipped(rows, 300, seed=20)
    assert len(wrong & {*cross_validate(Dataset(changed)).suspects()[:300]}) >= 270


def test_coverage_counts_the_answers_that_reach_each_confidence(documents):
    found = cross_validate(Dataset(documents))
    rows, right = found.coverage(), np.ones(140, bool)
    right[found.mistakes()] = False
    assert rows[0] == (0, 1, found.metrics.accuracy, 140)
    for least, coverage, accuracy, count in rows:
        kept = np.array([confidence >= least for _, confidence in found.predictions])
        assert (coverage, accuracy, count) == approx((kept.mean(), right[kept].mean(), kept.sum()))
    assert rows[-1].accuracy > rows[0].accuracy


@pytest.mark.parametrize("run", [cross_validate, evaluate_classifier])
def test_corrections_move_no_document_to_another_side(documents, run):
    before = run(Dataset(documents))
    first, second, *rest = before.documents
    corrections = Corrections().drop(first).relabel(second, "poetry").drop(rest[0]).undo()
    after = run(Dataset(documents), corrections=corrections)
    assert after.documents == [second._replace(label="poetry"), *rest]
    assert "poetry" in after.final(lambda step: None).labels


def test_a_corrected_table_keeps_its_other_columns(write, tmp_path):
    table = write("t.csv", "id,label,text\n007,x,one two\n008,y,three four\n009,y,five six\n")
    first, second, _ = load_dataset(table).train
    corrections = Corrections().relabel(first, "z").relabel(first, "y").drop(second)
    corrections.write(tmp_path / "new.csv")
    rows = list(csv.reader((tmp_path / "new.csv").read_text().splitlines()))
    assert rows[1:] == [["007", "y", "one two"], ["009", "y", "five six"]]
    with pytest.raises(NgramError, match="not to rows of one table"):
        Corrections().drop(Document("a.txt", "a", "x")).write(tmp_path / "other.csv")
