"""Reports of real audits of small files."""

from screenaudit.audit.recorded.audit import audit_records
from screenaudit.audit.recorded.options import RecordsOptions
from screenaudit.groups import BLACK
from screenaudit.results.model import Measure
from tests.report.audits import path_measures, records_audit, screener_audit
from tests.report.test_pages import page_one, report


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
