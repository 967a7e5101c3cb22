"""Who counts as selected."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.funnels import EARLIER, LATER
from screenaudit.exports.stages import names_hiring
from screenaudit.exports.text import folded, key, quoted
from screenaudit.questions import YES
from screenaudit.records.options import RecordsOptions
from screenaudit.records.scores import Scores
from screenaudit.results.numbers import plain


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    chosen: NDArray[np.bool_]
    rule: str
    cutoff: float | None = None
    grade: str | None = None  # The one at the place `cutoff`.


@dataclass(frozen=True, slots=True, kw_only=True)
class Selections:
    judged: list[Selection]  # The first gives the main tables.
    above_median: Selection | None = None
    scores: Scores | None = None
    classes: Sequence[Selection] = ()  # Those in each one, from the best.


def selections(
    applicants: Applicants, options: RecordsOptions, scores: Scores | None
) -> Selections:
    columns, outcomes = applicants.columns, applicants.outcomes
    if scores:
        return _by_score(applicants, options, scores)
    if options.cutoffs or options.lower_is_better:
        raise InputError(
            f"{named.CUTOFFS} and {named.LOWER_IS_BETTER} apply to a score. Name it with "
            f"{named.SCORE}."
        )
    if "grade" in columns:
        return _by_grade(applicants, options)
    if "rank" in columns:
        place = "first" if options.top == 1 else f"among the first {options.top}"
        chosen = outcomes <= options.top
        rule = (
            f"Selected means ranked {place} in a list, by {quoted(columns['rank'])}. "
            "A candidate left out of a ranking was not selected."
        )
    elif options.tool_stage and is_of_first_step(applicants.stages, options):
        chosen = outcomes >= 1
        start, goal = (s if s in (EARLIER, LATER) else quoted(s) for s in applicants.stages[:2])
        rule = f"Selected means having moved on from {start} to {goal}. The tool decides that step."
    elif applicants.stages:
        chosen = outcomes >= len(applicants.stages) - 1
        rule = f"Selected means having reached the last stage, {quoted(applicants.stages[-1])}."
    else:
        chosen = outcomes == 1
        header = columns.get("selected") or columns["selected_count"]
        rule = f"Selected means recorded as such under {quoted(header)}."
    if may_be_past_the_tool(applicants, options):
        rule += " That is the result of hiring as a whole, and may not be the tool’s decision."
    return Selections(judged=[Selection(chosen=chosen, rule=rule)])


def may_be_past_the_tool(applicants: Applicants, options: RecordsOptions) -> str | None:
    """What the outcome is called, if it looks like hiring and the tool's step was not named."""
    columns = applicants.columns
    header = columns.get("selected") or columns.get("selected_count")
    if not (header or applicants.stages):
        return None
    labels = [m.label for m in applicants.mappings if (m.field, m.meaning) == ("selected", YES)]
    if stage := options.tool_stage:
        # To name a column of statuses is not to say that the tool decides who is hired.
        is_vague = key(stage) == key(header or "") and not (
            applicants.stages or names_hiring(stage)
        )
        if not (is_vague and all(map(names_hiring, labels))):
            return None
    names = applicants.stages[-1:] or (*labels, header or "")
    return next(filter(names_hiring, names)) if names_hiring(*names) else None


def is_of_first_step(stages: tuple[str, ...], options: RecordsOptions) -> bool:
    """A funnel starts at the tool's step, unless the tool is said to decide its last stage."""
    return len(stages) == 2 or (
        len(stages) > 2 and key(options.tool_stage or stages[-1]) != key(stages[-1])
    )


def _by_grade(applicants: Applicants, options: RecordsOptions) -> Selections:
    """A class's own rate does not say who fared worse, so the verdict counts from the top."""
    places, grades = applicants.outcomes, options.grades
    header = quoted(applicants.columns["grade"])
    hurdles = np.unique(places).astype(int)[:0:-1].tolist() or [len(grades) - 1]
    if options.passing:
        hurdles = [list(map(folded, grades)).index(folded(options.passing))]
    judged = [
        Selection(
            chosen=places >= place,
            cutoff=place,
            grade=grades[place],
            rule=f"Selected means {quoted(grades[place])}"
            f"{' or better' if grades[place + 1 :] else ''} under {header}.",
        )
        for place in hurdles
    ]
    classes = [
        Selection(chosen=places == place, cutoff=place, grade=grade, rule="")
        for place, grade in enumerate(grades)
    ]
    return Selections(judged=judged, classes=classes[::-1])


def _by_score(applicants: Applicants, options: RecordsOptions, summary: Scores) -> Selections:
    scores, header = applicants.outcomes, quoted(applicants.columns["score"])
    median = summary.median
    sign, better, more = (-1, "below", "less") if options.lower_is_better else (1, "above", "more")
    above_median = Selection(
        chosen=sign * scores > sign * median,
        cutoff=median,
        rule=f"The scoring rate is the share of a category whose {header} is {better} "
        f"{plain(median)}, the median of everyone analyzed. A score equal to the median is not "
        f"{better} it.",
    )
    passing = [
        Selection(
            chosen=sign * scores >= sign * cutoff,
            cutoff=cutoff,
            rule=f"Selected means {plain(cutoff)} or {more} under {header}. "
            "A score equal to the cutoff passes.",
        )
        for cutoff in dict.fromkeys(options.cutoffs)
    ]
    return Selections(judged=passing or [above_median], above_median=above_median, scores=summary)
