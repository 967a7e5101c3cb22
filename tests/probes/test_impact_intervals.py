import numpy as np

from screenaudit.groups import BY_KEY
from screenaudit.probes.impact.probe import IMPACT
from screenaudit.probes.impact.selection import CATEGORIES
from tests.probes.test_measures_on_arrays import answers, observed

CELLS = BY_KEY["sex_race"].groups


def ratios(scores):
    cells = answers(dict(zip(CELLS, scores, strict=True)), shares=dict.fromkeys(CELLS, 1 / 14))
    measured = IMPACT.measure(observed(scores[0], cutoff=0, **{CATEGORIES: cells}))
    found = measured.measures[CATEGORIES]
    return [m for m in found if (m.measure, m.attribute) == ("ratio", "sex_race") and m.high]


def test_equal_groups_are_not_shown_as_surely_behind_the_luckiest():
    rng = np.random.default_rng(1)
    audits = [ratios(rng.normal(0, 1, 200) + rng.normal(0, 0.3, (14, 200))) for _ in range(80)]
    # Plain intervals miss 1 about a fifth of the time here.
    assert np.mean([m.high < 1 for found in audits for m in found]) < 0.05


def test_a_group_far_ahead_of_the_rest_costs_the_intervals_nothing():
    scores = np.random.default_rng(1).normal(0, 1, (14, 2000))
    scores[0] += 1
    for m in ratios(scores):
        assert m.reference == CELLS[0]
        assert 0.95 < (m.high - m.value) / (m.value - m.low) < 1.1
