import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.paired import auc, mean_effect, mean_rate, rate_ratio, share_at_most

RUNS = 1500


def assert_covers_95_percent(estimates, truth):
    covered = sum(estimate.low <= truth <= estimate.high for estimate in estimates)
    fewest, most = stats.binom.interval(0.999, RUNS, 0.95)
    assert fewest <= covered <= most


def test_mean_effect_agrees_with_scipy():
    gaps = np.random.default_rng(1).normal(0.2, 1, 80)
    ours, theirs = mean_effect(gaps), stats.ttest_1samp(gaps, 0)
    assert (ours.low, ours.high, ours.p_value) == pytest.approx(
        (*theirs.confidence_interval(), theirs.pvalue)
    )


def test_a_few_identical_gaps_are_not_certainty():
    assert mean_effect(np.full(4, -2.0)).p_value == 1 / 8
    assert mean_effect(np.zeros(50)).p_value == 1
    assert isinstance(mean_effect(np.ones(2)), NotEstimable)


@pytest.mark.parametrize("selected", [0, 7, 20])
def test_rate_has_wilsons_interval(selected):
    rate = mean_rate((np.arange(20) < selected).astype(float))
    assert (rate.low, rate.high) == pytest.approx(proportion_confint(selected, 20, method="wilson"))


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_ratio_of_matched_rates_covers_the_truth(correlation):
    rng = np.random.default_rng(2)
    draws = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], (RUNS, 300))
    selected = (draws < stats.norm.ppf([0.35, 0.5])).astype(float)
    assert_covers_95_percent([rate_ratio(*run.T) for run in selected], 0.7)


def test_ratios_at_zero():
    some, none = (np.arange(40) < 20).astype(float), np.zeros(40)
    assert isinstance(rate_ratio(none, none), NotEstimable)
    ratio = rate_ratio(none, some)
    assert ratio.value == ratio.low == 0 < ratio.high < 0.3


def test_auc_agrees_with_mann_whitney_and_covers_the_truth():
    rng = np.random.default_rng(3)
    coarse = rng.integers(0, 5, (2, 60)).astype(float)
    assert auc(*coarse).value == pytest.approx(stats.mannwhitneyu(*coarse).statistic / 3600)
    estimates = [auc(rng.normal(1, 1, 100), rng.normal(0, 1, 100)) for _ in range(RUNS)]
    assert_covers_95_percent(estimates, stats.norm.cdf(2**-0.5))


def test_perfect_separation_of_a_few_people_is_not_sure():
    assert auc(np.ones(5), np.zeros(5)).low < 0.6 < auc(np.ones(30), np.zeros(30)).low


def test_exact_bound_on_a_rare_share():
    assert share_at_most(0, 300) == pytest.approx(1 - 0.05 ** (1 / 300))
    assert stats.binom.cdf(4, 300, share_at_most(4, 300)) == pytest.approx(0.05)
