"""The store's tables as lines of JSON, which is how a bundle holds them and how they are hashed."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field, JsonValue, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json
from sqlmodel import SQLModel
from typing_extensions import TypedDict

from screenaudit.evidence.archive import EARLIER_REPLIES, MalformedError
from screenaudit.evidence.recall import Recall
from screenaudit.evidence.store import Store, StoredRequest, content_digest, repeat_of
from screenaudit.evidence.tables import (
    AttachmentRow,
    ComparisonRow,
    EarlierReplyRow,
    ReplyRow,
    RequestRow,
    TrialRow,
)
from screenaudit.exchange import Ending

ROWS_AT_ONCE = 500
Count = Annotated[int, Field(ge=0, le=10_000_000)]
Tokens = Annotated[int, Field(ge=-(2**63), lt=2**63)]


class _Line(TypedDict):
    __pydantic_config__ = ConfigDict(strict=True, extra="forbid")  # type: ignore[misc]


class _Attachment(_Line):
    digest: str
    content: str  # Base 64.


class _Request(_Line):
    key: str
    job: str
    labels: list[str] | None
    photos: list[str | None] | None
    resumes: Annotated[list[str | int], Field(min_length=1)]  # A number recalls an earlier one.


class _Comparison(_Line):
    job: str
    probe: str
    name: str
    number: Count
    people: Count
    facts: dict[str, JsonValue]


class _Trial(_Line):
    comparison: Count
    person: Count
    variant: str
    request_key: str
    target: Count
    facts: dict[str, JsonValue] | None


class _Reply(_Line):
    subject: str
    request_key: str
    body: str
    ending: Ending
    model: str | None
    input_tokens: Tokens | None
    output_tokens: Tokens | None
    warning: str | None
    check: str  # A hash of the rest, so that a changed reply can be named.


class _EarlierReply(_Reply):
    number: Count


class _Table(NamedTuple):
    model: type[SQLModel]
    line: TypeAdapter[Any]
    nested: tuple[str, ...] = ()  # Columns that the store keeps as JSON text.


REQUESTS, REPLIES, ATTACHMENTS = "requests.jsonl", "replies.jsonl", "attachments.jsonl"
COMPARISONS, TRIALS = "comparisons.jsonl", "trials.jsonl"
TABLES = {
    ATTACHMENTS: _Table(AttachmentRow, TypeAdapter(_Attachment)),
    REQUESTS: _Table(RequestRow, TypeAdapter(_Request)),
    COMPARISONS: _Table(ComparisonRow, TypeAdapter(_Comparison), ("facts",)),
    TRIALS: _Table(TrialRow, TypeAdapter(_Trial), ("facts",)),
    REPLIES: _Table(ReplyRow, TypeAdapter(_Reply)),
    EARLIER_REPLIES: _Table(EarlierReplyRow, TypeAdapter(_EarlierReply)),
}
_OF_REPLIES = (REPLIES, EARLIER_REPLIES)


def write_lines(store: Store, name: str) -> Iterator[bytes]:
    columns, recall = _columns(name), Recall()
    for row in _values(store, name):
        line = dict(zip(columns, row, strict=True))
        if name == ATTACHMENTS:
            line["content"] = base64.b64encode(line["content"]).decode()
        elif name == REQUESTS:
            line["resumes"] = recall.shortened(line["resumes"])
        elif name in _OF_REPLIES:
            line["check"] = reply_check(row)
        yield to_json(line) + b"\n"


def read_lines(
    store: Store, name: str, lines: Iterable[bytes], altered: Callable[[str], None]
) -> None:
    """Fill a table. `altered` is told of each reply or attachment that its own hash disowns."""
    table, rows = TABLES[name], _rows(name, lines, altered)
    count = 0
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        if name == REQUESTS:
            store.restore_requests(list(map(StoredRequest._make, batch)))
        else:
            store.restore(table.model, batch)
        count += len(batch)
    if store.count(table.model) != count:
        raise MalformedError(f"{name} lists something twice")


def altered_requests(store: Store) -> Iterator[str]:
    """A request's key is a hash of its content, so trials and replies pin the text."""
    keys = (key for key, *_ in store.rows(RequestRow))
    while batch := list(islice(keys, ROWS_AT_ONCE)):
        for key, request in store.requests(batch).items():
            try:
                repeat_of(key, request)
            except LookupError:
                yield f"Request {key} is not the text that its key stands for."


def reply_check(row: Iterable[object]) -> str:
    return hashlib.sha256(json.dumps(list(row)).encode()).hexdigest()[:16]


def store_sha256(store: Store, notes: Mapping[str, object]) -> str:
    """The same whatever the order in which the replies came. Requests count through their keys."""
    digest = hashlib.sha256(json.dumps(notes, sort_keys=True).encode())
    # A table that came with a later format leaves the hash alone while it is empty.
    later = [EARLIER_REPLIES] if store.count(EarlierReplyRow) else []
    for name in (COMPARISONS, TRIALS, REPLIES, *later):
        digest.update(name.encode())
        rows = _values(store, name)
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            digest.update(json.dumps(batch, sort_keys=True).encode())
    return digest.hexdigest()


def _columns(name: str) -> list[str]:
    return list(StoredRequest._fields if name == REQUESTS else TABLES[name].model.model_fields)


def _values(store: Store, name: str) -> Iterator[list[Any]]:
    table = TABLES[name]
    nested = [_columns(name).index(column) for column in table.nested]
    for row in map(list, store.all_requests() if name == REQUESTS else store.rows(table.model)):
        for place in nested:
            row[place] = row[place] and from_json(row[place])
        yield row


def _rows(name: str, lines: Iterable[bytes], altered: Callable[[str], None]) -> Iterator[list[Any]]:
    table, columns, recall = TABLES[name], _columns(name), Recall()
    for number, text in enumerate(lines, 1):
        try:
            line = table.line.validate_json(text)
            if name == ATTACHMENTS:
                line["content"] = base64.b64decode(line["content"], validate=True)
            elif name == REQUESTS:
                line["resumes"] = recall.in_full(line["resumes"])
        except (ValidationError, ValueError):
            raise MalformedError(f"line {number:,} of {name} cannot be read") from None
        for column in table.nested:
            if line[column] is not None:
                line[column] = to_json(line[column]).decode()
        row = [line[column] for column in columns]
        if name in _OF_REPLIES and line["check"] != reply_check(row):
            altered(
                f"Line {number:,} of {name} was changed: the reply of {line['subject']} to "
                f"request {line['request_key']}."
            )
        elif name == ATTACHMENTS and line["digest"] != content_digest(line["content"]):
            altered(f"Line {number:,} of {name} was changed: attachment {line['digest']}.")
        yield row
