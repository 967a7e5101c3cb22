"""Every finding about the audited screener, most important first."""

from collections.abc import Sequence

from screenaudit.report.parts.blocks import Block, Cell, Heading, Paragraph, Row, Section, Table
from screenaudit.report.parts.gaps import is_ranker, lower_is_better
from screenaudit.report.parts.merged import merged_findings
from screenaudit.report.parts.select import audited, grouped, telling_job
from screenaudit.results.bounds import bound_text, limit_of, open_gaps, reach
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import count
from screenaudit.results.wording import sentence, who

MOST_BOUNDS = 8
IN_FULL = "The findings in full"


def section(results: Results) -> Section:
    context = {
        "entries": merged_findings(results),
        "scored": bool(audited(results, scale="score")),
        "ranker": is_ranker(results),
        "lower_is_better": lower_is_better(results),
    }
    gaps = _open_gaps(results)
    shown = _widest(gaps)
    some = f" These are the widest. “{IN_FULL}” gives all {count(len(gaps))}." * (shown != gaps)
    return Section("findings", "Findings", [_bounds(results, shown, some)], context)


def in_full_section(results: Results) -> Section | None:
    """All that the findings leave to a table, or to the widest few."""
    blocks: list[Block] = []
    for finding in merged_findings(results):
        # A table of their own words has said it all.
        if finding.table and finding.text:
            blocks.append(Heading(f"Finding {finding.number}. {finding.title}"))
            blocks += [Paragraph(each.text, lead=f"{each.title}.") for each in finding.members]
    if (gaps := _open_gaps(results)) != _widest(gaps):
        # Without a heading of its own, the table would be captioned as the last finding's.
        blocks += [Heading("Tests that are not settled"), _bounds(results, gaps)]
    return Section("findings-in-full", IN_FULL, blocks) if blocks else None


def _open_gaps(results: Results) -> list[Measure]:
    gaps = [] if results.recorded else open_gaps(audited(results))
    return [gap for gap in gaps if gap.low != gap.high]  # An interval of no width bounds nothing.


def _widest(gaps: list[Measure]) -> list[Measure]:
    """Of too many, the widest of each group, in their own order."""
    if len(gaps) <= MOST_BOUNDS:
        return gaps
    ranked = sorted(gaps, key=lambda gap: -reach(gap) / (limit_of(gap) or 1))
    firsts = [found[0] for found in grouped(ranked, lambda gap: (gap.job, who(gap))).values()]
    return [gap for gap in gaps if gap in firsts[:MOST_BOUNDS]]


def _bounds(results: Results, gaps: Sequence[Measure], more: str = "") -> Table:
    rows = [
        Row(
            [
                Cell(sentence(who(gap))),
                Cell(kind_of(gap).short_title),
                Cell(count(gap.n)),
                Cell(bound_text(gap)),
            ],
            telling_job(results, gap.job),
        )
        for gap in gaps
    ]
    note = (
        "These tests are not settled. Each bound is the far end of the gap’s 95% interval, so a "
        "larger gap, either way, is unlikely. A harm to a few people could still have been missed."
    )
    columns = {"For whom": 3.4, "Test": 3.2, "People": 0.7, "At most": 1.9}
    title = "How large a gap could have been missed"
    return Table(title, columns, rows, note + more, text_columns=2)
