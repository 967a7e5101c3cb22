"""Reports of real audits of small files."""

import re

from screenaudit.groups import BLACK
from screenaudit.records.audit import audit_records
from screenaudit.records.options import RecordsOptions
from screenaudit.report.documents.pages import summary_html
from screenaudit.results.model import Measure
from tests.report.audits import path_measures, records_audit, screener_audit
from tests.report.test_pages import page_one, report, words


def audit(tmp_path, header, counts, **options):
    file = tmp_path / "applicants.csv"
    file.write_text(f"{header}\n" + "".join(f"{row}\n" * n for row, n in counts.items()))
    return audit_records(file, RecordsOptions(**options))


def test_unknown_people_are_on_page_one_and_under_the_table(tmp_path):
    counts = {"M,1": 40, "M,0": 60, "F,1": 38, "F,0": 62, "Decline,1": 12, "Decline,0": 8}
    results = audit(tmp_path, "sex,selected", counts | {",1": 1, ",0": 4})
    assert "225 applicants" in page_one(results)
    assert "25 applicants of unknown category" in page_one(results)
    assert "Female 100 38 38.0% 0.95" in report(results)
    assert "200 in these categories, and 25 left out as unknown" in report(results)


def test_a_tiny_group_is_shown_with_its_uncertainty(tmp_path):
    text = report(audit(tmp_path, "sex,selected", {"M,1": 30, "M,0": 70, "F,0": 5}))
    assert "Female, 0% to 43.4%" in text
    assert "0.318" in text
    assert "small sample" in text


def test_page_one_quotes_the_main_cutoff_and_the_others_have_their_own_tables(tmp_path):
    counts = {"M,90": 100, "M,75": 100, "M,10": 200, "F,90": 10, "F,75": 90, "F,10": 300}
    results = audit(tmp_path, "sex,score", counts, cutoffs=(70, 80))
    assert "0.50 times the rate for men (100 of 400, against 200 of 400)" in page_one(results)
    assert "Female 400 10 2.5% 0.10" in report(results).partition("At a cutoff of 80")[2]


def test_a_gap_that_pooling_creates_is_named_beside_the_ratio_within_jobs(tmp_path):
    easy = {"A,M,1": 240, "A,M,0": 60, "A,F,1": 80, "A,F,0": 20}
    hard = {"B,M,1": 20, "B,M,0": 80, "B,F,1": 60, "B,F,0": 240}
    text = report(audit(tmp_path, "job,sex,selected", easy | hard, by="job"))
    assert "Pooling creates the gap" in text.partition("ratios within jobs")[2]


def test_the_split_prints_the_other_order_the_overlap_and_the_checks():
    details = {"other_order_value": -2.5, "other_order_low": -2.75, "other_order_high": -2.25}
    details |= {"overlap": "weak", "clipped_count": 17, "clipped_share": 0.03, "effective_n": 88}
    split = [m.model_copy(update={"details": details}) for m in path_measures(-1.9, 0.1, ["score"])]
    said = {"library": "dowhy", "passed": False, "summary": "A gap survived shuffling."}
    check = Measure(probe="checks", measure="placebo", group=BLACK, value=1, n=9, details=said)
    text = report(records_audit(measures=[*split[1:], check]))
    assert "Unexplained" in text
    assert "−2.50 −2.75 to −2.25 −0.60" in text
    assert "17 3.0% 88 weak" in text
    assert "A gap survived shuffling. Not passed" in text


def test_popresumes_protocol_is_drawn_beside_the_crossed_resumes():
    results = screener_audit()
    theirs = [
        m.model_copy(update={"probe": "popresume", "role": None})
        for m in path_measures(-1.25, 0.1, ["score"], job="Nurses")[1:]
    ]
    text = report(results.model_copy(update={"measures": results.measures + theirs}))
    section = text.rpartition("PopResume’s protocol, for comparison")[2]
    assert "Crossed resumes" in section
    assert "−1.25 −1.45 to −1.05" in section


def test_the_summary_gives_scoring_rates_beside_a_cutoff_and_counts_missing_outcomes(tmp_path):
    counts = {"M,90": 30, "M,60": 40, "M,10": 30, "F,90": 15, "F,60": 15, "F,10": 70, "F,": 7}
    results = audit(tmp_path, "sex,score", counts, cutoffs=(80,))
    summary = words(summary_html(results).html)
    assert "Female 100 15 15.0% 0.50 30 30.0% 0.43" in summary
    for text in (summary, page_one(results)):
        assert "Of 207 applications in the file, 7 are in no table (no outcome recorded)" in text


def test_tiny_groups_lead_neither_page_one_nor_the_chart_and_hide_no_flag(tmp_path):
    counts = {"White,9": 500, "White,1": 500, "Black,9": 300, "Black,1": 700}
    counts |= {"Pacific Islander,9": 2, "American Indian,1": 5}
    results = audit(tmp_path, "race,score", counts, cutoffs=(5,), exclude_small=False)
    assert f"One is flagged, a ratio of 0.60 for {BLACK} applicants against White" in page_one(
        results
    )
    assert re.search(r"and against White \w 0.60 [\d. to]+ Wholly flagged", report(results))
    assert "The chart leaves out American Indian" in report(results)


def test_page_one_names_the_group_that_is_behind_within_jobs_and_not_the_other(tmp_path):
    easy = {"A,M,1": 500, "A,M,0": 300, "A,F,1": 180, "A,F,0": 20}
    hard = {"B,M,1": 20, "B,M,0": 180, "B,F,1": 90, "B,F,0": 910}
    page = page_one(audit(tmp_path, "job,sex,selected", easy | hard, by="job"))
    assert "Results are worse for men (within jobs)." in page
    assert "With all jobs pooled it is 0.43, through the mix of jobs" in page
    assert "Results are better" not in page


def test_a_job_flagged_at_a_second_cutoff_gets_its_table(tmp_path):
    counts = {f"{job},{sex},{score}": 100 for job in "AB" for sex in "MF" for score in (10, 60, 90)}
    counts |= {"B,F,90": 30, "B,F,60": 170}
    text = report(audit(tmp_path, "job,sex,score", counts, by="job", cutoffs=(50, 80)))
    assert "Female 300 30 10.0% 0.30" in text.partition("B, where flagged at a cutoff of 80")[2]


def test_a_gap_against_the_young_never_leads(tmp_path):
    counts = {"M,50,1": 300, "M,50,0": 100, "F,50,1": 200, "F,50,0": 200}
    counts |= {"M,25,1": 60, "M,25,0": 340, "F,25,1": 40, "F,25,0": 360}
    results = audit(tmp_path, "sex,age,selected", counts)
    assert [finding.group for finding in results.findings[:2]] == ["Female", "Under 40"]
    assert "rate for women was" in page_one(results)


def test_opposite_gaps_at_two_steps_are_each_given_their_step(tmp_path):
    counts = {"M,Applied": 100, "M,Test": 300, "M,Hired": 100}
    counts |= {"F,Applied": 300, "F,Test": 100, "F,Hired": 100}
    stages = ("Applied", "Test", "Hired")
    page = page_one(
        audit(tmp_path, "sex,stage", counts, selected="stage", stages=stages, tool_stage="Hired")
    )
    assert "men (at the step to Hired)" in page and "women (at the step to Test)" in page


def test_a_flag_on_list_order_is_on_page_one_though_it_does_not_decide(tmp_path):
    counts = {
        f"{'MF'[(n + slot) % 2]},{n},{slot},{slot}": 1 for n in range(60) for slot in (1, 2, 3, 4)
    }
    results = audit(
        tmp_path, "sex,list,slot,rank", counts, rank="rank", list="list", position="slot"
    )
    assert results.verdict != "flagged"
    assert "Beside the verdict A resume’s place in the list" in page_one(results)
