"""The service's tables. Any change here needs a migration in migrations/versions."""

import datetime
import uuid
from typing import Any

from sqlalchemy import BigInteger, DateTime, Dialect, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


class Moment(TypeDecorator[datetime.datetime]):
    """Kept in UTC without a zone, which both databases then read alike."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return value and value.astimezone(datetime.UTC).replace(tzinfo=None)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return value and value.replace(tzinfo=datetime.UTC)


class Row(SQLModel, registry=registry()):  # Apart from the evidence store's tables.
    id: str = Field(default_factory=lambda: uuid.uuid4().hex, primary_key=True)
    created_at: datetime.datetime = Field(default_factory=now, sa_type=Moment)


class Owned(Row):
    organisation_id: str = Field(foreign_key="organisation.id", index=True)


class OrganisationRow(Row, table=True):
    __tablename__ = "organisation"
    name: str = Field(unique=True)
    regulator: bool = False
    monthly_limit: float | None = None  # Dollars.


class UserRow(Owned, table=True):
    __tablename__ = "account"
    email: str = Field(unique=True)
    role: str
    active: bool = True
    password_hash: str = Field(repr=False)


class TokenRow(Row, table=True):
    """An API token, or the session of someone who gave their password."""

    __tablename__ = "token"
    user_id: str = Field(foreign_key="account.id", index=True)
    secret_hash: str = Field(unique=True, repr=False)
    name: str
    role: str
    is_session: bool
    expires_at: datetime.datetime = Field(sa_type=Moment)


class AttemptRow(Row, table=True):
    """A password that was wrong, or is being checked."""

    __tablename__ = "attempt"
    email_hash: str = Field(index=True)  # People type their password into that box too.
    address: str = Field(index=True)


class EventRow(Owned, table=True):
    __tablename__ = "event"
    actor: str
    action: str
    target: str | None = None
    detail: str = ""
    address: str | None = None


class ScreenerRow(Owned, table=True):
    __tablename__ = "screener"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)
    name: str
    description: str
    kind: str
    spec_file: str  # Its address and secrets stay in that file and the environment.
    retired: bool = False
    release: int = 1


class UploadRow(Owned, table=True):
    __tablename__ = "upload"
    name: str
    size: int = Field(sa_type=BigInteger)
    sha256: str
    created_by: str


class JobRow(Owned, table=True):
    """An audit, a comparison, an engagement, a verification or a watched screener's check."""

    __tablename__ = "job"
    __table_args__ = (UniqueConstraint("organisation_id", "idempotency_key"),)
    kind: str  # screener, round, records, comparison, engagement, verification or check.
    title: str
    created_by: str
    request: str  # JSON, as are `progress` and `outcome`.
    idempotency_key: str | None = None
    screener_id: str | None = Field(default=None, foreign_key="screener.id", index=True)
    release: int | None = None  # Of that screener.
    upload_id: str | None = Field(default=None, foreign_key="upload.id", ondelete="SET NULL")
    join_upload_id: str | None = None  # The second file of an export.
    state: str = "queued"
    progress: str | None = None
    error: str | None = None
    outcome: str | None = None
    files: str = ""  # Names, between spaces.
    finished_at: datetime.datetime | None = Field(default=None, sa_type=Moment)
    # Of an audit: when a check found that its screener had changed.
    changed_at: datetime.datetime | None = Field(default=None, sa_type=Moment)


class WatchRow(Owned, table=True):
    __tablename__ = "watch"
    screener_id: str = Field(foreign_key="screener.id", unique=True)
    every_days: int
    calls: int
    next_at: datetime.datetime = Field(sa_type=Moment)


class SpendingRow(Owned, table=True):
    """What one run of a job cost, or until it ends, what it may. It outlives the job."""

    __tablename__ = "spending"
    job_id: str = Field(index=True)
    dollars: float


class ComparedRow(Row, table=True):
    """An audit whose figures a comparison or an engagement repeats."""

    __tablename__ = "compared"
    comparison_id: str = Field(foreign_key="job.id", ondelete="CASCADE")
    audit_id: str = Field(foreign_key="job.id", index=True)


class ShareRow(Row, table=True):
    __tablename__ = "share"
    __table_args__ = (UniqueConstraint("audit_id", "regulator_id"),)
    audit_id: str = Field(foreign_key="job.id", ondelete="CASCADE")
    regulator_id: str = Field(foreign_key="organisation.id", index=True)
    created_by: str
    with_remarks: bool = False


class RemarksRow(Row, table=True):
    """People's words about an audit or an engagement."""

    __tablename__ = "remarks"
    job_id: str = Field(foreign_key="job.id", ondelete="CASCADE", unique=True)
    content: str  # JSON.
    revision: int
    changed_by: str
    changed_at: datetime.datetime = Field(sa_type=Moment)
