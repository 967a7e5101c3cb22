"""Tokens, certificates, proxies and the clouds, against servers on loopback."""

import base64
import hashlib
import hmac
import json
import re
import socket
import ssl
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import quote

import pytest
import trustme
from botocore.loaders import Loader
from botocore.model import ServiceModel
from botocore.validate import validate_parameters
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from screenaudit.errors import InputError, ScreenerError
from screenaudit.screeners.adapters.network import sign_in
from screenaudit.screeners.connect import check_address, connect
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import ONE, outcome, replies, reply, with_photos
from tests.screeners.servers import (
    KEY,
    PROVIDERS,
    Answer,
    completion,
    error,
    screener_at,
    serving,
)
from tests.screeners.vendors import Tokens, starter_keys

SCORE = '{"score": 70}'
STRAY = "stray-credential-9c1f"
AWS_ID = "AKIDMOCK0000"


@pytest.fixture(autouse=True)
def stray_credentials_and_only_loopback(monkeypatch):
    """The variables that an SDK would fall back on must play no part."""
    for name in (
        *("AZURE_OPENAI_AD_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "AWS_SESSION_TOKEN", "AWS_PROFILE"),
        *("GOOGLE_API_KEY", "GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_PROJECT"),
    ):
        monkeypatch.setenv(name, STRAY)
    for name in ("MOCK_KEY", "AZURE_OPENAI_API_KEY", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", AWS_ID)
    hosts, look_up = set(), socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        hosts.add(host)
        if host != "127.0.0.1":
            raise OSError("not loopback")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    yield
    assert hosts <= {"127.0.0.1"}


def oauth(server, **keys):
    login = {"client_id": "audit-client-1", "client_secret": "${MOCK_KEY}"}
    return {"oauth": {"token_url": f"{server.url}/token"} | login | keys}


def behind(tokens, provider="http"):
    def respond(call):
        if call.path == "/token":
            return tokens.issue(call)
        if not tokens.admit(call.headers):
            return error(provider, 401, f"Expired: {call.headers['Authorization']}")
        return completion(provider, SCORE, model=call.headers["Authorization"])

    return respond


@pytest.mark.parametrize("provider", ["http", *PROVIDERS])
def test_a_token_that_is_refused_is_renewed(provider):
    tokens = Tokens(uses=2)
    with serving(behind(tokens, provider)) as server:
        answers = replies(*[ONE] * 5, **screener_at(provider, server), **oauth(server))
    assert [answer.body for answer in answers] == [SCORE] * 5 and len(tokens.issued) == 3
    assert "opaque" not in repr(answers)
    assert not [call for call in server.calls if STRAY in str(call.headers)]


def test_a_token_is_renewed_before_its_time_is_up(monkeypatch):
    tokens, clock = Tokens(expires_in=3600), iter([0, 1800, 3599])
    monkeypatch.setattr(sign_in, "time", SimpleNamespace(monotonic=clock.__next__))
    with serving(behind(tokens)) as server:
        settings = ScreenerSettings(address=server.url, **oauth(server))
        with closing(connect(settings)) as connection:
            for _ in range(3):
                connection.send([ONE])
    assert list(tokens.issued.values()) == [2, 1]


def test_the_secret_can_go_in_the_form_with_a_scope_and_an_audience():
    keys = {"client_auth": "post", "scope": "match read", "parameters": {"audience": "ats"}}
    with serving(behind(Tokens())) as server:
        assert outcome(address=server.url, **oauth(server, **keys)).scores == (70,)
    assert server.calls[0].form == {
        **{"grant_type": "client_credentials", "scope": "match read", "audience": "ats"},
        **{"client_id": "audit-client-1", "client_secret": KEY},
    }


@pytest.mark.parametrize("provider", ["http", *PROVIDERS])
def test_a_refused_sign_in_stops_the_audit_and_an_outage_does_not(provider):
    with serving(behind(Tokens(), provider)) as server, pytest.raises(ScreenerError) as stop:
        reply(**screener_at(provider, server), **oauth(server, client_secret="wrong-secret-77"))
    assert "screener.oauth" in str(stop.value) and "wrong-secret" not in str(stop.value)
    with serving(lambda call: Answer("Down", 503)) as server:
        failure = reply(**screener_at(provider, server), **oauth(server))
    assert failure.retry and failure.unbilled and "Signing in failed" in failure.body


def test_a_token_that_is_never_accepted_stops_the_audit():
    with serving(behind(Tokens(uses=0))) as server, pytest.raises(ScreenerError) as stop:
        reply(address=server.url, **oauth(server))
    assert "HTTP 401" in str(stop.value) and "opaque" not in str(stop.value)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    client = authority.issue_cert("client.example")
    client.cert_chain_pems[0].write_to_path(folder / "client.pem")
    key = serialization.load_pem_private_key(client.private_key_pem.bytes(), None)
    (folder / "client.key").write_bytes(
        key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(KEY.encode()),
        )
    )
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.configure_trust(tls)
    tls.verify_mode = ssl.CERT_REQUIRED
    files = {"client_certificate": folder / "client.pem", "client_key": folder / "client.key"}
    return tls, folder / "authority.pem", files


@pytest.mark.parametrize("provider", ["http", *PROVIDERS])
def test_a_client_certificate_is_shown_to_a_server_that_is_trusted(
    provider, certificates, monkeypatch
):
    tls, authority, files = certificates
    signed = files | {"client_key_password_env": "MOCK_KEY"}
    with serving(lambda call: completion(provider, SCORE), tls) as server:
        keys = screener_at(provider, server)
        assert "SSL_CERT_FILE" in reply(**keys, **signed).body
        monkeypatch.setenv("SSL_CERT_FILE", str(authority))
        assert outcome(**keys, **signed).scores == (70,)
        assert reply(**keys).ending == "failed"
        with pytest.raises(InputError, match="client_key_password_env"):
            reply(**keys, **files)
    assert len(server.calls) == 1


def test_the_systems_own_authorities_are_trusted(certificates, monkeypatch):
    tls, authority, files = certificates
    store = ssl.get_default_verify_paths()._replace(openssl_cafile=str(authority))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: store)
    monkeypatch.setattr("platform.system", lambda: "Linux")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with serving(lambda call: {"score": 1}, tls) as server:
        assert outcome(address=server.url, client_key_password_env="MOCK_KEY", **files).scores == (
            1,
        )


@pytest.mark.parametrize("provider", ["http", *PROVIDERS])
def test_the_systems_proxy_is_used(provider, monkeypatch):
    with (
        serving(lambda call: None) as server,
        serving(lambda call: completion(provider, SCORE)) as proxy,
    ):
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert outcome(**screener_at(provider, server)).scores == (70,)
    assert server.calls == [] and proxy.calls[0].path.startswith(server.url)


def reasoning_deployment(call):
    if {"max_tokens", "temperature"} & call.json.keys():
        return error("openai", 400, "Unsupported parameter", "unsupported_parameter")
    return completion("openai", SCORE)


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ({}, "/openai/v1/chat/completions"),
        (
            {"api_version": "2024-10-21"},
            "/openai/deployments/my-deployment/chat/completions?api-version=2024-10-21",
        ),
    ],
)
def test_azure_by_a_key_and_by_a_token(keys, path):
    tokens = Tokens()
    with serving(
        lambda c: tokens.issue(c) if c.path == "/token" else reasoning_deployment(c)
    ) as server:
        keys = starter_keys("azure", server) | keys
        assert outcome(**keys).scores == (70,)
        assert outcome(**keys | {"api_key_env": None} | oauth(server)).scores == (70,)
    by_key, _, by_token = server.calls
    assert by_key.path == by_token.path == path and by_key.json["model"] == "my-deployment"
    assert KEY in (by_key.headers["api-key"] or by_key.headers["authorization"])
    assert tokens.admit(by_token.headers) and "api-key" not in by_token.headers
    assert STRAY not in f"{by_key.headers}{by_token.headers}"


def converse(text, reason="end_turn"):
    content = [{"reasoningContent": {"reasoningText": {"text": "Score: 1"}}}, {"text": text}]
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": reason,
        "usage": {"inputTokens": 4000, "cacheWriteInputTokens": 1000, "outputTokens": 9},
    }


def signature_holds(call, secret):
    """AWS Signature Version 4, worked out from its specification."""
    scope, names, given = re.fullmatch(
        rf"AWS4-HMAC-SHA256 Credential={AWS_ID}/(\S+), SignedHeaders=(\S+), Signature=(\w+)",
        call.headers["authorization"],
    ).groups()
    headers = "".join(f"{name}:{call.headers[name]}\n" for name in names.split(";"))
    payload = hashlib.sha256(call.content).hexdigest()
    request = "\n".join(["POST", quote(call.path), "", headers, names, payload])
    digest = hashlib.sha256(request.encode()).hexdigest()
    text = "\n".join(["AWS4-HMAC-SHA256", call.headers["x-amz-date"], scope, digest])
    key = f"AWS4{secret}".encode()
    for part in (*scope.split("/"), text):
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex() == given and scope.endswith("/us-east-1/bedrock/aws4_request")


def bedrock(server, **keys):
    return starter_keys("bedrock", server) | {"base_url": server.url} | keys


def test_bedrock_is_sent_a_signed_request_that_fits_its_own_description(tmp_path):
    (tmp_path / "system.txt").write_text("Be brief.")
    rich = {"structured_output": True, "temperature": 0, "system_prompt": tmp_path / "system.txt"}
    with serving(lambda call: converse(SCORE)) as server:
        answer = reply(**bedrock(server))
        reply(with_photos(ONE), **bedrock(server, **rich))
        reply(**bedrock(server, document="pdf"))
    assert (answer.body, answer.input_tokens, answer.cache_write_tokens) == (SCORE, 5000, 1000)
    service = ServiceModel(Loader().load_service_model("bedrock-runtime", "service-2"))
    for call in server.calls:
        assert call.path == "/model/us.amazon.nova-pro-v1%3A0/converse"
        assert signature_holds(call, KEY) and not signature_holds(call, STRAY)
        assert STRAY not in str(call.headers)
        shape = service.operation_model("Converse").input_shape
        validate_parameters(call.json | {"modelId": "m"}, shape)
    assert ["outputConfig" in call.json for call in server.calls] == [False, True, False]


def test_bedrocks_api_key_endings_and_errors():
    def status(answer):
        with serving(lambda call: answer) as server:
            found = outcome(**bedrock(server, aws=None, api_key_env="MOCK_KEY")).status
        assert server.calls[0].headers["authorization"] == f"Bearer {KEY}"
        return found

    assert status(converse(SCORE, "max_tokens")) == "truncated"
    assert status(converse(SCORE, "guardrail_intervened")) == "refused"
    assert status(converse(SCORE, "malformed_model_output")) == "failed"
    with pytest.raises(ScreenerError, match="Check the key"):
        status(Answer({"message": "The security token included in the request is expired"}, 403))
    with pytest.raises(ScreenerError, match="no such model"):
        status(Answer({"message": "The provided model identifier is invalid."}, 400))


@pytest.mark.parametrize(
    ("model", "provider", "path"),
    [
        ("gemini-mock", "gemini", "google/models/gemini-mock:generateContent"),
        ("anthropic/claude-mock", "anthropic", "anthropic/models/claude-mock:rawPredict"),
    ],
)
def test_vertex_by_a_service_account_and_by_a_token(model, provider, path, tmp_path):
    key, tokens = rsa.generate_private_key(65537, 2048), Tokens(uses=2)

    def respond(call):
        if call.path != "/token":
            is_known = (
                tokens.admit(call.headers) or call.headers["authorization"] == f"Bearer {KEY}"
            )
            return completion(provider, SCORE) if is_known else error(provider, 401, "Expired")
        signed, _, signature = call.form["assertion"].rpartition(".")
        signature = base64.urlsafe_b64decode(f"{signature}==")
        key.public_key().verify(signature, signed.encode(), padding.PKCS1v15(), hashes.SHA256())
        return tokens.grant()

    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with serving(respond) as server:
        account = {"type": "service_account", "client_email": "audit@example.com"}
        account |= {"private_key": pem.decode(), "token_uri": f"{server.url}/token"}
        (tmp_path / "key.json").write_text(json.dumps(account))
        keys = starter_keys("vertex", server) | {
            "address": f"vertex:{model}",
            "base_url": server.url,
        }
        answers = replies(ONE, ONE, ONE, **keys | {"service_account": tmp_path / "key.json"})
        answers += replies(ONE, **keys | {"service_account": None, "api_key_env": "MOCK_KEY"})
    assert [answer.body for answer in answers] == [SCORE] * 4 and len(tokens.issued) == 2
    place = f"/v1/projects/my-project/locations/global/publishers/{path}"
    assert {call.path for call in server.calls} == {"/token", place}
    assert not [call for call in server.calls if STRAY in str(call.headers)]


def test_a_credentials_file_that_would_ask_elsewhere_is_refused(tmp_path):
    with serving(lambda call: {}) as server:
        other = {"type": "external_account", "credential_source": {"url": server.url}}
        (tmp_path / "key.json").write_text(json.dumps(other))
        keys = {"base_url": server.url, "service_account": tmp_path / "key.json"}
        with pytest.raises(InputError, match="not a service account's key"):
            reply(**starter_keys("vertex", server) | keys)
    assert server.calls == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"address": "azure:d"}, "never looks for others"),
        ({"address": "bedrock:m", "region": "us-east-1"}, "never looks for others"),
        ({"address": "vertex:m", "region": "global", "project": "p"}, "never looks for others"),
        ({"address": "bedrock:m", "api_key_env": "MOCK_KEY"}, "needs screener.region"),
        ({"address": "openai:m", "region": "global"}, "has no effect"),
        ({"address": "openai:m", "client_certificate": "absent.pem"}, "not a file"),
    ],
)
def test_a_cloud_is_refused_before_any_call_unless_the_spec_names_it_all(keys, message):
    with pytest.raises(InputError, match=message):
        check_address(ScreenerSettings(base_url="http://127.0.0.1/", **keys))
