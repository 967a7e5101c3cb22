"""The tables are of the step that the tool decides."""

import pytest

from screenaudit.errors import InputError
from tests.exports.exports import accounting, audit, offered, one

HEADER = "Gender,Status,Stage Name,Count"
STAGES = ["Application Review", "Phone Screen", "Offer"]


def funnel(first=STAGES[0], second=STAGES[1]):
    """The tool advances 40% of men and 20% of women, and 10% of each are hired."""
    return [
        ("Male", "Rejected", first, 1200),
        ("Male", "Rejected", second, 600),
        ("Male", "Hired", "Offer", 200),
        ("Female", "Rejected", first, 1600),
        ("Female", "Rejected", second, 200),
        ("Female", "Hired", "Offer", 200),
    ]


def women(results):
    ratio = one(results, "ratio", "Female")
    return ratio.value, ratio.selected, ratio.n


@pytest.mark.parametrize("header", ["Stage Name", "Current Stage", "Rejected at step", "Got to"])
@pytest.mark.parametrize(
    "listed", [{}, {"stages": STAGES}, {"stages": STAGES, "selected": "Status"}]
)
def test_the_user_is_asked_for_the_step_and_each_answer_works(tmp_path, header, listed):
    header = HEADER.replace("Stage Name", header)
    with pytest.raises(InputError) as refusal:
        audit(tmp_path, header, funnel(), **listed)
    answers = {
        name: audit(tmp_path, header, funnel(), **listed, tool_stage=name)
        for name in offered(refusal, "--tool-stage")
    }
    screen = answers["Application Review"]
    assert (women(screen), screen.verdict) == ((0.5, 400, 2000), "flagged")
    assert 'from "Application Review"' in screen.recorded.rule
    assert women(answers["past Phone Screen"]) == (1, 200, 400)
    assert women(answers["Hired"]) == (1, 200, 2000)


def test_stages_listed_as_the_outcome_are_asked_about_too(tmp_path):
    listed = {"selected": "Stage Name", "stages": STAGES}
    with pytest.raises(InputError, match="--tool-stage 'Application Review'"):
        audit(tmp_path, HEADER, funnel(), **listed)
    rows = [*funnel(), ("Female", "Active", STAGES[0], 500)]
    results = audit(tmp_path, HEADER, rows, **listed, tool_stage="application review")
    assert women(results) == (0.5, 400, 2000)
    assert [f.group for f in results.findings if f.level == "flagged"].count("Female") == 1


def test_a_column_of_stages_alone_needs_only_the_tools(tmp_path):
    rows = [(sex, stage, count) for sex, _, stage, count in funnel()]
    results = audit(tmp_path, "Gender,Stage,Count", rows, tool_stage=STAGES[0])
    assert women(results) == (0.5, 400, 2000)


def test_people_stopped_before_the_tool_are_not_counted_as_passing_it(tmp_path):
    rows = [*funnel("AI Screen"), ("Female", "Rejected", "New Application", 900)]
    results = audit(tmp_path, HEADER, rows, tool_stage="AI Screen")
    assert women(results) == (0.5, 400, 2000)
    assert accounting(results.recorded)["Stopped before the tool’s step"] == 1


def test_a_stage_of_unknown_order_is_asked_about(tmp_path):
    rows = funnel("Sift", "Round B")
    with pytest.raises(InputError, match=r"--map 'reached:Round B=MEANING'.*--stage"):
        audit(tmp_path, HEADER, rows, tool_stage="Sift")
    for said in (
        {"labels": {"reached": {"Round B": "a later stage"}}},
        {"stages": ["Sift", "Round B", "Offer"]},
    ):
        assert women(audit(tmp_path, HEADER, rows, tool_stage="Sift", **said))[0] == 0.5


def test_a_column_without_stages_is_refused(tmp_path):
    with pytest.raises(InputError, match="--reached none"):
        audit(tmp_path, "Sex,Status,Note", [("M", "Hired", "")], reached="Note")


def test_an_interview_could_be_either_end_of_the_step(tmp_path):
    with pytest.raises(InputError, match="could mean two steps") as refusal:
        audit(tmp_path, HEADER, funnel(), tool_stage="Phone Screen")
    assert offered(refusal, "--tool-stage") == ["Application Review", "past Phone Screen"]


def test_open_applications_count_at_the_steps_that_they_passed(tmp_path):
    rows = [*funnel(), ("Female", "Active", STAGES[0], 70), ("Female", "Active", STAGES[1], 30)]
    rows += [("Female", "Withdrawn", STAGES[1], 20), ("Female", "Rejected", "", 5)]
    results = audit(tmp_path, HEADER, rows, stages=STAGES, tool_stage=STAGES[0])
    assert women(results)[1:] == (450, 2050)
    assert one(results, "stage_rate", "Female", step=2).n == 400


@pytest.mark.parametrize(
    ("column", "yes", "no"), [("Passed AI screen", "Y", "N"), ("Interview date", "2026-01-04", "")]
)
def test_a_column_for_an_earlier_step_is_offered(tmp_path, column, yes, no):
    rows = [(sex, status, no if at == STAGES[0] else yes, n) for sex, status, at, n in funnel()]
    header = f"Gender,Status,{column},Count"
    with pytest.raises(InputError) as refusal:
        audit(tmp_path, header, rows)
    assert offered(refusal, "--tool-stage") == [column, "Hired"]
    assert women(audit(tmp_path, header, rows, tool_stage=column)) == (0.5, 400, 2000)


def test_counts_for_each_step(tmp_path):
    header = "Sex,Applicants,Interviewed,Hired"
    rows = [("Male", 2000, 800, 200), ("Female", 2000, 400, 200)]
    with pytest.raises(InputError, match="--tool-stage Interviewed"):
        audit(tmp_path, header, rows)
    assert women(audit(tmp_path, header, rows, tool_stage="Interviewed"))[0] == 0.5


@pytest.mark.parametrize(
    ("header", "yes", "no", "verdict"),
    [
        ("Hired", "Yes", "No", "inconclusive"),
        ("Status", "Hired", "Rejected", "inconclusive"),
        ("Advanced", "Yes", "No", "clear"),
        ("Selected", "Yes", "No", "clear"),
    ],
)
def test_equal_hires_do_not_clear_the_tool_until_they_are_said_to_be_its_own(
    tmp_path, header, yes, no, verdict
):
    rows = [(sex, *outcome) for sex in "MF" for outcome in ((yes, 900), (no, 2100))]
    results = audit(tmp_path, f"Sex,{header},Count", rows)
    assert results.verdict == verdict
    assert any("the tool decides" in f.advice for f in results.findings) == (verdict != "clear")
    said = {
        name: audit(tmp_path, f"Sex,{header},Count", rows, tool_stage=name)
        for name in (header, yes)
    }
    assert said[yes].verdict == "clear"
    assert said[header].verdict == ("inconclusive" if header == "Status" else "clear")


@pytest.mark.parametrize("step", ["AI Recommendation", "Passed AI Screen"])
def test_a_guessed_outcome_does_not_hide_the_tools_own_column(tmp_path, step):
    rows = [
        (sex, "Yes" if status == "Hired" else "No", "Reject" if at == STAGES[0] else "Advance", n)
        for sex, status, at, n in funnel()
    ]
    header = f"Gender,Selected,{step},Count"
    with pytest.raises(InputError) as refusal:
        audit(tmp_path, header, rows)
    assert offered(refusal, "--tool-stage") == [step, "Selected"]
    assert women(audit(tmp_path, header, rows, tool_stage=step))[0] == 0.5
    assert women(audit(tmp_path, header, rows, selected="Selected"))[0] == 1


@pytest.mark.parametrize(
    ("header", "passed", "failed"),
    [("Interview Date", "2025-01-02", ""), ("Screening Questions Completed", "Yes", "Yes")],
)
def test_a_column_that_adds_no_earlier_step_needs_no_question(tmp_path, header, passed, failed):
    rows = [("M", "Yes", passed, 40), ("M", "No", failed, 60)]
    rows += [("F", "Yes", passed, 20), ("F", "No", failed, 80)]
    assert women(audit(tmp_path, f"Sex,Selected,{header},Count", rows))[0] == 0.5


def test_the_tools_own_column_needs_no_question(tmp_path):
    rows = [(sex, "No" if at == STAGES[0] else "Yes", at, n) for sex, _, at, n in funnel()]
    assert women(audit(tmp_path, "Gender,Advanced,Stage Name,Count", rows))[0] == 0.5


@pytest.mark.parametrize(
    ("header", "theirs", "ours"),
    [
        ("Rejection Reason Type", "They rejected us", "We rejected them"),
        ("Type", "They rejected us", "None specified"),
        ("reasonType", "RejectedByCandidate", "RejectedByOrg"),
        ("Archive Reason", "Withdrew", "Offer withdrawn"),
        ("Disposition Reason", "Accepted another offer", "Not qualified"),
        ("Disposition Reason", "Declined Offer - Compensation", "Offer rejected by manager"),
        ("Rejected by", "Candidate", "Employer"),
    ],
)
def test_a_rejection_by_the_candidate_is_a_withdrawal(tmp_path, header, theirs, ours):
    rows = [(sex, *rest) for sex in "MF" for rest in (("hired", "", 30), ("rejected", ours, 70))]
    rows.append(("F", "rejected", theirs, 100))
    header = f"Sex,Status,{header},Count"
    results = audit(tmp_path, header, rows)
    assert (women(results), accounting(results.recorded)["Withdrew"]) == ((1, 30, 100), 1)
    assert ours not in results.model_dump_json()
    assert women(audit(tmp_path, header, rows, reason="none"))[0] == 0.5
    assert women(audit(tmp_path, header, rows, labels={"reason": {theirs: "other"}}))[0] == 0.5


def test_a_reason_can_be_said_to_be_a_withdrawal(tmp_path):
    rows = [("M", "Hired", "", 5), ("F", "Hired", "", 5), ("F", "Rejected", "Moved away", 5)]
    said = {"reason": {"Moved away": "withdrawn"}}
    assert women(audit(tmp_path, "Sex,Status,Reason,Count", rows, labels=said)) == (1, 5, 5)


def test_the_tools_rejection_stands_though_the_candidate_then_withdrew(tmp_path):
    rows = [("M", "Pass", "", 5), ("F", "Pass", "", 5), ("F", "Fail", "They rejected us", 5)]
    results = audit(tmp_path, "Sex,Screening result,Reason type,Count", rows)
    assert women(results) == (0.5, 5, 10)


@pytest.mark.parametrize("passed", ["Sent to recruiter", "Green"])
def test_the_status_that_passing_gives_cannot_drop_the_tools_rejections(tmp_path, passed):
    header = "Gender,Status,Count"
    rows = [("Male", "Rejected", 1200), ("Male", passed, 600), ("Male", "Hired", 200)]
    rows += [("Female", "Rejected", 1600), ("Female", passed, 300), ("Female", "Hired", 100)]
    earlier = {"selected": {"Rejected": "an earlier stage"}}
    with pytest.raises(InputError, match="would be left out") as refusal:
        audit(tmp_path, header, rows, selected="Status", tool_stage=passed, labels=earlier)
    (column,) = offered(refusal, "--tool-stage")
    assert f"selected:{passed}=yes" in str(refusal.value)
    results = audit(tmp_path, header, rows, tool_stage=column, labels={"selected": {passed: "yes"}})
    assert (women(results), results.verdict) == ((0.5, 400, 2000), "flagged")
