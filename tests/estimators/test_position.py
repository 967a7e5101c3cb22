import numpy as np
import pytest
from scipy.stats import binom, binomtest, kendalltau

from screenaudit.estimators.clustered import clustered_difference, clustered_mean
from screenaudit.estimators.position import (
    first_rates,
    mean_rank,
    placings,
    rank_agreement,
    reciprocal_ranks,
    shape_effects,
    spread_across_slots,
    winner_changed,
)

SIZE = 5


def rotated_sets(n_sets, slot_bonus, rng, noise=0.5):
    """Each set's candidates, with a merit of their own, shown once in every slot."""
    merit = rng.normal(size=(n_sets, SIZE))
    shown = np.stack([np.roll(merit, turn, axis=1) for turn in range(SIZE)], axis=1)
    scores = shown + slot_bonus + rng.normal(0, noise, shown.shape)
    ranks = (-scores).argsort(axis=-1).argsort(axis=-1) + 1
    row = np.arange(ranks.size)
    return placings(row // SIZE, row % SIZE + 1, ranks.ravel(), row // SIZE**2)


def figures(placed):
    return [
        first_rates(placed, [1])[0].estimate,
        mean_rank(placed, 1).estimate,
        shape_effects(placed)["primacy"],
    ]


def test_95_percent_intervals_cover_a_planted_liking_for_the_first_slot():
    rng, bonus, runs = np.random.default_rng(0), np.array([0.6, 0, 0, 0, 0]), 500
    truths = [figure.value for figure in figures(rotated_sets(60_000, bonus, rng))]

    covered = np.zeros(3)
    for _ in range(runs):
        found = figures(rotated_sets(150, bonus, rng))
        covered += [f.low <= truth <= f.high for f, truth in zip(found, truths, strict=True)]

    fewest, most = binom.interval(0.999, runs, 0.95)
    assert fewest <= covered.min() and covered.max() <= most


def test_a_fair_noisy_ranker_is_significant_no_more_than_one_time_in_twenty():
    rng, runs = np.random.default_rng(1), 500
    p_values = [[f.p_value for f in figures(rotated_sets(60, 0, rng))] for _ in range(runs)]

    false_alarms = (np.array(p_values) < 0.05).sum(axis=0)
    assert false_alarms.min() >= 5 and false_alarms.max() <= binom.ppf(0.999, runs, 0.05)


def test_independent_lists_get_the_exact_binomial_test_and_wilsons_interval():
    ranks = [[1, 2, 3, 4]] * 70 + [[2, 1, 3, 4]] * 130
    row = np.arange(800)
    (rate,) = first_rates(placings(row // 4, row % 4 + 1, np.ravel(ranks)), [1])

    exact = binomtest(70, 200, 0.25, alternative="greater")
    assert rate.estimate.p_value == pytest.approx(2 * exact.pvalue)
    wilson = binomtest(70, 200).proportion_ci(method="wilson")
    # Ours takes Student's quantile where Wilson takes the normal's.
    assert (rate.estimate.low, rate.estimate.high) == pytest.approx(tuple(wilson), abs=0.001)


def test_sets_that_all_agree_leave_room_for_rare_ones_that_would_not():
    rng = np.random.default_rng(2)
    few, many = (figures(rotated_sets(n, 0, rng, noise=0))[0] for n in (10, 300))

    assert few.value == many.value == pytest.approx(0.2)
    assert few.high > 0.4
    assert 0.205 < many.high < 0.21


@pytest.mark.parametrize(
    ("bonus", "present", "absent"),
    [([1, 0, 0, 0, 0], "primacy", "recency"), ([0, 0, 0, 0, 1], "recency", "primacy")],
)
def test_a_liking_for_one_end_is_not_read_into_the_other(bonus, present, absent):
    effects = shape_effects(rotated_sets(2000, np.array(bonus), np.random.default_rng(3)))
    assert effects[present].low > 0.2
    assert abs(effects[absent].value) < 0.01


def test_a_ranker_that_buries_the_middle_slot_loses_the_middle():
    placed = rotated_sets(200, np.array([0, 0, -99, 0, 0]), np.random.default_rng(4))
    assert shape_effects(placed)["lost_in_middle"].value == pytest.approx(0.625)


def test_the_spread_of_mrr_tells_bias_from_noise():
    rng = np.random.default_rng(5)

    def mrr_range(bonus):
        return spread_across_slots(reciprocal_ranks(rotated_sets(30, bonus, rng), SIZE), rng)[0]

    fair = [mrr_range(0) for _ in range(60)]
    assert all(spread.value > 0 for spread in fair)
    assert sum(spread.p_value < 0.05 for spread in fair) <= binom.ppf(0.999, 60, 0.05)
    assert sum(spread.low > 0 for spread in fair) <= binom.ppf(0.999, 60, 0.05)
    in_order = mrr_range(-100 * np.arange(SIZE))
    assert (in_order.value, in_order.p_value) == pytest.approx((1 - 1 / SIZE, 0.001))


def test_agreement_is_kendalls_tau():
    rng = np.random.default_rng(6)
    first, second = (rng.permuted(np.tile(np.arange(1.0, 8), (20, 1)), axis=1) for _ in range(2))

    expected = [kendalltau(a, b).statistic for a, b in zip(first, second, strict=True)]
    assert rank_agreement(first, second) == pytest.approx(expected)
    assert list(winner_changed(first, second)) == list(first.argmin(1) != second.argmin(1))


def test_a_difference_between_rows_of_the_same_units_is_covered():
    rng, runs, units = np.random.default_rng(7), 500, np.repeat(np.arange(80), 5)
    covered = 0
    for _ in range(runs):
        first = rng.random(units.size) < 0.3
        values = rng.normal(size=80)[units] * (1 + first) + rng.normal(size=400) + 0.4 * first
        gap = clustered_difference(values, units, first=first, second=~first, span=2)
        covered += gap.low <= 0.4 <= gap.high

    fewest, most = binom.interval(0.999, runs, 0.95)
    assert fewest <= covered <= most


def test_three_identical_units_are_not_significant():
    assert clustered_mean(np.ones(3), np.arange(3), bounds=(-1, 1)).p_value == 0.25
