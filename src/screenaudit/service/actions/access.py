"""The checks that every action makes, and the log that it keeps."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from screenaudit.service.context import Actor
from screenaudit.service.inputs import Paging, Role
from screenaudit.service.refusals import Forbidden, NotFound
from screenaudit.service.storage.tables import EventRow, JobRow, Owned, Row, ShareRow
from screenaudit.service.views import Page

AUDIT_KINDS = ("screener", "round", "records")
Found = TypeVar("Found", bound=Row)
Own = TypeVar("Own", bound=Owned)
View = TypeVar("View", bound=BaseModel)


def require(actor: Actor, role: Role) -> None:
    if not actor.can(role):
        raise Forbidden(
            f"This needs the {role} role, and yours is {actor.role}. Ask an admin of "
            f"{actor.organisation.name}."
        )


def find(session: Session, table: type[Found], row_id: str, what: str, *conditions: Any) -> Found:
    query = select(table).where(table.id == row_id, *conditions)
    if not (row_id.isascii() and row_id.isalnum()) or not (row := session.exec(query).first()):
        raise NotFound(f"There is no such {what}. Check its ID; it may have been removed.")
    return row


def own(
    session: Session, actor: Actor, table: type[Own], row_id: str, what: str, *conditions: Any
) -> Own:
    return find(session, table, row_id, what, is_own(actor, table), *conditions)


def is_own(actor: Actor, table: type[Owned]) -> ColumnElement[bool]:
    return col(table.organisation_id) == actor.organisation.id


def is_visible_audit(actor: Actor) -> ColumnElement[bool]:
    shared = select(ShareRow.audit_id).where(ShareRow.regulator_id == actor.organisation.id)
    return col(JobRow.kind).in_(AUDIT_KINDS) & or_(
        is_own(actor, JobRow), col(JobRow.id).in_(shared)
    )


def visible_audit(session: Session, actor: Actor, audit_id: str) -> JobRow:
    return find(session, JobRow, audit_id, "audit", is_visible_audit(actor))


def own_audit(session: Session, actor: Actor, audit_id: str) -> JobRow:
    audit = visible_audit(session, actor, audit_id)
    if audit.organisation_id != actor.organisation.id:
        raise Forbidden("This audit was shared with you to read. Only its owner can do that.")
    return audit


def log(session: Session, actor: Actor, action: str, target: str | None, detail: str = "") -> None:
    session.add(
        EventRow(
            organisation_id=actor.organisation.id,
            actor=actor.email,
            action=action,
            target=target,
            detail=detail,
            address=actor.address,
        )
    )


def log_for_owner(session: Session, actor: Actor, action: str, audit: JobRow, detail: str) -> None:
    """Tell an audit's owner what a regulator did with it."""
    if audit.organisation_id != actor.organisation.id:
        who = f"{actor.email} of {actor.organisation.name}"
        owner = audit.organisation_id
        session.add(
            EventRow(
                organisation_id=owner, actor=who, action=action, target=audit.id, detail=detail
            )
        )


def log_for_regulator(
    session: Session, actor: Actor, action: str, share: ShareRow, detail: str
) -> None:
    """Tell a regulator what an owner did with a share. It is not told which user did."""
    session.add(
        EventRow(
            organisation_id=share.regulator_id,
            actor=actor.organisation.name,
            action=action,
            target=share.audit_id,
            detail=detail,
        )
    )


def newest(table: type[Found], *conditions: Any) -> SelectOfScalar[Found]:
    return select(table).where(*conditions).order_by(col(table.created_at).desc(), table.id)


def paged(
    session: Session, query: SelectOfScalar[Found], paging: Paging, view: Callable[[Found], View]
) -> Page[View]:
    total = session.exec(select(func.count()).select_from(query.order_by(None).subquery())).one()
    rows = session.exec(query.offset(paging.offset).limit(paging.limit)).all()
    return Page(items=list(map(view, rows)), total=total, **dict(paging))


def viewed(view: type[View], row: Row, **more: Any) -> View:
    """A view takes only the columns that it names."""
    named = view.model_fields.keys() & type(row).model_fields.keys()
    return view.model_validate({name: getattr(row, name) for name in named} | more)
