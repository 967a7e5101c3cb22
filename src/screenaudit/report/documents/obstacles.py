"""What stands between an audit and an attestation. An audit earns one if nothing does."""

from dataclasses import dataclass
from typing import Literal

from screenaudit.estimators.verdicts import overall_verdict
from screenaudit.report.parts.blocks import Table
from screenaudit.report.parts.select import (
    audited,
    audited_findings,
    judged_tests,
    telling_job,
)
from screenaudit.report.parts.tables import measure_table
from screenaudit.report.parts.words import with_job
from screenaudit.report.sections.closing import place_heading
from screenaudit.results.model import Results
from screenaudit.results.numbers import count

MOST_UNSETTLED = 40
RUN_AGAIN = "Run the audit again, into the same folder, to rewrite results.json."


@dataclass(frozen=True, slots=True)
class Obstacle:
    kind: Literal["flagged", "unsettled", "scope", "evidence"]
    title: str
    text: str
    remedy: str | None = None


def obstacles(results: Results) -> list[Obstacle]:
    return [*_of_verdict(results), *_of_scope(results), *_of_evidence(results)]


def unsettled_table(results: Results) -> Table:
    """The tests that are flagged, and then those that a clear verdict still waits for."""
    flagged = audited(results, role=("decides", "flags"), verdict="flagged")
    due = flagged + audited(results, role=("decides", "gates"), verdict="inconclusive")
    more = len(due) - MOST_UNSETTLED
    return measure_table(
        "The tests that are not clear",
        due[:MOST_UNSETTLED],
        heading=lambda measure: place_heading(results, measure),
        note=f"Another {count(more)} are in measures.csv." if more > 0 else "",
    )


def _of_verdict(results: Results) -> list[Obstacle]:
    if results.verdict == "clear":
        return []
    found = [
        Obstacle(
            "flagged" if finding.level == "flagged" else "unsettled",
            with_job(finding.title, telling_job(results, finding.job)),
            finding.text,
            finding.advice,
        )
        for finding in audited_findings(results)
        # A flag beside the verdict, such as list order in recorded rankings, decides nothing.
        if finding.level == "blocker" or finding.level == results.verdict
    ]
    kind: Literal["flagged", "unsettled"] = (
        "flagged" if results.verdict == "flagged" else "unsettled"
    )
    if not any(obstacle.kind == kind for obstacle in found):
        text = "Every test that decides it must be clear, and there must be at least one."
        found.insert(0, Obstacle(kind, f"The audit is {results.verdict}", text))
    return found


def _of_scope(results: Results) -> list[Obstacle]:
    if results.scope == "full" and not results.left_out:
        return []
    remedy = (
        "Audit again, with a file that gives sex, race and enough outcomes."
        if results.recorded
        else "Audit with the default probes, attributes, proxies, seed and size, with limits no "
        "looser than the defaults. A quick look, a round of uploads and an LLM’s voice all limit "
        "the scope."
    )
    return [Obstacle("scope", "The scope is limited", " ".join(results.left_out), remedy)]


def _of_evidence(results: Results) -> list[Obstacle]:
    found = []
    if results.evidence_sha256 is None:
        text = "An attestation names the hash of its evidence, and these results give none."
        found.append(Obstacle("evidence", "The results have no evidence hash", text, RUN_AGAIN))
    tests = judged_tests(results)
    # A finding can withhold a screener's clear verdict. That of records rests on its tests alone.
    findings = [] if results.recorded else audited_findings(results)
    if results.verdict == "clear" and (follows := overall_verdict(tests, findings)) != "clear":
        title = "The verdict does not follow from the tests"
        text = f"results.json says clear, but its own tests make the audit {follows}."
        found.append(Obstacle("evidence", title, text, RUN_AGAIN))
    return found
