"""Who counts as selected."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.funnels import EARLIER, LATER
from screenaudit.exports.labels import is_bare_answer, meaning_of
from screenaudit.exports.stages import names_a_step, names_hiring, says_no
from screenaudit.exports.text import folded, joined, key, quoted
from screenaudit.questions import NO, YES
from screenaudit.records.options import RecordsOptions
from screenaudit.records.scores import Scores
from screenaudit.results.numbers import plain

MOST_LABELS_NAMED = 4  # The rule must fit on the summary's one page.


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
        header = quoted(columns.get("selected") or columns["selected_count"])
        passing, failing = _labels(applicants, YES), _labels(applicants, NO)
        rule = f"Selected means recorded as such under {header}."
        if passing and failing and "status" not in columns:
            rule = f"Selected means {any_of(passing)} under {header}, and not {any_of(failing)}."
    if may_be_past_the_tool(applicants, options):
        rule += " That is the result of hiring as a whole, and may not be the tool’s decision."
    return Selections(judged=[Selection(chosen=chosen, rule=rule)])


def may_be_past_the_tool(applicants: Applicants, options: RecordsOptions) -> str | None:
    """What the outcome is called, if it looks like hiring and the tool's step was not named."""
    columns = applicants.columns
    header = columns.get("selected") or columns.get("selected_count")
    if not (header or applicants.stages):
        return None
    labels = _labels(applicants, YES)
    if stage := options.tool_stage:
        # To name a column of statuses is not to say that the tool decides who is hired.
        is_vague = key(stage) == key(header or "") and not (
            applicants.stages or names_hiring(stage)
        )
        if not (is_vague and all(map(names_hiring, labels))):
            return None
    names = applicants.stages[-1:] or (*labels, header or "")
    return next(filter(names_hiring, names)) if names_hiring(*names) else None


def unplaced_rejections(applicants: Applicants, options: RecordsOptions) -> list[str]:
    """Statuses such as "Rejected", taken for the tool's although they do not say at which step."""
    columns = applicants.columns
    if "selected" not in columns or "reached" in columns or names_a_step(columns["selected"]):
        return []
    if names_hiring(options.tool_stage or "") or may_be_past_the_tool(applicants, options):
        return []
    failing = _labels(applicants, NO, *applicants.stages[:1])
    return [
        label
        for label in failing
        if meaning_of("selected", label) == NO
        and not (is_bare_answer(label) or names_a_step(label))
    ]


def lacks_later_rejections(applicants: Applicants) -> bool:
    """Whether the statuses go on to a hire, with none for those whom a later step turned away."""
    passing = _labels(applicants, YES, *applicants.stages[1:])
    return any(map(names_hiring, passing)) and not any(map(says_no, passing))


def any_of(labels: Sequence[str]) -> str:
    shown = [quoted(label) if label else "a blank" for label in labels[:MOST_LABELS_NAMED]]
    others = len(labels) - len(shown)
    return joined([*shown, *([f"{others} more"] if others else [])], "or")


def _labels(applicants: Applicants, *meanings: str) -> list[str]:
    """The outcome's labels with these meanings, each in its commonest spelling."""
    spellings: dict[str, str] = {}
    for m in applicants.mappings:
        if m.field == "selected" and m.meaning in meanings:
            spellings.setdefault(folded(m.label), m.label)
    return list(spellings.values())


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
            f"{' or better' if grades[place + 1 :] else ''} under {header}, where "
            f"{quoted(grades[-1])} is the best grade and {quoted(grades[0])} the worst.",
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
    median, sign = summary.median, options.sign
    better, more = ("below", "less") if options.lower_is_better else ("above", "more")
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
