"""What a compliance officer does next, and what the audit evidences under each law."""

from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.select import audited_findings
from screenaudit.report.sections.law import facts_of, lawbook
from screenaudit.results.model import Results
from screenaudit.results.wording import listed

STALE_AFTER = 183  # Days.
OPENINGS = {"flagged": "Act on", "blocker": "Settle", "note": "Consider"}


def steps_section(results: Results) -> Section:
    advised: dict[str, list[int]] = {}
    findings = audited_findings(results)
    for number, finding in enumerate(findings, 1):
        if finding.advice:
            advised.setdefault(finding.advice, []).append(number)
    steps = [
        (
            f"{OPENINGS[findings[numbers[0] - 1].level]} finding{'s' if numbers[1:] else ''} "
            f"{listed(map(str, numbers), most=8)}",
            advice,
        )
        for advice, numbers in advised.items()
    ]
    if results.left_out:
        steps.append(("Cover what was left out", " ".join(results.left_out)))
    facts = facts_of(results)
    steps += [(facts.fill(s.title), s.text) for s in filter(facts.allow, lawbook().steps)]
    return Section("steps", "Next steps", context={"steps": steps})


def law_section(results: Results) -> Section:
    book, facts = lawbook(), facts_of(results)
    laws = [(law, [(duty, facts.answer(duty)) for duty in law.duties]) for law in book.laws]
    title = "What this audit evidences, law by law"
    stale = (results.date - book.as_of).days > STALE_AFTER
    return Section("law", title, context={"book": book, "laws": laws, "stale": stale})
