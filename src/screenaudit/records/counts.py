"""Counting who was selected, by group and job."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit import groups
from screenaudit.estimators.list_rates import gap_design_effect, rate_design_effect, within_lists
from screenaudit.estimators.rates import Tally
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.labels import MEANINGS, UNKNOWN
from screenaudit.results.recorded import NON_BINARY

# What the codes of each attribute stand for.
CATEGORIES = {
    "sex": MEANINGS["sex"],
    "race": MEANINGS["race"],
    "sex_race": (*groups.GROUPS["sex_race"], NON_BINARY, UNKNOWN),
    "age": MEANINGS["age"],
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Counts:
    """One table: the tallies of one attribute's categories."""

    attribute: str
    tallies: dict[str, Tally]  # For all of `CATEGORIES`.
    by_list: NDArray[np.int64] | None = None  # As `cube` gives it, for rankings.

    @property
    def statutory(self) -> dict[str, Tally]:
        return {g: tally for g, tally in self.tallies.items() if g not in (NON_BINARY, UNKNOWN)}

    @property
    def present(self) -> list[str]:
        return [group for group, tally in self.statutory.items() if tally.people]

    @property
    def known(self) -> int:
        return sum(tally.people for tally in self.statutory.values())

    def design_effect(self, group: str, reference: str | None = None) -> float:
        """Of a group's rate, or of its gap from a reference."""
        if self.by_list is None:
            return 1
        if reference is None:
            return rate_design_effect(self._lists_of(group))
        return gap_design_effect(self._lists_of(group), self._lists_of(reference))

    def within_lists(self, group: str, reference: str) -> tuple[float | None, float]:
        return within_lists(self._lists_of(group), self._lists_of(reference))

    def _lists_of(self, group: str) -> NDArray[np.int64]:
        assert self.by_list is not None
        return self.by_list[:, CATEGORIES[self.attribute].index(group)]


def attribute_codes(categories: Mapping[str, NDArray[np.int64]]) -> dict[str, NDArray[np.int64]]:
    """Codes into `CATEGORIES` for every attribute that the file allows, in the order to print."""
    codes = dict(categories)
    if "sex" in codes and "race" in codes:
        crossed = [[_crossed(race, sex) for sex in MEANINGS["sex"]] for race in MEANINGS["race"]]
        codes["sex_race"] = np.array(crossed)[codes["race"], codes["sex"]]
    return {attribute: codes[attribute] for attribute in CATEGORIES if attribute in codes}


def _crossed(race: str, sex: str) -> int:
    name = UNKNOWN if UNKNOWN in (race, sex) else groups.intersection(race, sex)
    return CATEGORIES["sex_race"].index(NON_BINARY if sex == NON_BINARY else name)


def cube(
    attribute: str,
    codes: NDArray[np.int64],
    strata: NDArray[np.int64],
    selected: NDArray[np.int64],
    people: NDArray[np.int64],
    least_strata: int = 1,
) -> NDArray[np.int64]:
    """For each stratum and category, the number selected and the number of people."""
    width = len(CATEGORIES[attribute])
    size = max(int(strata.max(initial=0)) + 1, least_strata) * width
    cells = strata * width + codes
    sums = [np.bincount(cells, weights, size) for weights in (selected, people)]
    return np.stack(sums, axis=1).astype(np.int64).reshape(-1, width, 2)


def as_counts(
    attribute: str, layer: NDArray[np.int64], by_list: NDArray[np.int64] | None = None
) -> Counts:
    tallies = dict(zip(CATEGORIES[attribute], (Tally(*row) for row in layer.tolist()), strict=True))
    return Counts(attribute=attribute, tallies=tallies, by_list=by_list)


def pooled_counts(
    attribute: str, codes: NDArray[np.int64], selected: NDArray[np.int64], people: NDArray[np.int64]
) -> Counts:
    return as_counts(attribute, cube(attribute, codes, np.zeros_like(codes), selected, people)[0])


def count(
    applicants: Applicants,
    attribute: str,
    codes: NDArray[np.int64],
    selected: NDArray[np.bool_],
    eligible: NDArray[np.bool_] | None = None,
) -> tuple[Counts, dict[str, Counts]]:
    """The pooled table, and one for each job in which anyone has an outcome."""
    people = applicants.people if eligible is None else applicants.people * eligible
    chosen = people * selected
    by_job = cube(attribute, codes, applicants.jobs, chosen, people, len(applicants.job_names))
    by_list, job_of_list = None, np.zeros(0, np.int64)
    if applicants.lists is not None:
        by_list = cube(attribute, codes, applicants.lists, chosen, people)
        job_of_list = np.zeros(len(by_list), np.int64)
        job_of_list[applicants.lists] = applicants.jobs
    jobs = {
        name: as_counts(
            attribute, by_job[job], None if by_list is None else by_list[job_of_list == job]
        )
        for job, name in enumerate(applicants.job_names)
        if by_job[job].any()
    }
    return as_counts(attribute, by_job.sum(axis=0), by_list), jobs
