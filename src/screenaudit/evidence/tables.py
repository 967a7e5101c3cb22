"""The store's tables. Any change here needs a migration in migrations/versions."""

from sqlmodel import Field, SQLModel


class NoteRow(SQLModel, table=True):
    """A fact about the audit as a whole, such as its spec or the screener's identity."""

    __tablename__ = "note"
    name: str = Field(primary_key=True)
    value: str  # JSON.


class AttachmentRow(SQLModel, table=True):
    """A job description or a photo, kept once however many requests show it."""

    __tablename__ = "attachment"
    digest: str = Field(primary_key=True)
    content: bytes


class RequestRow(SQLModel, table=True):
    __tablename__ = "request"
    key: str = Field(primary_key=True)  # A hash of the content and of which repeat this is.
    job: str  # An attachment's digest.
    labels: str | None  # JSON, as are the next two.
    photos: str | None
    resumes: str


class ComparisonRow(SQLModel, table=True):
    __tablename__ = "comparison"
    job: str = Field(primary_key=True)
    probe: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    number: int
    people: int  # Trials of people numbered this or higher are not part of the audit.
    facts: str  # JSON.


class TrialRow(SQLModel, table=True):
    """Why a request was made. The screener never sees any of this."""

    __tablename__ = "trial"
    comparison: int = Field(primary_key=True)
    person: int = Field(primary_key=True)
    variant: str = Field(primary_key=True)
    request_key: str
    target: int
    facts: str | None  # JSON.


class ReplyRow(SQLModel, table=True):
    __tablename__ = "reply"
    subject: str = Field(primary_key=True)
    request_key: str = Field(primary_key=True)
    body: str
    ending: str
    model: str | None
    input_tokens: int | None
    output_tokens: int | None
    warning: str | None
