"""Impact ratios within jobs, and what pooling the jobs does to them.

Where the mix of jobs distorts a pooled ratio, the ratio within jobs is judged in its place.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from screenaudit.estimators.estimate import ALPHA, NotEstimable
from screenaudit.estimators.list_rates import p_if_same_side
from screenaudit.estimators.picking import allow_for_picking, contenders
from screenaudit.estimators.strata import Stratified, stratify
from screenaudit.records.counts import Counts
from screenaudit.records.measures import ADJUSTED_RATIO, PAIR_RATIO, RECORDED_RATIO
from screenaudit.records.options import RecordsOptions
from screenaudit.records.tables import Heading, compared_groups, rivals_of
from screenaudit.records.untabled import Supposition
from screenaudit.results.model import Measure
from screenaudit.results.numbers import FOUR_FIFTHS, RATIO, number

# With few people, a mix that moves a ratio by this factor counts without being shown sure.
LARGE_MIX = 1.1
COMPARABLE_SHARE = 0.5  # Of a group, in jobs that hold the reference too.


@dataclass(frozen=True, slots=True, kw_only=True)
class Jobs:
    """One attribute's table, pooled and for each job."""

    pooled: Counts
    each: Sequence[Counts]
    supposed: Sequence[Supposition]
    options: RecordsOptions

    def within(self, group: str, reference: str, for_top: int = 1) -> Stratified | NotEstimable:
        pairs = [(job.tallies[group], job.tallies[reference]) for job in self.each]
        return stratify(pairs, self.pooled.design_effect(group, reference), contenders=for_top)


def like_with_like(table: Sequence[Measure], jobs: Jobs, heading: Heading) -> list[Measure]:
    """A pooled table's measures, with the ratios within jobs after them."""
    if len(jobs.each) < 2:
        return list(table)
    against_top = [
        m
        for m in table
        if RECORDED_RATIO.details_of(m).get("statutory") and m.reference and m.low is not None
    ]
    adjusted = list(_adjusted(against_top, jobs, heading)) if heading.role != "aside" else []
    references = [m.reference for m in adjusted]
    adjusted.sort(key=lambda m: references.index(m.reference))  # The report heads each run.
    replaced = {m.group for m in adjusted}
    kept = (_explained(m, jobs, replaced=m.group in replaced) for m in table)
    # A second comparison is there only to flag.
    return [m for m in kept if m.role or m.measure != PAIR_RATIO.name] + adjusted


def _explained(m: Measure, jobs: Jobs, *, replaced: bool) -> Measure:
    """A ratio stands while a gap within jobs does, unless a test of that has `replaced` it."""
    if not (m.role and m.group and m.reference) or m.reason or m.value is None or m.low is None:
        return m
    limit, within = jobs.options.limits.impact_ratio, jobs.within(m.group, m.reference)
    if isinstance(within, NotEstimable):
        return m
    shown_within = within.ratio < limit and (within.high or 0) < 1
    if shown_within and not (replaced and within.test_reliable):
        return m
    among_rivals = RECORDED_RATIO.details_of(m).get("within_lists")
    if among_rivals is not None and among_rivals < limit:
        return m
    if (effect := _effect_of_pooling(m.value, m.low, within, limit)) is None:
        return m
    reason = (
        f"The mix of jobs distorts this ratio, so it is not judged. Within jobs it is "
        f"{number(within.ratio, RATIO, [limit])}."
    )
    details = m.details | {"pooling": effect, "within_jobs": within.ratio}
    return m.model_copy(update={"role": None, "reason": reason, "details": details})


def _adjusted(ratios: Sequence[Measure], jobs: Jobs, heading: Heading) -> Iterator[Measure]:
    """Against the group that does best within jobs, since the mix alone can put another on top."""
    if not ratios:
        return
    top, compared = str(ratios[0].reference), compared_groups(jobs.pooled, jobs.options)
    plain = {group: jobs.within(group, top) for group in compared if group != top}
    known = {g: found for g, found in plain.items() if isinstance(found, Stratified)}
    ahead = [g for g, found in known.items() if found.ratio > 1 and _comparable(jobs, g, found)]
    best = max(ahead, key=lambda group: known[group].ratio, default=top)
    highs = {top: 1.0} | {group: found.high or 0 for group, found in known.items()}
    for m in ratios:
        group = str(m.group)
        reference = _surest(jobs, group, top, compared) or _usual(jobs, group, top, best)
        within = jobs.within(group, reference, contenders(highs, group))
        pooled = float(jobs.pooled.tallies[group].rate / jobs.pooled.tallies[reference].rate)
        details: dict[str, Any] = {**heading.details, "pooled_ratio": pooled}
        fields: dict[str, Any]
        if isinstance(within, NotEstimable):
            fields = {"value": None, "n": within.n, "reason": within.reason}
        else:
            low = (m.low or 0) * pooled / m.value if m.value else 0
            effect = _effect_of_pooling(pooled, low, within, jobs.options.limits.impact_ratio)
            details |= _figures(within) | {"pooling": effect}
            fields = _judged(jobs, group, reference, within)
            # `clear` waits for a ratio without an interval only where pooling changes it.
            awaited = within.low is not None or not math.isclose(pooled, within.ratio)
            fields["role"] = heading.role if awaited else "flags"
            if doubt := _doubt(jobs, group, reference, within):
                details["doubt"], fields["reason"] = doubt
        yield heading.measure(
            ADJUSTED_RATIO.name, jobs.pooled, group, reference=reference, details=details, **fields
        )


def _usual(jobs: Jobs, group: str, top: str, best: str) -> str:
    if best in (group, top):
        return top
    within = jobs.within(group, best)
    return best if isinstance(within, Stratified) and _comparable(jobs, group, within) else top


def _surest(jobs: Jobs, group: str, top: str, compared: Collection[str]) -> str | None:
    """The reference that shows a gap most surely, if any does. A small best group would hide it."""
    limit, shown = jobs.options.limits.impact_ratio, {}
    for rival in (rival for rival in compared if rival != group):
        within = jobs.within(group, rival)
        if isinstance(within, NotEstimable) or not within.test_reliable or within.p_value is None:
            continue
        beyond = within.ratio < limit or (rival == top and within.ratio > 1 / limit)
        if beyond and within.p_value < ALPHA:
            shown[rival] = within.p_value
    return min(shown, key=shown.__getitem__, default=None)


def _judged(jobs: Jobs, group: str, reference: str, within: Stratified) -> dict[str, Any]:
    pooled, limit = jobs.pooled, jobs.options.limits.impact_ratio
    p_value = within.p_value if within.test_reliable else None
    if p_value is not None:
        if pooled.by_list is not None:
            # Within one job too, the groups may be in lists of different lengths.
            _, z = pooled.within_lists(group, reference)
            p_value = max(p_value, p_if_same_side(z, within.ratio - 1))
        p_value = allow_for_picking(p_value, rivals_of(pooled, group, jobs.options))
    may_lead = group in compared_groups(pooled, jobs.options)
    return {
        "value": within.ratio,
        "low": within.low,
        "high": within.high,
        "n": within.people,
        "p_value": p_value,
        "tolerance_low": limit,
        # The pooled top group can be the one that trails within jobs.
        "tolerance_high": 1 / limit if may_lead else None,
    }


def _figures(within: Stratified) -> dict[str, Any]:
    return {
        "interval_below_four_fifths": within.high is not None and within.high < FOUR_FIFTHS,
        "jobs": within.strata,
        "odds_ratio": within.odds_ratio,
        "odds_low": within.odds_low,
        "odds_high": within.odds_high,
        "mantel_haenszel": within.chi_square,
        "mantel_haenszel_p": within.p_value,
        "breslow_day": within.breslow_day,
        "breslow_day_df": within.breslow_day_df,
        "breslow_day_p": within.breslow_day_p,
        "breslow_day_reliable": within.breslow_day_reliable,
    }


def _comparable(jobs: Jobs, group: str, within: Stratified) -> bool:
    return within.people >= COMPARABLE_SHARE * jobs.pooled.tallies[group].people


def _doubt(jobs: Jobs, group: str, reference: str, within: Stratified) -> tuple[str, str] | None:
    """The kind of doubt that keeps a ratio within jobs from clearing a pooled gap, and why."""
    limit, tallies = jobs.options.limits.impact_ratio, jobs.pooled.tallies
    if not limit <= within.ratio <= 1 / limit:
        return None
    if (
        not _comparable(jobs, group, within)
        and tallies[group].rate / tallies[reference].rate < limit
    ):
        return "apart", (
            f"Only {within.people:,} of the {tallies[group].people:,} people in this category "
            "applied to a job that the reference group applied to."
        )
    for each in jobs.supposed:
        ours, theirs = (
            (tallies[g] + each.tallies[g]).rate / tallies[g].rate for g in (group, reference)
        )
        if (worst := within.ratio * float(ours / theirs)) < limit:
            return each.doubt, each.reason(group, "ratio within jobs", worst)
    return None


def _effect_of_pooling(pooled: float, low: float, within: Stratified, limit: float) -> str | None:
    """Named where the two ratios really differ, and one of them leaves room for adverse impact.

    `low` is the lower limit of the pooled ratio.
    """
    if not within.ratio:
        return None
    sure = within.low is not None and not within.low <= pooled <= (within.high or 0)
    if not sure and 1 / LARGE_MIX < pooled / within.ratio < LARGE_MIX:
        return None
    if within.ratio < pooled:
        return "hides" if within.ratio < limit <= pooled else None
    if within.ratio > 1 and (low < limit or within.ratio > 1 / limit):
        return "reverses"
    if low >= limit:
        return None
    return "creates" if within.ratio >= limit else "widens"
