"""Gaps that are real though not flagged, and how large one that was not found could be."""

from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.report.parts.gaps import gap_sentence, lower_is_better
from screenaudit.report.parts.select import audited
from screenaudit.results.bounds import (
    bound_text,
    cause_text,
    open_gaps,
    real_gaps,
    severity,
    widest_open_gap,
)
from screenaudit.results.kinds import gap_details, kind_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import Unit, counted, number
from screenaudit.results.wording import gap_words, listed, sentence, who

SPELLED_OUT = 2


def real_gap_lines(results: Results) -> list[str]:
    """The largest in full, and every other by whom it concerns."""
    gaps = [] if results.recorded else real_gaps(audited(results))
    reverse = lower_is_better(results)
    told = {f"{who(gap)} {cause_text(gap, lower_is_better=reverse)}": gap for gap in reversed(gaps)}
    ordered = sorted(told, key=lambda text: gaps.index(told[text]))
    lines = [f"{sentence(text)}, by {_size(told[text])}." for text in ordered[:SPELLED_OUT]]
    if rest := [told[text] for text in ordered[SPELLED_OUT:]]:
        more = counted(len(rest), "more concerns", "more concern")
        lines.append(f"{more} {listed(map(who, rest), most=5)}.")
    return [" ".join(lines)] if lines else []


def suspect_lines(results: Results) -> list[str]:
    """A flag must not hide that another group's whole interval is beyond the limit as well."""
    if results.recorded or results.verdict != "flagged":
        return []
    beyond = [
        gap
        for gap in open_gaps(audited(results))
        if not gap.real and (gap.low or 0) * (gap.high or 0) > 0
        if not (within_tolerance(gap, gap.low) or within_tolerance(gap, gap.high))
    ]
    if not beyond:
        return []
    widest = max(beyond, key=severity)
    text = (
        f"{gap_sentence(results, widest)} With {widest.n:,} people, and among so many tests, that "
        "could still be chance."
    )
    if others := [who(gap) for gap in beyond if who(gap) != who(widest)]:
        text += f" So could the gaps for {listed(others, most=3)}."
    return [text]


def bound_sentence(results: Results) -> str:
    if results.recorded or (widest := widest_open_gap(audited(results))) is None:
        return ""
    return (
        f"Among the unsettled tests, a gap of up to {bound_text(widest)} is not ruled out, for "
        f"{who(widest)} in the test “{kind_of(widest).short_title}”."
    )


def _size(gap: Measure) -> str:
    sds = gap.standardised
    size = f"{number(abs(sds), Unit(2))} SD" if sds else gap_words(gap).size
    if grade := gap_details(gap).get("grade"):
        size += f" in reaching “{grade}”"
    return size + (", within the limit" if gap.verdict == "clear" else "")
