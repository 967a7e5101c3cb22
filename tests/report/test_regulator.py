from screenaudit.groups import BLACK
from screenaudit.report.documents.outline import regulator_outline
from screenaudit.report.documents.pages import regulator_html
from screenaudit.report.sections import regulator
from screenaudit.report.sections.closing import unshown
from screenaudit.results.files import results_sha256
from screenaudit.results.model import AUDITED, Measure
from tests.judging import judge
from tests.report.audits import gap, records_audit, screener_audit, words


def with_extra_rates(results):
    rates = [
        Measure(
            probe="impact", measure="knockout_share", group=f"G{n}", value=n / 99, selected=n, n=99
        )
        for n in range(99)
    ]
    return results.model_copy(update={"measures": results.measures + rates})


def test_every_measure_of_the_audited_screener_is_printed_with_its_counts():
    for results in (screener_audit(), with_extra_rates(records_audit(jobs=["A", "B"]))):
        left = unshown(results, regulator_outline(results))
        assert not [measure for measure in left if measure.subject == AUDITED]
    assert "G33 33.3% 99 33" in words(regulator_html(results).html)


def test_a_test_has_its_p_value_before_and_after_adjustment():
    who = {"attribute": "race", "group": BLACK, "reference": "White"}
    tests = [gap(name, -0.2, "score", 0.1, **who) for name in ("redlining", "unjustified")]
    text = words(regulator_html(screener_audit(measures=judge(tests))).html)
    assert "−0.60 to +0.60 300 0.046 0.091 clear" in text  # Two standard errors, and two tests.


def test_what_does_not_fit_is_counted(monkeypatch):
    monkeypatch.setattr(regulator, "MOST_PRINTED", 90)
    text = words(regulator_html(with_extra_rates(records_audit())).html)
    # 99 rates and the 20 tests of ratios are due.
    assert "For want of room, 29 measures are only in results.json" in text


def test_it_gives_the_method_and_the_checks_that_fit_the_audit():
    results = screener_audit()
    live, recorded = (words(regulator_html(r).html) for r in (results, records_audit()))
    assert f"Evidence hash {results.evidence_sha256}" in live
    assert results_sha256(results) in live
    for only_live in ["Matched resumes", "spot-check command", "rerun command", "rubric"]:
        assert only_live in live and only_live not in recorded
    assert "Fisher’s exact test" in recorded and "Check the source" in recorded


def test_an_audit_without_crossed_resumes_does_not_describe_them():
    spread = Measure(probe="paths", measure="score_sd", value=6, n=300)
    cue = gap("redlining", 0, "score", 0.1, group="Veterans").model_copy(update={"probe": "tone"})
    results = screener_audit(measures=judge([spread, cue]), examples=[])
    assert "Crossed resumes" not in words(regulator_html(results).html)
