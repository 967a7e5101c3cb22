"""The one gap that page one describes and draws."""

from collections.abc import Sequence

from screenaudit.causal.kinds import DIRECT, REDLINING
from screenaudit.probes.impact.measures import IMPACT_RATIO
from screenaudit.probes.order.measures import FIRST_RATE
from screenaudit.records.measures import RECORDED_RATIO
from screenaudit.report.drawing.charts import ROW, Panel, interval_chart
from screenaudit.report.drawing.ratios import ratio_chart
from screenaudit.report.parts.blocks import Chart
from screenaudit.report.parts.select import audited, where
from screenaudit.report.parts.words import measure_name
from screenaudit.report.sections.paths import SPLIT, STEPS, scale_title, split_waterfall
from screenaudit.report.sections.position import slot_name
from screenaudit.report.sections.recorded import main_measures
from screenaudit.report.sections.split import RECORDED_STEPS
from screenaudit.results.bounds import severity
from screenaudit.results.findings import quotes
from screenaudit.results.kinds import kind_of, unit_of
from screenaudit.results.model import Finding, Measure, Results

WATERFALL_HEIGHT = 122
INTERVAL_CHART_FRAME = 86  # Its title, heading, scale and key.


def leading_measure(judged: Sequence[Measure], findings: Sequence[Finding]) -> Measure | None:
    """The flagged gap behind the first finding, or else the largest judged gap."""
    gaps = [m for m in judged if m.value is not None and m.role != "gates"]
    candidates = where(gaps, verdict="flagged") or where(gaps, role="decides")
    for finding in findings:
        key = {name: getattr(finding, name) for name in ("probe", "job", "attribute", "group")}
        if finding.level == "flagged" and (behind := where(candidates, **key)):
            candidates = [m for m in behind if m.scale and quotes(finding, m)] or behind
            break
    return max(candidates, key=_prominence, default=None)


def _prominence(measure: Measure) -> tuple[bool, bool, bool, float]:
    """Prefers the figures that findings quote: main tables, the score scale, a single path."""
    flagged = measure.verdict == "flagged"
    main = kind_of(measure) is IMPACT_RATIO and RECORDED_RATIO.details_of(measure).get(
        "main", False
    )
    quoted = flagged and kind_of(measure) in (REDLINING, DIRECT, FIRST_RATE)
    return flagged and main, flagged and measure.scale == "score", quoted, severity(measure)


def leading_chart(results: Results, leading: Measure | None, room: float) -> Chart | None:
    """A picture of a flagged gap, if one fits in `room` points."""
    if leading is None or leading.verdict != "flagged":
        return None
    if kind_of(leading) in SPLIT and leading.probe == "paths" and room > WATERFALL_HEIGHT:
        alike = audited(results, probe="paths", job=leading.job, group=leading.group)
        steps = RECORDED_STEPS if results.recorded else STEPS
        if split := split_waterfall(results, where(alike, scale=leading.scale), steps):
            return split[0]
    table = where(main_measures(results), measure=IMPACT_RATIO, attribute=leading.attribute)
    if leading in table and room > INTERVAL_CHART_FRAME + ROW * len(table):
        return ratio_chart("Impact ratios, with 95% intervals", table)
    return None if results.recorded else _among_its_peers(results, leading, room)


def _among_its_peers(results: Results, leading: Measure, room: float) -> Chart | None:
    """The same test of each group, or of each slot."""
    same = leading.model_dump(include={"probe", "measure", "job", "attribute", "scale", "cutoff"})
    peers = [measure for measure in audited(results, **same) if measure.value is not None]
    if room < INTERVAL_CHART_FRAME + ROW * len(peers):
        return None
    units = scale_title(results, leading.scale) if leading.scale else ""
    title, panels = (
        f"{measure_name(leading)}, with 95% intervals",
        [Panel(units, peers, unit_of(peers))],
    )
    if kind_of(leading).origin is FIRST_RATE:
        return interval_chart(title, panels, label=slot_name, heading=lambda _: "")
    return interval_chart(title, panels)
