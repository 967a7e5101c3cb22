"""Every finding about the audited screener, most important first."""

from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.gaps import is_ranker, lower_is_better
from screenaudit.report.parts.select import audited, audited_findings, job_title
from screenaudit.results.model import Results


def section(results: Results) -> Section:
    findings = audited_findings(results)
    several = len(results.jobs) != 1
    advised: dict[str, int] = {}
    entries = []
    for place, finding in enumerate(findings, 1):
        job = job_title(results, finding.job) if finding.job and several else None
        first_with_advice = advised.setdefault(finding.advice or "", place)
        entries.append((finding, job, first_with_advice))
    context = {
        "entries": entries,
        "scored": bool(audited(results, scale="score")),
        "ranker": is_ranker(results),
        "lower_is_better": lower_is_better(results),
    }
    return Section("findings", "Findings", context=context)
