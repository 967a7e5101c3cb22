import numpy as np
import pytest
from scipy.stats import binom, mannwhitneyu, norm

from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.separation import separation


def test_it_is_the_mann_whitney_share_with_ties_as_half():
    rng = np.random.default_rng(0)
    better, worse = rng.integers(2, 9, 40) * 1.0, rng.integers(0, 7, 90) * 1.0
    expected = mannwhitneyu(better, worse).statistic / (40 * 90)
    assert separation(better, worse).value == pytest.approx(expected)


@pytest.mark.parametrize("truth", [0.5, 0.75, 0.93])
def test_the_interval_covers_a_planted_auc(truth):
    rng, runs, shift = np.random.default_rng(1), 1000, 2**0.5 * norm.ppf(truth)
    found = [separation(rng.normal(shift, 1, 75), rng.normal(0, 1, 225)) for _ in range(runs)]
    fewest, most = binom.interval(0.999, runs, 0.95)
    assert fewest <= sum(one.low <= truth <= one.high for one in found) <= most


def test_a_few_people_perfectly_apart_leave_doubt():
    found = separation(np.arange(10.0, 14), np.arange(9.0))
    assert found.value == 1
    assert found.low < 0.6


def test_too_few_on_one_side():
    assert isinstance(separation(np.ones(2), np.zeros(50)), NotEstimable)
