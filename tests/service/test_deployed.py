"""The service as docs/reference/deployment.md sets it up: PostgreSQL, workers and a TLS proxy."""

import datetime
import http.client
import ipaddress
import socket
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from bs4 import BeautifulSoup
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from distributed import Client
from sqlalchemy import inspect, text

from screenaudit.service.server import _Server
from screenaudit.service.signing_in import COOKIE
from screenaudit.service.work import audit_process, workers
from tests.service.sites import EXPORT, PASSWORD, ended, open_site, until

LOOPBACK = "127.0.0.1"


def test_deletion_reaches_postgresql_and_every_workers_files(
    new_database, dask_cluster, tmp_path, monkeypatch
):
    monkeypatch.setattr(workers, "run_apart", audit_process.run_apart)
    with (
        Client(dask_cluster.scheduler_address, set_as_default=False) as dask,
        open_site(tmp_path, dask, database=new_database()) as site,
    ):
        engine, data = site.service.database.engine, site.service.settings.data
        admin, regulator = site.client("admin@acme"), site.client("auditor@city")

        def traces():
            files = [p for p in data.rglob("*") if p.is_file() and b"Zanzibar" in p.read_bytes()]
            with engine.connect() as connection:
                rows = [
                    row
                    for table in inspect(engine).get_table_names()
                    for row in connection.execute(text(f'SELECT * FROM "{table}"'))
                    if "Zanzibar" in str(tuple(row))
                ]
            schemas = [name for name in inspect(engine).get_schema_names() if "audit_" in name]
            return len(files), len(rows), len(schemas)

        upload_id = site.upload(EXPORT.replace(b"Hired", b"Zanzibar"))
        layout = {"labels": {"selected": {"Zanzibar": "yes"}}}
        request = {"source": "records", "upload_id": upload_id, "layout": layout}
        # Sent together, so that each of the two workers has one.
        audit_ids = [admin.post("/audits", json=request).json()["id"] for _ in range(2)]
        tested = site.audit_screener(site.register("Sifter"), people=3)
        for each in audit_ids:
            assert ended(admin, f"/audits/{each}")["state"] == "done"
            admin.post(
                f"/audits/{each}/shares", json={"regulator_id": site.organisations["city"].id}
            )
        comparison = regulator.post("/comparisons", json={"audit_ids": audit_ids}).json()
        assert ended(regulator, f"/comparisons/{comparison['id']}")["state"] == "done"
        assert all(dask.run(lambda dask_worker: dask_worker.state.executed_count).values())
        assert all(traces())

        assert admin.delete(f"/uploads/{upload_id}?audits=true").status_code == 204
        assert admin.delete(f"/audits/{tested}").status_code == 204
        assert traces() == (0, 0, 0)
        assert [*(data / "jobs").iterdir(), *(data / "uploads").iterdir()] == []
        assert regulator.get("/comparisons").json()["total"] == 0
        until(lambda: not any(dask.run(lambda dask_worker: len(dask_worker.data)).values()))


def write_certificate(path):
    """A key, and a certificate for loopback that it signs itself."""
    key, today = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=proxy"), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(LOOPBACK))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, unlocked = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, unlocked)
    path.write_bytes(private + certificate.public_bytes(pem))


@contextmanager
def proxy_to(port, certificate):
    """It sets the headers that the manual's nginx does."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            forwarded = {"x-forwarded-for": self.client_address[0], "x-forwarded-proto": "https"}
            headers = {name.lower(): value for name, value in self.headers.items()} | forwarded
            behind = http.client.HTTPConnection(LOOPBACK, port)
            behind.request(self.command, self.path, body, headers)
            reply = behind.getresponse()
            self.send_response_only(reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.read())
            behind.close()

        do_POST = do_GET  # noqa: N815

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer((LOOPBACK, 0), Proxy) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"https://{LOOPBACK}:{proxy.server_port}"
        proxy.shutdown()


@pytest.fixture
def proxied(make_site, tmp_path):
    """`proxied.browser(address)` comes from another loopback address than the proxy does."""
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("needs more loopback addresses than 127.0.0.1, as Linux has")
    write_certificate(certificate := tmp_path / "proxy.pem")
    trusted = ssl.create_default_context(cafile=certificate)
    with make_site() as site, socket.create_server((LOOPBACK, 0)) as listener:
        server, port = _Server(site.service), listener.getsockname()[1]
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        until(lambda: server.started)
        with proxy_to(port, certificate) as url:

            def browser(address, *, direct=False, **headers):
                return httpx.Client(
                    base_url=f"http://{LOOPBACK}:{port}" if direct else url,
                    transport=httpx.HTTPTransport(verify=trusted, local_address=address),
                    headers=headers,
                    timeout=120,
                    trust_env=False,
                )

            site.browser = browser
            yield site
        server.should_exit = True
        thread.join()


def sign_in(browser, password=PASSWORD):
    page = BeautifulSoup(browser.get("/sign-in").text, "html.parser")
    token = page.find(attrs={"name": "csrf"})["value"]
    return browser.post(
        "/sign-in", data={"email": "admin@acme", "password": password, "csrf": token}
    )


def test_behind_a_tls_proxy_cookies_are_secure_and_addresses_are_the_clients(proxied):
    forged = {"x-forwarded-for": "127.0.0.9"}
    with proxied.browser("127.0.0.2", **forged) as guesser:
        statuses = [
            guesser.get(sign_in(guesser, "a wrong guess").headers["location"]).status_code
            for _ in range(6)
        ]
        assert statuses == [422] * 5 + [429]
    with proxied.browser("127.0.0.3") as user:  # The guesser has not locked them out.
        assert sign_in(user).headers["location"] == "/"
        assert {cookie.name for cookie in user.cookies.jar if cookie.secure} == {
            COOKIE,
            "screenaudit_visitor",
        }
        assert user.get("/log").status_code == 200
    with proxied.browser("127.0.0.4", direct=True, **forged) as bypassing:
        sign_in(bypassing)
    events = proxied.client("admin@acme").get("/events").json()["items"][1:]  # Less this sign-in.
    assert [event["address"] for event in events] == ["127.0.0.4", "127.0.0.3", *["127.0.0.2"] * 5]
