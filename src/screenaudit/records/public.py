"""The tables of the public summary, which must give away nobody's outcome.

Blanking a small cell is not enough, since the other tables add up to it, and blanking more cells
would hide the rates of large categories. So people who share their sex and race with too few others
are left out of every figure. The summary is then the same whatever became of them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.rates import Tally
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.labels import ASKED, MEANINGS
from screenaudit.questions import UNKNOWN
from screenaudit.records.counts import Codes, Counts, pooled_counts
from screenaudit.records.options import RecordsOptions
from screenaudit.records.tables import compared_groups, top_group, without_ratio
from screenaudit.results.recorded import FEWEST_SHOWN, PUBLIC_TABLES, PublicRow

CROSSED = tuple(field for field in PUBLIC_TABLES if field in ASKED)
Mask = NDArray[np.bool_]


def withheld_rows(applicants: Applicants, options: RecordsOptions) -> Mask:
    kinds, exposed = _kinds(applicants, options)
    return np.asarray(exposed & (np.bincount(kinds, applicants.people)[kinds] < FEWEST_SHOWN))


def withheld_in_jobs(applicants: Applicants, options: RecordsOptions) -> Mask:
    """The pooled tables less those of the jobs must not leave too few people, either."""
    kinds, exposed = _kinds(applicants, options)
    sizes = np.zeros((kinds.max() + 1, len(applicants.job_names)), np.int64)
    np.add.at(sizes, (kinds, applicants.jobs), applicants.people)
    few = sizes < FEWEST_SHOWN
    remainders = (sizes * few).sum(axis=1)
    telling = np.flatnonzero((remainders > 0) & (remainders < FEWEST_SHOWN))
    few[telling, np.where(few, np.inf, sizes)[telling].argmin(axis=1)] = True
    return np.asarray(exposed & few[kinds, applicants.jobs])


def _kinds(applicants: Applicants, options: RecordsOptions) -> tuple[NDArray[np.int64], Mask]:
    """Each entry's sex and race as one number, and whether the tables could give it away.

    Unknown counts as a sex and as a race, since a table's remainder can be worked out.
    """
    kinds = np.zeros_like(applicants.people)
    described = np.zeros(len(kinds), bool)
    fields = [field for field in CROSSED if field in applicants.categories]
    for field in fields:
        kinds = kinds * len(MEANINGS[field]) + applicants.categories[field]
        described |= applicants.categories[field] != MEANINGS[field].index(UNKNOWN)
    # Half beat the median, so there the tables give away the people who are in none of them.
    exposed = described | ("score" in applicants.columns)
    return kinds, exposed & bool(fields and options.exclude_small)


@dataclass(frozen=True, slots=True)
class Shown:
    """Whom some of the summary's tables count, and whose outcomes they give."""

    codes: Codes
    people: NDArray[np.int64]
    withheld: Mask
    options: RecordsOptions

    @property
    def people_withheld(self) -> int:
        return int(self.people[self.withheld].sum())

    def everyone(self) -> list[Counts]:
        statutory = (attribute for attribute in self.codes if attribute.statutory)
        return [pooled_counts(a, self.codes[a], 0 * self.people, self.people) for a in statutory]

    def rows(self, chosen: Mask | Mapping[str, Mapping[str, int]]) -> list[PublicRow]:
        """`chosen` marks the selected entries, or counts them by attribute and category."""
        shown, rows = self.people * ~self.withheld, []
        for everyone in self.everyone():
            attribute = everyone.attribute
            selected = 0 * shown if isinstance(chosen, Mapping) else shown * chosen
            counts = pooled_counts(attribute, self.codes[attribute], selected, shown)
            if isinstance(chosen, Mapping):
                passed = chosen[attribute.key]
                tallies = {g: Tally(passed[g], t.people) for g, t in counts.tallies.items()}
                counts = replace(counts, tallies=tallies)
            rows += list(_rows(counts, everyone, self.options))
        return rows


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
            attribute=counts.attribute.key,
            group=group,
            people=tally.people,
            withheld=withheld[group],
            selected=tally.selected,
            ratio=ratio,
            excluded=small and ratio is None,
            bounds=bounds,
        )
