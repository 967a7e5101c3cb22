"""A whole audit whose evidence is on PostgreSQL, through the commands."""

import zipfile

import pytest
from click.testing import CliRunner
from sqlalchemy import make_url

from screenaudit.audit.planning.repeats import PANEL
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.evidence.postgres import drop_store
from screenaudit.evidence.store import STORE_FILE

SCREENER = """
import pathlib, zlib

def score(job, resume):
    with pathlib.Path("calls").open("a") as calls:
        calls.write(".")
    if pathlib.Path("calls").stat().st_size == 50:
        raise KeyboardInterrupt
    return zlib.crc32(resume.encode()) % 10
"""
RUN = ["run", "--screener", "python:screener.py:score", "--people", "20", "--attribute", "sex"]
RUN += ["--probe", "paths", "--baseline", "rubric", "--no-pdf"]


def command(*arguments, status=0):
    ran = CliRunner().invoke(main, arguments)
    assert ran.exit_code == status, ran.output
    return ran.output


def test_it_resumes_and_leaves_a_folder_that_needs_no_server(tmp_path, monkeypatch, new_database):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "screener.py").write_text(SCREENER)
    url, calls = new_database(), tmp_path / "calls"

    printed = command(*RUN, "--out", "server", "--database", url, status=1)
    assert "Interrupted" in printed and not (tmp_path / "server" / STORE_FILE).exists()
    assert "same --database" in command(*RUN, "--out", "server", status=2)
    printed += command(*RUN, "--out", "server", "--database", url)
    with_one_repeated = calls.stat().st_size
    command(*RUN, "--out", "file")
    assert calls.stat().st_size == 2 * with_one_repeated - 1 - PANEL

    kept = [printed.encode(), *(path.read_bytes() for path in (tmp_path / "server").iterdir())]
    assert (make_url(url).password or url).encode() not in b"".join(kept)
    drop_store(tmp_path / "server", url)
    evidence = []
    for name in ("server", "file"):
        command("bundle", name, "--out", f"{name}.zip")
        with zipfile.ZipFile(f"{name}.zip") as bundle:
            wanted = [n for n in bundle.namelist() if n.endswith((".jsonl", "results.json"))]
            evidence.append({member: bundle.read(member) for member in wanted})
    assert len(evidence[0]) > 5 and evidence[0] == evidence[1]
    command("verify", "server.zip")
    command("compare", "server", "file", "--no-pdf", "--out", "compared")


@pytest.mark.parametrize("place", ["database", "scheduler"])
def test_an_empty_address_is_not_taken_for_none(tmp_path, place):
    with pytest.raises(InputError, match="must look like"):
        run_audit(load_spec(screener="reference:rubric"), tmp_path / "out", **{place: ""})
    assert not (tmp_path / "out").exists()
