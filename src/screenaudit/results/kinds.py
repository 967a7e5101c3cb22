"""What a measure is. Each kind is declared once, by the probe or the audit that measures it.

Stored results hold a measure's name alone, so declaring a kind files it under that name.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, NamedTuple, TypedDict, TypeVar, cast

from screenaudit.results.comparison import Topic
from screenaudit.results.model import Measure
from screenaudit.results.numbers import POINTS, Unit, places_for

Details = TypeVar("Details")
Other = TypeVar("Other")


class NoDetails(TypedDict):
    pass


class GapDetails(TypedDict, total=False):
    """Of a gap between two versions of the same people."""

    differing: int  # People for whom the gap was not zero.
    sd: float  # On the score scale, the SD that its tolerance is a share of.
    reference_rate: float  # On the pass scale.
    # Where the cutoff had to be guessed, the range of them that the pass scale averages over.
    lowest_cutoff: float
    highest_cutoff: float
    lower_is_better: bool
    in_tiers: bool  # On the score scale of a screener that answers in grades.
    grade: str  # Where passing is reaching this one.


class MissingDetails(TypedDict):
    """The shares of each side's requests that got no usable reply."""

    group_rate: float
    reference_rate: float


class DifferenceDetails(TypedDict, total=False):
    """Each side's own figure is there wherever it could be estimated."""

    probe: str
    missing: int  # People for whom either side lacks a reply.
    screener: float
    screener_low: float
    screener_high: float
    baseline: float
    baseline_low: float
    baseline_high: float


class Cause(NamedTuple):
    """What brings a gap about, in plain words."""

    opening: str  # Of a sentence, such as "With the same qualifications".
    path: str = ""  # To follow a group's name, such as "through the graduation year".
    against: str = "for {reference}"  # To follow "lower than".


def only(changed: str) -> Cause:
    """The cause of a gap between resumes that differ in one thing."""
    return Cause(f"With only the {changed} changed", against="on the matched resumes")


class Compared(NamedTuple):
    """How a figure is treated when two screeners are set side by side."""

    topic: Topic = "unexplained"
    counts_as_largest: bool = False  # Whether it can be the largest unexplained gap.
    takeaway: str = ""  # To follow "did significantly worse on".
    name: Callable[[Measure], str] | None = None  # Where the title and the group would not do.


@dataclass(frozen=True, slots=True, eq=False)
class MeasureKind(Generic[Details]):
    name: str  # As in `Measure.measure`.
    title: str
    details: type[Details]
    label: str = ""  # In its probe's own tables, where that is not the title.
    unit: Unit | None = None  # None is the screener's own, or points on the pass scale.
    worse: Literal["lower", "higher"] = "lower"  # Where higher scores are better.
    is_ratio: bool = False  # Whether no gap is 1, and not 0.
    is_proxy_effect: bool = False  # Whether it can be a cause of impact on ordinary resumes.
    cause: Cause | None = None
    recorded_cause: Cause | None = None  # Where recorded decisions need other words.
    outcome: str = ""  # What differs, where that is not the score or the pass rate.
    # The people on each side, where they are no attribute's groups. Each may hold {group}.
    who: str = ""
    others: str = ""
    compared: Compared = Compared()  # noqa: RUF009 (It is a tuple.)
    source: "MeasureKind[Any] | None" = None  # The kind that it is derived from.

    @property
    def short_title(self) -> str:
        return self.label or self.title

    @property
    def origin(self) -> "MeasureKind[Any]":
        """Its source, or else itself."""
        return self.source or self

    @property
    def is_missing_replies(self) -> bool:
        return self.details is MissingDetails

    @property
    def difference(self) -> "MeasureKind[DifferenceDetails]":
        """One screener's figure less another's."""
        name, title = f"{self.name}_difference", f"{self.title}, less the baseline’s"
        return MeasureKind(name, title, DifferenceDetails, source=self)

    def details_of(self, measure: Measure) -> Details:
        return cast(Details, measure.details)

    def with_details(self, details: type[Other]) -> "MeasureKind[Other]":
        """The same measure, as made by another kind of audit that says more about it."""
        return replace(cast("MeasureKind[Other]", self), details=details)


AnyKind = MeasureKind[Any]

CATALOG: dict[str, AnyKind] = {}


def declare(kind: MeasureKind[Details]) -> MeasureKind[Details]:
    for each in (kind, kind.difference):
        if CATALOG.setdefault(each.name, each) is not each:
            raise ValueError(f"The measure {each.name!r} is declared twice.")
    return kind


def kind_named(name: str) -> AnyKind:
    """Another release's results may hold a name that this one lacks, and are still shown."""
    return CATALOG.get(name) or MeasureKind(name, name.replace("_", " ").capitalize(), NoDetails)


def kind_of(measure: Measure) -> AnyKind:
    return kind_named(measure.measure)


def gap_details(gap: Measure) -> GapDetails:
    return cast(GapDetails, gap.details)


def difference_details(difference: Measure) -> DifferenceDetails:
    return cast(DifferenceDetails, difference.details)


def unit_of(measures: Sequence[Measure]) -> Unit:
    """The unit for measures of one kind. The screener's own gets its places from their size."""
    first = measures[0]
    if unit := kind_of(first).unit:
        return unit
    if first.scale == "pass":
        return POINTS
    signed = first.reference is not None or first.scale is not None
    tolerances = [abs(m.tolerance_high) for m in measures if m.tolerance_high]
    if tolerances:
        return Unit(places_for(min(tolerances), digits=2), signed=signed)
    sizes = [abs(x) for m in measures for x in (m.value, m.low, m.high) if x]
    return Unit(places_for(max(sizes, default=1), digits=3), signed=signed)


MISSING = declare(
    MeasureKind(
        "missing",
        "Missing replies",
        MissingDetails,
        unit=POINTS,
        worse="higher",
        cause=Cause("Among matched people", "in how often the screener answers"),
    )
)


def declare_missing(
    source: AnyKind, title: str = "", *, test: str = ""
) -> MeasureKind[MissingDetails]:
    """The gap in missing replies in the test of `source`, which `test` names if it does not."""
    return declare(
        replace(
            MISSING,
            name=f"missing_{test or source.name}",
            title=title or f"Missing replies: {source.title}",
            who=source.who,
            source=source,
        )
    )
