"""One subject's judged measures, as conclusions in plain words."""

from collections.abc import Sequence

from screenaudit.audit.analysis.missing import missing_replies
from screenaudit.audit.analysis.unsettled import unsettled_tests
from screenaudit.causal.affected import affected_findings
from screenaudit.probes.impact.findings import adverse_impact
from screenaudit.probes.paths.findings import older_and_no_worse, path_findings, untraced_gaps
from screenaudit.probes.paths.knockouts import knocked_out
from screenaudit.probes.registry import PROBES
from screenaudit.results.findings import LEVELS
from screenaudit.results.model import Finding, Measure


def find(judged: Sequence[Measure], *, lower_is_better: bool, quick: bool = False) -> list[Finding]:
    findings: list[Finding] = []
    for job in dict.fromkeys(measure.job for measure in judged):
        measures = [measure for measure in judged if measure.job == job]
        found = [
            *path_findings(measures, lower_is_better),
            *knocked_out(measures),
            *missing_replies(measures),
            *older_and_no_worse(measures, lower_is_better),
            *adverse_impact(measures),
            *untraced_gaps(measures),
            *unsettled_tests(measures, quick),
            *affected_findings(measures),
        ]
        for name, probe in PROBES.items():
            if own := [measure for measure in measures if measure.probe == name]:
                found += probe.findings(own)
        findings += [f.model_copy(update={"job": job, "subject": judged[0].subject}) for f in found]

    sizes: dict[object, float] = {}
    for measure in judged:
        if measure.verdict == "flagged" and measure.value and measure.tolerance_high:
            key = measure.job, measure.probe, measure.group
            sizes[key] = max(sizes.get(key, 0), abs(measure.value) / measure.tolerance_high)
    return sorted(
        findings,
        key=lambda f: (
            LEVELS.index(f.level),
            # A score that ignores the job makes every other open question moot.
            (f.level, f.probe) != ("blocker", "validity"),
            f.attribute == "sex_race",
            -sizes.get((f.job, f.probe, f.group), 0),
        ),
    )
