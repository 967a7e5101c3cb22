import io
import json
import os
import shutil
import subprocess
import sys

import pypdfium2
import pytest
from click.testing import CliRunner
from pyhanko.pdf_utils import generic as pdf
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter

from screenaudit.cli import main
from screenaudit.evidence.store import Store
from screenaudit.report.documents import checking
from screenaudit.report.documents import pdf as drawing
from screenaudit.report.documents.checking import report_problem
from screenaudit.report.documents.pages import DOCUMENTS
from screenaudit.report.documents.pdf import to_pdf
from screenaudit.results.files import read_results, write_results
from tests.verification.forging import PUBLIC, claiming, packed, resigned, unpacked

PLANTED = "python:tests.audit.planted:"
SMALL = ("--attribute", "sex", "--probe", "paths", "--people", "5", "--baseline", "none")
EXPORT = "Sex,Hired,People\nMale,yes,48\nMale,no,32\nFemale,yes,12\nFemale,no,28\n"


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A key, and the folder and signed bundle of a screener's audit and of records."""
    home = tmp_path_factory.mktemp("evidence")
    (home / "job.txt").write_text("Registered Nurse\nNights.")
    (home / "export.csv").write_text(EXPORT)
    job = ("--occupation", "registered-nurses", "--job", home / "job.txt")
    for command in (
        ("keygen", home / "key"),
        (
            "run",
            "--screener",
            f"{PLANTED}stated_sex",
            *SMALL,
            *job,
            "--no-pdf",
            "--out",
            home / "a",
        ),
        ("records", home / "export.csv", "--count", "People", "--out", home / "r"),
        *(("bundle", home / n, "--key", home / "key", "--out", home / f"{n}.zip") for n in "ar"),
    ):
        assert invoke(*command).exit_code == 0
    return home


def test_verify_names_the_signer_and_trusts_the_name_only_with_their_key(home, tmp_path):
    bundle, named = tmp_path / "named.zip", ("--signer", "Acme Audit LLP")
    assert invoke("bundle", home / "r", *named, "--out", bundle).exit_code == 2
    invoke("bundle", home / "r", "--key", home / "key", *named, "--out", bundle)
    claimed = invoke("verify", bundle, "--no-pdf").output
    assert "not checked" in claimed and "“Acme Audit LLP”, as anyone could" in claimed
    with_key = ("--no-pdf", "--public-key", home / "key.pub")
    assert "Its holder signed as “Acme Audit LLP”" in invoke("verify", bundle, *with_key).output

    renamed = tmp_path / "renamed.zip"
    files = unpacked(bundle)
    packed(files | {"manifest.json": files["manifest.json"].replace(b"Acme", b"Apex")}, renamed)
    done = invoke("verify", renamed, *with_key)
    assert done.exit_code == 1 and "Apex" not in done.output


@pytest.fixture
def due_pdfs_made_once(home, monkeypatch):
    """The PDFs that the results give are those that the audit wrote. `verify` shows that."""
    written = {"Fairness audit": "report.pdf", "Summary of results": "summary.pdf"}
    monkeypatch.setattr(
        checking, "to_pdf", lambda page, _: (home / "r" / written[page.frame.kind]).read_bytes()
    )


def test_verify_says_what_it_checked_and_what_it_cannot_show(home):
    digest = read_results(home / "r").evidence_sha256
    as_printed = f"{digest[:32]}\n{digest[32:].upper()}"
    key = ("--public-key", home / "key.pub")
    ran = invoke("verify", home / "r.zip", *key, "--evidence-hash", as_printed)
    assert ran.exit_code == 0 and "Verified. " in ran.output and "as you gave" in ran.output
    assert "report.pdf, summary.pdf" in ran.output and "does not show" in ran.output
    assert "counts of 120 people by sex and outcome" in ran.output
    lax = invoke("verify", home / "r.zip", "--no-pdf")
    assert lax.exit_code == 0 and "Verified, but for the signature and reports" in lax.output


def test_a_report_with_remarks_verifies_and_its_evidence_is_the_same(home, tmp_path):
    folder, digest = tmp_path / "r", read_results(home / "r").evidence_sha256
    shutil.copytree(home / "r", folder)
    assert invoke("remarks", folder).exit_code == 0
    blank = (folder / "remarks.toml").read_text(encoding="utf-8")
    filled = blank.replace("comment = '''", "comment = '''We agree.")
    (folder / "remarks.toml").write_text(filled, encoding="utf-8")
    packing = ("bundle", folder, "--out", tmp_path / "r.zip")
    assert "present remarks" in invoke(*packing).output
    invoke("report", folder)
    assert "report.pdf, which was left out" in invoke(*packing).output
    assert "report.pdf" not in unpacked(tmp_path / "r.zip")
    invoke(*packing, "--with-remarks")
    assert "report.pdf" in unpacked(tmp_path / "r.zip")
    ran = invoke("verify", tmp_path / "r.zip", "--evidence-hash", digest)
    assert ran.exit_code == 0 and "Verified, but for the signature." in ran.output


def test_verify_fails_with_status_1_and_cannot_steer_the_terminal(home, tmp_path):
    files = unpacked(home / "a.zip")
    files["replies.jsonl"] = files["replies.jsonl"].replace(b'"audited"', b'"\\u001b[2J"', 1)
    ran = invoke("verify", packed(files, tmp_path / "forged.zip"))
    assert ran.exit_code == 1 and "Line 1 of replies.jsonl was changed" in ran.output
    assert "Verified" not in ran.output and "\x1b" not in ran.output
    assert invoke("verify", home / "export.csv").exit_code == 1


def test_mistakes_get_their_remedy(home):
    screener = ("--screener", f"{PLANTED}fit")
    for command, told in (
        (("verify", home / "a"), "Pack it first"),
        (("verify", home / "a.zip", "--evidence-hash", "abc"), "64 digits"),
        (("bundle", home, "--out", home / "x.zip"), "holds no results.json"),
        (("bundle", home / "a", "--out", home / "key"), "is not a bundle"),
        (("spot-check", home / "r.zip", *screener), "no requests"),
        (("spot-check", home / "a.zip", "--screener", "files:round"), "rerun"),
        (("spot-check", home / "a.zip", *screener, "--out", home / "key"), "a new file"),
        (("rerun", home / "a.zip", *screener, "--seed", 0, "--out", home / "x"), "own seed"),
    ):
        ran = invoke(*command)
        assert ran.exit_code == 2 and told in ran.output


def test_a_report_of_earlier_results_is_not_packed(home, tmp_path):
    folder = shutil.copytree(home / "r", tmp_path / "r")
    write_results(read_results(folder).model_copy(update={"title": "Since renamed"}), folder)
    ran = invoke("bundle", folder, "--out", tmp_path / "r.zip")
    assert ran.exit_code == 2 and "report.pdf was not made from" in ran.output


@pytest.mark.usefixtures("due_pdfs_made_once")
def test_a_pdf_must_have_the_pages_that_the_results_give(home):
    results, summary = read_results(home / "r"), (home / "r" / "summary.pdf").read_bytes()

    def problem(content, name="summary.pdf"):
        found = report_problem(results, name, content)
        assert not (found and found.cause)
        return found and found.problem

    def saved(document):
        document.save(file := io.BytesIO())
        return file.getvalue()

    assert problem(saved(pypdfium2.PdfDocument(summary))) is None  # Other bytes, the same pages.
    page = DOCUMENTS["summary"](results)
    for old, new, told in (
        (">0.50<", ">0.80<", "0.80"),
        ("</body>", "<style>td { color: white !important }</style></body>", "looks different"),
    ):
        assert old in page.html
        assert told in problem(to_pdf(type(page)(page.html.replace(old, new), page.frame)))
    assert "cannot be opened" in problem(b"%PDF")
    assert "not a document" in problem(summary, "attestation.pdf")


@pytest.mark.usefixtures("due_pdfs_made_once")
def test_a_pdf_may_not_gain_what_shows_only_on_paper_or_in_another_viewer(home):
    results, report = read_results(home / "r"), (home / "r" / "report.pdf").read_bytes()

    def table(**entries):
        return pdf.DictionaryObject({pdf.NameObject(f"/{k}"): v for k, v in entries.items()})

    def stamp(writer):
        corners = pdf.ArrayObject(map(pdf.NumberObject, (0, 0, 500, 500)))
        only_printed = table(
            Subtype=pdf.NameObject("/Square"), F=pdf.NumberObject(36), Rect=corners
        )
        page, _ = writer.find_page_for_modification(0)
        writer.register_annotation(page, writer.add_object(only_printed))

    def script(writer):
        writer.root["/OpenAction"] = table(S=pdf.NameObject("/JavaScript"))
        writer.update_root()

    for add, told in ((stamp, "/Square"), (script, "/OpenAction")):
        add(writer := IncrementalPdfFileWriter(io.BytesIO(report)))
        writer.write(changed := io.BytesIO())
        assert told in report_problem(results, "report.pdf", changed.getvalue()).problem
    assert report_problem(results, "report.pdf", report + b"\n") is None


def test_a_forged_pdf_is_never_verified_whatever_the_bundle_claims(home, tmp_path, monkeypatch):
    files = unpacked(home / "r.zip")
    del files["report.pdf"]
    manifest = json.loads(files["manifest.json"]) | {"public_key": PUBLIC.public_bytes_raw().hex()}
    files["manifest.json"] = json.dumps(manifest).encode()
    page = DOCUMENTS["summary"](read_results(home / "r"))
    page = type(page)(page.html.replace(">0.50<", ">0.80<"), page.frame)
    forged = to_pdf(page)
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(drawing, "_tools", lambda: "pango 1")
        excused = to_pdf(page)
    for changed, status in (
        (files | {"summary.pdf": forged}, 1),
        (files | {"summary.pdf": excused}, 4),
        (claiming(files, methods="other") | {"summary.pdf": forged}, 4),
    ):
        ran = invoke("verify", resigned(changed, tmp_path / "forged.zip"), "--all")
        assert ran.exit_code == status and "0.80" in ran.output and "Verified" not in ran.output


@pytest.mark.parametrize(
    ("tool", "statuses"), [("Sorter ✓ مرحبا", {0}), ("Sorter \U0001d400 求人", {0, 4})]
)
def test_an_honest_bundle_on_a_machine_with_no_fonts(home, tmp_path, tool, statuses):
    out, bundle = tmp_path / "r", tmp_path / "r.zip"
    invoke("records", home / "export.csv", "--count", "People", "--tool", tool, "--out", out)
    (out / "report.pdf").unlink()
    assert invoke("bundle", out, "--out", bundle).exit_code == 0
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    ran = subprocess.run(
        [sys.executable, "-m", "screenaudit", "verify", bundle],
        env=os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")},
        capture_output=True,
        text=True,
    )
    assert ran.returncode in statuses and "Figures    ok" in ran.stdout and not ran.stderr


def test_no_folder_of_this_machine_reaches_a_bundle(tmp_path):
    (folder := tmp_path / "client").mkdir()
    (folder / "mine.py").write_text("def score(job, resume):\n    return len(resume)\n")
    (folder / "job.txt").write_text("Registered Nurse\nNights.")
    (folder / "audit.toml").write_text(
        'occupations = "registered-nurses"\njob = "job.txt"\nscreener = "python:mine.py:score"\n'
        '[reference.judge]\nweights = "own.safetensors"'
    )
    out, bundle = tmp_path / "out", tmp_path / "out.zip"
    assert invoke("run", folder / "audit.toml", *SMALL, "--no-pdf", "--out", out).exit_code == 0
    assert invoke("bundle", out, "--out", bundle).exit_code == 0
    assert not [name for name, text in unpacked(bundle).items() if tmp_path.name.encode() in text]
    assert "The audit of python:mine.py:score" in invoke("verify", bundle).output


def test_spot_check_sets_the_exit_status_and_keeps_its_replies(home, tmp_path):
    command = ("spot-check", home / "a.zip", "--seed", 1, "--screener")
    same = invoke(*command, f"{PLANTED}stated_sex", "--out", tmp_path / "check.json")
    assert same.exit_code == 0 and "Verdict: consistent" in same.output
    exchanges = json.loads((tmp_path / "check.json").read_text())["exchanges"]
    assert exchanges and all(each["replayed"] == [each["stored"]] * 2 for each in exchanges)
    other = invoke(*command, "reference:rubric")
    assert other.exit_code == 1 and "Verdict: different" in other.output
    assert "file_sha256 was" in other.output


def test_rerun_keeps_the_design_shows_new_people_and_resumes(home, tmp_path):
    command = ("rerun", home / "a.zip", "--screener", f"{PLANTED}stated_sex", "--no-pdf")
    assert invoke(*command, "--out", tmp_path).exit_code == 0
    old, new = read_results(home / "a"), read_results(tmp_path)
    assert new.seed != old.seed and new.jobs == old.jobs
    assert {m.n for m in new.measures if m.measure == "direct"} == {5}
    with Store.open(home / "a") as theirs, Store.open(tmp_path) as ours:
        keys = [{key for key, *_ in store.replies("audited")} for store in (theirs, ours)]
    assert keys[0].isdisjoint(keys[1])
    assert invoke(*command, "--out", tmp_path).exit_code == 0 and read_results(tmp_path) == new
