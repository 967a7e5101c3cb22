"""Page one of an engagement: its verdict, and what each part showed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from screenaudit.report.engagement.model import Engagement
from screenaudit.report.page_one import overview as of_an_audit
from screenaudit.report.page_one.leading import leading_measure
from screenaudit.report.parts.expiry import notice_on
from screenaudit.report.parts.gaps import gap_sentence, is_interviewer
from screenaudit.report.parts.merged import (
    MergedFinding,
    by_title,
    merged_findings,
    title_with_jobs,
)
from screenaudit.report.parts.select import VERDICTS, audited_findings, judged_tests
from screenaudit.report.parts.words import clipped, expiry, job_place, long_date
from screenaudit.results.model import Results
from screenaudit.results.numbers import counted
from screenaudit.results.wording import listed, sentence

MOST_IN_FULL, MOST_ROOMY = 3, 4  # Parts.
LINES = 14  # Of findings, for all the parts together.
MOST_FINDINGS = 3  # For one part.


@dataclass(frozen=True, slots=True)
class Part:
    number: int
    name: str
    results: Results
    kind: str
    facts: str
    showed: list[str]
    size: str  # Of its leading flagged gap, where page one has room.
    advice: str
    expired: str | None  # Why, if it has.


@dataclass(frozen=True, slots=True)
class Overview:
    verdict: str
    headline: str
    parts: list[Part]
    standing: list[str]

    @property
    def dense(self) -> bool:
        return len(self.parts) > MOST_ROOMY

    @property
    def real_parts(self) -> str:
        """Those that audit real decisions, in words."""
        numbers = [part.number for part in self.parts if not _is_test_data(part.results)]
        return named(numbers) if numbers else ""

    @property
    def notice(self) -> str:
        return notice_on("part", {str(part.number): part.expired for part in self.parts})


def overview(engagement: Engagement, expired: Sequence[str | None] = ()) -> Overview:
    """`expired` gives, for each part, any reason why it has."""
    most = min(MOST_FINDINGS, LINES // len(engagement.parts))
    has_room = len(engagement.parts) <= MOST_IN_FULL
    parts = [
        Part(
            number,
            engagement.names[number - 1],
            each,
            _kind(each),
            _facts(each),
            _showed(each, most),
            size=_size(each) * has_room,
            advice=_advice(each) * has_room,
            expired=expired[number - 1] if expired else None,
        )
        for number, each in enumerate(engagement.parts, 1)
    ]
    verdict = of_an_audit.verdict_words(engagement.verdict, engagement.scope)
    return Overview(verdict, _headline(engagement, parts), parts, _standing(engagement, parts))


def named(numbers: list[int]) -> str:
    """Such as "parts 1 and 3"."""
    return f"part{'s' if numbers[1:] else ''} {listed(map(str, numbers))}"


def _headline(engagement: Engagement, parts: list[Part]) -> str:
    opening = {"flagged": "Yes.", "inconclusive": "It is not settled.", "clear": "None was found."}
    sentences = [opening[engagement.verdict]]
    for verdict in VERDICTS:
        if numbers := [part.number for part in parts if part.results.verdict == verdict]:
            sentences.append(f"{sentence(named(numbers))} {_be(numbers)} {verdict}.")
    if adverse := [part.number for part in parts if part.results.adverse_impact]:
        sentences.append(f"Selection rates show adverse impact in {named(adverse)}.")
    return " ".join(sentences)


def _kind(results: Results) -> str:
    if results.recorded:
        return "Test data in an export" if _is_test_data(results) else "Recorded decisions"
    return "Test of an interviewer" if is_interviewer(results) else "Test of a screener"


def _facts(results: Results) -> str:
    if results.recorded:
        about = counted(results.recorded.people, "applicant")
    else:
        jobs = (f"{clipped(job.title, 45)} in {job_place(job)}" for job in results.jobs)
        about = clipped(listed(jobs, most=1), 110)
    return " · ".join(filter(None, [about, long_date(results.date)]))


def _showed(results: Results, most: int) -> list[str]:
    """The findings behind its verdict. A part with none has its own page one's answer."""
    if not (behind := _behind_the_verdict(results)):
        return [of_an_audit.headline(results)]
    alike = by_title(behind)[:most]
    lines = [_line(results, each) for each in alike]
    if left := len(behind) - sum(map(len, alike)):
        lines[-1] += f" There {'are' if left > 1 else 'is'} {left} more."
    return lines


def _line(results: Results, alike: Sequence[MergedFinding]) -> str:
    is_aside = alike[0].level == "flagged" and results.verdict != "flagged"
    return "Flagged, beside the verdict: " * is_aside + title_with_jobs(alike, 110)


def _behind_the_verdict(results: Results) -> list[MergedFinding]:
    """Every flag comes first, even one that does not decide the audit."""
    levels = ("flagged", "blocker") if results.verdict == "inconclusive" else ("flagged",)
    return [each for each in merged_findings(results) if each.level in levels]


def _size(results: Results) -> str:
    judged = judged_tests(results)
    leading = leading_measure(judged, audited_findings(results))
    is_flagged = leading and leading.verdict == "flagged"
    return clipped(gap_sentence(results, leading), 300) if leading and is_flagged else ""


def _advice(results: Results) -> str:
    advised = (each.advice for each in _behind_the_verdict(results) if each.advice)
    return clipped(next(advised, ""), 300)


def _standing(engagement: Engagement, parts: list[Part]) -> list[str]:
    """What each audit's own page one warns of, and any age that the cover's date would hide."""
    cautions: dict[str, Callable[[Results], object]] = {
        "rest{s} on test data, not on what happened to real applicants": _is_test_data,
        "name{s} no independent auditor, and {be} self-assessed": _is_self_assessed,
        "come{s} with a warning, under {its} findings": lambda results: results.warnings,
        "{be} over a year old": lambda results: expiry(results.date) < engagement.date,
    }
    found = []
    for caution, applies in cautions.items():
        if numbers := [part.number for part in parts if applies(part.results)]:
            s, its = ("", "their") if numbers[1:] else ("s", "its")
            found.append(
                f"{sentence(named(numbers))} {caution.format(s=s, its=its, be=_be(numbers))}."
            )
    return found


def _is_test_data(results: Results) -> bool:
    return results.recorded is None or bool(results.recorded.statements.test_data)


def _is_self_assessed(results: Results) -> bool:
    return not results.presentation.auditor


def _be(numbers: list[int]) -> str:
    return "are" if numbers[1:] else "is"
