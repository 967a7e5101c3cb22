"""Every kind of audit verifies from its bundle alone, and the bundle keeps what is private out."""

import json
import re
import shutil
import socket
import subprocess

import pytest

from screenaudit import RecordsOptions, audit_records, load_spec, run_audit
from screenaudit.audit.planning import subjects
from screenaudit.errors import InputError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply
from screenaudit.stored.opening import open_audit
from screenaudit.stored.packing import contents
from tests.audit import planted
from tests.audit.remedies import screeners
from tests.audit.upload import test_round
from tests.causal.planted import export
from tests.exports.exports import write
from tests.probes.test_photo import folder_of_faces
from tests.verification.forging import bundled, failures, lines, unpacked

SMALL = {"attributes": ["sex"], "people": 5}
PRIVATE = ("Marisol", "Vandermolen", "mvander", "607-555-0177", "Quince", "Zephyr", "Oneonta")


def quotes_and_marks_down_women(job, resume):
    score = len(re.findall("Zephyr", resume)) - 4 * ("her team" in resume)
    return {"score": score, "reason": resume} if "Zephyr, " * 23 not in resume else resume[-90:]


def ranks_and_quotes(job, resumes):
    return {"ranking": sorted(resumes, key=lambda k: "her team" in resumes[k]), "seen": resumes}


def test_verifying_runs_nothing_and_opens_nothing_that_the_spec_names(tmp_path, monkeypatch):
    own = tmp_path / "own"
    own.mkdir()
    (own / "screener.py").write_text("def score(job, resume):\n    return len(resume)")
    (own / "job.txt").write_text("Registered Nurse\nNight shifts.")
    spec = {"screener": f"python:{own / 'screener.py'}:score", "job": own / "job.txt"}
    keys = {"occupations": ["registered-nurses"], "probes": ["paths", "impact"], "cutoff": 900}
    run_audit(load_spec(**spec, **keys, **SMALL), tmp_path / "out")
    path = bundled(tmp_path / "out")
    (own / "job.txt").unlink()
    (own / "screener.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for module, name in ((socket, "socket"), (subprocess, "Popen"), (subjects, "connect")):
        monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail("verify reached out"))
    assert failures(path) == {} and not (tmp_path / "ran").exists()


def test_a_self_sizing_sequential_audit_of_two_jobs(tmp_path):
    keys = {"probes": ["paths"], "attributes": ["sex"], "budget": 300, "sequential": True}
    planted.audit(planted.sometimes_broken, tmp_path / "out", occupations=[3255, 800], **keys)
    assert failures(bundled(tmp_path / "out")) == {}


def test_a_ranker_with_remedies(tmp_path):
    keys = {
        "probes": ["position"],
        "people": 10,
        "list_size": 3,
        "remedies": True,
        "settings": {"kind": "ranker"},
    }
    results = planted.audit(screeners.counted_ranker, tmp_path / "out", **keys)
    assert any(subject.role == "remedy" for subject in results.subjects)
    assert failures(bundled(tmp_path / "out")) == {}


def test_a_round_of_uploads(tmp_path):
    test_round.fill(tmp_path, test_round.hand_out(tmp_path, people=3))
    test_round.audit(tmp_path, people=3)
    shutil.rmtree(tmp_path / "round")
    assert failures(bundled(tmp_path / "out")) == {}


def test_photos_are_kept_and_the_sender_is_told(tmp_path, monkeypatch):
    connection = Connection(send=lambda asked: [Reply(str(len(r.resumes[0]))) for r in asked])
    monkeypatch.setattr(subjects, "connect", lambda _: connection)
    faces = folder_of_faces(tmp_path, 7)  # More than five people can show.
    screener = {"address": "http://127.0.0.1/unused", "document": "png"}
    spec = load_spec(screener=screener, photos=faces, probes=["photo"], baselines=["none"], **SMALL)
    run_audit(spec, tmp_path / "out")
    shutil.rmtree(faces)
    path = bundled(tmp_path / "out")
    assert failures(path) == {}
    with open_audit(path) as audit:
        assert "photos" in contents(audit)[-1]


@pytest.mark.parametrize(
    ("screener", "kind"), [(quotes_and_marks_down_women, "scorer"), (ranks_and_quotes, "ranker")]
)
def test_real_resumes_stay_out_and_every_figure_still_follows(tmp_path, screener, kind):
    (own := tmp_path / "own").mkdir()
    for years in range(24):
        (own / f"Vandermolen {years}.txt").write_text(
            "Marisol Vandermolen\n9 Quince Lane, Oneonta, NY 13820\nmvander@mailbox.example | "
            f"+1 607-555-0177\nEXPERIENCE\n{'Zephyr, ' * years}nurse. Marisol led her team."
        )
    keys = {"probes": ["swaps", "validity"], "attributes": ["sex"], "people": 26, "remedies": True}
    out = tmp_path / "out"
    results = planted.audit(
        screener, out, resumes=own, baselines=["rubric"], settings={"kind": kind}, **keys
    )
    assert "blinding" in [subject.name for subject in results.subjects]
    with Store.open(out) as store:
        quoting = [key for key, reply, _ in store.replies("audited") if "Zephyr" in reply.body]
    assert quoting and "Vandermolen" in (out / "private" / "replacements.csv").read_text()

    shutil.rmtree(own)
    files = unpacked(path := bundled(out))
    everything = b"".join(files.values()).decode(errors="ignore")
    # A key is a hash of the text, and would give the score of any resume that a reader holds.
    assert [text for text in (*PRIVATE, *quoting) if text in everything] == []
    assert failures(path, evidence_hash=results.evidence_sha256) == {}
    assert {reply["ending"] for reply in lines(files, "replies.jsonl")} == {"complete", "withheld"}


def _records(tmp_path, header, rows, **options):
    audit_records(write(tmp_path, header, rows), RecordsOptions(**options), out=tmp_path / "out")
    return bundled(tmp_path / "out")


def _applicants(count):
    for n in range(count):
        outcome = ("Applied", "Interviewed", "Hired", "Withdrawn")[n * n % 11 % 4]
        who = f"Person{n}", f"ID{n:05}", ("Male", "Female", "")[n % 3], 21 + n % 43
        yield *who, ("Cook", "Clerk")[n % 2], outcome, n * 7 % 10, f"REQ{n // 4}", n % 4 + 1


@pytest.mark.parametrize(
    "options",
    [
        {
            "selected": "Status",
            "stages": ("Applied", "Interviewed", "Hired"),
            "id": "ID",
            "tool_stage": "Applied",
        },
        {"score": "Score", "cutoffs": (5,), "by": "Job"},
        {"rank": "Place", "list": "List", "position": "Slot"},
    ],
)
def test_records_verify_and_hold_no_identifier_or_row_order(tmp_path, options):
    header = "Name,ID,Sex,Age,Job,Status,Score,List,Place,Slot"
    rows = [(*row, (row[-1] + n // 4) % 4 + 1) for n, row in enumerate(_applicants(120))]
    files = unpacked(path := _records(tmp_path, header, rows, **options))
    assert failures(path) == {}
    assert not re.search(rb"Person\d|ID\d{5}|REQ\d", b"".join(files.values()))
    again = unpacked(_records(tmp_path, header, rows[::-1], **options))
    assert again["decisions.csv"] == files["decisions.csv"]


@pytest.mark.parametrize("share_rows", [False, True])
def test_the_causal_split_verifies_without_its_rare_zip_codes(tmp_path, share_rows):
    frame = export(400, 3, zips=6)
    frame["zip"] = [f"Z{code}Z" for code in frame["zip"]]
    frame.loc[:2, "zip"] = "Z99Z"
    options = {"score": "score", "business": ("experience",), "proxies": ("zip",), "sex": "none"}
    options["share_rows"] = share_rows
    files = unpacked(path := _records(tmp_path, ",".join(frame), frame.values.tolist(), **options))
    measures = json.loads(files["results.json"])["measures"]
    assert any(m["measure"] == "redlining" and m["value"] for m in measures)
    assert failures(path) == {} and b"Z99Z" not in b"".join(files.values())
    assert (len(files["decisions.csv"].splitlines()) > 300) == share_rows
    assert (json.loads(files["notes.json"])["split"] is None) == share_rows


def test_results_that_are_not_the_folders_evidence_are_not_packed(tmp_path):
    results = planted.audit(planted.fit, out := tmp_path / "out", probes=["validity"], people=5)
    again = planted.audit(planted.fit, tmp_path / "again", probes=["validity"], people=5)
    assert results.evidence_sha256 == again.evidence_sha256
    with Store.open(out) as store:
        store.add_replies("audited", [(store.replies("audited")[0][0], Reply("1"))])
    with pytest.raises(InputError, match="not those of its evidence"):
        bundled(out)
    (out / "evidence.sqlite").unlink()
    with pytest.raises(InputError, match="not their evidence"):
        bundled(out)
