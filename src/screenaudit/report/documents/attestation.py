"""What an attestation says, each part short enough to keep the whole on two pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from screenaudit.probes.impact.measures import IMPACT_RATIO, RATE
from screenaudit.probes.interview.measures import QUESTIONS, SKILL_AUC
from screenaudit.probes.order.measures import FIRST_RATE
from screenaudit.probes.registry import topic
from screenaudit.report.drawing.ratios import ratio_cells
from screenaudit.report.page_one.answers import Answer, impact_answer
from screenaudit.report.page_one.real_gaps import real_gap_lines
from screenaudit.report.parts.blocks import Cell, Row, Table
from screenaudit.report.parts.gaps import is_interviewer
from screenaudit.report.parts.select import (
    attributes_of,
    audited,
    audited_findings,
    audited_subject,
    grouped,
    telling_job,
    where,
)
from screenaudit.report.parts.tables import figure_cell
from screenaudit.report.parts.words import (
    clipped,
    fitted,
    group_name,
    job_place,
    measure_name,
    parts_of,
    titled,
)
from screenaudit.report.sections.recorded import main_measures, set_aside_sentence
from screenaudit.results.bounds import severity
from screenaudit.results.kinds import gap_details, kind_of, unit_of
from screenaudit.results.model import Measure, Results
from screenaudit.results.numbers import count, counted, tolerance_text
from screenaudit.results.recorded import Recorded
from screenaudit.results.wording import listed, sentence

MOST_JOB_LETTERS = 520
MOST_FAMILIES = 7
MOST_RATIOS = 6
MOST_CAVEATS = 4
SCALES = {"score": ", in score", "pass": ", in percentage points of the pass rate", None: ""}
LIMIT_COLUMNS = {
    "What was tested": 3,
    "The test nearest its limit": 4.6,
    "Result and 95% interval": 1.5,
    "Its limit": 1.4,
    "Tests clear": 0.9,
}
RATIO_COLUMNS = {
    "Group": 3.4,
    "Against": 2.2,
    "Impact ratio": 0.8,
    "95% interval": 1.2,
    "Verdict": 1.2,
}


@dataclass(frozen=True, slots=True)
class Attestation:
    screener: str
    version: str  # Empty where nothing tells this version from another.
    jobs: str
    tested: str
    limits: Table
    real_gaps: list[str]
    impact: Answer
    selection: str  # The cutoff decides the impact ratios, and whoever ran the audit chose it.
    low_ratios: Table
    caveats: list[str]
    not_tested: str


def attestation(results: Results) -> Attestation:
    return Attestation(
        screener=clipped(_screener(results), 190),
        version=_version(results),
        jobs=_jobs(results),
        tested=_tested(results),
        limits=_limits(results),
        real_gaps=real_gap_lines(results),
        impact=impact_answer(results),
        selection=_selection(results),
        low_ratios=_low_ratios(results),
        caveats=_caveats(results),
        not_tested=fitted(results.not_tested, 800),
    )


def _screener(results: Results) -> str:
    if results.recorded is not None:
        return results.recorded.statements.tool or "Not stated"
    subject = audited_subject(results)
    return f"{subject.screener} ({subject.kind})" if subject else results.title


def _version(results: Results) -> str:
    subject = audited_subject(results)
    identity = subject.identity if subject else {}
    parts = (f"{titled(key).replace('sha256', 'SHA-256')} {part}" for key, part in identity.items())
    return fitted(parts, 400, "; ")


def _jobs(results: Results) -> str:
    if results.recorded is not None:
        names = [clipped(name, 60) for name in results.recorded.jobs]
        detail = ". The verdict rests on all of them together, and not on each alone"
    else:
        names = [clipped(job.title, 90) for job in results.jobs]
        detail = f". Location: {clipped(listed(map(job_place, results.jobs)), 80)}"
    if not names:
        return "Not stated: all rows were pooled."
    most = len(names)
    while most > 1 and len(listed(names, most)) > MOST_JOB_LETTERS:
        most -= 1
    beyond = ", named in results.json" if len(names) > most + 1 else ""
    return f"{listed(names, most)}{beyond}{detail}."


def _tested(results: Results) -> str:
    tested = {measure.attribute for measure in _awaited(results)}
    by = listed(
        part for key in attributes_of(results) if key in tested for part in parts_of(key) or [key]
    )
    compared = f"Groups were compared by {by}." if by else "No protected groups were compared."
    if (recorded := results.recorded) is not None:
        people, name = counted(recorded.people, "applicant"), clipped(recorded.file_name, 60)
        read = f"The outcomes of {people} were read from {name}."
        return " ".join(filter(None, [compared, read, *_not_counted(results, recorded)]))
    compared = " ".join([compared, *_settings(results)])
    if (calls := results.calls) is None:
        return compared
    missing = calls.refused + calls.truncated + calls.unparsed + calls.failed
    replies = counted(calls.scored, "reply was", "replies were")
    return f"{compared} {replies} analyzed, with {count(missing) if missing else 'none'} missing."


def _settings(results: Results) -> Iterator[str]:
    """What whoever ran the audit was free to choose, and the result depends on."""
    if not is_interviewer(results):
        whose = "the user’s own" if any(job.own_posting for job in results.jobs) else "built-in"
        real = ", beside the auditor’s own" * bool(audited(results, probe="swaps"))
        yield f"The resumes were generated for {whose} postings{real}."
    sizes = [
        FIRST_RATE.details_of(measure).get("list_size")
        for measure in audited(results, probe="position")
    ]
    if size := min(filter(None, sizes), default=None):
        yield f"Lists held {size:g} resumes."
    for skill in audited(results, measure=SKILL_AUC)[:1]:
        yield f"The skill was {SKILL_AUC.details_of(skill)['skill']}."
    for asked in audited(results, measure=QUESTIONS)[:1]:
        yield f"Up to {counted(QUESTIONS.details_of(asked)['most'], 'question')} could be asked."
    for gap in audited(results, probe="interview", scale="pass")[:1]:
        yield f"The cutoff was {gap.cutoff:g}."


def _selection(results: Results) -> str:
    if results.recorded:
        return clipped(results.recorded.rule, 200)
    rates = audited(results, probe="impact", measure=RATE)
    rules = list(dict.fromkeys(RATE.details_of(rate).get("rule") for rate in rates))
    known = [rate.value for rate in rates if rate.value is not None]
    if not known:
        return ""
    rule = rules[0] if len(rules) == 1 else "Each job’s rule of selection is in results.json."
    return f"{rule or ''} The groups’ rates run from {min(known):.0%} to {max(known):.0%}.".strip()


def _not_counted(results: Results, recorded: Recorded) -> Iterator[str]:
    if unknown := max((table.unknown for table in recorded.tables), default=0):
        yield f"A table leaves out up to {count(unknown)} of unknown category."
    yield clipped(set_aside_sentence(recorded), 160)
    empty = where(main_measures(results), measure=RATE, n=0)
    if empty:
        yield f"Empty categories, which were not judged: {listed(map(group_name, empty), 2)}."


def _awaited(results: Results) -> list[Measure]:
    return audited(results, role=("decides", "gates"))


def _limits(results: Results) -> Table:
    families = list(grouped(_awaited(results), _family).items())
    rows = [_limit_row(results, name, tests) for name, tests in families[:MOST_FAMILIES]]
    notes = []
    if rest := [test for _, tests in families[MOST_FAMILIES:] for test in tests]:
        topics = listed(topic(test.probe) for test in rest)
        notes.append(f"The audit also cleared {counted(len(rest), 'test')} of {topics}.")
    if others := audited(results, role="flags"):
        unsettled = len(where(others, verdict="inconclusive"))
        notes.append(
            f"{counted(len(others), 'further test')} could have flagged the audit, but did not. "
            "A clear verdict does not wait for such tests"
            + (f", and {count(unsettled)} stayed inconclusive." if unsettled else ".")
        )
    return Table("The limits that were met", LIMIT_COLUMNS, rows, " ".join(notes), text_columns=2)


def _family(test: Measure) -> str:
    """Tests that share a unit and a kind of limit."""
    if test.probe == "impact" or (test.role == "gates" and not test.scale):
        return measure_name(test)
    return sentence(topic(test.probe)) + SCALES[test.scale]


def _limit_row(results: Results, name: str, tests: Sequence[Measure]) -> Row:
    nearest = max(tests, key=_nearness)
    unit = unit_of([nearest])
    who = f"{nearest.group} against {nearest.reference}" if nearest.reference else nearest.group
    if nearest.attribute in ("slot", "label"):
        who = f"{titled(nearest.attribute)} {who}"
    what = "" if name == measure_name(nearest) else kind_of(nearest).short_title
    place = " · ".join(filter(None, [what, _job_named(results, nearest)]))
    if len(tests) > 1 and all(gap_details(test).get("differing") == 0 for test in tests):
        who, place = "None: no test found a difference", ""
    figure = figure_cell(nearest, unit)
    cells = [
        Cell(name),
        Cell(clipped(who, 85), place) if who else Cell(place),
        Cell(figure.text, figure.under),
        Cell(tolerance_text([nearest], unit)),
        Cell(f"{count(len(where(tests, verdict='clear')))} of {count(len(tests))}"),
    ]
    return Row(cells)


def _nearness(test: Measure) -> float:
    """Grows as either end of the interval nears a limit."""
    low, high = test.low or 0, test.high or 0
    if test.tolerance_high is None:
        return (test.tolerance_low or 0) - low
    if test.tolerance_low is None:
        return high - test.tolerance_high
    return max(severity(test.model_copy(update={"value": end})) for end in (low, high))


def _job_named(results: Results, measure: Measure) -> str:
    return clipped(telling_job(results, measure.job), 32)


def _low_ratios(results: Results) -> Table:
    low = [
        ratio
        for ratio in audited(results, probe="impact", measure=IMPACT_RATIO)
        if ratio.verdict == "flagged" or IMPACT_RATIO.details_of(ratio).get("below_four_fifths")
    ]
    low.sort(key=lambda ratio: (ratio.verdict != "flagged", ratio.value or 0))
    rows = []
    for ratio in low[:MOST_RATIOS]:
        value, interval, _, verdict = ratio_cells(ratio)
        group = Cell(group_name(ratio), _job_named(results, ratio))
        rows.append(Row([group, Cell(ratio.reference or ""), Cell(value.text), interval, verdict]))
    note = "A ratio is the group’s selection rate over that of the top group."
    if rest := low[MOST_RATIOS:]:
        flagged = len(where(rest, verdict="flagged"))
        note += f" results.json holds {count(len(rest))} more, {count(flagged)} of them flagged."
    return Table("Selection rates that fall short", RATIO_COLUMNS, rows, note, text_columns=2)


def _caveats(results: Results) -> list[str]:
    """Flags beside the verdict, then warnings, then notes. Adverse impact has its own place."""
    findings = audited_findings(results)
    lines = [f"Flagged beside the verdict: {f.title}." for f in findings if f.level == "flagged"]
    lines += results.warnings
    lines += [
        f"{finding.title}."
        for finding in findings
        if finding.level != "flagged" and (results.recorded or finding.probe != "impact")
    ]
    lines = list(dict.fromkeys(lines))
    more = len(lines) - MOST_CAVEATS
    shown = [clipped(line, 240) for line in lines[:MOST_CAVEATS]]
    return shown + ([f"The full report has {count(more)} more."] if more > 0 else [])
