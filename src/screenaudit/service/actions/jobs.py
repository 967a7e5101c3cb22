"""What every kind of job has in common. Callers have checked the role."""

import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select, update

from screenaudit.errors import ScreenauditError
from screenaudit.results.numbers import counted
from screenaudit.service.actions.access import is_own, log, log_for_regulator, viewed
from screenaudit.service.context import Actor
from screenaudit.service.inputs import Input
from screenaudit.service.refusals import Conflict, NotFound, Refusal, TooMany
from screenaudit.service.settings import Settings
from screenaudit.service.storage.tables import ComparedRow, JobRow, ShareRow
from screenaudit.service.views import ACTIVE, STATES, Download, Job, State
from screenaudit.service.wording import reworded

MOST_ACTIVE = 50  # For one organisation.
LONGEST_KEY = 200
LOST = "The audit’s files are missing from the server. Ask its operator to restore them."
NOUNS = {
    "screener": "an audit",
    "round": "an audit",
    "records": "an audit",
    "comparison": "a comparison",
    "engagement": "an engagement",
    "verification": "a verification",
}
MEDIA_TYPES = {
    ".pdf": "application/pdf",
    ".html": "text/html",
    ".json": "application/json",
    ".csv": "text/csv",
    ".zip": "application/zip",
}
View = TypeVar("View", bound=Job)


def submit(
    actor: Actor,
    kind: str,
    request: Input,
    key: str | None,
    check: Callable[[], dict[str, Any]],
    also: Callable[[Session, JobRow], None] = lambda *_: None,
) -> JobRow:
    """`check` refuses the request or gives the job's other columns. A repeat skips it."""
    if key is not None and not (0 < len(key) <= LONGEST_KEY and key.isprintable()):
        raise Refusal(f"An idempotency key is a line of 1 to {LONGEST_KEY} characters.")
    database, stated = actor.service.database, request.model_dump_json()
    if earlier := _earlier(actor, key, request):
        return earlier
    job = JobRow(
        organisation_id=actor.organisation.id,
        kind=kind,
        created_by=actor.email,
        request=stated,
        idempotency_key=key,
        **check(),
    )
    try:
        with database.session() as session:
            require_room(session, actor)
            session.add(job)
            session.flush()
            also(session, job)
            log(session, actor, f"started {NOUNS[kind]}", job.id, job.title)
    except IntegrityError:
        if earlier := _earlier(actor, key, request):
            return earlier
        raise Conflict("Something that it needs was deleted just now. Try again.") from None
    actor.service.workers.dispatch()
    return job


def finished_titles(
    actor: Actor, audit_ids: Sequence[str], find: Callable[[Session, Actor, str], JobRow]
) -> list[str]:
    """Of the audits for a comparison or an engagement. `find` refuses one that is not allowed."""
    if len(set(audit_ids)) < len(audit_ids):
        raise Refusal("One audit was given twice. Give each once.")
    with actor.service.database.session() as session:
        audits = [find(session, actor, each) for each in audit_ids]
    for audit in audits:
        require_done(audit)
    return [audit.title for audit in audits]


def require_room(session: Session, actor: Actor) -> None:
    active = select(JobRow.id).where(is_own(actor, JobRow), col(JobRow.state).in_(ACTIVE))
    if len(session.exec(active).all()) >= MOST_ACTIVE:
        raise TooMany(
            f"Your organization has {MOST_ACTIVE} jobs queued or running, which is the limit. "
            "Wait for one, or cancel one."
        )


def move(session: Session, job: JobRow, states: Sequence[State], to: State, **more: Any) -> bool:
    """In one statement, since a worker may be changing the state too."""
    chosen = update(JobRow).where(col(JobRow.id) == job.id, col(JobRow.state).in_(states))
    moved = session.exec(chosen.values(state=to, **more)).rowcount
    session.refresh(job)
    return bool(moved)


def require_idle(job: JobRow) -> None:
    if job.state in ACTIVE:
        raise Conflict(f"“{job.title}” is {STATES[job.state]}. Wait for it, or cancel it first.")


def require_done(job: JobRow) -> None:
    if job.state != "done":
        raise Conflict(f"“{job.title}” has no results. Its state is “{STATES[job.state]}”.")


def comparisons_of(session: Session, audit: JobRow, *conditions: Any) -> Sequence[JobRow]:
    """With its engagements, which only its owner can have."""
    using = select(ComparedRow.comparison_id).where(ComparedRow.audit_id == audit.id)
    return session.exec(select(JobRow).where(col(JobRow.id).in_(using), *conditions)).all()


def end_share(session: Session, actor: Actor, audit: JobRow, share: ShareRow) -> None:
    """The regulator's log says so, since its comparisons are about to go."""
    lost = comparisons_of(session, audit, JobRow.organisation_id == share.regulator_id)
    also = f". That deleted {counted(len(lost), 'comparison')} of yours" if lost else ""
    log_for_regulator(session, actor, "withdrew an audit", share, audit.title + also)
    session.delete(share)
    session.flush()


def remove(session: Session, actor: Actor, chosen: Sequence[JobRow]) -> list[JobRow]:
    """Delete the rows, and the comparisons that repeat their figures. Returns all, for `erase`."""
    removed = []
    for job in chosen:
        for share in session.exec(select(ShareRow).where(ShareRow.audit_id == job.id)).all():
            end_share(session, actor, job, share)
        for each in (*comparisons_of(session, job), job):
            session.delete(each)
            session.flush()
            removed.append(each)
        if job.organisation_id == actor.organisation.id:
            log(session, actor, f"deleted {NOUNS[job.kind]}", job.id, job.title)
    return removed


def erase(settings: Settings, removed: Sequence[JobRow]) -> None:
    for job in removed:
        folder = settings.job_folder(job.id)
        if settings.database:
            from screenaudit.evidence.postgres import drop_store

            try:
                drop_store(folder, settings.database)
            except ScreenauditError as error:
                raise Conflict(reworded(error.message, settings)) from None
        remove_folder(folder)


def remove_folder(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)


def written(settings: Settings, job: JobRow, name: str) -> Download:
    """A file that the job wrote when it ran."""
    if not (file := download(settings, job, name)).path.exists():
        raise Conflict(LOST)
    return file


def download(settings: Settings, job: JobRow, name: str) -> Download:
    require_done(job)
    if name not in job.files.split():
        raise NotFound(f"There is no such file. The files are: {', '.join(job.files.split())}.")
    path = settings.job_folder(job.id) / name
    return Download(path, f"{path.stem}-{job.id[:8]}{path.suffix}", MEDIA_TYPES[path.suffix])


def job_view(view: type[View], job: JobRow, **more: Any) -> View:
    progress = json.loads(job.progress) if job.progress else None
    return viewed(view, job, progress=progress, files=job.files.split(), **more)


def _earlier(actor: Actor, key: str | None, request: Input) -> JobRow | None:
    if key is None:
        return None
    with actor.service.database.session() as session:
        query = select(JobRow).where(is_own(actor, JobRow), JobRow.idempotency_key == key)
        job = session.exec(query).first()
    if job and not _states(job, request):
        raise Conflict("That idempotency key was used for a different request. Give a new one.")
    return job


def _states(job: JobRow, request: Input) -> bool:
    """An earlier release stored its requests without the keys that came later."""
    try:
        return type(request).model_validate_json(job.request) == request
    except ValidationError:
        return False
