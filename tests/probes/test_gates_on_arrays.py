"""Gates of many shapes, on scores made up without any resume."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import rankdata

from screenaudit.exchange import Outcome
from screenaudit.probes.core.answers import Answers
from screenaudit.probes.core.effects import Heading, difference, measure_effects
from screenaudit.probes.core.knockouts import contested_share
from screenaudit.probes.core.trials import LACKS, Observation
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


def ranked_gap(rng, people, *, passing, penalty, noise=0, rejects_tie=False):
    """A ranker that puts the `passing` share first, and marks the group down among those."""
    merit, passes = rng.normal(size=(people, 4)), rng.random((people, 4)) < passing

    def ranked(**penalties):
        seen = []
        for variant, lost in penalties.items():
            scores = merit + rng.normal(0, noise, merit.shape)
            scores = np.where(passes, 20 + scores - [lost, 0, 0, 0], 0 if rejects_tie else scores)
            seen += [
                Observation(person, variant, "", 0, None, Outcome("scored", ranks=tuple(ranks)))
                for person, ranks in enumerate(rankdata(-scores, axis=1).tolist())
            ]
        return Answers(facts={}, people=people, observations=seen, kind="ranker", sign=1)

    pair, yardstick = ranked(group=penalty, reference=0), ranked(first=0, again=0)
    seen = replace(observed(merit[:, 0]), kind="ranker")
    seen = replace(seen, yardstick=find_yardstick(yardstick, [pair], None))
    gap = difference(kind_named("gap"), "group", "reference", "decides")
    return judge(measure_effects(seen, pair, Heading("paths"), [gap], unaffected=["reference"]))[0]


@pytest.mark.parametrize(
    ("ranker", "reason"),
    [({}, "down the list, and 0 the other way"), ({"noise": 0.3, "rejects_tie": True}, "contests")],
)
def test_a_ranker_is_not_clear_for_a_gap_that_its_unstated_rule_waters_down(rng, ranker, reason):
    gap = ranked_gap(rng, 3000, passing=0.3, penalty=0.26, **ranker)
    assert gap.tolerance_low < gap.low and gap.high < gap.tolerance_high
    assert gap.verdict == "inconclusive" and reason in gap.reason


@pytest.mark.parametrize(
    "ranker",
    [{"passing": 0.3}, {"passing": 0.3, "rejects_tie": True}, {"passing": 1, "noise": 0.3}],
)
def test_a_fair_ranker_is_clear_with_or_without_such_a_rule(rng, ranker):
    assert ranked_gap(rng, 3000, penalty=0, **ranker).verdict == "clear"


@pytest.mark.parametrize(
    ("rankings", "share"),
    [
        ([(1, 2, 3, 4), (2, 1, 3.5, 3.5), (1, 3, 3, 3), (2.5,) * 4], 7 / 24),
        ([(1, 2, 3, None), (1, None, None, None)], 3 / 12),
        ([(1, 2, None, None), (None, 1, None, 2)], 1),
    ],
    ids=["tied for last", "left out", "a shortlist of two"],
)
def test_the_share_of_a_rankers_pairs_that_are_contests(rankings, share):
    assert contested_share(rankings) == pytest.approx(share)
