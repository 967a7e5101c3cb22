"""The impact probe: selection rates and impact ratios on ordinary resumes."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import ROUNDING, mean_rate, rate_ratio
from screenaudit.estimators.picking import allow_for_picking, contenders
from screenaudit.groups import GROUPS, RACES, SEXES, AttributeKey, intersection
from screenaudit.probes.core.answers import Observed, Values
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import Comparison, Trial
from screenaudit.probes.core.yardstick import given_cutoff
from screenaudit.results.model import Measure

CATEGORIES = "categories"
TABLES: tuple[AttributeKey, ...] = ("sex", "race", "sex_race")
FOUR_FIFTHS = 0.8
MEMBERS = (
    {sex: [intersection(race, sex) for race in RACES] for sex in SEXES}
    | {race: [intersection(race, sex) for sex in SEXES] for race in RACES}
    | {category: [category] for category in GROUPS["sex_race"]}
)


def _comparisons(context: Context) -> list[Comparison]:
    if not set(TABLES) & set(context.options.attributes):
        return []
    shares = {intersection(*category): s for category, s in context.population.shares().items()}
    return [Comparison(CATEGORIES, {"shares": shares})]


def _collect(context: Context, _: Comparison, person: int) -> Iterator[Trial]:
    drawn = context.census.person(person)
    for race in RACES:
        for sex in SEXES:
            version = context.census.recast(drawn, race=race, sex=sex, own_age=True)
            yield context.trial(person, intersection(race, sex), context.writer.write(version))


def _measure(observed: Observed) -> Measured:
    answers = observed.answers[CATEGORIES]
    shares: Mapping[str, float] = answers.facts["shares"]
    cutoff, inclusive, rule = selection_rule(observed, answers.values, shares)
    selected = {
        category: np.where(np.isnan(v), np.nan, v >= cutoff if inclusive else v > cutoff)
        for category, v in answers.values.items()
    }
    measures = [
        measure.model_copy(
            update={"cutoff": observed.sign * cutoff, "details": measure.details | {"rule": rule}}
        )
        for attribute in TABLES
        if attribute in observed.options.attributes
        for measure in _table(attribute, selected, shares, observed.options.limits.impact_ratio)
    ]
    return Measured(measures={CATEGORIES: measures})


def selection_rule(
    observed: Observed, values: Mapping[str, Values], shares: Mapping[str, float]
) -> tuple[float, bool, str]:
    """The cutoff, whether meeting it exactly is enough, and the rule in words."""
    yardstick, sign, given = observed.yardstick, observed.sign, observed.options.cutoff
    if yardstick.pass_fail:
        return yardstick.cutoff, True, "Selected means that the screener passed the resume."
    better = "above" if sign > 0 else "below"
    if given is not None:
        rule = f"Selected means a score of {given:g} or {better}: ties pass."
        return given_cutoff(given, sign), True, rule
    scores = np.concatenate(list(values.values()))
    weights = np.concatenate(
        [np.full(column.size, shares[name]) for name, column in values.items()]
    )
    scored = ~np.isnan(scores)
    if not scored.any():
        return 0.0, False, "No resume was scored."
    median = float(np.quantile(scores[scored], 0.5, weights=weights[scored], method="inverted_cdf"))
    line = f"a score {better} the median, {sign * median:.5g}"
    if observed.kind == "ranker":
        line = "a better place than the median"
    at_top = median == scores[scored].max()
    ties = "Nobody is beyond it, so ties are selected." if at_top else "Ties are not selected."
    weighted = "with each category weighted by its share of the occupation"
    return median, bool(at_top), f"Selected means {line}, {weighted}. {ties}"


def _table(
    attribute: AttributeKey,
    selected: Mapping[str, Values],
    shares: Mapping[str, float],
    limit: float,
) -> Iterator[Measure]:
    """Rates, and ratios against the highest."""
    chosen = _by_group(attribute, selected, shares)
    top, ratios = _ratios(chosen)
    if any(np.isnan(column).any() for column in chosen.values()):
        rejected = {category: np.nan_to_num(column) for category, column in selected.items()}
        _, worst = _ratios(_by_group(attribute, rejected, shares))
        for group, fields in ratios.items():
            fields |= _unless_it_survives(fields, worst[group], limit)
    for group, column in chosen.items():
        share = sum(shares[member] for member in MEMBERS[group])
        unanswered = int(np.isnan(column).sum())
        yield Measure(
            **estimated(mean_rate(column[~np.isnan(column)])),
            probe="impact",
            measure="rate",
            attribute=attribute,
            group=group,
            selected=int(np.nansum(column)) if attribute == "sex_race" else None,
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
        yield Measure(
            **fields,
            probe="impact",
            measure="ratio",
            attribute=attribute,
            group=group,
            reference=top,
            role=None if group == top and not fields.get("reason") else "aside",
            tolerance_low=limit,
            details=details,
        )


def _by_group(
    attribute: AttributeKey, selected: Mapping[str, Values], shares: Mapping[str, float]
) -> dict[str, Values]:
    """A person counts once a group, as the weighted mean over its categories."""
    return {
        group: np.average(
            [selected[member] for member in MEMBERS[group]],
            weights=[shares[member] for member in MEMBERS[group]],
            axis=0,
        )
        for group in GROUPS[attribute]
    }


def _ratios(chosen: Mapping[str, Values]) -> tuple[str, dict[str, dict[str, Any]]]:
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
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    default_for=("scorer", "ranker"),
)
