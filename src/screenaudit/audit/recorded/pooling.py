"""Impact ratios within jobs, and what pooling the jobs does to them."""

from collections.abc import Iterator, Sequence

from screenaudit.audit.recorded.counts import Counts
from screenaudit.audit.recorded.options import RecordsOptions
from screenaudit.audit.recorded.tables import Heading, compared_groups, top_group
from screenaudit.estimators.estimate import NotEstimable
from screenaudit.estimators.list_rates import p_if_same_side
from screenaudit.estimators.rates import allow_for_picking
from screenaudit.estimators.strata import Stratified, stratify
from screenaudit.results.model import Measure


def adjusted_measures(
    pooled: Counts, jobs: Sequence[Counts], heading: Heading, options: RecordsOptions
) -> Iterator[Measure]:
    compared, limit = compared_groups(pooled, options), options.limits.impact_ratio
    top = top_group(compared)
    if top is None:
        return
    for group in (group for group in compared if group != top):
        pooled_ratio = float(compared[group].rate / compared[top].rate)
        details = {**heading.details, "pooled_ratio": pooled_ratio}
        within = stratify(
            [(job.tallies[group], job.tallies[top]) for job in jobs],
            pooled.design_effect(group, top),
        )
        if isinstance(within, NotEstimable):
            fields = {"value": None, "n": within.n, "reason": within.reason, "details": details}
            yield heading.measure("adjusted_ratio", pooled, group, reference=top, **fields)
            continue
        p_value = within.p_value if within.test_reliable else None
        if p_value is not None and pooled.by_list is not None:
            # Within one job too, the groups may be in lists of different lengths.
            _, z = pooled.within_lists(group, top)
            p_value = max(p_value, p_if_same_side(z, within.ratio - 1))
        yield heading.measure(
            "adjusted_ratio",
            pooled,
            group,
            reference=top,
            value=within.ratio,
            low=within.low,
            high=within.high,
            n=within.people,
            p_value=None if p_value is None else allow_for_picking(p_value, len(compared)),
            role="decides" if within.low is not None else "flags",
            tolerance_low=limit,
            # The pooled top group can be the one that trails within jobs.
            tolerance_high=1 / limit,
            details=details
            | {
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
                "pooling": _effect_of_pooling(pooled_ratio, within, limit),
            },
        )


def _effect_of_pooling(pooled: float, within: Stratified, limit: float) -> str | None:
    """Named only where the two ratios differ by more than chance and fall on different sides."""
    if within.low is None or within.high is None or within.low <= pooled <= within.high:
        return None
    if within.ratio > 1 and (pooled < limit or within.ratio > 1 / limit):
        return "reverses"
    if pooled < limit <= within.ratio:
        return "creates"
    return "hides" if within.ratio < limit <= pooled else None
