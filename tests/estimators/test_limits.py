"""Tests against a limit hold their level when the truth sits right on it."""

import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.estimators.limits import Tolerance, against_ratio, against_tolerance
from screenaudit.estimators.paired import mean_effect, summed_gaps

RUNS, LEVEL = 2000, 0.025


def assert_near_its_level(p_values):
    """A little under is allowed: the error is never shortened toward a short tail."""
    fewest, most = binom.interval(0.999, RUNS, [LEVEL / 2, LEVEL])
    assert fewest[0] <= np.count_nonzero(np.array(p_values) < LEVEL) <= most[1]


@pytest.mark.parametrize("noise", [0.001, 0.4])
def test_the_error_of_the_sd_is_counted(noise):
    rng, error = np.random.default_rng(0), 0.07
    samples = [
        (rng.normal(-0.1, noise, 300), 0.1 * np.exp(rng.normal(0, error))) for _ in range(RUNS)
    ]
    tests = [against_tolerance(gaps, Tolerance(size, error, error)) for gaps, size in samples]
    assert_near_its_level([test.beyond for test in tests])
    assert_near_its_level([test.within for test in tests])
    if noise < error:
        assert (
            np.mean(
                [against_tolerance(gaps, Tolerance(size)).within < LEVEL for gaps, size in samples]
            )
            > 0.4
        )


def test_a_ratio_of_exactly_four_fifths():
    rng, tests = np.random.default_rng(1), []
    for _ in range(RUNS):
        reference = 1.0 * (rng.random(600) < 0.3)
        group = reference * (rng.random(600) < 0.8)
        tests.append(against_ratio(group - reference, reference, 0.8))
    assert_near_its_level([test.beyond for test in tests])
    assert_near_its_level([test.within for test in tests])


def test_a_gain_has_no_limit_in_a_one_sided_test():
    gains = np.random.default_rng(2).normal(1, 0.3, 100)
    assert against_tolerance(gains, Tolerance(0.1, 0.05, 0.05)).beyond < 1e-9
    assert against_tolerance(gains, Tolerance(0.1, 0.05, 0.05), ways=(-1,)).within < 1e-9


def test_where_no_pair_differs_the_interval_is_three_ranges_in_n():
    effect = mean_effect(np.zeros(300), span=50)
    assert (effect.low, effect.value, effect.high) == pytest.approx((-0.5, 0, 0.5), rel=0.01)


def test_a_sum_of_effects_on_overlapping_people_is_covered():
    rng, covered = np.random.default_rng(3), 0
    for _ in range(RUNS):
        shared = rng.normal(0, 1, 300)
        parts = shared[:100] + 1, 2 - shared + rng.normal(0, 0.3, 300)
        effect = mean_effect(summed_gaps(parts))
        assert effect.value == pytest.approx(sum(part.mean() for part in parts))
        covered += effect.low <= 3 <= effect.high
    fewest, most = binom.interval(0.999, RUNS, 0.95)
    assert fewest <= covered <= most
