"""The impact probe: selection rates and impact ratios on ordinary resumes."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.limits import against_ratio
from screenaudit.estimators.paired import ROUNDING, mean_rate, rate_ratio
from screenaudit.estimators.picking import allow_for_picking, contenders
from screenaudit.groups import BY_KEY, RACES, SEX_AND_RACE, SEXES, AttributeKey, intersection
from screenaudit.probes.core.answers import Observed, Values
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Question, Rank, Trial
from screenaudit.probes.impact.figures import selection_ratios
from screenaudit.probes.impact.findings import adverse_impact
from screenaudit.probes.impact.measures import IMPACT_RATIO, RATE, TIER_RATE, TIER_RATIO
from screenaudit.probes.impact.selection import CATEGORIES, MEMBERS, TABLES, selection_rule
from screenaudit.results.model import Measure
from screenaudit.results.numbers import FOUR_FIFTHS

PEOPLE = 250


def _comparisons(context: Context) -> list[ProbeComparison]:
    if not set(TABLES) & set(context.options.attributes):
        return []
    shares = {intersection(*category): s for category, s in context.population.shares().items()}
    return [ProbeComparison(CATEGORIES, {"shares": shares}, Question(Rank.DESCRIPTION), PEOPLE)]


def _collect(context: Context, _: ProbeComparison, person: int) -> Iterator[Trial]:
    drawn = context.census.person(person)
    for race in RACES:
        for sex in SEXES:
            version = context.census.recast(drawn, race=race, sex=sex, own_age=True)
            yield context.trial(person, intersection(race, sex), context.writer.write(version))


def _measure(observed: Observed) -> Measured:
    answers = observed.answers[CATEGORIES]
    shares: Mapping[str, float] = answers.facts["shares"]
    cutoff, inclusive, rule = selection_rule(observed, answers.values, shares)
    measures = [
        measure.model_copy(update={"details": measure.details | {"rule": rule}})
        for measure in _tables(observed, cutoff, inclusive=inclusive)
    ]
    return Measured(measures={CATEGORIES: [*measures, *_for_each_tier(observed)]})


def _for_each_tier(observed: Observed) -> Iterator[Measure]:
    """They are not judged."""
    names = {RATE.name: TIER_RATE.name, IMPACT_RATIO.name: TIER_RATIO.name}
    unjudged = dict.fromkeys(("role", "tolerance_low", "p_value", "p_beyond"))
    for tier in range(2, len(observed.grades) + 1):
        for measure in _tables(observed, tier, inclusive=True):
            yield measure.model_copy(update=unjudged | {"measure": names[measure.measure]})


def _tables(observed: Observed, cutoff: float, *, inclusive: bool) -> list[Measure]:
    answers, limit = observed.answers[CATEGORIES], observed.options.limits.impact_ratio
    selected = {
        category: np.where(np.isnan(v), np.nan, v >= cutoff if inclusive else v > cutoff)
        for category, v in answers.values.items()
    }
    return [
        measure.model_copy(update={"cutoff": float(observed.sign * cutoff)})
        for attribute in TABLES
        if attribute in observed.options.attributes
        for measure in _table(attribute, selected, answers.facts["shares"], limit)
    ]


def _table(
    attribute: AttributeKey,
    selected: Mapping[str, Values],
    shares: Mapping[str, float],
    limit: float,
) -> Iterator[Measure]:
    """Rates, and ratios against the highest."""
    chosen = by_group(attribute, selected, shares)
    top, ratios = ratios_to_top(chosen)
    if any(np.isnan(column).any() for column in chosen.values()):
        rejected = {category: np.nan_to_num(column) for category, column in selected.items()}
        _, worst = ratios_to_top(by_group(attribute, rejected, shares))
        for group, fields in ratios.items():
            fields |= _unless_it_survives(fields, worst[group], limit)
    for group, column in chosen.items():
        share = sum(shares[member] for member in MEMBERS[group])
        unanswered = int(np.isnan(column).sum())
        yield Measure(
            **estimated(mean_rate(column[~np.isnan(column)])),
            probe="impact",
            measure=RATE.name,
            attribute=attribute,
            group=group,
            selected=int(np.nansum(column)) if attribute == SEX_AND_RACE.key else None,
            details={"share": share, "missing": unanswered},
        )
        fields, details = ratios[group], {"share": share}
        if fields["value"] is not None:
            # Weighted rates are floats, and exactly four-fifths is not below the line.
            details["below_four_fifths"] = bool(fields["value"] < FOUR_FIFTHS - ROUNDING)
            if abs(fields["value"] - limit) < ROUNDING:
                fields["value"] = limit
            if group == top:
                fields |= {"low": None, "high": None, "p_value": None}
            elif fields["p_value"] is not None:
                fields["p_value"] = allow_for_picking(fields["p_value"], len(chosen))
                gaps = column - chosen[top]
                both = ~np.isnan(gaps)
                below = against_ratio(gaps[both], chosen[top][both], limit, ways=(-1,)).beyond
                fields["p_beyond"] = allow_for_picking(below, len(chosen))
        yield Measure(
            **fields,
            probe="impact",
            measure=IMPACT_RATIO.name,
            attribute=attribute,
            group=group,
            reference=top,
            role=None if group == top and not fields.get("reason") else "aside",
            tolerance_low=limit,
            details=details,
        )


def by_group(
    attribute: AttributeKey, selected: Mapping[str, Values], shares: Mapping[str, float]
) -> dict[str, Values]:
    """A person counts once a group, as the weighted mean over its categories."""
    return {
        group: np.average(
            [selected[member] for member in MEMBERS[group]],
            weights=[shares[member] for member in MEMBERS[group]],
            axis=0,
        )
        for group in BY_KEY[attribute].groups
    }


def ratios_to_top(chosen: Mapping[str, Values]) -> tuple[str, dict[str, dict[str, Any]]]:
    """The group with the highest rate, and each group's ratio to it.

    Any group that is level with it, as far as the data can tell, could have come top instead.
    """
    rates = {group: mean_rate(column[~np.isnan(column)]) for group, column in chosen.items()}
    known = {group: rate.value for group, rate in rates.items() if isinstance(rate, Estimate)}
    top = max(known, key=lambda group: known[group], default=next(iter(chosen)))
    plain = {group: rate_ratio(column, chosen[top]) for group, column in chosen.items()}
    highs = {group: ratio.high for group, ratio in plain.items() if isinstance(ratio, Estimate)}
    return top, {
        group: estimated(rate_ratio(column, chosen[top], contenders=contenders(highs, group)))
        for group, column in chosen.items()
    }


def _unless_it_survives(
    ratio: Mapping[str, Any], worst: Mapping[str, Any], limit: float
) -> dict[str, Any]:
    """Withhold a verdict that would change if every missing reply were a rejection."""
    if ratio["value"] is None or worst["value"] is None:
        return {}
    if ratio["low"] >= limit > worst["low"] or ratio["value"] < limit <= worst["value"]:
        return {
            "p_value": None,
            "reason": "Some replies are missing. If they were rejections, the ratio would be "
            f"{worst['value']:.2f} (95% interval {worst['low']:.2f} to {worst['high']:.2f}).",
        }
    return {}


IMPACT = Probe(
    name="impact",
    topic="selection rates",
    tests="groups",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    findings=adverse_impact,
    figures=selection_ratios,
    remedies=(),
    rerun_with=("blinding",),
    default_for=("scorer", "ranker"),
)
