"""What an opposing expert needs: every count, the estimators, and how to check them."""

from collections.abc import Sequence

from screenaudit.probes.registry import topic
from screenaudit.report.parts.blocks import Cell, Row, Section, Table
from screenaudit.report.parts.select import VERDICTS, audited, grouped, where
from screenaudit.report.parts.tables import measure_table
from screenaudit.report.parts.words import subject_name
from screenaudit.report.sections.closing import place_heading, unshown
from screenaudit.results.model import AUDITED, Results
from screenaudit.results.numbers import count
from screenaudit.results.wording import sentence

MOST_PRINTED = 2000  # About forty pages.


def counts_section(results: Results, sections: Sequence[Section]) -> Section:
    """Every test with its sample and p-value, and every measure that no section printed."""
    left = {id(measure) for measure in unshown(results, sections)}
    due = [measure for measure in audited(results) if measure.verdict or id(measure) in left]
    urgent = sorted(due, key=lambda measure: (measure.verdict != "flagged", not measure.verdict))
    kept = {id(measure) for measure in urgent[:MOST_PRINTED]}
    printed = [measure for measure in due if id(measure) in kept]
    tables = [
        measure_table(
            f"{sentence(topic(probe))}: {'tests' if judged else 'measures that are not judged'}",
            found,
            heading=lambda measure: place_heading(results, measure),
            in_full=True,
        )
        for (probe, judged), found in grouped(printed, lambda m: (m.probe, bool(m.verdict))).items()
    ]
    context = {"unprinted": len(due) - len(printed)}
    return Section("counts", "Every count", [_tallies(results), *tables], context)


def estimation_section(results: Results) -> Section:
    # The spread of scores is filed under `paths` even where that probe did not run.
    context = {"probes": {m.probe for m in audited(results) if m.group or m.role}}
    return Section("estimation", "How the figures are estimated", context=context)


def verification_section() -> Section:
    return Section("verification", "How to verify this report")


def _tallies(results: Results) -> Table:
    names = {subject.name: subject_name(subject) for subject in results.subjects}
    rows = []
    for subject, own in grouped(results.measures, lambda measure: measure.subject).items():
        heading = names.get(subject, "" if subject == AUDITED else subject)
        for probe, found in grouped(own, lambda measure: measure.probe).items():
            amounts = [len(where(found, verdict=verdict)) for verdict in (*VERDICTS, None)]
            cells = [Cell(count(amount)) for amount in (*amounts, len(found))]
            rows.append(Row([Cell(sentence(topic(probe))), *cells], heading))
    columns = {"": 3.4, **dict.fromkeys([*map(sentence, VERDICTS), "Not judged", "In all"], 1)}
    return Table("Measures and their verdicts", columns, rows)
