"""The findings as a reader is given them: those that differ only in the group are one."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from screenaudit.audit.explain.measures import CAUSES
from screenaudit.report.parts.blocks import Table
from screenaudit.report.parts.finding_tables import group_table, whose
from screenaudit.report.parts.select import telling_job
from screenaudit.report.parts.traced import traced_table, traced_title
from screenaudit.report.parts.words import clipped, full_stop
from screenaudit.results.findings import Level, naming
from screenaudit.results.model import AUDITED, Finding, Results
from screenaudit.results.wording import listed

MOST_NAMED = 2
JOB_LETTERS = 50
NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"}
TRACED = (
    "The resumes behind each gap were edited one detail at a time. A cause is named only if the "
    "edit moved the result again on fresh people."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class MergedFinding:
    # It follows from what was found, and so outlasts new wording and further findings.
    key: str
    number: int  # As printed.
    members: Sequence[Finding]
    places: Sequence[int]  # Of the members in `Results.findings`, from 1.
    job: str  # Its title, where the audit has several.
    title: str
    text: str
    table: Table | None

    @property
    def level(self) -> Level:
        return self.members[0].level

    @property
    def advice(self) -> str | None:
        return self.members[0].advice

    @property
    def patterns(self) -> list[str]:
        return list(dict.fromkeys(each.pattern for each in self.members if each.pattern))


def merged_findings(results: Results) -> list[MergedFinding]:
    """The most important first, each where the first of its members stands."""
    alike: dict[str, list[int]] = {}
    seen: Counter[object] = Counter()
    # The causes of what was flagged come straight after it.
    placed = sorted(
        enumerate(results.findings, 1),
        key=lambda each: (each[1].level != "flagged", each[1].probe != CAUSES),
    )
    for place, finding in placed:
        if finding.subject == AUDITED:
            alike.setdefault(_key(finding, seen), []).append(place)
    return [
        _merged(results, key, number, places)
        for number, (key, places) in enumerate(alike.items(), 1)
    ]


def by_title(findings: Iterable[MergedFinding]) -> list[list[MergedFinding]]:
    """For a summary, which gives a title once however many jobs have it."""
    alike: dict[tuple[str, str], list[MergedFinding]] = {}
    for finding in findings:
        alike.setdefault((finding.level, finding.title), []).append(finding)
    return list(alike.values())


def title_with_jobs(alike: Sequence[MergedFinding], length: int) -> str:
    """A sentence. A title is cut to `length`, and jobs too long to name are counted."""
    title = clipped(alike[0].title, length)
    if not (jobs := list(dict.fromkeys(each.job for each in alike if each.job))):
        return full_stop(title)
    names = listed(jobs)
    if len(names) > JOB_LETTERS:
        names = f"{len(jobs):,} jobs" if jobs[1:] else clipped(names, JOB_LETTERS)
    overall = "" if all(each.job for each in alike) else "overall, and "
    return f"{title} ({overall}in {names})."


def _key(finding: Finding, seen: Counter[object]) -> str:
    parts: tuple[object, ...] = finding.level, finding.probe, finding.job
    if finding.theme:
        parts += tuple(finding.theme.key)
    elif finding.probe != CAUSES:
        parts += finding.attribute, finding.group, finding.pattern
        seen[parts] += 1
        parts += (seen[parts],)
    return f"{finding.probe}-{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:10]}"


def _merged(results: Results, key: str, number: int, places: Sequence[int]) -> MergedFinding:
    members = [results.findings[place - 1] for place in places]
    lead = members[0]
    title, text, table = lead.title, lead.text, None
    if lead.probe == CAUSES:
        title, text = traced_title(results, lead.job), TRACED
        table = traced_table(results, lead.job)
    elif lead.theme and len(members) > 1:
        groups = list(dict.fromkeys(whose(results, member) for member in members))
        many = f"applicants in {NUMBERS.get(len(groups), len(groups))} groups"
        title = naming(lead.theme.title, listed(groups) if len(groups) <= MOST_NAMED else many)
        text, table = lead.theme.text, group_table(results, members)
    return MergedFinding(
        key=key,
        number=number,
        members=members,
        places=places,
        job=telling_job(results, lead.job),
        title=title,
        text=text,
        table=table,
    )
