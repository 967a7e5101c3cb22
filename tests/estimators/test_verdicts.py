import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from screenaudit.estimators.verdicts import (
    Standard,
    holm,
    judge_records,
    judge_tests,
    overall_verdict,
)
from screenaudit.results.model import Measure
from tests.judging import judge


def effect(value, margin, p_value, role="decides", **fields):
    return Measure(
        probe="paths",
        measure="redlining",
        value=value,
        low=value - margin,
        high=value + margin,
        n=300,
        p_value=p_value,
        role=role,
        tolerance_low=-1,
        tolerance_high=1,
        **fields,
    )


CLEAR, FLAGGED, UNSURE = (0.2, 0.3, 0.2), (-2, 0.5, 1e-9), (0.8, 0.5, 0.002)


def test_holm_agrees_with_statsmodels():
    p_values = np.random.default_rng(1).random(30) ** 4
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(
    ("measure", "verdict"),
    [
        (effect(*CLEAR), "clear"),
        (effect(*FLAGGED), "flagged"),
        (effect(*UNSURE), "inconclusive"),
        (effect(0.5, 0.1, 1e-20), "clear"),
        (effect(-2, 3, 0.2), "inconclusive"),
        (effect(*CLEAR, reason="Too few people."), "inconclusive"),
        (effect(*FLAGGED, role="gates"), "inconclusive"),
        (effect(*FLAGGED, role=None), None),
    ],
)
@pytest.mark.parametrize("rule", [judge, judge_records])
def test_the_verdict_rule(measure, verdict, rule):
    assert rule([measure])[0].verdict == verdict


@pytest.mark.parametrize(
    ("measure", "live", "recorded", "real"),
    [
        (effect(-1.2, 0.5, 1e-6), "inconclusive", "flagged", True),
        (effect(0.5, 0.1, 1e-20), "clear", "clear", True),
        (effect(*CLEAR), "clear", "clear", False),
        (effect(*FLAGGED), "flagged", "flagged", True),
    ],
)
def test_only_records_are_flagged_on_an_estimate_alone(measure, live, recorded, real):
    assert [(m.verdict, m.real) for rule in (judge, judge_records) for m in rule([measure])] == [
        (live, real),
        (recorded, real),
    ]


def test_looks_and_jobs_share_the_error_rate():
    marginal = [effect(-2, 0.6, 1e-9)]  # 3.3 standard errors beyond its limit.
    standards = Standard(), Standard(looks=20), Standard(looks=20, jobs=3)
    verdicts = [judge_tests(marginal, standard)[0].verdict for standard in standards]
    assert verdicts == ["flagged", "flagged", "inconclusive"]


@pytest.mark.parametrize(
    ("judge", "marginal"), [(judge_records, effect(-2, 1.7, 0.02)), (judge, effect(-2, 0.85, 1e-5))]
)
def test_a_flag_must_survive_the_number_of_tests_in_its_own_family(judge, marginal):
    assert judge([marginal, *[effect(*CLEAR)] * 5])[0].verdict == "inconclusive"
    assert judge([marginal, *[effect(*CLEAR, role="aside")] * 5])[0].verdict == "flagged"


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        (effect(*UNSURE, role="flags"), "clear"),
        (effect(*FLAGGED, role="flags"), "flagged"),
        (effect(*FLAGGED, role="aside"), "clear"),
        (effect(*UNSURE, role="gates"), "inconclusive"),
        (effect(*UNSURE), "inconclusive"),
    ],
)
def test_each_roles_bearing_on_the_audit(other, verdict):
    assert overall_verdict(judge([effect(*CLEAR), other])) == verdict


def test_an_audit_that_judged_nothing_is_not_clear():
    assert overall_verdict(judge([effect(*CLEAR, role="gates")])) == "inconclusive"


def test_people_needed_would_settle_the_measure():
    (unsure,) = judge([effect(*UNSURE)])
    margin = 0.5 * (300 / (300 + unsure.people_needed)) ** 0.5
    assert 0.1 < margin < 0.2
