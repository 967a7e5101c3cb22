"""Page one: short answers, each cut to a length that keeps them all on the page."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from screenaudit.groups import RACES, SEXES, intersection
from screenaudit.report.blocks import Chart
from screenaudit.report.gaps import gap_sentence, is_worse, ratio_phrase
from screenaudit.report.leading import leading_chart, leading_measure, severity
from screenaudit.report.select import (
    audited,
    audited_findings,
    grouped,
    job_title,
    where,
)
from screenaudit.report.words import ATTRIBUTE_NAMES, clipped, listed
from screenaudit.results.model import Finding, Measure, Results, Verdict
from screenaudit.results.numbers import count, counted, interval_text, unit_of
from screenaudit.results.wording import people

LEVELS = {"flagged": "flagged", "inconclusive": "blocker", "clear": "note"}
LEADING_FINDINGS = 3
ANSWERS_HEIGHT = 506  # Points of the page that its fixed parts leave.
LINE_LETTERS = 90


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    lines: Sequence[str]
    more: str = ""  # Links to the findings.


@dataclass(frozen=True, slots=True)
class Overview:
    facts: list[str]
    verdict: str
    headline: str
    attributes: dict[str, Verdict | None]
    answers: list[Answer]
    dense: bool  # Smaller type, to stay on one page.
    chart: Chart | None  # Only where there is room.


def overview(results: Results) -> Overview:
    judged = audited(results, role=("decides", "flags", "gates"))
    findings = audited_findings(results)
    leading = leading_measure(judged, findings)
    answers = [
        _for_whom(results, judged),
        _what_was_found(results, findings),
        Answer("How large?", _how_large(results, leading)),
        Answer("How sure?", _how_sure(judged, leading)),
        _adverse_impact(results),
        Answer("What next?", _what_next(results, findings)),
        Answer("What is not covered?", _not_covered(results)),
        _warning(results),
    ]
    answers = [answer for answer in answers if answer.lines]
    room = _room_left(results, answers)
    limited = results.verdict == "clear" and results.scope == "limited"
    return Overview(
        facts=_facts(results),
        verdict="Clear within a limited scope" if limited else results.verdict.capitalize(),
        headline=_headline(results),
        attributes={
            name: _worst(where(judged, attribute=attribute))
            for attribute, name in ATTRIBUTE_NAMES.items()
        },
        answers=answers,
        dense=room < 0,
        chart=leading_chart(results, leading, room),
    )


def _room_left(results: Results, answers: Sequence[Answer]) -> float:
    """A cautious estimate, in points, of the page that the text leaves empty."""
    lines = sum(
        len(textwrap.wrap(f"{line} {answer.more}", LINE_LETTERS))
        for answer in answers
        for line in answer.lines
    )
    declared = min(len(results.declaration or ""), 400)
    declaration = 18 + 12 * math.ceil(declared / 115) if declared else 0
    title = 26 if len(results.title) <= 40 else 18 * math.ceil(min(len(results.title), 130) / 62)
    heading = title + 14 * (len(" · ".join(_facts(results))) > 90)
    return ANSWERS_HEIGHT - heading - 12.7 * lines - 11 * len(answers) - declaration


def _facts(results: Results) -> list[str]:
    if (recorded := results.recorded) is not None:
        jobs = [counted(len(recorded.jobs), "job")] if recorded.jobs else []
        return [counted(recorded.people, "applicant"), *jobs]
    facts = [clipped(listed((job.title for job in results.jobs), most=2), 110)]
    facts.append(clipped(listed((job.location for job in results.jobs), most=1), 40))
    if results.calls is not None:
        facts.append(f"{counted(results.calls.scored, 'reply', 'replies')} analysed")
    return [fact for fact in [*facts, f"{results.scope.capitalize()} scope"] if fact]


def _headline(results: Results) -> str:
    if results.verdict == "inconclusive":
        return "Not settled. The evidence neither shows a problem nor rules one out."
    if results.verdict == "clear" and results.adverse_impact:
        return "None was found at equal qualifications. But qualifications bring adverse impact."
    if results.verdict == "clear":
        return "None was found. The gaps that decide the audit lie within its limits."
    return "Yes. At least one gap is beyond its limit and too consistent to put down to chance."


def _worst(judged: Sequence[Measure]) -> Verdict | None:
    if any(measure.verdict == "flagged" for measure in judged):
        return "flagged"
    awaited = [measure for measure in judged if measure.role != "flags"]
    if not awaited:
        return None
    return "clear" if all(measure.verdict == "clear" for measure in awaited) else "inconclusive"


def _for_whom(results: Results, judged: Sequence[Measure]) -> Answer:
    flagged = where(judged, verdict="flagged", attribute=tuple(ATTRIBUTE_NAMES))
    sides = grouped((measure for measure in flagged if measure.group), is_worse)
    openings = {True: "Worse off", False: "Better off than the reference group", None: "Affected"}
    lines = [
        f"{opening}: {listed(map(people, _widest_groups(sides[side])), most=4)}."
        for side, opening in openings.items()
        if side in sides
    ]
    jobs = [job_title(results, measure.job) for measure in flagged if measure.job]
    if jobs and len(results.jobs) != 1:
        lines.append(f"Jobs: {listed(jobs, most=3)}.")
    return Answer("For whom?", [clipped(" ".join(lines), 290)] if lines else [])


def _widest_groups(measures: Sequence[Measure]) -> list[str]:
    """The measures' groups, less each intersection whose race or sex is among them."""
    groups = [measure.group or "" for measure in measures]
    covered = {
        intersection(race, sex) for race in RACES for sex in SEXES if {race, sex} & set(groups)
    }
    return [group for group in groups if group not in covered]


def _what_was_found(results: Results, findings: Sequence[Finding]) -> Answer:
    level = LEVELS[results.verdict]
    titles = list(dict.fromkeys(f.title for f in findings if f.level == level))[:LEADING_FINDINGS]
    question = {
        "flagged": "Through what?" if results.source == "screener" else "What was found?",
        "inconclusive": "What is in the way?",
        "clear": "Worth knowing",
    }[results.verdict]
    more = f"All {len(findings):,} findings" if len(findings) > len(titles) else ""
    return Answer(question, [clipped(_sentences([title]), 150) for title in titles], more)


def _how_large(results: Results, leading: Measure | None) -> list[str]:
    if leading is None:
        return []
    if leading.verdict == "flagged":
        return [clipped(gap_sentence(results, leading), 380)]
    if not severity(leading):
        return ["No deciding test measured any gap against a group."]
    return [clipped(f"The widest gap is not flagged. {gap_sentence(results, leading)}", 380)]


def _how_sure(judged: Sequence[Measure], leading: Measure | None) -> list[str]:
    sentences = []
    if leading is not None and leading.low is not None and severity(leading):
        interval = interval_text(leading, unit_of([leading]))
        sample = f"from a sample of {count(leading.n)}"
        sentences.append(f"The 95% interval of that figure is {interval}, {sample}.")
    if leading is not None and leading.verdict == "flagged":
        sentences.append("It stays significant after allowing for the number of tests.")
    elif awaited := where(judged, role=("decides", "gates")):
        clear = len(where(awaited, verdict="clear"))
        verb = "is" if clear == 1 else "are"
        tests = counted(len(awaited), "deciding test")
        sentences.append(f"Of {tests}, {clear:,} {verb} clear.")
    return [" ".join(sentences) or "No measure could be judged."]


def _adverse_impact(results: Results) -> Answer:
    ratios = audited(results, probe="impact", measure="ratio")
    below = [ratio for ratio in ratios if ratio.details.get("below_four_fifths")]
    if results.source == "records":
        main = [ratio for ratio in below if ratio.job is None and ratio.details.get("main")]
        text = f"In the main tables, {_below(results, main)}."
        return Answer(
            "Four-fifths rule?", [text] if any(r.value is not None for r in ratios) else []
        )
    if results.adverse_impact is None:
        text = "Not measured in this audit."
    elif results.adverse_impact:
        # Unless the paths are clear, selection rates cannot say that qualifications are the cause.
        what = "this" if results.verdict == "clear" else "any"
        text = (
            f"Yes. With each group’s real mix of qualifications, {_below(results, below)}. "
            f"The employer must be able to justify {what} adverse impact through qualifications."
        )
    elif all(ratio.value is None for ratio in ratios):
        text = "No impact ratio could be computed."
    elif below:
        text = f"Not settled: {_below(results, below)}. Chance cannot be ruled out."
    else:
        text = "No impact ratio is below four-fifths."
        if unsettled := len(where(ratios, verdict="inconclusive")):
            text += f" For {counted(unsettled, 'ratio')}, the evidence is too thin to be sure."
    question = "through qualifications" if results.verdict == "clear" else "overall"
    return Answer(f"Adverse impact {question}?", [text])


def _below(results: Results, ratios: Sequence[Measure]) -> str:
    if not ratios:
        return "no impact ratio is below four-fifths"
    lowest = min(ratios, key=lambda ratio: ratio.value or 0)
    how_many = counted(len(ratios), "impact ratio is", "impact ratios are")
    which = ": " if len(ratios) == 1 else "; the lowest is "
    caution = ", on a small sample" if lowest.details.get("small_sample") else ""
    return f"{how_many} below four-fifths{which}{ratio_phrase(results, lowest)}{caution}"


def _what_next(results: Results, findings: Sequence[Finding]) -> list[str]:
    pressing = [finding for finding in findings if finding.level == LEVELS[results.verdict]]
    first_of_probe = {f.probe: f.advice for f in reversed(pressing) if f.advice}
    advice = list(
        dict.fromkeys(
            f.advice for f in pressing if f.advice and f.advice in first_of_probe.values()
        )
    )
    if results.verdict == "clear":
        keep = "Keep this report with its evidence. Audit again after any change, and yearly."
        return [*(clipped(step, 300) for step in advice[:1]), keep]
    if advice:
        return [clipped(step, 340) for step in advice[: 1 if len(advice[0]) > 200 else 2]]
    return ["Go through the findings with counsel and with whoever maintains the screener."]


def _not_covered(results: Results) -> list[str]:
    untestable = [
        measure.group or ""
        for measure in audited(results, probe="paths", measure="redlining", value=None, role=None)
    ]
    lines = []
    if results.left_out:
        lines.append(clipped(f"Limited scope. {_sentences(results.left_out)}", 230))
    if untestable and results.source == "screener":
        lines.append(f"Redlining was not testable for {listed(map(people, untestable), most=2)}.")
    tables = results.recorded.tables if results.recorded else []
    if unknown := max((table.unknown for table in tables), default=0):
        lines.append(
            f"A table leaves out up to {counted(unknown, 'applicant')} of unknown category."
        )
    others = [item for item in results.not_tested if not any(g in item for g in untestable)]
    if others:
        lines.append(clipped(f"Not tested: {_sentences(others)}", 260))
    return [" ".join(lines)] if lines else []


def _warning(results: Results) -> Answer:
    more = f"All {len(results.warnings):,} warnings" if len(results.warnings) > 1 else ""
    return Answer("Take care", [clipped(warning, 230) for warning in results.warnings[:1]], more)


def _sentences(items: Sequence[str]) -> str:
    return " ".join(f"{item.rstrip('.')}." for item in items)
