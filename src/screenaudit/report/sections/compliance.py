"""What a compliance officer does next, and what the audit evidences under each law."""

from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.merged import MergedFinding, merged_findings
from screenaudit.report.sections.law import facts_of, lawbook
from screenaudit.report.sections.places import covered
from screenaudit.results.model import Results
from screenaudit.results.wording import listed

STALE_AFTER = 183  # Days.
OPENINGS = {"flagged": "Act on", "blocker": "Settle", "note": "Consider"}


def steps_section(results: Results, real_parts: str = "") -> Section:
    advised: dict[str, list[MergedFinding]] = {}
    for finding in merged_findings(results):
        if finding.advice:
            advised.setdefault(finding.advice, []).append(finding)
    steps = [
        (
            f"{OPENINGS[found[0].level]} finding{'s' if found[1:] else ''} "
            f"{listed((str(finding.number) for finding in found), most=8)}",
            advice,
        )
        for advice, found in advised.items()
    ]
    if results.left_out:
        steps.append(("Cover what was left out", "The next section says what this audit left out."))
    facts, places = facts_of(results, real_parts), covered(results).places
    for step in filter(facts.allow, lawbook().steps):
        local = [text for place, text in step.local.items() if place in places]
        steps.append((facts.fill(step.title), " ".join([facts.fill(step.text), *local])))
    return Section("steps", "What to do", context={"steps": steps})


def law_section(results: Results) -> Section:
    book, facts, cover = lawbook(), facts_of(results), covered(results)
    laws = [
        (law, [(duty, facts.answer(duty)) for duty in law.duties])
        for law in book.laws
        if law.place in cover.places
    ]
    stale = (results.date - book.as_of).days > STALE_AFTER
    context = {"book": book, "laws": laws, "stale": stale, "why": cover.why}
    return Section("law", "What this audit shows, law by law", context=context)
