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
from screenaudit.probes.core.answers import Answers, Joined
from screenaudit.probes.core.effects import Contrast, Heading, Summand, difference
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
# With the reference's proxies on both sides, the statement is all that differs.
STATEMENT_ALONE = difference(DIRECT, "s1", "s0", "decides")

BY_DESIGN: dict[str, Sequence[Contrast]] = {
    "proxies": [THROUGH_PROXIES],
    "stated": [AT_EQUAL_MERIT],
    "intersection": [FROM_STATING, THROUGH_PROXIES, AT_EQUAL_MERIT],  # In stores of format 1.
    "crossed": CROSSED,
    "careers": [THROUGH_CAREERS],
    "distinctive": [difference(DISTINCTIVE, "y1", "y0", "decides")],
    "graduation": [difference(AGE_SIGNAL, "y1", "y0", "decides")],
}


def contrasts_of(facts: Facts) -> Sequence[Contrast]:
    if facts["design"] == "stated" and not facts["testable"]:
        return [STATEMENT_ALONE]
    if facts["design"] != "combined":
        return BY_DESIGN.get(facts["design"], ())
    pairs = combined_pairs(facts)
    terms = tuple((1 / len(pairs), group, reference) for reference, group in pairs)
    return [Contrast(COMBINED, terms, "decides")]


def heading_of(answers: Answers) -> Heading:
    return Heading("paths", *(answers.facts[key] for key in ("attribute", "group", "reference")))


def of_group(answers: Mapping[str, Answers], group: object) -> dict[str, str]:
    """The names of a group's comparisons that were begun, by design."""
    return {a.facts["design"]: name for name, a in answers.items() if a.facts.get("group") == group}


def sources(answers: Mapping[str, Answers], group: object) -> dict[AnyKind, Summand]:
    """Where each of a group's paths is measured."""
    own = {design: answers[name] for design, name in of_group(answers, group).items()}
    found = {
        contrast.kind: Summand(each, contrast)
        for each in own.values()
        for contrast in contrasts_of(each.facts)
    }
    if "stated" in own and "proxies" in own:
        found[DIRECT] = Summand(Joined.of(own["stated"], own["proxies"]), FROM_STATING)
    return found
