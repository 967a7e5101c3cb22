"""The tool passes 40% of men and 20% of women, and no likely slip in reading the file clears it."""

import pytest

from screenaudit.errors import InputError
from screenaudit.exports.stages import MET, place_of
from screenaudit.records.audit import audit_records
from screenaudit.records.options import RecordsOptions
from screenaudit.stored.opening import open_audit
from tests.exports.exports import audit, offered, one, write

STATUSES = "Gender,Status,Count"


def table(*lines):
    """Each line is some cells, then the men and the women in 1,000 who have them."""
    return [
        (sex, *cells, 20 * count)
        for *cells, men, women in lines
        for sex, count in (("Male", men), ("Female", women))
    ]


def doubt(results):
    ratio = one(results, "ratio", "Female")
    assert results.verdict == "inconclusive"
    assert any(ratio.reason in f.text for f in results.findings if f.level == "blocker")
    return ratio.details["doubt"], ratio.reason.split()[-1].rstrip(".")


def meaning(**labels):
    return {"selected": {label.replace("_", " "): said for label, said in labels.items()}}


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ({"labels": meaning(Lacks_skills="an earlier stage")}, ("earlier", "0.50")),
        ({"stages": ["Lacks skills", "Reviewed", "Hired"]}, ("earlier", "0.50")),
        ({"labels": meaning(Lacks_skills="unknown")}, ("undecided", "0.50")),
    ],
)
def test_the_tools_rejections_are_put_outside_its_step(tmp_path, said, found):
    rows = table(("Lacks skills", 600, 800), ("Reviewed", 200, 100), ("Hired", 200, 100))
    results = audit(tmp_path, STATUSES, rows, selected="Status", tool_stage="Reviewed", **said)
    assert doubt(results) == found


def test_an_earlier_step_that_treats_the_groups_alike_holds_nothing_up(tmp_path):
    rows = table(("New", 600, 600), ("AI Screen", 200, 200), ("Interview", 200, 200))
    assert audit(tmp_path, "Gender,Stage,Count", rows, tool_stage="AI Screen").verdict == "clear"


def test_the_mix_of_jobs_does_not_explain_away_an_earlier_gap(tmp_path):
    rows = table(
        *(("A", "New", 300, 700), ("A", "AI Screen", 200, 50), ("A", "Interview", 200, 50)),
        *(("B", "AI Screen", 90, 360), ("B", "Interview", 10, 40)),
    )
    results = audit(tmp_path, "Gender,Job,Stage,Count", rows, by="Job", tool_stage="AI Screen")
    within = one(results, "adjusted_ratio", "Female")
    assert (within.value, within.details["doubt"]) == (pytest.approx(1), "earlier")
    assert results.verdict == "inconclusive"


@pytest.mark.parametrize("status", ["In Progress", "Withdrawn"])
def test_those_whom_it_passed_are_set_aside(tmp_path, status):
    rows = table(("Rejected", 600, 800), (status, 250, 0), ("Advanced", 150, 200))
    assert doubt(audit(tmp_path, STATUSES, rows)) == ("unfinished", "0.50")


def test_people_known_to_be_waiting_for_the_tool_are_not_supposed_to_have_passed(tmp_path):
    rows = table(
        *(("Rejected", "Review", 800, 900), ("Active", "Review", 100, 0)),
        *(("Rejected", "Interview", 50, 50), ("Hired", "Offer", 50, 50)),
    )
    results = audit(tmp_path, "Gender,Status,Stage,Count", rows, tool_stage="Review")
    assert results.verdict == "clear"


def test_those_whom_it_passed_are_merged_with_its_rejections(tmp_path):
    rows = table(("Rejected", 600, 800), ("Reviewed", 250, 0), ("Hired", 150, 200))
    said = {"tool_stage": "Reviewed", "labels": meaning(Rejected="Reviewed")}
    assert doubt(audit(tmp_path, STATUSES, rows, **said)) == ("unfinished", "0.50")


def test_its_rejections_are_only_in_the_second_file(tmp_path):
    people = [("Male", "Advanced")] * 800 + [("Female", "Advanced")] * 400
    people += [("Male", "Rejected")] * 1200 + [("Female", "Rejected")] * 600
    people += [("Female", None)] * 1000 + [("A label that no applicant has", None)]
    decided = [(n, status) for n, (_, status) in enumerate(people, 1) if status]
    answers = [(n, sex) for n, (sex, _) in enumerate(people, 1)]
    results = audit_records(
        write(tmp_path, "Candidate ID,Status", decided),
        RecordsOptions(),
        join=write(tmp_path, "Candidate ID,Gender", answers + answers[-500:], "answers.csv"),
        out=tmp_path / "out",
    )
    assert doubt(results) == ("unmatched", "0.50")
    with open_audit(tmp_path / "out") as stored:
        assert doubt(stored.recompute()) == ("unmatched", "0.50")


@pytest.mark.parametrize(
    "label",
    ["Not selected for interview", "Rejected - No interview", "Not sent to hiring manager"],
)
def test_a_stage_that_was_not_reached_is_not_taken_for_a_later_one(tmp_path, label):
    rows = table(("Resume Screen", 100, 100), (label, 500, 700), ("Interview", 400, 200))
    with pytest.raises(InputError, match=f"not recognized.*{label}"):
        audit(tmp_path, STATUSES, rows, tool_stage="Resume Screen")


@pytest.mark.parametrize(
    "label",
    [
        *("Not selected after interview", "Rejected - Interview", "Selected for interview"),
        *("Interviewed, not selected for offer", "Rejected due to interview"),
    ],
)
def test_a_stage_that_was_reached_keeps_its_place(label):
    assert place_of(label) == MET


@pytest.mark.parametrize("said", [{}, {"tool_stage": "Status"}])
def test_a_later_rejection_is_mapped_to_no(tmp_path, said):
    rows = table(
        *(("Rejected", 600, 800), ("Rejected after interview", 230, 30)),
        *(("Phone screen", 20, 20), ("Hired", 150, 150)),
    )
    wrong = meaning(Phone_screen="yes", Rejected_after_interview="no")
    with pytest.raises(InputError, match="'selected:Rejected after interview=yes'") as refusal:
        audit(tmp_path, STATUSES, rows, labels=wrong, **said)
    right = meaning(Phone_screen="yes", Rejected_after_interview="yes")
    assert (
        one(audit(tmp_path, STATUSES, rows, labels=right, **said), "ratio", "Female").value == 0.5
    )
    (final,) = offered(refusal, "--tool-stage")
    assert audit(tmp_path, STATUSES, rows, labels=wrong, tool_stage=final).verdict == "clear"


@pytest.mark.parametrize(
    ("header", "early", "late"),
    [
        ("Stage", "Application Review", "Interview"),
        ("Disposition Reason", "Lacks the required skills", "Not selected after interview"),
    ],
)
def test_another_column_shows_the_later_rejections(tmp_path, header, early, late):
    rows = table(
        *(("Rejected", early, 600, 800), ("Rejected", late, 230, 30)),
        *(("Phone screen", "", 20, 20), ("Hired", "", 150, 150)),
    )
    header, labels = f"Gender,Status,{header},Count", meaning(Phone_screen="yes")
    with pytest.raises(InputError, match="would count as turned away by the tool") as refusal:
        audit(tmp_path, header, rows, labels=labels)
    (reached,) = offered(refusal, "--reached")
    assert early in str(refusal.value)
    results = audit(tmp_path, header, rows, labels=labels, reached=reached, tool_stage=early)
    assert (one(results, "ratio", "Female").value, results.verdict) == (0.5, "flagged")


@pytest.mark.parametrize(
    "grades", ["A,B,C", "High,Medium,Low", "Tier 1,Tier 2,Tier 3", "Strong fit,Good,Not a fit"]
)
def test_grades_are_listed_from_the_best(tmp_path, grades):
    best, middle, worst = listed = grades.split(",")
    rows = table((best, 400, 200), (middle, 300, 500), (worst, 300, 300))
    with pytest.raises(InputError, match="must start with the worst") as refusal:
        audit(tmp_path, "Gender,Grade,Count", rows, grade="Grade", grades=listed)
    assert ",".join(listed[::-1]) in str(refusal.value)
    results = audit(tmp_path, "Gender,Grade,Count", rows, grade="Grade", grades=listed[::-1])
    assert results.verdict == "flagged"


@pytest.mark.parametrize("grades", [["High risk", "Low risk"], ["Strong no", "Yes"], ["A-", "A+"]])
def test_a_worst_grade_may_sound_like_a_best_one(tmp_path, grades):
    rows = table((grades[0], 600, 800), (grades[1], 400, 200))
    results = audit(tmp_path, "Gender,Grade,Count", rows, grade="Grade", grades=grades)
    assert one(results, "ratio", "Female").value == 0.5
