"""What each kind of job asks of the library."""

import json
import logging
import shutil
from pathlib import Path

from sqlmodel import Session, select

from screenaudit.audit.explain.regression import REGRESSION_FILE
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.upload.exchange import AwaitingScoresError
from screenaudit.comparing.compare import compare_audits
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.evidence.keys import fingerprint
from screenaudit.records.audit import audit_records
from screenaudit.report.comparison import words
from screenaudit.report.comparison.document import write_comparison
from screenaudit.report.documents.checking import reports_in
from screenaudit.report.documents.obstacles import obstacles
from screenaudit.report.documents.pdf import require_pdf_support
from screenaudit.report.engagement.document import write_engagement
from screenaudit.report.engagement.model import read_engagement
from screenaudit.report.page_one.leading import leading_measure
from screenaudit.report.parts.gaps import gap_sentence
from screenaudit.report.parts.select import audited_findings, judged_tests
from screenaudit.report.parts.words import expiry
from screenaudit.report.write import write_reports
from screenaudit.results.files import MEASURES_FILE, RESULTS_FILE
from screenaudit.results.model import Results
from screenaudit.results.presentation import Presentation
from screenaudit.screeners.adapters.files import SHEET
from screenaudit.service.inputs import (
    NewComparison,
    NewEngagement,
    NewVerification,
    RecordsAudit,
    RoundAudit,
    ScreenerAudit,
)
from screenaudit.service.settings import BUNDLE, ROUND_ARCHIVE
from screenaudit.service.storage.keys import own_fingerprint, signing_key
from screenaudit.service.storage.tables import JobRow, OrganisationRow, ScreenerRow, UploadRow
from screenaudit.service.views import Outcome, Overall
from screenaudit.service.work.checking import check
from screenaudit.service.work.explaining import explained, is_explanation
from screenaudit.service.work.lifecycle import Finished, WaitingError, Work
from screenaudit.service.work.matching import write_matched
from screenaudit.service.work.own_resumes import own_resumes
from screenaudit.service.work.planning import planned, planned_round
from screenaudit.service.work.rounds import pack_round
from screenaudit.service.work.spending import (
    LimitReachedError,
    spent_by_audit,
    takes_a_cap,
    within_limit,
)
from screenaudit.service.work.verifying import verify_apart
from screenaudit.stored.opening import open_audit
from screenaudit.stored.packing import write_bundle

FOR_THE_OPERATOR = (
    "The audit stopped on something that only the server’s operator or the screener’s vendor can "
    "put right. Send them the message below, and resume the audit once they have."
)
UNPRICED = (
    "Only some of this audit’s calls have a price, so your organization’s spending limit cannot "
    "hold it. Ask the operator to give the prices of every model in the screener’s settings."
)
warn = logging.getLogger(__name__).warning


def _screener(work: Work) -> Finished:
    work.report("Planning")
    if work.settings.pdf:
        require_pdf_support()  # Before any call is paid for.
    if is_explanation(work.job):
        return _published(work, explained(work))
    with work.database.session() as session:
        screener = session.get_one(ScreenerRow, work.job.screener_id)
        organisation = session.get_one(OrganisationRow, work.job.organisation_id)
        # The spec is read now, and a release may have come while the audit waited.
        session.get_one(JobRow, work.job.id).release = screener.release
    request = ScreenerAudit.model_validate_json(work.job.request)
    resumes = _upload(work, work.job.upload_id) if request.resumes_upload_id else None
    with own_resumes(resumes, work.folder) as keys:
        plan, ahead = planned(
            screener.name, screener.spec_file, request, work.folder, organisation.name, **keys
        )
        if (
            ahead.most_cost
            and organisation.monthly_limit is not None
            and not takes_a_cap(plan.spec)
        ):
            raise ScreenauditError(UNPRICED)
        try:
            with within_limit(work, plan.spec, lambda: spent_by_audit(work)) as spec:
                results = _run(work, spec)
        except LimitReachedError:
            raise
        except ScreenauditError as error:  # It was planned, so nothing in the form is wrong.
            raise ScreenauditError(f"{FOR_THE_OPERATOR}\n\n{error.message}") from None
    return _published(work, results)


def _round(work: Work) -> Finished:
    work.report("Preparing the round")
    with work.database.session() as session:
        organisation = session.get_one(OrganisationRow, work.job.organisation_id)
    request = RoundAudit.model_validate_json(work.job.request)
    spec = planned_round(request, work.folder, organisation.name).spec
    folder, archive = work.settings.round_folder(work.job.id), work.folder / ROUND_ARCHIVE
    try:
        results = _run(work, spec)
    except AwaitingScoresError:
        pack_round(folder, archive)
        raise WaitingError from None
    except InputError as error:
        if not archive.exists():
            raise
        raise WaitingError(error.message.replace(str(folder / SHEET), "the sheet")) from None
    finally:  # It may be an export with real applicants too. The evidence has the scores.
        (folder / SHEET).unlink(missing_ok=True)
    finished = _published(work, results)
    shutil.rmtree(folder)
    archive.unlink()
    return finished


def _run(work: Work, spec: Spec) -> Results:
    return run_audit(
        spec,
        work.folder,
        on_progress=lambda told: work.report(told.job, told.done, told.expected, told.readings),
        database=work.settings.database,
    )


def _records(work: Work) -> Finished:
    if is_explanation(work.job):
        return _published(work, explained(work))
    work.report("Analyzing")
    request = RecordsAudit.model_validate_json(work.job.request)
    export = _upload(work, work.job.upload_id)
    join = _upload(work, work.job.join_upload_id) if request.join_upload_id else None
    return _published(work, audit_records(export, request.options, join=join, out=work.folder))


def _comparison(work: Work) -> Finished:
    work.report("Comparing")
    request = NewComparison.model_validate_json(work.job.request)
    with work.database.session() as session:
        titles = [_title_for(work.job, session, audit_id) for audit_id in request.audit_ids]
    folders = list(map(work.settings.job_folder, request.audit_ids))
    found = compare_audits(folders, releases=request.releases)
    named = [a.model_copy(update={"name": t}) for a, t in zip(found.audits, titles, strict=True)]
    found = found.model_copy(update={"audits": named})
    work.report("Writing the report")
    presentation, pdf = Presentation(paper=request.paper), work.settings.pdf
    written = write_comparison(found, work.folder, presentation, pdf=pdf, sign=None, warn=warn)
    lines = [line for pair in found.pairs for line in words.summary(found, pair)]
    return Finished(json.dumps(lines), tuple(path.name for path in written))


def _engagement(work: Work) -> Finished:
    work.report("Writing the report")
    request = NewEngagement.model_validate_json(work.job.request)
    folders = list(map(work.settings.job_folder, request.audit_ids))
    with work.database.session() as session:
        names = [_title_for(work.job, session, audit_id) for audit_id in request.audit_ids]
    written = write_engagement(
        folders, work.folder, title=work.job.title, names=names, pdf=work.settings.pdf, warn=warn
    )
    overall = read_engagement(work.folder).model_dump_json(include=set(Overall.model_fields))
    return Finished(overall, tuple(path.name for path in written))


def _title_for(job: JobRow, session: Session, audit_id: str) -> str:
    """Two vendors' audits may well have one title."""
    audit = session.get_one(JobRow, audit_id)
    if audit.organisation_id == job.organisation_id:
        return audit.title
    return f"{session.get_one(OrganisationRow, audit.organisation_id).name}: {audit.title}"


def _verification(work: Work) -> Finished:
    request = NewVerification.model_validate_json(work.job.request)
    found = verify_apart(
        _upload(work, work.job.upload_id),
        request,
        work.folder,
        pdf=work.settings.pdf,
        on_tick=lambda: work.report("Verifying"),
    )
    if found.signed_with:
        with work.database.session() as session:
            organisations = session.exec(select(OrganisationRow)).all()
        holders = {own_fingerprint(work.settings, each.id): each.name for each in organisations}
        found = found.model_copy(update={"signer": holders.get(found.signed_with)})
    return Finished(found.model_dump_json())


def _upload(work: Work, upload_id: str | None) -> Path:
    with work.database.session() as session:
        upload = upload_id and session.get(UploadRow, upload_id)
    if not upload:
        raise InputError("Its file was deleted. Upload it again.")
    return work.settings.upload_folder(upload.id) / upload.name


def _published(work: Work, results: Results) -> Finished:
    settings, folder = work.settings, work.folder
    work.report("Writing the report")
    written = [path.name for path in write_reports(results, folder, pdf=settings.pdf, warn=warn)]
    if not obstacles(results):  # So that the bundle's signature covers the attestation.
        write_reports(results, folder, audience="vendor", pdf=settings.pdf, warn=warn)
    work.report("Packing the evidence")
    key = signing_key(settings, work.job.organisation_id)
    with work.database.session() as session:
        owner = session.get_one(OrganisationRow, work.job.organisation_id).name
    signer = f"The server’s operator, for {owner}" if settings.signing_key else owner
    with open_audit(folder) as audit:
        reports = reports_in(folder, results)
        write_bundle(audit, folder / BUNDLE, reports=reports, key=key, signer=signer)
        write_matched(audit, folder)
    suffix = "pdf" if settings.pdf else "html"
    on_demand = ("regulator", "obstacles" if obstacles(results) else "attestation")
    files = (
        *sorted(written, key=lambda name: not name.endswith(".pdf")),
        *(f"{stem}.{suffix}" for stem in on_demand),
        *(BUNDLE, RESULTS_FILE, MEASURES_FILE),
        *[REGRESSION_FILE] * (folder / REGRESSION_FILE).exists(),
    )
    outcome = _outcome(results).model_copy(update={"signed_with": fingerprint(key.public_key())})
    return Finished(outcome.model_dump_json(), files)


def _outcome(results: Results) -> Outcome:
    findings = audited_findings(results)
    leading = leading_measure(judged_tests(results), findings)
    return Outcome(
        **{name: value for name, value in results if name in Outcome.model_fields},
        expires=expiry(results.date),
        flagged=sum(finding.level == "flagged" for finding in findings),
        leading=leading,
        headline=gap_sentence(results, leading) if leading else None,
    )


TASKS = {
    "screener": _screener,
    "round": _round,
    "records": _records,
    "check": check,
    "comparison": _comparison,
    "engagement": _engagement,
    "verification": _verification,
}
