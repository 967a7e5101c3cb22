"""The cues section: two versions of each resume that differ in one sign of a group."""

from collections.abc import Sequence

from screenaudit.probes.core.cues.findings import is_part, parts_to_tell
from screenaudit.probes.core.cues.kinds import CUE_KINDS, MEANINGLESS_EDIT
from screenaudit.probes.core.cues.stars import STARS
from screenaudit.report.drawing.charts import Panel, interval_chart
from screenaudit.report.parts.blocks import Block, Heading, Paragraph, Section
from screenaudit.report.parts.select import (
    audited,
    audited_subject,
    by_job,
    examples_of,
    first,
    missing_gaps,
)
from screenaudit.report.parts.tables import measure_table
from screenaudit.report.sections.paths import scale_title
from screenaudit.report.sections.twins import MOST_CHARTS
from screenaudit.results.kinds import kind_of, unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import Unit, count, number
from screenaudit.results.wording import sentence, who

_TITLES = {(cue.kind, cue.group): cue.title for star in STARS for cue in star.cues}
_USUAL = "Each cue, against its control"


def section(results: Results) -> Section:
    blocks: list[Block] = []
    for place, (job, measures) in enumerate(by_job(results, audited(results, probe="cues"))):
        blocks += [Heading(job)] if job else []
        blocks += cue_blocks(results, measures, charted=place < MOST_CHARTS)
    context = {"subject": audited_subject(results)}
    title = "Does a single cue matter?"
    return Section("cues", title, [*blocks, *examples_of(results, "cues")], context)


def cue_blocks(results: Results, measures: Sequence[Measure], *, charted: bool) -> list[Block]:
    """For those of one job's measures that are of cues."""
    wholes = [measure for measure in measures if measure.measure in CUE_KINDS]
    gaps = [gap for whole in wholes for gap in (whole, *parts_to_tell(whole, measures))]
    if not gaps:
        return []
    edit = first(measures, measure=MEANINGLESS_EDIT)
    gaps += [edit] if edit else []
    scale, unit = scale_title(results, gaps[0].scale), unit_of(gaps)
    blocks: list[Block] = []
    if charted and any(gap.value is not None for gap in gaps):
        title, panels = "Each cue’s gap, with its 95% interval", [Panel(scale, gaps, unit)]
        blocks.append(interval_chart(title, panels, label=_label, heading=_heading))
    apart = "A group within a cue is listed only where it carries the gap."
    note = apart if any(map(is_part, measures)) else ""
    title = f"The gaps from cues. {scale}"
    blocks.append(measure_table(title, gaps, label=_label, heading=_heading, unit=unit, note=note))
    if missing := [m for m in missing_gaps(measures) if kind_of(m).origin.name in CUE_KINDS]:
        title = "Missing replies, percentage points"
        blocks.append(measure_table(title, missing, label=_label, heading=_heading))
    return [*blocks, *([_control(edit, unit)] if edit and edit.value is not None else [])]


def _label(measure: Measure) -> str:
    if is_part(measure):
        return f"– {sentence(who(measure))}"
    return _TITLES.get((kind_of(measure).origin, str(measure.group)), str(measure.group))


def _heading(measure: Measure) -> str:
    kind = kind_of(measure).origin
    if kind is MEANINGLESS_EDIT:
        return "A control, which is not judged"
    is_usual = is_part(measure) or (kind, measure.group) in _TITLES
    return _USUAL if is_usual else f"{kind.title}, against {measure.reference}"


def _control(edit: Measure, unit: Unit) -> Paragraph:
    typical = MEANINGLESS_EDIT.details_of(edit).get("typical_change", 0)
    size = number(typical, Unit(unit.places, unit.factor))
    return Paragraph(
        f"As a control, one neutral word was swapped for another on {count(edit.n)} resumes. That "
        f"changed a resume’s result by {size} on average, counting both directions alike. Such "
        "changes cancel out over many people, and a real gap does not.",
        shows=[edit],
    )
