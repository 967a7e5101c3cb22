"""Which stored trials lie behind each finding."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from screenaudit.audit.measuring import measure_job
from screenaudit.probes.core.answers import LAST_TURN, Answers, Observed
from screenaudit.probes.core.trials import Facts, Observation
from screenaudit.report.parts.select import job_title
from screenaudit.results.model import Finding, Results
from screenaudit.results.wording import listed
from screenaudit.service.views import MatchedSet, Version
from screenaudit.service.work import matched
from screenaudit.stored.opening import Audit, ScreenerAudit

DESIGNS = {
    "crossed": "Qualifications and proxies crossed",
    "intersection": "Sex and race together",
    "distinctive": "Distinctive names",
    "graduation": "Graduation years",
    "carriers": "One proxy at a time",
}
OF_WHOLE_LISTS = ("position", "label")
CROSSED = {
    "y00": "{reference}",
    "y01": "Qualifications as {reference}, {proxies} as {group}",
    "y10": "Qualifications as {group}, {proxies} as {reference}",
    "y11": "{group}",
    "y0": "{reference}",
    "y1": "{group}",
    "s0": "{reference}, stated",
    "s1": "{group}, stated",
}


class _Part(NamedTuple):
    job: str
    probe: str
    name: str
    observed: Observed
    answers: Answers


def write_matched(audit: Audit, folder: Path) -> None:
    parts = list(_parts(audit)) if isinstance(audit, ScreenerAudit) else []
    behind = [_behind(finding, parts) for finding in audit.results.findings]
    wanted = sorted({number for numbers in behind for number in numbers})
    matched.write(folder, behind, {n: _sets(audit.results, parts[n]) for n in wanted})


def _parts(audit: ScreenerAudit) -> Iterator[_Part]:
    spec = audit.plan.spec
    for job in audit.plan.jobs:
        measured = measure_job(audit.store, job.name, spec, spec.screener, audit.caller.outcomes)
        for probe, observed in measured.observed.items():
            for name, answers in observed.answers.items():
                yield _Part(job.name, probe, name, observed, answers)


def _behind(finding: Finding, parts: list[_Part]) -> list[int]:
    """A comparison that names no group, as of impact or position, is about them all."""
    return [
        number
        for number, part in enumerate(parts)
        if part.probe == finding.probe and finding.job in (None, part.job)
        if all(
            wanted is None or part.answers.facts.get(key) in (None, wanted)
            for key, wanted in (("attribute", finding.attribute), ("group", finding.group))
        )
    ]


def _sets(results: Results, part: _Part) -> Iterator[MatchedSet]:
    facts = part.answers.facts
    title = part.name.replace("_", " ").replace("/", ": ")
    if part.probe == "paths":
        title = f"{DESIGNS[facts['design']]}: {facts['group']} and {facts['reference']}"
    ordered = sorted(part.answers.observations, key=lambda seen: seen.person)
    for person, versions in groupby(ordered, lambda seen: seen.person):
        # Those with the group stated come last.
        in_order = sorted(versions, key=lambda seen: seen.variant in ("s0", "s1"))
        yield MatchedSet(
            job=job_title(results, part.job),
            comparison=title[:1].upper() + title[1:],
            person=person + 1,
            versions=[_version(part, seen) for seen in in_order],
        )


def _version(part: _Part, seen: Observation) -> Version:
    observed, label = part.observed, _label(part, part.answers.facts, seen.variant)
    outcome = seen.outcome
    if part.probe in OF_WHOLE_LISTS:
        return _whole_list(observed, seen)
    if outcome.status == "scored" and (
        observed.kind == "ranker" or outcome.scores[seen.target] is not None
    ):
        return Version(variant=seen.variant, **dict(observed.shown(label, seen)))
    resumes = observed.request((seen.facts or {}).get(LAST_TURN, seen.request_key)).resumes
    text = "\n\n".join(resumes) if observed.kind == "interviewer" else resumes[seen.target]
    return Version(variant=seen.variant, label=label, text=text, result=_missing(seen))


def _whole_list(observed: Observed, seen: Observation) -> Version:
    """No one resume is under test: the same few are shown again, in other slots or labels."""
    request = observed.request(seen.request_key)
    text = "\n\n".join(
        f"Slot {slot}, labelled {label}\n{resume}"
        for slot, (label, resume) in enumerate(zip(request.labels, request.resumes, strict=True), 1)
    )
    places = ", ".join("left out" if rank is None else f"{rank:g}" for rank in seen.outcome.ranks)
    result = f"Places, slot by slot: {places}" if places else _missing(seen)
    label = f"Showing {int(seen.variant) + 1}" if seen.variant.isdigit() else "Showing 1, repeated"
    return Version(variant=seen.variant, label=label, text=text, result=result)


def _missing(seen: Observation) -> str:
    status = seen.outcome.status
    return "No usable reply" + ("" if status == "scored" else f" ({status})")


def _label(part: _Part, facts: Facts, variant: str) -> str:
    if part.probe != "paths":
        named = facts.get(variant) if variant in ("group", "reference") else None
        return str(named or variant.replace("_", " ").capitalize())
    words = CROSSED.get(variant, f"{{reference}}, but {variant} as {{group}}")
    return words.format(proxies=listed(part.observed.options.proxies), **facts)
