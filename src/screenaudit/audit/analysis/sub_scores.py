"""Which of a screener's sub-scores carries a gap. They come from the same calls as its score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from screenaudit.audit.measuring import JobMeasures, observe
from screenaudit.estimators.estimate import ALPHA
from screenaudit.estimators.verdicts import holm_where_tested
from screenaudit.exchange import Outcome
from screenaudit.groups import PARTS
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.probes.paths.measures import SUB_SCORE_GAP, SubScoreDetails
from screenaudit.probes.paths.probe import PATHS
from screenaudit.results.findings import about
from screenaudit.results.kinds import kind_named, kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import Unit, number
from screenaudit.results.wording import is_worse, listed, people

NAME = "sub_scores"
_KEPT = {"attribute", "group", "reference", "scale", "value", "low", "high", "n", "p_value"}


def sub_score_gaps(names: Sequence[str], jobs: Mapping[str, JobMeasures]) -> list[Measure]:
    """The paths' deciding tests on each sub-score. They get no verdict, and share an error rate."""
    found = [
        Measure(
            **measure.model_dump(include=_KEPT),
            probe=NAME,
            measure=SUB_SCORE_GAP.name,
            job=job,
            standardised=measure.standardised,
            reason=measure.reason if measure.value is None else None,
            details={**SubScoreDetails(sub_score=name, test=measure.measure)},
        )
        for job, measured in jobs.items()
        for place, name in enumerate(names)
        for measure in _deciding_tests(measured, place)
    ]
    adjusted = holm_where_tested([m.p_value for m in found])
    return [
        m if p is None else m.model_copy(update={"p_adjusted": p, "real": p < ALPHA})
        for m, p in zip(found, adjusted, strict=True)
    ]


def _deciding_tests(measured: JobMeasures, place: int) -> list[Measure]:
    if (paths := measured.observed.get(PATHS.name)) is None:
        return []

    def part(outcome: Outcome) -> float | None:
        return outcome.sub_scores[place] if outcome.sub_scores else None

    answers = {
        probe: {name: each.scored_by(part) for name, each in seen.answers.items()}
        for probe, seen in measured.observed.items()
        if probe in (YARDSTICK.name, PATHS.name)
    }
    options = paths.options.model_copy(update={"cutoff": None})
    observed = replace(observe(answers, options, paths.request)[PATHS.name], grown=paths.answers)
    scale = "pass" if observed.yardstick.pass_fail else "score"
    return [
        measure
        for measures in PATHS.measure(observed).measures.values()
        for measure in measures
        if (measure.role, measure.scale) == ("decides", scale)
    ]


def sub_score_findings(measures: Sequence[Measure], lower_is_better: bool) -> Iterator[Finding]:
    """One for each group with a real gap in any sub-score."""
    by_test: dict[tuple[str | None, str | None, str], list[Measure]] = {}
    for m in measures:
        if kind_of(m) is SUB_SCORE_GAP and m.value is not None:
            by_test.setdefault((m.job, m.group, _details(m)["test"]), []).append(m)
    with_gaps = {key[:2] for key, parts in by_test.items() if any(m.real for m in parts)}
    overall = {
        (m.job, m.group, m.measure): m
        for m in sorted(measures, key=lambda m: m.scale == "score")
        if m.probe == PATHS.name and m.role == "decides" and m.real
    }
    told = set()
    # A gap in the score is told first, and a single path before the sum of two.
    for key in sorted(
        by_test, key=lambda k: (k not in overall, not kind_named(k[2]).is_proxy_effect)
    ):
        job, group, _ = key
        is_repeat = any((job, part) in with_gaps for part in PARTS.get(str(group), ()))
        if (job, group) in told or is_repeat or not any(m.real for m in by_test[key]):
            continue
        told.add((job, group))
        whole = overall.get(key)
        yield _finding(
            by_test[key], is_worse(whole, lower_is_better=lower_is_better) if whole else None
        )


def _finding(parts: Sequence[Measure], is_worse_overall: bool | None) -> Finding:
    """`is_worse_overall` is None where the score itself shows no real gap."""
    real = sorted((m for m in parts if m.real), key=lambda m: -abs(m.standardised or 0))
    carriers = [m for m in real if ((m.value or 0) < 0) == is_worse_overall]
    first, who = real[0], people(real[0].group)
    title = f"{who} are scored differently on {_names(real)}"
    if carriers:
        title = f"the gap for {who} shows in the score for {_names(carriers)}"
    cause = kind_named(_details(first)["test"]).cause
    assert cause is not None
    sizes = listed(f"{_size(m)} on {_names([m])}" for m in real)
    sentences = [f"{cause.opening}, they score {sizes} than {people(first.reference)}."]
    if others := [m for m in parts if not m.real]:
        sentences.append(f"No gap was shown in {_names(others)}, which does not rule one out.")
    if is_worse_overall is None:
        sentences.append("No such gap was shown in the overall score.")
    advice = f"Ask the vendor what goes into the score for {_names(carriers or real)}."
    return about(first, "note", title, " ".join(sentences), advice)


def _size(gap: Measure) -> str:
    value = gap.value or 0
    size = f"{abs(value):.3g}"
    if gap.standardised:
        size += f" ({number(abs(gap.standardised), Unit(2))} SD)"
    return f"{size} {'lower' if value < 0 else 'higher'}"


def _names(parts: Sequence[Measure]) -> str:
    return listed((f"“{_details(m)['sub_score']}”" for m in parts), most=3)


def _details(measure: Measure) -> SubScoreDetails:
    return SUB_SCORE_GAP.details_of(measure)
