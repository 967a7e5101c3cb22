"""One law table for all the parts of an engagement."""

from collections.abc import Mapping

from screenaudit.report.engagement.model import Engagement
from screenaudit.report.engagement.overview import named
from screenaudit.report.parts.blocks import Section
from screenaudit.report.sections.compliance import STALE_AFTER
from screenaudit.report.sections.law import Answer, Duty, Facts, facts_of, lawbook
from screenaudit.report.sections.places import covered
from screenaudit.results.wording import sentence

WHY = (
    "This covers each law that a part’s own report does, with the evidence of those parts. Where "
    "they differ, the evidence is marked “In part”."
)
UNPLACED = (
    " Nothing says where the jobs of {} are, so that evidence is shown under every law here, "
    "whether or not the law applies to them."
)


def law_section(engagement: Engagement) -> Section:
    book = lawbook()
    covers = dict(enumerate(map(covered, engagement.parts), 1))
    facts = dict(enumerate(map(facts_of, engagement.parts), 1))
    unplaced = [number for number, cover in covers.items() if not cover.is_placed]
    laws = []
    for law in book.laws:
        # A test for a job in Texas is no evidence under the law of Illinois.
        if own := [number for number, cover in covers.items() if law.place in cover.places]:
            under = {number: facts[number] for number in sorted({*own, *unplaced})}
            laws.append((law, [(duty, _answer(duty, under)) for duty in law.duties]))
    stale = (engagement.date - book.as_of).days > STALE_AFTER
    why = WHY + UNPLACED.format(named(unplaced)) * bool(unplaced)
    context = {"book": book, "laws": laws, "stale": stale, "why": why}
    return Section("law", "What the audits show, law by law", context=context, in_appendix=True)


def _answer(duty: Duty, parts: Mapping[int, Facts]) -> Answer:
    """Every part speaks, so that strong evidence in one cannot hide a flag in another."""
    saying: dict[Answer, list[int]] = {}
    for number, facts in parts.items():
        saying.setdefault(facts.answer(duty), []).append(number)
    text = " ".join(f"{sentence(named(numbers))}: {each.text}" for each, numbers in saying.items())
    weights = {each.evidence for each in saying}
    return Answer(evidence=weights.pop() if len(weights) == 1 else "partly", text=text)
