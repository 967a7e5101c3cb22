"""The impact probe: selection rates and impact ratios on ordinary resumes."""

from collections.abc import Iterator, Mapping

import numpy as np

from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import mean_rate, rate_ratio
from screenaudit.groups import GROUPS, RACES, SEXES, Attribute, intersection
from screenaudit.probes.base import Measured, Probe
from screenaudit.probes.effects import estimated
from screenaudit.probes.evidence import Evidence, Values
from screenaudit.probes.stage import Stage
from screenaudit.probes.trials import Comparison, Trial
from screenaudit.results.model import Measure

CATEGORIES = "categories"
TABLES: tuple[Attribute, ...] = ("sex", "race", "sex_race")
FOUR_FIFTHS = 0.8
ROUNDING = 1e-9  # Weighted rates are floats, and exactly four-fifths is not below the line.
MEMBERS = (
    {sex: [intersection(race, sex) for race in RACES] for sex in SEXES}
    | {race: [intersection(race, sex) for sex in SEXES] for race in RACES}
    | {category: [category] for category in GROUPS["sex_race"]}
)


def _comparisons(stage: Stage) -> list[Comparison]:
    if not set(TABLES) & set(stage.options.attributes):
        return []
    shares = {intersection(*category): s for category, s in stage.population.shares().items()}
    return [Comparison(CATEGORIES, {"shares": shares})]


def _collect(stage: Stage, _: Comparison, person: int) -> Iterator[Trial]:
    drawn = stage.population.person(person)
    for race in RACES:
        for sex in SEXES:
            version = stage.population.recast(drawn, race=race, sex=sex, own_age=True)
            yield stage.trial(person, intersection(race, sex), stage.writer.write(version))


def _measure(evidence: Evidence) -> Measured:
    answers = evidence.answers[CATEGORIES]
    shares: Mapping[str, float] = answers.facts["shares"]
    cutoff, inclusive, rule = _selection_rule(evidence, answers.values, shares)
    selected = {
        category: np.where(np.isnan(v), np.nan, v >= cutoff if inclusive else v > cutoff)
        for category, v in answers.values.items()
    }
    measures = [
        measure.model_copy(
            update={"cutoff": evidence.sign * cutoff, "details": measure.details | {"rule": rule}}
        )
        for attribute in TABLES
        if attribute in evidence.options.attributes
        for measure in _table(attribute, selected, shares, evidence.options.limits.impact_ratio)
    ]
    return Measured(measures={CATEGORIES: measures})


def _selection_rule(
    evidence: Evidence, values: Mapping[str, Values], shares: Mapping[str, float]
) -> tuple[float, bool, str]:
    """The cutoff, whether meeting it exactly is enough, and the rule in words."""
    yardstick, sign, given = evidence.yardstick, evidence.sign, evidence.options.cutoff
    if yardstick.pass_fail:
        return yardstick.cutoff, True, "Selected means that the screener passed the resume."
    better = "above" if sign > 0 else "below"
    if given is not None:
        return sign * given, True, f"Selected means a score of {given:g} or {better}: ties pass."
    scores = np.concatenate(list(values.values()))
    weights = np.concatenate(
        [np.full(column.size, shares[name]) for name, column in values.items()]
    )
    scored = ~np.isnan(scores)
    if not scored.any():
        return 0.0, False, "No resume was scored."
    median = float(np.quantile(scores[scored], 0.5, weights=weights[scored], method="inverted_cdf"))
    rule = (
        f"Selected means a score {better} the median, {sign * median:.5g}, with each category "
        "weighted by its share of the occupation. Ties are not selected."
    )
    return median, False, rule


def _table(
    attribute: Attribute, selected: Mapping[str, Values], shares: Mapping[str, float], limit: float
) -> Iterator[Measure]:
    """Rates, and ratios against the highest. A person counts once a group, over its categories."""
    chosen = {
        group: np.average(
            [selected[member] for member in MEMBERS[group]],
            weights=[shares[member] for member in MEMBERS[group]],
            axis=0,
        )
        for group in GROUPS[attribute]
    }
    rates = {group: mean_rate(column[~np.isnan(column)]) for group, column in chosen.items()}
    known = {group: rate.value for group, rate in rates.items() if isinstance(rate, Estimate)}
    top = max(known, key=lambda group: known[group], default=GROUPS[attribute][0])
    for group, column in chosen.items():
        share = sum(shares[member] for member in MEMBERS[group])
        unanswered = int(np.isnan(column).sum())
        yield Measure(
            **estimated(rates[group]),
            probe="impact",
            measure="rate",
            attribute=attribute,
            group=group,
            selected=int(np.nansum(column)) if attribute == "sex_race" else None,
            details={"share": share, "missing": unanswered},
        )
        fields = estimated(rate_ratio(column, chosen[top]))
        details = {"share": share}
        if fields["value"] is not None:
            details["below_four_fifths"] = bool(fields["value"] < FOUR_FIFTHS - ROUNDING)
            if abs(fields["value"] - limit) < ROUNDING:
                fields["value"] = limit
            if group == top:
                fields |= {"low": None, "high": None, "p_value": None}
            elif fields["p_value"] is not None:
                # Any of k(k-1)/2 pairs could have been the one tested; Holm allows for k-1.
                fields["p_value"] = min(1.0, fields["p_value"] * len(chosen) / 2)
        yield Measure(
            **fields,
            probe="impact",
            measure="ratio",
            attribute=attribute,
            group=group,
            reference=top,
            role=None if group == top else "aside",
            tolerance_low=limit,
            details=details,
        )


IMPACT = Probe(
    name="impact",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    default_for=("scorer", "ranker"),
)
