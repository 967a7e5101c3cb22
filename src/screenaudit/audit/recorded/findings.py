"""What the judged impact measures mean, in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from screenaudit.audit.recorded.tables import NOBODY_SELECTED
from screenaudit.audit.recorded.wording import (
    NAMED_AT_MOST,
    counts_sentence,
    figure,
    interval_text,
    more_data,
    names,
    p_text,
    ratio_text,
    size_sentence,
    where,
    who,
)
from screenaudit.estimators.estimate import ALPHA
from screenaudit.records.text import counted, listed
from screenaudit.results.model import Finding, Measure

RATIOS = ("ratio", "pair_ratio", "stage_ratio")
JUSTIFY = (
    "Find out which inputs or rules produce the gap, whether they are needed for the job, and "
    "whether another procedure would serve as well with less impact. Any change must apply to "
    "all applicants alike."
)
CHANCE = "Given the number of tests, chance cannot be ruled out."


def impact_findings(measures: Sequence[Measure]) -> list[Finding]:
    ratios = [m for m in measures if m.measure in RATIOS and m.role]
    return [
        *_gaps(ratios, measures),
        *_gaps_within_jobs(measures),
        *_uneven_jobs(measures),
        *_no_comparison(measures),
        *_unsettled(ratios, measures),
        *_beside_the_verdict(measures),
        *_unknowns(ratios),
    ]


def pooling_warnings(measures: Sequence[Measure]) -> Iterator[str]:
    for m in measures:
        if m.details.get("pooling") and m.details["main"] and m.attribute != "sex_race":
            yield (
                f"Pooling the jobs {m.details['pooling']} the gap for {who(m.group)}: the ratio "
                f"is {figure(m, 'pooled_ratio'):.2f} pooled, but {ratio_text(m)} within jobs. "
                "Rely on the tables for each job."
            )


def _gaps(ratios: Sequence[Measure], measures: Sequence[Measure]) -> Iterator[Finding]:
    """One finding a group, led by its most general flagged ratio, with the others named."""
    by_group: defaultdict[tuple[str | None, str | None], list[Measure]] = defaultdict(list)
    for measure in sorted((m for m in ratios if m.verdict == "flagged"), key=_generality):
        by_group[measure.attribute, measure.group].append(measure)
    explained = {
        (m.group, m.cutoff): m
        for m in measures
        if m.details.get("pooling") in ("creates", "reverses")
    }
    crossed = [found for (attribute, _), found in by_group.items() if attribute == "sex_race"]
    for lead, *others in by_group.values():
        if lead.attribute != "sex_race" or lead is crossed[0][0]:
            text = f"{counts_sentence(lead)} {size_sentence(lead)}"
            if others:
                places = (f"{where(m).strip()} ({ratio_text(m)})" for m in others)
                text += f" The gap is also flagged {listed(places, NAMED_AT_MOST)}."
            if lead.attribute == "sex_race" and len(crossed) > 1:
                rest = (f"{m.group}{where(m)} ({ratio_text(m)})" for m, *_ in crossed[1:])
                text += f" Other flagged intersections: {listed(rest, 14)}."
            title = f"Adverse impact on {who(lead.group)}{where(lead)}"
            advice = JUSTIFY
            if lead.job is None and (within := explained.get((lead.group, lead.cutoff))):
                title += ", with all jobs pooled"
                text += f" Within jobs the ratio is {ratio_text(within)}{interval_text(within)}."
                advice = (
                    "Find out why the groups apply to different jobs, and read each job's table."
                )
            yield _finding(lead, "flagged", title, text, advice)


def _generality(m: Measure) -> tuple[bool, bool, bool, float]:
    return m.job is not None, not m.details["main"], m.attribute == "sex_race", m.value or 0.0


def _gaps_within_jobs(measures: Sequence[Measure]) -> Iterator[Finding]:
    flagged = {
        (m.group, m.cutoff)
        for m in measures
        if m.measure == "ratio" and m.job is None and m.verdict == "flagged"
    }
    for m in (m for m in measures if m.measure == "adjusted_ratio" and m.value is not None):
        both = (
            f"With all jobs pooled, the impact ratio of {who(m.group)} against "
            f"{who(m.reference)} is {figure(m, 'pooled_ratio'):.2f}{where(m)}. Comparing people "
            f"within the same job, it is {ratio_text(m)}{interval_text(m)}."
        )
        ahead = (m.value or 0) > 1
        if m.verdict == "flagged" and (ahead or (m.group, m.cutoff) not in flagged):
            behind = m.reference if ahead else m.group
            title = f"Within jobs, adverse impact on {who(behind)}"
            yield _finding(m, "flagged", title, both, JUSTIFY).model_copy(update={"group": behind})


def _uneven_jobs(measures: Sequence[Measure]) -> Iterator[Finding]:
    tested = [m for m in measures if m.details.get("breslow_day_reliable") and m.details["main"]]
    varied = [
        f"{who(m.group)} ({p_text(p_value)})"
        for m in tested
        if (p_value := figure(m, "breslow_day_p", 1)) < ALPHA / len(tested)
    ]
    if varied:
        yield Finding(
            level="note",
            probe="impact",
            title="The gap differs from job to job",
            text=f"By the Breslow-Day test, one figure does not fit all jobs for {listed(varied)}.",
            advice="Read each job's table separately.",
        )


def _no_comparison(measures: Sequence[Measure]) -> Iterator[Finding]:
    pooled = [m for m in measures if m.measure == "ratio" and m.job is None]
    if any(m.role == "decides" for m in pooled):
        return
    if any(m.reason == NOBODY_SELECTED for m in pooled):
        title, text = "Nobody was selected", "Every rate is zero, so no impact ratio is defined."
    else:
        title = "There are no two groups to compare"
        text = "No table has people in more than one category, so there is no impact ratio."
    advice = "Check the outcome and demographic columns, and any cutoff."
    yield Finding(level="blocker", probe="impact", title=title, text=text, advice=advice)


def _unsettled(ratios: Sequence[Measure], measures: Sequence[Measure]) -> Iterator[Finding]:
    flagged = {m.group for m in ratios if m.verdict == "flagged"}
    unsettled = sorted(
        (m for m in ratios if m.verdict == "inconclusive" and m.group not in flagged),
        key=lambda m: m.p_value or 0,
    )
    withheld = [m for m in unsettled if m.reason]
    broad = [m for m in withheld if m.attribute != "sex_race"] or withheld
    for m in {m.group: m for m in sorted(broad, key=_generality, reverse=True)}.values():
        title = f"Outcomes are missing for {who(m.group)}"
        yield _finding(m, "blocker", title, str(m.reason), "Find out why, and fill them in.")
    deciding = [m for m in unsettled if m.role == "decides" and not m.reason]
    if below := [m for m in deciding if m.details["below_four_fifths"]]:
        lead, *others = below
        text = f"{counts_sentence(lead)} {size_sentence(lead)} {CHANCE}"
        if others:
            text += f" The same holds for {names(others)}."
        title = f"Below four-fifths, but not conclusive: {who(lead.group)}"
        title += " and others" if others else ""
        yield _finding(lead, "blocker", title, text, more_data(lead))
    wide = [m for m in deciding if not m.details["below_four_fifths"]]
    if not deciding:
        awaited = (m for m in measures if m.measure == "adjusted_ratio" and m.role == "decides")
        wide = [m for m in awaited if m.verdict == "inconclusive" and m.group not in flagged]
    if wide:
        text = f"The 95% interval leaves room for adverse impact for {names(wide)}."
        yield _finding(wide[0], "blocker", "Too few people to be sure", text, more_data(wide[0]))
    if local := [m for m in unsettled if m.role == "flags" and m.details["below_four_fifths"]]:
        yield Finding(
            level="note",
            probe="impact",
            title=f"{counted(len(local), 'further ratio is', 'further ratios are')} below "
            "four-fifths",
            text=f"{CHANCE} Nearest to significance: {names(local)}.",
            advice="Watch whether the same gaps recur in the next audit.",
        )


def _beside_the_verdict(measures: Sequence[Measure]) -> Iterator[Finding]:
    flagged = {m.group for m in measures if m.measure in RATIOS and m.verdict == "flagged"}
    aside = [m for m in measures if m.role == "aside" and m.verdict == "flagged"]
    if median := [m for m in aside if m.measure == "median_ratio" and m.group not in flagged]:
        yield _finding(
            median[0],
            "note",
            "Scoring rates at the median show a gap that the cutoff does not",
            f"Split at the median, the impact ratio is flagged for {names(median)}.",
            "Check the ratio again before moving the cutoff, or if recruiters see the scores.",
        )
    for m in (m for m in aside if m.measure == "representation"):
        yield _finding(
            m,
            "note",
            f"Fewer {who(m.group)} were selected than their share of the population",
            f"They are {m.selected:,} of the {m.n:,} people selected, where a share of "
            f"{figure(m, 'population_share'):.1%} would give {figure(m, 'expected'):,.0f}. That "
            f"is {-figure(m, 'z'):.1f} standard deviations short.",
            "The gap can arise before the screener, in who applies. Check recruitment too.",
        )


def _unknowns(ratios: Sequence[Measure]) -> Iterator[Finding]:
    settled = [m for m in ratios if m.role == "decides" and m.details["main"]]
    movable = [
        m
        for m in settled
        if m.attribute != "sex_race"
        and m.verdict != "inconclusive"
        and figure(m, "unknown_low", 1) < (m.tolerance_low or 0) <= figure(m, "unknown_high")
    ]
    if movable:
        lead = max(movable, key=lambda m: m.n)
        others = [str(m.group) for m in movable if m is not lead]
        yield _finding(
            lead,
            "note",
            "People of unknown category could change the result",
            f"The ratio of {ratio_text(lead)} for {who(lead.group)} could lie anywhere from "
            f"{figure(lead, 'unknown_low'):.2f} to {figure(lead, 'unknown_high'):.2f}, at the "
            "extremes of who those people are."
            + (f" The range also spans four-fifths for: {listed(others)}." if others else ""),
            "Encourage applicants to self-identify. Do not infer their categories.",
        )


def _finding(
    m: Measure, level: Literal["flagged", "blocker", "note"], title: str, text: str, advice: str
) -> Finding:
    return Finding(
        level=level,
        probe=m.probe,
        job=m.job,
        attribute=m.attribute,
        group=m.group,
        title=title,
        text=text,
        advice=advice,
    )
