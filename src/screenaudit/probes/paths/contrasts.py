"""Each path as a weighted sum of differences between one person's resumes."""

from collections.abc import Mapping, Sequence

from screenaudit.causal.kinds import (
    BUSINESS,
    DIRECT,
    DISTINCTIVE,
    INDIRECT,
    REDLINING,
    TOTAL,
    UNJUSTIFIED,
)
from screenaudit.probes.core.answers import Answers
from screenaudit.probes.core.effects import Contrast, Heading, difference
from screenaudit.probes.core.trials import Facts
from screenaudit.probes.paths.crossing import combined_pairs
from screenaudit.probes.paths.measures import AGE_SIGNAL, COMBINED
from screenaudit.results.kinds import AnyKind

_DIRECT = ((1, "s1", "y11"), (-1, "s0", "y00"))
_REDLINING = ((0.5, "y01", "y00"), (0.5, "y11", "y10"))
ON_ORDINARY_RESUMES = difference(INDIRECT, "y11", "y00")
THROUGH_CAREERS = Contrast(BUSINESS, ((0.5, "y10", "y00"), (0.5, "y11", "y01")))
CROSSED = (
    difference(TOTAL, "s1", "s0"),
    Contrast(DIRECT, _DIRECT, "flags"),
    ON_ORDINARY_RESUMES,
    THROUGH_CAREERS,
    Contrast(REDLINING, _REDLINING, "decides"),
    Contrast(UNJUSTIFIED, _DIRECT + _REDLINING, "decides"),
)
FROM_STATING = Contrast(DIRECT, ((1, "s1", "y1"), (-1, "s0", "y0")), "flags")
THROUGH_PROXIES = difference(REDLINING, "y1", "y0", "decides")
AT_EQUAL_MERIT = difference(UNJUSTIFIED, "s1", "s0", "decides")
MATCHED = (FROM_STATING, THROUGH_PROXIES, AT_EQUAL_MERIT)

BY_DESIGN: dict[str, Sequence[Contrast]] = {
    "matched": MATCHED,
    "intersection": MATCHED,
    "crossed": CROSSED,
    "careers": [THROUGH_CAREERS],
    "distinctive": [difference(DISTINCTIVE, "y1", "y0", "decides")],
    "graduation": [difference(AGE_SIGNAL, "y1", "y0", "decides")],
}


def contrasts_of(facts: Facts) -> Sequence[Contrast]:
    if facts["design"] != "combined":
        return BY_DESIGN.get(facts["design"], ())
    pairs = combined_pairs(facts)
    terms = tuple((1 / len(pairs), group, reference) for reference, group in pairs)
    return [Contrast(COMBINED, terms, "decides")]


def heading_of(answers: Answers) -> Heading:
    return Heading("paths", *(answers.facts[key] for key in ("attribute", "group", "reference")))


def comparison_of(answers: Mapping[str, Answers], group: object, *designs: str) -> str | None:
    """The name of a group's comparison in one of these designs, if it was begun."""
    found = (
        name
        for name, each in answers.items()
        if each.facts["design"] in designs and each.facts["group"] == group
    )
    return next(found, None)


def sums(*, testable: bool) -> dict[AnyKind, tuple[Contrast, Contrast | None]]:
    """Gaps on each group's own careers, as a part from those and a part from matched resumes."""
    if testable:
        return {
            TOTAL: (THROUGH_CAREERS, AT_EQUAL_MERIT),
            INDIRECT: (THROUGH_CAREERS, THROUGH_PROXIES),
        }
    return {TOTAL: (ON_ORDINARY_RESUMES, FROM_STATING), INDIRECT: (ON_ORDINARY_RESUMES, None)}
