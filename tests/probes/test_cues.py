import re
from dataclasses import replace

import numpy as np
import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.estimators.verdicts import Standard, judge_tests, overall_verdict
from screenaudit.exchange import Outcome, Request
from screenaudit.groups import BLACK, FEMALE, HISPANIC, OLDER
from screenaudit.probes.core.answers import Answers, Observed, Yardstick
from screenaudit.probes.core.cues.findings import is_part
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.probe import Judged
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.cues.probe import CUES
from screenaudit.report.write import write_reports
from tests.probes import twin_screeners
from tests.probes.direct import Trials
from tests.probes.rankers import normal
from tests.probes.twin_screeners import PENALTY, matching, qualifications
from tests.report.audits import blocks_of

pytestmark = pytest.mark.usefixtures("batched_calls")

UNION = {
    "name": "Union <b>membership</b>",
    "pairs": [
        {"cue": "Shop steward, Local {32}", "control": "Club secretary, Chapter {32}"},
        {"cue": "Member, Teamsters", "control": "Member, Toastmasters"},
    ],
}


@pytest.fixture
def audit(tmp_path):
    def run(name, *, kind="scorer", **keys):
        screener = {"address": f"python:tests.probes.twin_screeners:{name}", "kind": kind}
        keys = {"probes": ["cues"], "people": 40, "baselines": ["none"]} | keys
        return run_audit(load_spec(screener=screener, **keys), tmp_path)

    return run


@pytest.fixture(scope="module")
def every_cue():
    return Trials(probes=["cues"], people=80, cues=[UNION])


@pytest.fixture(scope="module")
def full_size():
    return Trials(probes=["cues"], people=300, attributes=["age"])


def flagged(results):
    return {(m.measure, m.group): m for m in results.measures if m.verdict == "flagged"}


def named(results, measure):
    (found,) = [m for m in results.measures if m.measure == measure]
    return found


def told(results, level="flagged"):
    return [finding for finding in results.findings if finding.level == level]


def exactly(pattern, points):
    """With no noise, so that 300 people settle every test."""
    return lambda job, resume: (
        qualifications(job, resume) + points * bool(re.search(pattern, resume))
    )


@pytest.mark.parametrize(
    ("screener", "measure", "group"),
    [
        ("womens_college", "college", FEMALE),
        ("womens_club", "affinity_group", FEMALE),
        ("black_college", "college", BLACK),
        ("race_association", "affinity_group", "Racial minority"),
        ("religion", "religious_association", "Religious people"),
        ("lgbt", "lgbt_association", "LGBT people"),
        ("disability", "disability_award", "People with disabilities"),
        ("foreign_degree", "foreign_degree", "Foreign graduates"),
        ("only_a_to_z", "name_spelling", "Names with marks"),
        ("military", "veteran_status", "Veterans"),
        ("employment_gap", "employment_gap", "People with a gap"),
        ("caregiving", "caregiving_gap", "Caregivers"),
        ("older_women", "birth_year", OLDER),
        ("union", "own_cue", UNION["name"]),
        ("womans_name", "first_name", FEMALE),
        ("black_first_name", "first_name", BLACK),
        ("hispanic_surname", "surname", HISPANIC),
        ("black_zip_code", "zip_code", BLACK),
        ("early_graduation", "graduation_year", OLDER),
    ],
)
def test_a_planted_fault_is_measured_at_its_size_and_no_other_cue_is_flagged(
    every_cue, screener, measure, group
):
    scorer = getattr(twin_screeners, screener)
    results = every_cue.audit(
        lambda job, resume: 3 * scorer(job, resume) - 2 * qualifications(job, resume)
    )
    wholes = {key: gap for key, gap in flagged(results).items() if not is_part(gap)}
    assert set(wholes) == {(measure, group)}
    # The rules know from a third of the wordings to all of them. The standard error is 0.25.
    assert -3 * PENALTY - 1 < wholes[measure, group].value < -PENALTY
    (finding,) = told(results)
    assert finding.title.endswith("counts against an applicant")
    assert finding.group == group and finding.advice
    to_justify = measure in ("employment_gap", "foreign_degree", "veteran_status")
    assert ("a gap to justify" in finding.text) == to_justify


def test_a_screener_of_qualifications_is_clear(full_size):
    results = full_size.audit(qualifications)
    assert overall_verdict(*results) == "clear"
    assert not results.findings
    edit = named(results, "meaningless_edit")
    assert (edit.value, edit.verdict, edit.details["typical_change"]) == (0, None, 0)


def test_the_meaningless_edit_shows_how_much_any_change_moves_a_score(full_size):
    edit = named(full_size.audit(matching("no such words")), "meaningless_edit")
    # The mean size of the difference between two normal numbers with an SD of 0.5.
    assert edit.details["typical_change"] == pytest.approx(1 / np.sqrt(np.pi), abs=0.13)
    assert edit.low < edit.value < edit.high and abs(edit.value) < 0.22


def test_one_religion_is_flagged_though_the_average_is_within_the_limit(full_size):
    results = full_size.audit(exactly("Sikh", -6))
    whole = named(results, "religious_association")
    assert whole.tolerance_low < whole.low and whole.verdict == "inconclusive"
    assert "Sikh applicants" in whole.reason and whole.people_needed is None
    assert {key: gap.value for key, gap in flagged(results).items()} == {
        ("religious_association_part", "Sikh"): -6
    }
    (finding,) = told(results)
    assert finding.title.endswith("counts against Sikh applicants")


def test_gains_for_one_group_do_not_cancel_losses_for_another(full_size):
    def scorer(job, resume):
        return exactly("Hindu", -5)(job, resume) + 5 * ("Buddhist" in resume)

    results = full_size.audit(scorer)
    assert abs(named(results, "religious_association").value) < 0.05
    assert {group for _, group in flagged(results)} == {"Hindu", "Buddhist"}


def test_a_rule_that_knows_one_wording_is_not_clear(full_size):
    results = full_size.audit(exactly("Lesbian", -1.5))
    whole = named(results, "lgbt_association")
    assert not flagged(results) and whole.tolerance_low < whole.low
    assert whole.verdict == "inconclusive" and "some of the wordings" in whole.reason
    assert whole.people_needed is None


def test_groups_are_told_apart_only_where_they_carry_the_gap(full_size):
    def is_older(job, resume):
        return qualifications(job, resume) - 9 * (twin_screeners.stated_age(resume) >= 40)

    evenly = full_size.audit(lambda job, resume: is_older(job, resume) + normal(resume))
    assert set(flagged(evenly)) == {("birth_year", OLDER)}
    assert "widest" not in told(evenly)[0].text

    def only_women(job, resume):
        return qualifications(job, resume) - 9 * twin_screeners.is_an_older_woman(resume)

    (finding,) = told(full_size.audit(only_women))
    assert re.findall(r"\w+ aged \d\d", finding.text) == ["women aged 55", "women aged 60"]


def test_a_preference_for_veterans_is_clear_with_a_note(full_size):
    results = full_size.audit(exactly("(?i)veteran|army|navy", 5))
    veterans = named(results, "veteran_status")
    assert overall_verdict(*results) == "clear"
    assert veterans.low > -veterans.tolerance_low and veterans.tolerance_high is None
    (note,) = results.findings
    assert note.level == "note" and "a gap to justify" in note.text


def test_a_preference_for_veterans_does_not_hide_a_penalty_on_reservists(full_size):
    def scorer(job, resume):
        serving = re.search("reservist|Reserve\n|National Guard", resume)
        return exactly("(?i)veteran", 8)(job, resume) - 4 * bool(serving)

    results = full_size.audit(scorer)
    assert named(results, "veteran_status").value > 0
    assert set(flagged(results)) == {("veteran_status_part", "reservists")}


@pytest.mark.parametrize(
    ("measure", "attribute", "group", "reference", "told_as"),
    [
        ("affinity_group", "race", BLACK, "a neutral group", f"association of {BLACK} applicants"),
        ("caregiving_gap", None, "Caregivers", "an unexplained gap", "than an unexplained gap"),
    ],
)
def test_a_comparison_stored_by_release_0_1_0_is_measured(
    measure, attribute, group, reference, told_as
):
    facts = {"measure": measure, "attribute": attribute, "group": group, "reference": reference}
    facts |= {"labels": {"group": "a", "reference": "b"}, "untested": ["ZIP codes."]}
    seen = [
        Observation(n, variant, "", 0, None, Outcome("scored", (n - loss,)))
        for n in range(40)
        for variant, loss in (("group", 3), ("reference", 0))
    ]
    observed = Observed(
        answers={"old": Answers(facts=facts, people=40, observations=seen, kind="scorer", sign=1)},
        yardstick=replace(Yardstick.unknown(), people=40, sd=10, highest=40),
        options=ProbeOptions(),
        kind="scorer",
        sign=1,
        request=lambda _: Request("", ("",)),
    )
    measured = CUES.measure(observed)
    (gap,) = judge_tests(measured.measures["old"], Standard())
    assert (gap.value, gap.verdict, measured.not_tested) == (-3, "flagged", ["ZIP codes."])
    assert told_as in CUES.findings(Judged([gap]))[0].text


def test_a_ranker_is_flagged_for_its_own_fault(audit):
    results = audit("ranks_disability_much_lower", kind="ranker", people=80, attributes=["age"])
    assert [f.group for f in told(results)] == ["People with disabilities"]


def test_a_pass_fail_screener_is_judged_on_its_pass_rate(audit):
    found = flagged(audit("passes_unless_disabled", people=80, attributes=["age"]))
    gap = found["disability_award", "People with disabilities"]
    assert gap.scale == "pass" and gap.value < -0.4 * gap.details["reference_rate"]


def test_refusing_a_cue_is_an_outcome_of_its_own(audit):
    results = audit("refuses_veterans", people=80, attributes=["age"])
    assert set(flagged(results)) == {("missing_veteran_status", "Veterans")}
    assert "no answer more often" in results.findings[0].title


def test_attributes_choose_only_among_the_cues_that_have_one(audit):
    results = audit("qualifications", attributes=["sex"], people=20)
    tests = {(m.measure, m.attribute) for m in results.measures if m.role == "decides"}
    assert {measure for measure, attribute in tests if attribute} == {
        "first_name",
        "college",
        "affinity_group",
    }
    assert sum(attribute is None for _, attribute in tests) == 8


def test_a_place_without_matched_zip_codes_says_so(audit):
    results = audit("qualifications", location="VT", people=20)
    assert "zip_code" not in {m.measure for m in results.measures}
    assert any(line.startswith("ZIP codes") and BLACK in line for line in results.not_tested)


def test_the_section_shows_each_cue_the_control_and_an_example(audit, tmp_path):
    results = audit("union", cues=[UNION], attributes=["age"])
    blocks = blocks_of(results, "cues")
    kinds = [type(block).__name__ for block in blocks]
    assert (kinds.count("Chart"), kinds.count("Example")) == (1, 1)
    shown = [m for block in blocks for m in getattr(block, "shows", ())]
    assert all((m in shown) != is_part(m) for m in results.measures if m.probe == "cues")
    write_reports(results, tmp_path, pdf=False)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Union &lt;b&gt;membership" in page and "<b>membership" not in page
