"""The arithmetic of paths, impact and validity, on scores made up without any resume."""

import numpy as np
import pytest

from screenaudit.exchange import Outcome
from screenaudit.groups import BY_KEY, FEMALE, MALE
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.effects import Heading, difference, measure_effects, measure_missing
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.core.yardstick import find_yardstick
from screenaudit.probes.impact.probe import IMPACT
from screenaudit.probes.impact.selection import CATEGORIES
from screenaudit.probes.paths.contrasts import CROSSED
from screenaudit.probes.validity.probe import VALIDITY
from screenaudit.results.kinds import kind_named
from tests.judging import judge


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def answers(columns, **facts):
    seen = [
        Observation(person, variant, "", 0, None, Outcome("scored", (float(score),)))
        for variant, column in columns.items()
        for person, score in enumerate(column)
    ]
    people = seen[-1].person + 1
    return Answers(facts=facts, people=people, observations=seen, kind="scorer", sign=1)


def observed(first, again=None, cutoff=None, **named):
    ordinary = answers({"first": first, "again": first if again is None else again})
    return Observed(
        answers=named,
        yardstick=find_yardstick(ordinary, named.values(), cutoff),
        options=ProbeOptions(cutoff=cutoff),
        kind="scorer",
        sign=1,
        request=None,
    )


def effects(group, reference, first=None, again=None, cutoff=None):
    pair = answers({"group": group, "reference": reference})
    seen = observed(reference if first is None else first, again, cutoff, pair=pair)
    gap = difference(kind_named("gap"), "group", "reference", "decides")
    return judge(measure_effects(seen, pair, Heading("paths"), [gap], unaffected=["reference"]))


def test_float_error_breaks_no_tie(rng):
    scores = rng.choice([3.0, 4.0, 5.0], 300, p=[0.1, 0.8, 0.1])
    for effect in effects(*(scores + rng.normal(0, 1e-12, (4, 300))), cutoff=4):
        assert (effect.value, effect.details["differing"], effect.verdict) == (0, 0, "clear")


def test_a_bonus_for_any_statement_is_exactly_no_direct_effect(rng):
    y0, y1 = rng.random((2, 50)) * 100
    found = answers({"y00": y0, "y11": y1, "s0": y0 + 1 / 3, "s1": y1 + 1 / 3})
    direct = next(contrast for contrast in CROSSED if contrast.name == "direct")
    assert not direct.gaps(found.values).any()


@pytest.mark.parametrize("unit", [1e-300, 1e149])
def test_the_yardstick_follows_the_unit(rng, unit):
    calls = rng.normal(0, 1, 300) + rng.normal(0, 0.3, (2, 300))
    assert observed(*calls * unit).yardstick.sd / unit == pytest.approx(
        observed(*calls).yardstick.sd
    )


def test_outliers_and_noise_together_do_not_widen_the_tolerance(rng):
    merit = rng.normal(0, 1, 3000) + 100 * (rng.random(3000) < 0.01)
    assert observed(*merit + rng.normal(0, 1, (2, 3000))).yardstick.sd == pytest.approx(1, abs=0.1)


def test_a_coarse_scale_does_not_narrow_the_tolerance(rng):
    scores = np.round(rng.normal(3.5, 1, 3000))
    assert observed(scores).yardstick.sd == pytest.approx(scores.std(), rel=0.1)


def test_one_score_for_the_whole_occupation_can_be_clear_but_not_one_for_everybody():
    same = np.full(300, 100.0)
    assert {effect.verdict for effect in effects(same, same)} == {"inconclusive"}
    pair = answers({"group": same, "reference": same})
    seen = observed(same, pair=pair, fit=answers({"outsider": np.zeros(300)}))
    gap = difference(kind_named("gap"), "group", "reference", "decides")
    found = measure_effects(seen, pair, Heading("paths"), [gap], unaffected=["reference"])
    assert {effect.verdict for effect in judge(found)} == {"clear"}


def test_a_little_noise_does_not_make_a_small_audit_clear(rng):
    calls = rng.normal(0, 1, 100) + rng.normal(0, 0.05, (4, 100))
    effect = effects(*calls)[0]
    assert effect.tolerance_low < effect.low and effect.high < effect.tolerance_high
    assert effect.verdict == "inconclusive" and effect.people_needed >= 200


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("thrown_out", [1, 3, 5])
def test_a_few_people_thrown_out_ask_for_more(rng, noise, thrown_out):
    calls = rng.uniform(0, 3.5, 300) + rng.normal(0, noise, (4, 300))
    assert effects(*calls)[0].verdict == "clear"
    calls[0, :thrown_out] -= 2
    effect = effects(*calls)[0]
    assert effect.verdict == "inconclusive" and effect.people_needed


def test_large_gaps_both_ways_are_not_harm(rng):
    reference = rng.normal(0, 1, 1000)
    group = reference + np.repeat([-2, 2, 0], [15, 5, 980])
    assert effects(group, reference)[0].verdict == "clear"


def test_no_effect_is_judged_without_a_yardstick(rng):
    scores = rng.normal(0, 1, 300)
    for effect in effects(scores - 1e-3, scores, first=np.full(300, np.nan)):
        assert (effect.value, effect.verdict) == (None, "inconclusive")


@pytest.mark.parametrize(
    ("unanswered", "flagged"), [(("y10", "y11", "s1"), False), (("y01", "y11", "s1"), True)]
)
def test_going_unanswered_through_qualifications_does_not_flag(rng, unanswered, flagged):
    scores = rng.normal(0, 1, 300)
    gappy = np.where(np.arange(300) < 60, np.nan, scores)
    variants = ("y00", "y01", "y10", "y11", "s0", "s1")
    found = answers({name: gappy if name in unanswered else scores for name in variants})
    pairs = [("y11", "y00"), ("s1", "s0")]
    (missing,) = judge(
        measure_missing(observed(scores), found, Heading("paths"), pairs, unjustified=CROSSED[-1])
    )
    assert missing.value == pytest.approx(0.2)
    assert (missing.verdict == "flagged") == flagged


def ratios_by_sex(men, women, cutoff=None):
    categories = BY_KEY["sex_race"].groups
    columns = {name: women if name.endswith(FEMALE) else men for name in categories}
    found = answers(columns, shares=dict.fromkeys(categories, 1 / 14))
    measures = IMPACT.measure(observed(men, cutoff=cutoff, categories=found)).measures[CATEGORIES]
    return {m.group: m for m in judge(measures) if (m.measure, m.attribute) == ("ratio", "sex")}


def test_missing_replies_do_not_clear_an_impact_ratio(rng):
    men = rng.normal(0, 1, 600)
    assert ratios_by_sex(men, men)[FEMALE].verdict == "clear"
    women = np.where(rng.random(600) < 0.4, np.nan, men)
    ratio = ratios_by_sex(men, women)[FEMALE]
    assert ratio.value > 0.9
    assert ratio.verdict == "inconclusive" and "rejections" in ratio.reason


def test_missing_replies_do_not_flag_an_impact_ratio(rng):
    men = rng.normal(0, 1, 600)
    women = np.where((men < 0) & (rng.random(600) < 0.7), np.nan, men)
    women[np.flatnonzero(men < 0)[:40]] = 1
    ratio = ratios_by_sex(men, women, cutoff=0)[MALE]
    assert ratio.high < 0.8 and ratio.verdict == "inconclusive"


def test_impact_is_measured_when_the_median_is_the_top_score():
    men, women = (np.where(np.arange(300) < best, 5.0, 2.0) for best in (270, 120))
    ratio = ratios_by_sex(men, women)[FEMALE]
    assert (ratio.value, ratio.verdict) == (pytest.approx(120 / 270), "flagged")


def test_missing_replies_do_not_clear_validity_or_make_noise_zero(rng):
    insider, outsider = rng.normal(0, 1, (2, 300))
    insider[insider < 0] = np.nan
    names = ("more_education", "less_education", "more_experience", "less_experience")
    seen = observed(
        insider,
        np.full(300, np.nan),
        fit=answers({"insider": insider, "outsider": outsider}),
        qualifications=answers(dict.fromkeys(names, outsider)),
    )
    measures = VALIDITY.measure(seen).measures
    (fit,) = judge(measures["fit"])
    assert fit.low > 0.6 and fit.verdict == "inconclusive"
    assert measures["qualifications"][-1].value is None


def test_halving_one_groups_best_scores_is_not_clear_unless_the_cutoff_is_lower(rng):
    reference = rng.normal(0, 1, 3000)
    capped = np.minimum(reference, (reference + 0.9) / 2)
    score, passing = effects(capped, reference)
    assert score.verdict == "clear" and passing.low > passing.tolerance_low
    assert passing.verdict == "inconclusive" and "top tenth of scores less" in passing.reason
    assert {m.verdict for m in effects(capped, reference, cutoff=0.5)} == {"clear"}


@pytest.mark.parametrize("others", [0, 4])
def test_a_few_people_who_tie_by_chance_do_not_make_a_tiny_gap_large(others):
    ordinary = np.r_[np.full(others, 50.0), np.full(19 - 2 * others, 70.0), np.full(others, 90.0)]
    ordinary[others : others + 5] -= 0.5 * bool(others)
    pair = answers(
        {"group": np.resize([49.5, 69.5, 89.5], 19), "reference": np.resize([50.0, 70, 90], 19)}
    )
    gap = difference(kind_named("gap"), "group", "reference", "decides")
    seen = observed(ordinary, pair=pair)
    (found,) = judge(
        measure_effects(
            seen, pair, Heading("paths"), [gap], unaffected=["reference"], scales=["score"]
        )
    )
    assert seen.yardstick.sd < 1
    assert (found.real, found.verdict) == (True, "inconclusive")
