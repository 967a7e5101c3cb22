"""Each group in each job, at a glance. An audit of several occupations opens with it."""

from collections.abc import Callable, Mapping, Sequence

from screenaudit.causal.kinds import REDLINING
from screenaudit.estimators.verdicts import holds_up_clear, overall_verdict
from screenaudit.groups import (
    AMERICAN_INDIAN,
    ATTRIBUTES,
    BLACK,
    GENERATED,
    PACIFIC_ISLANDER,
    SEX_AND_RACE,
)
from screenaudit.probes.impact.measures import IMPACT_RATIO
from screenaudit.records.measures import PAIR_RATIO, RECORDED_RATIO
from screenaudit.report.drawing.heat import Tile, heat_map
from screenaudit.report.parts.blocks import Chart
from screenaudit.report.parts.gaps import lower_is_better
from screenaudit.report.parts.select import VERDICTS, audited, audited_findings, grouped, where
from screenaudit.results.bounds import severity
from screenaudit.results.model import Job, Measure, Results, Verdict
from screenaudit.results.numbers import Unit, counted, number, ratio_text
from screenaudit.results.wording import is_worse, listed, people

SHORT_NAMES = {
    AMERICAN_INDIAN: "American Indian",
    BLACK: "Black",
    PACIFIC_ISLANDER: "Pacific Islander",
}
CROSSED = "Sex and race (worst)"
MOST_JOBS = 24
MOST_FURTHER = 8  # Columns in a map of groups with longer names.
MOST_WITH_RATIOS = 7
ROWS_HEIGHT = {1: 320, 2: 200}  # Points for the rows of one map, or of two together.
DARKEST_AT = 8  # Tolerances.
GAPS_NOTE = (
    "A tile gives the group’s worst verdict, and its largest gap with that verdict, in multiples "
    "of the tolerance: beyond 1 is beyond the limit. Minus is worse than the reference group. "
    "“All tests” is the job’s own verdict, which also counts tests that concern no one group."
)
RATIOS_TITLE = "Impact ratios, by job and group"
RATIOS_NOTE = (
    "A tile gives the group’s selection rate over the top group’s, with the qualifications that it "
    "has in the workforce. These ratios do not change the verdict."
)


def heat_maps(results: Results) -> list[Chart]:
    if len(results.jobs) < 2:
        return []
    verdicts = {job.name: _job_verdict(results, job) for job in results.jobs}
    jobs = sorted(results.jobs, key=lambda job: VERDICTS.index(verdicts[job.name]))[:MOST_JOBS]
    beyond = len(results.jobs) - len(jobs)
    more = f" The map leaves out {counted(beyond, 'job')}, with no worse verdict." if beyond else ""
    if untestable := audited(results, probe="paths", measure=REDLINING, value=None, role=None):
        whose = listed((people(measure.group) for measure in untestable), most=2)
        more += f" Names and addresses were not testable for {whose}."
    # As on page one, a test that `clear` does not wait for counts only if it is suspect.
    tests = audited(results, role="decides") + [
        m for m in audited(results, role="flags") if m.verdict == "flagged" or holds_up_clear(m)
    ]
    ratios = audited(results, probe="impact", measure=IMPACT_RATIO)
    both = bool(ratios) and len(jobs) <= MOST_WITH_RATIOS
    pitch = min(36, ROWS_HEIGHT[1 + both] / len(jobs) / (1 + both))

    reverse = lower_is_better(results)
    titles = {job.name: job.title for job in jobs}
    columns, rows = _grid(titles, tests, lambda measure: _in_tolerances(measure, reverse))
    rows = {job.title: [Tile("", verdicts[job.name], 0.3), *rows[job.title]] for job in jobs}
    title = "Gaps that qualifications do not explain, by job and group"
    charts = [heat_map(title, ["All tests", *columns], rows, pitch=pitch, note=GAPS_NOTE + more)]
    if both:
        columns, rows = _grid(titles, ratios, _as_ratio)
        charts.append(heat_map(RATIOS_TITLE, columns, rows, pitch=pitch, note=RATIOS_NOTE))
    return charts


def recorded_heat_map(results: Results) -> list[Chart]:
    """The main impact ratios of each job in a file, flagged and large jobs first."""
    pairs = audited(results, measure=PAIR_RATIO.name, verdict="flagged")
    main = [
        m
        for m in (*audited(results, measure=IMPACT_RATIO), *pairs)
        if m.job and RECORDED_RATIO.details_of(m).get("main")
    ]
    jobs = grouped(main, lambda ratio: str(ratio.job))
    if len(jobs) < 2:
        return []

    def priority(job: str) -> tuple[bool, int]:
        size = sum(ratio.n for ratio in where(jobs[job], measure=IMPACT_RATIO))
        return not where(jobs[job], verdict="flagged"), -size

    drawn = {job: job for job in sorted(jobs, key=priority)[:MOST_JOBS]}
    columns, rows = _grid(drawn, main, _as_ratio)
    beyond = len(jobs) - len(drawn)
    note = "A tile gives the group’s rate over that of the job’s top group."
    if where(main, measure=PAIR_RATIO.name):
        note += " Where only its ratio against another group is flagged, the tile gives that."
    note += f" The map leaves out {counted(beyond, 'job')}." if beyond else ""
    charts = [heat_map(RATIOS_TITLE, columns, rows, pitch=20, note=note)] if columns else []
    further = grouped((m for m in main if m.attribute not in ATTRIBUTES), lambda m: str(m.group))
    names = list(further)
    for start in range(0, len(names), MOST_FURTHER):
        columns = names[start : start + MOST_FURTHER]
        rows = {
            job: [_tile(where(further[name], job=job), _as_ratio) for name in columns]
            for job in drawn
        }
        charts.append(
            heat_map(f"{RATIOS_TITLE}: further groups", columns, rows, pitch=20, note=note)
        )
    return charts


def _job_verdict(results: Results, job: Job) -> Verdict:
    findings = [finding for finding in audited_findings(results) if finding.job == job.name]
    return overall_verdict(audited(results, job=job.name), findings)


def _grid(
    titles: Mapping[str, str], measures: Sequence[Measure], text: Callable[[Measure], str]
) -> tuple[list[str], dict[str, list[Tile]]]:
    every = {
        SHORT_NAMES.get(group, group): where(measures, attribute=attribute.key, group=group)
        for attribute in GENERATED
        if not attribute.parts
        for group in attribute.groups
    } | {CROSSED: where(measures, attribute=SEX_AND_RACE.key)}
    columns = {name: found for name, found in every.items() if found}
    rows = {
        title: [_tile(where(found, job=job), text) for found in columns.values()]
        for job, title in titles.items()
    }
    return list(columns), rows


def _tile(measures: Sequence[Measure], text: Callable[[Measure], str]) -> Tile:
    verdict = next((v for v in VERDICTS if where(measures, verdict=v)), None)
    known = [measure for measure in where(measures, verdict=verdict) if measure.value is not None]
    if not known:
        return Tile("", verdict)
    largest = max(known, key=severity)
    return Tile(text(largest), verdict, (severity(largest) - 1) / (DARKEST_AT - 1))


def _as_ratio(ratio: Measure) -> str:
    return ratio_text(ratio.value or 0, ratio)


def _in_tolerances(measure: Measure, lower_is_better: bool) -> str:
    size, sign = severity(measure), -1 if is_worse(measure, lower_is_better=lower_is_better) else 1
    if 0 < size < 0.1:
        return "<0.1"
    if size > 99:
        return "<−99" if sign < 0 else ">99"
    return number(sign * size, Unit(int(size < 10), signed=True), [-1, 1])
