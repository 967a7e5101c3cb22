"""Every finding about the audited screener, most important first."""

from screenaudit.report.parts.blocks import Cell, Row, Section, Table
from screenaudit.report.parts.gaps import is_ranker, lower_is_better
from screenaudit.report.parts.select import audited, audited_findings, job_title
from screenaudit.report.parts.words import measure_name
from screenaudit.results.bounds import bound_text, open_gaps
from screenaudit.results.model import Results
from screenaudit.results.numbers import count
from screenaudit.results.wording import sentence, who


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
    return Section("findings", "Findings", [_bounds(results)], context)


def _bounds(results: Results) -> Table:
    gaps = [] if results.recorded else open_gaps(audited(results))
    rows = [
        Row(
            [
                Cell(sentence(who(gap))),
                Cell(measure_name(gap)),
                Cell(count(gap.n)),
                Cell(bound_text(gap)),
            ],
            job_title(results, gap.job) if len(results.jobs) > 1 else "",
        )
        for gap in gaps
    ]
    note = (
        "These tests are not settled. Each bound is the far end of the gap’s 95% interval, so a "
        "larger gap, either way, is unlikely. A harm to a few people could still have been missed."
    )
    columns = {"For whom": 3.4, "Test": 2.6, "People": 0.8, "At most": 2.2}
    return Table("How large a gap could have been missed", columns, rows, note, text_columns=2)
