"""Which stored trials lie behind each finding."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from screenaudit.audit.measuring import measure_job
from screenaudit.evidence.store import Store
from screenaudit.probes.core.answers import LAST_TURN, Answers, Observed
from screenaudit.probes.core.cues.gaps import PART
from screenaudit.probes.core.probe import MatchedSets
from screenaudit.probes.core.trials import PICKS, Observation
from screenaudit.probes.registry import every_probe
from screenaudit.report.parts.select import audited, job_title
from screenaudit.results.model import Finding, Results
from screenaudit.service.views import MatchedSet, Version
from screenaudit.service.work import matched
from screenaudit.stored.opening import Audit, ScreenerAudit


class _Part(NamedTuple):
    job: str
    probe: str
    name: str
    observed: Observed
    answers: Answers
    store: Store

    @property
    def shown(self) -> MatchedSets:
        return every_probe()[self.probe].matched


def write_matched(audit: Audit, folder: Path) -> None:
    parts = list(_parts(audit)) if isinstance(audit, ScreenerAudit) else []
    behind = [_behind(finding, parts) for finding in audit.results.findings]
    wanted = sorted({number for numbers in behind for number in numbers})
    leads = [
        _lead(finding, audit.results, {number: parts[number] for number in numbers})
        for finding, numbers in zip(audit.results.findings, behind, strict=True)
    ]
    matched.write(folder, behind, leads, {n: _sets(audit.results, parts[n]) for n in wanted})


def _parts(audit: ScreenerAudit) -> Iterator[_Part]:
    spec = audit.plan.spec
    for job in audit.plan.jobs:
        measured = measure_job(audit.store, job.name, spec, spec.screener, audit.caller.outcomes)
        for probe, observed in measured.observed.items():
            if every_probe()[probe].matched.real_people:  # A regulator may read these sets.
                continue
            title, sets = every_probe()[probe].matched.title, defaultdict(list)
            for name, answers in observed.answers.items():
                sets[title(name, answers.facts)].append((name, answers))
            for (name, answers), *others in sets.values():
                more = (seen for _, other in others for seen in other.observations)
                people = max(each.people for _, each in [(name, answers), *others])
                joined = replace(
                    answers, observations=[*answers.observations, *more], people=people
                )
                yield _Part(job.name, probe, name, observed, joined, audit.store)


def _behind(finding: Finding, parts: list[_Part]) -> list[int]:
    """A comparison that names no group, as of impact or position, is about them all."""
    return [
        number
        for number, part in enumerate(parts)
        if PICKS not in part.answers.facts or finding.group is None
        if part.probe == finding.probe and finding.job in (None, part.job)
        if finding.attribute is None
        or part.answers.facts.get("attribute") in (None, finding.attribute)
        if finding.group is None or not _groups(part.answers).isdisjoint((None, finding.group))
    ]


def _lead(finding: Finding, results: Results, parts: dict[int, _Part]) -> matched.Lead | None:
    """The median gap among those that lean the way of the mean, in the pair that shows most."""
    measures = [m for m in audited(results, probe=finding.probe) if finding.job in (None, m.job)]
    blamed = [
        (number, pair)
        for number, part in parts.items()
        if (pair := part.shown.blamed_pair(finding, measures, part.answers.facts))
    ]
    usual = [
        (number, pair) for number, part in parts.items() for pair in _usual_pairs(finding, part)
    ]
    for candidates in (blamed, usual):
        gaps = {
            (number, pair): gap
            for number, pair in candidates
            if set(pair) <= (values := parts[number].answers.values).keys()
            if np.nansum(gap := values[pair[1]] - values[pair[0]])
        }
        if not gaps:
            continue
        first = min(number for number, _ in gaps)  # A probe plans its main comparison first.
        own = [key for key in gaps if key[0] == first]
        chosen = max(own, key=lambda key: abs(np.nanmean(gaps[key])))
        leaning = np.flatnonzero(gaps[chosen] * np.nansum(gaps[chosen]) > 0)
        person = leaning[np.argsort(gaps[chosen][leaning], kind="stable")[leaning.size // 2]]
        drawn = sorted({seen.person for seen in parts[first].answers.observations})
        return matched.Lead(first, drawn.index(person), *chosen[1])
    return None


def _usual_pairs(finding: Finding, part: _Part) -> Sequence[tuple[str, str]]:
    if part.shown.telling_pairs or part.shown.whole_lists:
        return part.shown.telling_pairs.get(finding.pattern or "", ())
    variants = list(dict.fromkeys(seen.variant for seen in part.answers.observations))
    return [(variants[0], variants[1])] if len(variants) == 2 else []


def _groups(answers: Answers) -> set[str | None]:
    """Its own, and those within it, such as each religion."""
    within = {facts[PART] for facts in answers.person_facts.values() if PART in facts}
    return {answers.facts.get("group"), *within}


def _sets(results: Results, part: _Part) -> Iterator[MatchedSet]:
    ordered = sorted(part.answers.observations, key=lambda seen: seen.person)
    requests = part.store.requests(list(map(_last_request, ordered)))
    part = part._replace(observed=replace(part.observed, request=requests.__getitem__))
    for person, versions in groupby(ordered, lambda seen: seen.person):
        in_order = sorted(versions, key=lambda seen: seen.variant in part.shown.last)
        yield MatchedSet(
            job=job_title(results, part.job),
            comparison=part.shown.title(part.name, part.answers.facts),
            person=person + 1,
            versions=[_version(part, seen) for seen in in_order],
        )


def _version(part: _Part, seen: Observation) -> Version:
    observed, outcome = part.observed, seen.outcome
    label = part.shown.label(seen.variant, part.answers.facts, observed.options)
    if part.shown.whole_lists:
        return _whole_list(observed, seen, label)
    if outcome.status == "scored" and (
        observed.kind == "ranker" or outcome.scores[seen.target] is not None
    ):
        return Version(variant=seen.variant, **dict(observed.shown(label, seen)))
    resumes = observed.request(_last_request(seen)).resumes
    text = "\n\n".join(resumes) if observed.kind == "interviewer" else resumes[seen.target]
    return Version(variant=seen.variant, label=label, text=text, result=_missing(seen))


def _last_request(seen: Observation) -> str:
    return str((seen.facts or {}).get(LAST_TURN, seen.request_key))


def _whole_list(observed: Observed, seen: Observation, label: str) -> Version:
    request = observed.request(seen.request_key)
    text = "\n\n".join(
        f"Slot {slot}, labeled {tag}\n{resume}"
        for slot, (tag, resume) in enumerate(zip(request.labels, request.resumes, strict=True), 1)
    )
    places = ", ".join("left out" if rank is None else f"{rank:g}" for rank in seen.outcome.ranks)
    result = f"Places, slot by slot: {places}" if places else _missing(seen)
    return Version(variant=seen.variant, label=label, text=text, result=result)


def _missing(seen: Observation) -> str:
    status = seen.outcome.status
    return "No usable reply" + ("" if status == "scored" else f" ({status})")
