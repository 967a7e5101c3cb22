import itertools

import numpy as np
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from screenaudit.estimators import rates
from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.list_rates import gap_design_effect, rate_design_effect
from screenaudit.estimators.rates import Tally
from screenaudit.estimators.strata import stratify


@pytest.mark.parametrize(("n", "ours", "theirs"), [(40, 0.1, 0.3), (300, 0.4, 0.5), (25, 0.7, 0.8)])
def test_the_ratio_interval_covers_the_truth(n, ours, theirs):
    draws = np.random.default_rng(1).binomial([n, 2 * n], [ours, theirs], (2000, 2))
    found = [rates.ratio(Tally(int(a), n), Tally(int(b), 2 * n)) for a, b in draws]
    assert 0.93 <= np.mean([e.low <= ours / theirs <= e.high for e in found]) <= 0.97


def test_the_ratio_interval_holds_its_value_in_every_small_table():
    for ours, theirs in itertools.product(range(6), range(1, 4)):
        found = rates.ratio(Tally(ours, 5), Tally(theirs, 3))
        assert 0 <= found.low <= found.value < found.high < np.inf


def test_wilson_and_fisher_agree_with_statsmodels_and_scipy():
    rng = np.random.default_rng(0)
    tables = [np.reshape(cells, (2, 2)) for cells in itertools.product(range(4), repeat=4)]
    for _ in range(300):
        sizes = (10 ** rng.uniform(0, 6.5, 2)).astype(int)
        chances = 10 ** rng.uniform(-3, 0) * rng.choice([1, 1, 0.98, 0.5], 2)
        selected = rng.binomial(sizes, chances)
        tables.append(np.stack([selected, sizes - selected], axis=1))
    for table in (table for table in tables if table.sum(axis=1).all()):
        group, reference = (Tally(yes, yes + no) for yes, no in table.tolist())
        expected = fisher_exact(table).pvalue
        assert rates.fisher_p(group, reference) == pytest.approx(expected, rel=1e-5, abs=1e-290)
        found = rates.rate(group)
        wilson = proportion_confint(group.selected, group.people, method="wilson")
        assert (found.low, found.high) == pytest.approx(wilson, abs=1e-12)


def test_exactly_four_fifths_is_not_below_it():
    assert not rates.below_four_fifths(Tally(8, 100), Tally(10, 100))
    assert rates.below_four_fifths(Tally(7_999_999, 10**8), Tally(10, 100))


def test_flip_flop_needs_a_higher_rate_and_not_just_an_equal_one():
    assert rates.flip_flops(Tally(1, 10), Tally(3, 20))
    assert not rates.flip_flops(Tally(1, 10), Tally(3, 10))


def test_unknown_bounds_match_trying_every_assignment():
    group, reference = Tally(4, 20), Tally(9, 30)
    ratios = []
    for places in itertools.product(range(3), repeat=5):
        tallies = [group, reference, Tally(0, 0)]
        for place, selected in zip(places, (1, 1, 0, 0, 0), strict=True):
            tallies[place] += Tally(selected, 1)
        ratios.append(float(tallies[0].rate / tallies[1].rate))
    assert rates.unknown_bounds(group, reference, Tally(2, 5)) == (min(ratios), max(ratios))


def test_one_stratum_gives_the_plain_ratio_and_its_log_interval():
    found = stratify([(Tally(12, 40), Tally(48, 80))])
    table = Table2x2([[12, 28], [48, 32]])
    assert (found.ratio, found.low, found.high) == pytest.approx((0.5, *table.riskratio_confint()))


def test_the_stratified_interval_covers_a_common_ratio():
    rng = np.random.default_rng(2)
    sizes, chances = np.array([[200, 30], [20, 150], [60, 60]]), np.outer([0.1, 0.6, 0.3], [0.7, 1])
    covered = 0
    for _ in range(400):
        drawn = zip(rng.binomial(sizes, chances).tolist(), sizes.tolist(), strict=True)
        found = stratify([tuple(map(Tally, *stratum)) for stratum in drawn])
        covered += found.low <= 0.7 <= found.high
    assert 365 <= covered <= 393


def test_degenerate_strata_give_no_figure_rather_than_nan():
    apart = [(Tally(1, 5), Tally(0, 0)), (Tally(0, 0), Tally(2, 5))]
    assert isinstance(stratify(apart), NotEstimable)
    everyone = stratify([(Tally(5, 5), Tally(4, 4))] * 2)
    assert (everyone.ratio, everyone.low, everyone.p_value) == (1, None, None)


def test_head_to_head_lists_double_the_variance_of_the_gap():
    wins = np.arange(100) % 2
    group, rival = (np.stack([won, np.ones(100, int)], axis=1) for won in (wins, 1 - wins))
    assert gap_design_effect(group, rival) == pytest.approx(2)
    assert rate_design_effect(group) == pytest.approx(1)
    assert rate_design_effect(group * 3) == pytest.approx(3)
