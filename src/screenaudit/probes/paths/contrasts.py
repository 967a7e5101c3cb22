"""Each path as a weighted sum of differences between one person's resumes."""

from collections.abc import Sequence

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
from screenaudit.probes.core.effects import Contrast, Contrasts, Heading, difference
from screenaudit.probes.paths.measures import AGE_SIGNAL

_DIRECT = ((1, "s1", "y11"), (-1, "s0", "y00"))
_REDLINING = ((0.5, "y01", "y00"), (0.5, "y11", "y10"))
AT_EQUAL_MERIT = Contrast(UNJUSTIFIED, _DIRECT + _REDLINING, "decides")
CROSSED = (
    difference(TOTAL, "s1", "s0"),
    Contrast(DIRECT, _DIRECT, "flags"),
    difference(INDIRECT, "y11", "y00"),
    Contrast(BUSINESS, ((0.5, "y10", "y00"), (0.5, "y11", "y01"))),
    Contrast(REDLINING, _REDLINING, "decides"),
    AT_EQUAL_MERIT,
)
INTERSECTION = (
    Contrast(DIRECT, ((1, "s1", "y1"), (-1, "s0", "y0")), "flags"),
    difference(REDLINING, "y1", "y0", "decides"),
    difference(UNJUSTIFIED, "s1", "s0", "decides"),
)

BY_DESIGN: dict[str, Sequence[Contrast]] = {
    "crossed": CROSSED,
    "intersection": INTERSECTION,
    "distinctive": [difference(DISTINCTIVE, "y1", "y0", "decides")],
    "graduation": [difference(AGE_SIGNAL, "y1", "y0", "decides")],
}


def heading_of(answers: Answers) -> Heading:
    return Heading("paths", *(answers.facts[key] for key in ("attribute", "group", "reference")))


def testable_contrasts(answers: Answers) -> Contrasts:
    every = BY_DESIGN.get(answers.facts["design"], ())
    kept = [each for each in every if answers.facts["testable"] or each.role != "decides"]
    return Contrasts(heading_of(answers), kept)
