import json
import os
import socket

import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.evidence.keys import make_key
from screenaudit.service.actions import jobs
from screenaudit.service.inputs import NewVerification
from screenaudit.service.storage.keys import signing_key
from screenaudit.service.work import verifying
from tests.service.sites import ended
from tests.verification.forging import packed, resigned, unpacked, with_json


@pytest.fixture
def admin(site):
    return site.client("admin@acme")


def bundle_of(site, audit_id):
    return site.service.settings.job_folder(audit_id) / "bundle.zip"


def compared(client, *audit_ids, **keys):
    submitted = client.post("/comparisons", json={"audit_ids": audit_ids, **keys}).json()
    return ended(client, f"/comparisons/{submitted['id']}")


def states(found):
    return {check.name: check.state for check in found.checks}


def test_a_regulator_reads_and_compares_until_the_share_is_revoked(site, admin):
    regulator, rival = site.client("auditor@city"), site.client("admin@rival")
    ours = site.audit_records(site.upload(), title="Ours")
    theirs = site.audit_records(site.upload(email="admin@rival"), "admin@rival", title="Theirs")
    (city,) = admin.get("/regulators").json()["items"]
    share = admin.post(f"/audits/{ours}/shares", json={"regulator_id": city["id"]}).json()
    rival.post(f"/audits/{theirs}/shares", json={"regulator_id": city["id"]})

    seen = regulator.get(f"/audits/{ours}").json()
    assert (seen["shared_by"], seen["created_by"], seen["upload_id"]) == ("Acme", "Acme", None)
    assert regulator.get(f"/audits/{ours}/files/regulator.html").status_code == 200
    comparison = compared(regulator, ours, theirs)
    assert comparison["state"] == "done"
    assert regulator.get(f"/comparisons/{comparison['id']}/files/results.json").status_code == 200
    told = [(e["action"], e["detail"]) for e in admin.get("/events").json()["items"][:3]]
    assert told == [
        ("downloaded", "a comparison"),
        ("compared", ""),
        ("downloaded", "regulator.html"),
    ]
    assert "Theirs" not in admin.get("/events").text

    assert admin.delete(f"/audits/{ours}/shares/{share['id']}").status_code == 204
    assert regulator.get(f"/audits/{ours}").status_code == 404
    assert regulator.get(f"/audits/{ours}/files/regulator.html").status_code == 404
    assert [audit["id"] for audit in regulator.get("/audits").json()["items"]] == [theirs]
    assert regulator.get("/comparisons").json()["total"] == 0
    assert not site.service.settings.job_folder(comparison["id"]).exists()


def test_a_comparison_that_outran_a_revocation_shows_nothing(site, admin, monkeypatch):
    regulator, city = site.client("auditor@city"), {"regulator_id": site.organisations["city"].id}
    audit_ids = [site.audit_records(site.upload()) for _ in range(2)]
    shares = [admin.post(f"/audits/{each}/shares", json=city).json() for each in audit_ids]
    request = {"json": {"audit_ids": audit_ids}, "headers": {"Idempotency-Key": "raced"}}
    path = f"/comparisons/{regulator.post('/comparisons', **request).json()['id']}"
    assert ended(regulator, path)["conclusions"]
    with monkeypatch.context() as patch:  # As if it were not yet committed.
        patch.setattr(jobs, "comparisons_of", lambda *_: [])
        admin.delete(f"/audits/{audit_ids[0]}/shares/{shares[0]['id']}")
    assert regulator.get(path).status_code == 404
    assert regulator.get("/comparisons").json()["items"] == []
    assert regulator.post("/comparisons", **request).status_code == 404
    for each in audit_ids:
        admin.delete(f"/audits/{each}")


def test_a_comparison_measures_a_fix_and_goes_with_its_audit(site, admin):
    audit_id = site.audit_screener(site.register("Faulty"), people=60)
    mended = site.audit_screener(site.register("Mended", "fair"), people=60)
    comparison = compared(admin, audit_id, mended, releases=True)
    path = f"/comparisons/{comparison['id']}"
    results = admin.get(f"{path}/files/results.json").json()
    assert [audit["name"] for audit in results["audits"]] == ["Faulty", "Mended"]
    (direct,) = (d for d in results["pairs"][0]["differences"] if d["measure"] == "direct")
    gap = admin.get(f"/audits/{audit_id}").json()["outcome"]["leading"]["standardised"]
    assert direct["value"] == pytest.approx(-gap)
    assert direct["low"] > 0
    assert "Mended" in comparison["conclusions"][0]
    assert admin.delete(f"/audits/{mended}").status_code == 204
    assert admin.get(path).status_code == 404
    assert admin.get(f"/audits/{audit_id}/findings").status_code == 200


def test_a_downloaded_bundle_verifies_with_its_pdf_and_the_operators_key(make_site, tmp_path):
    public = make_key(tmp_path / "signer").read_text()
    with make_site(signing_key=tmp_path / "signer", pdf=True) as site:
        owner, regulator = site.client("reader@acme"), site.client("auditor@city")
        audit_id = site.audit_records(site.upload(), layout={"race": "none"})  # A shorter PDF.
        assert owner.get(f"/audits/{audit_id}/files/report.pdf").content.startswith(b"%PDF")
        bundle = owner.get(f"/audits/{audit_id}/files/bundle.zip").content
        request = {
            "upload_id": site.upload(bundle, "bundle.zip", "auditor@city"),
            "public_key": public,
            "evidence_hash": owner.get(f"/audits/{audit_id}").json()["outcome"]["evidence_sha256"],
        }
        for wrong in ({"public_key": "no key"}, {"evidence_hash": "abc"}):
            assert regulator.post("/verifications", json=request | wrong).status_code == 422
        submitted = regulator.post("/verifications", json=request).json()
        outcome = ended(regulator, f"/verifications/{submitted['id']}")["outcome"]
    assert (outcome["verified"], outcome["verdict"]) == (True, "flagged")
    assert {check["state"] for check in outcome["checks"]} == {"ok"}
    assert "does not show that the counts are true" in outcome["remarks"][-1]


def test_an_expired_audits_bundle_says_so_under_its_signature(site, admin, tmp_path):
    screener_id = site.register("Replaced")
    audit_id = site.audit_records(site.upload(), screener_id=screener_id)
    path, stored = f"/audits/{audit_id}/files/bundle.zip", bundle_of(site, audit_id).read_bytes()
    site.register("Replaced")
    why, reply = admin.get(f"/audits/{audit_id}").json()["expired"], admin.get(path)
    assert 'filename="expired-bundle-' in reply.headers["content-disposition"]
    assert bundle_of(site, audit_id).read_bytes() == stored
    (given := tmp_path / "given.zip").write_bytes(reply.content)
    key = NewVerification(upload_id="", public_key=admin.get("/signing-key").json()["public_key"])
    found = verifying.verified(given, key, pdf=False)
    assert (found.verified, states(found)["Signature"], found.expired) == (True, "ok", why)

    both = [str(given), str(bundle_of(site, audit_id)), "--out", str(tmp_path / "compared")]
    for command in (["verify", str(given)], ["compare", *both]):
        said = CliRunner().invoke(main, [*command, "--no-pdf"])
        assert (said.exit_code, said.output.count(f"This audit has expired. {why}")) == (0, 1)
    assert f"Audit A has expired. {why}" in (tmp_path / "compared/comparison.html").read_text()

    del (files := unpacked(given))["EXPIRED.txt"]
    stripped = verifying.verified(packed(files, tmp_path / "stripped.zip"), key, pdf=False)
    assert states(stripped)["Files"] == "failed"


def test_no_altered_bundle_and_none_of_the_first_format_is_signed_again(site, admin):
    audit_id = site.audit_records(site.upload(), screener_id=site.register("Altered"))
    site.register("Altered")
    files = unpacked(stored := bundle_of(site, audit_id))
    first = json.dumps(json.loads(files["manifest.json"]) | {"format": 1}).encode()
    key = signing_key(site.service.settings, site.organisations["acme"].id)
    for changes in (
        {"results.json": b"{}"},
        {"manifest.sig": bytes(64)},
        {"manifest.json": first, "manifest.sig": key.sign(first)},
    ):
        packed(files | changes, stored)
        assert admin.get(f"/audits/{audit_id}/files/bundle.zip").content == stored.read_bytes()


def test_an_altered_bundle_fails_and_its_verdict_is_not_repeated(site, audit_id, tmp_path):
    files = unpacked(bundle_of(site, audit_id))
    results = json.loads(files["results.json"]) | {"verdict": "clear"}
    forged = resigned(with_json(files, "results.json", results), tmp_path / "forged.zip")
    found = verifying.verified(forged, NewVerification(upload_id=""), pdf=False)
    assert (found.verified, found.verdict, states(found)["Figures"]) == (False, None, "failed")

    escaping = packed(files | {"../outside.txt": b"x"}, tmp_path / "escaping.zip")
    found = verifying.verified(escaping, NewVerification(upload_id=""), pdf=False)
    assert states(found) == {"Files": "failed"}


def test_a_bundles_spec_runs_reads_and_calls_nothing(site, audit_id, tmp_path):
    ran, secret = tmp_path / "ran", tmp_path / "secret.txt"
    secret.write_text("Only on the server")
    (program := tmp_path / "program.py").write_text(f"open({str(ran)!r}, 'w')")
    files = unpacked(bundle_of(site, audit_id))
    spec = json.loads(files["spec.json"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        for changes in (
            {"screener": spec["screener"] | {"address": f"python:{program}:score"}},
            {"screener": spec["screener"] | {"address": url}, "remedies": True, "people": 21},
            {"screener": spec["screener"] | {"prompt": str(secret)}, "job": str(secret)},
            {"report": {"logo": str(secret)}},
        ):
            forged = resigned(with_json(files, "spec.json", spec | changes), tmp_path / "a.zip")
            found = verifying.verified(forged, NewVerification(upload_id=""), pdf=False)
            assert not found.verified
            assert "Only on the server" not in found.model_dump_json()
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not ran.exists()


def test_the_verifier_has_no_secret_no_network_and_can_be_stopped(tmp_path, monkeypatch):
    """A stand-in for the library, which Python finds at start-up, says what the process can do."""
    (tmp_path / "sitecustomize.py").write_text(SPY.format(report=str(tmp_path / "report")))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")

    def stop_once_reported():
        if (tmp_path / "report").exists():
            raise KeyboardInterrupt

    (folder := tmp_path / "job").mkdir()
    with pytest.raises(KeyboardInterrupt):
        verifying.verify_apart(
            tmp_path / "a.zip",
            NewVerification(upload_id=""),
            folder,
            pdf=False,
            on_tick=stop_once_reported,
        )
    report = (tmp_path / "report").read_text()
    assert "needs no network" in report
    assert "hunter2" not in report
    assert list(folder.iterdir()) == []


SPY = """
import os, socket, time
from screenaudit.evidence.archive import Archive

def spy(path):
    with socket.socket() as own, socket.socket() as other:
        own.bind(("127.0.0.1", 0))
        own.listen()
        try:
            seen = other.connect(own.getsockname())
        except OSError as error:
            seen = error
    with open({report!r} + ".part", "w") as file:
        file.write(f"{{seen}} {{os.environ}}")
    os.replace(file.name, {report!r})
    time.sleep(600)

Archive.open = spy
"""
