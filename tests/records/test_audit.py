import numpy as np
import pytest

from screenaudit import groups
from screenaudit.estimators.verdicts import judge_records, overall_verdict
from screenaudit.groups import RACE
from screenaudit.records.counts import as_counts
from screenaudit.records.options import RecordsOptions
from screenaudit.records.tables import Heading, pair_measures, table_measures
from tests.exports.exports import AGGREGATED, audit, one, people


def by_race(folder, rows, **options):
    return audit(folder, "race,applicants,selected", rows, **AGGREGATED, **options)


def by_job(folder, rows):
    return audit(folder, "job,sex,applicants,selected", rows, by="job", **AGGREGATED)


def titles(results):
    return [finding.title for finding in results.findings]


def test_empty_categories_do_not_stand_in_the_way_of_clear(tmp_path):
    results = by_race(tmp_path, [("White", 5000, 2000), ("Black", 2000, 780)])
    assert (results.verdict, results.adverse_impact, results.findings) == ("clear", False, [])
    assert one(results, "ratio", groups.ASIAN).value is None
    assert results.scope == "limited"


@pytest.mark.parametrize(
    ("decided", "undecided", "scope"), [(2, 0, "limited"), (10, 600, "limited"), (10, 5, "full")]
)
def test_few_people_or_few_outcomes_limit_the_scope(tmp_path, decided, undecided, scope):
    rows = [
        row
        for cell in (("M", "White"), ("M", "Asian"), ("F", "White"), ("F", "Asian"))
        for row in people(*cell, selected=1, of=decided) + [(*cell, "")] * undecided
    ]
    results = audit(tmp_path, "sex,race,selected", rows)
    assert (results.scope, bool(results.left_out)) == (scope, scope == "limited")


def test_a_flagged_gap_is_told_with_its_counts(tmp_path):
    results = by_race(tmp_path, [("White", 80, 48), ("Black", 40, 12)])
    (finding,) = results.findings
    assert (results.verdict, results.adverse_impact) == ("flagged", True)
    assert (finding.level, finding.group) == ("flagged", groups.BLACK)
    for words in ("12 of 40", "48 of 80", "0.50", "about 8 more"):
        assert words in finding.text
    assert not [m for m in results.measures if m.measure == "pair_ratio"]


def test_a_tiny_top_group_neither_hides_a_gap_nor_makes_one(tmp_path):
    rows = [("Pacific Islander", 2, 2), ("White", 5000, 2500), ("Black", 2000, 700)]
    results = by_race(tmp_path, rows, exclude_small=False)
    assert one(results, "ratio", groups.BLACK).reference == groups.PACIFIC_ISLANDER
    assert one(results, "ratio", groups.WHITE).verdict == "inconclusive"
    pair = one(results, "pair_ratio", groups.BLACK)
    assert (pair.reference, pair.value, pair.verdict) == (groups.WHITE, 0.7, "flagged")
    assert results.verdict == "flagged"


def test_equal_groups_are_seldom_flagged():
    rng, sizes = np.random.default_rng(3), np.array([300, 120, 100, 60, 4, 8, 25, 0])
    heading, options = Heading(role="decides"), RecordsOptions()
    flags = 0
    for _ in range(200):
        counts = as_counts(RACE, np.stack([rng.binomial(sizes, 0.2), sizes], axis=1))
        tests = [
            *table_measures(counts, heading, options),
            *pair_measures(counts, heading, options),
        ]
        flags += overall_verdict(judge_records(tests)) == "flagged"
    assert flags <= 10


def test_exclusion_is_for_under_two_percent_and_never_the_reference(tmp_path):
    rows = [("White", 961, 480), ("Asian", 20, 10), ("Black", 19, 19)]
    results = by_race(tmp_path, rows)
    assert [(e.group, e.people) for e in results.recorded.exclusions] == [(groups.BLACK, 19)]
    assert one(results, "rate", groups.BLACK).value == 1
    assert one(results, "ratio", groups.BLACK).value is None
    assert one(results, "ratio", groups.WHITE).reference == groups.ASIAN


def test_non_binary_people_stand_beside_the_table(tmp_path):
    rows = people("M", "White", selected=4, of=10) + people("X", "White", selected=3, of=5)
    results = audit(tmp_path, "sex,race,selected", [*rows, ("F", "", "No")])
    ratio = one(results, "ratio", "Non-binary")
    assert (ratio.value, ratio.reference, ratio.details["statutory"]) == (1.5, "Male", False)
    assert [(t.known, t.unknown, t.non_binary) for t in results.recorded.tables] == [
        (11, 0, 5),
        (15, 1, 0),
        (10, 1, 5),
    ]


def test_one_median_covers_all_jobs_and_unknowns_and_ties_are_not_above(tmp_path):
    rows = [("A", "M", 1, 2), ("A", "F", 3, 1), ("B", "F", 4, 1), ("B", "", 3, 4), ("B", "M", 9, 1)]
    results = audit(tmp_path, "job,sex,score,count", rows, by="job")
    assert (results.recorded.median, results.recorded.rate_name) == (3, "Scoring rate")
    assert one(results, "rate", "Female", "A").selected == 0
    assert one(results, "rate", "Female").value == 0.5
    assert any("equal the median" in warning for warning in results.warnings)


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_several_cutoffs_agree_with_the_curve(tmp_path, lower_is_better):
    rows = [("M", s) for s in range(100)] + [("F", s // 2 + 25) for s in range(100)]
    results = audit(tmp_path, "sex,score", rows, cutoffs=[70, 30], lower_is_better=lower_is_better)
    assert one(results, "rate", "Female", main=True).cutoff == 70
    assert one(results, "median_rate", "Female").value == 0.5
    for cutoff in (70, 30):
        for sex in groups.SEXES:
            table, curve = (one(results, m, sex, cutoff=cutoff) for m in ("ratio", "curve_ratio"))
            assert (curve.value, curve.selected) == (table.value, table.selected)
    assert results.verdict == "flagged"


def test_a_fair_total_does_not_excuse_an_unfair_step(tmp_path):
    rows = [("M", "Applied", 400), ("M", "Test", 400), ("M", "Hired", 200)]
    rows += [("F", "Rejected", 700), ("F", "test", 100), ("F", "Hired", 200), ("F", "Pending", 9)]
    results = audit(
        tmp_path,
        "sex,stage,count",
        rows,
        selected="stage",
        stages=["Applied", "Test", "Hired"],
        tool_stage="Hired",
        labels={"selected": {"Rejected": "Applied"}},
    )
    assert one(results, "ratio", "Female").value == 1
    assert one(results, "stage_ratio", "Female", step=1).value == 0.5
    assert one(results, "stage_rate", "Male", step=2).n == 600
    assert 'Adverse impact on women at the step to "Test"' in titles(results)


def test_a_funnel_from_one_column_a_stage(tmp_path):
    rows = [("M", "2026-01-04", "Yes"), ("M", "", ""), ("F", "4 Jan 2026", "No"), ("F", "", "1")]
    results = audit(
        tmp_path, "sex,Interview,Offer", rows, stages=["interview", "offer"], tool_stage="offer"
    )
    assert results.recorded.stages == ["Applied", "Interview", "Offer"]
    assert [one(results, "stage_rate", "Female", step=step).value for step in (1, 2)] == [1, 0.5]


def test_pooling_that_hides_a_gap_is_flagged(tmp_path):
    rows = [("A", "M", 200, 120), ("A", "F", 800, 320), ("B", "M", 800, 230), ("B", "F", 200, 30)]
    results = by_job(tmp_path, rows)
    assert one(results, "ratio", "Female").value == 1
    assert one(results, "adjusted_ratio", "Female").details["pooling"] == "hides"
    assert "Within jobs, adverse impact on women" in titles(results)


def test_the_pooled_top_group_can_be_the_one_behind_within_jobs(tmp_path):
    rows = [("A", "M", 200, 120), ("A", "F", 800, 340), ("B", "M", 800, 230), ("B", "F", 200, 30)]
    assert "Within jobs, adverse impact on women" in titles(by_job(tmp_path, rows))


@pytest.mark.parametrize("selected", [780, 820])
def test_outcomes_missing_for_one_group_block_clear(tmp_path, selected):
    rows = [("M", "Yes", 800), ("M", "No", 1200), ("F", "Yes", selected), ("F", "No", 1200)]
    assert audit(tmp_path, "sex,selected,count", rows).verdict == "clear"
    results = audit(tmp_path, "sex,selected,count", [*rows, ("F", "", 2000)])
    assert results.verdict == "inconclusive"
    assert sorted(titles(results)) == [
        "Open and withdrawn applications could hide a gap for men",  # Had those women all passed.
        "Outcomes are missing for women",
    ]


def test_a_group_with_no_outcomes_at_all_is_not_an_empty_category(tmp_path):
    rows = [("White", 5000, 2000), ("Asian", 2000, 790), ("Black", 900, "")]
    results = by_race(tmp_path, rows)
    assert results.verdict == "inconclusive"
    assert "900 people" in results.findings[0].text


def test_a_cutoff_that_everybody_passes_clears_nothing(tmp_path):
    results = audit(tmp_path, "sex,score", [("M", "90%"), ("F", "10%")] * 300, cutoffs=[0.8])
    assert (results.verdict, titles(results)[0]) == ("inconclusive", "Everybody was selected")


def test_one_person_at_the_top_does_not_clear_their_group(tmp_path):
    results = by_race(tmp_path, [("White", 1000, 950), ("Black", 1, 1)], exclude_small=False)
    assert results.verdict == "inconclusive"
    assert titles(results) == [f"Too few {groups.BLACK} applicants to be sure"]
    assert by_race(tmp_path, [("White", 1000, 950), ("Black", 50, 50)]).verdict == "clear"


def ranked(folder, lists, **options):
    """Each list is its candidates' sexes, best first."""
    rows = [(n % 3, n, sex, at) for n, each in enumerate(lists) for at, sex in enumerate(each, 1)]
    return audit(folder, "job,list,sex,rank", rows, rank="rank", list="list", **options)


@pytest.mark.parametrize("by", [None, "job"])
def test_a_fair_ranker_is_not_flagged_for_the_lengths_of_its_lists(tmp_path, by):
    short, long = ["MMMF"] * 3 + ["FMMM"], ["F" * 9 + "MMM"] * 3 + ["MMM" + "F" * 9]
    results = ranked(tmp_path, (short + long) * 100, by=by)
    ratio = one(results, "ratio", "Female")
    assert (ratio.value, ratio.details["within_lists"]) == pytest.approx((0.6, 1))
    assert results.verdict == "inconclusive"
    assert "1.00 among rivals in the same list" in results.findings[0].text


def test_lengths_of_lists_do_not_clear_an_unfair_ranker(tmp_path):
    lists = ["MFFF"] * 400 + ["FFFM"] * 430 + ["M" * 9 + "FFF"] * 700 + ["FFF" + "M" * 9] * 140
    results = ranked(tmp_path, lists * 2)
    (ratio,) = (m for m in results.measures if m.measure == "ratio" and m.low)
    assert ratio.low > 0.8 and results.verdict == "inconclusive"
    assert ranked(tmp_path, ["MF"] * 300 + ["FM"] * 100).verdict == "flagged"


def test_head_to_head_lists_are_not_counted_twice(tmp_path):
    rows = [(n, sex, 1 + ((n < 58) != (sex == "M"))) for n in range(100) for sex in "MF"]
    results = audit(tmp_path, "list,sex,rank", [*rows, (100, "M", "")], rank="rank", list="list")
    ratio = one(results, "ratio", "Female")
    # McNemar's z. As 200 independent people it would be -2.26, and flagged.
    assert ratio.details["z"] == pytest.approx(-1.6)
    assert (ratio.verdict, ratio.details["fisher_p"]) == ("inconclusive", None)
    assert results.recorded.lists == 100
    both = audit(tmp_path, "list,sex,rank", rows, rank="rank", list="list", top=2)
    assert one(both, "rate", "Female").value == 1


def test_unused_columns_and_exact_ages_reach_no_result(tmp_path):
    rows = [
        ("Zebedee", "z@example.com", "M", "61.37", 1),
        ("Zebedee", "z@example.com", "F", "25 yrs", 0),
    ]
    results = audit(tmp_path, "name,email,sex,age,hired", rows)
    assert one(results, "rate", groups.OLDER).value == 1
    for secret in ("Zebedee", "example.com", "61.37", "25 yrs"):
        assert secret not in results.model_dump_json()


def test_the_split_gets_the_columns_and_holds_the_job_fixed(tmp_path):
    rng = np.random.default_rng(4)
    female = rng.random(1500) < 0.5
    nurse = rng.random(1500) < np.where(female, 0.7, 0.3)
    skill = rng.normal(size=1500) - 0.5 * female
    columns = (np.where(female, "F", "M"), nurse, skill, 4 * skill + 5 * nurse)
    rows = zip(*columns, strict=True)
    results = audit(tmp_path, "sex,Job,Skill,score", rows, business=["skill"], by="job")
    assert (results.graph.business, results.graph.context) == (["skill"], ["job"])
    business, direct = (one(results, m, "Female", scale="score") for m in ("business", "direct"))
    assert business.low < -2 < business.high
    assert abs(direct.value) < 0.2
    passing = one(results, "total", "Female", scale="pass")
    assert passing.cutoff == pytest.approx(np.quantile(columns[-1], 0.75), abs=0.02)
    assert any("best quarter" in note and "median" in note for note in results.method_notes)
