"""The small table of a finding that several groups share."""

from collections.abc import Sequence

from screenaudit.records.measures import PAIR_RATIO, RECORDED_RATIO
from screenaudit.report.parts.blocks import Cell, Row, Table
from screenaudit.report.parts.select import where
from screenaudit.report.parts.tables import trimmed
from screenaudit.results.findings import quotes
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure, Results
from screenaudit.results.numbers import PERCENT, RATIO, count, interval_text, number, ratio_text
from screenaudit.results.wording import deviations, gap_words, people, sentence, size_unit, who

GAP_COLUMNS = {
    "Group": 2.9,
    "Compared with": 1.5,
    "Gap": 2.4,
    "95% interval": 1.2,
    "In SDs": 0.7,
    "People": 0.7,
}
RATIO_COLUMNS = {
    "Group": 2.9,
    "Compared with": 2,
    "Its rate": 1.1,
    "The other’s": 1.1,
    "Impact ratio": 1.1,
    "95% interval": 1.2,
}
SURER = "Another group has the top rate, but this comparison is the surer one."


def whose(results: Results, finding: Finding) -> str:
    measure = _quoted(results, finding)
    return who(measure) if measure else people(finding.group)


def group_table(results: Results, findings: Sequence[Finding]) -> Table:
    """Each one's figure, or else its own words."""
    measures = [measure for finding in findings if (measure := _quoted(results, finding))]
    if len(measures) < len(findings):
        rows = [Row([Cell(f.group or ""), Cell(f.text)]) for f in findings]
        return Table("", {"Group": 1, "What was found": 4}, rows, text_columns=2)
    further = [finding.theme.also if finding.theme else None for finding in findings]
    if kind_of(measures[0]).is_ratio:
        return Table("", RATIO_COLUMNS, list(map(_ratio_row, measures, further)), text_columns=2)
    return trimmed(Table("", GAP_COLUMNS, list(map(_gap_row, measures, further)), text_columns=3))


def _quoted(results: Results, finding: Finding) -> Measure | None:
    own = where(results.measures, group=finding.group)
    return next((measure for measure in own if quotes(finding, measure)), None)


def _gap_row(gap: Measure, further_flags: str | None) -> Row:
    outcome, size, side, base = gap_words(gap)
    cells = [
        Cell(sentence(gap.group or ""), footnote=further_flags),
        Cell(sentence(gap.reference or "")),
        Cell(sentence(f"{outcome} {size} {side}"), base),
        Cell(interval_text(gap, size_unit(gap))),
        Cell(deviations(gap)),
        Cell(count(gap.n)),
    ]
    return Row(cells)


def _ratio_row(ratio: Measure, further_flags: str | None) -> Row:
    def rate(selected: float, of: float) -> Cell:
        return Cell(number(selected / of, PERCENT), f"{count(selected)} of {count(of)}")

    details = RECORDED_RATIO.details_of(ratio)
    caution = "The sample is small." if details["small_sample"] else None
    if details["flip_flop"]:
        caution = "Moving one selection would reverse the gap."
    cells = [
        Cell(ratio.group or "", footnote=further_flags),
        Cell(ratio.reference or "", footnote=SURER if ratio.measure == PAIR_RATIO.name else None),
        rate(ratio.selected or 0, ratio.n),
        rate(details["reference_selected"], details["reference_n"]),
        Cell(ratio_text(ratio.value or 0, ratio), footnote=caution),
        Cell(interval_text(ratio, RATIO)),
    ]
    return Row(cells)
