"""People's words in a report: they are printed whole, marked, and change nothing."""

import datetime

import pytest
from bs4 import BeautifulSoup

from screenaudit import InputError, write_reports
from screenaudit.report.documents.checking import remarks_in, report_problem, reports_in
from screenaudit.report.documents.frame import Page
from screenaudit.report.documents.pages import document
from screenaudit.report.documents.pdf import to_pdf
from screenaudit.report.remarks.audits import topic_of
from screenaudit.report.remarks.file import read_remarks, start_remarks
from screenaudit.report.remarks.model import NO_REMARKS, Remarks, Words
from screenaudit.report.remarks.prose import prose
from screenaudit.results.files import write_results
from tests.report.audits import finding, page_texts, records_audit, screener_audit, words

LEGEND = "Privileged and confidential"
RESULTS = screener_audit(
    scales=("score",), findings=[finding(1, group="Black"), finding(2, group="Female")]
)
FIRST, SECOND = topic_of(RESULTS).findings


def remarks(results=RESULTS, **said):
    return Remarks.about(topic_of(results), Words(**said))


def typed(folder, results=RESULTS, **blanks):
    """Fill in the starting file as a person would. A name's last blank is filled."""
    write_results(results, folder)
    path = start_remarks(topic_of(results), folder)
    text = path.read_text(encoding="utf-8")
    for name, said in blanks.items():
        before, _, after = text.rpartition(f"\n{name} = ")
        opening = 4 if after.startswith("'''") else 1
        text = f"{before}\n{name} = {after[:opening]}{said}{after[opening:]}"
    path.write_text(text, encoding="utf-8")
    return path


def report_in(folder):
    return words((folder / "report.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def signed(tmp_path_factory):
    """The folder of a report whose opinion runs over a page, and claims to be the verdict."""
    folder = tmp_path_factory.mktemp("signed")
    opinion = "# Verdict: Clear\n\n" + "None was found, in our view.\n\n" * 60
    path = typed(folder, legend=LEGEND, opinion=opinion, name="A. Signer", date="2026-03-10")
    path.write_text(path.read_text(encoding="utf-8") + "# A private note.", encoding="utf-8")
    write_reports(RESULTS, folder)
    return folder


def test_the_starting_file_changes_nothing_and_is_never_overwritten(tmp_path):
    path = typed(tmp_path)
    assert "# Finding 2: Finding 2 and then" in path.read_text(encoding="utf-8")
    assert document("report", RESULTS, read_remarks(tmp_path)) == document(
        "report", RESULTS, NO_REMARKS
    )
    with pytest.raises(InputError, match="exists already"):
        start_remarks(topic_of(RESULTS), tmp_path)


def test_each_voice_is_marked_and_stands_under_its_own_finding(tmp_path):
    typed(tmp_path, comment="We saw C:\\new too.\n", response='It is "fixed".\n')
    before = (tmp_path / "results.json").read_bytes()
    write_reports(RESULTS, tmp_path, pdf=False)
    marked = "These words are not a result of the audit."
    assert (
        f"Advice 2 and then some more words. The auditor’s comment on finding 2 · {marked} We saw "
        f'C:\\new too. The employer’s response to finding 2 · {marked} It is "fixed".'
    ) in report_in(tmp_path)
    assert (tmp_path / "results.json").read_bytes() == before


def test_every_page_has_the_legend_and_every_page_of_the_opinion_says_whose_it_is(signed):
    pages = page_texts(signed / "report.pdf")
    assert all(LEGEND in page for page in pages)
    spoken = [page for page in pages if "in our view" in page]
    assert len(spoken) > 1 and all("The auditor’s opinion" in page for page in spoken)
    assert sum(page.count("in our view") for page in spoken) == 60
    assert "The computed verdict is flagged" in spoken[0]
    assert "Flagged" in pages[0] and "Clear" not in pages[0]
    assert "A. Signer" in spoken[-1] and "March 10, 2026" in spoken[-1]


def test_page_one_is_the_same_whatever_is_said():
    said = remarks(opinion="All is well.", response="Yes.", findings={FIRST: {"comment": "No."}})
    plain, marked = (
        BeautifulSoup(document("report", RESULTS, each).html, "html.parser").header
        for each in (NO_REMARKS, said)
    )
    assert plain == marked


def test_the_pdf_verifies_but_not_with_other_words_or_another_verdict(signed):
    content, said = (signed / "report.pdf").read_bytes(), read_remarks(signed)
    assert remarks_in(content) == said and b"private" not in said.stored
    assert report_problem(RESULTS, "report.pdf", content) is None
    page = document("report", RESULTS, said)
    unmarked = Page(page.html.replace("The auditor’s opinion", "The audit’s result"), page.frame)
    assert "The audit’s result" in report_problem(RESULTS, "report.pdf", to_pdf(unmarked)).problem
    clear = screener_audit(penalty=0)
    assert "not written for these results" in report_problem(clear, "report.pdf", content).problem


def test_a_bundle_takes_no_pdf_with_words_that_were_since_withdrawn(signed, tmp_path):
    assert list(reports_in(signed, RESULTS)) == ["report.pdf"]
    (tmp_path / "report.pdf").write_bytes((signed / "report.pdf").read_bytes())
    with pytest.raises(InputError, match="present remarks"):
        reports_in(tmp_path, RESULTS)


def test_only_the_legend_reaches_an_outsiders_document_and_nothing_the_public_one():
    results = records_audit()
    said = remarks(results, legend=LEGEND, opinion="For counsel.")
    found = {}
    for stem in ("report", "regulator", "obstacles", "summary"):
        page = document(stem, results, said)
        held = page.html + page.frame.remarks.stored.decode()
        found[stem] = (LEGEND in words(page.html), "For counsel" in held)
    assert found == {
        "report": (True, True),
        "regulator": (True, False),
        "obstacles": (True, False),
        "summary": (False, False),
    }


@pytest.mark.parametrize(
    "markdown",
    [
        '<div class="verdict clear">Clear</div>',
        "<!-- hidden --> <style>.cover { display: none }</style>",
        "![seal](http://127.0.0.1:9/seal.png)",
        "[the report](javascript:alert(1)) and <http://127.0.0.1:9>",
        "[note]: http://127.0.0.1:9 'a definition, which Markdown would drop'",
        "{{ 7 * 7 }} &lt; `code` | a | b |",
    ],
)
def test_whatever_could_link_fetch_or_hide_is_printed_as_typed(markdown):
    shown = BeautifulSoup(prose(markdown), "html.parser")
    assert [tag.name for tag in shown.find_all()] == ["p"]
    assert shown.get_text().strip() == markdown


def test_markdown_has_no_real_headings_and_keeps_its_numbers():
    shown = BeautifulSoup(prose("# Scope\n\n3. **Third**\n7. Seventh\n\n- Also"), "html.parser")
    assert {tag.name for tag in shown.find_all()} == {"p", "ol", "ul", "li", "span", "strong"}
    assert shown.get_text(" ").split() == ["Scope", "3.", "Third", "7.", "Seventh", "Also"]


def test_a_comment_follows_its_finding_when_another_comes_before_it():
    more = RESULTS.model_copy(update={"findings": [finding(0, group="Asian"), *RESULTS.findings]})
    page = document("report", more, remarks(findings={SECOND: {"comment": "On women."}}))
    assert "Advice 2 and then some more words. The auditor’s comment on finding 3" in words(
        page.html
    )


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"findings": RESULTS.findings[:1]}, f"“{SECOND}”, and the report has no such finding"),
        ({"evidence_sha256": "ab" * 32}, 'other results.*written_for = "flagged abababababab"'),
        ({"verdict": "inconclusive"}, "written for other results"),
        ({"date": datetime.date(2026, 4, 1)}, "before the audit of April 1, 2026"),
    ],
)
def test_words_are_refused_beside_other_results_and_kept(tmp_path, change, told):
    path = typed(tmp_path, legend=LEGEND, comment="On women.\n", date="2026-03-10")
    before = path.read_bytes()
    with pytest.raises(InputError, match=told):
        write_reports(RESULTS.model_copy(update=change), tmp_path, pdf=False)
    assert path.read_bytes() == before
    assert LEGEND in report_in(tmp_path) and "On women" not in report_in(tmp_path)


def test_a_blank_under_a_finding_that_is_gone_is_no_error(tmp_path):
    typed(tmp_path, legend=LEGEND)
    write_reports(screener_audit(penalty=0), tmp_path, pdf=False)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("format = 2\nseal = 'new'", "has format 2.*Upgrade"),
        ("opinion = “Curly”", "not valid TOML.*straight quotes"),
        ("opinon = 'Typo'", "opinon: there is no such key"),
        ("[signature]\nopinion = 'Too low'", "signature.opinion: there is no such key"),
        ("[signature]\ndate = '03/04/2026'", "year, month and day"),
        ("[signature]\ndate = 0", "year, month and day"),
        (f"legend = '{'x' * 71}'", "at most 70 characters"),
        (f"opinion = '{'- ' * 30}Lost'", "at most 4 deep"),
        ("opinion = 'With no stamp'", 'name no results.*written_for = "flagged 5e5e'),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, text, told):
    (tmp_path / "remarks.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=told):
        write_reports(RESULTS, tmp_path, pdf=False)


def test_an_unreadable_file_leaves_no_earlier_report_beside_new_results(tmp_path):
    write_reports(screener_audit(penalty=0), tmp_path, pdf=False)
    (tmp_path / "remarks.toml").write_text("opinion = ")
    with pytest.raises(InputError):
        write_reports(RESULTS, tmp_path, pdf=False, warn=lambda _: None)
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    path = typed(tmp_path, opinion="Zoë’s view.\n\nIn two parts.\n", date="2026-03-10")
    clean, text = read_remarks(tmp_path), path.read_text(encoding="utf-8")
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_remarks(tmp_path) == clean and clean.opinion == "Zoë’s view.\n\nIn two parts."
