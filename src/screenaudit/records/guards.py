"""Cases in which every interval is above four-fifths, and yet the table does not show fairness.

Each gives a ratio a `reason`, which keeps it from being clear, and names itself in
`details["doubt"]`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from screenaudit.estimators import rates
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.text import quoted
from screenaudit.records.counts import Counts
from screenaudit.records.measures import RECORDED_RATIO
from screenaudit.records.options import RecordsOptions
from screenaudit.records.selections import (
    any_of,
    lacks_later_rejections,
    may_be_past_the_tool,
    unplaced_rejections,
)
from screenaudit.records.tables import compared_groups, top_group
from screenaudit.records.untabled import Supposition, suppositions
from screenaudit.results.model import Measure
from screenaudit.results.numbers import counted

Doubts = Iterator[tuple[str, str]]  # A group, and the reason.


def with_doubts(
    table: Iterable[Measure], pooled: Counts, applicants: Applicants, options: RecordsOptions
) -> Iterator[Measure]:
    table = list(table)
    compared = compared_groups(pooled, options)
    judged = compared if top_group(compared) else {}
    kinds: dict[str, Doubts] = {
        **{kind: product(judged, [why]) for kind, why in _of_outcome(applicants, options)},
        "unknown": _unknown(table),
        "small_top": _small_top(pooled, options),
        **{
            each.doubt: _untabled(pooled, each, options)
            for each in suppositions(applicants, pooled.attribute)
        },
        "everybody": _everybody(pooled, options),
    }
    # The later kind is the more telling.
    doubts = {group: (kind, reason) for kind, found in kinds.items() for group, reason in found}
    for m in table:
        # With no interval, a group is the top one or has no ratio, and so holds nothing up.
        unhindered = m.low is None or m.low >= options.limits.impact_ratio
        if m.measure == "ratio" and unhindered and m.group in doubts:
            m = _doubted(m, *doubts[m.group]).model_copy(update={"role": "decides"})
        yield m


def with_doubt_of_outcome(
    measures: Iterable[Measure], applicants: Applicants, options: RecordsOptions
) -> Iterator[Measure]:
    """Such a doubt holds within each job too, and against any other group."""
    doubts = list(_of_outcome(applicants, options))
    for m in measures:
        unhindered = m.low is not None and m.low >= options.limits.impact_ratio
        if doubts and m.role and unhindered and not m.reason:
            m = _doubted(m, *doubts[-1])
        yield m


def _doubted(m: Measure, kind: str, reason: str) -> Measure:
    return m.model_copy(update={"reason": reason, "details": m.details | {"doubt": kind}})


def _unknown(table: Iterable[Measure]) -> Doubts:
    """Answers that come mostly from those selected, or from the rest, can hide a gap."""
    for m in table:
        details = RECORDED_RATIO.details_of(m)
        if m.group and details.get("tipping_odds") == 1:
            selected, rest = details["unknown_selected"], details["unknown_rejected"]
            yield (
                m.group,
                f"Of {selected + rest:,} people of unknown category, {selected:,} were selected. "
                "If they are like those who answered and had the same outcome, this ratio is "
                "below the limit.",
            )


def _of_outcome(applicants: Applicants, options: RecordsOptions) -> Iterator[tuple[str, str]]:
    """Each kind of doubt that the outcome is the tool's own decision, and the reason."""
    if outcome := may_be_past_the_tool(applicants, options):
        yield (
            "hiring",
            f"The outcome, {quoted(outcome)}, is the result of hiring as a whole. Later steps can "
            "hide a gap at the step that the tool decides.",
        )
    if (labels := unplaced_rejections(applicants, options)) and lacks_later_rejections(applicants):
        yield (
            "rejections",
            f"{quoted(applicants.columns['selected'])} follows people as far as a hire, and has no "
            f"status for a rejection after the tool’s step. So {any_of(labels)} may hold people "
            "whom the tool passed.",
        )


def _everybody(pooled: Counts, options: RecordsOptions) -> Doubts:
    compared = compared_groups(pooled, options)
    if len(compared) > 1 and not any(tally.rejected for tally in compared.values()):
        yield (
            str(top_group(compared)),
            "Everybody in the table was selected, so its ratios are 1 however the screener "
            "treats the groups.",
        )


def _small_top(pooled: Counts, options: RecordsOptions) -> Doubts:
    """One person of one is the top group, and nothing shows that their group fares well."""
    compared, limit = compared_groups(pooled, options), options.limits.impact_ratio
    top = top_group(compared)
    rivals = [tally for group, tally in compared.items() if group != top]
    if top is None or not rivals or any(rates.ratio(t, compared[top]).low < limit for t in rivals):
        return
    if (low := min(rates.ratio(compared[top], rival).low for rival in rivals)) < limit:
        yield (
            top,
            f"This category has the highest rate, but only {_people(compared[top])}. Its true "
            f"rate could be as little as {low:.2f} of another's.",
        )


def _untabled(pooled: Counts, supposed: Supposition, options: RecordsOptions) -> Doubts:
    """What the tool did to a group can lie wholly among the people who are in no table."""
    tallies = {g: tally + supposed.tallies[g] for g, tally in pooled.tallies.items()}
    everyone = compared_groups(replace(pooled, tallies=tallies), options)
    if (top := top_group(everyone)) is None:
        return
    for group, tally in everyone.items():
        ratio = float(tally.rate / everyone[top].rate)
        if supposed.applies_to(group, top) and ratio < options.limits.impact_ratio:
            yield group, supposed.reason(group, "ratio", ratio)


def _people(tally: rates.Tally) -> str:
    return counted(tally.people, "person", "people")
