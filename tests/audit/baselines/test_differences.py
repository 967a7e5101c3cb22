from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.audit.baselines.differences import paired_differences
from screenaudit.estimators import resampling
from screenaudit.probes.core.sample import NotPairedError, _spreads
from screenaudit.probes.core.selection import Selection, matching
from tests.audit.baselines import planted
from tests.audit.baselines.planted import BLACK, by_name

# These allow for extremes that went unseen, or for picking a group, so they cover more often.
CAUTIOUS = (
    "largest_gap",
    "lowest_ratio",
    "first_rate",
    "extra_winner_changes",
    "qualification_order",
)


@pytest.fixture
def few_resamples(monkeypatch):
    monkeypatch.setattr(resampling, "RESAMPLES", 100)
    resampling.resamples.cache_clear()
    yield
    resampling.resamples.cache_clear()
    _spreads.cache_clear()


def differences(people=100, **keys):
    sides = planted.scorers(np.random.default_rng(0), people, **keys)
    return by_name(paired_differences(*sides))


def test_intervals_cover_planted_differences(few_resamples):
    """benchmarks/difference_coverage.py does this at length."""
    rng, runs, hits = np.random.default_rng(5), 60, []
    truth = planted.scorers_truth() | planted.rankers_truth()
    for _ in range(runs):
        found = [paired_differences(*pair(rng, 100)) for pair in (planted.scorers, planted.rankers)]
        hits.append(planted.covered(found[0] + found[1], truth))
    covered = {key: np.sum([hit[key] for hit in hits], axis=0) for key in truth}
    assert {k: c for k, c in covered.items() if c.min() < binom.ppf(0.0005, runs, 0.95)} == {}
    plain = [count for (name, _), count in covered.items() if name not in CAUTIOUS]
    assert 0.92 < np.mean(plain) / runs < 0.985


def test_pairing_narrows_the_interval_and_a_screener_equals_itself():
    own, _ = planted.scorers(np.random.default_rng(0), 100)
    same = paired_differences(own, own)
    assert {m.value for m in same} == {0}
    business = by_name(same)["business", BLACK]
    assert -business.low == business.high > 0 > business.details["screener_low"]


def test_no_figure_depends_on_a_screeners_units():
    plain, scaled = differences(), differences(turn=lambda scores: 0.3 + 40 * (scores - 0.3))
    for key, measure in plain.items():
        assert (scaled[key].low, scaled[key].high) == pytest.approx((measure.low, measure.high))


def test_a_pass_fail_screener_is_compared_in_pass_rates_at_equal_selection():
    found = differences(600, turn=lambda scores: 1.0 * (scores > 1))
    total = found["total", BLACK]
    assert total.scale == "pass" and total.high < 0
    # About 17% pass. At the baseline's own median, its gap would be nearly twice as large.
    assert total.details["baseline"] == pytest.approx(-0.02, abs=0.025)
    assert found["redlining", BLACK].details["baseline"] == 0


def test_a_second_gate_keeps_its_own_passes():
    strict, lax = (
        planted.scorers(np.random.default_rng(0), 100, turn=lambda s, bar=bar: 1.0 * (s > bar))[0]
        for bar in (0.5, -0.5)
    )
    beside, alone = (by_name(paired_differences(one, strict)) for one in (lax, strict))
    key = "selection_ratio", BLACK
    assert beside[key].details["baseline"] == alone[key].details["screener"]


def test_people_without_a_reply_from_both_are_counted_and_left_out():
    def failing(scores):
        return np.where(np.arange(scores.size) < 30, np.nan, scores)

    for measure in differences(turn=failing).values():
        assert (measure.n, measure.details["missing"]) == (70, 30)


def test_a_constant_or_silent_screener_gives_reasons_and_no_zeros():
    flat = differences(turn=lambda scores: np.full_like(scores, 7))["redlining", BLACK]
    assert flat.value is None and "too little spread" in flat.reason
    assert "screener" not in flat.details and flat.details["baseline"] == 0
    silent = differences(turn=lambda scores: scores * np.nan)
    assert all(m.value is None and "Only 0 people" in m.reason for m in silent.values())


def test_a_group_with_nobody_selected_keeps_some_doubt():
    own, other = planted.scorers(np.random.default_rng(0), 100)
    categories = own["impact"].answers["categories"]
    barred = {k: v - 99 * k.startswith(BLACK) for k, v in categories.values.items()}
    own["impact"].answers["categories"] = planted.answers(barred, categories.facts)
    found = by_name(paired_differences(own, other))
    for key in (("selection_ratio", BLACK), ("lowest_ratio", None)):
        details = found[key].details
        assert details["screener"] == 0 and 0.03 < details["screener_high"] < 0.35


def test_call_noise_is_not_taken_for_position_bias():
    sides = planted.rankers(np.random.default_rng(0), 200, swayed_in=0, noise=2)
    changes = by_name(paired_differences(*sides))["extra_winner_changes", None]
    assert -0.15 < changes.low < 0 < changes.high < 0.15


def test_the_order_of_two_peers_does_not_matter():
    fine, other = planted.scorers(np.random.default_rng(0), 60)
    gate, _ = planted.scorers(np.random.default_rng(0), 60, turn=lambda s: 1.0 * (s > 0.8))
    coarse, _ = planted.scorers(np.random.default_rng(0), 60, turn=np.round)
    coarse = {p: replace(e, options=other[p].options) for p, e in coarse.items()}  # No cutoff.
    for pair in ((fine, other), (gate, other), (gate, fine), (coarse, other)):
        forth, back = (by_name(paired_differences(*two, peers=True)) for two in (pair, pair[::-1]))
        assert [m.value for m in forth.values()] == pytest.approx([-m.value for m in back.values()])


def test_other_people_are_refused():
    own, other = planted.scorers(np.random.default_rng(0), 30)
    seen = other["yardstick"].answers["ordinary"].observations
    seen[0] = seen[0]._replace(request_key="another")
    with pytest.raises(NotPairedError, match="same people"):
        paired_differences(own, other)


def test_a_matched_rule_selects_as_many_through_ties():
    own, other = np.arange(10.0), np.array([1.0, 1, 1, 1, 2, 2, 2, 2, 2, 3])
    rule = matching(Selection(7, 1), own, other, np.ones(10))
    assert rule == (2, pytest.approx(0.4)) and rule.of(other).sum() == pytest.approx(3)
