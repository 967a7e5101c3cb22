"""A call's HTTP traffic as lines for a terminal, with its secrets hidden."""

import email.parser
import email.policy
import itertools
import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any
from urllib.parse import parse_qsl, unquote

import httpx2

from screenaudit.screeners import redaction
from screenaudit.screeners.adapters.network.traffic import Exchange
from screenaudit.screeners.replies.prose import excerpt
from screenaudit.screeners.secrecy import Scrubber
from screenaudit.screeners.settings import ScreenerSettings

_PLAIN_HEADERS = {"content-type"}
_OF_EVERY_REQUEST = re.compile(r"host|accept.*|connection|content-length|user-agent|x-stainless-.*")
_WORD_OF_A_PATH = re.compile(r"/[a-z_]{1,20}(?=[/?]|$)")
_LONGEST_VALUE, _LONGEST_BODY = 70, 1200


def traffic_lines(
    exchanges: Sequence[Exchange], settings: ScreenerSettings, tokens: Collection[str]
) -> Iterator[str]:
    """A step that was polled is shown once, with its last reply."""
    # A reader has to see which step is which, and a lower-case word in a step's path is no key.
    steps = tuple(
        step.model_copy(update={"url": _WORD_OF_A_PATH.sub("/", step.url)})
        for step in settings.steps
    )
    shown = (value for each in exchanges for value in _private_headers(each.request))
    scrubber = Scrubber(settings.model_copy(update={"steps": steps}), {*tokens, *shown})
    for _, alike in itertools.groupby(exchanges, lambda e: (e.request.method, e.request.url)):
        *earlier, last = alike
        times = f"  ({len(earlier) + 1} times)" if earlier else ""
        yield f"> {last.request.method} {_url(last.request.url, scrubber)}{times}"
        for name, value in last.request.headers.items():
            if not _OF_EVERY_REQUEST.fullmatch(name):
                plain = value.partition(";")[0]
                yield f">   {name}: {plain if name in _PLAIN_HEADERS else redaction.HIDDEN}"
        if last.request.content:
            fields = json.dumps(_hidden(_fields(last.request), scrubber), ensure_ascii=False)
            yield f">   {excerpt(fields, _LONGEST_BODY)}"
        if last.response is None:
            yield "< no reply"
        else:
            yield f"< {last.response.status_code} {scrubber.message(last.response.text)}".rstrip()
        yield ""


def _private_headers(request: httpx2.Request) -> Iterator[str]:
    """Such as a token that an earlier step's reply gave."""
    for name, value in request.headers.items():
        if name not in _PLAIN_HEADERS and not _OF_EVERY_REQUEST.fullmatch(name):
            yield from (word for word in value.split() if not redaction.is_plain(word))


def _url(url: httpx2.URL, scrubber: Scrubber) -> str:
    path = "/".join(scrubber.message(unquote(part)) for part in url.path.split("/"))
    fields = _hidden(dict(url.params.multi_items()), scrubber)
    query = "&".join(f"{scrubber.message(name)}={value}" for name, value in fields.items())
    return f"{url.scheme}://{url.netloc.decode()}{path}{query and '?'}{query}"


def _fields(request: httpx2.Request) -> Any:
    kind = request.headers.get("content-type", "")
    if kind.startswith("application/x-www-form-urlencoded"):
        return dict(parse_qsl(request.content.decode()))
    if not kind.startswith("multipart/"):
        return json.loads(request.content)
    form: Any = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(
        f"content-type: {kind}\r\n\r\n".encode() + request.content
    )
    fields = {}
    for part in form.iter_parts():
        content, file = part.get_payload(decode=True), part.get_filename()
        name = part.get_param("name", header="content-disposition")
        fields[name] = f"<{file}, {len(content):,} bytes>" if file else content.decode()
    return fields


def _hidden(value: Any, scrubber: Scrubber) -> Any:
    if isinstance(value, dict):
        return {key: _hidden(item, scrubber) for key, item in value.items()}
    if isinstance(value, list):
        return [_hidden(item, scrubber) for item in value]
    text = scrubber.message(str(value))
    if len(str(value)) > _LONGEST_VALUE:
        return f"{excerpt(text, _LONGEST_VALUE)} <{len(str(value)):,} characters>"
    return value if text == str(value) else text
