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


def law_section(engagement: Engagement) -> Section:
    book = lawbook()
    parts = [(facts_of(part), covered(part).places) for part in engagement.parts]
    laws = []
    for law in book.laws:
        # A test for a job in Texas is no evidence under the law of Illinois.
        under = {n: facts for n, (facts, places) in enumerate(parts, 1) if law.place in places}
        if under:
            laws.append((law, [(duty, _answer(duty, under)) for duty in law.duties]))
    stale = (engagement.date - book.as_of).days > STALE_AFTER
    context = {"book": book, "laws": laws, "stale": stale, "why": WHY}
    return Section("law", "What the audits show, law by law", context=context, in_appendix=True)


def _answer(duty: Duty, parts: Mapping[int, Facts]) -> Answer:
    """Every part speaks, so that strong evidence in one cannot hide a flag in another."""
    saying: dict[Answer, list[int]] = {}
    for number, facts in parts.items():
        saying.setdefault(facts.answer(duty), []).append(number)
    text = " ".join(f"{sentence(named(numbers))}: {each.text}" for each, numbers in saying.items())
    weights = {each.evidence for each in saying}
    return Answer(evidence=weights.pop() if len(weights) == 1 else "partly", text=text)
