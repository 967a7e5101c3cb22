"""What actions return: the API's replies, and all that the pages can show."""

import datetime
from pathlib import Path
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

from pydantic import Field

from screenaudit.exchange import Kind
from screenaudit.report.remarks.model import Words
from screenaudit.results.base import Frozen
from screenaudit.results.model import Finding, Measure, Shown, Verdict
from screenaudit.results.recorded import RowLine
from screenaudit.service.inputs import Role

Item = TypeVar("Item")
State = Literal["queued", "running", "waiting", "cancelling", "cancelled", "failed", "done"]
ACTIVE: tuple[State, ...] = ("queued", "running", "cancelling")
STATES: dict[str, str] = {state: state for state in get_args(State)} | {  # In words.
    "waiting": "waiting for scores",
    "cancelling": "being canceled",
    "cancelled": "canceled",
    "done": "finished",
}


class Page(Frozen, Generic[Item]):
    items: list[Item]
    total: int
    limit: int
    offset: int


class Problem(Frozen):
    code: str
    message: str
    fields: dict[str, str] = Field(default_factory=dict, description="What is wrong with each.")


class Download(NamedTuple):
    path: Path
    name: str
    media_type: str
    content: bytes | None = None  # In place of the file's, where it was made for this reader.

    @property
    def is_document(self) -> bool:
        return self.path.suffix in (".pdf", ".html")


class Organisation(Frozen):
    id: str
    name: str
    regulator: bool


class User(Frozen):
    id: str
    email: str
    role: Role
    active: bool


class Me(Frozen):
    id: str
    email: str
    role: Role = Field(description="The lower of the user's and the token's.")
    organisation: Organisation


class Token(Frozen):
    id: str
    name: str
    role: Role
    created_at: datetime.datetime
    expires_at: datetime.datetime
    expired: bool = False


class Secret(Token):
    secret: str = Field(repr=False, description="Shown this once. Send it as a bearer token.")


class Event(Frozen):
    at: datetime.datetime
    actor: str
    action: str
    target: str | None
    title: str | None = Field(description="Of the target, where that is a job you can open.")
    kind: str | None = Field(description="Of that job.")
    detail: str
    address: str | None


class Screener(Frozen):
    id: str
    name: str
    description: str
    kind: Kind
    release: int = Field(description="From 1. It grows each time that the operator registers it.")
    retired: bool


class Choice(Frozen):
    name: str
    title: str
    kinds: list[Kind] = Field(default_factory=list, description="Those that it can go with.")
    default_for: list[Kind] = Field(default_factory=list)


class Choices(Frozen):
    occupations: list[Choice]
    locations: list[Choice]
    probes: list[Choice]
    baselines: list[Choice]


class Upload(Frozen):
    id: str
    name: str
    size: int
    sha256: str
    created_by: str
    created_at: datetime.datetime


class Label(Frozen):
    label: str
    meaning: str | None = Field(description="Null where you must say, in `layout.labels`.")
    rows: int
    by_user: bool = False


class LabelColumn(Frozen):
    field: str
    header: str
    meanings: list[str]
    labels: list[Label]


class Reading(Frozen):
    """How an export would be read."""

    problem: str | None = Field(description="What to correct first. Null when it can be audited.")
    to_confirm: list[str] = Field(
        default_factory=list, description="Keys of `layout` whose guess `problem` asks about."
    )
    sheets: list[str] = Field(default_factory=list, description="Of a workbook.")
    about_join: bool = Field(default=False, description="Whether the files cannot be matched yet.")
    join_sheets: list[str] = Field(default_factory=list)
    headers: list[str] = Field(default_factory=list)
    rows: int | None = None
    columns: dict[str, str] = Field(default_factory=dict, description="The header of each field.")
    labels: list[LabelColumn] = Field(default_factory=list)
    accounting: list[RowLine] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)


class PostingAsRead(Frozen):
    title: str
    occupation: str
    must_haves: list[str]
    preferences: list[str]


class Plan(Frozen):
    """The first stage, which is the whole audit unless `most_calls` exceeds `calls`."""

    screener: str
    occupations: list[str]
    location: str
    postings: list[PostingAsRead] = Field(description="Empty where the postings are built in.")
    probes: list[str]
    baselines: str
    left_out: list[str] = Field(description="Why the scope is limited. Empty for full scope.")
    own_resumes: int = Field(description="How many of your own resumes would be sent.")
    skipped_resumes: dict[str, str] = Field(description="Why each other file would not.")
    people: int
    calls: int
    most_calls: int
    input_tokens: int
    most_output_tokens: int
    cost: float | None = Field(description="Dollars at most. Null where no price is known.")
    most_cost: float | None
    spending_cap: float | None
    voice_calls: int = Field(description="To the model that speaks for interviewees.")
    voice_cost: float | None
    detectable_sd: float | None = Field(description="Null where too few to flag any gap.")


class Progress(Frozen):
    step: str
    done: int = Field(default=0, description="Calls in this step, since it was last started.")
    expected: int = 0
    readings: tuple[str, ...] = Field(default=(), description="How the first replies were read.")
    silent_for: int = Field(default=0, description="Seconds since the last call was finished.")


class Job(Frozen):
    id: str
    title: str
    state: State
    progress: Progress | None
    error: str | None
    created_by: str
    created_at: datetime.datetime
    finished_at: datetime.datetime | None
    files: list[str]


class Outcome(Frozen):
    verdict: Verdict
    scope: Literal["full", "limited"]
    adverse_impact: bool | None
    date: datetime.date
    expires: datetime.date
    flagged: int = Field(description="Findings.")
    leading: Measure | None = Field(description="The figure that the report leads with.")
    headline: str | None = Field(description="That figure, in words.")
    left_out: list[str]
    warnings: list[str]
    evidence_sha256: str
    signed_with: str | None = Field(default=None, description="The bundle's key, by fingerprint.")

    @property
    def renews(self) -> bool:
        """A first look, or one that settled nothing, must not pass for a year's audit."""
        return self.scope == "full" and self.verdict != "inconclusive"


class Audit(Job):
    source: Literal["screener", "round", "records"]
    screener_id: str | None
    release: int | None = Field(description="Of that screener.")
    upload_id: str | None = Field(description="Null once the upload is deleted.")
    join_upload_id: str | None = Field(description="Likewise, for an export's second file.")
    spent: float | None = Field(description="Dollars, once it has ended. Null with no price.")
    changed_at: datetime.datetime | None = Field(
        description="When its screener was seen to differ."
    )
    expired: str | None = Field(description="How its screener is known to have changed since.")
    shared_by: str | None = Field(description="Its organization, where that is not yours.")
    outcome: Outcome | None


class NumberedFinding(Finding):
    number: int


class Version(Shown):
    variant: str


class MatchedSet(Frozen):
    """Every version of one invented person that one comparison sent, and how each fared."""

    job: str
    comparison: str
    person: int
    versions: list[Version]
    pair: tuple[str, ...] | None = Field(
        default=None, description="The two variants that differ only in what the finding names."
    )


class Share(Frozen):
    id: str
    regulator: Organisation
    with_remarks: bool
    created_by: str
    created_at: datetime.datetime


class SavedRemarks(Words):
    revision: int = Field(description="It grows with each change, from 0 where there was none.")
    changed_by: str | None
    changed_at: datetime.datetime | None
    finding_titles: dict[str, str] = Field(description="Of each finding in the report, by its key.")


class TrendPoint(Frozen):
    audit_id: str
    date: datetime.date
    measure: Measure | None = Field(description="Null where that audit did not measure it.")


class Replayed(Frozen):
    audit_id: str
    verdict: Literal["consistent", "different", "inconclusive"]
    reason: str


class SpotCheck(Job):
    outcome: Replayed | None


class Watch(Frozen):
    every_days: int
    calls: int
    next_at: datetime.datetime | None = Field(description="Null while it has no audit to replay.")


class Spending(Frozen):
    spent: float = Field(description="Dollars this month, with what running audits may spend.")
    monthly_limit: float | None


class History(Frozen):
    screener: Screener
    audits: Page[Audit]
    latest: Audit | None = Field(description="The newest that finished, of this release.")
    expires: datetime.date | None = Field(
        description="Of this release's newest settled audit with full scope."
    )
    expired: bool
    changed_at: datetime.datetime | None = Field(
        description="When a check found it changed, if that was after its newest audit."
    )
    watch: Watch | None
    checks: list[SpotCheck] = Field(description="The newest first.")
    trend: list[TrendPoint] = Field(
        description="One figure through the last audits of the same jobs, oldest first: the one "
        "that leads the newest flagged audit, or else the newest. Only a comparison tests a change."
    )


class OnAudits(Job):
    audit_ids: list[str]
    expired: list[str | None] = Field(description="That of each audit, in the same order.")


class Comparison(OnAudits):
    releases: bool
    conclusions: list[str]


class Overall(Frozen):
    verdict: Verdict = Field(description="That of the worst part.")
    scope: Literal["full", "limited"]
    adverse_impact: bool | None


class Engagement(OnAudits):
    outcome: Overall | None


class Check(Frozen):
    name: str
    state: Literal["ok", "failed", "not checked", "not redone"]
    note: str
    problems: list[str]
    more_problems: int = 0


class Verified(Frozen):
    verified: bool = Field(description="All that was checked was made again, and is the same.")
    intact: bool = Field(
        default=False,
        description="Not verified, and not failed: its signature and hashes hold, but only the "
        "release or libraries that made it can recompute it. `remarks` names them.",
    )
    checks: list[Check]
    remarks: list[str]
    signed_with: str | None = Field(default=None, description="The fingerprint of the key.")
    signer: str | None = Field(default=None, description="Who holds that key, if on this server.")
    expired: str | None = Field(default=None, description="Why, if the bundle says that it has.")
    # As the bundle states them, and only where it verified.
    title: str | None = None
    date: datetime.date | None = None
    verdict: Verdict | None = None
    scope: Literal["full", "limited"] | None = None


class Verification(Job):
    outcome: Verified | None


class SigningKey(Frozen):
    public_key: str = Field(description="In PEM form, as a .pub file holds it.")
    fingerprint: str
    is_own: bool = Field(description="False where the operator signs for every organization.")


class Health(Frozen):
    database: bool
    scheduler: bool
