"""What the judged impact measures mean, in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from screenaudit.estimators.estimate import ALPHA
from screenaudit.groups import BY_KEY, is_crossed
from screenaudit.records.measures import (
    ADJUSTED_RATIO,
    CLASS_RATIO,
    MEDIAN_RATIO,
    PAIR_RATIO,
    RECORDED_RATIO,
    REPRESENTATION,
    STAGE_RATIO,
)
from screenaudit.records.quarters import WHAT_CHANGED
from screenaudit.records.tables import NOBODY_SELECTED
from screenaudit.records.wording import (
    counts_sentence,
    interval_sentence,
    more_data,
    names,
    p_equals,
    placed,
    ratio,
    ratio_like,
    size_sentence,
    standing_sentences,
    tipping_sentence,
    unprotected,
    where,
    with_interval,
)
from screenaudit.results.findings import (
    NAMED_AT_MOST,
    WHO,
    about,
    about_group,
    with_further_flags,
)
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import PERCENT, RATIO, Unit, counted, number
from screenaudit.results.wording import listed, people

_of_ratio, _within_jobs = RECORDED_RATIO.details_of, ADJUSTED_RATIO.details_of
RATIOS = ("ratio", PAIR_RATIO.name, STAGE_RATIO.name)
JUSTIFY = (
    "Find out which inputs or rules produce the gap, whether they are needed for the job, and "
    "whether another procedure would serve as well with less impact. Any change must apply to "
    "all applicants alike."
)
PLAUSIBLE_ODDS = 2  # A tipping point up to this is called within reach.
CHANCE = "Given the number of tests, chance cannot be ruled out."
DOUBTS = {  # The title and the advice for each `details["doubt"]`.
    "undecided": ("Outcomes are missing for {}", "Find out why, and fill them in."),
    "unfinished": (
        "Open and withdrawn applications could hide a gap for {}",
        "Count a status as selected if only those whom the tool passed can have it. Otherwise "
        "export the furthest stage that each person reached.",
    ),
    "earlier": (
        "Those stopped before the tool’s step could hide a gap for {}",
        "If the tool turned them away, name the stage at which they stopped as the tool’s. If it "
        "never saw them, audit that earlier step too, and remove their rows to audit the tool "
        "alone.",
    ),
    "unmatched": (
        "People missing from the file of applicants could hide a gap for {}",
        "Export the applicants again, with everyone whom the tool turned away. If these people "
        "applied for other jobs or at other times, remove them from the second file.",
    ),
    "everybody": (
        "Everybody was selected",
        "Check the outcome column and any cutoff, and that the file holds the rejected too.",
    ),
    "hiring": (
        "These are final hires, which may not be what the tool decides",
        "Export the stage at which each application ended. Audit again, and say which stage the "
        "tool decides. If it makes the final decision, name that outcome as its stage.",
    ),
    "rejections": (
        "The rejections may not all be the tool’s",
        "Export the stage at which each application ended, or a column with the tool’s own "
        "decision, and audit again.",
    ),
    "unknown": (
        "Those who did not answer could hide a gap for {}",
        "Check that self-identification covers the rejected as well as those selected.",
    ),
    "quarter": ("One quarter shows a gap between {} and the benchmark", WHAT_CHANGED),
    "small_top": ("Too few {} to be sure", "Add data from a longer period."),
    "excluded": (
        "A category under 2% is far ahead: {}",
        "Find out why. Audit again with small categories kept, to make it the benchmark.",
    ),
    "apart": (
        "Too few {} applied to the same jobs as others",
        "Find out why the groups apply to different jobs, or compare within job families.",
    ),
    "lists": (
        "The lists differ too much to compare {} by one ratio",
        "Audit again by job, so that like lists are compared with like.",
    ),
}


def impact_findings(measures: Sequence[Measure]) -> list[Finding]:
    ratios = [m for m in measures if m.measure in RATIOS and m.role]
    gaps = [*_gaps_within_jobs(measures), *_gaps(ratios, measures)]
    return [
        *sorted(gaps, key=lambda finding: is_crossed(finding.attribute)),
        *_mix_of_jobs(measures),
        *_uneven_jobs(measures),
        *_no_comparison(measures),
        *_unsettled(ratios, measures),
        *_beside_the_verdict(measures),
        *_unknowns(ratios),
    ]


def _gaps(ratios: Sequence[Measure], measures: Sequence[Measure]) -> Iterator[Finding]:
    """One finding a group, led by its most general flagged ratio, with the others named."""
    by_group: defaultdict[tuple[str | None, str | None], list[Measure]] = defaultdict(list)
    for measure in sorted((m for m in ratios if m.verdict == "flagged"), key=_generality):
        by_group[measure.attribute, measure.group].append(measure)
    within = {
        _place(m, m.group): m for m in measures if m.measure == ADJUSTED_RATIO.name and m.value
    }
    crossed = [found for (attribute, _), found in by_group.items() if is_crossed(attribute)]
    for lead, *others in by_group.values():
        if not is_crossed(lead.attribute) or lead is crossed[0][0]:
            text = f"{counts_sentence(lead)} {size_sentence(lead)}"
            alike = within.get(_place(lead, lead.group))
            if alike and alike.reference == lead.reference:
                text += f" Within jobs the ratio is {with_interval(alike)}."
            also = ""
            if others:
                places = (placed(m).strip() for m in others)
                also += f" The gap is also flagged {listed(places, NAMED_AT_MOST)}."
            if is_crossed(lead.attribute) and len(crossed) > 1:
                rest = (f"{people(m.group)}{placed(m)}" for m, *_ in crossed[1:])
                by = BY_KEY[str(lead.attribute)].noun
                also += f" By {by} together, the audit also flags {listed(rest, 14)}."
            yield with_further_flags(_gap(lead, text), also.strip())


def _gap(lead: Measure, text: str) -> Finding:
    title, known = f"Adverse impact on {WHO}{where(lead)}", BY_KEY.get(str(lead.attribute))
    if outside := unprotected(lead):
        title = f"A lower rate for {WHO}{where(lead)} ({outside.aside})"
    elif not known:
        title = f"A lower rate for {WHO}{where(lead)}"
    # The law treats sex and race alike, and each other attribute in a way of its own.
    apart = "" if known and known.statutory and not known.parts else lead.attribute
    shared = (
        f"Each group below has an impact ratio under {number(lead.tolerance_low or 0, RATIO)}, "
        f"and chance is an unlikely cause.{standing_sentences(lead)}"
    )
    key = ("ratio", apart, bool(outside), *_setting(lead))
    return about_group(lead, "flagged", title, text, JUSTIFY, key=key, shared=shared)


def _setting(m: Measure) -> tuple[object, ...]:
    return _of_ratio(m).get("stage"), None if _of_ratio(m)["main"] else m.cutoff


def _place(m: Measure, group: str | None) -> tuple[object, ...]:
    return m.job, m.cutoff, _of_ratio(m).get("step"), group


def _generality(m: Measure) -> tuple[bool, bool, bool, float]:
    return m.job is not None, not _of_ratio(m)["main"], is_crossed(m.attribute), m.value or 0.0


def _gaps_within_jobs(measures: Sequence[Measure]) -> Iterator[Finding]:
    """One finding a group, unless its pooled ratio tells the same."""
    pooled = {
        _place(m, m.group) for m in measures if m.measure in RATIOS and m.verdict == "flagged"
    }
    flagged = [m for m in measures if m.measure == ADJUSTED_RATIO.name and m.verdict == "flagged"]
    told = set()
    for m in sorted(flagged, key=_generality):
        behind = m.reference if (m.value or 0) > 1 else m.group
        if behind in told or _place(m, behind) in pooled:
            continue
        told.add(behind)
        text = (
            f"Comparing people within the same job{where(m)}, the impact ratio of "
            f"{people(m.group)} against {people(m.reference)} is {with_interval(m)}. With all jobs "
            f"pooled it is {ratio_like(m, _within_jobs(m).get('pooled_ratio'))}"
        )
        effect = _within_jobs(m)["pooling"]
        text += f": the mix of jobs that each group applies to {effect} the gap." if effect else "."
        text += interval_sentence(m)
        title = f"Within jobs, adverse impact on {WHO}{where(m)}"
        whose = m.model_copy(update={"group": behind})
        yield about_group(whose, "flagged", title, text, JUSTIFY, key=(m.measure, *_setting(m)))


def _mix_of_jobs(measures: Sequence[Measure]) -> Iterator[Finding]:
    """Pooled gaps that comparing like with like does away with."""
    gone = [
        m
        for m in measures
        if _of_ratio(m).get("below_four_fifths")
        and _of_ratio(m).get("pooling") in ("creates", "reverses")
    ]
    if not gone:
        return
    lead, *others = sorted(gone, key=_generality)
    within = ratio_like(lead, _of_ratio(lead).get("within_jobs"))
    text = (
        f"Comparing people within the same job{where(lead)}, the impact ratio of "
        f"{people(lead.group)} against {people(lead.reference)} is {within}. "
        f"With all jobs pooled it is {ratio(lead)}, because {people(lead.group)} more often apply "
        "to jobs in which fewer of any group are selected."
    )
    if others:
        text += f" The mix of jobs also explains the pooled ratios of {names(others)}."
    yield about(
        lead,
        "note",
        f"The pooled gap for {people(lead.group)} comes from the mix of jobs",
        text,
        "Find out why the groups apply to different jobs, and read each job’s table.",
    )


def _uneven_jobs(measures: Sequence[Measure]) -> Iterator[Finding]:
    tested = [
        m
        for m in measures
        if _within_jobs(m).get("breslow_day_reliable") and _within_jobs(m)["main"]
    ]
    varied = [
        f"{people(m.group)} ({p_equals(p_value)})"
        for m in tested
        if (p_value := _within_jobs(m).get("breslow_day_p")) is not None
        and p_value < ALPHA / len(tested)
    ]
    if varied:
        yield Finding(
            level="note",
            probe="impact",
            title="The gap differs from job to job",
            text=f"By the Breslow-Day test, one figure does not fit all jobs for {listed(varied)}.",
            advice="Read each job’s table separately.",
        )


def _no_comparison(measures: Sequence[Measure]) -> Iterator[Finding]:
    pooled = [m for m in measures if m.measure == "ratio" and m.job is None]
    if any(m.role == "decides" or _of_ratio(m).get("pooling") for m in pooled):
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
        key=lambda m: (not _of_ratio(m)["main"], m.p_value or 0, -m.n),
    )
    awaited = [
        m
        for m in measures
        if (m.measure, m.role, m.verdict) == (ADJUSTED_RATIO.name, "decides", "inconclusive")
        and m.group not in flagged
    ]
    withheld = [m for m in (*unsettled, *awaited) if m.reason and m.role == "decides"]
    broad = [m for m in withheld if not is_crossed(m.attribute)] or withheld
    broad = [m for m in broad if _of_ratio(m)["doubt"] in ("everybody", "hiring")][:1] or broad
    told = {  # The last of each is the most general. That of rejections names no group.
        None if _of_ratio(m)["doubt"] == "rejections" else m.group: m
        for m in sorted(broad, key=_generality, reverse=True)
    }
    for m in told.values():
        title, advice = DOUBTS[doubt := _of_ratio(m)["doubt"]]
        yield about_group(m, "blocker", title.format(WHO), str(m.reason), advice, key=(doubt,))
    deciding = [m for m in unsettled if m.role == "decides" and not m.reason]
    if below := [m for m in deciding if _of_ratio(m)["below_four_fifths"]]:
        lead, *others = below
        text = f"{counts_sentence(lead)} {size_sentence(lead)} {CHANCE}"
        if others:
            text += f" The same holds for {names(others)}."
        title = f"Below four-fifths, but not conclusive: {people(lead.group)}"
        title += " and others" if others else ""
        yield about(lead, "blocker", title, text, more_data(lead))
    wide = [m for m in deciding if not _of_ratio(m)["below_four_fifths"]]
    if not deciding:
        wide = [m for m in awaited if not m.reason]
    if wide:
        text = f"The 95% interval leaves room for adverse impact on {names(wide)}."
        yield about(wide[0], "blocker", "Too few people to be sure", text, more_data(wide[0]))
    if local := [m for m in unsettled if m.role == "flags" and _of_ratio(m)["below_four_fifths"]]:
        yield Finding(
            level="note",
            probe="impact",
            title=f"{counted(len(local), 'further ratio is', 'further ratios are')} below "
            "four-fifths",
            text=f"{CHANCE} {'They include' if local[1:] else 'It is that of'} {names(local)}.",
            advice="Watch whether the same gaps recur in the next audit.",
        )


def _beside_the_verdict(measures: Sequence[Measure]) -> Iterator[Finding]:
    flagged = {m.group for m in measures if m.measure in RATIOS and m.verdict == "flagged"}
    aside = [m for m in measures if m.role == "aside" and m.verdict == "flagged"]
    if median := [m for m in aside if m.measure == MEDIAN_RATIO.name and m.group not in flagged]:
        yield about(
            median[0],
            "note",
            "Scoring rates at the median show a gap that the cutoff does not",
            f"Split at the median, the impact ratio is flagged for {names(median)}.",
            "Check the ratio again before moving the cutoff, or if recruiters see the scores.",
        )
    if graded := [m for m in aside if m.measure == CLASS_RATIO.name and m.group not in flagged]:
        yield about(
            graded[0],
            "note",
            "A higher grade shows a gap that the passing grade does not",
            f"The ratio is flagged for {names(graded)}.",
            "Check the ratio again before raising the passing grade, or if recruiters see grades.",
        )
    for m in (m for m in aside if m.measure == "representation"):
        details = REPRESENTATION.details_of(m)
        yield about_group(
            m,
            "note",
            f"Fewer {WHO} were selected than their share of the population",
            f"They are {m.selected:,} of the {m.n:,} people selected, where a share of "
            f"{number(details['population_share'], PERCENT)} would give "
            f"{number(details['expected'], Unit(1))}. That is "
            f"{number(-(details['z'] or 0), Unit(2))} standard deviations short.",
            "The gap can arise before the screener, in who applies. Check recruitment too.",
            key=(m.measure,),
        )


def _unknowns(ratios: Sequence[Measure]) -> Iterator[Finding]:
    """The tipping point of the leading flag, or else the nearest one."""
    settled = [
        m
        for m in ratios
        if m.verdict != "inconclusive" and "tipping_odds" in _of_ratio(m) and _of_ratio(m)["main"]
    ]
    settled = [m for m in settled if m.verdict == "flagged"] or settled
    settled = [m for m in settled if not is_crossed(m.attribute)] or settled
    odds = [(found, m) for m in settled if (found := _of_ratio(m)["tipping_odds"])]
    if not odds:
        return
    least, lead = min(odds, key=lambda each: each[0])
    title = "People of unknown category could change the result"
    if least > PLAUSIBLE_ODDS:
        title = "People of unknown category would have to be very different to change the result"
    advice = "Encourage applicants to self-identify. Do not infer their categories."
    yield about(lead, "note", f"{title} for {people(lead.group)}", tipping_sentence(lead), advice)
