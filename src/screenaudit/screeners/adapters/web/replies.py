"""One HTTP request, and what its response says of a step."""

import json
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import httpx2

from screenaudit.exchange import Reply
from screenaudit.screeners.adapters import relayed, statuses
from screenaudit.screeners.adapters.statuses import FailedCallError
from screenaudit.screeners.replies import notices
from screenaudit.screeners.replies.answers import value_at
from screenaudit.screeners.replies.envelopes import POLLING, Envelope
from screenaudit.screeners.replies.prose import UnreadableError
from screenaudit.screeners.tables import Step

LARGEST_ANSWER = 1_000_000  # Bytes. It is stored.
LARGEST_REPLY = 20_000_000  # To an earlier step, such as a parsed resume.
HEADER = "header:"
_ANSWERED = (200, 201, 203)
_ACCEPTED = 202


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    def failure(self) -> FailedCallError:
        """Raises ScreenerError where every further call would get the same answer."""
        return FailedCallError(statuses.failed_status(*self))


def fetch(client: httpx2.Client, request: dict[str, Any], timeout: float, most: int) -> Response:
    """Raises FailedCallError where no whole response comes."""
    content, deadline = bytearray(), time.monotonic() + timeout
    try:
        with client.stream(**request, timeout=timeout) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > most:
                    break
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("the reply was still arriving")
    except (httpx2.RequestError, httpx2.InvalidURL) as error:
        raise FailedCallError(statuses.failed_connection(error)) from None
    if len(content) > most and response.is_success:
        raise _failed(f"The reply is over {most / 1e6:g} MB. Check that the address is right.")
    text = content.decode(response.encoding or "utf-8", errors="replace")
    return Response(response.status_code, response.headers, text)


def as_answer(response: Response) -> Reply:
    if response.status == _ACCEPTED:
        raise _failed(
            f"The screener had not finished (HTTP 202). {POLLING} It said: {response.text}"
        )
    if response.status not in _ANSWERED:
        raise _failed(f"The screener sent no whole answer (HTTP {response.status}).")
    return Reply(response.text)


class StepReply:
    """A response with a good status, to a step that is polled or that others follow."""

    def __init__(self, step: Step, response: Response) -> None:
        self._step, self._response = step, response
        try:
            self._value = json.loads(response.text.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            self._value = None

    def at(self, path: str) -> Any:
        if path.startswith(HEADER):
            return self._response.headers.get(path.removeprefix(HEADER).strip())
        try:
            return value_at(self._value, path)
        except LookupError:
            return None

    @property
    def is_awaited(self) -> bool:
        """Whether it is what the polling waits for. A list in `until` gives a choice of values."""
        return self._response.status != _ACCEPTED and all(
            _spelled(self.at(path)) in map(_spelled, want if isinstance(want, list) else [want])
            for path, want in (self._step.until or {}).items()
        )

    def kept(self) -> dict[str, Any]:
        found = {name: self.at(path) for name, path in self._step.keep.items()}
        return {name: value for name, value in found.items() if value not in (None, "", {}, [])}

    def check(self, envelope: Envelope) -> None:
        """A resume that was not parsed would otherwise go on to be scored as an empty one."""
        text = self._response.text
        if self._value is None and (page := notices.web_page(text)):
            raise _failed(page)
        if self._value is None and text.lstrip().startswith(("{", "[")):
            raise _failed(f"The reply stops part of the way: {text}", retry=True)
        fields = list(self._value.items()) if isinstance(self._value, dict) else []
        if self._response.status == _ACCEPTED:
            fields.append(("http_status", _ACCEPTED))
        try:
            envelope.check(fields)
        except UnreadableError as error:
            passed_on = relayed.passed_on(self._value, text)
            raise FailedCallError(passed_on or Reply(str(error), "failed")) from None

    def require_kept(self) -> None:
        if lacking := self._step.keep.keys() - self.kept().keys():
            raise _failed(
                f"The reply has nothing at {self._step.keep[min(lacking)]!r} to keep. It was: "
                f"{self._response.text}",
                retry=not self._response.text.strip(),
            )


def _spelled(value: Any) -> str:
    return (value if isinstance(value, str) else json.dumps(value)).casefold()


def _failed(problem: str, *, retry: bool = False) -> FailedCallError:
    return FailedCallError(Reply(problem, "failed", retry=retry))
