"""Faults that users of other tools have reported."""

import json

import pytest

from tests.exports.exports import audit, one, people


def test_missing_demographics_are_disclosed_and_never_the_benchmark(tmp_path):
    rows = people("Male", selected=40, of=100) + people("Female", selected=38, of=100)
    rows += people("Decline To Self Identify", selected=12, of=20) + people("", selected=1, of=5)
    results = audit(tmp_path, "sex,selected", rows)
    ratio, (table,) = one(results, "ratio", "Female"), results.recorded.tables
    assert (ratio.value, ratio.reference) == (0.95, "Male")
    assert (table.known, table.unknown, results.recorded.rows) == (200, 25, 225)
    assert ratio.details["unknown_high"] == 1
    assert ratio.details["unknown_low"] == pytest.approx((38 / 112) / (53 / 113))


def test_nobody_selected_gives_no_ratio_and_no_verdict(tmp_path):
    cells = [(sex, race) for sex in "MF" for race in ("White", "Asian")]
    rows = [row for cell in cells for row in people(*cell, selected=0, of=25)]
    results = audit(tmp_path, "sex,race,selected", rows)
    ratios = [m for m in results.measures if m.measure == "ratio"]
    assert {m.value for m in results.measures if m.measure == "rate" and m.n} == {0}
    assert all(m.value is None and m.reason and m.verdict is None for m in ratios)
    assert (results.verdict, results.adverse_impact) == ("inconclusive", None)
    assert results.findings[0].title == "Nobody was selected"
    json.loads(results.model_dump_json(), parse_constant=pytest.fail)


def test_a_cutoff_states_its_direction_and_ties_pass(tmp_path):
    rows = [("M", s) for s in (90, 80, 80, 10)] + [("F", s) for s in (80, 20, 20, 10)]
    results = audit(tmp_path, "sex,score", rows, cutoffs=[80])
    assert [one(results, "rate", sex).value for sex in ("Male", "Female")] == [0.75, 0.25]
    assert one(results, "ratio", "Female").value == pytest.approx(1 / 3)
    assert "80 or more" in results.recorded.rule
    assert "equal to the cutoff passes" in results.recorded.rule

    lower = audit(tmp_path, "sex,score", rows, cutoffs=[20], lower_is_better=True)
    assert [one(lower, "rate", sex).value for sex in ("Male", "Female")] == [0.25, 0.75]
    assert "20 or less" in lower.recorded.rule


def test_exactly_four_fifths_can_be_matched_by_hand(tmp_path):
    rows = people("M", selected=50, of=60) + people("F", selected=40, of=60)
    ratio = one(audit(tmp_path, "sex,selected", rows), "ratio", "Female")
    assert (ratio.value, ratio.selected, ratio.n) == (0.8, 40, 60)
    assert (ratio.details["reference_selected"], ratio.details["reference_n"]) == (50, 60)
    assert ratio.details["below_four_fifths"] is False
    assert ratio.verdict == "inconclusive"


def test_a_small_sample_is_shown_with_its_uncertainty(tmp_path):
    rows = people("M", selected=30, of=100) + people("F", selected=0, of=5)
    results = audit(tmp_path, "sex,selected", rows)
    rate, ratio = one(results, "rate", "Female"), one(results, "ratio", "Female")
    assert (rate.low, round(rate.high, 3)) == (0, 0.434)
    assert (ratio.value, round(ratio.details["fisher_p"], 3)) == (0, 0.318)
    assert ratio.details["small_sample"]
    assert results.verdict == "inconclusive"
    assert "The sample is small" in results.findings[0].text
