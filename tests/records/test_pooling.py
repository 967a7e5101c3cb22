"""Gaps that the mix of jobs creates, widens or hides."""

import pytest

from screenaudit import groups
from tests.exports.exports import AGGREGATED, audit, one
from tests.report.test_pages import page_one, report


def by_job(folder, rows, field="sex", **options):
    return audit(
        folder, f"job,{field},applicants,selected", rows, by="job", **AGGREGATED, **options
    )


def mixed(times=1, ratio=1.0):
    """Women mostly apply to the hard job. Within each, their rate is `ratio` of the men's."""
    cells = [("Easy", "M", 80, 0.6), ("Easy", "F", 20, 0.6 * ratio)]
    cells += [("Hard", "M", 20, 0.2), ("Hard", "F", 80, 0.2 * ratio)]
    return [(job, sex, n * times, round(n * times * rate)) for job, sex, n, rate in cells]


@pytest.mark.parametrize(
    ("times", "ratio", "verdict"), [(20, 1, "clear"), (20, 1.1, "clear"), (1, 1, "inconclusive")]
)
def test_a_group_that_does_as_well_in_each_job_is_not_worse_off(tmp_path, times, ratio, verdict):
    results = by_job(tmp_path, mixed(times, ratio))
    pooled, page = one(results, "ratio", "Female"), page_one(results)
    assert pooled.value == pytest.approx(ratio * 0.28 / 0.52)
    assert (results.verdict, results.adverse_impact, pooled.verdict) == (verdict, False, None)
    assert f"Within jobs, the ratio for women against men is {ratio:.2f}" in page
    assert (
        "mix of jobs" in page and "Results are worse" not in page and "could be chance" not in page
    )
    assert "The pooled gap for women comes from the mix of jobs" in report(results)


def test_a_gap_that_pooling_widens_is_told_at_its_size_within_jobs(tmp_path):
    results = by_job(tmp_path, mixed(20, 0.6))
    assert results.findings[0].title == "Within jobs, adverse impact on women"
    assert "compared within jobs, was 0.60 times the rate for men" in page_one(results)


def test_a_gap_that_pooling_hides_leads_page_one(tmp_path):
    rows = [("A", "M", 200, 120), ("A", "F", 800, 320), ("B", "M", 800, 230), ("B", "F", 200, 30)]
    results = by_job(tmp_path, rows)
    assert (results.verdict, one(results, "ratio", "Female").verdict) == ("flagged", None)
    assert "the mix of jobs that each group applies to hides the gap" in results.findings[0].text
    assert "Results are worse for women (within jobs)." in page_one(results)


def test_a_gap_that_is_the_same_in_every_job_stays_flagged_in_the_pooled_table(tmp_path):
    rows = [(job, *cell) for job in "AB" for cell in (("M", 500, 250), ("F", 500, 150))]
    results = by_job(tmp_path, rows)
    assert one(results, "ratio", "Female").verdict == "flagged"
    assert [finding.title for finding in results.findings] == ["Adverse impact on women"]


def test_groups_are_compared_with_one_that_only_the_mix_keeps_from_the_top(tmp_path):
    """Against the pooled top group, both others are within tolerance. The jobs are too small."""
    cells = {"Asian": (80, 20, 1), "White": (20, 80, 1.15), "Black": (20, 80, 0.85)}
    rows = [
        (f"{kind}{n}", race, size, round(size * rate * ratio))
        for race, (easy, hard, ratio) in cells.items()
        for kind, size, rate in (("Easy", easy, 0.7), ("Hard", hard, 0.25))
        for n in range(30)
    ]
    results = by_job(tmp_path, rows, "race")
    within = one(results, "adjusted_ratio", groups.BLACK)
    assert (within.reference, within.verdict) == (groups.WHITE, "flagged")
    assert within.value == pytest.approx(0.85 / 1.15, abs=0.01)


def test_a_small_group_that_does_best_hides_no_gap_within_jobs(tmp_path):
    rows = [("A", "White", 200, 120), ("A", "Black", 800, 320), ("A", "Asian", 25, 16)]
    rows += [("B", "White", 800, 230), ("B", "Black", 200, 30), ("B", "Asian", 25, 8)]
    within = one(by_job(tmp_path, rows, "race"), "adjusted_ratio", groups.BLACK)
    assert (within.reference, within.verdict) == (groups.WHITE, "flagged")


def test_the_few_who_share_a_job_do_not_clear_the_many_who_do_not(tmp_path):
    rows = [("A", "M", 2000, 1200), ("A", "F", 500, 300), ("B", "F", 3000, 300)]
    results = by_job(tmp_path, rows)
    assert results.verdict == "inconclusive"
    assert results.findings[0].title == "Too few women applied to the same jobs as others"


def test_missing_outcomes_still_block_clear_where_the_mix_explains_the_gap(tmp_path):
    results = by_job(tmp_path, [*mixed(20), ("Easy", "F", 1500, "")])
    assert results.verdict == "inconclusive"
    assert results.findings[0].title == "Outcomes are missing for women"


def test_the_steps_of_a_funnel_are_compared_within_jobs_too(tmp_path):
    rows = [
        row
        for job, sex, n, passed in mixed(20)
        for row in (
            (job, sex, "Applied", n - passed),
            (job, sex, "Test", passed // 2),
            (job, sex, "Interview", passed // 2),
        )
    ]
    stages = ["Applied", "Test", "Interview"]
    options = {"by": "job", "selected": "stage", "stages": stages, "tool_stage": "Interview"}
    results = audit(tmp_path, "job,sex,stage,count", rows, **options)
    step = one(results, "stage_ratio", "Female", step=1)
    assert (round(step.value, 2), step.details["within_jobs"]) == (0.54, 1)
    assert results.verdict != "flagged" and "Results are worse" not in page_one(results)
