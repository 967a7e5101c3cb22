import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from screenaudit.causal.findings import split_findings
from screenaudit.errors import InputError
from screenaudit.estimators.observational import nuisances
from screenaudit.estimators.verdicts import judge_records, overall_verdict
from screenaudit.groups import ASIAN, BLACK, FEMALE, MALE, WHITE
from tests.causal.planted import Neighbourhoods, World, by_name, measure

TWO_COLUMNS = {"business": ["skill"], "proxies": ["postcode"], "context": []}


def near(effect, truth):
    """Within 3.5 standard errors."""
    return abs(effect.value - truth) <= 3.5 * (effect.high - effect.low) / 3.92


def assert_recovers(measures, truth, *, within):
    for name, effect in by_name(measures).items():
        assert near(effect, truth[name]), name
        assert effect.value == pytest.approx(truth[name], abs=within), name


def two_columns(score, n=4000, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random(n) < 0.5
    skill, postcode = rng.normal(-1.0 * x), rng.normal(1.0 * x)
    columns = {"skill": skill, "postcode": postcode, "outcome": score(skill, postcode, x)}
    return pd.DataFrame({"sex": np.where(x, FEMALE, MALE), **columns})


@pytest.mark.parametrize(
    "world", [World(), World(nonlinear=True), World(nonlinear=True, pass_fail=True)]
)
def test_recovers_a_truth_with_two_mediators_of_each_kind(world):
    within = 0.04 if world.pass_fail else 0.2
    assert_recovers(measure(world.frame(6000, seed=0)), world.truth(), within=within)


def test_the_paths_add_up_exactly_on_both_scales():
    measures = measure(World().frame(1000, seed=0))
    for scale in ("score", "pass"):
        v = {name: m.value for name, m in by_name(measures, scale).items()}
        assert v["indirect"] == pytest.approx(v["business"] + v["redlining"], abs=1e-12)
        assert v["total"] == pytest.approx(v["direct"] + v["indirect"], abs=1e-12)
        assert v["unjustified"] == pytest.approx(v["direct"] + v["redlining"], abs=1e-12)


@pytest.mark.parametrize("pass_fail", [False, True])
def test_intervals_cover_the_truth_and_are_no_wider_than_needed(pass_fail):
    world, runs = World(nonlinear=True, pass_fail=pass_fail), 40
    splits = [by_name(measure(world.frame(600, seed))) for seed in range(runs)]
    for name, truth in world.truth().items():
        effects = [split[name] for split in splits]
        assert sum(m.low <= truth <= m.high for m in effects) >= binom.ppf(0.001, runs, 0.95)
        errors = [(m.value - truth) / ((m.high - m.low) / 3.92) for m in effects]
        assert np.std(errors) > 0.6


def test_a_qualifications_only_screener_gets_no_redlining_though_proxies_follow_qualifications():
    frame = World(direct=0, proxy_weight=0, correlation=1.2).frame(12_000, seed=0)
    judged = judge_records(measure(frame))
    redlining = by_name(judged)["redlining"]
    assert near(redlining, 0) and abs(redlining.standardised) < 0.03
    # Counted first, the proxies would take the blame, so the data cannot clear them either.
    assert redlining.details["other_order_high"] < redlining.tolerance_low
    assert redlining.verdict == "inconclusive" and "counted first" in redlining.reason
    assert overall_verdict(judged) == "inconclusive"
    assert any("qualifications or to proxies" in f.title for f in split_findings(judged))


def test_a_fair_screener_is_clear_when_both_orders_are():
    frame = World(direct=0, proxy_weight=0, correlation=0).frame(16_000, seed=0)
    judged = judge_records(measure(frame))
    assert overall_verdict(judged) == "clear"
    assert [f.pattern for f in split_findings(judged)] == ["qualification-driven"]


@pytest.mark.parametrize("wrong", [["outcome"], ["propensity"], ["outcome", "propensity"]])
def test_stays_right_unless_both_kinds_of_model_are_wrong(monkeypatch, wrong):
    if "outcome" in wrong:
        flat = lambda comparison: np.zeros((comparison.rows.size, 2))  # noqa: E731
        monkeypatch.setattr(nuisances, "fit_outcome", lambda *_: flat)
        monkeypatch.setattr(
            nuisances.Ridge, "coefficients", lambda self, _: np.zeros(len(self._gram))
        )
    if "propensity" in wrong:
        monkeypatch.setattr(nuisances, "log_likelihood_ratio", lambda _, x, __: np.zeros(x.size))
    measures = measure(World().frame(12_000, seed=0))
    if len(wrong) == 1:
        assert_recovers(measures, World().truth(), within=0.2)
    else:
        assert by_name(measures)["direct"].value < World().truth()["direct"] - 0.8


def test_every_mediator_is_used_whatever_the_order_of_columns_and_rows():
    frame = two_columns(lambda skill, postcode, x: 2 * skill - 3 * postcode - x)
    frame["noise"] = np.random.default_rng(1).normal(size=len(frame))
    columns = TWO_COLUMNS | {"business": ["skill", "noise"]}
    measures = measure(frame, **columns)
    values = {name: m.value for name, m in by_name(measures).items()}
    truth = {"direct": -1, "business": -2, "redlining": -3, "total": -6}
    assert {name: values[name] for name in truth} == pytest.approx(truth, abs=0.3)
    assert values["direct"] == pytest.approx(-1, abs=0.02)

    shuffled = frame.sample(frac=1, random_state=0)[frame.columns[::-1]]
    assert measure(shuffled, **columns | {"business": ["noise", "skill"]}) == measures


def test_direct_and_indirect_are_not_swapped():
    judged = judge_records(measure(two_columns(lambda skill, *_: 4 * skill), **TWO_COLUMNS))
    effects = by_name(judged)
    assert effects["direct"].value == pytest.approx(0, abs=0.02)
    assert near(effects["indirect"], -4) and near(effects["business"], -4)
    assert not any(m.verdict == "flagged" for m in judged)


@pytest.mark.parametrize("postcodes", [(1.0, 2.0), ("1", "2")])
def test_groups_in_separate_postcodes_get_no_split(postcodes):
    frame = two_columns(lambda skill, _, x: skill - 2 * x, n=200)
    frame["postcode"] = np.where(frame.sex == MALE, *postcodes)
    judged = judge_records(measure(frame, **TWO_COLUMNS))
    effects = by_name(judged)
    assert near(effects.pop("total"), -3)
    for effect in effects.values():
        assert (effect.value, effect.details["clipped_count"]) == (None, 200)
        assert "cannot separate the direct path from the path through “postcode”" in effect.reason
    assert overall_verdict(judged) == "inconclusive"
    (finding,) = split_findings(judged)
    assert finding.level == "blocker" and "200 of 200" in finding.text


def test_groups_in_separate_jobs_get_no_total_either():
    frame = World().frame(400, seed=0)
    frame["site"] = frame.sex.map({MALE: "A", FEMALE: "B"})
    assert all(m.value is None and "context columns" in m.reason for m in measure(frame))


def test_a_penalty_on_hundreds_of_zip_codes_is_redlining_and_not_direct():
    world = Neighbourhoods(zips=400)
    assert_recovers(measure(world.frame(5000, seed=0)), world.truth(), within=0.15)


def test_zip_codes_too_rare_to_learn_never_flag_a_direct_effect():
    world = Neighbourhoods(zips=5000)
    effects = by_name(judge_records(measure(world.frame(5000, seed=0))))
    assert effects["direct"].high < 0 and effects["direct"].verdict == "inconclusive"
    assert "too rare" in effects["direct"].reason
    assert effects["unjustified"].verdict == "flagged"
    assert near(effects["unjustified"], world.truth()["unjustified"])


@pytest.mark.parametrize(
    ("empty", "absent", "same"),
    [("proxies", "redlining", "direct"), ("business", "business", "total")],
)
def test_a_path_with_no_column_has_no_figure(empty, absent, same):
    effects = by_name(measure(World().frame(600, seed=0), **{empty: []}))
    assert (effects[absent].value, effects[absent].role) == (None, None)
    assert "column was given" in effects[absent].reason
    assert effects["unjustified"].value == effects[same].value


def test_small_groups_blanks_and_stray_values_are_handled():
    frame = World().frame(3000, seed=0)
    frame["race"] = np.where(frame.sex == MALE, WHITE, BLACK)
    frame.loc[:9, "race"], frame.loc[10:29, "race"] = ASIAN, None
    frame.loc[30:59, "skill"], frame.loc[60:69, "outcome"] = np.nan, np.nan
    frame.loc[70, "area"], frame.loc[71, "site"], frame["empty"] = 99999, None, np.nan
    measures = measure(frame, attributes={"race": "race"}, context=["site", "empty"])
    assert {m.group for m in measures} == {BLACK, ASIAN}
    assert all(m.value is None and "one has 10" in m.reason for m in measures if m.group == ASIAN)
    black = by_name(measures, group=BLACK)
    assert black["total"].n == 2960
    assert near(black["redlining"], World().truth()["redlining"])


def test_a_qualification_that_is_often_blank_convicts_nobody():
    frame = two_columns(lambda skill, *_: skill)
    frame.loc[:1600, "skill"] = np.nan
    direct = by_name(judge_records(measure(frame, **TWO_COLUMNS | {"proxies": []})))["direct"]
    assert direct.high < direct.tolerance_low
    assert direct.verdict == "inconclusive" and "blank under “skill”" in direct.reason


def test_a_column_filled_in_only_for_those_hired_clears_nobody():
    frame = two_columns(lambda skill, _, x: 1.0 * (skill + 0.4 * x > 0))
    frame["skill"] = frame.skill.where(frame.outcome == 1)
    assert (
        overall_verdict(judge_records(measure(frame, **TWO_COLUMNS | {"proxies": []})))
        == "inconclusive"
    )


def test_jobs_with_unlike_scores_do_not_widen_the_tolerance():
    frame = two_columns(lambda skill, _, x: skill - 0.25 * x, n=2000)
    frame["site"] = ["A", "B"] * 1000
    frame["outcome"] += 8 * (frame.site == "B")
    judged = judge_records(measure(frame, business=["skill"], proxies=[], job="site"))
    unjustified = by_name(judged)["unjustified"]
    assert unjustified.tolerance_high == pytest.approx(0.1 * np.hypot(1, 1.25 / 2), rel=0.05)
    assert unjustified.verdict == "flagged"


@pytest.mark.parametrize(("passes", "words"), [(0, "same outcome"), (3, "Too few")])
def test_too_few_selections_give_no_figure(passes, words):
    frame = World().frame(400, seed=0).assign(outcome=1.0 * (np.arange(400) < passes))
    judged = judge_records(measure(frame))
    assert all(m.value is None and words in m.reason for m in judged)
    assert overall_verdict(judged) == "inconclusive"


def test_lower_is_better_keeps_the_units_and_turns_the_meaning():
    frame = World().frame(2000, seed=0)
    judged = judge_records(
        measure(frame.assign(outcome=-frame.outcome), cutoff=-1, lower_is_better=True)
    )
    score, passing = (by_name(judged, scale)["redlining"] for scale in ("score", "pass"))
    assert score.value > 0 > score.standardised
    assert passing.cutoff == -1 and near(passing, World(pass_fail=True).truth()["redlining"])
    assert passing.tolerance_low == pytest.approx(
        -0.2 * (frame.outcome[frame.sex == MALE] >= 1).mean()
    )
    assert all("worse" in f.title for f in split_findings(judged) if f.level == "flagged")


def test_a_large_group_is_subsampled_and_a_small_one_kept_whole(monkeypatch):
    monkeypatch.setattr("screenaudit.causal.table.MOST_IN_GROUP", 1500)
    frame = World().frame(3000, seed=0)
    details = measure(frame)[0].details
    assert (details["reference_n"], details["group_n"]) == (1500, (frame.sex == FEMALE).sum())


def test_a_column_with_two_roles_is_refused():
    with pytest.raises(InputError, match="'skill' has two roles"):
        measure(World().frame(100, seed=0), proxies=["skill"])
