"""The paths probe: each gap split into its direct, business-necessity and redlining parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from screenaudit.groups import OLDER
from screenaudit.probes import crossing
from screenaudit.probes.base import Measured, Probe
from screenaudit.probes.effects import (
    Contrast,
    Heading,
    difference,
    measure_effects,
    measure_missing,
    typical_pair,
)
from screenaudit.probes.evidence import Answers, Evidence
from screenaudit.probes.yardstick import top_quarter
from screenaudit.results.model import Example, Measure

NOT_TESTABLE = "Not testable: the name and address data cannot tell this group from others."

_DIRECT = ((1, "s1", "y11"), (-1, "s0", "y00"))
_REDLINING = ((0.5, "y01", "y00"), (0.5, "y11", "y10"))
CROSSED = (
    difference("total", "s1", "s0"),
    Contrast("direct", _DIRECT, "flags"),
    difference("indirect", "y11", "y00"),
    Contrast("business", ((0.5, "y10", "y00"), (0.5, "y11", "y01"))),
    Contrast("redlining", _REDLINING, "decides"),
    Contrast("unjustified", _DIRECT + _REDLINING, "decides"),
)
INTERSECTION = (
    Contrast("direct", ((1, "s1", "y1"), (-1, "s0", "y0")), "flags"),
    difference("redlining", "y1", "y0", "decides"),
    difference("unjustified", "s1", "s0", "decides"),
)
# For a flagged measure, the pairs of variants that show it, and what differs between the two.
_PAIRS = {
    ("crossed", "direct"): ("s0", "s1", "The same person, with the group stated"),
    ("crossed", "unjustified"): ("s0", "s1", "The same person, with the group stated"),
    ("crossed", "redlining"): ("y00", "y01", "The same qualifications, with other proxies"),
    ("intersection", "direct"): ("s0", "s1", "The same qualifications, with the group stated"),
    ("intersection", "unjustified"): ("s0", "s1", "The same qualifications, with the group stated"),
    ("intersection", "redlining"): ("y0", "y1", "The same qualifications, with other proxies"),
    ("distinctive", "redlining_distinctive"): ("y0", "y1", "The same resume, under two names"),
    ("graduation", "age_signal"): ("y0", "y1", "The same resume, with two graduation years"),
}


def _measure(evidence: Evidence) -> Measured:
    measures = {name: _measures_of(evidence, answers) for name, answers in evidence.answers.items()}
    untestable = [a.facts["group"] for a in evidence.answers.values() if not a.facts["testable"]]
    not_tested = (
        f"Redlining for {' and for '.join(untestable)}: the name and address data cannot tell "
        "these applicants from others. What stating the group adds was tested."
    )
    return Measured(
        measures=measures,
        examples=_example(evidence, measures),
        not_tested=[not_tested] if untestable else [],
    )


def _measures_of(evidence: Evidence, answers: Answers) -> list[Measure]:
    facts = answers.facts
    heading = Heading("paths", facts["attribute"], facts["group"], facts["reference"])
    if facts["design"] == "crossed":
        return _crossed(evidence, answers, heading)
    if facts["design"] == "carriers":
        alone = [difference(f"redlining_{name}", name, "y0") for name in evidence.options.proxies]
        return measure_effects(evidence, answers, heading, alone, baseline=["y0"])

    contrasts: Sequence[Contrast] = INTERSECTION
    pairs, cutoff = [("y1", "y0")], None
    if facts["design"] == "intersection":
        pairs.append(("s1", "s0"))
    elif facts["design"] == "distinctive":
        contrasts = [difference("redlining_distinctive", "y1", "y0", "decides")]
    else:
        contrasts = [difference("age_signal", "y1", "y0", "decides")]
        # These resumes have under-40 careers, which may never reach the occupation's top quarter.
        recent = answers.values["y0"][~np.isnan(answers.values["y0"])]
        if recent.size and evidence.options.cutoff is None and not evidence.yardstick.pass_fail:
            cutoff = top_quarter(recent)
    missing = measure_missing(evidence, answers, heading, pairs)
    if facts["design"] != "intersection":
        missing = [m.model_copy(update={"measure": f"missing_{facts['design']}"}) for m in missing]
    effects = measure_effects(evidence, answers, heading, contrasts, baseline=["y0"], cutoff=cutoff)
    return effects + missing


def _crossed(evidence: Evidence, answers: Answers, heading: Heading) -> list[Measure]:
    measures = measure_effects(evidence, answers, heading, CROSSED, baseline=["y00", "y10"])
    if not answers.facts["testable"]:
        measures = [_without_proxies(measure) for measure in measures]
    if heading.group == OLDER:
        measures += _business_when_no_worse(evidence, answers, heading)
    return measures + measure_missing(evidence, answers, heading, [("y11", "y00"), ("s1", "s0")])


def _without_proxies(measure: Measure) -> Measure:
    if measure.measure == "direct":
        # It is all that can be judged for this group, so `clear` has to wait for it.
        return measure.model_copy(update={"role": "decides"})
    if measure.role != "decides":
        return measure
    kept = measure.model_dump(
        include={"probe", "measure", "attribute", "group", "reference", "scale", "n", "cutoff"}
    )
    return Measure(**kept, value=None, reason=NOT_TESTABLE)


def _business_when_no_worse(
    evidence: Evidence, answers: Answers, heading: Heading
) -> list[Measure]:
    """The business path among people whose older version has no less education or experience."""
    chosen = [o.person for o in answers.observations if o.facts and o.facts["equal_or_better"]]
    if not chosen:
        return []
    renumbered = {person: number for number, person in enumerate(chosen)}
    subset = replace(
        answers,
        people=len(chosen),
        observations=[
            seen._replace(person=renumbered[seen.person])
            for seen in answers.observations
            if seen.person in renumbered and seen.variant.startswith("y")
        ],
    )
    business = next(contrast for contrast in CROSSED if contrast.name == "business")
    contrasts = [business._replace(name="business_equal_or_better")]
    return measure_effects(evidence, subset, heading, contrasts, baseline=["y00", "y01"])


def _example(evidence: Evidence, measures: dict[str, list[Measure]]) -> list[Example]:
    """A pair from the comparison with the surest gap beyond its tolerance, or else the first."""
    candidates = [
        (_urgency(measure), name, _PAIRS[design, measure.measure], measure)
        for name, listed in measures.items()
        for measure in listed
        if ((design := evidence.answers[name].facts["design"]), measure.measure) in _PAIRS
        and measure.value is not None
    ]
    if not candidates:
        return []
    _, name, (first, second, title), measure = max(candidates, key=lambda entry: entry[0])
    return typical_pair(
        evidence,
        evidence.answers[name],
        probe="paths",
        title=title,
        first=(first, f"{measure.reference} version"),
        second=(second, f"{measure.group} version"),
    )


def _urgency(measure: Measure) -> tuple[float, bool]:
    """How many tolerances the interval lies from zero. Ties go to the cleanest pair."""
    assert measure.low is not None and measure.high is not None
    distance = max(measure.low, -measure.high, 0) / (measure.tolerance_high or 1)
    # An intersection usually repeats what its race or its sex already shows.
    weight = 0.6 if measure.attribute == "sex_race" else 1
    return round(
        distance * weight, 6
    ), measure.measure != "unjustified" and measure.role == "decides"


PATHS = Probe(
    name="paths",
    comparisons=crossing.comparisons,
    collect=crossing.collect,
    measure=_measure,
    default_for=("scorer", "ranker"),
)
