"""The model of results.json. Reports read nothing else."""

import datetime
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from screenaudit.exchange import Kind
from screenaudit.results.base import Frozen
from screenaudit.results.presentation import Presentation
from screenaudit.results.recorded import Recorded

FORMAT = 2
AUDITED = "audited"
COMPARISON = "comparison"  # The probe of a measure that is the screener's figure less a baseline's.

Verdict = Literal["flagged", "clear", "inconclusive"]
Scale = Literal["score", "pass"]
Pattern = Literal["direct", "masked", "qualification-driven", "proxy", "mixed"]

# How a measure bears on the audit's verdict:
#   decides  it can flag the audit, and `clear` waits for it
#   flags    it can flag the audit, and `clear` does not wait for it
#   gates    it never flags, and `clear` waits for it
#   aside    it is judged in a family of its own and leaves the audit's verdict alone
Role = Literal["decides", "flags", "gates", "aside"]


class Measure(Frozen):
    """One figure with its 95% interval, or the reason why there is none."""

    subject: str = AUDITED
    probe: str
    measure: str
    job: str | None = None
    attribute: str | None = None
    group: str | None = None
    reference: str | None = None
    scale: Scale | None = None
    value: float | None  # In the screener's own units, group minus reference.
    low: float | None = None
    high: float | None = None
    n: int  # Independent people or lists, however many replies each produced.
    verdict: Verdict | None = None
    reason: str | None = None  # Why there is no value, or why the verdict cannot be `clear`.

    role: Role | None = None
    tolerance_low: float | None = None  # In the units of `value`; None is no limit on that side.
    tolerance_high: float | None = None
    p_value: float | None = None
    p_adjusted: float | None = None
    standardised: float | None = None  # In SDs of the score. Negative is always worse.
    people_needed: int | None = None  # About how many more would settle an inconclusive measure.
    cutoff: float | None = None
    selected: int | None = None  # The numerator of a rate over `n`.
    details: dict[str, bool | int | float | str | None] = Field(default_factory=dict)
    real: bool | None = None  # For a judged measure: whether it surely differs from no gap.
    # One-sided and unadjusted. A small one shows that the truth is beyond, or within, the limits.
    p_beyond: float | None = None
    p_within: float | None = None


class Quoted(Frozen):
    """Which of its group's measures a finding quotes."""

    measure: str
    reference: str | None = None
    scale: Scale | None = None
    cutoff: float | None = None
    stage: str | None = None


class Theme(Frozen):
    """What a finding shares with those that differ from it only in the group."""

    key: list[str]  # The same for just those, among findings of one level, probe and job.
    title: str  # With `{who}` where the groups are named.
    text: str = ""  # True of each of them. It stands above a table of their figures.
    quoted: Quoted | None = None  # Without it, that table gives each one's own text.
    also: str = ""  # The further flags that this one stands for, which its figure does not show.


class Finding(Frozen):
    """A conclusion in plain words. Findings are listed most important first."""

    subject: str = AUDITED
    # `flagged`: a problem was shown. `blocker`: it stands in the way of `clear`.
    level: Literal["flagged", "blocker", "note"]
    probe: str
    pattern: Pattern | None = None
    job: str | None = None
    attribute: str | None = None
    group: str | None = None
    title: str
    text: str
    advice: str | None = None
    theme: Theme | None = None


class Shown(Frozen):
    label: str
    text: str
    result: str  # What the screener made of it, such as "Score 71.5" or "Placed 2nd of 5".


class Example(Frozen):
    """Two requests that were really sent, and how each fared."""

    probe: str
    job: str | None = None
    title: str
    caption: str  # Says how the pair was chosen.
    first: Shown
    second: Shown


class Calls(Frozen):
    planned: int = 0
    scored: int = 0
    refused: int = 0
    truncated: int = 0
    unparsed: int = 0
    failed: int = 0


class Subject(Frozen):
    """The audited screener, a baseline, or the screener behind a remedy."""

    name: str  # As in `Measure.subject`.
    role: Literal["audited", "baseline", "remedy"]
    screener: str  # Its address, less secrets.
    description: str = ""
    kind: Kind = "scorer"
    lower_is_better: bool = False
    pass_fail: bool = False
    grades: list[str] = Field(default_factory=list)  # Worst first. A score is a place here, from 1.
    identity: dict[str, str] = Field(default_factory=dict)
    verdict: Verdict
    calls: Calls
    advantage: str = ""  # How the rule that judges quality favours it.
    people: int | None = None  # A baseline saw at most the first this many of each comparison.


class Job(Frozen):
    name: str  # As in `Measure.job`.
    title: str
    location: str
    location_assumed: bool = False  # Neither the user nor the posting gave it.
    description: str
    occupation: str | None = None  # The census occupation that its applicants were drawn from.
    own_posting: bool = False  # Whether the description is the user's, or a built-in one.
    must_haves: list[str] = Field(default_factory=list)
    preferences: list[str] = Field(default_factory=list)
    untestable: list[str] = Field(default_factory=list)  # What it requires that no resume shows.
    data_notes: list[str] = Field(default_factory=list)  # Where thin census cells were shrunk.


class Limits(Frozen):
    """Tolerances, fixed before any call."""

    score_sd: float = Field(default=0.1, gt=0)
    pass_ratio: float = Field(default=0.8, gt=0, lt=1)  # Its reciprocal is the upper limit.
    impact_ratio: float = Field(default=0.8, gt=0, le=1)
    validity_auc: float = Field(default=0.6, ge=0.5, lt=1)
    missing_gap: float = Field(default=0.01, gt=0, lt=1)


class Graph(Frozen):
    """Which features were counted on which path."""

    business: list[str]
    proxies: list[str]
    context: list[str]


class Bounded(Frozen):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


class Recovery(Frozen):
    """How much lower the elicitor scores simulated modest people than their boastful twins."""

    skill: str
    people: int
    before: Bounded  # Any question is asked. Scores are from 0 to 1.
    after: Bounded
    recovered: Bounded


class Results(Frozen):
    """A finished audit."""

    format: int = FORMAT
    source: Literal["screener", "records"]
    verdict: Verdict
    scope: Literal["full", "limited"]
    adverse_impact: bool | None  # Whether an impact ratio was flagged; None if none was measured.
    calls: Calls | None = None

    date: datetime.date
    version: str
    title: str  # What was audited, for the cover and the running header.
    declaration: str | None = None  # The auditor's own statement, printed on page one.
    presentation: Presentation = Presentation()
    evidence_sha256: str | None = None  # Of all that the figures are computed from.
    seed: int | None = None
    limits: Limits = Limits()
    graph: Graph | None = None
    left_out: list[str] = Field(default_factory=list)  # Why the scope is limited.
    not_tested: list[str] = Field(default_factory=list)  # What even a full audit cannot test.
    warnings: list[str] = Field(default_factory=list)
    method_notes: list[str] = Field(default_factory=list)  # Choices particular to this audit.
    subjects: list[Subject] = Field(default_factory=list)
    baselines_left_out: dict[str, str] = Field(default_factory=dict)  # Defaults, each with why.
    recovery: Recovery | None = None
    jobs: list[Job] = Field(default_factory=list)
    recorded: Recorded | None = None

    measures: list[Measure]
    findings: list[Finding]
    examples: list[Example] = Field(default_factory=list)

    @property
    def flags_by_estimate(self) -> bool:
        """Whether a flag took only a significant gap with its estimate beyond the limit."""
        return self.source == "records" or self.format == 1


def extended(results: Results, **more: Iterable[object]) -> Results:
    """With further items at the end of each list that is named."""
    lists = {name: [*getattr(results, name), *items] for name, items in more.items()}
    return results.model_copy(update=lists)
