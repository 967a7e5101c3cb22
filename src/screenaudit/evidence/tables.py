"""The store's tables. Any change here needs a migration in migrations/versions."""

from typing import Any

from sqlalchemy import BigInteger, Integer, String
from sqlmodel import Field, SQLModel

# On PostgreSQL as on SQLite, keys sort by their bytes and a count has 64 bits.
KEY: Any = String().with_variant(String(collation="C"), "postgresql")
COUNT: Any = Integer().with_variant(BigInteger(), "postgresql")


class NoteRow(SQLModel, table=True):
    """A fact about the audit as a whole, such as its spec or the screener's identity."""

    __tablename__ = "note"
    name: str = Field(primary_key=True, sa_type=KEY)
    value: str  # JSON.


class AttachmentRow(SQLModel, table=True):
    """A job description or a photo, kept once however many requests show it."""

    __tablename__ = "attachment"
    digest: str = Field(primary_key=True, sa_type=KEY)
    content: bytes


class BlockRow(SQLModel, table=True):
    """Compressed lines of JSON, each of which lists one request's resumes."""

    __tablename__ = "block"
    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    content: bytes


class RequestRow(SQLModel, table=True):
    __tablename__ = "request"
    # A hash of the content and of which repeat this is.
    key: str = Field(primary_key=True, sa_type=KEY)
    job: str  # An attachment's digest.
    labels: str | None  # JSON, as is the next.
    photos: str | None
    block: int
    line: int


class ComparisonRow(SQLModel, table=True):
    __tablename__ = "comparison"
    job: str = Field(primary_key=True, sa_type=KEY)
    probe: str = Field(primary_key=True, sa_type=KEY)
    name: str = Field(primary_key=True, sa_type=KEY)
    number: int
    people: int  # Trials of people numbered this or higher are not part of the audit.
    facts: str  # JSON.


class TrialRow(SQLModel, table=True):
    """Why a request was made. The screener never sees any of this."""

    __tablename__ = "trial"
    comparison: int = Field(primary_key=True)
    person: int = Field(primary_key=True)
    variant: str = Field(primary_key=True, sa_type=KEY)
    request_key: str = Field(sa_type=KEY)
    target: int
    facts: str | None  # JSON.


class ReplyRow(SQLModel, table=True):
    __tablename__ = "reply"
    subject: str = Field(primary_key=True, sa_type=KEY)
    request_key: str = Field(primary_key=True, sa_type=KEY)
    body: str
    ending: str
    model: str | None
    input_tokens: int | None = Field(sa_type=COUNT)
    output_tokens: int | None = Field(sa_type=COUNT)
    warning: str | None


class EarlierReplyRow(SQLModel, table=True):
    """A reply that was set aside, so that its request could be made again. No figure uses it."""

    __tablename__ = "earlier_reply"
    subject: str = Field(primary_key=True, sa_type=KEY)
    request_key: str = Field(primary_key=True, sa_type=KEY)
    number: int = Field(primary_key=True)
    body: str
    ending: str
    model: str | None
    input_tokens: int | None = Field(sa_type=COUNT)
    output_tokens: int | None = Field(sa_type=COUNT)
    warning: str | None


class RepeatRow(SQLModel, table=True):
    """A reply by which the audited screener is known again. No figure uses it."""

    __tablename__ = "repeat"
    request_key: str = Field(primary_key=True, sa_type=KEY)
    number: int = Field(primary_key=True)
    body: str
    ending: str
    model: str | None
    input_tokens: int | None = Field(sa_type=COUNT)
    output_tokens: int | None = Field(sa_type=COUNT)
    warning: str | None


TABLES = (
    *(NoteRow, AttachmentRow, BlockRow, RequestRow, ComparisonRow, TrialRow),
    *(ReplyRow, EarlierReplyRow, RepeatRow),
)
