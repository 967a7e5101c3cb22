"""All the adverse-impact measures of one file, not yet judged."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from screenaudit.errors import InputError
from screenaudit.estimators import rates
from screenaudit.estimators.picking import contenders
from screenaudit.exports import named
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.funnels import STILL_OPEN
from screenaudit.exports.labels import meaning_of
from screenaudit.exports.text import key, listed, quoted
from screenaudit.groups import is_crossed
from screenaudit.questions import UNKNOWN
from screenaudit.records.counts import Codes, Counts, count
from screenaudit.records.guards import with_doubt_of_outcome, with_doubts
from screenaudit.records.measures import CURVE_RATIO
from screenaudit.records.options import RecordsOptions
from screenaudit.records.pooling import Jobs, like_with_like
from screenaudit.records.scores import Point
from screenaudit.records.selections import Selection, Selections, is_of_first_step
from screenaudit.records.tables import (
    Heading,
    interval,
    pair_measures,
    plain_highs,
    table_measures,
    top_group,
)
from screenaudit.records.tipping import with_tipping_points
from screenaudit.records.untabled import suppositions
from screenaudit.results.model import Measure, Role


def impact_measures(
    applicants: Applicants, codes: Codes, selections: Selections, options: RecordsOptions
) -> tuple[list[Measure], dict[str, Counts]]:
    """The measures, and each attribute's main pooled table."""
    measures: list[Measure] = []
    main: dict[str, Counts] = {}
    for place, selection in enumerate(selections.judged):
        heading = Heading(
            role="decides", cutoff=selection.cutoff, details=_of(selection, place == 0)
        )
        for attribute in codes:
            pooled, jobs = count(applicants, attribute, codes[attribute], selection.chosen)
            main.setdefault(attribute.key, pooled)
            table = with_tipping_points(table_measures(pooled, heading, options), pooled)
            both = [
                *with_doubts(table, pooled, applicants, options),
                *with_tipping_points(pair_measures(pooled, heading, options), pooled),
            ]
            measures += like_with_like(both, _jobs(applicants, pooled, jobs, options), heading)
            for job, counts in jobs.items():
                # Most jobs are too small ever to be shown clear, so `clear` does not wait for them.
                job_heading = replace(heading, job=job, role="flags")
                measures += table_measures(counts, job_heading, options)
                measures += pair_measures(counts, job_heading, options)
    measures = list(with_doubt_of_outcome(measures, applicants, options))
    if options.cutoffs and (median := selections.above_median):
        heading = Heading(prefix="median_", role="aside", cutoff=median.cutoff)
        for attribute in codes:
            pooled, jobs = count(applicants, attribute, codes[attribute], median.chosen)
            above = list(table_measures(pooled, heading, options))
            measures += like_with_like(above, _jobs(applicants, pooled, jobs, options), heading)
    measures += _classes(applicants, codes, selections, options)
    measures += _funnel(applicants, codes, options)
    for point in selections.scores.curve if selections.scores else ():
        measures += _curve(point, main)
    measures += _representation(main, options)
    return measures, main


def _of(selection: Selection, main: bool) -> dict[str, bool | str]:
    return {"main": main} | ({"grade": selection.grade} if selection.grade else {})


def _classes(
    applicants: Applicants, codes: Codes, selections: Selections, options: RecordsOptions
) -> Iterator[Measure]:
    """Above a passing grade, a gap is worth a note. In a low class, a low rate is no harm."""
    for each in selections.classes:
        favored = options.passing and (each.cutoff or 0) > (selections.judged[0].cutoff or 0)
        role: Role | None = "aside" if favored else None
        heading = Heading(prefix="class_", role=role, cutoff=each.cutoff, details=_of(each, False))
        for attribute in codes:
            pooled, _ = count(applicants, attribute, codes[attribute], each.chosen)
            yield from table_measures(pooled, heading, options)


def _jobs(
    applicants: Applicants, pooled: Counts, jobs: Mapping[str, Counts], options: RecordsOptions
) -> Jobs:
    supposed = list(suppositions(applicants, pooled.attribute))
    return Jobs(pooled=pooled, each=list(jobs.values()), supposed=supposed, options=options)


def _funnel(applicants: Applicants, codes: Codes, options: RecordsOptions) -> Iterator[Measure]:
    """Each step among those who reached the one before: a fair total can hide an unfair step."""
    stages, furthest = applicants.stages, applicants.outcomes
    for step in range(1, len(stages)):
        heading = Heading(
            prefix="stage_",
            # A single step, or the tool's, is the main table.
            role=None if step == 1 and is_of_first_step(stages, options) else "flags",
            details={
                "main": False,
                "step": step,
                "from_stage": stages[step - 1],
                "stage": stages[step],
            },
        )
        decided = (furthest >= step - 1) & (furthest != step - 1 + STILL_OPEN)
        for attribute in codes:
            pooled, jobs = count(applicants, attribute, codes[attribute], furthest >= step, decided)
            table = list(table_measures(pooled, heading, options))
            if heading.role:
                table += pair_measures(pooled, heading, options)
                table = like_with_like(table, _jobs(applicants, pooled, jobs, options), heading)
            yield from table


def _curve(point: Point, main: Mapping[str, Counts]) -> Iterator[Measure]:
    for attribute, passing in point.passing.items():
        counts = main[attribute]
        drawn = {g: rates.Tally(passed, counts.tallies[g].people) for g, passed in passing.items()}
        if (top := top_group(drawn)) is None:
            continue
        highs = plain_highs(Counts(attribute=counts.attribute, tallies=drawn), drawn)
        for group, tally in drawn.items():
            ratio = interval(rates.ratio(tally, drawn[top], contenders=contenders(highs, group)))
            yield Heading(role=None, cutoff=point.cutoff).measure(
                CURVE_RATIO.name,
                counts,
                group,
                reference=top,
                n=tally.people,
                selected=tally.selected,
                **({"value": 1.0} if group == top else ratio),
            )


def _representation(main: Mapping[str, Counts], options: RecordsOptions) -> Iterator[Measure]:
    for name, share in options.population.items():
        counts, group = _find_group(main, name)
        described = [t for g, t in counts.tallies.items() if g != UNKNOWN]
        tally = rates.Tally(counts.tallies[group].selected, sum(t.selected for t in described))
        fields: dict[str, Any] = {"value": None, "reason": "Nobody of known category was selected."}
        details = {"population_share": share}
        if tally.people:
            test, rate = rates.against_share(tally, share), interval(rates.rate(tally))
            fields = {bound: value / share for bound, value in rate.items()}
            fields |= {"p_value": test.p_value}
            details |= {"expected": test.expected, "sd": test.sd, "z": test.z}
            details |= {"lower_tail": test.lower_tail}
        # The population is not the applicants, so a gap need not be the screener's doing.
        yield Heading(role="aside").measure(
            "representation",
            counts,
            group,
            n=tally.people,
            selected=tally.selected,
            role="aside",
            tolerance_low=options.limits.impact_ratio,
            details=details,
            **fields,
        )


def _find_group(main: Mapping[str, Counts], name: str) -> tuple[Counts, str]:
    for attribute, counts in main.items():
        meaning = meaning_of(attribute, name) if counts.attribute.question else None
        for group in counts.statutory:
            if group == meaning or key(group) == key(name):
                return counts, group
    known = [g for a, counts in main.items() if not is_crossed(a) for g in counts.statutory]
    raise InputError(
        f"{named.POPULATION}: {quoted(name)} is not a category of this audit. "
        f"Use one of {listed(map(quoted, known))}."
    )
