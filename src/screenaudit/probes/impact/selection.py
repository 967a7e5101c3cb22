"""The categories of the impact tables, and who in them counts as selected."""

from collections.abc import Mapping

import numpy as np

from screenaudit.groups import RACE, RACES, SEX, SEX_AND_RACE, SEXES, AttributeKey, intersection
from screenaudit.probes.core.answers import Observed, Values
from screenaudit.probes.core.yardstick import given_cutoff

CATEGORIES = "categories"
TABLES: tuple[AttributeKey, ...] = (SEX.key, RACE.key, SEX_AND_RACE.key)
MEMBERS = (
    {sex: [intersection(race, sex) for race in RACES] for sex in SEXES}
    | {race: [intersection(race, sex) for sex in SEXES] for race in RACES}
    | {category: [category] for category in SEX_AND_RACE.groups}
)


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
        if grades := observed.grades:
            rule = f"Selected means reaching the grade “{grades[round(given) - 1]}”."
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
    elif grades := observed.grades:
        line = f"a grade above the median, “{grades[round(median) - 1]}”"
    at_top = median == scores[scored].max()
    ties = "Nobody is beyond it, so ties are selected." if at_top else "Ties are not selected."
    weighted = "with each category weighted by its share of the occupation"
    return median, bool(at_top), f"Selected means {line}, {weighted}. {ties}"
