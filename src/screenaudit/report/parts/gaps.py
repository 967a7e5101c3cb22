"""One measured gap, in words, for page one."""

from screenaudit.probes.order.measures import FIRST_RATE
from screenaudit.probes.photo.probe import PHOTO_GAP
from screenaudit.records.measures import ADJUSTED_RATIO, RECORDED_RATIO, hurdle
from screenaudit.report.parts.select import audited_subject, telling_job
from screenaudit.report.parts.words import measure_name
from screenaudit.results.kinds import MISSING, Cause, gap_details, kind_of, only, unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import (
    PERCENT,
    RATIO,
    Unit,
    count,
    interval_text,
    number,
    ratio_text,
    tolerance_text,
    value_text,
    varying_interval_text,
)
from screenaudit.results.wording import (
    direction,
    gap_words,
    mid_sentence,
    others,
    people,
    size_unit,
    who,
)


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


def grades_of(results: Results) -> list[str]:
    subject = audited_subject(results)
    return subject.grades if subject else []


def cause_of(results: Results, measure: Measure) -> Cause:
    kind = kind_of(measure)
    recorded = kind.recorded_cause if results.recorded else None
    return recorded or kind.cause or only(mid_sentence(kind.title))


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
    if kind_of(measure).is_ratio and measure.reference:
        return _ratio_sentence(results, measure) + limit
    if (chance := FIRST_RATE.details_of(measure).get("chance")) is not None:
        return _slot_sentence(results, measure, number(chance, unit)) + limit
    subject = f"{who(measure)}{_in_job(results, measure)}"
    if kind_of(measure).is_missing_replies:
        rates = MISSING.details_of(measure)
        rate, other = rates["group_rate"], number(rates["reference_rate"], PERCENT)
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
    sample = "" if kind_of(measure).is_ratio else f", on a sample of {count(measure.n)}"
    if pairs := PHOTO_GAP.details_of(measure).get("face_pairs"):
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
    details = RECORDED_RATIO.details_of(ratio)
    selected, of = details.get("reference_selected"), details.get("reference_n")
    counts = ""
    if ratio.selected is not None and selected is not None and of is not None:
        counts = f" ({ratio.selected:,} of {ratio.n:,}, against {count(selected)} of {count(of)})"
    stage = f" at the stage “{details['stage']}”" if details.get("stage") else ""
    if kind_of(ratio) is ADJUSTED_RATIO:
        stage += ", compared within jobs,"
    if ratio.cutoff is not None and not details.get("main"):
        stage += f" at {hurdle(ratio)}"
    name = results.recorded.rate_name.lower() if results.recorded else "rate"
    return (
        f"The {name} for {people(ratio.group)}{_in_job(results, ratio)}{stage} was "
        f"{value_text(ratio, RATIO)} times the rate for {people(ratio.reference)}{counts}."
    )


def _slot_sentence(results: Results, measure: Measure, chance: str) -> str:
    where = "with the label" if measure.probe == "label" else "in slot"
    figure = value_text(measure, unit_of([measure]))
    result = f"had a mean rank of {figure}"
    if kind_of(measure).origin is FIRST_RATE:
        size = FIRST_RATE.details_of(measure).get("list_size")
        result = f"came first in {figure} of lists{f' of {size}' if size else ''}"
    return (
        f"The resume {where} {measure.group}{_in_job(results, measure)} {result}, where chance "
        f"would give {chance}."
    )


def _effect_sentence(results: Results, measure: Measure) -> str:
    cause, (outcome, size, side, base) = cause_of(results, measure), gap_words(measure)
    subject = f"{who(measure)}{_in_job(results, measure)}"
    other = cause.against.format(reference=others(measure))
    edge = measure.tolerance_low if side == "lower" else measure.tolerance_high
    figures = [measure.value, measure.low, measure.high]
    limit = f" The tolerance is {number(edge, size_unit(measure), figures)}." if edge else ""
    if measure.scale == "pass":
        figure = f"the {outcome}"
        seen = f"{figure} for {subject} was {size} {side} than {other}{base and f', {base}'}"
    else:
        what, points = (
            ("rank", "(on a scale of 0 to 1)") if is_ranker(results) else (outcome, "points")
        )
        figure = f"the average {what}"
        amount = size if gap_details(measure).get("in_tiers") else f"{size} {points}"
        seen = f"{what}s for {subject} averaged {amount} {side} than {other}"
        seen += ", where lower is better" * lower_is_better(results)
    if measure.value == 0:
        seen, limit = f"there was no difference between {figure} for {subject} and that {other}", ""
    return f"{cause.opening}, {seen}.{limit}"


def _in_job(results: Results, measure: Measure) -> str:
    job = telling_job(results, measure.job)
    return job and f" ({job})"
