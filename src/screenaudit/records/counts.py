"""Counting who was selected, by group and job."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.list_rates import gap_design_effect, rate_design_effect, within_lists
from screenaudit.estimators.rates import Tally
from screenaudit.exports.applicants import Applicants, Untabled
from screenaudit.groups import BY_KEY, PARTS, Attribute
from screenaudit.questions import UNKNOWN
from screenaudit.results.recorded import PUBLIC_TABLES, TableCount

Codes = dict[Attribute, NDArray[np.int64]]  # Into each attribute's categories.


@dataclass(frozen=True, slots=True, kw_only=True)
class Counts:
    """One table: the tallies of one attribute's categories."""

    attribute: Attribute
    tallies: dict[str, Tally]  # For all of its categories.
    by_list: NDArray[np.int64] | None = None  # As `cube` gives it, for rankings.

    @property
    def statutory(self) -> dict[str, Tally]:
        return {g: tally for g, tally in self.tallies.items() if g in self.attribute.groups}

    @property
    def beside(self) -> str | None:
        """The category to show beside the table, if anyone is in it."""
        group = self.attribute.beside
        return group if group and self.tallies[group].people else None

    @property
    def present(self) -> list[str]:
        return [group for group, tally in self.statutory.items() if tally.people]

    @property
    def people(self) -> int:
        return sum(tally.people for tally in self.tallies.values())

    @property
    def known(self) -> int:
        return sum(tally.people for tally in self.statutory.values())

    @property
    def table_count(self) -> TableCount:
        unknown = self.tallies[UNKNOWN].people
        return TableCount(
            attribute=self.attribute.key,
            known=self.known,
            unknown=unknown,
            non_binary=self.people - self.known - unknown,
        )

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
        return self.by_list[:, self.attribute.categories.index(group)]


def attribute_codes(applicants: Applicants, among: Untabled | None = None) -> Codes:
    """For every attribute that the file allows, in the order to print."""
    read = (among or applicants).categories
    codes = {applicants.attributes[key]: each for key, each in read.items()}
    for attribute in BY_KEY.values():
        if attribute.parts and all(part in codes for part in attribute.parts):
            codes[attribute] = _crossing(attribute)[tuple(codes[part] for part in attribute.parts)]
    order = (*(BY_KEY[key] for key in PUBLIC_TABLES), *BY_KEY.values(), *codes)
    return {attribute: codes[attribute] for attribute in order if attribute in codes}


def _crossing(attribute: Attribute) -> NDArray[np.int64]:
    """Its code for each combination of its parts' codes."""
    names = {frozenset(PARTS[group]): group for group in attribute.groups}
    sides = [part.categories for part in attribute.parts]
    codes = []
    for cell in itertools.product(*sides):
        beside = next((part.beside for part in attribute.parts if part.beside in cell), None)
        codes.append(attribute.categories.index(beside or names.get(frozenset(cell), UNKNOWN)))
    return np.array(codes).reshape([len(side) for side in sides])


def cube(
    attribute: Attribute,
    codes: NDArray[np.int64],
    strata: NDArray[np.int64],
    selected: NDArray[np.int64],
    people: NDArray[np.int64],
    least_strata: int = 1,
) -> NDArray[np.int64]:
    """For each stratum and category, the number selected and the number of people."""
    width = len(attribute.categories)
    size = max(int(strata.max(initial=0)) + 1, least_strata) * width
    cells = strata * width + codes
    sums = [np.bincount(cells, weights, size) for weights in (selected, people)]
    return np.stack(sums, axis=1).astype(np.int64).reshape(-1, width, 2)


def as_counts(
    attribute: Attribute, layer: NDArray[np.int64], by_list: NDArray[np.int64] | None = None
) -> Counts:
    tallies = dict(zip(attribute.categories, (Tally(*row) for row in layer.tolist()), strict=True))
    return Counts(attribute=attribute, tallies=tallies, by_list=by_list)


def pooled_counts(
    attribute: Attribute,
    codes: NDArray[np.int64],
    selected: NDArray[np.int64],
    people: NDArray[np.int64],
) -> Counts:
    return as_counts(attribute, cube(attribute, codes, np.zeros_like(codes), selected, people)[0])


def count(
    applicants: Applicants,
    attribute: Attribute,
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
