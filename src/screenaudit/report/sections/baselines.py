"""Reference screeners beside the audited one, on the same resumes."""

from collections.abc import Sequence

from screenaudit.report.blocks import Block, Cell, Chart, Heading, Row, Section, Table
from screenaudit.report.charts import Panel, interval_chart
from screenaudit.report.ratios import ratio_cell
from screenaudit.report.select import first, job_title, where
from screenaudit.report.tables import trimmed, value_cell
from screenaudit.report.words import subject_name
from screenaudit.results.model import Measure, Results, Scale, Subject
from screenaudit.results.numbers import POINTS, RATIO, Unit, count

MOST_PANELS = 3
CHARTS = {
    "unjustified": "The gap that qualifications do not explain, screener by screener",
    "business": "The gap through qualifications, screener by screener",
}
COLUMNS = {
    "": 2.6,
    "Verdict": 1.2,
    "Measures flagged": 1.2,
    "Lowest impact ratio": 1.2,
    "Lowest AUC for fit": 1.2,
}


def section(results: Results) -> Section | None:
    subjects = [subject for subject in results.subjects if subject.role != "remedy"]
    baselines = [subject for subject in subjects if subject.role == "baseline"]
    if not baselines:
        return None
    blocks: list[Block] = [_summary(results, subjects)]
    own = [subject for subject in subjects if subject.role == "audited"]
    for job in dict.fromkeys(measure.job for measure in where(results.measures, probe="paths")):
        if len(results.jobs) > 1:
            blocks.append(Heading(job_title(results, job)))
        measures = where(results.measures, probe="paths", job=job)
        for name in CHARTS:
            for start in range(0, len(baselines), MOST_PANELS - 1):
                blocks += _chart(measures, name, own + baselines[start : start + MOST_PANELS - 1])
    return Section("baselines", "Beside the baselines", blocks, {"baselines": baselines})


def _summary(results: Results, subjects: Sequence[Subject]) -> Table:
    rows = []
    for subject in subjects:
        measures = where(results.measures, subject=subject.name)
        judged = where(measures, role=("decides", "flags", "gates"))
        cells = [
            Cell(subject_name(subject)),
            Cell(verdict=subject.verdict),
            Cell(f"{count(len(where(judged, verdict='flagged')))} of {count(len(judged))}"),
            ratio_cell(_lowest(where(measures, probe="impact", measure="ratio"))),
            value_cell(_lowest(where(measures, measure="fit_auc")), RATIO),
        ]
        rows.append(Row(cells))
    ratios = where(results.measures, probe="impact")
    note = "A baseline’s impact ratios are taken at its own median." if ratios else ""
    return trimmed(Table("Each screener at a glance", COLUMNS, rows, note))


def _lowest(measures: Sequence[Measure]) -> Measure | None:
    known = [measure for measure in measures if measure.value is not None]
    return min(known, key=lambda measure: measure.value or 0, default=None)


def _chart(measures: Sequence[Measure], name: str, subjects: Sequence[Subject]) -> list[Chart]:
    units = [_standard_unit(measures, subject) for subject in subjects]
    scale: Scale = "score" if all(units) else "pass"
    panels = [
        Panel(
            subject_name(subject),
            where(measures, subject=subject.name, measure=name, scale=scale),
            unit if unit and scale == "score" else POINTS,
        )
        for subject, unit in zip(subjects, units, strict=True)
    ]
    if not any(panel.measures for panel in panels):
        return []
    scaled = "standard deviations of each screener’s own score"
    note = (
        f"In {scaled if scale == 'score' else 'percentage points of the pass rate'}, with 95% "
        "intervals. Left of zero is worse for the group."
    )
    return [interval_chart(CHARTS[name], panels, same_axis=True, note=note)]


def _standard_unit(measures: Sequence[Measure], subject: Subject) -> Unit | None:
    spread = first(measures, subject=subject.name, measure="score_sd")
    if subject.pass_fail or spread is None or not spread.value:
        return None
    return Unit(2, (-1 if subject.lower_is_better else 1) / spread.value, signed=True)
