"""Signing in and out, one's own password, and API tokens."""

import datetime
import math
from typing import Any

from sqlmodel import Session, col, delete, select, update

from screenaudit.service import credentials
from screenaudit.service.actions.access import find, log, newest, paged, require, viewed
from screenaudit.service.context import ROLES, Actor, Service
from screenaudit.service.inputs import FIRST_PAGE, NewToken, Paging, PasswordChange, SignIn
from screenaudit.service.refusals import Forbidden, NotSignedIn, Refusal, TooMany
from screenaudit.service.storage.tables import (
    AttemptRow,
    EventRow,
    OrganisationRow,
    TokenRow,
    UserRow,
    now,
)
from screenaudit.service.views import Me, Organisation, Page, Secret, Token

SESSION = datetime.timedelta(hours=12)
ENDED = "That session or token has expired or was revoked. Sign in again."
WINDOW = datetime.timedelta(minutes=15)
# Wrong passwords in a window. The first is low, and one stranger cannot lock an account with it.
FOR_ACCOUNT_FROM_ADDRESS, FOR_ACCOUNT, FROM_ADDRESS = 5, 25, 50


def sign_in(service: Service, given: SignIn, address: str | None) -> Secret:
    with service.database.session() as session:
        user = session.exec(select(UserRow).where(UserRow.email == given.email)).first()
    usable = user if user and user.active else None
    right = _is_right(service, given.email, given.password, usable, address)
    with service.database.session() as session:
        if user:
            right = right and _hold(session, user.id, UserRow.password_hash == user.password_hash)
            session.add(
                EventRow(
                    organisation_id=user.organisation_id,
                    actor=user.email,
                    action="signed in" if right else "failed to sign in",
                    address=address,
                )
            )
        if user and right:
            session.exec(delete(TokenRow).where(col(TokenRow.expires_at) < now()))
            return _issue(
                session, user.id, "Session", ROLES[-1], SESSION, is_session=True
            ).model_copy(update={"role": user.role})
    raise NotSignedIn("The email address or the password is wrong. An admin can set a new one.")


def identify(service: Service, secret: str | None, address: str | None) -> Actor:
    if not secret:
        raise NotSignedIn("Sign in first. The API takes the header Authorization: Bearer TOKEN.")
    query = (
        select(TokenRow, UserRow, OrganisationRow)
        .join(UserRow, col(UserRow.id) == TokenRow.user_id)
        .join(OrganisationRow, col(OrganisationRow.id) == UserRow.organisation_id)
        .where(TokenRow.secret_hash == credentials.digest(secret))
        .where(TokenRow.expires_at > now(), UserRow.active)
    )
    with service.database.session() as session:
        found = session.exec(query).first()
    if not found:
        raise NotSignedIn(ENDED)
    token, user, organisation = found
    return Actor(
        service=service,
        user_id=user.id,
        email=user.email,
        role=next(role for role in ROLES if role in (user.role, token.role)),
        organisation=viewed(Organisation, organisation),
        token_id=token.id,
        is_session=token.is_session,
        address=address,
    )


def sign_out(actor: Actor) -> None:
    with actor.service.database.session() as session:
        session.exec(delete(TokenRow).where(col(TokenRow.id) == actor.token_id))
        log(session, actor, "signed out", None)


def me(actor: Actor) -> Me:
    return Me(id=actor.user_id, email=actor.email, role=actor.role, organisation=actor.organisation)


def change_password(actor: Actor, change: PasswordChange) -> None:
    """It ends every other session and token, since whoever knew the old one could have made any."""
    require_session(actor)
    with actor.service.database.session() as session:
        user = session.get_one(UserRow, actor.user_id)
    if not _is_right(actor.service, actor.email, change.current, user, actor.address):
        raise Refusal("The current password is wrong.")
    if credentials.are_same(change.new, change.current):
        raise Refusal("The new password is the same as the current one. Choose another.")
    new_hash = credentials.hash_password(change.new)  # Slow, so before the account is locked.
    with actor.service.database.session() as session:
        _hold_session(session, actor)
        _set_hash(session, user, new_hash, keep=actor.token_id)
        log(session, actor, "changed their password", user.id)


def create_token(actor: Actor, new: NewToken) -> Secret:
    require_session(actor)
    role = new.role or actor.role
    require(actor, role)
    with actor.service.database.session() as session:
        _hold_session(session, actor)
        token = _issue(session, actor.user_id, new.name, role, datetime.timedelta(days=new.days))
        log(session, actor, "made a token", token.id, f"{new.name} ({role})")
        return token


def list_tokens(actor: Actor, paging: Paging = FIRST_PAGE) -> Page[Token]:
    query = newest(TokenRow, TokenRow.user_id == actor.user_id, ~col(TokenRow.is_session))
    with actor.service.database.session() as session:
        return paged(
            session, query, paging, lambda row: viewed(Token, row, expired=row.expires_at <= now())
        )


def revoke_token(actor: Actor, token_id: str) -> None:
    require_session(actor)
    with actor.service.database.session() as session:
        token = find(session, TokenRow, token_id, "token", TokenRow.user_id == actor.user_id)
        session.delete(token)
        log(session, actor, "revoked a token", token.id, token.name)


def require_session(actor: Actor) -> None:
    """Otherwise a leaked token could outlive its expiry and its revocation."""
    if not actor.is_session:
        raise Forbidden("An API token cannot manage passwords or tokens. Sign in with a password.")


def set_password(session: Session, user: UserRow, password: str) -> None:
    _set_hash(session, user, credentials.hash_password(password))


def _set_hash(session: Session, user: UserRow, password_hash: str, *, keep: str = "") -> None:
    user.password_hash = password_hash
    session.add(user)
    session.flush()  # It waits for whoever holds the account, so their token is deleted too.
    session.exec(delete(TokenRow).where(col(TokenRow.user_id) == user.id, col(TokenRow.id) != keep))
    attempts = col(AttemptRow.email_hash) == credentials.digest(user.email)
    session.exec(delete(AttemptRow).where(attempts))


def _hold(session: Session, user_id: str, *conditions: Any) -> bool:
    """Lock an active account until the commit, so that a new password ends what is issued now."""
    account = update(UserRow).where(col(UserRow.id) == user_id, col(UserRow.active), *conditions)
    return bool(session.exec(account.values(active=True)).rowcount)


def _hold_session(session: Session, actor: Actor) -> None:
    if not _hold(session, actor.user_id) or session.get(TokenRow, actor.token_id) is None:
        raise NotSignedIn(ENDED)


def _issue(
    session: Session,
    user_id: str,
    name: str,
    role: str,
    lasts: datetime.timedelta,
    *,
    is_session: bool = False,
) -> Secret:
    secret = credentials.new_secret()
    token = TokenRow(
        user_id=user_id,
        secret_hash=credentials.digest(secret),
        name=name,
        role=role,
        is_session=is_session,
        expires_at=now() + lasts,
    )
    session.add(token)
    return viewed(Secret, token, secret=secret)


def _is_right(
    service: Service, email: str, password: str, user: UserRow | None, address: str | None
) -> bool:
    """The attempt is counted before it is checked, so that parallel guesses gain nothing."""
    attempt = AttemptRow(email_hash=credentials.digest(email), address=address or "")
    with service.database.session() as session:
        session.exec(delete(AttemptRow).where(col(AttemptRow.created_at) < now() - WINDOW))
        session.add(attempt)
    with service.database.session() as session:
        wait = _wait(session, attempt)
    stored = user.password_hash if user else None
    right = not wait and credentials.password_matches(password, stored)
    if wait or right:
        with service.database.session() as session:
            session.exec(delete(AttemptRow).where(col(AttemptRow.id) == attempt.id))
    if wait:
        minutes = math.ceil(wait / 60)
        raise TooMany(f"Too many wrong passwords. Try again in {minutes} min.", retry_after=wait)
    return right


def _wait(session: Session, attempt: AttemptRow) -> int:
    """Seconds until this attempt would be allowed."""
    account = col(AttemptRow.email_hash) == attempt.email_hash
    address = col(AttemptRow.address) == attempt.address
    limits = (
        (account & address, FOR_ACCOUNT_FROM_ADDRESS),
        (account, FOR_ACCOUNT),
        (address, FROM_ADDRESS),
    )
    beyond = [
        session.exec(newest(AttemptRow, alike).offset(most)).first() for alike, most in limits
    ]
    ends = [(row.created_at + WINDOW - now()).total_seconds() for row in beyond if row]
    return max(1, math.ceil(max(ends))) if ends else 0
