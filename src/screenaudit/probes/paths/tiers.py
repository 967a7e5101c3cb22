"""For a screener that answers in grades, reaching each one is an outcome of its own.

An average can hide a ceiling: a group that is never given the rarest grade loses little by it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from screenaudit.causal.kinds import DIRECT, DISTINCTIVE, REDLINING, UNJUSTIFIED
from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.groups import PARTS
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.effects import Contrast, Heading, measure_effects
from screenaudit.probes.core.rulers import Cutoff
from screenaudit.probes.paths.measures import AGE_SIGNAL, COMBINED
from screenaudit.results.findings import WHO, Level, about_group
from screenaudit.results.kinds import (
    AnyKind,
    Compared,
    GapDetails,
    MeasureKind,
    declare,
    gap_details,
    kind_of,
)
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import gap, listed, mid_sentence, people


def _reaching(test: AnyKind) -> MeasureKind[GapDetails]:
    return declare(
        replace(
            test.with_details(GapDetails),
            name=f"reaching_{test.name}",
            title=f"Reaching a grade: {mid_sentence(test.short_title)}",
            label=test.short_title,
            is_proxy_effect=False,
            compared=Compared(),
            source=None,
        )
    )


# By the name of the test that each repeats.
REACHING = {
    test.name: _reaching(test)
    for test in (UNJUSTIFIED, REDLINING, DIRECT, DISTINCTIVE, COMBINED, AGE_SIGNAL)
}


def tier_gaps(
    observed: Observed,
    answers: Answers,
    heading: Heading,
    contrasts: Sequence[Contrast],
    unaffected: Sequence[str],
) -> list[Measure]:
    """For those of the `contrasts` that decide the audit."""
    reaching = [
        Contrast(REACHING[c.name], c.terms, "flags") for c in contrasts if c.role == "decides"
    ]
    return [
        m.model_copy(update={"details": {**m.details, **GapDetails(grade=grade)}})
        for tier, grade in enumerate(observed.grades[1:], start=2)
        for m in measure_effects(
            observed,
            answers,
            heading,
            reaching,
            unaffected=unaffected,
            scales=["pass"],
            cutoff=Cutoff(tier, is_guessed=False),
        )
    ]


def is_tier_gap(measure: Measure) -> bool:
    return kind_of(measure) in REACHING.values()


def tier_findings(measures: Sequence[Measure], told: Sequence[Finding]) -> Iterator[Finding]:
    """One for each group. It is only a note where the `told` findings flag that group already.

    A real gap whose estimate is beyond the tolerance keeps the audit from being clear.
    """
    by_group: dict[str | None, list[Measure]] = {}
    for measure in measures:
        if is_tier_gap(measure) and measure.real and not within_tolerance(measure, measure.value):
            by_group.setdefault(measure.group, []).append(measure)
    flagged = {finding.group for finding in told if finding.level == "flagged"}
    for group, found in by_group.items():
        found = [m for m in found if m.verdict == "flagged"] or found
        widest = max(found, key=lambda m: abs(m.value or 0))
        level: Level = "flagged" if widest.verdict == "flagged" else "blocker"
        parents = (m for part in PARTS.get(str(group), ()) for m in by_group.get(part, ()))
        repeated = [m for m in parents if m.verdict == "flagged" or level == "blocker"]
        if any(_is_a_loss(parent) == _is_a_loss(widest) for parent in repeated):
            continue
        alike = [m for m in found if _is_a_loss(m) == _is_a_loss(widest)]
        alike.sort(key=lambda m: m.cutoff or 0)
        grades = listed((f"“{gap_details(m)['grade']}”" for m in alike), most=3)
        cause = kind_of(widest).cause
        assert cause is not None
        yield about_group(
            widest,
            "note" if group in flagged else level,
            f"{WHO} reach {grades} {'less' if _is_a_loss(widest) else 'more'} often",
            f"{cause.opening}, they have {gap(widest, people(widest.reference))}, among "
            f"{widest.n:,} people. Reaching a grade means being given it or a better one."
            + " The true gap may yet be within the tolerance."
            * (level == "blocker"),
            "Ask the vendor what separates these grades. Withhold names, addresses and "
            "self-identification from the screener, then audit again.",
            key=("grades", _is_a_loss(widest), *sorted({m.cutoff or 0 for m in alike})),
        )


def _is_a_loss(measure: Measure) -> bool:
    return (measure.value or 0) < 0
