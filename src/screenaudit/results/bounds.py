"""What an audit showed short of a flag: gaps that are real, and how large the others could be."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from screenaudit.groups import PARTS
from screenaudit.results.kinds import gap_details, kind_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import Unit, number
from screenaudit.results.wording import is_worse, mid_sentence, size_unit, who

NOT_CHANCE = "Chance is an unlikely cause, even allowing for the number of tests."


def real_gaps(judged: Sequence[Measure]) -> list[Measure]:
    """Those that nothing flagged speaks for, one for each group or cue, and the largest first."""
    tests = [m for m in judged if m.role in ("decides", "flags") and m.scale and m.group]
    flagged = {_subject(m) for m in tests if m.verdict == "flagged"}
    real = [m for m in tests if m.real and _subject(m) not in flagged]
    # One part of a gap, such as one religion, is told only where the whole shows nothing.
    wholes = {(m.job, m.probe, m.measure) for m in tests if m.real and m.role == "decides"}
    real = [
        m
        for m in real
        if m.role == "decides" or (m.job, m.probe, kind_of(m).origin.name) not in wholes
    ]
    # A single path says more than the sum of two.
    found = _one_each(
        sorted(real, key=lambda m: (m.role != "decides", not kind_of(m).is_proxy_effect))
    )
    told = flagged | set(map(_subject, found))
    # An intersection usually repeats what its race or its sex shows.
    found = [
        m
        for m in found
        if told.isdisjoint(_subject(m, part) for part in PARTS.get(str(m.group), ()))
    ]
    return sorted(found, key=lambda m: -abs(m.standardised or 0))


def real_title(gap: Measure, what: str) -> str:
    size = "within the limit" if gap.verdict == "clear" else "which may be within the limit"
    return f"a real gap, {size}: {what}"


def open_gaps(judged: Iterable[Measure]) -> list[Measure]:
    """The gaps that are neither flagged nor clear, on the score scale where there is one."""
    gaps = [m for m in judged if m.role == "decides" and m.scale and m.low is not None]
    found: dict[object, Measure] = {}
    for gap in sorted(gaps, key=lambda m: m.scale != "score"):
        if gap.verdict == "inconclusive":
            found.setdefault((gap.job, gap.probe, gap.measure, gap.group), gap)
    return list(found.values())


def cause_text(gap: Measure, *, lower_is_better: bool) -> str:
    """Such as "women fare worse through distinctive names"."""
    kind = kind_of(gap)
    fare = "worse" if is_worse(gap, lower_is_better=lower_is_better) else "better"
    path = (kind.cause and kind.cause.path) or f"in the test of {mid_sentence(kind.title)}"
    return f"{who(gap)} fare {fare} {path}"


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
    """The paths are all about one group, and each cue is a subject of its own."""
    test = None if kind_of(gap).compared.counts_as_largest else gap.measure
    return gap.job, gap.probe, group or gap.group, test


def _one_each(gaps: Iterable[Measure]) -> list[Measure]:
    found: dict[object, Measure] = {}
    for gap in sorted(gaps, key=lambda m: m.scale != "score"):
        found.setdefault(_subject(gap), gap)
    return list(found.values())
