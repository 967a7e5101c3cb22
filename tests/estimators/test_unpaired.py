import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.estimators import rates
from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import mean_effect
from screenaudit.estimators.unpaired import unpaired_difference

RUNS = 2000


def test_it_gives_newcombes_interval_for_two_rates():
    # Newcombe (1998), Statistics in Medicine 17, table II, method 10: 56/70 less 48/80.
    found = unpaired_difference(rates.rate(rates.Tally(48, 80)), rates.rate(rates.Tally(56, 70)))
    assert (found.low, found.high) == pytest.approx((0.0524, 0.3339), abs=5e-5)


def test_it_covers_a_planted_change_in_a_ratio_95_times_in_100():
    rng, covered = np.random.default_rng(3), 0

    def ratio(truth):
        group, reference = rng.binomial(120, 0.4 * truth), rng.binomial(400, 0.4)
        return rates.ratio(rates.Tally(int(group), 120), rates.Tally(int(reference), 400))

    for _ in range(RUNS):
        found = unpaired_difference(ratio(0.9), ratio(0.6))
        covered += found.low <= -0.3 <= found.high
        assert (found.p_value < 0.05) == (not found.low <= 0 <= found.high)
    fewest, most = binom.interval(0.999, RUNS, 0.95)
    assert fewest <= covered <= most


def test_related_samples_keep_the_error_rate_even_when_they_move_in_opposite_ways():
    rng, alarms = np.random.default_rng(4), {True: 0, False: 0}
    for _ in range(RUNS):
        gaps = rng.normal(size=100)
        for related in alarms:
            found = unpaired_difference(mean_effect(gaps), mean_effect(-gaps), related=related)
            alarms[related] += found.p_value < 0.05
    assert alarms[True] <= binom.interval(0.999, RUNS, 0.05)[1] < alarms[False]


def test_equal_exact_figures_do_not_differ():
    zero = Estimate(value=0, low=0, high=0, n=300)
    assert unpaired_difference(zero, zero).p_value == 1
