import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.multi_accuracy import multi_accuracy, percentiles


def test_it_is_the_largest_mean_product():
    errors = np.array([0.4, -0.2, 0.1, -0.3])
    manners = {"a": np.array([1.0, 1, -1, -1]), "b": np.array([-1.0, 1, -1, 1])}
    error, worst = multi_accuracy(errors, manners)
    assert (error.value, worst, error.n) == (pytest.approx(0.25), "b", 4)


@pytest.mark.parametrize("planted", [(0, 0, 0, 0), (0.03, -0.03, 0.03, 0), (-0.05, 0.01, 0, 0)])
def test_the_interval_covers_a_planted_maximum_and_is_not_needlessly_wide(planted):
    rng, runs, people = np.random.default_rng(3), 500, 400
    covered, widths = 0, []
    for _ in range(runs):
        manners = rng.choice([-1.0, 1.0], (len(planted), people))
        errors = np.array(planted) @ manners + rng.normal(0, 0.2, people)
        error, _ = multi_accuracy(errors, dict(zip("abcd", manners, strict=True)))
        covered += error.low <= max(map(abs, planted)) <= error.high
        widths.append(error.high - error.low)
    assert covered >= binom.ppf(0.001, runs, 0.95)
    assert np.mean(widths) < 5.4 * 0.2 / people**0.5  # Four simultaneous intervals span 5 errors.


def test_versions_of_one_person_count_once_and_a_missing_one_drops_the_person():
    errors = np.random.default_rng(0).normal(size=(50, 1))
    once = multi_accuracy(errors, {"all": np.ones(1)})
    repeated = np.vstack([np.repeat(errors, 4, axis=1), [[1, np.nan, 1, 1]]])
    assert multi_accuracy(repeated, {"all": np.ones(4)}) == once
    assert isinstance(multi_accuracy(repeated[-3:], {"all": np.ones(4)}), NotEstimable)


def test_percentiles_do_not_depend_on_the_scale():
    scores = np.array([[3.0, 1], [np.nan, 3], [7, np.nan]])
    expected = [[0.5, 0.125], [np.nan, 0.5], [0.875, np.nan]]
    np.testing.assert_array_equal(percentiles(scores), expected)
    np.testing.assert_array_equal(percentiles(np.exp(scores) - 40), expected)
