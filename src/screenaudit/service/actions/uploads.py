"""Exports, resumes and bundles. Their content is kept in one file, and nowhere else."""

import hashlib
import re
import shutil
from pathlib import Path
from typing import BinaryIO

from sqlmodel import func, or_, select

from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import is_own, log, newest, own, paged, require, viewed
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, Paging, ReadingChoice
from screenaudit.service.refusals import Refusal, TooLarge
from screenaudit.service.settings import MEGABYTE
from screenaudit.service.storage.tables import JobRow, UploadRow
from screenaudit.service.views import Page, Reading, Upload
from screenaudit.service.work import while_waiting as quick

CHUNK = 2**20
MOST_POSTING = 10 * MEGABYTE
LONGEST_NAME = 60  # Letters, each of up to four bytes.


def allowed_bytes(actor: Actor) -> int:
    require(actor, "auditor")
    return actor.service.settings.upload_bytes


def add_upload(actor: Actor, name: str | None, content: BinaryIO) -> Upload:
    most, settings = allowed_bytes(actor), actor.service.settings
    upload = UploadRow(
        organisation_id=actor.organisation.id,
        name=_harmless(name or ""),
        size=0,
        sha256="",
        created_by=actor.email,
    )
    folder = settings.upload_folder(upload.id)
    folder.mkdir(parents=True)
    try:
        upload.size, upload.sha256 = save_file(content, folder / upload.name, most)
        with actor.service.database.session() as session:
            kept = session.exec(select(func.sum(UploadRow.size)).where(is_own(actor, UploadRow)))
            if (kept.one() or 0) + upload.size > settings.storage_bytes:
                raise TooLarge(
                    f"Your uploads would exceed {settings.storage_bytes / MEGABYTE:,g} MB, which "
                    "is the limit. Delete some that you no longer need."
                )
            session.add(upload)
            log(session, actor, "uploaded a file", upload.id, upload.name)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return viewed(Upload, upload)


def list_uploads(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[Upload]:
    require(actor, "auditor")
    query = newest(UploadRow, is_own(actor, UploadRow))
    with actor.service.database.session() as session:
        return paged(session, query, paging, lambda row: viewed(Upload, row))


def get_upload(actor: Actor, upload_id: str) -> Upload:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        return viewed(Upload, own(session, actor, UploadRow, upload_id, "upload"))


def read_upload(actor: Actor, upload_id: str, choice: ReadingChoice) -> Reading:
    """The guessed columns and labels, with the corrections so far. Nothing is stored."""
    path = path_of(actor, upload_id)
    join = None if choice.join_upload_id is None else path_of(actor, choice.join_upload_id)
    if join == path:
        raise Refusal("The second file is the export itself. Choose another, or none.")
    return actor.service.workers.ask(quick.read_export, path, choice.layout, join)


def read_posting(actor: Actor, name: str | None, content: BinaryIO) -> str:
    """The text of a job posting's file. Nothing is stored."""
    require(actor, "auditor")
    if len(read := content.read(MOST_POSTING + 1)) > MOST_POSTING:
        raise TooLarge(f"A posting may have up to {MOST_POSTING // MEGABYTE} MB. Paste its text.")
    return actor.service.workers.ask(quick.posting_text, read, _harmless(name or ""))


def path_of(actor: Actor, upload_id: str) -> Path:
    upload = get_upload(actor, upload_id)
    return actor.service.settings.upload_folder(upload.id) / upload.name


def delete_upload(actor: Actor, upload_id: str, *, audits: bool = False) -> None:
    """With `audits`, also those made from it, whose evidence holds its decisions as counts."""
    require(actor, "admin" if audits else "auditor")
    with actor.service.database.erasing() as session:
        upload = own(session, actor, UploadRow, upload_id, "upload")
        uses = or_(JobRow.upload_id == upload.id, JobRow.join_upload_id == upload.id)
        made = session.exec(select(JobRow).where(uses)).all()
        for job in made:
            jobs.require_idle(job)
            if job.join_upload_id == upload.id:
                job.join_upload_id = None
        removed = jobs.remove(session, actor, made if audits else [])
        session.delete(upload)
        log(session, actor, "deleted an upload", upload.id, upload.name)
        # Before the commit: if the file cannot be removed, it must not be listed as gone.
        jobs.erase(actor.service.settings, removed)
        jobs.remove_folder(actor.service.settings.upload_folder(upload.id))


def too_large(most: int) -> TooLarge:
    return TooLarge(
        f"The file is over {most / MEGABYTE:,g} MB, which is the limit. Export only the columns "
        "that the audit needs, or compress it with gzip."
    )


def save_file(content: BinaryIO, path: Path, most: int) -> tuple[int, str]:
    size, digest = 0, hashlib.sha256()
    with path.open("wb") as file:
        while chunk := content.read(CHUNK):
            if (size := size + len(chunk)) > most:
                raise too_large(most)
            digest.update(chunk)
            file.write(chunk)
    if not size:
        raise Refusal("The file is empty. Choose another.")
    return size, digest.hexdigest()


def _harmless(name: str) -> str:
    """Reports print the name, so the file keeps as much of it as cannot lead elsewhere."""
    last = re.split(r"[/\\]", name)[-1]
    return re.sub(r"[^\w .(),+-]", "_", last)[-LONGEST_NAME:].strip(" .") or "upload"
