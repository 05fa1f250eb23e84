"""Testing a classifier on a dataset: the metrics, the notes and the sweep."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binomtest
from sklearn import metrics as sk

from ngram_engine import NgramError
from ngram_engine.classify.evaluate.metrics import Metrics, calibration_error
from ngram_engine.classify.evaluate.sweep import Sweep
from ngram_engine.classify.evaluate.testing import evaluate_classifier, split_off
from ngram_engine.classify.model.classifier_file import load_classifier
from ngram_engine.datasets.documents import Dataset, Document


@pytest.fixture
def documents(messages):
    return [Document(str(at), *pair) for at, pair in enumerate(zip(*messages, strict=True))]


@given(st.lists(st.tuples(st.sampled_from("abz"), st.sampled_from("abc")), min_size=1))
@pytest.mark.filterwarnings("ignore:A single label")
def test_metrics_agree_with_scikit_learn(pairs):
    truth, given = zip(*pairs, strict=True)
    found = Metrics.of("abcd", truth, given, "a")
    options = {"labels": found.labels, "zero_division": 0}
    expected = sk.precision_recall_fscore_support(truth, given, **options)
    np.testing.assert_allclose([score[1:] for score in found.per_label], np.transpose(expected))
    assert found.macro_f1 == approx(sk.f1_score(truth, given, average="macro", zero_division=0))
    assert (found.confusion == sk.confusion_matrix(truth, given, labels=found.labels)).all()
    assert found.baseline == truth.count("a") / len(truth)
    wilson = binomtest(found.correct, found.total).proportion_ci(method="wilson")
    assert found.interval == approx(tuple(wilson), abs=1e-6)


def test_calibration_error_is_the_mean_gap_by_bin():
    confidences, correct = np.array([0.9, 0.9, 0.5, 0.5]), np.array([True, False, True, True])
    assert calibration_error(confidences, correct) == approx((0.4 + 0.5) / 2)


def test_without_a_test_set_a_seeded_stratified_fifth_is_held_out(documents):
    first, again, other = (evaluate_classifier(Dataset(documents), seed=s) for s in (1, 1, 2))
    assert first.held_out
    assert first.documents == again.documents != other.documents
    assert len({score.support for score in first.metrics.per_label}) == 1
    assert (first.trained_on, len(first.documents)) == (112, 28)
    assert first.metrics.accuracy > 2 * first.metrics.baseline


def test_the_saved_classifier_has_learnt_from_the_held_out_documents(
    documents, classifier, messages, tmp_path
):
    evaluate_classifier(Dataset(documents)).save(tmp_path / "saved")
    assert load_classifier(tmp_path / "saved").predict(messages[0]) == classifier.predict(
        messages[0]
    )


def test_test_data_influences_nothing(documents):
    train, test = documents[:100], documents[100:]
    altered = [test[0]._replace(label="x", name="travel"), Document("n", "new words", "travel")]
    first, second = (evaluate_classifier(Dataset(train, side)) for side in (test, altered))
    assert first.classifier.blend == second.classifier.blend
    assert first.predictions[0] == second.predictions[0]


def test_repeats_strangers_and_blanks_are_counted(documents):
    repeat = documents[0]._replace(name="again", text=documents[0].text.upper() + "\n")
    test = [repeat, Document("odd", "boil the rice", "poetry"), Document("blank", "", "travel")]
    found = evaluate_classifier(Dataset([*documents, Document("e", " ", "empty")], test))
    assert found.metrics.total == 3
    assert found.metrics.confusion[found.metrics.labels.index("poetry")].sum() == 1
    left_out, strangers, repeats = found.notes
    assert "'empty'" in left_out
    assert "1 test document with a label that training never saw: 'poetry'" in strangers
    assert "copies of 1 test document of 3" in repeats


def test_mistakes_come_most_confident_first(documents):
    found = evaluate_classifier(Dataset(documents[:30], documents[30:]))
    confidences = [found.predictions[index].confidence for index in found.mistakes()]
    assert len(confidences) == found.metrics.total - found.metrics.correct > 1
    assert confidences == sorted(confidences, reverse=True)
    for true, predicted, count in found.metrics.confusions():
        assert len(found.cell(true, predicted)) == count


def test_each_trial_of_a_sweep_is_a_textbook_run_on_held_out_training_data(documents):
    dataset = Dataset(documents[:90], documents[90:])
    sweep = Sweep(dataset, [1, 2, 4], lams=[0.3, 1])
    trials = list(sweep.run())
    assert len(trials) == 10
    for setting, accuracy, macro_f1 in trials:
        alone = evaluate_classifier(Dataset(*split_off(dataset.train, 0)), setting).metrics
        assert (accuracy, macro_f1) == (alone.accuracy, alone.macro_f1)
    assert sweep.ranked[0].accuracy == max(trial.accuracy for trial in trials)
    winner = sweep.test_winner()
    assert (winner.method, winner.documents) == (sweep.ranked[0].setting, dataset.test)
    assert (
        list(Sweep(replace(dataset, test=documents[:1]), [1, 2, 4], lams=[0.3, 1]).run()) == trials
    )


def test_a_sweep_that_is_stopped_keeps_its_trials(documents):
    sweep = Sweep(Dataset(documents))
    first = next(sweep.run())
    assert sweep.ranked == [first]
    assert len(sweep.settings) == 62


def test_a_sweep_needs_documents_to_hold_out():
    with pytest.raises(NgramError, match="too few"):
        Sweep(Dataset([Document("a", "a", "x"), Document("b", "b", "y")]))
