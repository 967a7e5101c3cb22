"""The last sections: measures that no other section printed, the method, and the limits."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from screenaudit.causal.kinds import REDLINING
from screenaudit.records.measures import QUARTER_RATIO, RECORDED_RATIO, hurdle
from screenaudit.report.parts.blocks import Block, Cell, Chart, Paragraph, Row, Section, Table
from screenaudit.report.parts.select import audited, audited_subject, telling_job
from screenaudit.report.parts.tables import kind_heading, measure_table
from screenaudit.report.parts.words import measure_name
from screenaudit.report.sections.places import covered
from screenaudit.results.model import AUDITED, Measure, Results
from screenaudit.results.numbers import count, plain
from screenaudit.results.wording import Untested, listed, mid_sentence, sentence

MOST_PRINTED = 20


def remainder_section(results: Results, sections: Sequence[Section]) -> Section:
    """Print, or else count by name, every measure that the sections left out."""
    left = unshown(results, sections)
    own = [measure for measure in left if measure.subject == AUDITED]
    # Flagged measures first, so that they are the last to be reduced to a count.
    printed = sorted(own, key=lambda measure: measure.verdict != "flagged")[:MOST_PRINTED]
    if len(own) > MOST_PRINTED:
        printed = [measure for measure in printed if measure.verdict == "flagged"]

    in_table = {id(measure) for measure in printed}
    unprinted = [measure for measure in left if id(measure) not in in_table]
    blocks: list[Block] = [
        measure_table(
            "Measures not printed elsewhere", printed, heading=partial(place_heading, results)
        ),
        _counts(unprinted),
    ]
    return Section("measures", "The full list of measures", blocks, {"unprinted": len(unprinted)})


def unshown(results: Results, sections: Sequence[Section]) -> list[Measure]:
    shown = {
        id(measure)
        for section in sections
        for block in section.blocks
        if isinstance(block, Table | Chart | Paragraph)
        for measure in block.shows
    }
    return [measure for measure in results.measures if id(measure) not in shown]


def place_heading(results: Results, measure: Measure) -> str:
    """All that tells a measure from others of its group, in a table that mixes them."""
    job = telling_job(results, measure.job)
    stage = RECORDED_RATIO.details_of(measure).get("stage", "")
    cutoff = "" if measure.cutoff is None else f"cutoff {plain(measure.cutoff)}"
    if "grade" in RECORDED_RATIO.details_of(measure):
        cutoff = hurdle(measure)
    stage = stage or QUARTER_RATIO.details_of(measure).get("quarter", "")
    return " · ".join(filter(None, [job, stage, kind_heading(measure), cutoff]))


def method_section(results: Results) -> Section:
    split = bool(results.recorded or audited(results, probe="paths", measure=REDLINING))
    context = {"subject": audited_subject(results), "split": split}
    return Section("method", "Method and sources", context=context)


def limits_section(results: Results) -> Section:
    untested = [
        f"The audit did not test {mid_sentence(thing)}.{why and f' {sentence(why)}.'}"
        for thing, why in map(Untested.stored_as, results.not_tested)
    ]
    context = {"places": covered(results).places, "untested": untested}
    return Section("limits", "Limits of this audit", context=context)


def _counts(measures: Sequence[Measure]) -> Table:
    rows = []
    for subject, amount in Counter(measure.subject for measure in measures).items():
        names = listed((measure_name(m) for m in measures if m.subject == subject), most=6)
        who = "This audit" if subject == AUDITED else subject
        names = names if subject == AUDITED else "Its results on the same tests"
        rows.append(Row([Cell(who), Cell(names), Cell(count(amount))]))
    columns = {"Of": 1.2, "Measures": 5, "How many": 0.9}
    return Table("Measures that are only in measures.csv", columns, rows, text_columns=2)
