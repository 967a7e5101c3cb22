"""The findings of a probe that words none of its own."""

from screenaudit.probes.core.probe import Judged, Probe
from screenaudit.results.findings import WHO, about, about_group
from screenaudit.results.kinds import kind_of, only, unit_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import interval_text, value_text
from screenaudit.results.wording import gap, is_worse, mid_sentence, others


def findings_of(probe: Probe, judged: Judged) -> list[Finding]:
    if probe.findings:
        return probe.findings(judged)
    told: dict[tuple[str, str | None], Measure] = {}
    for measure in judged.own:
        if measure.verdict == "flagged" and not kind_of(measure).is_missing_replies:
            told.setdefault((measure.measure, measure.group), measure)
    return [_finding(probe, measure, judged.lower_is_better) for measure in told.values()]


def _finding(probe: Probe, measure: Measure, lower_is_better: bool) -> Finding:
    kind, unit = kind_of(measure), unit_of([measure])
    advice = f"Ask the vendor about {probe.topic}, then audit again."
    if not (measure.scale and measure.group):
        text = f"It is {value_text(measure, unit)} (95% interval {interval_text(measure, unit)})."
        return about(measure, "flagged", f"{kind.title} is beyond its limit", text, advice)
    cause = kind.cause or only(mid_sentence(kind.title))
    fare = "worse" if is_worse(measure, lower_is_better=lower_is_better) else "better"
    title = f"{WHO} fare {fare} {cause.path or f'in the test of {probe.topic}'}"
    against = cause.against.format(reference=others(measure))
    text = f"{cause.opening}, they get {gap(measure, against)}, among {measure.n:,} people."
    shared = f"{cause.opening}, each group gets the gap below."
    return about_group(
        measure, "flagged", title, text, advice, key=(measure.measure, fare), shared=shared
    )
