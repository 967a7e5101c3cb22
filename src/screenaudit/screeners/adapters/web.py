"""`http://` and `https://`: one POST for each request."""

import base64
import json
import time
from collections.abc import Sequence
from typing import Any

import httpx

from screenaudit.errors import InputError
from screenaudit.exchange import Connection, Interview, Reply, Request
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters import prompts, statuses
from screenaudit.screeners.adapters.attachments import documents
from screenaudit.screeners.adapters.pool import Pool
from screenaudit.screeners.replies.envelopes import POLLING
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.version import __version__

LARGEST_REPLY = 1_000_000
_CONCURRENCY = 4
_ANSWERED = (200, 201, 203)
_ONE_RESUME = {"resume", "resume_base64", "label"}


def check(settings: ScreenerSettings) -> None:
    statuses.check_url(redaction.VARIABLE.sub("1", settings.address), "The screener's address")
    template = _template(settings)
    text = redaction.VARIABLE.sub("", json.dumps(template))
    used = prompts.placeholders(text)
    if settings.kind == "interviewer":
        prompts.check_placeholders(text, {"job", "messages", "questions_left"}, "screener.body")
        if "messages" not in used:
            raise InputError(
                "screener.body never sends the interview. Put {messages} in one of its fields."
            )
        return
    allowed = {"job", "resume", "resume_base64"}
    if settings.kind == "ranker":
        allowed |= {"resumes", "labels", "label"}
    prompts.check_placeholders(text, allowed, "screener.body")
    if not used & {"resume", "resume_base64", "resumes"}:
        raise InputError("screener.body never sends the resume. Put {resume} in one of its fields.")
    if settings.kind == "ranker" and _names_outside_lists(template) & _ONE_RESUME:
        raise InputError(
            "A ranker gets several resumes. In screener.body use {resumes}, or a list of one item "
            'that is repeated for each, such as [{id = "{label}", text = "{resume}"}].'
        )
    others = {key: value for key, value in template.items() if key not in _file_fields(settings)}
    if settings.document != "text" and _names(others) & {"resume", "resumes"}:
        raise InputError(
            f"A {settings.document} file cannot be part of a text. In screener.body, upload it "
            'as a field of its own (file = "{resume}", or "{resumes}" for a ranker), '
            "or use {resume_base64}."
        )


def connect(settings: ScreenerSettings) -> Connection:
    url = redaction.with_variables(settings.address)
    statuses.check_url(url, "The screener's address")
    headers = httpx.Headers(
        {"user-agent": f"screenaudit/{__version__}", "accept-encoding": "identity"}
    )
    headers.update(statuses.filled_headers(settings.headers))
    template = redaction.fields_with_variables(_template(settings))
    file_fields = _file_fields(settings)
    if file_fields:
        headers.pop("content-type", None)  # It has to carry the form's boundary.
    tls = statuses.tls_context()
    clients = Pool(lambda: httpx.Client(headers=headers, timeout=settings.timeout, verify=tls))

    def ask(request: Request) -> Reply:
        content = _content(settings, template, file_fields, request)
        deadline = time.monotonic() + settings.timeout
        try:
            with clients.borrow() as client, client.stream("POST", url, **content) as response:
                return _reply(response, deadline)
        except httpx.RequestError as error:
            return statuses.failed_connection(error)

    def send(requests: Sequence[Request]) -> list[Reply]:
        return [ask(request) for request in requests]

    return Connection(send=send, concurrency=_CONCURRENCY, close=clients.close)


def _template(settings: ScreenerSettings) -> dict[str, Any]:
    if settings.body is not None:
        return settings.body
    if settings.kind == "interviewer":
        return {name: f"{{{name}}}" for name in ("job", "messages", "questions_left")}
    field = "resume" if settings.kind == "scorer" else "resumes"
    return {"job": "{job}", field: f"{{{field}}}"}


def _file_fields(settings: ScreenerSettings) -> list[str]:
    if settings.document == "text":
        return []
    return [key for key, value in _template(settings).items() if value in ("{resume}", "{resumes}")]


def _names(value: Any) -> set[str]:
    return prompts.placeholders(json.dumps(value))


def _names_outside_lists(value: Any) -> set[str]:
    if isinstance(value, list) and len(value) == 1:
        return set()
    if isinstance(value, (dict, list)):
        items = value.values() if isinstance(value, dict) else value
        return set().union(*map(_names_outside_lists, items))
    return _names(value)


def _content(
    settings: ScreenerSettings, template: dict[str, Any], file_fields: list[str], request: Request
) -> dict[str, Any]:
    """The arguments that give httpx the request's body."""
    shared = prompts.text_values(request, settings.kind)
    if settings.kind == "interviewer":
        return {"json": _with_interview(template, Interview.of(request), shared)}
    files = documents(settings, request)
    names = request.labels or ("resume",)
    each = [
        shared
        | {"label": label, "resume": text, "resume_base64": base64.b64encode(file.content).decode()}
        for label, text, file in zip(names, request.resumes, files, strict=True)
    ]

    def filled(value: Any, values: dict[str, str]) -> Any:
        if value == "{resumes}":
            return dict(zip(request.labels, request.resumes, strict=True))
        if value == "{labels}":
            return list(request.labels)
        if isinstance(value, dict):
            return {key: filled(item, values) for key, item in value.items()}
        if (
            isinstance(value, list)
            and len(value) == 1
            and _names_outside_lists(value[0]) & _ONE_RESUME
        ):
            return [filled(value[0], one) for one in each]
        if isinstance(value, list):
            return [filled(item, values) for item in value]
        return prompts.fill(value, values) if isinstance(value, str) else value

    fields = {
        key: filled(item, each[0]) for key, item in template.items() if key not in file_fields
    }
    if not file_fields:
        return {"json": fields}
    return {
        "data": {k: v if isinstance(v, str) else json.dumps(v) for k, v in fields.items()},
        "files": [
            (field, (name + file.suffix, file.content, file.media_type))
            for field in file_fields
            for name, file in zip(names, files, strict=True)
        ],
    }


def _with_interview(value: Any, interview: Interview, texts: dict[str, str]) -> Any:
    """Alone in a field, {messages} is a list and {questions_left} a number."""
    if value == "{messages}":
        return interview.messages
    if value == "{questions_left}":
        return interview.questions_left
    if isinstance(value, dict):
        return {key: _with_interview(item, interview, texts) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_interview(item, interview, texts) for item in value]
    return prompts.fill(value, texts) if isinstance(value, str) else value


def _reply(response: httpx.Response, deadline: float) -> Reply:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > LARGEST_REPLY:
            break
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("the reply was still arriving")
    text = content.decode(response.encoding or "utf-8", errors="replace")
    if not response.is_success:
        return statuses.failed_status(response.status_code, response.headers, text)
    if len(content) > LARGEST_REPLY:
        return Reply("The reply is over 1 MB. Check that the address is the screener's.", "failed")
    if response.status_code == 202:
        return Reply(
            f"The screener had not finished (HTTP 202). {POLLING} It said: {text}", "failed"
        )
    if response.status_code not in _ANSWERED:
        return Reply(f"The screener sent no whole answer (HTTP {response.status_code}).", "failed")
    return Reply(text)
