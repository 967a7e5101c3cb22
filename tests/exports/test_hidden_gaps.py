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
    reached, _ = offered(refusal, "--reached")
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


# Ones are best, and only they are hired.
GRADED = table(
    *(("1", "Yes", 100, 50), ("1", "No", 300, 150), ("2", "No", 300, 500), ("3", "No", 300, 300))
)


@pytest.mark.parametrize(
    ("header", "marks"),
    [
        ("Hired", {}),
        ("Advanced", {}),
        ("Status", {"Yes": "Hired", "No": "Rejected"}),
        ("Stage", {"Yes": "Interview", "No": "Review"}),
        ("Interview date", {"Yes": "2026-01-05", "No": ""}),
    ],
)
def test_another_column_shows_that_numeric_grades_are_in_reverse(tmp_path, header, marks):
    rows = [(sex, grade, marks.get(mark, mark), n) for sex, grade, mark, n in GRADED]
    header, said = f"Gender,Grade,{header},Count", {"grade": "Grade", "grades": list("123")}
    with pytest.raises(InputError, match=r"read in reverse.*--grades 3,2,1.*--reached none"):
        audit(tmp_path, header, rows, **said)
    assert audit(tmp_path, header, rows, grade="Grade", grades=list("321")).verdict == "flagged"
    unchecked = audit(tmp_path, header, rows, **said, reached="none")
    assert '"3" is the best grade and "1" the worst' in unchecked.recorded.rule
    assert '"3" was read as the best grade' in unchecked.warnings[0]


def test_a_header_shows_that_1_is_the_best_grade(tmp_path):
    rows = [(sex, grade, n) for sex, grade, _, n in GRADED]
    with pytest.raises(InputError, match="--grades 3,2,1"):
        audit(tmp_path, "Gender,Match tier,Count", rows, grade="Match tier", grades=list("123"))


def test_another_column_shows_that_a_lower_score_is_better(tmp_path):
    header, said = "Gender,Score,Hired,Count", {"score": "Score", "cutoffs": [1.5]}
    with pytest.raises(InputError, match="give --lower-is-better"):
        audit(tmp_path, header, GRADED, **said)
    assert audit(tmp_path, header, GRADED, **said, lower_is_better=True).verdict == "flagged"


@pytest.mark.parametrize(
    "rows",
    [
        # The job with the higher scores hires fewer, and within each job scores do not matter.
        table(
            *(("A", 1, "Yes", 50, 50), ("A", 1, "No", 50, 50), ("A", 2, "Yes", 50, 50)),
            *(("A", 2, "No", 50, 50), ("B", 4, "No", 100, 100), ("B", 5, "No", 100, 100)),
        ),
        [("Male", "A", 1, "Yes", 1), ("Male", "A", 2, "No", 2), ("Female", "A", 3, "No", 2)],
    ],
)
def test_the_mix_of_jobs_or_chance_does_not_make_scores_look_reversed(tmp_path, rows):
    results = audit(tmp_path, "Gender,Job,Score,Hired,Count", rows, score="Score", by="Job")
    assert results.recorded.people == sum(row[-1] for row in rows)


@pytest.mark.parametrize("header", ["Status", "AI result"])
def test_people_were_hired_from_a_status_that_is_mapped_to_no(tmp_path, header):
    rows = table(
        *(("Rejected", "No", 600, 800), ("Second look", "No", 150, 0)),
        *(("Second look", "Yes", 50, 0), ("Advanced", "No", 150, 150), ("Advanced", "Yes", 50, 50)),
    )
    header, said = f"Gender,{header},Hired,Count", {"selected": header}
    with pytest.raises(InputError, match=r"'selected:Second look=yes'.*--reached none"):
        audit(tmp_path, header, rows, **said, labels=meaning(Second_look="no"))
    right = audit(tmp_path, header, rows, **said, labels=meaning(Second_look="yes"))
    assert one(right, "ratio", "Female").value == 0.5
    wrong = audit(tmp_path, header, rows, **said, labels=meaning(Second_look="no"), reached="none")
    assert wrong.recorded.rule.endswith('and not "Second look" or "Rejected".')


def test_a_recruiters_exceptions_to_the_tools_own_column_hold_nothing_up(tmp_path):
    rows = table(
        *(("Reject", "No", 500, 500), ("Reject", "Yes", 5, 5), ("Maybe", "No", 200, 200)),
        *(("Maybe", "Yes", 5, 5), ("Advance", "No", 200, 200), ("Advance", "Yes", 90, 90)),
    )
    said = {"selected": "AI result", "labels": meaning(Maybe="no")}
    assert audit(tmp_path, "Gender,AI result,Hired,Count", rows, **said).verdict == "clear"


@pytest.mark.parametrize("status", ["Shortlisted", "Offer extended", "Sent to recruiter"])
def test_a_status_that_plainly_passes_is_mapped_to_no(tmp_path, status):
    rows = table(("Rejected", 600, 800), (status, 200, 0), ("Advanced", 200, 200))
    with pytest.raises(InputError, match=f"{status}=yes"):
        audit(tmp_path, STATUSES, rows, labels={"selected": {status: "no"}})


@pytest.mark.parametrize("said", [{}, {"tool_stage": "Status"}, {"tool_stage": "Advanced"}])
def test_dates_of_interviews_show_what_a_bare_rejected_hides(tmp_path, said):
    rows = table(
        *(("Rejected", "", 600, 800), ("Rejected", "2026-01-05", 200, 0)),
        *(("Advanced", "2026-01-06", 150, 100), ("Advanced", "", 50, 100)),
    )
    header = "Gender,Status,Interview date,Count"
    with pytest.raises(InputError, match="would count as turned away by the tool") as refusal:
        audit(tmp_path, header, rows, **said)
    (stage,) = offered(refusal, "--tool-stage")
    assert one(audit(tmp_path, header, rows, tool_stage=stage), "ratio", "Female").value == 0.5


def test_a_later_rejection_is_found_among_many_reasons(tmp_path):
    rows = table(("Rejected", "Failed interview", 200, 0), ("Advanced", "", 200, 200))
    rows += table(*(("Rejected", f"Lacks skill {n}", 6, 8) for n in range(100)))
    with pytest.raises(InputError, match="Failed interview"):
        audit(tmp_path, "Gender,Status,Reason,Count", rows)


@pytest.mark.parametrize(
    "said",
    [
        {"labels": meaning(Interview="yes")},
        {"labels": meaning(Interview="yes"), "tool_stage": "Status"},
        {"stages": ["Rejected", "Interview", "Hired"], "tool_stage": "Rejected"},
    ],
)
def test_statuses_that_end_in_a_hire_must_tell_later_rejections_apart(tmp_path, said):
    rows = table(("Rejected", 800, 800), ("Interview", 50, 50), ("Hired", 150, 150))
    results = audit(tmp_path, STATUSES, rows, selected="Status", **said)
    (blocker,) = (f for f in results.findings if f.level == "blocker")
    assert results.verdict == one(results, "ratio", "Female").verdict == "inconclusive"
    assert one(results, "ratio", "Male").verdict == "inconclusive"
    assert '"Rejected" may hold people whom the tool passed' in blocker.text


@pytest.mark.parametrize(("header", "verdict"), [("Hired", "inconclusive"), ("Advanced", "clear")])
def test_a_doubt_about_the_outcome_reaches_every_job(tmp_path, header, verdict):
    rows = [
        (sex, job, answer, 900)
        for sex in ("Male", "Female")
        for job in ("Cook", "Clerk")
        for answer in ("Yes", "No")
    ]
    results = audit(tmp_path, f"Gender,Job title,{header},Count", rows, selected=header)
    tested = [m for m in results.measures if m.role and m.low is not None]
    assert {m.job for m in tested} == {None, "Cook", "Clerk"}
    assert "adjusted_ratio" in {m.measure for m in tested}
    assert {m.verdict for m in tested} == {results.verdict} == {verdict}
    assert sum(f.level == "blocker" for f in results.findings) == (verdict != "clear")


@pytest.mark.parametrize(("header", "is_said"), [("Status", True), ("AI screen", False)])
def test_the_report_says_whose_a_bare_rejection_was_taken_to_be(tmp_path, header, is_said):
    rows = table(("Rejected", 800, 800), ("Advanced", 200, 200))
    results = audit(tmp_path, f"Gender,{header},Count", rows, selected=header)
    assert results.verdict == "clear"
    assert any("counts as turned away by the tool" in w for w in results.warnings) == is_said


@pytest.mark.parametrize(
    ("header", "favored", "other", "group", "said"),
    [
        ("Date of birth", "03/04/1995", "25/12/1960", "40 and over", {}),
        ("Religion", "None", "Sikh", "Sikh (Religion)", {"groups": ["Religion"]}),
    ],
)
def test_the_second_file_shows_missing_people_of_any_attribute(
    tmp_path, header, favored, other, group, said
):
    people = [(favored, "Yes")] * 800 + [(other, "Yes")] * 400
    people += [(favored, "No")] * 1200 + [(other, "No")] * 600
    people += [(other, None)] * 1000 + [("Unreadable", None)]
    decided = [(n, "2025-03-01", passed) for n, (_, passed) in enumerate(people, 1) if passed]
    answers = [(n, answer) for n, (answer, _) in enumerate(people, 1)]
    results = audit_records(
        write(tmp_path, "Candidate ID,Date applied,Advanced", decided),
        RecordsOptions(**said),
        join=write(tmp_path, f"Candidate ID,{header}", answers, "answers.csv"),
    )
    ratio = one(results, "ratio", group)
    assert (results.verdict, ratio.details["doubt"]) == ("inconclusive", "unmatched")
    assert ratio.reason.endswith("would be 0.50.")
    assert "answers.csv holds 1,001 people whom the file of applicants lacks" in results.warnings[0]


def test_a_whole_group_is_only_in_the_second_file(tmp_path):
    races = ["White", "Asian"] * 1000 + ["Black"] * 500
    decided = [(n, "Yes" if n % 4 < 2 else "No") for n in range(2000)]
    results = audit_records(
        write(tmp_path, "Candidate ID,Advanced", decided),
        join=write(tmp_path, "Candidate ID,Race", enumerate(races), "answers.csv"),
    )
    assert results.verdict == "inconclusive"
    assert one(results, "ratio", "Black or African American").details["doubt"] == "unmatched"
