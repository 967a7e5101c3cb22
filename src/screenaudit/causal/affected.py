"""Who is affected most, as a measure and a finding, for crossed and recorded audits alike."""

from collections.abc import Sequence

from screenaudit.causal.kinds import MOST_AFFECTED
from screenaudit.estimators.observational.affected import most_affected
from screenaudit.estimators.observational.sample import Column, Floats
from screenaudit.results.findings import about
from screenaudit.results.kinds import kind_named, kind_of, unit_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import PERCENT, number
from screenaudit.results.wording import mid_sentence, people

PROBE = "affected"


def affected_measures(
    effect: Measure,
    each: Floats,
    columns: Sequence[Column],
    *,
    unaffected: Sequence[Floats],
    searches: int,
) -> list[Measure]:
    """The subgroup that `effect` falls on most, if there is one, from its value for each person."""
    found = most_affected(each, columns, unaffected=unaffected, searches=searches)
    if found is None:
        return []
    kept = {"subject", "job", "attribute", "group", "reference", "scale", "cutoff"}
    return [
        Measure(
            **effect.model_dump(include=kept),
            probe=PROBE,
            measure=MOST_AFFECTED.name,
            value=found.within.value,
            low=found.within.low,
            high=found.within.high,
            n=found.within.n,
            details={
                "effect": effect.measure,
                "subgroup": found.subgroup,
                "share": found.share,
                "rest_value": found.rest,
                "difference": found.difference.value,
                "difference_low": found.difference.low,
                "difference_high": found.difference.high,
                "confirmed": found.confirmed,
                "echo": found.echo,
            },
        )
    ]


def affected_findings(measures: Sequence[Measure]) -> list[Finding]:
    searched = [m for m in measures if kind_of(m) is MOST_AFFECTED]
    return [_finding(m) for m in searched if MOST_AFFECTED.details_of(m)["confirmed"]]


def _finding(m: Measure) -> Finding:
    def amount(value: float | None) -> str:
        points = " percentage points" if m.scale == "pass" else ""
        return (
            f"the effect is {number(value, unit_of([m]))}{points}"
            if value
            else "there is no difference"
        )

    details = MOST_AFFECTED.details_of(m)
    effect = mid_sentence(kind_named(details["effect"]).title)
    share = number(details["share"], PERCENT)
    return about(
        m,
        "note",
        f"For {people(m.group)}, the {effect} is largest where {details['subgroup']}",
        f"Against {people(m.reference)}, in that subgroup ({share} of those compared) "
        f"{amount(m.value)}. Among the rest "
        f"{amount(details['rest_value'])}. The subgroup was picked on one half of the people, "
        "and these figures come from the other half.",
        advice=None,
    )
