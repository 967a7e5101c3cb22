"""No typed value reaches what is meant for others, and a change to one is still noticed."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from screenaudit import load_spec, run_audit
from screenaudit.errors import InputError
from screenaudit.exchange import Reply, Request
from screenaudit.report.documents.pages import DOCUMENTS
from screenaudit.screeners.secrecy import DIGEST, Scrubber, choices
from screenaudit.screeners.settings import ScreenerSettings
from tests.verification.forging import bundled, failures, unpacked

TYPED = {"path": "Zq8vT2xLw9Rk", "query": "q7x", "header": "opal", "body": "tiger-lily"}
ASKED = Request("A job", ("A resume",))


class Echoing(BaseHTTPRequestHandler):
    """Quotes all that it was sent besides the resume, in errors and in answers alike."""

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
        size = len(sent.pop("text"))
        echo = {"url": self.path, "site": self.headers["x-site"], "sent": sent}
        status, text = 200, json.dumps({"score": size % 50, "request": echo})
        if size % 7 < 2:
            status = (400, 200)[size % 7]
            text = f"No such site {echo['site'].upper()}, code {self.path[-3:]}. {echo}"
        self.send_response(status)
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echoing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def table(host, **changed):
    typed = TYPED | changed
    return {
        "address": f"{host}/hooks/{typed['path']}/score?k={typed['query']}",
        "headers": {"X-Site": typed["header"]},
        "body": {"text": "{resume}", "access": typed["body"]},
        "reply_path": "score",
    }


def test_nothing_typed_is_shared_and_resuming_notices_each_change(host, tmp_path):
    def audit(**changed):
        keys = {"probes": ["paths"], "attributes": ["sex"], "people": 6, "baselines": ["none"]}
        return run_audit(load_spec(screener=table(host, **changed), **keys), tmp_path / "out")

    results = audit()
    assert results.calls.scored and results.calls.scored < results.calls.planned
    assert results.title == f"{host}/***?k=***"
    pages = [page.html for make in DOCUMENTS.values() if (page := make(results))]
    files = unpacked(bundle := bundled(tmp_path / "out"))
    files.pop("manifest.sig")
    shared = "".join([*pages, *(content.decode() for content in files.values())]).lower()
    digest = choices(ScreenerSettings(**table(host)))[DIGEST]
    assert [v for v in (*TYPED.values(), f'"{digest}"') if v.lower() in shared] == []
    assert "no such site ***, code ***" in shared and failures(bundle) == {}
    for place in TYPED:
        with pytest.raises(InputError, match="the values in the screener's address"):
            audit(**{place: "other"})


@pytest.mark.parametrize(
    ("keys", "is_same"),
    [
        ({"headers": {"Authorization": "Bearer {}"}}, True),
        ({"address": "https://me:{}@ats.example/"}, True),
        ({"address": "https://ats.example/?api_key={}"}, True),
        ({"address": "https://ats.example/${ATS_TOKEN}/score"}, True),
        ({"address": "command:score --api-key {} --fast"}, True),
        ({"address": "command:score -H 'X-Api-Key: {}'"}, True),
        ({"address": "https://ats.example/${MODEL}/score"}, False),
        ({"address": "https://${MODEL}.ats.example/"}, False),
        ({"address": "https://ats.example/?deployment={}"}, False),
        ({"address": "command:score --model {}"}, False),
        ({"address": "command:score --max-tokens {}"}, False),
        ({"address": "openai:m", "extra_body": {"reasoning": {"effort": "{}"}}}, False),
        ({"address": "openai:m"}, False),
    ],
)
def test_only_a_key_may_change_within_an_audit(keys, is_same, monkeypatch):
    def identity(value):
        for name in ("ATS_TOKEN", "MODEL"):
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1/{value}")
        filled = json.loads(json.dumps(keys).replace("{}", value))
        return choices(ScreenerSettings(**{"address": "https://ats.example/"} | filled))

    assert (identity("f3a9c1d27b8e4f60a5") == identity("0b77e1c9aa42d6f318")) == is_same


@pytest.mark.parametrize(
    ("body", "stored"),
    [
        ('{"score": 7, "why": "Her fit is high."}', None),
        ('{"score": 7, "effort": "high"}', '{"score": 7, "effort": "***"}'),
        ('{"fit": 7, "other": 3}', None),
        ("1000", None),
        (
            "The pin 1000 is wrong, try again in 5 minutes",
            "The pin *** is wrong, try again in 5 minutes",
        ),
    ],
)
def test_hiding_leaves_an_answer_and_the_names_of_its_fields(body, stored):
    fields = {"effort": "high", "pin": 1000}
    scrubber = Scrubber(ScreenerSettings(address="https://ats.example/fit", body=fields))
    assert scrubber.reply(ASKED, Reply(body)).body == (stored or body)


def test_a_commands_arguments_are_hidden_in_its_errors():
    scrubber = Scrubber(ScreenerSettings(address="command:python score.py --site opal x9-44"))
    told = scrubber.message("score.py: --site Opal refuses x9-44. Please run it again.")
    assert told == "score.py: --site *** refuses ***. Please run it again."


ECHOES = {
    "start": lambda secret: secret[:8],
    "masked": lambda secret: f"{secret[:5]}...{secret[-4:]}",
    "base64": lambda secret: base64.b64encode(secret.encode()).decode(),
    "base64 with more": lambda secret: base64.b64encode(f"key={secret}&x=1".encode()).decode(),
    "hex": lambda secret: secret.encode().hex(),
    "hash": lambda secret: hashlib.sha256(secret.encode()).hexdigest(),
    "percent": lambda secret: "".join(f"%{ord(letter):02X}" for letter in secret),
    "entities": lambda secret: "".join(f"&#{ord(letter)};" for letter in secret),
}


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize("secret", ["Zq8vT2xLw9Rk4mB7", "tiger-lily-pond", "opalescently"])
def test_a_secret_that_an_error_cuts_short_or_encodes_is_hidden(secret, echo):
    scrubber = Scrubber(ScreenerSettings(address="https://ats.example/", body={"access": secret}))
    said = '{"success": false, "message": "ConnectTimeout after 1500 ms for %s here"}'
    for ending in ("failed", "complete"):
        stored = scrubber.reply(ASKED, Reply(said % ECHOES[echo](secret), ending)).body
        assert stored == said % ("***...***" if echo == "masked" else "***")


def test_part_of_a_key_is_hidden_in_an_answer_and_its_other_codes_stay():
    settings = ScreenerSettings(address="https://ats.example/", body={"access": "Zq8vT2xLw9Rk"})
    said = '{"score": 7, "id": "a8Fk2p0Qz7", "caller": "%s"}'
    assert Scrubber(settings).reply(ASKED, Reply(said % "Zq8vT2")).body == said % "***"
