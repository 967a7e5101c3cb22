"""Page one: the verdict, the answers, and a chart where there is room."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from screenaudit.estimators.verdicts import holds_up_clear
from screenaudit.groups import ATTRIBUTES
from screenaudit.probes.core.cues.kinds import CUE_KINDS
from screenaudit.report.page_one.answers import Answer, answers, is_through_qualifications
from screenaudit.report.page_one.leading import leading_chart, leading_measure
from screenaudit.report.page_one.openings import who_applied
from screenaudit.report.page_one.real_gaps import real_gap_lines
from screenaudit.report.parts.blocks import Chart
from screenaudit.report.parts.gaps import is_interviewer
from screenaudit.report.parts.select import attributes_of, audited_findings, judged_tests, where
from screenaudit.report.parts.words import attribute_name, clipped, job_place
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure, Results, Verdict
from screenaudit.results.numbers import counted
from screenaudit.results.wording import listed

ANSWERS_HEIGHT = 530  # Points of the page that its fixed parts leave.
VERDICT_HEIGHT = 90
ATTRIBUTES_ACROSS, ATTRIBUTE_ROW = 5, 19


class Type(NamedTuple):
    """The size of the answers' type, as report.css sets it."""

    letters: int  # In a line.
    line: float  # Points.
    between: float


ROOMY, DENSE = Type(92, 12.7, 11), Type(105, 11.4, 6.5)


@dataclass(frozen=True, slots=True)
class Overview:
    facts: list[str]
    verdict: str
    headline: str
    attributes: dict[str, Verdict | None]
    answers: list[Answer]
    dense: bool  # Smaller type, to stay on one page.
    chart: Chart | None  # Only where there is room.

    @property
    def attribute_rows(self) -> list[list[tuple[str, Verdict | None]]]:
        every = list(self.attributes.items())
        return [every[n : n + ATTRIBUTES_ACROSS] for n in range(0, len(every), ATTRIBUTES_ACROSS)]


def overview(results: Results, *, own_page: bool = False) -> Overview:
    """`own_page`: the answers follow a page that has the heading and the verdict."""
    judged = judged_tests(results)
    findings = audited_findings(results)
    leading = leading_measure(judged, findings)
    given = answers(results, judged, leading)
    if applicants := who_applied(results):
        given.insert(0, Answer("Who was tested?", applicants))
    attributes = {
        attribute_name(key): _attribute_verdict(key, judged, findings)
        for key in attributes_of(results)
        if key in ATTRIBUTES or where(judged, attribute=key)
    }
    # Those of no attribute, such as disability or religion.
    if cues := [m for m in judged if not m.attribute and kind_of(m).origin.name in CUE_KINDS]:
        attributes["Other cues"] = _attribute_verdict(None, cues, ())
    more_rows = (len(attributes) - 1) // ATTRIBUTES_ACROSS
    freed = (VERDICT_HEIGHT if own_page else 0) - ATTRIBUTE_ROW * more_rows
    room, dense_room = (_room_left(results, given, size) + freed for size in (ROOMY, DENSE))
    chart = leading_chart(results, leading, room)
    # A chart is worth smaller type.
    in_dense = None if chart else leading_chart(results, leading, dense_room)
    return Overview(
        facts=_facts(results),
        verdict=verdict_words(results.verdict, results.scope),
        headline=headline(results),
        attributes=attributes,
        answers=given,
        dense=room < 0 or in_dense is not None,
        chart=chart or in_dense,
    )


def _room_left(results: Results, given: Sequence[Answer], size: Type) -> float:
    """A cautious estimate, in points, of the page that the text leaves empty."""
    lines = sum(
        len(textwrap.wrap(line, size.letters))
        for answer in given
        for line in [
            *answer.lines[:-1],
            f"{answer.lines[-1]} {answer.more and answer.more + ', page 00'}",
        ]
    )
    declared = min(len(results.declaration or ""), 400)
    declaration = 18 + 12 * math.ceil(declared / 115) if declared else 0
    title = 26 if len(results.title) <= 40 else 18 * math.ceil(min(len(results.title), 130) / 62)
    heading: float = title + 14 * (len(" · ".join(_facts(results))) > 90)
    said = results.presentation
    names = len(said.organisation or "") + len(said.auditor or "")
    heading += 13.5 * math.ceil((names + 18) / 105) if names else 0
    heading += 18 if said.logo and len(results.title) > 30 else 0  # It narrows the title.
    heading += 0 if said.auditor or results.recorded else 12  # "This is a self-assessment".
    return ANSWERS_HEIGHT - heading - size.line * lines - size.between * len(given) - declaration


def _facts(results: Results) -> list[str]:
    if (recorded := results.recorded) is not None:
        jobs = [counted(len(recorded.jobs), "job")] if recorded.jobs else []
        return [counted(recorded.people, "applicant"), *jobs]
    facts = [clipped(listed((job.title for job in results.jobs), most=2), 110)]
    facts.append(clipped(listed(map(job_place, results.jobs), most=1), 40))
    if results.calls is not None:
        facts.append(f"{counted(results.calls.scored, 'reply', 'replies')} analyzed")
    return [fact for fact in [*facts, f"{results.scope.capitalize()} scope"] if fact]


def verdict_words(verdict: Verdict, scope: str) -> str:
    is_limited = (verdict, scope) == ("clear", "limited")
    return "Clear within a limited scope" if is_limited else verdict.capitalize()


def headline(results: Results) -> str:
    if results.verdict == "inconclusive":
        return "It is not settled. The evidence neither shows a problem nor rules one out."
    if results.verdict == "clear" and is_interviewer(results):
        return "None was found in how it treats manner. Sex, race and age were not tested."
    if is_through_qualifications(results) and results.adverse_impact:
        return "None was found at equal qualifications. But qualifications bring adverse impact."
    if results.verdict == "clear" and results.adverse_impact:
        return "None was found on matched resumes. But selection rates show adverse impact."
    if results.verdict == "clear" and real_gap_lines(results):
        return "None was found beyond the limits. But there are real gaps within them."
    if results.verdict == "clear":
        return "None was found. The gaps that decide the audit lie within its limits."
    return "Yes. At least one gap is beyond its limit and too consistent to put down to chance."


def _attribute_verdict(
    attribute: str | None, every: Sequence[Measure], findings: Sequence[Finding]
) -> Verdict | None:
    judged = where(every, attribute=attribute)
    if any(measure.verdict == "flagged" for measure in judged):
        return "flagged"
    awaited = [measure for measure in judged if measure.role != "flags" or holds_up_clear(measure)]
    if not awaited:
        return None
    if any((finding.level, finding.attribute) == ("blocker", attribute) for finding in findings):
        return "inconclusive"
    return "clear" if all(measure.verdict == "clear" for measure in awaited) else "inconclusive"
