import builtins
import re
from dataclasses import replace

import pypdfium2
import pytest

from screenaudit.errors import ScreenauditError
from screenaudit.groups import PACIFIC_ISLANDER
from screenaudit.report.pages import report_html
from screenaudit.report.pdf import require_pdf_support, to_pdf
from screenaudit.report.write import write_reports
from tests.report.audits import finding, records_audit, screener_audit

MARGIN = 54


def page_texts(pdf):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf)]


@pytest.fixture
def no_pango(monkeypatch):
    real_import = builtins.__import__

    def failing(name, *arguments, **options):
        if name == "weasyprint":
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real_import(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", failing)
    monkeypatch.setattr("sys.platform", "linux")


def test_page_one_stays_one_page_when_everything_on_it_is_long(tmp_path):
    long = "Words that go on and on. " * 40
    results = screener_audit(
        jobs=[f"{name} of elementary and middle schools" for name in ("Teachers", "Nurses")],
        scales=["score"],
        title=long,
        declaration=long,
        findings=[finding(number, words=70) for number in range(1, 41)],
        scope="limited",
        left_out=[long],
        not_tested=[long],
        warnings=[long],
    )
    write_reports(results, tmp_path)
    pages = page_texts(tmp_path / "report.pdf")
    assert "has been met or broken" in " ".join(pages[0].split())
    assert "All 40 findings, page 2" in " ".join(pages[0].split())
    assert "Contents" in pages[1]
    assert any("Evidence 40" in page for page in pages)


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
    assert write_reports(screener_audit(), tmp_path, pdf=False) == list(tmp_path.iterdir())
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:url\("?|href="|src=")(data:|#|\w+)', html)) == {"data:", "#"}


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
