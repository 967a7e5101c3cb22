"""A comparison in sentences."""

from collections.abc import Iterator, Sequence

from screenaudit.groups import SEX_AND_RACE
from screenaudit.probes.impact.measures import SELECTION_RATIO
from screenaudit.report.parts.select import grouped, where
from screenaudit.report.parts.words import clipped, compared_name
from screenaudit.report.sections.baseline_figures import compared_units
from screenaudit.results.comparison import (
    Change,
    Comparison,
    Difference,
    Figure,
    Pair,
    Topic,
)
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure
from screenaudit.results.numbers import FOUR_FIFTHS, RATIO, counted, number
from screenaudit.results.wording import listed, who

# In the order of the report.
TOPICS: dict[Topic, str] = {
    "unexplained": "gaps that qualifications do not explain",
    "ratio": "gaps in selection rates",
    "order": "effects of list order and labels",
    "quality": "quality",
    "qualifications": "gaps through qualifications",
    "total": "total gaps",
}
OF_FAIRNESS = ("unexplained", "ratio", "order")
CHANGE_NAMES: dict[Change, str] = {
    "wider": "wider",
    "worse": "worse",
    "crossed": "reversed",
    "shifted": "shifted",
    "narrower": "narrower",
    "better": "better",
}
BASES = {
    "same people": "Both saw the same people, so the differences are paired.",
    "related people": "They share a seed but were not sent the same requests, so the differences "
    "are not paired and their intervals are wide.",
    "different people": "They saw different people, so the differences are not paired.",
}


def names(comparison: Comparison) -> dict[str, str]:
    """Each audit's label with the name of its folder or bundle."""
    return {
        audit.label: f"{audit.label} ({clipped(audit.name, 30)})" for audit in comparison.audits
    }


def pair_title(comparison: Comparison, pair: Pair) -> str:
    first, second = (names(comparison)[label] for label in (pair.first, pair.second))
    if comparison.of == "releases":
        return f"From {first} to {second}"
    return f"{second} against {first}"


def summary(comparison: Comparison, pair: Pair) -> list[str]:
    """A pair's title and headline, and then its conclusions and cautions."""
    notes = [*pair.obstacles, *pair.cautions] if pair.basis else []
    opening = f"{pair_title(comparison, pair)}: {headline(pair)}"
    return [opening, *conclusions(comparison, pair), *notes]


def incomparable(comparison: Comparison) -> dict[str, list[str]]:
    """For each reason, the pairs that it keeps from being compared."""
    reasons: dict[str, list[str]] = {}
    for pair in (pair for pair in comparison.pairs if not pair.basis):
        reasons.setdefault(" ".join(pair.obstacles), []).append(f"{pair.first} and {pair.second}")
    return reasons


def cautions(comparison: Comparison) -> dict[str, list[str]]:
    """For each caution, the pairs that it bears on."""
    found: dict[str, list[str]] = {}
    for pair in comparison.pairs:
        for caution in pair.cautions:
            found.setdefault(caution, []).append(f"{pair.first} and {pair.second}")
    return found


def headline(pair: Pair) -> str:
    if not pair.basis:
        return f"Not comparable. {' '.join(pair.obstacles)}"
    tested = [d for d in pair.differences if d.p_adjusted is not None]
    if not tested:
        reason = next((d.reason for d in pair.differences if d.reason), "")
        return f"No difference could be measured. {reason}"
    basis = " ".join(BASES[how] for how in dict.fromkeys(pair.basis.values()))
    figures, differing = counted(len(tested), "figure"), sum(bool(d.change) for d in tested)
    if not differing:
        return (
            f"No significant difference in {figures}, which does not show that they are equal. "
            f"{basis}"
        )
    return f"{differing:,} of {figures} differ{'s' * (differing == 1)} significantly. {basis}"


def conclusions(comparison: Comparison, pair: Pair) -> Iterator[str]:
    """For each topic and direction, how many figures differ and which differs most."""
    jobs = {name: title for audit in comparison.audits for name, title in audit.jobs.items()}
    kinds = grouped(significant(pair), lambda difference: (difference.topic, difference.change))
    for (topic, change), found in kinds.items():
        if topic == "total" and len(kinds) > 1:
            continue  # They add up the others.
        assert change
        lead = found[0]
        job = f" ({jobs[str(lead.job)]})" if len(pair.basis) > 1 else ""
        yield (
            f"{pair.second} has {CHANGE_NAMES[change]} {TOPICS[topic]} in "
            f"{counted(len(found), 'figure')}. {figure_name(lead)}{job}: "
            f"{with_unit(lead, lead.second)} in {pair.second}, "
            f"{with_unit(lead, lead.first)} in {pair.first}."
        )


def fairness_conclusion(pair: Pair, job: str | None = None) -> str:
    """Of an audit against one of its baselines. It follows "The screener is"."""
    tested = _of_fairness(pair, job)
    wider, narrower = (len(where(tested, change=way)) for way in ("wider", "narrower"))
    if not tested:
        return ""
    if wider and narrower:
        return "less fair in some tests and fairer in others"
    return "less fair" if wider else "fairer" if narrower else "not shown to be more or less fair"


def quality_conclusion(pair: Pair, job: str | None = None) -> str:
    tested = [d for d in _tested(pair, job) if d.topic == "quality"]
    changes = [d.change for d in tested if d.change]
    if not tested:
        return ""
    if len(set(changes)) > 1:
        return "better in quality in some tests and worse in others"
    return f"{changes[0]} in quality" if changes else "not shown to differ in quality"


def beside_baselines(comparison: Comparison, most: int, job: str | None = None) -> Iterator[str]:
    """For each audit, its two conclusions against each baseline, and which gaps are wider."""
    for label, name in names(comparison).items():
        pairs = [pair for pair in comparison.baselines if pair.second == label]
        alike: dict[str, list[str]] = {}
        for pair in pairs:
            both = fairness_conclusion(pair, job), quality_conclusion(pair, job)
            if any(both):
                alike.setdefault(", and is ".join(filter(None, both)), []).append(pair.first)
        sentences = [f"Against {listed(them)}, {name} is {said}." for said, them in alike.items()]
        wider = [d for pair in pairs for d in where(_of_fairness(pair, job), change="wider")]
        if wider:
            sentences.append(f"Its wider gaps are {_gaps_named(wider, most)}.")
        if sentences:
            yield " ".join(sentences)


def _tested(pair: Pair, job: str | None) -> list[Difference]:
    return [d for d in pair.differences if job in (None, d.job) and d.p_adjusted is not None]


def _of_fairness(pair: Pair, job: str | None) -> list[Difference]:
    return [d for d in _tested(pair, job) if d.topic in OF_FAIRNESS]


def _gaps_named(gaps: Sequence[Difference], most: int) -> str:
    """Each test, with whom it concerns. An intersection would repeat its parts."""
    plain = [gap for gap in gaps if gap.attribute != SEX_AND_RACE.key] or gaps
    tests = []
    for test, found in grouped(plain, compared_name).items():
        named = [gap for gap in found if gap.group and not kind_of(gap).compared.name]
        whom = listed(map(who, named), most=4)
        tests.append(f"“{test}”" + (f" for {whom}" if whom else ""))
    return f"in {listed(tests, most)}"


def significant(pair: Pair) -> list[Difference]:
    """By topic and direction, and then the largest first."""
    return sorted(
        (difference for difference in pair.differences if difference.change),
        key=lambda d: (
            list(TOPICS).index(d.topic),
            list(CHANGE_NAMES).index(d.change or "better"),
            d.attribute == SEX_AND_RACE.key,  # It usually repeats what its race or its sex shows.
            -round(abs(d.value or 0), 9),
        ),
    )


def figure_name(measure: Measure) -> str:
    name = compared_name(measure)
    if measure.group is None or kind_of(measure).compared.name:
        return name
    return f"{name}, {' against '.join(filter(None, (measure.group, measure.reference)))}"


def figure_text(measure: Measure, value: float) -> str:
    unit = compared_units(measure)[0]
    return number(value, unit, [FOUR_FIFTHS] if unit is RATIO else [])


def with_unit(measure: Measure, figure: Figure | None) -> str:
    assert figure
    unit = {"score": "\xa0SD", "pass": "\xa0points", None: ""}[measure.scale]
    return figure_text(measure, figure.value) + unit


def units_note(measures: Sequence[Measure]) -> str:
    scales = {
        "score": "standard deviations (SD) of each screener’s own score",
        "pass": "percentage points of the pass rate",
    }
    used = [scales[m.scale] for m in measures if m.scale]
    gaps = f"Gaps are in {listed(used)}; negative is worse for the group. " * bool(used)
    if any(kind_of(m) is SELECTION_RATIO for m in measures):
        gaps += "A selection ratio is a group’s selection rate over the reference group’s. "
    return gaps
