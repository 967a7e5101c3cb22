"""Writing into a folder that is not empty loses nothing."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from screenaudit import InputError, audit_records, read_results
from screenaudit.cli import main
from screenaudit.reference_models.weights import save_weights
from screenaudit.report.documents.pages import DOCUMENTS
from screenaudit.report.write import write_reports
from screenaudit.results.files import DOCUMENT_STEMS
from screenaudit.stored.opening import open_audit
from tests.exports.exports import one, people, write

RELEASED = Path(__file__).parents[1] / "formats/0.1.0"


def export(folder, women):
    rows = people("M", selected=20, of=40) + people("F", selected=women, of=40)
    return write(folder, "sex,selected", rows, name=f"{women}.csv")


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def command(*arguments):
    ran = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert ran.exit_code == 0, ran.output
    return ran.output


def test_each_earlier_audit_moves_aside_whole(tmp_path):
    out = tmp_path / "out"
    command("records", export(tmp_path, 10), "--no-pdf", "--out", out)
    for name in ("report.pdf", "attestation.pdf", "junit.xml"):
        (out / name).write_text(name)
    first = contents(out)
    (out / "notes.txt").write_text("Mine.")

    said = command("records", export(tmp_path, 15), "--no-pdf", "--out", out)
    assert f"Moved earlier results to {out / 'superseded'}" in said
    command("records", export(tmp_path, 15), "--tool", "Sorter", "--no-pdf", "--out", out)
    assert contents(out / "superseded") == first
    assert (read_results(out).title, (out / "notes.txt").read_text()) == ("Sorter", "Mine.")
    assert not list(out.glob("*.pdf"))
    with open_audit(out / "superseded-2") as audit:
        assert one(audit.recompute(), "ratio", "Female").value == 0.75


def test_the_same_audit_again_moves_nothing(tmp_path):
    for _ in range(2):
        command("records", export(tmp_path, 10), "--no-pdf", "--out", tmp_path / "out")
    assert not (tmp_path / "out/superseded").exists()


@pytest.mark.parametrize("other", ["comparison", "screener", "store", "foreign"])
def test_a_folder_with_another_sort_of_results_is_refused(tmp_path, other):
    out = tmp_path / "out"
    if other in ("comparison", "screener"):
        shutil.copytree(RELEASED / other, out)
    else:
        out.mkdir()
        (out / ("evidence.sqlite" if other == "store" else "results.json")).write_text("[1]")
    before = contents(out)
    with pytest.raises(InputError, match="Give another --out"):
        audit_records(export(tmp_path, 10), out=out)
    assert contents(out) == before


def test_files_of_the_users_own_with_our_names_are_kept(tmp_path):
    own = {"report.pdf": b"1", "summary.html": b"2", "measures.csv": b"3"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    command("records", export(tmp_path, 10), "--no-pdf", "--out", tmp_path)
    assert contents(tmp_path / "superseded") == own
    assert set(DOCUMENTS) < set(DOCUMENT_STEMS)


def test_the_export_is_not_overwritten(tmp_path):
    path = export(tmp_path, 10).rename(tmp_path / "measures.csv")
    with pytest.raises(InputError, match=r"would overwrite .*measures\.csv"):
        audit_records(path, out=tmp_path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_signed_report_outlives_making_the_report_again(tmp_path, monkeypatch):
    monkeypatch.setattr("screenaudit.report.write.to_pdf", lambda *_: b"%PDF")
    results, heard = audit_records(export(tmp_path, 10)), []
    for sign in (None, lambda pdf: pdf + b"/ByteRange [0 4]", None):
        write_reports(results, tmp_path, sign=sign, warn=heard.append)
    assert b"/ByteRange" in (tmp_path / "superseded/report.pdf").read_bytes()
    assert len(heard) == 1


def test_an_earlier_comparison_and_bundle_are_kept(tmp_path):
    folders = [tmp_path / name for name in "abc"]
    for women, folder in enumerate(folders, 10):
        audit_records(export(tmp_path, women), out=folder)
    out, packed = tmp_path / "compared", tmp_path / "evidence.zip"
    command("compare", *folders[:2], "--no-pdf", "--out", out)
    command("bundle", folders[0], "--out", packed)
    comparison, bundle = contents(out), packed.read_bytes()
    command("compare", *folders[1:], "--no-pdf", "--out", out)
    command("bundle", folders[1], "--out", packed)
    assert contents(out / "superseded") == comparison
    assert contents(tmp_path / "superseded") == {"evidence.zip": bundle}


def test_earlier_weights_are_kept(tmp_path):
    first = save_weights(tmp_path / "w.safetensors", "judge", {}, {"size": 1}).read_bytes()
    save_weights(tmp_path / "w.safetensors", "judge", {}, {"size": 2})
    assert contents(tmp_path / "superseded") == {"w.safetensors": first}
