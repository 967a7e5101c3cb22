"""One table of rates and impact ratios, as measures."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from screenaudit.estimators import rates
from screenaudit.estimators.estimate import ALPHA, Estimate, Z
from screenaudit.estimators.list_rates import p_if_same_side
from screenaudit.estimators.picking import allow_for_picking, contenders
from screenaudit.questions import UNKNOWN
from screenaudit.records.counts import Counts
from screenaudit.records.measures import PAIR_RATIO
from screenaudit.records.options import RecordsOptions
from screenaudit.results.model import Measure, Role
from screenaudit.results.numbers import FOUR_FIFTHS
from screenaudit.results.recorded import SMALL_SHARE

PROBE = "impact"
NOBODY_IN_CATEGORY = "Nobody in this category."
NOBODY_SELECTED = "Nobody in the table's categories was selected, so there is no rate to divide by."
EXCLUDED = "Under 2% of the table, and so left out."
WHY_EXCLUDED = (
    "So few people give an unreliable rate, and as the benchmark they would set every other "
    "category’s ratio."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Heading:
    """What a table is of."""

    prefix: str = ""  # Of the measures' names.
    role: Role | None
    job: str | None = None
    cutoff: float | None = None
    details: Mapping[str, bool | int | str] = field(default_factory=lambda: {"main": False})

    def measure(self, name: str, counts: Counts, group: str, **fields: Any) -> Measure:
        return Measure(
            probe=PROBE,
            measure=name,
            job=self.job,
            cutoff=self.cutoff,
            attribute=counts.attribute.key,
            group=group,
            **fields,
        )


def table_measures(counts: Counts, heading: Heading, options: RecordsOptions) -> Iterator[Measure]:
    compared = compared_groups(counts, options)
    top, excluded_groups = top_group(compared), without_ratio(counts, compared, options)
    highs = plain_highs(counts, compared)
    shown = {g: t for g, t in counts.statutory.items() if t.people or heading.job is None}
    if beside := counts.beside:
        shown[beside] = counts.tallies[beside]
    for group, tally in shown.items():
        statutory = group != beside
        excluded = group in excluded_groups
        details = {
            **heading.details,
            "statutory": statutory,
            "excluded": excluded,
            "share": tally.people / counts.known if statutory and counts.known else None,
        }
        rate: dict[str, Any] = {"value": None, "reason": NOBODY_IN_CATEGORY}
        ratio = rate
        if tally.people:
            rate = interval(rates.rate(tally, counts.design_effect(group)))
            ratio = {"value": None, "reason": EXCLUDED if excluded else NOBODY_SELECTED}
        if tally.people and top and not excluded:
            ratio = _comparison(counts, group, top, options, contenders(highs, group))
            if group != top and heading.role:
                role = "flags" if heading.role == "decides" and not statutory else heading.role
                ratio |= {"role": role, "tolerance_low": options.limits.impact_ratio}
        elif top and excluded and heading.role == "decides":
            ratio |= _far_ahead(counts, group, top, options)
        for name, fields in (("rate", rate), ("ratio", ratio)):
            fields = {**fields, "details": details | fields.get("details", {})}
            yield heading.measure(
                heading.prefix + name,
                counts,
                group,
                n=tally.people,
                selected=tally.selected,
                **fields,
            )


def pair_measures(counts: Counts, heading: Heading, options: RecordsOptions) -> Iterator[Measure]:
    """Gaps that a small top group would hide.

    Nothing differs significantly from two people who were both selected, however far a group
    trails the thousands in second place. So each group also meets its surest better.
    """
    compared, limit = compared_groups(counts, options), options.limits.impact_ratio
    top = top_group(compared)
    for group, tally in compared.items():
        betters = [
            other
            for other, rival in compared.items()
            if other != top
            and rival.selected
            and float(tally.rate / rival.rate) < limit
            and rates.pooled_z(tally, rival) < -Z
        ]
        found = [_comparison(counts, group, other, options, len(compared) - 1) for other in betters]
        fields = min(found, key=lambda each: each["p_value"], default=None)
        if fields and fields["p_value"] < ALPHA:
            fields["details"] |= heading.details
            yield heading.measure(
                PAIR_RATIO.name,
                counts,
                group,
                n=tally.people,
                selected=tally.selected,
                role="flags",
                tolerance_low=limit,
                **fields,
            )


def compared_groups(counts: Counts, options: RecordsOptions) -> dict[str, rates.Tally]:
    """The categories that may be the reference."""
    fewest = SMALL_SHARE * counts.known if options.exclude_small else 0
    return {g: t for g, t in counts.statutory.items() if t.people and t.people >= fewest}


def without_ratio(
    counts: Counts, compared: Mapping[str, rates.Tally], options: RecordsOptions
) -> list[str]:
    """The categories that the 2% rule spares a ratio. It does not hide one that is surely low."""
    top = top_group(compared)
    return [
        group
        for group in counts.present
        if group not in compared and not (top and _surely_behind(counts, group, top, options))
    ]


def plain_highs(counts: Counts, compared: Mapping[str, rates.Tally]) -> dict[str, float]:
    if (top := top_group(compared)) is None:
        return {}
    return {
        group: rates.ratio(tally, compared[top], counts.design_effect(group, top)).high
        for group, tally in compared.items()
    }


def top_group(compared: Mapping[str, rates.Tally]) -> str | None:
    """The group with the highest rate, and among equals the largest."""
    selected = [group for group, tally in compared.items() if tally.selected]
    return max(selected, key=lambda g: (compared[g].rate, compared[g].people), default=None)


def interval(estimate: Estimate) -> dict[str, Any]:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _surely_behind(counts: Counts, group: str, other: str, options: RecordsOptions) -> bool:
    ours, theirs = counts.tallies[group], counts.tallies[other]
    below = theirs.selected > 0 and float(ours.rate / theirs.rate) < options.limits.impact_ratio
    return below and rates.fisher_p(ours, theirs) < ALPHA / len(counts.present)


def _far_ahead(counts: Counts, group: str, top: str, options: RecordsOptions) -> dict[str, Any]:
    """Favor shown to a category that cannot be the benchmark must not pass for equal rates."""
    ours, theirs = counts.tallies[group], counts.tallies[top]
    if ours.people < rates.SMALL_GROUP or not _surely_behind(counts, top, group, options):
        return {}
    reason = (
        f"{EXCLUDED} Yet {ours.selected:,} of its {ours.people:,} people were selected, against "
        f"{float(theirs.rate):.1%} of the benchmark, and chance is an unlikely cause."
    )
    return {"reason": reason, "role": "decides", "details": {"doubt": "excluded"}}


def _comparison(
    counts: Counts, group: str, reference: str, options: RecordsOptions, for_top: int
) -> dict[str, Any]:
    """`for_top` is how many contenders the reference was picked from."""
    ours, theirs = counts.tallies[group], counts.tallies[reference]
    below = rates.below_four_fifths(ours, theirs)
    details: dict[str, Any] = {
        "below_four_fifths": below,
        "reference_selected": theirs.selected,
        "reference_n": theirs.people,
    }
    if group == reference:
        return {"value": 1.0, "reference": reference, "details": details}
    design_effect = counts.design_effect(group, reference)
    z = rates.pooled_z(ours, theirs) / math.sqrt(design_effect)
    p_value = rates.fisher_p(ours, theirs)
    unknown = counts.tallies[UNKNOWN]
    lowest, highest = rates.unknown_bounds(ours, theirs, unknown)
    if group != counts.beside:
        highest = min(highest, 1.0)  # Any higher, and the group would be the top one.
    details |= {
        "z": z,
        "fisher_p": p_value if counts.by_list is None else None,
        "small_sample": rates.is_small_sample(ours, theirs),
        "flip_flop": below and rates.flip_flops(ours, theirs),
        "shortfall": rates.shortfall(ours, theirs),
        "unknown_low": lowest if unknown.people else None,
        "unknown_high": highest if unknown.people else None,
    }
    ratio = rates.ratio(ours, theirs, design_effect, contenders=for_top)
    details["interval_below_four_fifths"] = ratio.high < FOUR_FIFTHS
    fields = interval(ratio) | {"reference": reference, "details": details}
    if counts.by_list is not None:
        within, within_z = counts.within_lists(group, reference)
        details |= {"within_lists": within, "within_lists_z": within_z}
        # Fisher's test allows for small counts, z for the lists, and the third for which lists
        # each group is in. All must agree.
        p_value = max(p_value, p_if_same_side(z, z), p_if_same_side(within_z, z))
        if reason := _misled_by_lists(ratio, within, within_z, options.limits.impact_ratio):
            fields["reason"], details["doubt"] = reason, "lists"
    return fields | {"p_value": allow_for_picking(p_value, rivals_of(counts, group, options))}


def rivals_of(counts: Counts, group: str, options: RecordsOptions) -> int:
    """How many categories a test was picked among. A small one is tested only if far behind."""
    compared = compared_groups(counts, options)
    return len(compared if group in compared else counts.present)


def _misled_by_lists(ratio: Estimate, within: float | None, z: float, limit: float) -> str | None:
    """Why the ratio says little about the ranker, if it is so unlike the ratio within lists."""
    if ratio.low < limit <= ratio.high:
        return None  # Unsettled in any case.
    if within is None:
        return None if z else "No list shows the ranker choosing between this group and the top."
    creates = ratio.high < limit <= within
    hides = ratio.low >= limit and not limit <= within <= 1 / limit and abs(z) > Z
    if not (creates or hides):
        return None
    return (
        f"The ratio is {ratio.value:.2f} over all lists, but {within:.2f} among rivals in the same "
        "list. The groups are in lists of different lengths, and a longer list is harder to win."
    )
