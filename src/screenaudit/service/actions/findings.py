"""Reading a finished audit. Its owner and any regulator that it is shared with see the same."""

from functools import lru_cache
from pathlib import Path

from screenaudit.probes.registry import PROBES
from screenaudit.results.files import RESULTS_FILE, read_results
from screenaudit.results.model import Measure, Results
from screenaudit.service.actions import jobs
from screenaudit.service.actions.access import log, log_for_owner, visible_audit
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, Paging
from screenaudit.service.refusals import Conflict, NotFound
from screenaudit.service.views import Download, MatchedSet, NumberedFinding, Page
from screenaudit.service.work import matched
from screenaudit.service.work import while_waiting as quick

LOST = "The audit’s files are missing from the server. Ask its operator to restore them."


def get_results(actor: Actor, audit_id: str) -> Results:
    return results_in(_folder(actor, audit_id, "results"))


def list_findings(
    actor: Actor, audit_id: str, paging: Paging = FIRST_PAGE
) -> Page[NumberedFinding]:
    """The most important first, numbered from 1."""
    found = results_in(_folder(actor, audit_id, "findings")).findings
    numbered = [NumberedFinding(number=n, **dict(each)) for n, each in enumerate(found, 1)]
    return Page(items=numbered[paging.span], total=len(found), **dict(paging))


def list_measures(actor: Actor, audit_id: str, paging: Paging = FIRST_PAGE) -> Page[Measure]:
    found = results_in(_folder(actor, audit_id, "measures")).measures
    return Page(items=found[paging.span], total=len(found), **dict(paging))


def list_matched(
    actor: Actor, audit_id: str, number: int, paging: Paging = FIRST_PAGE
) -> Page[MatchedSet]:
    """The resumes behind a finding, a typical gap first. An audit of records has none."""
    folder = _folder(actor, audit_id, "matched resumes")
    if not 1 <= number <= (count := len(found := results_in(folder).findings)):
        raise NotFound(f"There is no such finding. The audit has {count}, numbered from 1.")
    probe = PROBES.get(found[number - 1].probe)
    if probe and probe.matched.real_people:  # Release 0.1.0 wrote those sets too.
        return Page(items=[], total=0, **dict(paging))
    return matched.read(folder, number, paging)


def download(actor: Actor, audit_id: str, name: str) -> Download:
    """One of `Audit.files`. A vendor's or a regulator's report is made when first asked for."""
    service = actor.service
    with service.database.session() as session:
        audit = visible_audit(session, actor, audit_id)
        file = jobs.download(service.settings, audit, name)
        log(session, actor, "downloaded", audit.id, name)
        log_for_owner(session, actor, "downloaded", audit, name)
    if not file.path.exists() and (file.path.parent / RESULTS_FILE).exists():
        service.workers.ask(quick.make_document, file.path)
    if not file.path.exists():
        raise Conflict(LOST)
    return file


@lru_cache(maxsize=16)  # A finished audit never changes.
def results_in(folder: Path) -> Results:
    if not (folder / RESULTS_FILE).exists():
        raise Conflict(LOST)
    return read_results(folder)


def _folder(actor: Actor, audit_id: str, what: str) -> Path:
    with actor.service.database.session() as session:
        audit = visible_audit(session, actor, audit_id)
        jobs.require_done(audit)
        log_for_owner(session, actor, "read", audit, what)
    return actor.service.settings.job_folder(audit.id)
