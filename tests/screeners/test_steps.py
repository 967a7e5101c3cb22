"""The rules of a chain of requests."""

import json
from contextlib import closing

import pytest

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Request
from screenaudit.screeners.adapters.web.uploads import Uploads
from screenaudit.screeners.connect import check_address, connect
from screenaudit.screeners.settings import ScreenerSettings, public_settings
from tests.screeners.calls import ONE, outcome, replies, reply
from tests.screeners.servers import KEY, Answer, serving

UPLOAD = {"url": "{address}/docs", "body": {"cv": "{resume}"}, "keep": {"id": "id"}}
READ = {"method": "GET", "url": "{address}/docs/{id}"}
POLL = READ | {"until": {"status": "done"}}
DELETE = {"method": "DELETE", "url": "{address}/docs/{id}", "clean_up": True}
QUICK = {"poll_interval": 0.001, "retries": 2}


def by_method(**answers):
    usual = {
        "POST": {"id": "d1"},
        "GET": {"status": "done", "score": 7},
        "DELETE": Answer(b"", 204),
    }
    return lambda call: (usual | answers)[call.method]


def methods(server):
    return [call.method for call in server.calls]


def opened(server, *steps, **keys):
    return connect(ScreenerSettings(address=server.url, steps=steps, **QUICK | keys))


def test_a_kept_value_keeps_its_type_alone_and_is_text_or_escaped_elsewhere():
    first = UPLOAD | {"keep": {"id": "id", "parsed": "data"}}
    second = {
        "url": "{address}/docs/{id}?v=2",
        "query": {"of": "{id}"},
        "body": {"cv": "{parsed}", "note": "{id}: {parsed}"},
    }
    parsed = {"years": 3, "name": "{job}"}
    with serving(lambda call: {"id": "a/b c", "data": parsed, "score": 1}) as server:
        reply(address=f"{server.url}/v1/?key=k1", steps=[first, second])
    one, two = server.calls
    assert (one.path, two.path) == ("/v1/docs?key=k1", "/v1/docs/a%2Fb%20c?key=k1&v=2&of=a%2Fb+c")
    assert two.json == {"cv": parsed, "note": f"a/b c: {json.dumps(parsed)}"}


def test_a_step_for_the_posting_is_made_once_for_each():
    posting = {
        "once": "job",
        "url": "{address}/jobs",
        "body": {"t": "{job}"},
        "keep": {"jobId": "id"},
    }
    score = {"url": "{address}/jobs/{jobId}", "body": {"cv": "{resume}"}}
    gone = {"once": "job", "clean_up": True, "method": "DELETE", "url": "{address}/jobs/{jobId}"}
    with serving(lambda call: {"id": call.number, "score": 1}) as server:
        replies(
            ONE, ONE, Request("Cook", ONE.resumes), address=server.url, steps=[score, posting, gone]
        )
    assert [call.route for call in server.calls] == [
        *("POST /jobs", "POST /jobs/1", "POST /jobs/1", "POST /jobs", "POST /jobs/4"),
        *("DELETE /jobs/1", "DELETE /jobs/4"),
    ]


def test_polling_waits_longer_each_time_and_ends_at_the_deadline():
    with serving(by_method(GET={"status": "queued", "score": 0})) as server:
        steps = [UPLOAD, POLL, DELETE]
        late = reply(address=server.url, steps=steps, poll_interval=0.02, poll_deadline=0.4)
    assert (late.ending, late.retry, late.unbilled) == ("failed", True, False)
    assert "poll_deadline" in late.body and "queued" in late.body
    assert 2 <= methods(server).count("GET") <= 8 and methods(server)[-1] == "DELETE"


def test_until_takes_a_choice_of_values_and_a_table_in_a_table():
    poll = READ | {"until": {"meta": {"state": ["done", "reviewed"]}}}
    states = iter(["new", "Reviewed"])
    with serving(
        lambda c: (
            {"id": 1} if c.number == 1 else {"meta": {"state": next(states)}, "score": c.number}
        )
    ) as server:
        assert outcome(address=server.url, steps=[UPLOAD, poll], **QUICK).scores == (3,)


@pytest.mark.parametrize(
    ("answers", "last", "cause"),
    [
        ({"POST": {"id": "d1", "success": False}}, READ, "reported a failure"),
        ({"POST": {"id": "d1", "status": "queued"}}, READ, "until"),
        ({"POST": Answer({"id": "d1"}, 202)}, READ, "until"),
        ({"GET": {"status": "failed", "score": 0}}, POLL, "reported a failure"),
        ({"GET": {"status": "done", "score": 50, "fallback": True}}, POLL, "reported a failure"),
        ({"GET": {"status": "queued", "score": 0}}, READ, "until"),
        ({"GET": Answer({"score": 0}, 202)}, READ, "until"),
        ({"GET": Answer("Blocked", 403)}, POLL, "HTTP 403"),
    ],
)
def test_unfinished_work_is_no_score_and_is_still_cleaned_up(answers, last, cause):
    with serving(by_method(**answers)) as server:
        result = outcome(address=server.url, steps=[UPLOAD, last, DELETE], **QUICK)
    assert result.status == "failed" and cause in result.problem
    assert methods(server) == ["POST", *["GET"] * ("GET" in answers), "DELETE"]


def test_a_later_step_is_tried_again_without_a_second_upload():
    def flaky(call):
        return Answer({"error": {"code": 503}}) if call.number in (2, 3) else by_method()(call)

    with serving(flaky) as server:
        assert outcome(address=server.url, steps=[UPLOAD, POLL], **QUICK).scores == (7,)
    assert methods(server) == ["POST", "GET", "GET", "GET"]


@pytest.mark.parametrize("name", ["", None, ".", "..", []])
def test_an_id_that_would_name_the_whole_collection_is_never_sent(name):
    with serving(by_method(POST={"id": name})) as server:
        assert reply(address=server.url, steps=[UPLOAD, READ, DELETE], **QUICK).ending == "failed"
    assert methods(server) == ["POST"]


def test_a_link_is_followed_only_on_the_screeners_own_host():
    steps = [UPLOAD | {"keep": {"link": "header:Location"}}, POLL | {"url": "{link}"}]
    with serving(by_method()) as elsewhere:
        for link, ending in (("/jobs/9?x=1", "complete"), (f"{elsewhere.url}/jobs/9", "failed")):
            with serving(by_method(POST=Answer(b"", 202, {"location": link}))) as server:
                assert reply(address=server.url, steps=steps, **QUICK).ending == ending
    assert elsewhere.calls == []


def test_a_token_from_a_step_is_hidden_is_never_listed_and_is_fetched_again(tmp_path):
    login = {"once": "job", "url": "{address}/login", "body": {}, "keep": {"session": "session"}}
    signed = {"headers": {"X-Session": "{session}"}}
    tokens, listed = [], []

    def respond(call):
        listed.append((tmp_path / "list").read_text() if (tmp_path / "list").exists() else "")
        if call.path == "/login":
            tokens.append(f"{KEY}{len(tokens)}")
            return {"session": tokens[-1]}
        if call.number == 4 or call.headers["X-Session"] != tokens[-1]:
            return Answer("Expired", 401)
        return {"id": "d1", "score": 7, "by": tokens[-1]}

    with (
        serving(respond) as server,
        closing(opened(server, login, UPLOAD | signed, DELETE | signed)) as c,
    ):
        c.list_uploads_in(tmp_path / "list")
        first, expired, again = c.send([ONE] * 3)
    assert first.body == again.body == '{"id": "d1", "score": 7, "by": "***"}'
    assert expired.retry and len(tokens) == 2
    assert "d1" in "".join(listed) and KEY not in "".join(listed)


def test_what_could_not_be_deleted_is_listed_and_is_deleted_by_the_next_run(tmp_path):
    answers = {"DELETE": Answer("Down", 500)}
    with serving(lambda call: by_method(**answers)(call)) as server, serving(by_method()) as other:
        with closing(first := opened(server, UPLOAD, READ, DELETE)):
            first.list_uploads_in(tmp_path / "list")
            assert first.send([ONE])[0].ending == "complete"
        assert "1 of the uploads may still be" in first.left_behind()[0]
        answers.clear()
        for each, is_left in ((other, True), (server, False)):
            with closing(later := opened(each, UPLOAD, READ, DELETE)):
                later.list_uploads_in(tmp_path / "list")
            assert (tmp_path / "list").exists() == bool(later.left_behind()) == is_left
    assert other.calls == [] and server.calls[-1].route == "DELETE /docs/d1"


def test_clean_ups_that_keep_failing_stop_the_uploads():
    with serving(by_method(DELETE=Answer("No", 405))) as server:
        with pytest.raises(ScreenerError, match="clean-up steps failed"):
            replies(*[ONE] * 20, address=server.url, steps=[UPLOAD, READ, DELETE])
        assert methods(server).count("POST") == 8


@pytest.mark.parametrize(
    ("answer", "is_left"),
    [
        (Answer({"id": "d1"}, cut=True), True),
        (Answer({"identifier": "d1"}), True),
        (Answer("Slow down", 429), False),
        (Answer({"id": "d1"}, delay=0.3), False),
    ],
)
def test_an_upload_whose_id_never_came_is_owned_up_to(answer, is_left):
    with serving(by_method(POST=answer)) as server:
        timeout = 0.2 if answer.delay else 60
        with closing(connection := opened(server, UPLOAD, READ, DELETE, timeout=timeout)):
            connection.send([ONE])
        assert bool(connection.left_behind()) == is_left


def test_an_upload_that_turns_up_after_a_failure_is_deleted_at_the_end():
    upload = {"url": "{address}/docs", "body": {"cv": "{resume}", "name": "{unique_id}"}}
    delete = DELETE | {"url": "{address}/docs/{unique_id}"}
    answers = iter([Answer({}, cut=True), Answer("Not yet", 404), Answer(b"", 204)])
    with serving(lambda call: next(answers)) as server:
        reply(address=server.url, steps=[upload, delete])
    name = server.calls[0].json["name"]
    assert [call.route for call in server.calls[1:]] == [f"DELETE /docs/{name}"] * 2


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([READ, UPLOAD], r"Step 1 .* has \{id\}"),
        ([UPLOAD, READ | {"url": "{address}/{idd}"}], r"Step 2 .* has \{idd\}"),
        ([UPLOAD, {"url": "{address}/x", "body": {"a": "{idd}"}}], r"has \{idd\}"),
        ([UPLOAD | {"once": "job"}], r"has \{resume\}"),
        ([UPLOAD, READ | {"once": "job"}], r"has \{id\}"),
        ([UPLOAD | {"body": {"a": "{job}"}}], "never sends the resume"),
        ([UPLOAD, UPLOAD], "name in use"),
        ([UPLOAD | {"keep": {"job": "id"}}], "name in use"),
        ([UPLOAD | {"method": "get"}], "has no body"),
        ([UPLOAD | {"url": "/docs"}], "needs a url such as"),
        ([UPLOAD, READ | {"url": "{address}{id}"}], "needs a url such as"),
        ([UPLOAD, READ | {"url": "http://{id}.example/"}], "in its host"),
        ([UPLOAD, DELETE | {"url": "{address}/docs"}], "does not say what to delete"),
        ([UPLOAD, READ | {"not_found": [404]}], "needs until or clean_up"),
        ([UPLOAD | {"body": {"a": {"b": "{resume_file}"}}}], "field of its own"),
    ],
)
def test_steps_that_cannot_work_are_refused(steps, message):
    with pytest.raises(InputError, match=message):
        check_address(ScreenerSettings(address="http://127.0.0.1/", steps=steps))


@pytest.mark.parametrize(
    "keys",
    [
        {"steps": [POLL | {"url": "{address}/hunter2/{id}?k=hunter2"}]},
        {"steps": [UPLOAD | {key: {"k": "hunter2"} for key in ("body", "query", "headers")}]},
        {"oauth": dict.fromkeys(("token_url", "client_id", "client_secret", "scope"), "hunter2")},
        {"aws": dict.fromkeys(("access_key_id", "secret_access_key", "session_token"), "hunter2")},
        {"client_certificate": "/home/hunter2/client.pem"},
    ],
)
def test_the_stored_settings_hold_no_secret_and_still_validate(keys):
    public = public_settings(ScreenerSettings(address="http://127.0.0.1/", **keys))
    assert "hunter2" not in json.dumps(public)
    assert public_settings(ScreenerSettings(**public)) == public


def test_another_request_is_another_screener_and_another_clean_up_is_not():
    def identity(*steps):
        return connect(ScreenerSettings(address="http://127.0.0.1/", steps=steps)).identity

    mended = DELETE | {"url": "{address}/files/{id}"}
    other_model = READ | {"query": {"model": "second"}}
    assert identity(UPLOAD, READ, DELETE) == identity(UPLOAD, READ, mended)
    assert identity(UPLOAD, READ, DELETE) != identity(UPLOAD, other_model, DELETE)


def test_a_newer_list_of_uploads_is_refused_and_left_as_it_is(tmp_path):
    path, line = tmp_path / "uploads.jsonl", '{"format": 2, "ids": ["a"]}\n'
    path.write_text(line)
    with pytest.raises(InputError, match="Upgrade screenaudit"):
        Uploads().list_in(path)
    assert path.read_text() == line
