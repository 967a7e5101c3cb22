"""What in a resume causes each gap."""

from collections.abc import Sequence

from screenaudit.audit.explain.measures import CAUSE, CAUSES, CURVE, FRESH_GAP, SHARE
from screenaudit.report.drawing.curve import curve_chart
from screenaudit.report.parts.blocks import Block, Cell, Heading, Row, Section, Table
from screenaudit.report.parts.gaps import is_ranker
from screenaudit.report.parts.select import audited, by_job, examples_of, grouped, where
from screenaudit.report.parts.tables import figure_cell
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import count
from screenaudit.results.wording import sentence

COLUMNS = {"What was changed": 3.4, "Compared with": 2.6, "Effect or share": 1.6, "People": 0.8}
FORMS = {
    "word": "“{group}”",
    "fragment": "“{group}” inside “{inside}”",
    "slope": "{group} or so, by degrees",
    "field": "The {field} as a whole",
}


def section(results: Results) -> Section | None:
    own = audited(results, probe=CAUSES, measure=(FRESH_GAP, CAUSE, SHARE, CURVE))
    units = "share of rivals beaten" if is_ranker(results) else "screener’s own units"
    note = f"Effects are in the {units}, on fresh people, each over its 95% interval."
    blocks: list[Block] = []
    for job, measures in by_job(results, own):
        blocks += [Heading(job)] if job else []
        for title, found in grouped(measures, lambda m: CAUSE.details_of(m)["gap"]).items():
            blocks.append(Table(title, COLUMNS, _rows(found), note, text_columns=2))
            curves = grouped(where(found, measure=CURVE), lambda m: CURVE.details_of(m)["field"])
            for field, curve in curves.items():
                points = {CURVE.details_of(m)["at"]: m for m in curve if m.value is not None}
                if points:
                    about = (
                        f"The same {curve[0].n} resumes with only the {field} changed, with 95% "
                        f"intervals, in the {units}. They are the search’s resumes."
                    )
                    blocks.append(curve_chart(f"The change in score, by {field}", points, about))
    if not blocks:
        return None
    return Section("causes", "What causes the gaps?", [*blocks, *examples_of(results, CAUSES)])


def _rows(measures: Sequence[Measure]) -> list[Row]:
    (whole,), causes = where(measures, measure=FRESH_GAP), where(measures, measure=CAUSE)
    unit = unit_of([whole, *causes])

    def row(changed: str, against: str, measure: Measure, heading: str = "") -> Row:
        figure = figure_cell(measure, SHARE.unit if measure in shares and SHARE.unit else unit)
        return Row([Cell(changed), Cell(against), figure, Cell(count(measure.n))], heading)

    shares = where(measures, measure=SHARE)
    rows = [row("All that differs between the two resumes", "The matched resume", whole)]
    for cause in causes:
        details = CAUSE.details_of(cause)
        words = FORMS.get(details["form"], "{group}").format(group=cause.group, **details)
        heading = f"Confirmed, in the {details['field']}"
        rows.append(row(sentence(words), sentence(cause.reference or ""), cause, heading))
    if not causes:
        rows.append(Row([Cell("No single edit was confirmed"), Cell(), Cell(), Cell()]))
    for share in shares:
        field = SHARE.details_of(share).get("field")
        changed = f"The {field} as a whole" if field else "The causes named above, together"
        rows.append(row(changed, "The whole gap", share, "Share of the gap"))
    return rows
