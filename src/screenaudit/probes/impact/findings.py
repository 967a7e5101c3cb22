"""Adverse impact on ordinary resumes, with what the paths say of its cause."""

from screenaudit.groups import AGE, SEX_AND_RACE
from screenaudit.probes.core.probe import Judged
from screenaudit.results.findings import NAMED_AT_MOST, about
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding
from screenaudit.results.numbers import RATIO, interval_text, ratio_text
from screenaudit.results.wording import listed, people


def adverse_impact(judged: Judged) -> list[Finding]:
    flagged = [m for m in judged.own if m.verdict == "flagged"]
    if not flagged:
        return []
    # Whole sexes and races say it more simply than their intersections.
    flagged = [m for m in flagged if m.attribute != SEX_AND_RACE.key] or flagged
    flagged.sort(key=lambda measure: measure.value or 0)
    ratios = (
        f"{ratio_text(m.value or 0, m)} for {people(m.group)} against {people(m.reference)} "
        f"(95% interval {interval_text(m, RATIO)})"
        for m in flagged
    )
    tests = [
        m for m in judged.every if m.probe == "paths" and kind_of(m).is_proxy_effect and m.verdict
    ]
    compared = {group for m in flagged for group in (m.group, m.reference)}
    # A flag on another group explains nothing here, so long as these were tested themselves.
    if compared <= {group for m in tests for group in (m.group, m.reference)}:
        tests = [m for m in tests if m.group in compared or m.attribute == AGE.key]
    proxies = {measure.verdict for measure in tests}
    title = "adverse impact on ordinary resumes"
    if proxies == {"clear"}:
        title = "adverse impact through qualifications"
        advice = (
            "The employer must be able to justify the qualifications that the screener rewards, "
            "and should look for an equally valid alternative with less impact."
        )
    elif "flagged" in proxies:
        advice = (
            "Remove the flagged causes first. The employer must be able to justify any impact "
            "that remains."
        )
    else:
        advice = (
            "Find out whether qualifications or proxies cause it: this audit does not settle that."
        )
    text = (
        "With each group’s own mix of ages, qualifications, names and addresses, the impact ratio "
        f"is {listed(ratios, NAMED_AT_MOST)}."
    )
    return [about(flagged[0], "note", title, text, advice)]
