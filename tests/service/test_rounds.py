"""A screener with no API."""

import io
import zipfile

import pytest

from tests.service.screeners import against_women
from tests.service.sites import TINY, ended

ROUND = {"source": "round", "title": "Portal", "document": "text", **TINY}


def scores_of(archive, score=against_women):
    """The rows of an export that names each resume by its file."""
    with zipfile.ZipFile(archive) as packed:
        names = [name for name in packed.namelist() if name.startswith("resumes/resume")]
        return [f"{name},{score('', packed.read(name).decode())}" for name in names]


def sheet(rows, header="File,Score"):
    return {"file": ("export.csv", "\n".join([header, *rows]).encode())}


@pytest.fixture
def auditor(site):
    return site.client("auditor@acme")


@pytest.fixture
def waiting(auditor):
    path = f"/audits/{auditor.post('/audits', json=ROUND).json()['id']}"
    assert ended(auditor, path)["state"] == "waiting"
    return path, scores_of(io.BytesIO(auditor.get(f"{path}/round").content))


def test_a_planted_penalty_is_found_from_the_uploaded_scores(site, auditor, waiting):
    path, rows = waiting
    assert auditor.post("/plans", json=ROUND).json()["calls"] == len(rows)
    assert auditor.post(f"{path}/scores", files=sheet([*rows, "Realname.pdf,7"])).status_code == 202
    audit = ended(auditor, path)
    assert (audit["outcome"]["verdict"], audit["outcome"]["scope"]) == ("flagged", "limited")
    assert audit["outcome"]["leading"]["value"] == -30
    assert auditor.post(f"{path}/scores", files=sheet(rows)).status_code == 409
    settings = site.service.settings
    files = [each for each in settings.job_folder(audit["id"]).rglob("*") if each.is_file()]
    assert not [each.name for each in files if b"Realname" in each.read_bytes()]
    with zipfile.ZipFile(io.BytesIO(auditor.get(f"{path}/files/bundle.zip").content)) as bundle:
        assert not [n for n in bundle.namelist() if bytes(settings.data) in bundle.read(n)]


def test_a_wrong_or_short_sheet_is_refused_and_the_round_still_waits(auditor, waiting):
    path, rows = waiting
    for files, words in (
        (sheet(rows, "File,Points"), 'a column headed "score"'),
        (sheet(["resume-0123456789.txt,3"]), "not a resume of this audit"),
        (sheet([rows[0].partition(",")[0] + ","]), "no score for any resume"),
        (sheet(rows[5:]), f"{len(rows) - 5} of the {len(rows)} resumes"),
    ):
        assert words in auditor.post(f"{path}/scores", files=files).json()["message"]
    auditor.post(f"{path}/scores", files=sheet(row.partition(",")[0] + ",hmm" for row in rows))
    audit = ended(auditor, path)
    assert audit["state"] == "waiting" and "No score in the sheet can be used" in audit["error"]

    auditor.post(f"{path}/scores?partial=true", files=sheet(rows[5:]))
    assert ended(auditor, path)["state"] == "done"
    assert auditor.get(f"{path}/files/results.json").json()["calls"]["failed"] == 5


def test_a_round_names_no_screener_path_or_address(auditor):
    for more in ({"address": "python:os:system"}, {"screener": "files:/"}, {"resumes": "/etc"}):
        assert auditor.post("/plans", json=ROUND | more).status_code == 422
