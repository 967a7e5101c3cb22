import base64
import email
import time
from email.utils import formatdate

import pytest

from screenaudit.errors import InputError, ScreenerError
from screenaudit.screeners.connect import check_address, connect
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import ONE, THREE, outcome, reply, with_photos
from tests.screeners.servers import KEY, Answer, serving


def reply_to(answer, **keys):
    with serving(lambda call: answer) as server:
        return reply(address=server.url, **keys)


def form(call):
    head = f"content-type: {call.headers['content-type']}\n\n".encode()
    return [
        (
            part.get_param("name", header="content-disposition"),
            part.get_filename(),
            part.get_payload(decode=True)[:5],
        )
        for part in email.message_from_bytes(head + call.content).get_payload()
    ]


def test_by_default_it_posts_the_job_and_resume_and_reads_the_score():
    with serving(lambda call: {"score": 0.7}) as server:
        assert outcome(address=server.url).scores == (0.7,)
    assert server.calls[0].json == {"job": "Nurse", "resume": ONE.resumes[0]}


def test_the_spec_sets_the_body_the_headers_and_the_reply_path(monkeypatch):
    monkeypatch.setenv("ATS", f"{KEY}\n")
    with serving(lambda call: {"data": [{"fit": 3}]}) as server:
        result = outcome(
            address=server.url + "/?v=2",
            headers={"Authorization": "Bearer ${ATS}"},
            body={"input": {"text": "{job}: {resume}", "top": 1}, "account": "${ATS}"},
            reply_path="data.0.fit",
        )
    (call,) = server.calls
    assert result.scores == (3,)
    assert (call.path, call.headers["authorization"]) == ("/?v=2", f"Bearer {KEY}")
    assert call.json == {"input": {"text": f"Nurse: {ONE.resumes[0]}", "top": 1}, "account": KEY}


def test_a_ranker_gets_a_table_or_a_list_in_the_order_shown():
    shown = list(zip(THREE.labels, THREE.resumes, strict=True))
    with serving(lambda call: {"ranking": ["A", "B", "C"]}) as server:
        assert outcome(THREE, address=server.url, kind="ranker").ranks == (2, 3, 1)
        reply(
            THREE,
            address=server.url,
            kind="ranker",
            body={"cvs": [{"id": "{label}", "cv": "{resume}"}]},
        )
    assert list(server.calls[0].json["resumes"].items()) == shown
    assert server.calls[1].json == {"cvs": [{"id": label, "cv": text} for label, text in shown]}


def test_documents_are_uploaded_or_sent_in_base64():
    with serving(lambda call: {"score": 1}) as server:
        reply(with_photos(ONE), address=server.url, document="pdf")
        reply(THREE, address=server.url, document="pdf", kind="ranker", body={"cv": "{resumes}"})
        reply(address=server.url, document="pdf", body={"cv": "{resume_base64}"})
        with pytest.raises(InputError, match="photo"):
            reply(with_photos(ONE), address=server.url)
    one, three, encoded = server.calls
    assert form(one) == [("job", None, b"Nurse"), ("resume", "resume.pdf", b"%PDF-")]
    assert form(three) == [("cv", f"{label}.pdf", b"%PDF-") for label in THREE.labels]
    assert base64.b64decode(encoded.json["cv"]).startswith(b"%PDF-")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"body": {"job": "{job}"}}, "never sends the resume"),
        ({"body": {"a": "{resume}", "b": "{job_description}"}}, "job_description"),
        ({"body": {"a": "{resumes}"}}, "not filled in"),
        ({"body": {"a": "{resume}"}, "kind": "ranker"}, "several resumes"),
        ({"body": {"a": "CV: {resume}"}, "document": "pdf"}, "field of its own"),
    ],
)
def test_a_body_that_cannot_work_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        check_address(ScreenerSettings(address="http://127.0.0.1/", **keys))


def test_a_missing_or_broken_secret_is_named_before_any_call(monkeypatch):
    monkeypatch.delenv("ATS", raising=False)
    with pytest.raises(InputError, match="ATS, which is not set"):
        reply_to({}, headers={"x-key": "${ATS}"})
    monkeypatch.setenv("ATS", "a\r\nHost: b")
    with pytest.raises(InputError, match="line break"):
        reply_to({}, headers={"x-key": "${ATS}"})


@pytest.mark.parametrize("status", [401, 402])
def test_refused_access_stops_the_audit(status):
    with pytest.raises(ScreenerError, match=str(status)):
        reply_to(Answer("no", status))


@pytest.mark.parametrize(
    ("status", "retry", "throttled"),
    [
        (400, False, False),
        (404, False, False),
        (408, True, False),
        (429, True, True),
        (500, True, False),
        (503, True, True),
    ],
)
def test_an_error_status_is_a_failure_even_with_a_score(status, retry, throttled):
    failure = reply_to(Answer({"score": 0}, status))
    assert (failure.ending, failure.retry, failure.throttled) == ("failed", retry, throttled)


def test_retry_after_in_each_of_its_forms():
    def wait(headers):
        return reply_to(Answer("", 429, headers)).retry_after

    assert wait({"Retry-After": "1"}) == 1
    assert wait({"Retry-After": "1", "retry-after-ms": "250"}) == 0.25
    assert 3500 < wait({"Retry-After": formatdate(time.time() + 3600, usegmt=True)}) <= 3600
    assert {wait({"Retry-After": text}) for text in ("soon", "-1", "nan", "inf")} == {None}


@pytest.mark.parametrize(
    "answer",
    [
        Answer({"score": 72}, delay=2),
        Answer(b"7200", cut=True),
        Answer({"score": 72}, cut=True, sized=False),
    ],
)
def test_a_late_or_broken_reply_is_tried_again(answer):
    failure = reply_to(answer, timeout=0.3)
    assert (failure.ending, failure.retry) == ("failed", True)


def test_a_huge_reply_is_not_kept():
    failure = reply_to(Answer(b"1" * 5_000_000))
    assert (failure.ending, failure.retry) == ("failed", False)
    assert len(failure.body) < 1000


def test_a_redirect_is_not_followed():
    with serving(lambda call: {"score": 1}) as elsewhere:
        failure = reply_to(Answer("", 307, {"location": elsewhere.url}), headers={"x-key": KEY})
    assert elsewhere.calls == []
    assert elsewhere.url in failure.body


@pytest.mark.parametrize("status", [200, 500])
def test_echoed_secrets_are_hidden(status, monkeypatch):
    monkeypatch.setenv("ATS", KEY)

    def echo(call):
        return Answer([call.path, dict(call.headers), call.json, "pass-word"], status)

    with serving(echo) as server:
        body = reply(
            address=server.url.replace("//", "//me:pass-word@") + "/?token=tok%2Fen99",
            headers={"x-a": "${ATS}", "x-api-key": "typed-in-1"},
            body={"cv": "{resume}", "secret": "typed-in-2"},
        ).body
    basic = base64.b64encode(b"me:pass-word").decode()
    assert "Registered nurse" in body
    assert not [s for s in (KEY, basic, "pass-word", "en99", "typed-in") if s in body]


def test_shortening_a_message_leaves_no_part_of_a_key():
    for padding in range(670, 700, 10):
        answer = Answer(b"x" * padding + KEY.encode(), 500)
        assert KEY[:6] not in reply_to(answer, headers={"x-key": KEY}).body


def test_hiding_secrets_leaves_answers_alone():
    with serving(lambda call: {"relevance": 0.123456}) as server:
        body = {"cv": "{resume}", "sort_key": "relevance", "job_key": "123456"}
        assert outcome(address=server.url, body=body, reply_path="relevance").scores == (0.123456,)


def test_hiding_a_variables_value_changes_no_score(monkeypatch):
    monkeypatch.setenv("FLOOR", "0.5000")
    monkeypatch.setenv("FIELD", "fit-score-v2")
    monkeypatch.setenv("ATS", KEY)
    body = {"cv": "{resume}", "floor": "${FLOOR}", "output": "${FIELD}", "account": "${ATS}"}
    answer = reply_to({"fit-score-v2": 10.50002, "by": KEY}, body=body, reply_path="fit-score-v2")
    assert answer.body == '{"fit-score-v2": 10.50002, "by": "***"}'


@pytest.mark.parametrize(
    ("keys", "is_another"),
    [
        ({"address": "http://127.0.0.1/?model=${X}"}, True),
        ({"address": "http://127.0.0.1/${X}/score"}, True),
        ({"headers": {"X-Model": "${X}"}}, True),
        ({"body": {"cv": "{resume}", "model": "${X}"}}, True),
        ({"address": "openai:m", "base_url": "http://127.0.0.1/${X}"}, True),
        ({"address": "http://127.0.0.1/?token=${X}"}, False),
        ({"address": "http://me:${X}@127.0.0.1/"}, False),
        ({"headers": {"Authorization": "Bearer ${X}"}}, False),
    ],
)
def test_the_identity_follows_a_choice_of_model_but_not_a_new_key(keys, is_another, monkeypatch):
    def identity(value):
        monkeypatch.setenv("X", value)
        return connect(ScreenerSettings(**{"address": "http://127.0.0.1/"} | keys)).identity

    assert (identity("matcher-2024-07-18") != identity("matcher-2025-01-09")) == is_another


def test_the_identity_follows_the_query_but_not_its_token():
    def identity(query):
        return connect(ScreenerSettings(address=f"http://127.0.0.1/?{query}")).identity

    assert identity("model=a&token=1") == identity("model=a&token=2") != identity("model=b&token=1")
    assert identity("build=f3a9c1d27b8e4f60a5") != identity("build=0c1d27b8e4f60a5f3a")


@pytest.mark.parametrize("name", ["Authorization: Bearer", "Content-Length"])
def test_a_header_that_cannot_be_sent_is_refused(name):
    with pytest.raises(InputError, match="cannot be sent"):
        reply_to({}, headers={name: "3"})


def test_a_wrong_certificate_file_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    with pytest.raises(InputError, match="SSL_CERT_FILE"):
        reply_to({})


def test_a_servers_error_cannot_steer_the_terminal():
    with pytest.raises(ScreenerError) as stop:
        reply_to(Answer(b"\x1b]0;title\x07\x1b[2Jno", 401))
    assert str(stop.value).isprintable()
