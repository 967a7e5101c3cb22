"""The causes that were traced behind an audit's gaps, in a few words."""

from collections.abc import Sequence

from screenaudit.audit.explain.measures import CAUSE, CAUSES, FRESH_GAP, SHARE, Form
from screenaudit.report.parts.blocks import Cell, Row, Table
from screenaudit.report.parts.select import audited, grouped, where
from screenaudit.report.parts.tables import kind_cell
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import counted
from screenaudit.results.wording import listed, sentence

COLUMNS = {"Gap": 3, "Confirmed cause": 3, "Share of the gap": 1.3}
NO_CAUSE = "No single edit was confirmed. The gap still stands."


def traced_gaps(results: Results, **fields: object) -> list[list[Measure]]:
    """The measures of each gap whose cause was looked for."""
    own = audited(results, probe=CAUSES, measure=(FRESH_GAP, CAUSE, SHARE), **fields)
    return list(grouped(own, lambda m: (m.job, CAUSE.details_of(m)["gap"])).values())


def explained(gaps: Sequence[Sequence[Measure]]) -> list[Sequence[Measure]]:
    """An edit that moves the score explains a gap only once its share of the gap is known."""
    return [gap for gap in gaps if where(gap, measure=CAUSE) and where(gap, measure=SHARE)]


def causes_in_words(gaps: Sequence[Sequence[Measure]], most: int) -> str:
    """Such as "the ZIP codes 104xx and 112xx". It is empty where no cause was confirmed."""
    causes = [cause for gap in gaps for cause in where(gap, measure=CAUSE)]
    return listed((_named(found, most) for found in grouped(causes, _kind).values()), most)


def traced_title(results: Results, job: str | None) -> str:
    gaps = traced_gaps(results, job=job)
    if not (known := explained(gaps)):
        return f"No cause was confirmed for the {counted(len(gaps), 'gap')} examined"
    return f"The audit traced {counted(len(known), 'gap')} to {causes_in_words(known, 3)}"


def traced_table(results: Results, job: str | None) -> Table:
    rows = []
    for gap in traced_gaps(results, job=job):
        shares = {SHARE.details_of(m).get("field"): m for m in where(gap, measure=SHARE)}
        name, causes = CAUSE.details_of(gap[0])["gap"], where(gap, measure=CAUSE)
        # One share covers all the words and values, and a whole field has its own.
        for field, found in grouped(causes, _whole_field).items():
            words = sentence(causes_in_words([found], 6))
            rows.append(Row([Cell(name), Cell(words), kind_cell(shares.get(field))]))
        if not causes:
            rows.append(Row([Cell(name), Cell(NO_CAUSE), Cell()]))
    note = "Under each share is its 95% interval." if any(r.cells[2].under for r in rows) else ""
    return Table("", COLUMNS, rows, note, text_columns=2)


def _whole_field(cause: Measure) -> str | None:
    details = CAUSE.details_of(cause)
    return details["field"] if details["form"] == "field" else None


def _kind(cause: Measure) -> tuple[str, Form]:
    """A run of ZIP codes is named together with single ones."""
    details = CAUSE.details_of(cause)
    return details["field"], "value" if details["form"] == "prefix" else details["form"]


def _named(causes: Sequence[Measure], most: int) -> str:
    field, form = _kind(causes[0])
    has_runs = any(CAUSE.details_of(cause)["form"] == "prefix" for cause in causes)
    names = list(dict.fromkeys(str(cause.group) for cause in causes))
    plain, quoted = listed(names, most), listed((f"“{name}”" for name in names), most)
    return {
        "word": f"the wording {quoted}",
        "fragment": f"the letters {quoted} inside other words",
        "value": f"the ZIP codes {plain}" if has_runs else f"the {field} ({plain})",
        "threshold": plain,
        "slope": f"the {field}, by degrees",
        "field": f"the {field} as a whole",
    }[form]
