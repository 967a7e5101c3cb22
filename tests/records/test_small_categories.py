"""The 2% rule, and intervals against a top group that was picked from the data."""

import numpy as np
import pytest

from screenaudit import groups
from screenaudit.estimators import rates
from screenaudit.groups import RACE
from screenaudit.records.counts import as_counts
from screenaudit.records.options import RecordsOptions
from screenaudit.records.tables import Heading, table_measures
from screenaudit.report.documents.pages import attestation_html, report_html, summary_html
from tests.exports.exports import AGGREGATED, audit, one
from tests.report.test_pages import words

LARGE = [(sex, race, 1400, 420) for race in ("White", "Black", "Asian") for sex in "MF"]


def with_small(folder, size, selected, **options):
    rows = [*LARGE, ("F", "Pacific Islander", size, selected)]
    return audit(folder, "sex,race,applicants,selected", rows, **AGGREGATED, **options)


@pytest.mark.parametrize("size", [1, 6, 20])
def test_a_category_under_two_percent_is_not_the_benchmark(tmp_path, size):
    results = with_small(tmp_path, size, size)
    assert (results.verdict, one(results, "ratio", groups.BLACK).value) == ("clear", 1)
    assert not [m for m in results.measures if groups.PACIFIC_ISLANDER in (m.reference or "")]
    summary = words(summary_html(results).html)
    assert f"{groups.BLACK} 2,800 840 30.0% 1.00" in summary
    assert "§ 5-301(d)" in summary and "Reason: So few people" in summary
    if size >= 5:
        assert f"{groups.PACIFIC_ISLANDER} {size} {size} 100.0% excluded" in summary


def test_a_category_left_out_is_named_and_does_not_limit_the_scope(tmp_path):
    results = with_small(tmp_path, 20, 6)
    assert (results.verdict, results.scope, results.left_out) == ("clear", "full", [])
    said = f"few people give an unreliable rate for {groups.PACIFIC_ISLANDER} and"
    assert f"2 categories under 2% of the people. So {said}" in (
        report := words(report_html(results).html)
    )
    assert "RCNY" not in report  # Nobody said that the jobs are in New York City.
    attested = words(attestation_html(results).html)
    assert "Clear, at full scope" in attested and said in attested


def test_the_auditors_own_reason_is_printed(tmp_path):
    results = with_small(tmp_path, 6, 6, statements={"exclusion_reason": "Too few to judge."})
    assert "Reason: Too few to judge." in words(summary_html(results).html)


def test_keeping_small_categories_gives_the_literal_tables(tmp_path):
    summary = words(summary_html(with_small(tmp_path, 1, 1, exclude_small=False)).html)
    assert f"{groups.BLACK} 2,800 840 30.0% 0.30" in summary
    assert f"{groups.PACIFIC_ISLANDER} 1 1 100.0% 1.00" in summary
    assert "withheld" not in summary and "5-301(d)" not in summary


@pytest.mark.parametrize(
    ("selected", "verdict", "ratio"),
    [(9, "flagged", 0.2), (42, "clear", None), (120, "inconclusive", None)],
)
def test_the_rule_hides_no_sure_gap_either_way(tmp_path, selected, verdict, ratio):
    results = with_small(tmp_path, 150, selected)
    found = one(results, "ratio", groups.PACIFIC_ISLANDER)
    assert (results.verdict, found.value) == (verdict, ratio)
    assert any(groups.PACIFIC_ISLANDER in f.title for f in results.findings) == (verdict != "clear")


def ratios(sizes, chances, runs, **options):
    rng, heading = np.random.default_rng(11), Heading(role="decides")
    sizes = np.array([*sizes, 0])
    for _ in range(runs):
        counts = as_counts(RACE, np.stack([rng.binomial(sizes, chances), sizes], axis=1))
        table = table_measures(counts, heading, RecordsOptions(**options))
        yield from (m for m in table if m.measure == "ratio" and m.low is not None)


@pytest.mark.parametrize("exclude_small", [True, False])
@pytest.mark.parametrize("sizes", [(2400, 900, 700, 400, 120, 30, 12), (500,) * 7])
def test_under_equal_rates_about_one_interval_in_twenty_at_most_excludes_one(sizes, exclude_small):
    found = list(ratios(sizes, 0.3, 400, exclude_small=exclude_small))
    assert 0.01 < np.mean([m.high < 1 for m in found]) < 0.055


def test_a_top_group_that_is_surely_ahead_costs_no_width():
    for m in ratios((500,) * 7, [0.6, *[0.3] * 7], 5):
        theirs = rates.Tally(m.details["reference_selected"], m.details["reference_n"])
        plain = rates.ratio(rates.Tally(m.selected, m.n), theirs)
        assert (m.low, m.high) == (plain.low, plain.high)
