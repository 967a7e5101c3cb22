"""What only the operator can do, at the server. No route leads here."""

import math
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, select

from screenaudit.errors import InputError
from screenaudit.results.files import save
from screenaudit.service import credentials
from screenaudit.service.actions.accounts import set_password
from screenaudit.service.actions.people import insert_user
from screenaudit.service.inputs import Input, Name, NewUser
from screenaudit.service.settings import Settings
from screenaudit.service.storage.database import Database
from screenaudit.service.storage.tables import EventRow, OrganisationRow, ScreenerRow, UserRow
from screenaudit.service.wording import field_problems

OPERATOR = "the operator"
FIRST_ORGANISATION, FIRST_ADMIN = "My organisation", "admin@localhost"
EXAMPLE = "Example screener"
EXAMPLE_SPEC = """\
declaration = "This is a demonstration: the screener was written with a ZIP-code penalty."

[screener]
address = "python:screenaudit.reference_models.example:score"
"""
Given = TypeVar("Given", bound=Input)


class _Named(Input):
    name: Name
    description: str = ""


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    """At the current schema, with a data folder that only its owner can enter."""
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in (settings.job_folder("any"), settings.upload_folder("any")):
        folder.parent.mkdir(mode=0o700, exist_ok=True)
    with closing(Database(settings)) as database:
        database.migrate()
        yield database


def set_up(database: Database, settings: Settings) -> str | None:
    """In an empty database, make an organisation with an example. Returns its admin's password."""
    with database.session() as session:
        if session.exec(select(OrganisationRow)).first():
            return None
        password, organisation = (
            credentials.new_password(),
            OrganisationRow(name=FIRST_ORGANISATION),
        )
        session.add(organisation)
        session.flush()
        insert_user(
            session, organisation.id, NewUser(email=FIRST_ADMIN, role="admin", password=password)
        )
        example = ScreenerRow(
            organisation_id=organisation.id,
            name=EXAMPLE,
            description="Shipped with screenaudit, with a planted ZIP-code penalty.",
            kind="scorer",
            spec_file=str(save(settings.data / "example.toml", EXAMPLE_SPEC.encode())),
        )
        session.add(example)
    return password


def add_organisation(database: Database, name: str, admin: str, *, regulator: bool = False) -> str:
    """Returns the password of its first admin."""
    password = credentials.new_password()
    user = _checked(NewUser, email=admin, role="admin", password=password)
    organisation = OrganisationRow(name=_checked(_Named, name=name).name, regulator=regulator)
    with database.session() as session:
        session.add(organisation)
        try:
            session.flush()
        except IntegrityError:
            raise InputError(f"There is an organization called {name!r} already.") from None
        added = insert_user(session, organisation.id, user)
        _log(session, organisation.id, "added a user", added.id, f"{added.email} (admin)")
    return password


def reset_password(database: Database, email: str) -> str:
    """It also enables the account, and ends its sessions and tokens."""
    with database.session() as session:
        user = session.exec(select(UserRow).where(UserRow.email == email.strip().lower())).first()
        if not user:
            raise InputError(f"Nobody has the address {email!r}. `admin list` shows who is here.")
        user.active = True
        set_password(session, user, password := credentials.new_password())
        _log(session, user.organisation_id, "set a password", user.id, user.email)
    return password


def add_screener(
    database: Database, organisation: str, name: str, spec_file: Path, description: str = ""
) -> str:
    """Under a name in use, it is that screener's next release. Returns its ID."""
    from screenaudit.service.work.planning import registered_spec

    named = _checked(_Named, name=name, description=description)
    kind = registered_spec(spec_file).screener.kind
    file = os.fspath(spec_file.absolute())  # Not resolved: a link may be pointed elsewhere.
    with database.session() as session:
        owner = _organisation(session, organisation).id
        screener = _screener(session, owner, named.name) or ScreenerRow(
            organisation_id=owner, **dict(named), kind=kind, spec_file=file, release=0
        )
        screener.kind, screener.spec_file, screener.retired = kind, file, False
        screener.release += 1
        screener.description = description or screener.description
        session.add(screener)
        _log(
            session,
            owner,
            "registered a screener",
            screener.id,
            f"{screener.name}, release {screener.release}",
        )
    return screener.id


def retire_screener(database: Database, organisation: str, name: str) -> None:
    with database.session() as session:
        owner = _organisation(session, organisation)
        if not (screener := _screener(session, owner.id, name)):
            raise InputError(f"{owner.name} has no screener {name!r}. `admin list` shows them.")
        screener.retired = True
        _log(session, owner.id, "retired a screener", screener.id, screener.name)


def set_spending_limit(database: Database, organisation: str, dollars: float | None) -> None:
    """For each calendar month. None lifts it."""
    if dollars is not None and not 0 <= dollars < math.inf:
        raise InputError("A spending limit is a number of dollars, 0 or more.")
    with database.session() as session:
        owner = _organisation(session, organisation)
        owner.monthly_limit = dollars
        detail = "none" if dollars is None else f"${dollars:,.2f} a month"
        _log(session, owner.id, "set the spending limit", owner.id, detail)


def inventory(database: Database) -> Iterator[str]:
    with database.session() as session:
        users = session.exec(select(UserRow).order_by(UserRow.email)).all()
        screeners = session.exec(select(ScreenerRow).order_by(ScreenerRow.name)).all()
        organisations = session.exec(select(OrganisationRow).order_by(OrganisationRow.name)).all()
    for each in organisations:
        yield each.name + " (regulator)" * each.regulator
        if each.monthly_limit is not None:
            yield f"  limit    ${each.monthly_limit:,.2f} a month"
        for user in (u for u in users if u.organisation_id == each.id):
            yield f"  {user.role:<9}{user.email}" + " (disabled)" * (not user.active)
        for one in (s for s in screeners if s.organisation_id == each.id):
            yield f"  screener {one.name}: {one.spec_file}" + " (retired)" * one.retired


def _organisation(session: Session, name: str) -> OrganisationRow:
    if found := session.exec(select(OrganisationRow).where(OrganisationRow.name == name)).first():
        return found
    raise InputError(f"There is no organization {name!r}. `admin list` shows them.")


def _screener(session: Session, organisation_id: str, name: str) -> ScreenerRow | None:
    named = ScreenerRow.organisation_id == organisation_id, ScreenerRow.name == name
    return session.exec(select(ScreenerRow).where(*named)).first()


def _checked(model: type[Given], **keys: str) -> Given:
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        problems = field_problems(error.errors())
        raise InputError(" ".join(f"{key}: {text}." for key, text in problems.items())) from None


def _log(session: Session, organisation_id: str, action: str, target: str, detail: str) -> None:
    session.add(
        EventRow(
            organisation_id=organisation_id,
            actor=OPERATOR,
            action=action,
            target=target,
            detail=detail,
        )
    )
