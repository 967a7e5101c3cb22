"""Reading and writing one audit's evidence."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

from pydantic_core import from_json, to_json
from sqlalchemy import func
from sqlmodel import SQLModel, col, delete, select

from screenaudit.evidence.database import Database, open_file
from screenaudit.evidence.pointer import refuse_if_on_a_server
from screenaudit.evidence.server import Server
from screenaudit.evidence.tables import (
    TABLES,
    AttachmentRow,
    ComparisonRow,
    NoteRow,
    ReplyRow,
    RequestRow,
    TrialRow,
)
from screenaudit.exchange import Reply, Request

STORE_FILE = "evidence.sqlite"
KEYS_A_QUERY = 500
MOST_REPEATS = 64


class StoredComparison(NamedTuple):
    job: str
    probe: str
    name: str
    number: int
    people: int
    facts: Mapping[str, Any]


class StoredTrial(NamedTuple):
    comparison: int
    person: int
    variant: str
    request_key: str
    target: int
    facts: Mapping[str, Any] | None


def request_key(request: Request, repeat: int = 0) -> str:
    photos = [photo and content_digest(photo) for photo in request.photos]
    lengths = list(map(len, request.resumes))
    heading = f"{repeat}{_job_digest(request.job)}{request.labels}{photos}{lengths}"
    return content_digest("".join((heading, *request.resumes)).encode())


def repeat_of(key: str, request: Request) -> int:
    """Raises LookupError where the key is not this request's."""
    for repeat in range(MOST_REPEATS):
        if request_key(request, repeat) == key:
            return repeat
    raise LookupError(key)


class Store:
    """Every write is committed before it returns. Safe to use from several threads."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._read, self._write, self._delete = database.read, database.write, database.delete

    @classmethod
    @contextmanager
    def open(cls, folder: Path, *, database: str | None = None) -> Iterator[Self]:
        """The folder's store: a file in it, or with PostgreSQL's URL, a schema that it names."""
        file = folder / STORE_FILE
        if database is None:
            refuse_if_on_a_server(file)
            opening = open_file(file, file)
        else:
            server = Server(database)
            from screenaudit.evidence.postgres import open_schema

            opening = open_schema(server, file)
        with opening as opened:
            yield cls(opened)

    @classmethod
    @contextmanager
    def temporary(cls, copy_of: Path | None = None) -> Iterator[Self]:
        """An empty store, or a copy of the one in a folder, which is then left untouched."""
        with tempfile.TemporaryDirectory(prefix="screenaudit-") as folder:
            for name in (STORE_FILE, f"{STORE_FILE}-wal") if copy_of else ():
                if copy_of and (copy_of / name).exists():
                    shutil.copyfile(copy_of / name, Path(folder, name))
            with open_file(Path(folder, STORE_FILE), Path(copy_of or folder, STORE_FILE)) as opened:
                yield cls(opened)

    def save_in_folder(self) -> None:
        """Leave the evidence in the folder's file, so that no reader needs a server."""
        self._database.save_in_folder()

    def note(self, name: str) -> Any:
        rows = self._read(select(NoteRow.value).where(NoteRow.name == name))
        return json.loads(rows[0][0]) if rows else None

    def notes(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self.rows(NoteRow)}

    def set_note(self, name: str, value: object) -> None:
        self._write(NoteRow, [(name, json.dumps(value))], "REPLACE")

    def add_requests(self, requests: Mapping[str, Request]) -> None:
        jobs = {request.job for request in requests.values()}
        photos = {photo for request in requests.values() for photo in request.photos if photo}
        attachments = [*(job.encode() for job in jobs), *photos]
        self._write(AttachmentRow, [(content_digest(content), content) for content in attachments])
        rows = [
            (
                key,
                _job_digest(request.job),
                _json(request.labels),
                _json([photo and content_digest(photo) for photo in request.photos]),
                _json(request.resumes),
            )
            for key, request in requests.items()
        ]
        self._write(RequestRow, rows)

    def requests(self, keys: Sequence[str]) -> dict[str, Request]:
        attachment = cache(self.attachment)
        decoded = cache(lambda digest: attachment(digest).decode())
        found = {}
        for start in range(0, len(keys), KEYS_A_QUERY):
            wanted = col(RequestRow.key).in_(keys[start : start + KEYS_A_QUERY])
            for key, job, labels, photos, resumes in self._read(select(RequestRow).where(wanted)):
                shown = tuple(digest and attachment(digest) for digest in _listed(photos))
                found[key] = Request(decoded(job), _listed(resumes), _listed(labels), shown)
        return {key: found[key] for key in keys}

    def set_comparisons(self, comparisons: Iterable[StoredComparison]) -> None:
        self._write(ComparisonRow, [(*c[:-1], json.dumps(c.facts)) for c in comparisons], "REPLACE")

    def comparisons(self, job: str) -> list[StoredComparison]:
        query = select(ComparisonRow).where(ComparisonRow.job == job)
        rows = self._read(query.order_by(col(ComparisonRow.number)))
        return [StoredComparison._make((*row[:-1], json.loads(row[-1]))) for row in rows]

    def add_trials(self, trials: Iterable[StoredTrial]) -> None:
        self._write(TrialRow, [(*trial[:-1], _json(trial.facts)) for trial in trials])

    def trials(self, comparison: int, people: int) -> list[StoredTrial]:
        query = (
            select(TrialRow)
            .where(TrialRow.comparison == comparison, TrialRow.person < people)
            .order_by(col(TrialRow.person), col(TrialRow.variant))
        )
        return [
            StoredTrial(number, person, variant, key, target, facts and from_json(facts))
            for number, person, variant, key, target, facts in self._read(query)
        ]

    def add_replies(self, subject: str, replies: Iterable[tuple[str, Reply]]) -> None:
        rows = [(subject, key, *reply[:6]) for key, reply in replies]
        self._write(ReplyRow, rows, "REPLACE")

    def replies(self, subject: str) -> list[tuple[str, Reply, tuple[str, ...]]]:
        """Each reply with its request's key and labels."""
        query = (
            select(ReplyRow, RequestRow.labels)
            .join(RequestRow, col(RequestRow.key) == col(ReplyRow.request_key))
            .where(ReplyRow.subject == subject)
        )
        return [(row[1], Reply(*row[2:8]), _listed(row[8])) for row in self._read(query)]

    def reply_remarks(self, subject: str) -> list[tuple[str, str | None, str | None]]:
        """The request's key, the model and the warning of each reply that has either."""
        remarked = col(ReplyRow.model).is_not(None) | col(ReplyRow.warning).is_not(None)
        columns = select(ReplyRow.request_key, ReplyRow.model, ReplyRow.warning)
        return self._read(columns.where(ReplyRow.subject == subject, remarked))

    def forget_replies(self, subject: str, keys: Iterable[str]) -> None:
        for key in keys:
            chosen = (col(ReplyRow.subject) == subject) & (col(ReplyRow.request_key) == key)
            self._delete(delete(ReplyRow).where(chosen))

    def forget_subject(self, subject: str) -> None:
        self._delete(delete(ReplyRow).where(col(ReplyRow.subject) == subject))

    def clear(self) -> None:
        for table in reversed(TABLES):
            self._delete(delete(table))

    def attachment(self, digest: str) -> bytes:
        """Empty where no request showed it."""
        rows = self._read(select(AttachmentRow.content).where(AttachmentRow.digest == digest))
        return cast(bytes, rows[0][0]) if rows else b""

    def forget_trials(self) -> None:
        for table in (TrialRow, ComparisonRow):
            self._delete(delete(table))

    def rows(self, table: type[SQLModel]) -> Iterator[tuple[Any, ...]]:
        """A whole table, by key. Requests come as they were made, which packs them best."""
        return self._database.rows(table)

    def restore(self, table: type[SQLModel], rows: Sequence[Sequence[Any]]) -> None:
        self._write(table, rows)

    def count(self, table: type[SQLModel]) -> int:
        return cast(int, self._read(select(func.count()).select_from(table))[0][0])


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


@lru_cache(maxsize=8)
def _job_digest(job: str) -> str:
    return content_digest(job.encode())


def _json(value: object) -> str | None:
    return to_json(value).decode() if value else None  # Several times as fast as json.dumps.


def _listed(stored: str | None) -> tuple[Any, ...]:
    return tuple(from_json(stored)) if stored else ()
