"""`NgramClassifier` among scikit-learn's tools."""

import datetime

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ngram_engine import NgramError
from ngram_engine.classify import NgramClassifier

TEXTS = ["fry the onions", "boil the rice", "reboot the laptop", "install the update"]


def test_it_gives_the_classifiers_answers_in_a_pipeline(messages, classifier, tmp_path):
    pipeline = make_pipeline(FunctionTransformer(list), NgramClassifier()).fit(*messages)
    joblib.dump(pipeline, tmp_path / "saved")
    loaded = joblib.load(tmp_path / "saved")
    assert is_classifier(loaded)
    assert loaded.classes_.tolist() == classifier.labels
    assert (loaded.predict_proba(TEXTS) == classifier.probabilities(TEXTS)).all()
    assert loaded.score(*messages) > 0.95


def test_cross_validation_and_grid_search(messages):
    texts, labels = map(pd.Series, messages)
    assert (cross_val_predict(NgramClassifier(), texts, labels, cv=3) == labels).mean() > 0.6
    shares = cross_val_predict(NgramClassifier(), texts, labels, cv=3, method="predict_proba")
    assert shares.sum(axis=1) == pytest.approx(1)
    binary = labels == "cooking"
    assert cross_val_score(NgramClassifier(), texts, binary, cv=3, scoring="roc_auc").mean() > 0.8
    assert (
        CalibratedClassifierCV(NgramClassifier(), cv=2).fit(texts, labels).predict(TEXTS)[0]
        == "cooking"
    )
    grid = {"method": ["cross-entropy"], "unit": ["character"], "order": np.array([1, 4])}
    assert GridSearchCV(NgramClassifier(), grid, cv=3).fit(texts, labels).best_params_["order"] == 4


def test_a_clone_has_the_parameters_and_no_fit(messages):
    copy = clone(NgramClassifier(max_size="20K", random_state=3).fit(*messages))
    assert (copy.max_size, copy.random_state) == ("20K", 3)
    with pytest.raises(NotFittedError):
        copy.predict(TEXTS)


@pytest.mark.parametrize(
    "pair",
    [(10, 9), (True, False), (0.5, -1.0), ("b", ""), (b"b", b"a"), ((1, "b"), (1, "a")),
     (datetime.date(2021, 1, 1), datetime.date(2020, 1, 1))],
)  # fmt: skip
@pytest.mark.parametrize("container", [list, lambda values: pd.Series(values, index=[9, 3, 7, 1])])
def test_labels_of_any_sortable_type(pair, container):
    labels = [pair[0], pair[0], pair[1], pair[1]]
    estimator = NgramClassifier().fit(container(TEXTS), container(labels))
    assert estimator.classes_.tolist() == sorted(pair)
    assert estimator.predict(container(TEXTS)).tolist() == labels


@pytest.mark.parametrize(
    "container",
    [tuple, np.array, lambda v: np.array(v)[:, None], pd.DataFrame, pd.Categorical, pd.array],
)
def test_any_kind_of_column(container):
    estimator = NgramClassifier().fit(container(TEXTS), container([1, 1, 2, 2]))
    assert estimator.predict(container(TEXTS)).tolist() == [1, 1, 2, 2]


def test_a_missing_text_gets_the_commonest_class():
    estimator = NgramClassifier().fit([*TEXTS, "the wifi", None], [1, 1, 2, 2, 2, 0])
    assert estimator.predict(pd.Series(["fry onions", None, ""], dtype="string")).tolist() == [
        1,
        2,
        2,
    ]
    assert estimator.predict_proba(["fry onions"])[0, 0] == 0


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (TEXTS, np.eye(4), "several labels"),
        (TEXTS, [["a"], ["a", "b"], ["b"], ["b"]], "several labels"),
        (TEXTS, [1, 2, None, np.nan], "no label"),
        (pd.DataFrame({"a": TEXTS, "b": TEXTS}), [1, 1, 2, 2], "2 columns"),
        (TEXTS, [1, 2], "4 texts and 2 labels"),
    ],
)
def test_bad_data_is_named(texts, labels, message):
    with pytest.raises(NgramError, match=message):
        NgramClassifier().fit(texts, labels)
