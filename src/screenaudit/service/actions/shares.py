"""Letting a regulator read an audit."""

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, select

from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import (
    find,
    log,
    log_for_regulator,
    newest,
    own_audit,
    paged,
    require,
    viewed,
)
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, NewShare, Paging
from screenaudit.service.refusals import Conflict
from screenaudit.service.storage.tables import JobRow, OrganisationRow, ShareRow
from screenaudit.service.views import Organisation, Page, Share


def list_regulators(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[Organisation]:
    require(actor, "admin")
    query = select(OrganisationRow).where(*_is_regulator(actor)).order_by(OrganisationRow.name)
    with actor.service.database.session() as session:
        return paged(session, query, paging, lambda row: viewed(Organisation, row))


def share_audit(actor: Actor, audit_id: str, new: NewShare) -> Share:
    require(actor, "admin")
    with actor.service.database.session() as session:
        audit = own_audit(session, actor, audit_id)
        jobs.require_done(audit)
        to = find(session, OrganisationRow, new.regulator_id, "regulator", *_is_regulator(actor))
        name, share = to.name, ShareRow(audit_id=audit.id, created_by=actor.email, **dict(new))
        session.add(share)
        try:
            session.flush()
        except IntegrityError:
            raise Conflict(f"The audit is shared with {name} already.") from None
        also = ", remarks included" if new.with_remarks else ""
        log(session, actor, "shared an audit", audit.id, f"with {name}{also}")
        log_for_regulator(session, actor, "shared an audit", share, audit.title)
        return _view(session, share)


def list_shares(actor: Actor, audit_id: str, paging: Paging = FIRST_PAGE) -> Page[Share]:
    with actor.service.database.session() as session:
        query = newest(ShareRow, ShareRow.audit_id == own_audit(session, actor, audit_id).id)
        return paged(session, query, paging, lambda row: _view(session, row))


def get_share(actor: Actor, audit_id: str, share_id: str) -> Share:
    require(actor, "admin")
    with actor.service.database.session() as session:
        audit = own_audit(session, actor, audit_id)
        return _view(
            session, find(session, ShareRow, share_id, "share", ShareRow.audit_id == audit.id)
        )


def revoke_share(actor: Actor, audit_id: str, share_id: str) -> None:
    """The regulator's comparisons with it go too. What it downloaded, it keeps."""
    require(actor, "admin")
    with actor.service.database.erasing() as session:
        audit = own_audit(session, actor, audit_id)
        share = find(session, ShareRow, share_id, "share", ShareRow.audit_id == audit.id)
        name = _view(session, share).regulator.name
        jobs.end_share(session, actor, audit, share)
        theirs = jobs.comparisons_of(session, audit, JobRow.organisation_id == share.regulator_id)
        log(session, actor, "revoked a share", audit.id, f"with {name}")
        jobs.erase(actor.service.settings, jobs.remove(session, actor, theirs))


def _is_regulator(actor: Actor) -> tuple[bool, bool]:
    return OrganisationRow.regulator, OrganisationRow.id != actor.organisation.id


def _view(session: Session, share: ShareRow) -> Share:
    regulator = session.get_one(OrganisationRow, share.regulator_id)
    return viewed(Share, share, regulator=viewed(Organisation, regulator))
