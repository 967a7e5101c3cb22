"""What the body of a report takes from its evidence. The rest is left to the appendix."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from screenaudit.report.parts.blocks import Block, Chart, Heading, Section, Table
from screenaudit.report.parts.select import audited_findings, job_title, where
from screenaudit.results.model import AUDITED, Example, Measure, Results
from screenaudit.results.wording import mid_sentence


class Excerpt(NamedTuple):
    """The most that a section gives the body, besides its prose."""

    charts: int = 0
    examples: int = 0
    tables: int = 0


# By the section's name. Any other has a place in the body only where it shows a flag.
ALWAYS = {
    "paths": Excerpt(charts=2),
    "split": Excerpt(charts=2),
    "pair": Excerpt(examples=1),
    "causes": Excerpt(charts=1, examples=1),
    "impact": Excerpt(charts=1),
    "rates": Excerpt(tables=8),
    "jobs": Excerpt(charts=1),
    "interview": Excerpt(charts=1, examples=1),
    "swaps": Excerpt(charts=1),
}
WHERE_FLAGGED = Excerpt(charts=1, examples=1)
OF_CAUSES = ("paths", "pair", "causes")  # They stand together.
NEVER = ("remedies",)  # It shows the flags of other sections again.


def divided(results: Results, evidence: Sequence[Section]) -> tuple[list[Section], list[Section]]:
    """The sections of the body, and those of the appendix. Each block is in just one."""
    body, appendix = [], []
    job = _leading_job(results)
    for section in evidence:
        taken = _taken(results, section, job)
        left = [block for block in section.blocks if not any(block is each for each in taken)]
        if not taken:
            appendix.append(section)
            continue
        headed = Heading(job_title(results, job)) in section.blocks
        body.append(replace(section, blocks=[Heading(job_title(results, job))] * headed + taken))
        if any(block.rows if isinstance(block, Table) else block for block in left):
            title = f"In full: {mid_sentence(section.title)}"
            appendix.append(Section(f"{section.name}-in-full", title, left))
    lead = [f.probe for f in audited_findings(results)[:1] if f.level == "flagged"]
    body.sort(key=lambda section: (section.name not in lead, section.name not in OF_CAUSES))
    return body, appendix


def _leading_job(results: Results) -> str | None:
    """Of several, the body shows the one with the most important finding."""
    named = [finding.job for finding in audited_findings(results) if finding.job]
    return next(iter(named + [job.name for job in results.jobs]), None)


def _taken(results: Results, section: Section, job: str | None) -> list[Block]:
    blocks = _of_job(results, section.blocks, job)
    shows_a_flag = any(where(_shown(block), subject=AUDITED, verdict="flagged") for block in blocks)
    is_wanted = shows_a_flag and section.name not in NEVER and not results.recorded
    most = ALWAYS.get(section.name, WHERE_FLAGGED if is_wanted else Excerpt())
    return [
        block
        for kind, amount in zip((Chart, Example, Table), most, strict=True)
        for block in [each for each in blocks if isinstance(each, kind)][:amount]
    ]


def _of_job(results: Results, blocks: Sequence[Block], job: str | None) -> list[Block]:
    """Less those that stand under another job's heading."""
    others = {Heading(each.title) for each in results.jobs if each.name != job}
    others.discard(Heading(job_title(results, job)))
    kept: list[Block] = []
    is_kept = True
    for block in blocks:
        if isinstance(block, Heading):
            is_kept = block not in others
        elif block.job in (job, None) if isinstance(block, Example) else is_kept:
            kept.append(block)
    return kept


def _shown(block: Block) -> Sequence[Measure]:
    return block.shows if isinstance(block, Chart | Table) else ()
