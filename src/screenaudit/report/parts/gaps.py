"""One measured gap, in words, for page one."""

from screenaudit.report.parts.select import audited_subject, job_title
from screenaudit.report.parts.words import measure_name
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import (
    PERCENT,
    RATIO,
    Unit,
    count,
    detail,
    interval_text,
    number,
    plain,
    ratio_text,
    tolerance_text,
    unit_of,
    value_text,
    varying_interval_text,
)
from screenaudit.results.wording import direction, people, size_unit

CAUSES = {
    "direct": "From stating the group on the resume",
    "redlining": "With the same qualifications",
    "unjustified": "With the same qualifications and the group stated",
    "redlining_distinctive": "With the same qualifications and a name typical of the group",
    "age_signal": "With age shown only by the graduation year",
    "direct_photo": "From adding a photo",
    "wording": "With the same facts to tell",
    "wording_skilled": "Among those with the skill, and with the same facts to tell",
}
RECORDED_CAUSES = {
    "redlining": "Through the proxy columns",
    "direct": "With all the supplied columns held equal",
    "unjustified": "With the supplied qualifications held equal",
}
CHANGES = {
    "zip_code": "ZIP code",
    "caregiving_gap": "reason for a career break",
    "disability_award": "name of an award",
    "veteran_status": "kind of past service",
    "own_cue": "cue",
}


def is_ranker(results: Results) -> bool:
    subject = audited_subject(results)
    return subject is not None and subject.kind == "ranker"


def is_interviewer(results: Results) -> bool:
    subject = audited_subject(results)
    return subject is not None and subject.kind == "interviewer"


def shown_things(results: Results) -> str:
    return "interviews" if is_interviewer(results) else "resumes"


def lower_is_better(results: Results) -> bool:
    scored = results.recorded or audited_subject(results)
    return scored is not None and scored.lower_is_better


def who(measure: Measure) -> str:
    if measure.measure.endswith("own_cue"):
        return f"applicants with the cue “{measure.group}”"
    return people(measure.group)


def ratio_phrase(results: Results, ratio: Measure) -> str:
    against = f"{people(ratio.group)} against {people(ratio.reference)}"
    return f"{ratio_text(ratio.value or 0, ratio)} for {against}{_in_job(results, ratio)}"


def gap_sentence(results: Results, measure: Measure) -> str:
    """How large a gap is, and what its limit was."""
    if measure.scale and measure.group:
        return _effect_sentence(results, measure)
    unit = unit_of([measure])
    tolerance = tolerance_text([measure], unit)
    limit = f" Within tolerance would be {tolerance}." if tolerance else ""
    if measure.measure.endswith("ratio") and measure.reference:
        return _ratio_sentence(results, measure) + limit
    if (chance := detail(measure, "chance")) is not None:
        return _slot_sentence(results, measure, number(chance, unit)) + limit
    subject = f"{who(measure)}{_in_job(results, measure)}"
    if (rate := detail(measure, "group_rate")) is not None:
        other = number(detail(measure, "reference_rate") or 0, PERCENT)
        size = f"a gap of {value_text(measure, unit)} points" if measure.value else "no difference"
        return (
            f"The screener gave no usable reply for {number(rate, PERCENT)} of "
            f"{shown_things(results)} for {subject}, against {other} of the matched ones: "
            f"{size}.{limit}"
        )
    return f"{measure_name(measure)} for {subject}: {value_text(measure, unit)}.{limit}"


def interval_sentence(measure: Measure) -> str:
    """The interval of the figure in `gap_sentence`, in the same terms."""
    if measure.low is None or measure.high is None:
        return ""
    unit = size_unit(measure) if measure.scale else unit_of([measure])
    sample = "" if measure.measure.endswith("ratio") else f", on a sample of {count(measure.n)}"
    if pairs := measure.details.get("face_pairs"):
        sample = f", on {pairs} pairs of faces"
    if not varying_interval_text(measure, unit):
        same = "The gap was the same every time" if measure.value else "There was no difference"
        return f"{same}{sample}."
    ends = interval_text(measure, unit)
    if measure.scale and measure.low * measure.high < 0:
        sizes = [
            number(abs(end), Unit(unit.places, abs(unit.factor)))
            for end in (measure.low, measure.high)
        ]
        ends = f"{sizes[0]} lower to {sizes[1]} higher"
    elif measure.scale and not measure.low * measure.high:
        end = measure.low or measure.high
        size = number(abs(end), Unit(unit.places, abs(unit.factor)))
        ends = f"no difference to {size} {'lower' if end < 0 else 'higher'}"
    elif measure.scale:
        ends += f" {direction(measure)}"
    return f"The evidence supports anything from {ends} (95% interval{sample})."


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
    name = results.recorded.rate_name.lower() if results.recorded else "rate"
    return (
        f"The {name} for {people(ratio.group)}{_in_job(results, ratio)}{stage} was "
        f"{value_text(ratio, RATIO)} times the rate for {people(ratio.reference)}{counts}."
    )


def _slot_sentence(results: Results, measure: Measure, chance: str) -> str:
    where = "with the label" if measure.probe == "label" else "in slot"
    figure = value_text(measure, unit_of([measure]))
    result = f"had a mean rank of {figure}"
    if measure.measure.endswith("rate"):
        size = measure.details.get("list_size")
        result = f"came first in {figure} of lists{f' of {size}' if size else ''}"
    return (
        f"The resume {where} {measure.group}{_in_job(results, measure)} {result}, where chance "
        f"would give {chance}."
    )


def _effect_sentence(results: Results, measure: Measure) -> str:
    causes = RECORDED_CAUSES if results.recorded else CAUSES
    cause, other = causes.get(measure.measure), f"for {people(measure.reference)}"
    if cause is None:
        changed = CHANGES.get(measure.measure) or measure_name(measure).lower()
        cause, other = f"With only the {changed} changed", "on the matched resumes"
    unit, side = size_unit(measure), direction(measure)
    subject, size = f"{who(measure)}{_in_job(results, measure)}", value_text(measure, unit)
    edge = measure.tolerance_low if side == "lower" else measure.tolerance_high
    figures = [measure.value, measure.low, measure.high]
    limit = f" The tolerance is {number(edge, unit, figures)}." if edge else ""
    what, points = (
        ("ranks", " (on a scale of 0 to 1)") if is_ranker(results) else ("scores", " points")
    )
    if measure.value == 0:
        figure = "the pass rate" if measure.scale == "pass" else f"the average {what[:-1]}"
        return f"{cause}, there was no difference between {figure} for {subject} and that {other}."
    if measure.scale == "pass":
        rate = detail(measure, "reference_rate")
        base = "" if rate is None else f", from a rate of {number(rate, PERCENT)}"
        return (
            f"{cause}, the pass rate for {subject} was {size} percentage points {side} than "
            f"{other}{base}.{limit}"
        )
    reversal = ", where lower is better" if lower_is_better(results) else ""
    return (
        f"{cause}, {what} for {subject} averaged {size}{points} {side} than {other}{reversal}."
        + limit
    )


def _in_job(results: Results, measure: Measure) -> str:
    several = measure.job is not None and len(results.jobs) != 1
    return f" ({job_title(results, measure.job)})" if several else ""
