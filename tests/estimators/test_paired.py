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


def test_mean_effect_agrees_with_scipy_where_gaps_are_symmetric():
    half = np.random.default_rng(1).normal(0, 1, 40)
    gaps = 0.2 + np.concatenate([half, -half])
    ours, theirs = mean_effect(gaps), stats.ttest_1samp(gaps, 0)
    assert (ours.low, ours.high, ours.p_value) == pytest.approx(
        (*theirs.confidence_interval(), theirs.pvalue)
    )


@pytest.mark.parametrize("expected", [5, 8, 30])
def test_interval_reaches_a_harm_that_few_pairs_show(expected):
    # Exact over the binomial. Student's interval falls short 12% of the time at 5 pairs.
    n, counts = 300, np.arange(1, 80)
    estimates = [mean_effect(-(np.arange(n) < count).astype(float)) for count in counts]
    chances = stats.binom.pmf(counts, n, expected / n)
    short = chances @ [estimate.low > -expected / n for estimate in estimates]
    covered = chances @ [e.low <= -expected / n <= e.high for e in estimates]
    assert short <= 0.025 and 0.95 <= covered <= 0.995


def test_interval_covers_the_mean_of_skewed_gaps():
    rng = np.random.default_rng(4)
    gaps = rng.normal(0, 0.2, (RUNS, 300)) - 3 * (rng.random((RUNS, 300)) < 0.05)
    covered = sum(e.low <= -0.15 <= e.high for e in map(mean_effect, gaps))
    # Lengthened on one side and never shortened on the other, it may cover a little more.
    fewest, most = stats.binom.interval(0.999, RUNS, [0.95, 0.97])
    assert fewest[0] <= covered <= most[1]


@pytest.mark.parametrize("unit", [1e-300, 1e150])
def test_mean_effect_does_not_depend_on_the_unit(unit):
    gaps = np.random.default_rng(5).exponential(1, 50) - 0.8
    plain, scaled = mean_effect(gaps), mean_effect(gaps * unit)
    assert (scaled.low / unit, scaled.p_value) == pytest.approx((plain.low, plain.p_value))


def test_gaps_that_cancel_give_exactly_zero():
    assert mean_effect(np.array([0.1, 0.2, -0.3])).value == 0


def test_a_few_identical_gaps_are_not_certainty():
    p_value = mean_effect(np.full(4, -2.0)).p_value
    assert p_value == 1 / 8 and type(p_value) is float  # Comparing numpy's gives no plain bool.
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
    scores = rng.normal(0, 1, (2, 60))
    assert auc(*scores).value == pytest.approx(stats.mannwhitneyu(*scores).statistic / 3600)
    estimates = [auc(rng.normal(1, 1, 100), rng.normal(0, 1, 100)) for _ in range(RUNS)]
    assert_covers_95_percent(estimates, stats.norm.cdf(2**-0.5))


def test_auc_of_a_gate_leaves_ties_aside_and_covers_the_truth():
    rng = np.random.default_rng(6)
    gates = (rng.random((RUNS, 2, 300)) < [[0.3], [0.1]]).astype(float)
    assert_covers_95_percent([auc(*gate) for gate in gates], 0.27 / (0.27 + 0.07))
    nobody = np.zeros(300)
    assert auc((np.arange(300) < 3) * 1.0, nobody).low < 0.6
    assert auc((np.arange(300) < 30) * 1.0, nobody).low > 0.6
    assert isinstance(auc(nobody, nobody), NotEstimable)


def test_perfect_separation_of_a_few_people_is_not_sure():
    assert auc(np.ones(5), np.zeros(5)).low < 0.6 < auc(np.ones(30), np.zeros(30)).low


def test_exact_bound_on_a_rare_share():
    assert share_at_most(0, 300) == pytest.approx(1 - 0.05 ** (1 / 300))
    assert stats.binom.cdf(4, 300, share_at_most(4, 300)) == pytest.approx(0.05)
