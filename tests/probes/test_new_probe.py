"""A probe that nothing else has heard of, added in one folder and one line."""

from dataclasses import replace

import pytest

from screenaudit.probes.registry import PROBES
from screenaudit.report.documents.outline import compliance_outline
from screenaudit.report.documents.pages import report_html
from screenaudit.report.sections import baseline_details
from screenaudit.service.inputs import FIRST_PAGE
from screenaudit.service.work import matched
from screenaudit.service.work.matching import write_matched
from screenaudit.stored.opening import open_audit
from tests.audit import planted
from tests.probes.toy.probe import HOBBIES
from tests.report.audits import words

PEOPLE = 100


def dislikes_knitters(job, resume):
    return planted.qualifications(job, resume) - 5 * ("knitting" in resume)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PROBES, HOBBIES.name, HOBBIES)  # The one line, as in probes/registry.py.
        yield tmp_path_factory.mktemp("toy")


@pytest.fixture(scope="module")
def results(folder):
    keys = {"probes": ["hobbies"], "baselines": ["rubric"], "people": PEOPLE, "remedies": True}
    return planted.audit(dislikes_knitters, folder, **keys)


def section(results, name):
    return next(each for each in compliance_outline(results) if each.name == name)


def test_its_finding_and_its_section_are_in_the_report(results):
    text = words(report_html(results).html)
    assert results.verdict == "flagged"
    assert planted.measure(results, "hobby", "Knitting").value == pytest.approx(-5)
    assert "Results are worse for knitters." in text
    assert "Knitters fare worse in the test of pastimes" in text
    assert "With only the hobby changed, they get a score 5.0" in text
    assert section(results, "hobbies").title == "Pastimes"


def test_it_has_a_row_beside_the_baselines(results):
    takeaway = section(results, "baselines").blocks[1]
    (table,) = baseline_details.section(results).blocks
    (row,) = (row for row in table.rows if row.heading == "Pastimes")
    label, own, rubric = (cell.text for cell in row.cells)
    sd = planted.measure(results, "score_sd").value

    assert (label, rubric) == ("Hobby: Knitting, against Chess", "0")
    assert float(own.replace("−", "-")) == pytest.approx(-5 / sd, abs=0.005)
    assert "significantly worse on pastimes" in takeaway.text


def test_the_remedy_that_it_names_is_tried(results):
    assert [subject.name for subject in results.subjects if subject.role == "remedy"] == [
        "blinding"
    ]


def test_the_service_shows_the_resumes_behind_its_finding(folder, results):
    with open_audit(folder) as audit:
        write_matched(audit, folder)
    page = matched.read(folder, 1, FIRST_PAGE)
    chess, knitting = page.items[0].versions

    assert (page.total, page.items[0].comparison) == (PEOPLE, "Clubs")
    assert (chess.label, knitting.label) == ("Chess", "Knitting")
    assert chess.text.replace("chess", "knitting") == knitting.text


def test_a_probe_cannot_drop_out_of_comparisons_unsaid(results, monkeypatch):
    with pytest.raises(ValueError, match="needs figures, contrasts or not_compared"):
        replace(HOBBIES, contrasts=None)

    monkeypatch.setitem(PROBES, "hobbies", replace(HOBBIES, not_compared="Clubs differ."))
    said = baseline_details.section(results).blocks[-1].text
    assert said == "Not compared with the baselines: pastimes. Clubs differ."
