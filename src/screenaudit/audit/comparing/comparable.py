"""What keeps two audits from being compared, and what a reader should bear in mind if they are."""

from collections.abc import Iterator

from screenaudit.audit.comparing.contenders import Contender
from screenaudit.audit.spec import Spec
from screenaudit.results.recorded import Recorded
from screenaudit.results.wording import listed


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
    if set(first.proxies) != set(second.proxies):
        yield "They count different features as proxies, so their paths mean different things."


def _outcome_obstacles(first: Recorded, second: Recorded) -> Iterator[str]:
    if "rank" in (first.outcome, second.outcome):
        yield "Applicants in a ranking compete, which a comparison of counts cannot allow for."
    elif (first.outcome, first.rate_name) != (second.outcome, second.rate_name):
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
    if one.description != other.description:
        return f"{one.title}: the job descriptions differ."
    return None


def cautions(first: Contender, second: Contender) -> Iterator[str]:
    if first.entrant.evidence_sha256 == second.entrant.evidence_sha256:
        yield "They hold the same evidence, so they are one audit."
    if first.results.limits != second.results.limits:
        yield "Their limits differ, so compare their figures and not their verdicts."
    if limited := [one.label for one in (first, second) if one.entrant.scope == "limited"]:
        yield f"The scope of {listed(limited)} is limited, so a verdict covers less."
    if first.spec is None:
        yield (
            "These are recorded decisions about real applicants, taken to be different people. A "
            "difference may come from who applied, or for which jobs, and not from the screener."
        )
