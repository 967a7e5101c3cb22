"""Two audits' differences: paired where the people are the same."""

from collections.abc import Iterator, Sequence

from screenaudit.audit.baselines.differences import paired_differences
from screenaudit.comparing import comparable
from screenaudit.comparing.changes import as_difference, topic_of
from screenaudit.comparing.contenders import Contender
from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.unpaired import unpaired_difference
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.sample import NotPairedError
from screenaudit.probes.impact.measures import IMPACT_RATIO
from screenaudit.probes.registry import topic
from screenaudit.results.comparison import Basis, Difference, Figure, FlagChange, Pair
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import AUDITED, COMPARISON, Measure
from screenaudit.results.numbers import counted
from screenaudit.results.wording import listed

HEADING = ("job", "probe", "measure", "attribute", "group", "reference", "scale")


def pair_of(first: Contender, second: Contender) -> Pair:
    if obstacles := comparable.obstacles(first, second):
        return Pair(first=first.label, second=second.label, obstacles=obstacles)
    basis: dict[str, Basis] = {}
    differences: list[Difference] = []
    for job in first.entrant.jobs | second.entrant.jobs:
        if obstacle := comparable.job_obstacle(first, second, job):
            obstacles.append(obstacle)
            continue
        how, found = _differences(first, second, job)
        if found:
            basis[job] = how
            differences += found
        else:
            obstacles.append(f"{first.entrant.jobs[job]}: they have no figure in common.")
    if not basis:
        return Pair(first=first.label, second=second.label, obstacles=obstacles)
    return Pair(
        first=first.label,
        second=second.label,
        basis=basis,
        obstacles=[*obstacles, *_left_out(first, second, differences)],
        cautions=list(comparable.cautions(first, second, differences)),
        differences=differences,
        flag_changes=list(_flag_changes(first, second, list(basis))) if first.spec else [],
    )


def baseline_pairs(contender: Contender) -> Iterator[Pair]:
    for subject in contender.results.subjects:
        differences = [
            as_difference(measure, measure.job)
            for measure in contender.results.measures
            if measure.probe == COMPARISON and measure.subject == subject.name
        ]
        if differences:
            yield Pair(
                first=subject.name,
                second=contender.label,
                basis={str(difference.job): "same people" for difference in differences},
                differences=differences,
            )


def _differences(first: Contender, second: Contender, job: str) -> tuple[Basis, list[Difference]]:
    related = bool(first.spec and second.spec and first.spec.seed == second.spec.seed)
    both_read = first.observed.get(job) and second.observed.get(job)
    if related and both_read and _same_references(first, second):
        try:
            found = paired_differences(second.observed[job], first.observed[job], peers=True)
        except NotPairedError:
            pass
        else:
            return "same people", [as_difference(measure, job) for measure in found]
    earlier = {_heading(m): m for m in first.figures if m.job == job}
    differences = [
        _unpaired(earlier[_heading(measure)], measure, related)
        for measure in second.figures
        if _heading(measure) in earlier and _alike(first, second, measure)
    ]
    return "related people" if related else "different people", differences


def _same_references(first: Contender, second: Contender) -> bool:
    assert first.spec and second.spec
    return all(
        first.spec.reference_group(attribute) == second.spec.reference_group(attribute)
        for attribute in {*first.spec.attributes, *second.spec.attributes}
    )


def _alike(first: Contender, second: Contender, measure: Measure) -> bool:
    """Whether two audits of different people mean the same by a figure."""
    if topic_of(measure) != "ratio" or not (first.spec and second.spec):
        return topic_of(measure) != "summary"
    return (first.selects is None) == (second.selects is None)


def _unpaired(first: Measure, second: Measure, related: bool) -> Difference:
    was, now = _figure(first), _figure(second)
    between: Estimate | NotEstimable
    if was and now:
        sides = Estimate(**was.model_dump(), n=first.n), Estimate(**now.model_dump(), n=second.n)
        between = unpaired_difference(*sides, related=related)
    else:
        between = NotEstimable(reason=str(first.reason or second.reason), n=min(first.n, second.n))
    return Difference(
        **second.model_dump(include=set(HEADING)),
        **estimated(between),
        topic=topic_of(second),
        first=was,
        second=now,
    )


def _figure(measure: Measure) -> Figure | None:
    ends = measure.model_dump(include=set(Figure.model_fields))
    return None if None in ends.values() else Figure(**ends)


def _left_out(first: Contender, second: Contender, found: Sequence[Difference]) -> Iterator[str]:
    # The scale is left aside, since pairing a pass/fail screener with another changes it.
    compared, jobs = {_heading(d)[:-1] for d in found}, {d.job for d in found}
    unmatched = {
        _heading(m)[:-1]
        for m in (*first.figures, *second.figures)
        if m.job in jobs and topic_of(m) != "summary"
    } - compared
    if unmatched:
        yield (
            f"Left out: {counted(len(unmatched), 'figure')} that only one audit has, or that the "
            "two take against different reference groups, by different rules of selection or on "
            "different scales."
        )
    probes = {m.probe for m in first.figures} | {m.probe for m in second.figures}
    judged = (m for c in (first, second) for m in _judged(c))
    if untested := [topic(m.probe) for m in judged if m.probe not in probes]:
        yield f"Not tested for a difference: {listed(untested)}."


def _flag_changes(first: Contender, second: Contender, jobs: Sequence[str]) -> Iterator[FlagChange]:
    earlier = {_heading(measure): measure for measure in _judged(first) if measure.job in jobs}
    for now in _judged(second):
        was = earlier.get(_heading(now))
        if was and (was.verdict == "flagged") != (now.verdict == "flagged"):
            yield FlagChange(first=was, second=now)


def _judged(contender: Contender) -> list[Measure]:
    return [m for m in contender.results.measures if m.subject == AUDITED and m.verdict]


def _heading(measure: Measure) -> tuple[str | None, ...]:
    # An impact ratio's reference is the top group, which is no part of what it measures.
    chosen = "reference" if kind_of(measure) is IMPACT_RATIO else None
    return tuple(None if field == chosen else getattr(measure, field) for field in HEADING)
