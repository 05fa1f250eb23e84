"""The linear model, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from ngram_engine.classify.fit import svm
from ngram_engine.classify.fit.counted import Counted
from ngram_engine.classify.fit.examples import Examples
from ngram_engine.classify.fit.recipes import recipes
from ngram_engine.classify.fit.solver import solve
from ngram_engine.classify.methods import Blend
from ngram_engine.runtime.progress import silent


@pytest.fixture(scope="module")
def units(messages):
    examples = Examples.of(*messages, None)
    return [Counted.of(examples, recipe, silent) for recipe in recipes(Blend())]


def dense(unit, examples, chosen):
    ngrams = unit.features.every_ngram(unit.longest.take(examples))
    matrix = np.zeros((len(examples), unit.features.size))
    matrix[np.arange(len(examples)).repeat(np.diff(ngrams.bounds)), ngrams.features] = (
        ngrams.counts if unit.recipe.skips_repeats else 1
    )
    return matrix[:, chosen.features] * chosen.scales / np.sqrt(unit.lengths[examples])[:, None]


@settings(max_examples=10)
@given(seed=st.integers(0, 99), share=st.floats(0.02, 1), cost=st.sampled_from([0.1, 0.7, 5]))
def test_it_finds_the_weights_that_scikit_learn_finds(units, seed, share, cost):
    draw = np.random.default_rng(seed)
    examples, chosen = draw.permutation(140)[:100], []
    for unit in units:
        features = np.flatnonzero(draw.random(unit.features.size) < share).astype(np.int32)
        chosen.append(svm.LabelFeatures(features, draw.random(len(features), np.float32) + 0.5))
    problem = svm.problem_of(units, chosen, examples[:30], examples[30:], silent)
    weights, intercept = solve(problem, cost, 1e-4, 1000, silent)

    matrix = np.hstack(
        [dense(unit, examples, own) for unit, own in zip(units, chosen, strict=True)]
    )
    assert problem.norms == pytest.approx((matrix**2).sum(axis=1), rel=1e-4)
    expected = LinearSVC(C=cost, tol=1e-7, max_iter=100_000).fit(matrix, problem.signs)
    scales = np.sqrt(problem.squared_scales)
    assert weights[scales > 0] / scales[scales > 0] == pytest.approx(expected.coef_[0], abs=1e-3)
    assert intercept == pytest.approx(expected.intercept_[0], abs=1e-3)
