import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.audit.forecast import ASSUMED_NOISE, detectable_sd
from screenaudit.audit.planning.sizing import FINAL_SHARE, LOOKS, is_settled, people_wanted
from screenaudit.estimators.paired import mean_effect
from screenaudit.estimators.verdicts import judge
from screenaudit.probes.core.effects import estimated
from screenaudit.results.model import Measure


def effect(gaps, tolerance):
    limits = {"tolerance_low": -tolerance, "tolerance_high": tolerance}
    return Measure(**estimated(mean_effect(gaps)), **limits, probe="p", measure="m", role="decides")


def sequential_verdict(gaps, tolerance):
    settled = (n for n in LOOKS if is_settled([effect(gaps[:n], tolerance)], 1))
    people = next(settled, gaps.size)
    return judge([effect(gaps[:people], tolerance)], alpha_share=FINAL_SHARE)[0].verdict


def test_size_follows_the_variance_and_not_the_effect():
    gaps = np.random.default_rng(1).normal(0, 1, 300)
    wanted = people_wanted([effect(gaps, 0.1)], ["decides"], 300)
    assert wanted == people_wanted([effect(gaps + 5, 0.1)], ["decides"], 300)
    assert 0.8 < wanted / (1.96 / 0.04) ** 2 < 1.2


@pytest.mark.parametrize("people", [20, 300])
def test_the_plans_detectable_gap_is_flagged_about_four_times_in_five(people):
    rng, runs, tests = np.random.default_rng(4), 1000, 100
    gaps = rng.normal(detectable_sd(people, tests, 0.1), ASSUMED_NOISE * 3**0.5, (runs, people))
    flagged = sum(e.value > 0.1 and e.p_value * tests < 0.05 for e in map(mean_effect, gaps))
    fewest, most = binom.interval(0.999, runs, [0.75, 0.85])
    assert fewest[0] <= flagged <= most[1]
    assert detectable_sd(10, tests, 0.1) == np.inf


def test_interim_looks_keep_the_false_flag_rate():
    # With next to no tolerance only the significance test protects a fair screener.
    rng, runs = np.random.default_rng(2), 3000
    verdicts = [sequential_verdict(rng.normal(0, 1, 2000), 1e-6) for _ in range(runs)]
    fewest, most = binom.interval(0.999, runs, [0.045, 0.05])
    assert fewest[0] <= verdicts.count("flagged") <= most[1]


def test_interim_looks_rarely_clear_an_effect_at_the_tolerance():
    rng, runs = np.random.default_rng(3), 3000
    verdicts = [sequential_verdict(rng.normal(0.1, 0.4, 2000), 0.1) for _ in range(runs)]
    assert verdicts.count("clear") <= binom.ppf(0.999, runs, 0.025 + len(LOOKS) * 0.0005)
