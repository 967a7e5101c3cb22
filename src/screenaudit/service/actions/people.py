"""An organisation's users, and the log of what they did."""

from functools import cache

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, delete, or_, select

from screenaudit.service import credentials
from screenaudit.service.actions.access import (
    is_own,
    is_visible_audit,
    log,
    newest,
    own,
    paged,
    require,
    viewed,
)
from screenaudit.service.actions.accounts import require_session, set_password
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, NewUser, Paging, UserChange
from screenaudit.service.refusals import Conflict
from screenaudit.service.storage.tables import EventRow, JobRow, TokenRow, UserRow
from screenaudit.service.views import Event, Page, User


def list_users(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[User]:
    require(actor, "admin")
    query = select(UserRow).where(is_own(actor, UserRow)).order_by(UserRow.email)
    with actor.service.database.session() as session:
        return paged(session, query, paging, lambda row: viewed(User, row))


def get_user(actor: Actor, user_id: str) -> User:
    require(actor, "admin")
    with actor.service.database.session() as session:
        return viewed(User, own(session, actor, UserRow, user_id, "user"))


def add_user(actor: Actor, new: NewUser) -> User:
    require(actor, "admin")
    require_session(actor)
    with actor.service.database.session() as session:
        user = insert_user(session, actor.organisation.id, new)
        log(session, actor, "added a user", user.id, f"{user.email} ({user.role})")
        return viewed(User, user)


def change_user(actor: Actor, user_id: str, change: UserChange) -> User:
    require(actor, "admin")
    if change.password:
        require_session(actor)
    with actor.service.database.session() as session:
        user = own(session, actor, UserRow, user_id, "user")
        if user.id == actor.user_id:  # So an organisation always has an admin.
            raise Conflict("Another admin must change your account. You can change your password.")
        if change.role and change.role != user.role:
            user.role = change.role
            log(session, actor, "changed a role", user.id, f"{user.email} ({user.role})")
        if change.active is not None and change.active != user.active:
            user.active = change.active
            session.exec(delete(TokenRow).where(col(TokenRow.user_id) == user.id))
            verb = "enabled" if user.active else "disabled"
            log(session, actor, f"{verb} a user", user.id, user.email)
        if change.password:
            set_password(session, user, change.password)
            log(session, actor, "set a password", user.id, user.email)
        return viewed(User, user)


def list_events(actor: Actor, paging: Paging = FIRST_PAGE, *, words: str = "") -> Page[Event]:
    """Each of `words` must be in who did it, in what they did or in the title of its job."""
    require(actor, "admin")
    visible = or_(is_own(actor, JobRow), is_visible_audit(actor))
    query = newest(EventRow, is_own(actor, EventRow))
    for word in words.split():
        titled = select(JobRow.id).where(
            visible, col(JobRow.title).icontains(word, autoescape=True)
        )
        texts = (EventRow.actor, EventRow.action, EventRow.detail)
        said = (col(text).icontains(word, autoescape=True) for text in texts)
        query = query.where(or_(col(EventRow.target).in_(titled), *said))
    with actor.service.database.session() as session:

        @cache
        def find_job(job_id: str | None) -> JobRow | None:
            return session.exec(select(JobRow).where(visible, JobRow.id == job_id)).first()

        def view(row: EventRow) -> Event:
            job = find_job(row.target)
            about = {"title": job and job.title, "kind": job and job.kind}
            return viewed(Event, row, at=row.created_at, **about)

        return paged(session, query, paging, view)


def insert_user(session: Session, organisation_id: str, new: NewUser) -> UserRow:
    user = UserRow(
        organisation_id=organisation_id,
        email=new.email,
        role=new.role,
        password_hash=credentials.hash_password(new.password),
    )
    session.add(user)
    try:
        session.flush()
    except IntegrityError:
        raise Conflict(f"{new.email} has an account already. Give another address.") from None
    return user
