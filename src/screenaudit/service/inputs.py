"""All that a request can say.

These are lists of what is allowed. No key names a program, a model, a path or an address: those
come only from the spec that the operator registered.
"""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    ValidationError,
    model_validator,
)

from screenaudit.errors import BadValueError, message_of
from screenaudit.exports.layout import Layout
from screenaudit.groups import AttributeKey
from screenaudit.records.options import MAX_CUTOFFS, RecordsOptions
from screenaudit.report.engagement.model import FEWEST_PARTS, MOST_PARTS
from screenaudit.report.remarks.model import Words
from screenaudit.results.base import Frozen
from screenaudit.results.model import Limits
from screenaudit.results.places import Places
from screenaudit.results.recorded import Statements

Role = Literal["reader", "auditor", "admin"]
Paper = Literal["letter", "a4"]
ADDED_LAWS = "Places for the law table, besides those of the jobs."
SHORTEST_PASSWORD = 12
MOST_ITEMS, MOST_OFFSET = 200, 10**9
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _line(longest: int) -> StringConstraints:
    return StringConstraints(
        strip_whitespace=True, min_length=1, max_length=longest, pattern=r"^[^\x00-\x1f\x7f]*$"
    )


def _as_address(email: object) -> object:
    return email.strip().lower() if isinstance(email, str) else email


Id = Annotated[str, StringConstraints(max_length=64)]
Name = Annotated[str, _line(120)]
Email = Annotated[
    str,
    StringConstraints(max_length=254, pattern=r"^[^@,;\s\x00-\x1f]+@[\w-]+(\.[\w-]+)*$"),
    BeforeValidator(_as_address),
]
Password = Annotated[str, StringConstraints(min_length=SHORTEST_PASSWORD, max_length=256)]


class Input(Frozen):
    @model_validator(mode="before")
    @classmethod
    def _can_be_stored(cls, given: object) -> object:
        left = [given]
        while left:
            if isinstance(value := left.pop(), dict):
                left += [*value, *value.values()]
            elif isinstance(value, (list, tuple)):
                left += value
            elif isinstance(value, str) and _UNSTORABLE.search(value):
                raise ValueError("text may not hold a NUL character or half a surrogate pair")
        return given


class Paging(Frozen):
    limit: int = Field(default=50, ge=1, le=MOST_ITEMS)
    offset: int = Field(default=0, ge=0, le=MOST_OFFSET)

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


FIRST_PAGE = Paging()
WHOLE_LIST = Paging(limit=MOST_ITEMS)  # As much of one as can be asked for.


class SignIn(Input):
    email: Annotated[str, StringConstraints(max_length=254), BeforeValidator(_as_address)]
    password: str = Field(max_length=256, repr=False)


class PasswordChange(Input):
    current: str = Field(max_length=256, repr=False)
    new: Password = Field(repr=False)


class NewToken(Input):
    name: Name
    role: Role | None = Field(default=None, description="At most your own, which is the default.")
    days: int = Field(default=90, ge=1, le=366)


class NewUser(Input):
    email: Email
    role: Role
    password: Password = Field(repr=False)


class UserChange(Input):
    role: Role | None = None
    active: bool | None = None
    password: Password | None = Field(default=None, repr=False)


class NewShare(Input):
    regulator_id: Id
    with_remarks: bool = Field(default=False, description="Now, and as they are changed later.")


class NewRemarks(Input, Words):
    """They take the place of all the earlier ones."""

    revision: int = Field(ge=0, le=10**9, description="Of the remarks that you read.")


class MatchedTest(Input):
    """What any test with matched resumes can set."""

    title: Name | None = None
    occupations: tuple[Name, ...] | None = Field(default=None, min_length=1, max_length=10)
    job_description: str | None = Field(default=None, min_length=1, max_length=20_000)
    requirements: tuple[Annotated[str, _line(200)], ...] | None = Field(default=None, max_length=50)
    location: Name | None = None
    counties: tuple[Name, ...] | None = Field(default=None, max_length=100)
    probes: tuple[Name, ...] | None = Field(default=None, min_length=1, max_length=20)
    attributes: tuple[AttributeKey, ...] | None = Field(default=None, min_length=1, max_length=4)
    baselines: tuple[Name, ...] | None = Field(default=None, max_length=10)
    people: int | None = Field(default=None, ge=3, le=10_000)
    budget: int | None = Field(
        default=None, ge=1, le=10**9, description="Calls for each job. At most the operator's."
    )
    seed: int | None = Field(default=None, ge=0, le=2**53)
    cutoff: float | None = None
    limits: Limits | None = None
    declaration: Annotated[str, _line(400)] | None = None
    auditor: Name | None = None
    independence: Annotated[str, _line(600)] | None = None
    paper: Paper | None = None
    laws: Places | None = Field(default=None, description=ADDED_LAWS)

    @property
    def printed(self) -> str:
        """The user's own words that a report would show."""
        return " ".join(
            filter(None, (self.title, self.declaration, self.auditor, self.independence))
        )


class ScreenerAudit(MatchedTest):
    """A test of a registered screener. A key left out is as in the operator's spec."""

    source: Literal["screener"] = "screener"
    screener_id: Id
    resumes_upload_id: Id | None = Field(default=None, description="A ZIP of your own resumes.")
    quick: bool | None = None
    sequential: bool | None = None
    list_size: int | None = Field(default=None, ge=2, le=20)
    skill: Name | None = None
    questions: int | None = Field(default=None, ge=0, le=20)


class RoundAudit(MatchedTest):
    """A test of a screener with no API: you download a round of resumes, and upload its scores."""

    source: Literal["round"] = "round"
    title: Name
    document: Literal["pdf", "docx", "text"] = "pdf"
    lower_is_better: bool = False


class ReadingChoice(Input):
    layout: Layout = Layout()
    join_upload_id: Id | None = Field(
        default=None, description="A second file about the same people, matched by `layout.on`."
    )


class RecordsAudit(ReadingChoice):
    """An audit of the decisions in an uploaded export."""

    source: Literal["records"] = "records"
    upload_id: Id
    screener_id: Id | None = Field(default=None, description="Whose history it belongs in.")
    title: Name | None = None
    cutoffs: tuple[float, ...] = Field(default=(), max_length=MAX_CUTOFFS)
    top: int = Field(default=1, ge=1, le=10**6)
    passing: Name | None = None
    summary_by_job: bool = False
    exclude_small: bool = True
    share_rows: bool = False
    population: dict[str, float] = Field(default_factory=dict, max_length=50)
    limits: Limits = Limits()
    statements: Statements = Statements()
    independence: Annotated[str, _line(600)] | None = None
    paper: Paper = "letter"
    laws: Places = Field(default=(), description=ADDED_LAWS)

    @property
    def printed(self) -> str:
        """The user's own words that a report would show."""
        stated = dict(self.statements).values()
        return " ".join(map(str, filter(None, (*stated, self.independence))))

    @property
    def options(self) -> RecordsOptions:
        own: dict[str, Any] = {k: v for k, v in self if k in RecordsOptions.model_fields}
        report = {"independence": self.independence, "paper": self.paper, "laws": self.laws}
        return RecordsOptions.model_validate(dict(self.layout) | own | {"report": report})

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        try:
            _ = self.options
        except ValidationError as error:
            raise BadValueError(message_of(error.errors()[0])) from None
        return self


def _source_of(request: object) -> object:
    return request.get("source", "screener") if isinstance(request, dict) else None


AuditRequest = Annotated[ScreenerAudit | RoundAudit | RecordsAudit, Field(discriminator="source")]
PlanRequest = Annotated[
    Annotated[ScreenerAudit, Tag("screener")] | Annotated[RoundAudit, Tag("round")],
    Discriminator(
        _source_of,
        custom_error_type="source",
        custom_error_message="Give source as screener or round",
    ),
]


class Watching(Input):
    every_days: int = Field(default=7, ge=1, le=366)
    calls: int = Field(default=600, ge=60, le=20_000, description="The most for one check.")


class NewComparison(Input):
    audit_ids: tuple[Id, ...] = Field(min_length=2, max_length=8)
    releases: bool = Field(default=False, description="One screener's releases, oldest first.")
    paper: Paper = "letter"


class NewEngagement(Input):
    audit_ids: tuple[Id, ...] = Field(min_length=FEWEST_PARTS, max_length=MOST_PARTS)
    title: Name | None = None


class NewVerification(Input):
    upload_id: Id
    public_key: str | None = Field(default=None, max_length=1000, description="The .pub's text.")
    evidence_hash: str | None = Field(default=None, max_length=200)
