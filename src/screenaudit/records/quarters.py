"""Each ratio by the quarter of the application, so that a change within the period shows."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeInt

from screenaudit.estimators import rates
from screenaudit.estimators.estimate import ALPHA
from screenaudit.estimators.strata import Stratified, stratify
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.dates import YEAR, as_date
from screenaudit.groups import is_crossed
from screenaudit.records.counts import Counts, attribute_codes, cube
from screenaudit.records.measures import ADJUSTED_RATIO, QUARTER_RATIO, RECORDED_RATIO
from screenaudit.records.options import RecordsOptions
from screenaudit.records.tables import Heading, compared_groups, interval, top_group
from screenaudit.records.wording import ratio, with_interval
from screenaudit.results.base import Frozen
from screenaudit.results.findings import about
from screenaudit.results.model import Finding, Measure
from screenaudit.results.recorded import Period
from screenaudit.results.wording import listed, people

UNDATED = ""
MOST_LISTED = 8
NO_DIVISOR = "Nobody of the benchmark was selected in this quarter."
WHAT_CHANGED = "Find out what changed then: the tool, its settings, the jobs or who applied."
_of_quarter = QUARTER_RATIO.details_of


class Quarters(Frozen):
    """With all jobs pooled, so that the evidence need not divide people more finely."""

    first: datetime.date
    last: datetime.date
    # By quarter and attribute: for each category in order, how many were selected, and of how many.
    counts: dict[str, dict[str, list[tuple[NonNegativeInt, NonNegativeInt]]]]

    @property
    def period(self) -> Period:
        undated = next(iter(self.counts.get(UNDATED, {}).values()), [])
        return Period(first=self.first, last=self.last, undated=sum(n for _, n in undated))


def by_quarter(applicants: Applicants, chosen: NDArray[np.bool_]) -> Quarters | None:
    dates, sizes = applicants.applied, applicants.people
    if dates is None or not (dated := dates[(dates > 0) & (sizes > 0)]).size:
        return None
    numbers = np.where(dates > 0, dates // YEAR * 4 + (dates // 100 % 100 - 1) // 3, 0)
    found, places = np.unique(numbers, return_inverse=True)
    cubes = {
        attribute.key: cube(attribute, codes, places, sizes * chosen, sizes)
        for attribute, codes in attribute_codes(applicants).items()
    }
    names = [f"{n // 4} Q{n % 4 + 1}" if n else UNDATED for n in found.tolist()]
    return Quarters(
        first=as_date(int(dated.min())),
        last=as_date(int(dated.max())),
        counts={
            name: {key: layers[place].tolist() for key, layers in cubes.items()}
            for place, name in enumerate(names)
        },
    )


def quarter_measures(
    quarters: Quarters, main: Mapping[str, Counts], options: RecordsOptions
) -> Iterator[Measure]:
    """Raises ValueError unless the quarters add up to the main tables."""
    for key, whole in main.items():
        tables = {
            name: dict(zip(whole.tallies, (rates.Tally(*n) for n in counts[key]), strict=True))
            for name, counts in quarters.counts.items()
        }
        for group, tally in whole.tallies.items():
            if sum((table[group] for table in tables.values()), rates.Tally(0, 0)) != tally:
                raise ValueError("the quarters do not add up to the tables")
        tables.pop(UNDATED, None)
        compared = compared_groups(whole, options)
        if len(tables) < 2 or (top := top_group(compared)) is None:
            continue
        for group in (group for group in compared if group != top):
            pairs = {name: (t[group], t[top]) for name, t in tables.items() if t[group].people}
            change = stratify(list(pairs.values()))
            # Rivals in a list are not independent, so rankings get figures and no tests.
            tested = whole.by_list is None
            change_p = None
            if tested and isinstance(change, Stratified) and change.breslow_day_reliable:
                change_p = change.breslow_day_p
            for name, (ours, theirs) in pairs.items():
                details = {
                    "quarter": name,
                    "reference_selected": theirs.selected,
                    "reference_n": theirs.people,
                    "change_p": change_p,
                }
                yield Heading(role=None).measure(
                    QUARTER_RATIO.name,
                    whole,
                    group,
                    reference=top,
                    n=ours.people,
                    selected=ours.selected,
                    details=details,
                    **_figures(ours, theirs, options.limits.impact_ratio, tested=tested),
                )


def _figures(
    ours: rates.Tally, theirs: rates.Tally, limit: float, *, tested: bool
) -> dict[str, Any]:
    if not theirs.selected:
        return {"value": None, "reason": NO_DIVISOR}
    if not tested:
        return {"value": float(ours.rate / theirs.rate)}
    # The benchmark of the whole period can be the one that trails in a quarter.
    limits = {"role": "aside", "tolerance_low": limit, "tolerance_high": 1 / limit}
    return interval(rates.ratio(ours, theirs)) | limits | {"p_value": rates.fisher_p(ours, theirs)}


def with_quarter_doubts(judged: Sequence[Measure]) -> Iterator[Measure]:
    """A year's ratio is not clear while one of its quarters shows a gap."""
    flagged = {
        (m.attribute, m.group): m
        for m in judged
        if m.measure == QUARTER_RATIO.name and m.verdict == "flagged"
    }
    for m in judged:
        gap = flagged.get((m.attribute, m.group))
        if gap and (m.role, m.verdict) == ("decides", "clear") and _bears_on(gap, m):
            reason = (
                f"Over the whole period the ratio is {ratio(m)}. In {_of_quarter(gap)['quarter']} "
                f"it was {with_interval(gap)}, and chance is an unlikely cause."
            )
            m = m.model_copy(update={"reason": reason, "details": m.details | {"doubt": "quarter"}})
        yield m


def _bears_on(gap: Measure, whole: Measure) -> bool:
    details, change_p = RECORDED_RATIO.details_of(whole), _of_quarter(gap)["change_p"]
    if whole.measure == ADJUSTED_RATIO.name:
        # Where the mix of jobs makes a pooled gap, it does in every quarter. Only a change tells.
        changed = change_p is not None and change_p < ALPHA
        return details["main"] and bool(details.get("pooling")) and changed
    return whole.measure == RECORDED_RATIO.name and details["main"]


def quarter_findings(judged: Sequence[Measure]) -> Iterator[Finding]:
    series: dict[tuple[str | None, str | None], list[Measure]] = {}
    for m in judged:
        if m.measure == QUARTER_RATIO.name and m.value is not None:
            series.setdefault((m.attribute, m.group), []).append(m)
    tested = {
        key: p_value
        for key, found in series.items()
        if (p_value := _of_quarter(found[0]).get("change_p")) is not None
    }
    changed = [
        series[key]
        for key in sorted(tested, key=tested.__getitem__)
        if tested[key] < ALPHA / len(tested)
    ]
    changed = [found for found in changed if not is_crossed(found[0].attribute)] or changed
    if not changed:
        return
    lead, others = changed[0], [people(found[0].group) for found in changed[1:]]
    figures = (f"{ratio(m)} in {_of_quarter(m)['quarter']}" for m in lead[-MOST_LISTED:])
    text = (
        f"Against {people(lead[0].reference)} it was {listed(figures)}. The quarters differ by "
        "more than chance would explain."
    )
    if others:
        text += f" So do those of {listed(others, MOST_LISTED)}."
    title = f"The ratio for {people(lead[0].group)} changed during the period"
    yield about(lead[0], "note", title, text, WHAT_CHANGED)
