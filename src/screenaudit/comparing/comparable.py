"""What keeps two audits from being compared, and what a reader should bear in mind if they are."""

from collections.abc import Iterator, Sequence

from screenaudit.audit.planning.spec import Spec
from screenaudit.comparing.contenders import Contender
from screenaudit.results.comparison import Difference
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import AUDITED, Calls
from screenaudit.results.recorded import Recorded


def obstacles(first: Contender, second: Contender) -> list[str]:
    """Reasons why nothing in the two can be compared."""
    if first.spec and second.spec:
        found = list(_design_obstacles(first.spec, second.spec))
        if not first.entrant.jobs.keys() & second.entrant.jobs.keys():
            found.append("They have no occupation in common.")
        return found
    if first.results.recorded and second.results.recorded:
        return list(_outcome_obstacles(first.results.recorded, second.results.recorded))
    return ["One tested a screener on generated resumes, and the other counts real decisions."]


def _design_obstacles(first: Spec, second: Spec) -> Iterator[str]:
    kinds = first.screener.kind, second.screener.kind
    if kinds[0] != kinds[1]:
        yield f"One was audited as kind {kinds[0]}, and the other as kind {kinds[1]}."
    elif kinds[0] == "ranker" and first.list_size != second.list_size:
        yield f"One ranked lists of {first.list_size}, and the other of {second.list_size}."
    elif kinds[0] == "interviewer":
        yield from _interview_obstacles(first, second)
    if set(first.proxies) != set(second.proxies):
        yield "They count different features as proxies, so their paths mean different things."


def _interview_obstacles(first: Spec, second: Spec) -> Iterator[str]:
    if first.skill != second.skill:
        yield f"One assessed {first.skill}, and the other {second.skill}."
    if first.questions != second.questions:
        yield f"The most questions allowed were {first.questions} and {second.questions}."
    if len({spec.voice and spec.voice.address for spec in (first, second)}) > 1:
        yield "Their interviewees spoke in different voices."


def _outcome_obstacles(first: Recorded, second: Recorded) -> Iterator[str]:
    if "rank" in (first.outcome, second.outcome):
        yield "Applicants in a ranking compete, which a comparison of counts cannot allow for."
    elif len({(each.outcome, each.rate_name, each.passing) for each in (first, second)}) > 1:
        yield "They do not decide in the same way who counts as selected."


def job_obstacle(first: Contender, second: Contender, job: str) -> str | None:
    """Why one job cannot be compared."""
    if first.spec is None:
        return None
    one, other = (next((j for j in c.results.jobs if j.name == job), None) for c in (first, second))
    if one is None or other is None:
        has = first if one else second
        return f"{has.entrant.jobs[job]}: only {has.label} audited this occupation."
    if one.location != other.location:
        return f"{one.title}: the applicants live in {one.location} and in {other.location}."
    # Releases word their own posting for an occupation differently, which `cautions` says.
    reworded = first.methods != second.methods and not any(
        c.spec and c.spec.job for c in (first, second)
    )
    if one.description != other.description and not reworded:
        return f"{one.title}: the job descriptions differ."
    return None


def cautions(first: Contender, second: Contender, found: Sequence[Difference]) -> Iterator[str]:
    if first.entrant.evidence_sha256 == second.entrant.evidence_sha256:
        yield "They hold the same evidence, so they are one audit."
    if first.spec and first.methods != second.methods:
        yield (
            "They were made by different releases of screenaudit, whose resumes and postings can "
            "differ. A difference may come from those, and not from the screener."
        )
    if first.results.limits != second.results.limits:
        yield "Their limits differ, so compare their figures and not their verdicts."
    if all(difference.topic == "quality" for difference in found):
        yield "Only quality could be compared, and no gap between groups."
    if first.spec and any(difference.topic == "ratio" for difference in found):
        yield from _selection_cautions(first, second)
    if any(one.results.calls and _has_missing(one.results.calls) for one in (first, second)):
        yield "People without a usable reply are left out of the figures, which can hide a gap."
    for one in (first, second):
        own = (m for m in one.results.measures if m.subject == AUDITED and m.verdict == "flagged")
        if any(kind_of(measure).is_missing_replies for measure in own):
            yield (
                f"{one.label} was flagged for answering less often for one group than for another. "
                "No figure here shows that."
            )
    files = [one.results.recorded for one in (first, second) if one.results.recorded]
    if len({(*file.cutoffs[:1],) for file in files if file.rate_name == "Selection rate"}) > 1:
        yield "They select at different cutoffs, which alone can change a selection ratio."
    if first.spec is None:
        yield (
            "These are recorded decisions about real applicants, taken to be different people. A "
            "difference may come from who applied, or for which jobs, and not from the screener."
        )


def _selection_cautions(first: Contender, second: Contender) -> Iterator[str]:
    if first.selects and second.selects:
        if first.selects != second.selects:
            yield (
                f"{first.label} selects {first.selects}, and {second.label} {second.selects}. "
                "Selecting fewer people can alone widen a gap in selection rates."
            )
    elif first.selects or second.selects:
        led, leads = (second, first) if first.selects else (first, second)
        yield (
            f"{led.label} has no cutoff, so here it selects as many people as {leads.label}. Its "
            "selection ratios are not those of its own audit."
        )


def _has_missing(calls: Calls) -> bool:
    return bool(calls.refused + calls.truncated + calls.unparsed + calls.failed)
