import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.paired import mean_effect
from screenaudit.estimators.resampling import interval, largest, mean_draws, quotient, resamples

PEOPLE, RUNS = 100, 1000


def of_mean(values, **keys):
    return interval(mean_draws(values, resamples(values.size)), values.size, undefined="", **keys)


def test_interval_for_a_ratio_covers_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(RUNS):
        shared = rng.normal(size=PEOPLE)
        top, bottom = (
            mean_draws(mean + shared + rng.normal(size=PEOPLE), resamples(PEOPLE))
            for mean in (3, 4)
        )
        found = interval(quotient(top, bottom), PEOPLE, undefined="")
        covered += found.low <= 0.75 <= found.high
    fewest, most = binom.interval(0.999, RUNS, 0.95)
    assert fewest <= covered <= most


def test_for_a_skewed_mean_it_agrees_with_the_closed_form():
    gaps = np.random.default_rng(2).exponential(size=PEOPLE)
    found, exact = of_mean(gaps), mean_effect(gaps)
    assert (found.low, found.high) == pytest.approx((exact.low, exact.high), abs=0.03)


@pytest.mark.parametrize("bounds", [None, (-1, 1)])
@pytest.mark.parametrize("way", [-1, 1])
@pytest.mark.parametrize("alike", [8, 92])
def test_the_p_value_is_below_alpha_only_where_the_interval_leaves_out_zero(alike, way, bounds):
    gaps = way * np.where(np.arange(PEOPLE) < alike, 0.9, -0.9)
    for wanted in np.linspace(0.005, 0.1, 20):
        found = of_mean((gaps - gaps.mean()) / 2 + wanted, bounds=bounds)
        assert (found.p_value < 0.05) == (found.low > 0)


def test_the_largest_of_many_equal_figures_is_covered_though_it_is_overstated():
    rng, found = np.random.default_rng(3), []
    for _ in range(200):
        parts = [
            (mean_draws(rng.normal(size=PEOPLE), resamples(PEOPLE)), PEOPLE) for _ in range(15)
        ]
        found.append(largest(parts, undefined=""))
    assert np.mean([each.value for each in found]) > 0.15
    assert sum(each.low <= 0 <= each.high for each in found) >= binom.ppf(0.001, 200, 0.95)


def test_too_few_people_or_a_vanishing_divisor_give_a_reason():
    assert "Only 19" in of_mean(np.ones(19)).reason
    rare = mean_draws(1.0 * (np.arange(PEOPLE) == 0), resamples(PEOPLE))
    assert interval(quotient(rare, rare), PEOPLE, undefined="why") == NotEstimable(
        reason="why", n=PEOPLE
    )
