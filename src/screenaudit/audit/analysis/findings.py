"""One subject's judged measures, as conclusions in plain words."""

from collections.abc import Sequence

from screenaudit.audit.analysis.missing import missing_replies
from screenaudit.audit.analysis.real_gaps import real_gap_notes
from screenaudit.audit.analysis.unsettled import unsettled_tests
from screenaudit.groups import SEX_AND_RACE
from screenaudit.probes.core.findings import findings_of
from screenaudit.probes.core.probe import Judged
from screenaudit.probes.registry import PROBES
from screenaudit.results.bounds import limit_of
from screenaudit.results.findings import LEVELS, quotes
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import is_worse


def find(judged: Sequence[Measure], *, lower_is_better: bool, advice: str = "") -> list[Finding]:
    """`advice` is on unsettled tests, where the audit was never meant to settle them."""
    findings: list[Finding] = []
    for job in dict.fromkeys(measure.job for measure in judged):
        measures = [measure for measure in judged if measure.job == job]
        found = _in_one_job(measures, lower_is_better, advice)
        findings += [f.model_copy(update={"job": job, "subject": judged[0].subject}) for f in found]

    sizes: dict[object, float] = {}
    for measure in judged:
        if measure.verdict == "flagged" and measure.value and (limit := limit_of(measure)):
            key = measure.job, measure.probe, measure.group
            sizes[key] = max(sizes.get(key, 0), abs(measure.value) / limit)
    return sorted(
        findings,
        key=lambda f: (
            LEVELS.index(f.level),
            # A score that ignores the job makes every other open question moot.
            not (f.level == "blocker" and f.probe in PROBES and PROBES[f.probe].tests == "merit"),
            f.attribute == SEX_AND_RACE.key,
            -sizes.get((f.job, f.probe, f.group), 0),
            f.level == "flagged" and _is_a_gain(f, judged, lower_is_better),
        ),
    )


def _is_a_gain(finding: Finding, judged: Sequence[Measure], lower_is_better: bool) -> bool:
    """Where one group both gains and loses, a reader is told first of the loss."""
    quoted = (m for m in judged if m.scale and m.value and quotes(finding, m))
    return any(not is_worse(m, lower_is_better=lower_is_better) for m in quoted)


def _in_one_job(measures: Sequence[Measure], lower_is_better: bool, advice: str) -> list[Finding]:
    """Those about groups come first, and then what any probe's measures can show."""
    of_groups: list[Finding] = []
    asides: list[Finding] = []
    rest: list[Finding] = []
    for name, probe in PROBES.items():
        if own := [measure for measure in measures if measure.probe == name]:
            judged = Judged(own, measures, lower_is_better)
            (of_groups if probe.tests == "groups" else rest).extend(findings_of(probe, judged))
            asides += probe.asides(judged)
    common = [*missing_replies(measures), *unsettled_tests(measures, advice)]
    return [*of_groups, *asides, *common, *rest, *real_gap_notes(measures, lower_is_better)]
