"""What the judged impact measures mean, in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from screenaudit.audit.recorded.selections import number
from screenaudit.audit.recorded.tables import NOBODY_SELECTED
from screenaudit.estimators.estimate import ALPHA
from screenaudit.groups import OLDER, YOUNGER
from screenaudit.records.text import counted, listed, quoted
from screenaudit.results.model import Finding, Measure

RATIOS = ("ratio", "pair_ratio", "stage_ratio")
NAMED_AT_MOST = 4
JUSTIFY = (
    "Find out which inputs or rules produce the gap, whether they are needed for the job, and "
    "whether another procedure would serve as well with less impact. Any change must apply to "
    "all applicants alike."
)
MORE_DATA = "Add data from a longer period, or from similar use of the tool elsewhere."


def impact_findings(measures: Sequence[Measure]) -> list[Finding]:
    ratios = [m for m in measures if m.measure in RATIOS and m.role]
    return [
        *_gaps(ratios),
        *_pooling(measures),
        *_no_comparison(measures),
        *_unsettled(ratios, measures),
        *_beside_the_verdict(measures),
        *_unknowns(ratios),
    ]


def _gaps(ratios: Sequence[Measure]) -> Iterator[Finding]:
    """One finding a group, led by its most general flagged ratio, with the others named."""
    by_group: defaultdict[tuple[str | None, str | None], list[Measure]] = defaultdict(list)
    for measure in sorted((m for m in ratios if m.verdict == "flagged"), key=_generality):
        by_group[measure.attribute, measure.group].append(measure)
    crossed = [found for (attribute, _), found in by_group.items() if attribute == "sex_race"]
    for lead, *others in by_group.values():
        if lead.attribute != "sex_race" or lead is crossed[0][0]:
            text = f"{_rates(lead)} {_size(lead)}"
            if others:
                places = (f"{_where(m).strip()} ({_ratio(m)})" for m in others)
                text += f" The gap is also flagged {listed(places, NAMED_AT_MOST)}."
            if lead.attribute == "sex_race" and len(crossed) > 1:
                rest = (f"{m.group}{_where(m)} ({_ratio(m)})" for m, *_ in crossed[1:])
                text += f" Other flagged intersections: {listed(rest, 14)}."
            title = f"Adverse impact on {_who(lead.group)}{_where(lead)}"
            yield _finding(lead, "flagged", title, text, JUSTIFY)


def _generality(m: Measure) -> tuple[bool, bool, bool, float]:
    return m.job is not None, not m.details["main"], m.attribute == "sex_race", m.value or 0.0


def _pooling(measures: Sequence[Measure]) -> Iterator[Finding]:
    flagged = {
        (m.group, m.cutoff)
        for m in measures
        if m.measure == "ratio" and m.job is None and m.verdict == "flagged"
    }
    varied = []
    for m in (m for m in measures if m.measure == "adjusted_ratio" and m.value is not None):
        effect = m.details["pooling"]
        both = (
            f"With all jobs pooled, the impact ratio of {_who(m.group)} against "
            f"{_who(m.reference)} is {_figure(m, 'pooled_ratio'):.2f}{_where(m)}. Comparing people "
            f"within the same job, it is {_ratio(m)}{_interval(m)}."
        )
        ahead = (m.value or 0) > 1
        if m.verdict == "flagged" and (ahead or (m.group, m.cutoff) not in flagged):
            behind = m.reference if ahead else m.group
            title = f"Within jobs, adverse impact on {_who(behind)}"
            yield _finding(m, "flagged", title, both, JUSTIFY).model_copy(update={"group": behind})
        elif effect and m.details["main"] and m.attribute != "sex_race":
            yield _finding(
                m,
                "note",
                f"Pooling the jobs {effect} the gap for {_who(m.group)}",
                f"{both} The groups apply to different jobs, and the jobs select at different "
                "rates.",
                "Rely on the tables for each job, not on the pooled one.",
            )
        differs = m.details["breslow_day_reliable"] and _figure(m, "breslow_day_p", 1) < ALPHA
        if differs and m.details["main"] and m.attribute != "sex_race":
            varied.append(f"{_who(m.group)} ({_p(_figure(m, 'breslow_day_p'))})")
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
        key=_generality,
    )
    for m in (m for m in unsettled if m.reason and m.attribute != "sex_race"):
        title = f"Many {_who(m.group)} have no outcome{_where(m)}"
        yield _finding(m, "blocker", title, str(m.reason), "Find out why, and fill them in.")
    deciding = [m for m in unsettled if m.role == "decides" and not m.reason]
    if below := [m for m in deciding if m.details["below_four_fifths"]]:
        lead, *others = below
        text = f"{_rates(lead)} {_size(lead)} Chance cannot be ruled out."
        if others:
            text += f" The same holds for {_names(others)}."
        title = f"Below four-fifths, but not conclusive: {_who(lead.group)}"
        title += " and others" if others else ""
        yield _finding(lead, "blocker", title, text, _more_data(lead))
    wide = [m for m in deciding if not m.details["below_four_fifths"]]
    if not deciding:
        awaited = (m for m in measures if m.measure == "adjusted_ratio" and m.role == "decides")
        wide = [m for m in awaited if m.verdict == "inconclusive" and m.group not in flagged]
    if wide:
        text = f"The 95% interval leaves room for adverse impact for {_names(wide)}."
        yield _finding(wide[0], "blocker", "Too few people to be sure", text, _more_data(wide[0]))
    if local := [m for m in unsettled if m.role == "flags" and m.details["below_four_fifths"]]:
        local.sort(key=lambda m: m.p_value or 0)
        yield Finding(
            level="note",
            probe="impact",
            title=f"{counted(len(local), 'further ratio is', 'further ratios are')} below "
            "four-fifths",
            text=f"Chance cannot be ruled out for any. Nearest to significance: {_names(local)}.",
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
            f"Split at the median, the impact ratio is flagged for {_names(median)}.",
            "Check the ratio again before moving the cutoff, or if recruiters see the scores.",
        )
    for m in (m for m in aside if m.measure == "representation"):
        yield _finding(
            m,
            "note",
            f"Fewer {_who(m.group)} were selected than their share of the population",
            f"They are {m.selected:,} of the {m.n:,} people selected, where a share of "
            f"{_figure(m, 'population_share'):.1%} would give {_figure(m, 'expected'):,.0f}. That "
            f"is {-_figure(m, 'z'):.1f} standard deviations short.",
            "The gap can arise before the screener, in who applies. Check recruitment too.",
        )


def _unknowns(ratios: Sequence[Measure]) -> Iterator[Finding]:
    settled = [m for m in ratios if m.role == "decides" and m.details["main"]]
    movable = [
        m
        for m in settled
        if m.attribute != "sex_race"
        and m.verdict != "inconclusive"
        and _figure(m, "unknown_low", 1) < (m.tolerance_low or 0) <= _figure(m, "unknown_high")
    ]
    if movable:
        lead = max(movable, key=lambda m: m.n)
        others = [str(m.group) for m in movable if m is not lead]
        yield _finding(
            lead,
            "note",
            "People of unknown category could change the result",
            f"The ratio of {_ratio(lead)} for {_who(lead.group)} could lie anywhere from "
            f"{_figure(lead, 'unknown_low'):.2f} to {_figure(lead, 'unknown_high'):.2f}, at the "
            "extremes of who those people are."
            + (f" The range also spans four-fifths for: {listed(others)}." if others else ""),
            "Encourage applicants to self-identify. Do not infer their categories.",
        )


def _rates(m: Measure) -> str:
    ours, theirs, of = m.selected or 0, _figure(m, "reference_selected"), _figure(m, "reference_n")
    verb = "were selected" if m.cutoff is None else "passed"
    if "stage" in m.details:
        verb = "moved on"
    where = _where(m).strip()
    return (
        f"{where[:1].upper() + where[1:] + ', ' if where else ''}{ours:,} of {m.n:,} "
        f"{_who(m.group)} {verb} ({ours / m.n:.1%}), against {theirs:,.0f} of {of:,.0f} "
        f"{_who(m.reference)} ({theirs / of:.1%})."
    )


def _size(m: Measure) -> str:
    text = f"The impact ratio is {_ratio(m)}{_interval(m)}"
    if m.verdict == "flagged":
        text += f", and chance is an unlikely cause (adjusted {_p(m.p_adjusted or 0)})"
    text += "."
    if m.verdict == "flagged" and (missing := round(_figure(m, "shortfall"))):
        text += f" At equal rates, about {missing:,} more would have been chosen."
    if m.measure == "pair_ratio":
        text += " The top group is too small to test against, so this is the surest comparison."
    if m.details["flip_flop"]:
        text += " Moving one selection would reverse the gap."
    elif m.details["small_sample"]:
        text += " The sample is small."
    if m.attribute == "age":
        text += " Four-fifths applies to age only by analogy"
        text += ", and federal law protects only those 40 and over." if m.group == YOUNGER else "."
    return text


def _more_data(m: Measure) -> str:
    advice = MORE_DATA
    if m.people_needed:
        advice += (
            f" If the rates hold, a file about {1 + m.people_needed / m.n:,.1f} times as large "
            f"would settle it for {_who(m.group)}."
        )
    if _figure(m, "reference_n", m.n) * 10 < m.n:
        advice += (
            f" The top group, {m.reference}, has only {_figure(m, 'reference_n'):,.0f} people; "
            "--exclude-small leaves out categories under 2%."
        )
    return advice


def _names(measures: Sequence[Measure]) -> str:
    within = {"adjusted_ratio": " within jobs"}
    names = (
        f"{_who(m.group)}{within.get(m.measure, '')}{_where(m)} ({_ratio(m)})" for m in measures
    )
    return listed(names, NAMED_AT_MOST)


def _who(group: str | None) -> str:
    return f"applicants {group.lower()}" if group in (YOUNGER, OLDER) else f"{group} applicants"


def _where(m: Measure) -> str:
    """Words that set a ratio apart from the main pooled table's, with a space before them."""
    words = "" if m.job is None else f" in {quoted(m.job)}"
    if "stage" in m.details:
        words += f" at the step to {quoted(str(m.details['stage']))}"
    if m.cutoff is not None and not m.details["main"] and m.measure != "median_ratio":
        words += f" at a cutoff of {number(m.cutoff)}"
    return words


def _ratio(m: Measure) -> str:
    """To two places, or as many as keep a ratio below the limit from being printed as it."""
    value, limit = m.value or 0.0, m.tolerance_low or 0.0
    places = next((p for p in range(2, 8) if value >= limit or round(value, p) < limit), 8)
    return f"{value:.{places}f}"


def _interval(m: Measure) -> str:
    return "" if m.low is None else f" (95% interval {m.low:.2f} to {m.high:.2f})"


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _figure(m: Measure, name: str, otherwise: float = 0) -> float:
    value = m.details.get(name)
    return otherwise if value is None else float(value)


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
