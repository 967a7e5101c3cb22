"""Reading and writing one audit's evidence."""

import hashlib
import json
import shutil
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

from pydantic_core import from_json, to_json
from sqlalchemy import func
from sqlmodel import SQLModel, col, delete, select

from screenaudit.evidence.blocks import packed, unpacked
from screenaudit.evidence.database import Database, open_file
from screenaudit.evidence.pointer import refuse_if_on_a_server
from screenaudit.evidence.server import Server
from screenaudit.evidence.tables import (
    TABLES,
    AttachmentRow,
    BlockRow,
    ComparisonRow,
    EarlierReplyRow,
    NoteRow,
    RepeatRow,
    ReplyRow,
    RequestRow,
    TrialRow,
)
from screenaudit.exchange import Reply, Request

STORE_FILE = "evidence.sqlite"
KEYS_A_QUERY = 500
MOST_REPEATS = 64
BLOCKS_KEPT_OPEN = 8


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


class StoredRequest(NamedTuple):
    """The job and the photos are attachments' digests."""

    key: str
    job: str
    labels: Sequence[str] | None
    photos: Sequence[str | None] | None
    resumes: Sequence[str]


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
        self._numbering = threading.Lock()
        self._block = lru_cache(BLOCKS_KEPT_OPEN)(self._read_block)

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
        self.restore_requests(
            [
                StoredRequest(
                    key,
                    _job_digest(request.job),
                    request.labels,
                    [content_digest(photo) if photo else None for photo in request.photos],
                    request.resumes,
                )
                for key, request in requests.items()
            ]
        )

    def restore_requests(self, requests: Sequence[StoredRequest]) -> None:
        with self._numbering:
            keys = [request.key for request in requests]
            known = {key for (key,) in self._among(select(RequestRow.key), RequestRow.key, keys)}
            first = self.count(BlockRow)
            blocks: list[tuple[int, bytes]] = []
            rows: list[tuple[object, ...]] = []
            entries = ((new, to_json(new.resumes)) for new in requests if new.key not in known)
            for number, (owners, content) in enumerate(packed(entries), first):
                blocks.append((number, content))
                rows += [
                    (key, job, _json(labels), _json(photos), number, line)
                    for line, (key, job, labels, photos, _) in enumerate(owners)
                ]
            self._write(BlockRow, blocks)  # First, so that a crash leaves no request without text.
            self._write(RequestRow, rows)

    def requests(self, keys: Sequence[str]) -> dict[str, Request]:
        attachment = cache(self.attachment)
        decoded = cache(lambda digest: attachment(digest).decode())
        once = cache(str)  # Lists share most of their resumes, and one copy of each will do.
        rows = sorted(self._among(select(RequestRow), RequestRow.key, keys), key=lambda r: r[-2:])
        found = {}
        for key, job, labels, photos, resumes in map(self._with_resumes, rows):
            shown = tuple(attachment(digest) if digest else None for digest in photos or ())
            texts = tuple(map(once, resumes))
            found[key] = Request(decoded(job), texts, tuple(labels or ()), shown)
        return {key: found[key] for key in keys}

    def all_requests(self) -> Iterator[StoredRequest]:
        """As they were made."""
        return map(self._with_resumes, self.rows(RequestRow))

    def _with_resumes(self, row: Sequence[Any]) -> StoredRequest:
        key, job, labels, photos, block, line = row
        listed = (labels and from_json(labels), photos and from_json(photos))
        return StoredRequest(key, job, *listed, from_json(self._block(block)[line]))

    def _read_block(self, number: int) -> list[bytes]:
        return unpacked(self._read(select(BlockRow.content).where(BlockRow.number == number))[0][0])

    def _among(self, query: Any, column: Any, keys: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        for batch in _batches(keys):
            yield from self._read(query.where(col(column).in_(batch)))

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

    def trial_keys(self) -> set[str]:
        """The requests of the audit itself, as against those that followed it."""
        return {key for (key,) in self._read(select(TrialRow.request_key))}

    def add_replies(self, subject: str, replies: Iterable[tuple[str, Reply]]) -> None:
        rows = [(subject, key, *reply.stored) for key, reply in replies]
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

    def set_aside(self, subject: str, keys: Collection[str]) -> None:
        """Keep these requests' replies as earlier ones, which leaves the requests unanswered."""
        numbers = Counter({key: len(kept) for key, kept in self.earlier_replies(subject).items()})
        for batch in _batches(sorted(keys)):
            chosen = (col(ReplyRow.subject) == subject) & col(ReplyRow.request_key).in_(batch)
            rows = self._read(select(ReplyRow).where(chosen))
            self._write(EarlierReplyRow, [(*row[:2], numbers[row[1]], *row[2:]) for row in rows])
            self._delete(delete(ReplyRow).where(chosen))

    def earlier_replies(self, subject: str) -> dict[str, list[Reply]]:
        """By request, oldest first."""
        query = select(EarlierReplyRow).where(EarlierReplyRow.subject == subject)
        return _by_request(row[1:] for row in self._read(query))

    def forget_earlier_reply(self, subject: str, key: str, number: int) -> None:
        row = EarlierReplyRow
        chosen = col(row.subject) == subject, col(row.request_key) == key, col(row.number) == number
        self._delete(delete(row).where(*chosen))

    def add_repeats(self, replies: Iterable[tuple[str, Reply]]) -> None:
        numbers = Counter({key: len(kept) for key, kept in self.repeats().items()})
        rows = []
        for key, reply in replies:
            rows.append((key, numbers[key], *reply.stored))
            numbers[key] += 1
        self._write(RepeatRow, rows)

    def repeats(self) -> dict[str, list[Reply]]:
        """By request, oldest first."""
        return _by_request(self._read(select(RepeatRow)))

    def forget_subject(self, subject: str) -> None:
        for table in (ReplyRow, EarlierReplyRow):
            self._delete(delete(table).where(col(table.subject) == subject))

    def clear(self, *, but_notes: Collection[str] = ()) -> None:
        for table in reversed(TABLES):
            kept = [col(NoteRow.name).not_in(list(but_notes))] if table is NoteRow else []
            self._delete(delete(table).where(*kept))
        self._block.cache_clear()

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


def _batches(keys: Sequence[str]) -> Iterator[Sequence[str]]:
    return (keys[start : start + KEYS_A_QUERY] for start in range(0, len(keys), KEYS_A_QUERY))


def _by_request(rows: Iterable[tuple[Any, ...]]) -> dict[str, list[Reply]]:
    replies = defaultdict(list)
    for key, _, *fields in sorted(rows, key=lambda row: row[:2]):
        replies[key].append(Reply(*fields))
    return dict(replies)


def _json(value: object) -> str | None:
    return to_json(value).decode() if value else None  # Several times as fast as json.dumps.


def _listed(stored: str | None) -> tuple[Any, ...]:
    return tuple(from_json(stored)) if stored else ()
