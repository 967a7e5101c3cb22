"""`screenaudit serve` and `admin`, as an operator runs them."""

import re
import socket
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner
from sqlalchemy import text

from screenaudit import load_spec, run_audit
from screenaudit.audit.planning.repeats import PANEL
from screenaudit.cli import main
from screenaudit.errors import InputError
from screenaudit.service.operating import open_database
from screenaudit.service.settings import Settings
from screenaudit.service.storage.tables import Row
from tests.service.sites import SCREENERS, TINY, TINY_SPEC, ended, until


@pytest.fixture
def place(tmp_path, fresh_database):
    """The options that say where a service keeps its things."""
    url = fresh_database()
    return ["--data", str(tmp_path / "data"), *(["--database", url] if url else [])]


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def password_in(output):
    return re.search(r"password (?:is )?(\S{20})$", output, re.MULTILINE)[1]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def serving(place, log):
    arguments = ["serve", "--port", "0", "--workers", "1", "--no-pdf", *place]
    with log.open("w") as file:
        server = psutil.Popen(
            [sys.executable, "-m", "screenaudit", *arguments], stdout=file, stderr=subprocess.STDOUT
        )
    try:
        until(lambda: "Sign in" in log.read_text() or server.poll() is not None)
        assert server.poll() is None, log.read_text()
        url = re.search(r"http://127\.0\.0\.1:\d+/api/v1", log.read_text())[0]
        with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
            yield server, client
    finally:
        with suppress(psutil.NoSuchProcess):
            server.kill()
        server.wait()


def test_killing_the_server_or_a_worker_loses_no_reply(place, gate, tmp_path):
    address = f"python:{SCREENERS}:gated"
    local = run_audit(load_spec(screener=address, **TINY), tmp_path / "local")
    asked_locally = Counter(gate.calls)
    (gate.folder / "calls").write_text("")
    (spec := tmp_path / "spec.toml").write_text(f"{TINY_SPEC}\n[screener]\naddress = '{address}'")

    with serving(place, tmp_path / "first.log") as (server, client):
        password = password_in((tmp_path / "first.log").read_text())
        session = client.post("/sessions", json={"email": "admin@localhost", "password": password})
        client.headers["Authorization"] = bearer = f"Bearer {session.json()['secret']}"
        added = command("admin", "add-screener", "My organisation", "Gated", spec, *place)
        gate.hold_after(60)
        request = {"source": "screener", "screener_id": added.output.split()[-1]}
        path = f"/audits/{client.post('/audits', json=request).json()['id']}"
        assert gate.holder() != server.pid
        family = server.children(recursive=True)
        sockets = [each for process in (server, *family) for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        server.kill()
        until(lambda: all(map(is_gone, family)))

    gate.hold_after(120)
    with serving(place, tmp_path / "second.log") as (server, client):
        client.headers["Authorization"] = bearer
        audit = psutil.Process(gate.holder())
        worker = audit.parent()
        assert worker in server.children(recursive=True)
        worker.kill()
        until(lambda: is_gone(audit))
        gate.open()
        assert ended(client, path)["state"] == "done"
        served = client.get(f"{path}/files/results.json").json()
        family = server.children(recursive=True)
        server.terminate()
        assert server.wait() == 0
        until(lambda: all(map(is_gone, family)))

    assert password not in (tmp_path / "second.log").read_text()
    # Nothing was asked twice but the panel, by which each resumed run knows the screener again.
    further = Counter(gate.calls) - asked_locally
    assert Counter(gate.calls) >= asked_locally and len(further) <= PANEL
    assert all(asked_locally[call] > 2 for call in further)
    assert served["measures"] == local.model_dump(mode="json")["measures"]
    assert served["evidence_sha256"] == local.evidence_sha256


def test_the_operator_manages_organisations_and_screeners(place, tmp_path):
    def admin(*arguments):
        return command("admin", *arguments, *place)

    assert "There is no service" in admin("list").output
    first = password_in(admin("add-organisation", "Labor", "--admin", "a@b", "--regulator").output)
    assert password_in(admin("reset-password", "A@B").output) != first
    (spec := tmp_path / "spec.toml").write_text("[screener]\naddress = 'reference:rubric'")
    assert admin("add-screener", "Labor", "Rubric", spec).exit_code == 0
    assert admin("retire-screener", "Labor", "Rubric").exit_code == 0
    listing = f"Labor (regulator)\n  admin    a@b\n  screener Rubric: {spec} (retired)\n"
    assert admin("list").output == listing

    (files := tmp_path / "files.toml").write_text("[screener]\naddress = 'files:round'")
    for arguments, words in (
        (("add-organisation", "Labor", "--admin", "c@d"), "already"),
        (("add-organisation", "Other", "--admin", "a@b"), "has an account already"),
        (("add-organisation", "Other", "--admin", "nobody"), "Give an email address"),
        (("add-screener", "Nobody", "Rubric", spec), "no organization"),
        (("add-screener", "Labor", "Round", files), "cannot run it"),
        (("reset-password", "c@d"), "Nobody has"),
    ):
        refused = admin(*arguments)
        assert (refused.exit_code, words in refused.output) == (2, True)
    assert admin("list").output == listing


def test_a_port_in_use_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = command("serve", "--port", taken.getsockname()[1], "--data", tmp_path, "--no-pdf")
    assert (refused.exit_code, "Give another --host or --port" in refused.output) == (2, True)


def test_the_migrations_give_the_tables_and_a_newer_schema_is_refused(tmp_path, fresh_database):
    settings = Settings(data=tmp_path / "data", database=fresh_database())
    with open_database(settings) as database, database.engine.begin() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "service_version"})
        assert compare_metadata(context, Row.metadata) == []
        connection.execute(text("UPDATE service_version SET version_num = '999'"))
    with pytest.raises(InputError, match="newer screenaudit"), open_database(settings):
        pass
