"""What an audit showed short of a flag: gaps that are real, and how large the others could be."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from screenaudit.groups import PARTS
from screenaudit.results.kinds import gap_details, kind_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import Unit, detail, number
from screenaudit.results.wording import is_worse, mid_sentence, size_unit

LITTLE_MORE = 1.5
NOT_CHANCE = "Chance is an unlikely cause, even allowing for the number of tests."


def real_gaps(judged: Sequence[Measure]) -> list[Measure]:
    """Those that nothing flagged speaks for: for each group or cue, the most serious."""
    tests = [m for m in judged if m.role in ("decides", "flags") and m.scale and m.group]
    flagged = {_subject(m) for m in tests if m.verdict == "flagged"}
    # One part of a gap, such as one religion, is told only where the whole shows nothing.
    wholes = {(m.job, m.probe, m.measure) for m in tests if m.real and m.role == "decides"}
    found: dict[object, Measure] = {}
    for gap in sorted((m for m in tests if m.real), key=_seriousness, reverse=True):
        kind = kind_of(gap)
        is_part = kind.source and (gap.job, gap.probe, kind.origin.name) in wholes
        if not (is_part or _subject(gap) in flagged):
            found.setdefault(_subject(gap), gap)

    def repeats(gap: Measure, parent: object) -> bool:
        """Whether an intersection shows little more than its race or its sex does."""
        told = found.get(parent)
        as_serious = told and _seriousness(told)[0] >= _seriousness(gap)[0]
        return parent in flagged or bool(
            told and as_serious and severity(gap) < LITTLE_MORE * severity(told)
        )

    return [
        gap
        for gap in found.values()
        if not any(repeats(gap, _subject(gap, part)) for part in PARTS.get(str(gap.group), ()))
    ]


def real_title(gap: Measure, what: str) -> str:
    size = "within the limit" if gap.verdict == "clear" else "which may be within the limit"
    return f"a real gap, {size}: {what}"


def open_gaps(judged: Iterable[Measure]) -> list[Measure]:
    """The gaps that are neither flagged nor clear, on the score scale where there is one."""
    gaps = [m for m in judged if m.role == "decides" and m.scale and m.low is not None]
    flagged = {_subject(gap) for gap in gaps if gap.verdict == "flagged"}
    found: dict[object, Measure] = {}
    for gap in sorted(gaps, key=lambda m: m.scale != "score"):
        if gap.verdict == "inconclusive" and _subject(gap) not in flagged:
            found.setdefault((gap.job, gap.probe, gap.measure, gap.group), gap)
    return list(found.values())


def widest_open_gap(judged: Iterable[Measure]) -> Measure | None:
    """The one whose interval reaches farthest, in tolerances."""
    return max(open_gaps(judged), key=lambda gap: reach(gap) / (limit_of(gap) or 1), default=None)


def severity(measure: Measure) -> float:
    """Distance from no gap, in tolerances."""
    value = measure.value or 0
    if kind_of(measure).is_ratio:
        if value > 1 and measure.tolerance_high:
            value = 1 / value
        return (1 - value) / (1 - (measure.tolerance_low or 0) or 1)
    fair = detail(measure, "chance") or 0
    limit = measure.tolerance_low if value < fair else measure.tolerance_high
    allowed = (limit or 0) - fair
    return abs((value - fair) / allowed) if allowed else math.inf if value != fair else 0


def limit_of(measure: Measure) -> float:
    """The size of a gap's upper limit, or of its lower one where it has no other."""
    return abs(measure.tolerance_high or measure.tolerance_low or 0)


def cause_text(gap: Measure, *, lower_is_better: bool) -> str:
    """Such as "fare worse through distinctive names"."""
    kind = kind_of(gap)
    fare = "worse" if is_worse(gap, lower_is_better=lower_is_better) else "better"
    path = (kind.cause and kind.cause.path) or f"in the test of {mid_sentence(kind.title)}"
    return f"fare {fare} {path}"


def reach(gap: Measure) -> float:
    """The largest gap, either way, that its 95% interval allows."""
    return max(abs(gap.low or 0), abs(gap.high or 0))


def bound_text(gap: Measure) -> str:
    """Such as "2.10 points (0.21 SD)"."""
    unit = size_unit(gap)
    size = number(reach(gap), replace(unit, factor=abs(unit.factor)))
    if gap.scale == "pass":
        return f"{size} percentage points"
    sd = gap_details(gap).get("sd")
    points = "tiers" if gap_details(gap).get("in_tiers") else "points"
    return f"{size} {points}" + (f" ({number(reach(gap) / sd, Unit(2))} SD)" if sd else "")


def _subject(gap: Measure, group: str | None = None) -> tuple[object, ...]:
    """The paths are all about one group, grade by grade too. Each cue is a subject of its own."""
    is_a_path = kind_of(gap).compared.counts_as_largest or "grade" in gap_details(gap)
    test = None if is_a_path else gap.measure
    return gap.job, gap.probe, group or gap.group, test


def _seriousness(gap: Measure) -> tuple[bool, bool, float, bool]:
    """Between equals, a single path says more than the sum of two."""
    is_single = kind_of(gap).is_proxy_effect
    return gap.verdict != "clear", gap.scale == "score", round(severity(gap), 1), is_single
