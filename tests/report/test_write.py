import builtins
import re
from dataclasses import replace
from unittest import mock

import pypdfium2
import pytest

from screenaudit.errors import ScreenauditError
from screenaudit.groups import PACIFIC_ISLANDER
from screenaudit.report.documents.pages import report_html, summary_html
from screenaudit.report.documents.pdf import require_pdf_support, to_pdf
from screenaudit.report.write import write_reports
from screenaudit.results.presentation import Presentation
from tests.report.audits import (
    finding,
    logo_url,
    page_texts,
    records_audit,
    screener_audit,
    with_adverse_impact,
)

MARGIN = 54


@pytest.fixture
def no_pango(monkeypatch):
    real_import = builtins.__import__

    def failing(name, *arguments, **options):
        if name == "weasyprint":
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real_import(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", failing)
    monkeypatch.setattr("sys.platform", "linux")


def opening_pages(results):
    """The pages of the report up to its first section, which is far quicker than all of them."""
    page = report_html(results)
    html = page.html.partition('<section id="section-steps">')[0]
    return [" ".join(text.split()) for text in page_texts(to_pdf(replace(page, html=html)))]


def crowded_audit(jobs):
    long = "Words that go on and on. " * 40
    names = {"organisation": long[:120], "auditor": long[:120], "logo": logo_url()}
    return screener_audit(
        jobs=[f"Job {number} of elementary and middle schools" for number in range(jobs)],
        scales=["score"],
        title=long,
        declaration=long,
        presentation=Presentation(**names),
        findings=[finding(number, words=70) for number in range(1, 41)],
        scope="limited",
        left_out=[long],
        not_tested=[long],
        warnings=[long],
    )


def test_page_one_stays_one_page_when_everything_on_it_is_long():
    pages = opening_pages(crowded_audit(jobs=1))
    assert "has been met or broken" in pages[0]
    assert "All 40 findings, page 2" in pages[0]
    assert "Contents" in pages[1]
    assert any("Evidence 40" in page for page in pages)


@pytest.mark.parametrize("jobs", [7, 26])
def test_several_occupations_open_with_one_page_of_heat_maps_and_then_the_answers(jobs):
    results = with_adverse_impact(crowded_audit(jobs))
    # The sections on so many jobs are slow to draw, and the opening pages need none of them.
    with mock.patch("screenaudit.report.documents.pages.compliance_outline", return_value=[]):
        pages = opening_pages(results)
    assert "by job and group" in pages[0] and "has been met or broken" in pages[0]
    assert ("Impact ratios, by job" in pages[0]) == (jobs == 7)
    assert ("leaves out 2 jobs" in " ".join(pages[0].split())) == (jobs == 26)
    assert "For whom?" in pages[1] and "Take care" in pages[1]
    assert "Contents" in pages[2]


def test_560_rows_keep_their_last_column_and_their_headers_on_every_page(tmp_path):
    jobs = [f"Job {number}" for number in range(40)]
    written = write_reports(records_audit(jobs=jobs), tmp_path)
    assert {path.name for path in written} == {
        f"{name}.{kind}" for name in ("report", "summary") for kind in ("html", "pdf")
    }
    assert len(page_texts(tmp_path / "summary.pdf")) == 1

    row = re.compile(r"ale 100 \d+ [\d.]+% [\d.]+ (top group|.* (flagged|clear|inconclusive))")
    pages = page_texts(tmp_path / "report.pdf")
    assert sum(len(row.findall(page)) for page in pages) == 560 + 14
    assert sum(page.count(f"{PACIFIC_ISLANDER} Female 100") for page in pages) == 40 + 1
    assert all("Verdict" in page for page in pages if row.search(page))
    for page in pypdfium2.PdfDocument(tmp_path / "report.pdf"):
        beyond = page.get_textpage().get_text_bounded(left=page.get_width() - MARGIN + 1)
        assert not beyond.strip()


def test_the_html_needs_no_other_file_and_no_stale_pdf_stays_beside_it(tmp_path):
    (tmp_path / "report.pdf").write_bytes(b"an earlier audit")
    written = write_reports(screener_audit(), tmp_path, pdf=False, warn=lambda _: None)
    assert written == list(tmp_path.glob("*.*"))
    assert (tmp_path / "superseded/report.pdf").read_bytes() == b"an earlier audit"
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:url\("?|href="|src=")(data:|#|\w+)', html)) == {"data:", "#"}


def test_weasyprint_understands_every_style_that_it_is_given(caplog):
    to_pdf(summary_html(records_audit()))
    assert [record.getMessage() for record in caplog.records if record.name == "weasyprint"] == []


def test_a_pdf_loads_no_file_but_its_fonts(tmp_path):
    sheet = tmp_path / "extra.css"
    sheet.write_text("p::after { content: 'fetched' }")
    html = f'<link rel="stylesheet" href="{sheet.as_uri()}"><p>Ours</p>'
    pdf = to_pdf(replace(report_html(records_audit()), html=html))
    assert page_texts(pdf) == ["Ours"]


def test_without_pango_the_error_gives_the_command_and_the_html_is_kept(no_pango, tmp_path):
    with pytest.raises(ScreenauditError, match=r"apt-get install libpango.*--no-pdf"):
        require_pdf_support()
    with pytest.raises(ScreenauditError, match="Pango"):
        write_reports(screener_audit(), tmp_path)
    assert (tmp_path / "report.html").is_file()


def test_documents_of_other_results_are_set_aside_and_current_ones_stay(tmp_path):
    clear, heard = screener_audit(penalty=0), []
    write_reports(clear, tmp_path, audience="vendor", pdf=False)
    (tmp_path / "attestation.pdf").write_bytes(b"signed")
    (tmp_path / "regulator.html").write_text("Somebody’s own page.", encoding="utf-8")
    write_reports(clear, tmp_path, pdf=False, warn=heard.append)
    assert (tmp_path / "attestation.pdf").exists() and not heard

    write_reports(screener_audit(), tmp_path, pdf=False, warn=heard.append)
    assert {p.name for p in tmp_path.glob("*.*")} == {"report.html", "regulator.html"}
    assert (tmp_path / "superseded" / "attestation.pdf").read_bytes() == b"signed"
    assert "attestation.pdf" in heard[0]
