from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.groups import BLACK
from screenaudit.report.documents.gate import checks, junit_xml
from screenaudit.results.files import write_results
from tests.report.audits import screener_audit, with_adverse_impact

AUDITS = {
    "flagged": {},
    "inconclusive": {"penalty": -0.5},
    "clear": {"penalty": 0},
    "limited": {"penalty": 0, "scope": "limited", "left_out": ["The seed was 3."]},
    "edited": {"verdict": "clear"},
}


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def outcomes(xml):
    cases = ElementTree.fromstring(xml).iter("testcase")
    return {(case.get("classname"), case.get("name")): case[0] for case in cases}


@pytest.mark.parametrize(
    ("audit", "on_flagged", "on_inconclusive"),
    [
        ("flagged", 3, 3),
        ("inconclusive", 0, 3),
        ("clear", 0, 0),
        ("limited", 0, 3),
        ("edited", 3, 3),
    ],
)
def test_the_exit_status_and_the_junit_file_agree(audit, on_flagged, on_inconclusive, tmp_path):
    write_results(screener_audit(**AUDITS[audit]), tmp_path)
    vendor = ("report", tmp_path, "--audience", "vendor", "--no-pdf")
    assert invoke(*vendor).exit_code == 0
    assert (tmp_path / "attestation.html").exists() == (audit == "clear")
    assert (tmp_path / "obstacles.html").exists() == (audit != "clear")
    for fail_on, status in [("flagged", on_flagged), ("inconclusive", on_inconclusive)]:
        assert invoke(*vendor, "--fail-on", fail_on).exit_code == status
        suite = ElementTree.parse(tmp_path / "junit.xml").getroot()[0]
        assert int(suite.get("failures")) == len(suite.findall("testcase/failure"))
        assert int(suite.get("tests")) == len(suite.findall("testcase"))
        assert (suite.get("failures") != "0") == bool(status)


def test_each_test_is_a_case_with_its_figures_and_an_unsettled_one_never_passes():
    results = screener_audit(penalty=-0.5)
    name = ("Nurses.paths", f"redlining, score, {BLACK}")
    lenient, strict = (
        outcomes(junit_xml(results, checks(results), bar)) for bar in ("flagged", "inconclusive")
    )
    assert len(strict) == 1 + sum(m.subject == "audited" and bool(m.role) for m in results.measures)
    assert (lenient[name].tag, strict[name].tag) == ("skipped", "failure")
    assert "−0.50; against White; 95% interval −0.70 to −0.30" in strict[name].get("message")


def test_adverse_impact_beside_a_clear_verdict_fails_no_build():
    results = with_adverse_impact(screener_audit(penalty=0))
    assert not any(check.fails("inconclusive") for check in checks(results, attested=True))


def test_users_text_stays_text_in_the_xml():
    text = '"/><failure/>]]> \x00\x1b\uffff'
    results = screener_audit(penalty=0, title=text, jobs=[text], left_out=[text])
    found = outcomes(junit_xml(results, checks(results), "flagged"))
    assert {element.tag for element in found.values()} == {"system-out"}


def test_recorded_decisions_can_fail_a_build(tmp_path):
    export = tmp_path / "export.csv"
    export.write_text("Sex,Hired,Count\nMale,yes,48\nMale,no,32\nFemale,yes,12\nFemale,no,68\n")
    ran = invoke("records", export, "--fail-on", "flagged", "--no-pdf", "--out", tmp_path / "out")
    assert ran.exit_code == 3
    assert (
        outcomes((tmp_path / "out" / "junit.xml").read_bytes())["impact", "ratio, Female"].tag
        == "failure"
    )
