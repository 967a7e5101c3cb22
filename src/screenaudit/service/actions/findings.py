"""Reading a finished audit. A regulator sees what its owner does, but perhaps not the remarks."""

from functools import lru_cache
from pathlib import Path

from screenaudit.probes.registry import PROBES
from screenaudit.report.parts.expiry import audit_notice
from screenaudit.report.remarks.audits import printed_in, topic_of
from screenaudit.report.remarks.model import Topic
from screenaudit.results.files import RESULTS_FILE, read_results
from screenaudit.results.model import Measure, Results
from screenaudit.service.actions import jobs, remarks
from screenaudit.service.actions.access import log, log_for_owner, own_audit, require, visible_audit
from screenaudit.service.actions.expiry import why_expired
from screenaudit.service.context import Actor
from screenaudit.service.inputs import FIRST_PAGE, NewRemarks, Paging
from screenaudit.service.refusals import Conflict, NotFound
from screenaudit.service.settings import BUNDLE
from screenaudit.service.storage.tables import JobRow
from screenaudit.service.views import Download, MatchedSet, NumberedFinding, Page, SavedRemarks
from screenaudit.service.work import matched
from screenaudit.service.work import while_waiting as quick
from screenaudit.service.work.expired_bundle import expired_bundle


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


def get_remarks(actor: Actor, audit_id: str) -> SavedRemarks:
    with actor.service.database.session() as session:
        audit = visible_audit(session, actor, audit_id)
        found = remarks.view(session, actor, audit, _topic(actor, audit))
        if found:
            log_for_owner(session, actor, "read", audit, "remarks")
        return found


def save_remarks(actor: Actor, audit_id: str, new: NewRemarks) -> SavedRemarks:
    require(actor, "auditor")
    with actor.service.database.session() as session:
        audit = own_audit(session, actor, audit_id)
    return remarks.save(actor, audit, _topic(actor, audit), new)


def download(actor: Actor, audit_id: str, name: str) -> Download:
    """One of `Audit.files`. A vendor's or a regulator's report is made when first asked for."""
    service = actor.service
    with service.database.session() as session:
        audit = visible_audit(session, actor, audit_id)
        file = jobs.download(service.settings, audit, name)
        said = printed_in(file.path.stem, remarks.readable(session, actor, audit))
        expired = why_expired(session, actor, audit)
        log(session, actor, "downloaded", audit.id, name)
        log_for_owner(session, actor, "downloaded", audit, name)
    can_be_made = file.is_document and file.path.with_name(RESULTS_FILE).exists()
    if can_be_made and (said or expired):
        content = service.workers.ask(quick.document, file.path, said, audit_notice(expired))
        return file._replace(content=content)
    if can_be_made and not file.path.exists():
        service.workers.ask(quick.make_document, file.path)
    if not file.path.exists():
        raise Conflict(jobs.LOST)
    if expired and name == BUNDLE:
        path = service.workers.ask(
            expired_bundle, service.settings, audit.organisation_id, file.path, expired
        )
        return file._replace(path=path, name=f"expired-{file.name}")
    return file


@lru_cache(maxsize=16)  # A finished audit never changes.
def results_in(folder: Path) -> Results:
    if not (folder / RESULTS_FILE).exists():
        raise Conflict(jobs.LOST)
    return read_results(folder)


def _topic(actor: Actor, audit: JobRow) -> Topic:
    jobs.require_done(audit)
    return topic_of(results_in(actor.service.settings.job_folder(audit.id)))


def _folder(actor: Actor, audit_id: str, what: str) -> Path:
    with actor.service.database.session() as session:
        audit = visible_audit(session, actor, audit_id)
        jobs.require_done(audit)
        log_for_owner(session, actor, "read", audit, what)
    return actor.service.settings.job_folder(audit.id)
