"""The tables of the public summary, which must give away nobody's outcome.

Blanking a small cell is not enough, since the other tables add up to it, and blanking more cells
would hide the rates of large categories. So people who share their sex and race with too few others
are left out of every figure. The summary is then the same whatever became of them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.rates import Tally
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.labels import ASKED, MEANINGS
from screenaudit.questions import UNKNOWN
from screenaudit.records.counts import Counts, attribute_codes, pooled_counts
from screenaudit.records.options import RecordsOptions
from screenaudit.records.tables import compared_groups, top_group, without_ratio
from screenaudit.results.recorded import FEWEST_SHOWN, PUBLIC_TABLES, PublicRow

CROSSED = tuple(field for field in PUBLIC_TABLES if field in ASKED)


def withheld_rows(applicants: Applicants, options: RecordsOptions) -> NDArray[np.bool_]:
    """Unknown counts as a sex and as a race, since a table's remainder can be worked out."""
    kinds = np.zeros_like(applicants.people)
    described = np.zeros(len(kinds), bool)
    fields = [field for field in CROSSED if field in applicants.categories]
    for field in fields:
        kinds = kinds * len(MEANINGS[field]) + applicants.categories[field]
        described |= applicants.categories[field] != MEANINGS[field].index(UNKNOWN)
    few = np.bincount(kinds, applicants.people)[kinds] < FEWEST_SHOWN
    # Half beat the median, so there the tables give away the people who are in none of them.
    exposed = described | ("score" in applicants.columns)
    return np.asarray(few & exposed & bool(fields and options.exclude_small))


def public_rows(
    applicants: Applicants,
    options: RecordsOptions,
    chosen: NDArray[np.bool_] | Mapping[str, Mapping[str, int]],
) -> Iterator[PublicRow]:
    """`chosen` marks the selected rows, or counts them by attribute and category."""
    people, codes = applicants.people, attribute_codes(applicants.categories)
    shown = people * ~withheld_rows(applicants, options)
    for attribute in (name for name in PUBLIC_TABLES if name in codes):
        everyone = pooled_counts(attribute, codes[attribute], 0 * people, people)
        selected = 0 * shown if isinstance(chosen, Mapping) else shown * chosen
        counts = pooled_counts(attribute, codes[attribute], selected, shown)
        if isinstance(chosen, Mapping):
            tallies = {g: Tally(chosen[attribute][g], t.people) for g, t in counts.tallies.items()}
            counts = replace(counts, tallies=tallies)
        yield from _rows(counts, everyone, options)


def _rows(counts: Counts, everyone: Counts, options: RecordsOptions) -> Iterator[PublicRow]:
    large = compared_groups(everyone, options)
    compared = {g: counts.tallies[g] for g in large if counts.tallies[g].people}
    top, spared = top_group(compared), without_ratio(counts, compared, options)
    withheld = {g: everyone.tallies[g].people - t.people for g, t in counts.tallies.items()}

    def rate(group: str, of_withheld: int) -> float:
        selected = counts.tallies[group].selected + of_withheld * withheld[group]
        return selected / everyone.tallies[group].people

    def bound(group: str, ours: int) -> float:
        best = max(rate(other, ours if other == group else 1 - ours) for other in compared)
        return rate(group, ours) / best

    for group in [*counts.statutory, *filter(None, [everyone.beside])]:
        tally = counts.tallies[group]
        ratio = bounds = None
        if top and tally.people and group not in spared:
            ratio = float(tally.rate / compared[top].rate)
            bounds = bound(group, 0), bound(group, 1)
        small = group in everyone.present and group not in large
        yield PublicRow(
            attribute=counts.attribute,
            group=group,
            people=tally.people,
            withheld=withheld[group],
            selected=tally.selected,
            ratio=ratio,
            excluded=small and ratio is None,
            bounds=bounds,
        )
