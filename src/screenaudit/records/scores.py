"""What the tables need to know of the scores, so that nobody's own score need be kept."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from screenaudit.exports.applicants import Applicants
from screenaudit.records.counts import Codes, as_counts, attribute_codes, cube, pooled_counts
from screenaudit.records.options import RecordsOptions
from screenaudit.records.public import withheld_rows
from screenaudit.records.tables import compared_groups
from screenaudit.results.base import Frozen
from screenaudit.results.recorded import FEWEST_SHOWN

MOST_BANDS = 20  # Between the cutoffs of the chart.
FEWEST_IN_BAND = 20
Passing = dict[str, dict[str, int]]  # How many pass, by attribute and category, all jobs pooled.


class Point(Frozen):
    cutoff: float
    passing: Passing


class Scores(Frozen):
    median: float
    span: tuple[float, float]  # Round numbers between which the scores lie.
    curve: list[Point]
    public: Point | None  # The median of those whom the summary shows, and who of them beat it.


def summarised(applicants: Applicants, options: RecordsOptions) -> Scores:
    order = np.argsort(applicants.outcomes)
    scores, people = applicants.outcomes[order], applicants.people[order]
    codes = {name: each[order] for name, each in attribute_codes(applicants).items()}

    bands = min(MOST_BANDS, int(people.sum()) // FEWEST_IN_BAND)
    quantiles = _at_places(scores, people, np.arange(1, bands) * people.sum() // max(bands, 1))
    places = _round_places(quantiles if quantiles.size and np.ptp(quantiles) else scores)
    grid = {round(each, places) + 0.0 for each in quantiles.tolist()}
    cutoffs = sorted({*grid, *options.cutoffs}) if len(grid) > 1 else []

    public, shown = None, people * ~withheld_rows(applicants, options)[order]
    if 0 < shown.sum() < people.sum():
        median = _median(scores, shown)
        above = shown * (options.sign * scores > options.sign * median)
        tables = [pooled_counts(a, codes[a], above, shown) for a in codes if a.statutory]
        passing = {t.attribute.key: {g: of.selected for g, of in t.tallies.items()} for t in tables}
        public = Point(cutoff=median, passing=passing)

    step = 10.0**-places
    lowest, highest = math.floor(scores[0] / step) * step, math.ceil(scores[-1] / step) * step
    return Scores(
        median=_median(scores, people),
        span=(round(lowest, places), round(highest, places)),
        curve=_curve(scores, people, codes, cutoffs, options),
        public=public,
    )


def _curve(
    scores: NDArray[np.float64],
    people: NDArray[np.int64],
    codes: Codes,
    cutoffs: Sequence[float],
    options: RecordsOptions,
) -> list[Point]:
    sign = options.sign
    hurdles = np.sort(sign * np.array(cutoffs))
    cleared = np.searchsorted(hurdles, sign * scores, side="right")
    passing: dict[float, Passing] = {cutoff: {} for cutoff in cutoffs}
    for attribute in (attribute for attribute in codes if not attribute.parts):
        bands = cube(attribute, codes[attribute], cleared, people, people, len(hurdles) + 1)
        large = compared_groups(as_counts(attribute, bands.sum(axis=0)), options)
        drawn = [group for group, tally in large.items() if tally.people >= FEWEST_SHOWN]
        for cutoff in cutoffs:
            beyond = bands[np.searchsorted(hurdles, sign * cutoff) + 1 :].sum(axis=0)
            passed = as_counts(attribute, beyond).tallies
            passing[cutoff][attribute.key] = {group: passed[group].people for group in drawn}
    return [Point(cutoff=cutoff, passing=counts) for cutoff, counts in passing.items()]


def _median(scores: NDArray[np.float64], people: NDArray[np.int64]) -> float:
    total = int(people.sum())
    return float(_at_places(scores, people, np.array([(total - 1) // 2, total // 2])).mean())


def _at_places(
    scores: NDArray[np.float64], people: NDArray[np.int64], places: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Of sorted scores, those of the people at these places from the bottom, counted from 0."""
    return scores[np.searchsorted(np.cumsum(people), places, side="right")]


def _round_places(values: NDArray[np.float64]) -> int:
    """Decimal places that leave from ten to a hundred steps across the values."""
    width = float(np.ptp(values)) or abs(float(values[0])) or 1
    return 1 - math.floor(math.log10(width))
