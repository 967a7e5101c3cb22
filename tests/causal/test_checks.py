import numpy as np
import pandas as pd
import pytest

from screenaudit.causal.findings import split_findings
from screenaudit.causal.split import split_effects
from screenaudit.estimators.observational import paths, refute
from screenaudit.estimators.verdicts import judge_records
from screenaudit.groups import FEMALE, MALE
from screenaudit.results.model import Limits
from tests.causal.planted import COLUMNS, Neighbourhoods, World


def split(frame, **columns):
    return split_effects(frame, **COLUMNS | columns, limits=Limits())


def checks(found):
    return {m.measure: m for m in found.measures if m.probe != "paths"}


def failed(found):
    return {name for name, m in checks(found).items() if m.details.get("passed") is False}


def test_the_graph_adjusts_for_the_background_and_for_no_mediator():
    assert refute.identify_total().get_adjustment_set() == ["background"]


def test_a_sound_split_passes_and_names_who_is_affected_most():
    frame = World().frame(3000, seed=0)
    frame["outcome"] -= 2 * ((frame.sex == FEMALE) & (frame.site == "C"))
    frame["area"] = frame.area.round().map("place {:.0f}".format)
    found = split(frame.assign(name="Secret Name"))
    named = checks(found)
    assert not failed(found) and len(named) == 5
    second = named["econml_total"]
    assert second.low < World().truth()["total"] - 2 / 3 < second.high
    assert named["most_affected"].details["subgroup"] == "site is C"
    findings = split_findings(judge_records(found.measures))
    assert any(finding.title.endswith("largest where site is C") for finding in findings)
    assert not any(word in repr((found, findings)) for word in ("Secret", "place "))


def test_a_biased_estimator_fails_the_placebo_and_the_second_opinion(monkeypatch):
    honest = paths.mean_of_scores
    monkeypatch.setattr(paths, "mean_of_scores", lambda scores: honest(scores + 1))
    found = split(World().frame(1000, seed=0))
    assert failed(found) >= {"placebo", "econml_total"}
    assert all(m.reason for m in found.measures if m.role)
    assert any("failed a check" in f.title for f in split_findings(judge_records(found.measures)))


def test_an_unstable_estimator_fails_the_random_common_cause(monkeypatch):
    honest = refute.adjusted_gap
    monkeypatch.setattr(refute, "adjusted_gap", lambda y, x, z: honest(y, x, z) * len(z))
    assert failed(split(World().frame(1000, seed=0))) == {"random_common_cause"}


def test_a_gap_left_by_a_missing_qualification_is_called_fragile():
    rng = np.random.default_rng(0)
    x = rng.random(3000) < 0.5
    skill, hidden = rng.normal(-0.8 * x), rng.normal(-0.4 * x)
    outcome = skill + hidden + rng.normal(size=x.size)
    frame = pd.DataFrame({"sex": np.where(x, FEMALE, MALE), "skill": skill, "outcome": outcome})
    found = split(frame, business=["skill"], proxies=[], context=[])
    assert failed(found) == {"confounder_strength"}
    strength = checks(found)["confounder_strength"]
    assert strength.details["benchmark"] == "skill"

    # Cinelli and Hazlett's formula, from a regression done apart.
    design = np.column_stack([np.ones(x.size), x, skill])
    slopes, (squares,), *_ = np.linalg.lstsq(design, outcome)
    t = slopes[1] / np.sqrt(squares / 2997 * np.linalg.inv(design.T @ design)[1, 1])
    f = (abs(t) - 1.961) / np.sqrt(2997)
    assert strength.value == pytest.approx((np.sqrt(f**4 + 4 * f**2) - f**2) / 2, rel=0.01)
    titles = [finding.title for finding in split_findings(judge_records(found.measures))]
    assert "A missing qualification could explain the gap for women" in titles


@pytest.mark.parametrize("change", [{"sex": MALE}, {"sex": None}, {"outcome": np.nan}])
def test_nothing_to_compare_is_a_warning(change):
    found = split(World().frame(100, seed=0).assign(**change))
    assert found.measures == [] and "no two groups" in found.warnings[0]


def test_hundreds_of_jobs_are_held_fixed_by_both_estimators():
    frame = Neighbourhoods(zips=200).frame(4000, seed=0)
    found = split(frame, business=["skill"], proxies=[], context=["area"])
    assert not failed(found)
    for total in (found.measures[0], checks(found)["econml_total"]):
        assert total.value == pytest.approx(-0.5, abs=0.2)
