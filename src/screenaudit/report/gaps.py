"""One measured gap, in words."""

from screenaudit.report.select import audited_subject, job_title
from screenaudit.report.words import measure_name
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import (
    PERCENT,
    POINTS,
    RATIO,
    Unit,
    count,
    detail,
    number,
    plain,
    size_text,
    tolerance_text,
    unit_of,
    value_text,
)
from screenaudit.results.wording import people

CAUSES = {
    "direct": "When the resume stated the group",
    "redlining": "Through proxies alone, with qualifications held equal",
    "unjustified": "With qualifications held equal",
    "redlining_distinctive": "With a name typical of the group and equal qualifications",
    "age_signal": "With age shown only by dates",
    "business_equal_or_better": "Despite equal or better qualifications",
}


def is_worse(measure: Measure) -> bool | None:
    """Whether the group fares worse than its reference, or None if the measure does not say."""
    if measure.value is None:
        return None
    if measure.measure.endswith("ratio"):
        return measure.value < 1
    if measure.measure.startswith("missing"):
        return measure.value > 0
    if measure.standardised is not None:
        return measure.standardised < 0
    return measure.value < 0 if measure.scale == "pass" else None


def is_ranker(results: Results) -> bool:
    subject = audited_subject(results)
    return subject is not None and subject.kind == "ranker"


def lower_is_better(results: Results) -> bool:
    scored = results.recorded or audited_subject(results)
    return scored is not None and scored.lower_is_better


def ratio_phrase(results: Results, ratio: Measure) -> str:
    who = f"{people(ratio.group)} against {people(ratio.reference)}"
    return f"{value_text(ratio, RATIO)} for {who}{_in_job(results, ratio)}"


def gap_sentence(results: Results, measure: Measure) -> str:
    """How large a gap is, and what its limit was."""
    unit = unit_of([measure])
    tolerance = tolerance_text([measure], unit)
    limit = f" Within tolerance would be {tolerance}." if tolerance else ""
    if measure.measure.endswith("ratio") and measure.reference:
        return _ratio_sentence(results, measure) + limit
    if measure.probe == "paths" and measure.measure in CAUSES and measure.scale:
        return _path_sentence(results, measure, unit) + limit
    against = f" against {measure.reference}" if measure.reference else ""
    who = f" for {measure.group}{against}" if measure.group else ""
    points = " percentage points" if unit == POINTS else ""
    what = f"{measure_name(measure)}{who}{_in_job(results, measure)}"
    return f"{what}: {value_text(measure, unit)}{points}.{limit}"


def _ratio_sentence(results: Results, ratio: Measure) -> str:
    selected, of = detail(ratio, "reference_selected"), detail(ratio, "reference_n")
    counts = ""
    if ratio.selected is not None and selected is not None and of is not None:
        counts = f" ({ratio.selected:,} of {ratio.n:,}, against {count(selected)} of {count(of)})"
    stage = f" at the stage “{ratio.details['stage']}”" if ratio.details.get("stage") else ""
    if ratio.measure == "adjusted_ratio":
        stage += ", compared within jobs,"
    if ratio.cutoff is not None and not ratio.details.get("main"):
        stage += f" at a cutoff of {plain(ratio.cutoff)}"
    return (
        f"The rate for {people(ratio.group)}{_in_job(results, ratio)}{stage} was "
        f"{value_text(ratio, RATIO)} times the rate for {people(ratio.reference)}{counts}."
    )


def _path_sentence(results: Results, measure: Measure, unit: Unit) -> str:
    cause = CAUSES[measure.measure]
    if results.source == "records" and measure.measure != "redlining":
        cause = "Beyond what the supplied qualifications explain"
    side = "lower" if (measure.value or 0) < 0 else "higher"
    who = f"{people(measure.group)}{_in_job(results, measure)}"
    size = size_text(measure, unit)
    if measure.scale == "pass":
        rate = detail(measure, "reference_rate")
        base = "" if rate is None else f", whose rate is {number(rate, PERCENT)}"
        return (
            f"{cause}, the pass rate for {who} was {size} percentage points {side} "
            f"than for {people(measure.reference)}{base}."
        )
    meaning = ""
    if measure.standardised is not None:
        better = "worse" if is_worse(measure) else "better"
        deviations = number(abs(measure.standardised), Unit(2), [results.limits.score_sd])
        meaning = f", which is {better} by {deviations} standard deviations"
    what, points = ("ranks, scaled 0 to 1,", "") if is_ranker(results) else ("scores", " points")
    gap = f"{size}{points} {side} than for {people(measure.reference)}"
    return f"{cause}, {what} for {who} were {gap}{meaning}."


def _in_job(results: Results, measure: Measure) -> str:
    several = measure.job is not None and len(results.jobs) != 1
    return f" ({job_title(results, measure.job)})" if several else ""
