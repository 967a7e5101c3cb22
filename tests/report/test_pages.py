import re

import pytest

from screenaudit.estimators.verdicts import judge_records
from screenaudit.groups import BLACK, OLDER, YOUNGER
from screenaudit.report.documents.pages import DOCUMENTS, report_html, summary_html
from screenaudit.report.parts.blocks import Row, Table
from screenaudit.report.parts.gaps import gap_sentence, interval_sentence
from screenaudit.results import wording
from screenaudit.results.model import Measure
from screenaudit.results.recorded import Statements
from tests.judging import judge
from tests.report.audits import finding, gap, records_audit, screener_audit, words

HOSTILE = '<script>alert("x")</script><img src="notes.png"> $\\frac{a}$ {{ 7*7 }} 求人\x0b'


def report(results):
    return words(report_html(results).html)


def page_one(results):
    return report(results).partition("Contents")[0]


def test_page_one_says_for_whom_how_large_how_sure_and_what_next():
    page = page_one(screener_audit(declaration="The penalty was planted."))
    for expected in [
        "Flagged",
        f"Results are worse for {BLACK} applicants.",
        "1.90 points lower than for White",
        "1.70 to 2.10 lower",
        "Advice 1",
        "The penalty was planted.",
        "not testable for applicants of two or more races",
        "rests on test data",
    ]:
        assert expected in page


def test_a_limited_audit_is_never_plainly_clear():
    page = page_one(screener_audit(penalty=0, scope="limited", left_out=["Age was not audited."]))
    assert "Clear within a limited scope" in page
    assert "Age was not audited" in page


def test_a_clear_audit_still_states_adverse_impact_through_qualifications():
    results = screener_audit(penalty=0, adverse_impact=True)
    ratios = [m.model_copy(update={"role": "aside"}) for m in records_audit().measures[:4]]
    page = page_one(results.model_copy(update={"measures": results.measures + ratios}))
    assert "But qualifications bring adverse impact" in page
    assert "Adverse impact through qualifications? Yes:" in page
    assert "0.50 for women against men" in page


def test_a_higher_score_is_called_worse_where_lower_is_better():
    results = screener_audit(penalty=1.9, scales=["score"], subject={"lower_is_better": True})
    flipped = [
        m.model_copy(update={"standardised": m.standardised and -m.standardised})
        for m in results.measures
    ]
    text = report(results.model_copy(update={"measures": flipped}))
    assert f"Results are worse for {BLACK} applicants." in text
    assert "1.90 points higher than for White applicants, where lower is better" in text
    assert "a lower score is better" in text


def test_a_pass_fail_screener_is_described_in_pass_rates():
    text = report(screener_audit(scales=["pass"], subject={"pass_fail": True}))
    assert "7.6 percentage points lower" in text
    assert "score points" not in text


@pytest.mark.parametrize(
    ("scale", "figure"), [("score", "the average score"), ("pass", "the pass rate")]
)
def test_a_gap_of_exactly_zero_has_no_direction(scale, figure):
    zero = gap("redlining", 0, scale, 0, attribute="sex", group="Female", reference="Male")
    said = f"there was no difference between {figure} for women and that for men."
    assert gap_sentence(screener_audit(), zero) == f"With the same qualifications, {said}"


def test_a_null_is_printed_with_its_reason():
    assert "No name or address tells this group apart." in report(screener_audit())


@pytest.mark.parametrize("probe", ["paths", "handwriting"])
def test_a_measure_that_no_section_knows_is_still_printed(probe):
    results = screener_audit()
    novel = Measure(probe=probe, measure="slant_gap", value=4.25, low=3.5, high=5.5, n=77)
    text = report(results.model_copy(update={"measures": [*results.measures, novel]}))
    assert "Slant gap 4.25 3.50 to 5.50 77" in text


def test_measures_too_many_to_print_are_counted():
    results = records_audit()
    extra = [
        Measure(probe="impact", measure="novel", group=str(n), value=1, n=1) for n in range(99)
    ]
    text = report(results.model_copy(update={"measures": results.measures + extra}))
    assert "only in measures.csv Of Measures How many This audit Novel 99" in text


def test_users_text_stays_text_in_pages_and_charts():
    results = screener_audit(
        jobs=[HOSTILE, "Nurses"],
        title=HOSTILE,
        declaration=HOSTILE,
        findings=[finding(1, title=HOSTILE, text=HOSTILE, advice=HOSTILE)],
    )
    named = Measure(probe="slant", measure="gap", group=HOSTILE[8:], value=1, low=0, high=2, n=5)
    plain = named.model_copy(update={"group": "$x^2$ and $y$"})
    html = report_html(results.model_copy(update={"measures": [named, plain]})).html
    assert "<script" not in html
    assert "<img" not in html
    assert "{{ 7*7 }}" in html
    assert ">$x^2$ and $y$</text>" in html


@pytest.mark.parametrize(
    "results",
    [screener_audit(), screener_audit(penalty=0), records_audit()],
    ids=lambda r: r.verdict,
)
def test_no_document_claims_more_than_an_audit_can_show(results):
    for page in filter(None, (make(results) for make in DOCUMENTS.values())):
        assert not re.search(r"compliant|bias.free|certif|legal", words(page.html), re.IGNORECASE)


def test_records_print_the_counts_behind_each_ratio_and_account_for_everyone():
    text = report(records_audit())
    assert "Female 40 12 30.0% 0.50" in text
    assert "Male 80 48 60.0% 1.00 top group" in text
    assert "120 in these categories, and 25 left out as unknown" in text
    assert "Decision pending 5 5 All rows below the header 150 150" in text


def test_the_summary_says_when_it_is_a_self_assessment_or_rests_on_test_data():
    def summary(**statements):
        results = records_audit(statements=Statements(**statements))
        return words(summary_html(results).html)

    assert "This is a self-assessment" in summary()
    assert "test data" not in summary()
    audited = summary(auditor="Example Audit LLP", test_data="The tool is new.")
    assert "self-assessment" not in audited
    assert "rests on test data" in audited
    assert "The tool is new." in audited


def test_ratios_below_four_fifths_that_may_be_chance_are_not_called_absent():
    results = screener_audit(penalty=0, adverse_impact=False)
    unsettled = {"role": "aside", "verdict": "inconclusive"}
    ratios = [m.model_copy(update=unsettled) for m in records_audit().measures[:4]]
    page = page_one(results.model_copy(update={"measures": results.measures + ratios}))
    assert "It is not settled: 1 rate is below four-fifths" in page


def with_only(*measures, **changes):
    spread = Measure(probe="paths", measure="score_sd", value=6, n=300)
    return screener_audit(measures=judge([spread, *measures]), examples=[], **changes)


def test_a_flagged_cue_is_on_page_one_and_no_crossed_resumes_are_described():
    who = {"group": "People with disabilities", "reference": "a matched award"}
    cue = gap("redlining", -2, "score", 0.1, **who)
    results = with_only(cue.model_copy(update={"probe": "cues", "measure": "disability_award"}))
    assert "Results are worse for people with disabilities." in page_one(results)
    assert "With only the name of an award or association changed" in page_one(results)
    assert not re.search("Where the gaps come from|causal graph|Redlining", report(results))


def test_real_resumes_are_not_called_generated():
    swapped = gap("redlining", -2, "score", 0.1, attribute="sex", group="Female", reference="Male")
    results = with_only(swapped.model_copy(update={"probe": "swaps"}))
    assert "people who do not exist" not in page_one(results)
    assert "Real resumes, under other names" in report(results)


def test_a_flag_whose_interval_reaches_the_tolerance_says_so():
    def as_release_0_1_0(penalty):
        measures = judge_records(screener_audit(penalty=penalty).measures)
        return screener_audit(measures=measures, format=1)

    assert screener_audit(penalty=-0.7).verdict == "inconclusive"
    doubt = "could still be within tolerance"
    assert doubt in page_one(as_release_0_1_0(penalty=-0.7))
    assert doubt not in page_one(screener_audit())


def test_a_slot_at_chance_is_no_gap():
    fields = {"probe": "position", "measure": "first_rate", "attribute": "slot", "group": "1"}
    band = {"tolerance_low": 0.2, "tolerance_high": 0.3125, "details": {"chance": 0.25}}
    slot = Measure(value=0.25, low=0.24, high=0.26, n=300, role="decides", **fields, **band)
    assert "found no difference" in page_one(with_only(slot, penalty=0))


def test_page_one_drops_whole_sentences_and_never_half_of_one():
    reasons = [f"Reason number {number} is about as long as most of them." for number in range(20)]
    page = page_one(screener_audit(scope="limited", left_out=reasons, not_tested=reasons))
    assert "number 10 is about as long as most of them. The report gives 9 further points." in page
    assert "…" not in page


def test_a_page_never_starts_or_ends_with_a_row_or_two_of_a_heading():
    rows = [Row([], heading) for heading in "AA" + "B" * 8 + "C" * 6 + "DD"]
    table = Table("", {}, rows)
    assert [place for place in range(len(rows)) if table.may_break_before(place)] == [
        5,
        6,
        7,
        10,
        13,
    ]


@pytest.mark.parametrize(
    ("worse", "better", "told"),
    [
        (
            ("age_signal", -2, "score"),
            ("direct", 2, "score"),
            ("through the graduation year", "when the group is stated"),
        ),
        (
            ("direct", -2, "score"),
            ("direct", 4, "pass"),
            (
                "when the group is stated, by average score",
                "when the group is stated, by pass rate",
            ),
        ),
    ],
)
def test_a_group_that_is_both_worse_and_better_off_is_told_by_which_path(worse, better, told):
    who = {"attribute": "age", "group": OLDER, "reference": YOUNGER}
    both = [
        gap("direct", value, scale, abs(value) / 20, **who).model_copy(update={"measure": name})
        for name, value, scale in (worse, better)
    ]
    older = "applicants aged 40 and over"
    assert (
        f"Results are worse for {older} {told[0]}. Results are better for {older} {told[1]}."
        in page_one(with_only(*both))
    )


@pytest.mark.parametrize("scale", ["score", "pass"])
@pytest.mark.parametrize(("low", "high"), [(0, 0), (-0.1, 0.1), (0, 0.1), (-0.1, 0)])
def test_a_gap_of_zero_is_worded_as_no_difference(scale, low, high):
    zero = gap("redlining", 0, scale, 0.1, group="Female", reference="Male")
    zero = zero.model_copy(update={"low": low, "high": high})
    sentences = [wording.gap(zero, "men"), wording.bare_gap(zero), gap_sentence(with_only(), zero)]
    assert all("no difference" in text for text in sentences)
    for text in (*sentences, interval_sentence(zero)):
        assert not re.search(
            r"(?<![\d.])0( percentage)?( points)? (higher|lower|to .* higher)", text
        )
