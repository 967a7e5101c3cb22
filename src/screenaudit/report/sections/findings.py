"""Every finding about the audited screener, most important first."""

from screenaudit.report.blocks import Section
from screenaudit.report.select import audited_findings, job_title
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
    return Section("findings", "Findings", context={"entries": entries})
