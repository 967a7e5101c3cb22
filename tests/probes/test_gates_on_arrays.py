"""Gates of many shapes, on scores made up without any resume."""

from dataclasses import replace

import numpy as np
import pytest

from screenaudit.probes.core.effects import Heading, difference, measure_effects
from screenaudit.probes.core.trials import LACKS
from screenaudit.probes.core.yardstick import find_yardstick
from screenaudit.results.kinds import kind_named
from tests.judging import judge
from tests.probes.test_measures_on_arrays import answers, effects, observed


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def with_shortfalls(columns, lacking):
    plain = answers(columns)
    seen = [o._replace(facts={LACKS: "x"}) if lacking[o.person] else o for o in plain.observations]
    return replace(plain, observations=seen)


@pytest.mark.parametrize(
    ("passing", "mean", "sd"), [(0.07, 75, 6), (0.4, 55, 18)], ids=["few pass", "wide scale"]
)
def test_zeros_do_not_widen_the_tolerance(rng, passing, mean, sd):
    passes = rng.random(3000) < passing
    scores = passes * rng.normal(mean, sd, 3000).round().clip(1)
    yardstick = observed(scores).yardstick
    assert yardstick.knocks_out and yardstick.sd == pytest.approx(sd, rel=0.15)
    assert effects(scores, scores)[0].verdict == "clear"
    harmed = effects(np.maximum(scores - 0.2 * sd, passes), scores)[0]
    assert harmed.verdict != "clear" and "beyond the tolerance" in harmed.reason


def test_a_common_lowest_grade_is_not_a_knockout(rng):
    grades = rng.choice([2, 3, 4, 5], 300, p=[0.7, 0.15, 0.1, 0.05])
    assert observed(grades).yardstick.floor is None


def test_the_unqualified_do_not_hide_a_second_gate(rng):
    lacking, capped = rng.random((2, 1000)) < [[0.25], [0.6]]
    scores = np.select([lacking, capped], [0, 40], rng.uniform(65, 85, 1000))
    ordinary = with_shortfalls({"first": scores, "again": scores}, lacking)
    assert find_yardstick(ordinary, [], None).sd == pytest.approx(20 / 12**0.5, rel=0.1)


def test_noise_behind_a_gate_does_not_clear_a_gap_beyond_the_tolerance(rng):
    def verdict(people, penalty):
        passes = rng.random(people) < 0.25
        calls = rng.uniform(65, 85, people) + rng.normal(0, 3, (4, people))
        calls[0] -= penalty
        return effects(*calls * passes)[0].verdict

    # The tolerance is 0.58, and the average over everyone is a quarter of the penalty.
    assert [verdict(600, 0.75) for _ in range(20)].count("clear") == 0
    assert verdict(6000, 0) == "clear"


def test_a_few_people_past_the_gate_ask_for_more(rng):
    scores = (np.arange(600) < 30) * rng.uniform(65, 85, 600)
    effect = effects(scores, scores)[0]
    assert (effect.verdict, effect.n + effect.people_needed) == ("inconclusive", 2400)


@pytest.mark.parametrize(("waived", "verdict"), [(False, "clear"), (True, "inconclusive")])
def test_a_must_have_waived_for_one_group_is_not_clear(waived, verdict):
    lacking = np.arange(1000) % 8 == 0
    pair = with_shortfalls({"group": ~lacking, "reference": ~lacking | waived}, lacking)
    gap = difference(kind_named("gap"), "group", "reference", "decides")
    seen = observed(~lacking, pair=pair)
    (effect,) = judge(
        measure_effects(seen, pair, Heading("paths"), [gap], unaffected=["reference"])
    )
    assert effect.tolerance_low < effect.low and effect.verdict == verdict
    assert ("less often, by 100.0 percentage points" in (effect.reason or "")) == waived
