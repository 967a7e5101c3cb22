"""A step and the values for its placeholders, as an HTTP request."""

import base64
import json
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any
from urllib.parse import quote, urljoin

import httpx2

from screenaudit.documents.render import Document
from screenaudit.exchange import Interview, Reply, Request
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters import prompts, statuses
from screenaudit.screeners.adapters.attachments import documents
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.screeners.tables import Step
from screenaudit.version import __version__

Values = Mapping[str, Any]

ADDRESS, UNIQUE_ID = "address", "unique_id"
OF_JOB = frozenset({"job", "job_base64", "job_file", "job_title", UNIQUE_ID})
OF_ONE_RESUME = frozenset({"resume", "resume_base64", "label"})
FILES = frozenset({"job_file", "resume_file"})
PLACEHOLDER = re.compile(r"\{\{ ?([A-Za-z]\w*) ?\}\}|(?<!\$)\{([A-Za-z]\w*)\}")
_USUAL_HEADERS = {"user-agent": f"screenaudit/{__version__}", "accept-encoding": "identity"}
_FORM = "application/x-www-form-urlencoded"


def names_in(value: Any) -> set[str]:
    return {double or single for double, single in PLACEHOLDER.findall(json.dumps(value))}


def names_outside_lists(value: Any) -> set[str]:
    """A list of one item is repeated for each of a ranker's resumes."""
    if isinstance(value, list) and len(value) == 1:
        return set()
    if isinstance(value, (dict, list)):
        items = value.values() if isinstance(value, dict) else value
        return set().union(*map(names_outside_lists, items))
    return names_in(value)


def file_fields(settings: ScreenerSettings, step: Step) -> dict[str, str]:
    """The fields that are uploads, each with its placeholder."""
    names = FILES | ({"resume", "resumes"} if settings.document != "text" else set())
    body = step.body or {}
    return {key: name for key in body for name in names if body[key] == f"{{{name}}}"}


class _Lazy(Mapping[str, Any]):
    """Most steps need none of the values that are slow to make."""

    def __init__(self, makers: Mapping[str, Callable[[], Any]]) -> None:
        self._makers = makers

    def __getitem__(self, name: str) -> Any:
        return self._makers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


class Subject:
    """What one call is about, by the names that a step may use for it."""

    def __init__(self, settings: ScreenerSettings, request: Request) -> None:
        self._job, self._labels = request.job, request.labels or ("resume",)
        self._files = cache(lambda: documents(settings, request))
        if any(request.photos):
            self._files()  # Which refuses a photo that would otherwise be left out.
        self.texts: dict[str, Any] = {
            **prompts.text_values(request, settings.kind),
            "job_title": request.job.strip().partition("\n")[0].strip(),
        }
        self.whole: dict[str, Any] = {}  # What a name stands for when it is alone in a field.
        if settings.kind == "interviewer":
            interview = Interview.of(request)
            self.whole = {
                "messages": interview.messages,
                "questions_left": interview.questions_left,
            }
        elif settings.kind == "ranker":
            by_label = dict(zip(request.labels, request.resumes, strict=True))
            self.whole = {"resumes": by_label, "labels": list(request.labels)}
        shown = zip(self._labels, request.resumes, strict=False)
        self.each = [self._of_one(place, *one) for place, one in enumerate(shown)]

    def uploads(self, name: str) -> list[tuple[str, bytes, str]]:
        if name == "job_file":
            files = [("job", Document(self._job.encode(), "text/plain", ".txt"))]
        else:
            files = list(zip(self._labels, self._files(), strict=True))
        return [(stem + file.suffix, file.content, file.media_type) for stem, file in files]

    def _of_one(self, place: int, label: str, resume: str) -> Values:
        encoded = _Lazy(
            {
                "resume_base64": lambda: base64.b64encode(self._files()[place].content).decode(),
                "job_base64": lambda: base64.b64encode(self._job.encode()).decode(),
            }
        )
        return ChainMap({"label": label, "resume": resume}, self.texts, encoded)  # type: ignore[arg-type]


class Template:
    """One step, with the environment's variables put in."""

    def __init__(self, settings: ScreenerSettings, step: Step, title: str) -> None:
        self.step, self.title = step, title
        self._address = redaction.with_variables(settings.address)
        self._url = url_of(step, self._address)
        if PLACEHOLDER.fullmatch(self._url) is None:
            statuses.check_url(
                self._url, f"The url of {title}" if title else "The screener's address"
            )
        self._query = redaction.fields_with_variables(step.query)
        self._body = redaction.fields_with_variables(step.body)
        self._files = file_fields(settings, step)
        headers = httpx2.Headers(_USUAL_HEADERS)
        headers.update(statuses.filled_headers(settings.headers))
        headers.update(statuses.filled_headers(step.headers))
        if self._files:
            headers.pop("content-type", None)  # It has to carry the form's boundary.
        elif step.body is not None:
            headers.setdefault("content-type", "application/json")
        self._headers = dict(headers)
        self._is_form = bool(self._files) or self._headers.get("content-type", "").startswith(_FORM)

    def request(self, kept: Values, subject: Subject | None = None) -> dict[str, Any]:
        """The arguments of httpx2's `stream`. Raises FailedCallError."""
        each: list[Values] = [ChainMap(kept, one) for one in (subject.each if subject else [{}])]  # type: ignore[arg-type]
        whole = {**(subject.whole if subject else {}), **kept}
        url = self._filled_url(each[0])
        query = {key: _text(_filled(value, whole, each)) for key, value in self._query.items()}
        headers = {name: _fill(text, kept, _in_header) for name, text in self._headers.items()}
        if query:
            url = str(httpx2.URL(url).copy_merge_params(query))
        arguments = {"method": self.step.method, "url": url, "headers": headers}
        if self._body is None:
            return arguments
        fields = {k: _filled(v, whole, each) for k, v in self._body.items() if k not in self._files}
        if not self._is_form:
            return arguments | {"content": json.dumps(fields, separators=(",", ":")).encode()}
        return arguments | {
            "data": {key: _text(value) for key, value in fields.items()},
            "files": [
                (key, upload)
                for key, name in self._files.items()
                for upload in (subject.uploads(name) if subject else ())
            ],
        }

    def _filled_url(self, values: Values) -> str:
        if not (link := PLACEHOLDER.fullmatch(self._url)):
            return _fill(self._url, values, _in_url)
        try:
            url = urljoin(self._address, _text(values[link[1] or link[2]]))
            if _origin(url) == _origin(self._address):
                return url
        except (ValueError, httpx2.InvalidURL):
            url = ""
        raise _unusable(
            f"The screener gave a link to {redaction.hide_in_url(url) or 'nowhere'}. A link to "
            "another host is not followed, since it would carry the keys there."
        )


def url_of(step: Step, address: str) -> str:
    """A query in the address stays at the end."""
    url, start = step.url, f"{{{ADDRESS}}}"
    if url == start:
        return address
    url = redaction.with_variables(url)
    if not url.startswith(start):
        return url
    (base, _, query), (path, _, more) = address.partition("?"), url[len(start) :].partition("?")
    fields = "&".join(filter(None, (query, more)))
    return (base.rstrip("/") + path if path else base) + (fields and f"?{fields}")


def _filled(value: Any, whole: Values, each: list[Values]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, whole, each) for key, item in value.items()}
    if isinstance(value, list):
        if len(value) == 1 and len(each) > 1 and names_outside_lists(value[0]) & OF_ONE_RESUME:
            return [_filled(value[0], whole, [one]) for one in each]
        return [_filled(item, whole, each) for item in value]
    if not isinstance(value, str):
        return value
    if (alone := PLACEHOLDER.fullmatch(value)) and (name := alone[1] or alone[2]) in whole:
        return whole[name]
    return _fill(value, each[0], _text)


def _fill(template: str, values: Values, write: Callable[[Any], str]) -> str:
    """In one pass, so that a "{job}" inside a resume stays as it is."""

    def value_of(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return write(values[name]) if name in values else found[0]

    return PLACEHOLDER.sub(value_of, template)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _in_url(value: Any) -> str:
    # Dots alone would lead up the path, and a clean-up step would delete what is there.
    if not (text := _text(value)).strip("."):
        raise _unusable(f"The screener gave {text!r}, which cannot be part of a URL.")
    return quote(text, safe="", errors="replace")


def _in_header(value: Any) -> str:
    if not ((text := _text(value)).isascii() and text.isprintable()):
        raise _unusable("The screener gave a value that no header can hold.")
    return text.strip()


def _origin(url: str) -> tuple[str, str, int | None]:
    parts = httpx2.URL(url)
    return parts.scheme, parts.host, parts.port


def _unusable(problem: str) -> statuses.FailedCallError:
    return statuses.FailedCallError(Reply(problem, "failed", unbilled=True))
