"""What each kind of job asks of the library."""

import json
import logging
from pathlib import Path

from screenaudit.audit.explain.regression import REGRESSION_FILE
from screenaudit.audit.run import run_audit
from screenaudit.comparing.compare import compare_audits
from screenaudit.errors import InputError
from screenaudit.evidence.keys import read_private_key
from screenaudit.records.audit import audit_records
from screenaudit.report.comparison import words
from screenaudit.report.comparison.document import write_comparison
from screenaudit.report.documents.checking import reports_in
from screenaudit.report.documents.obstacles import obstacles
from screenaudit.report.documents.pdf import require_pdf_support
from screenaudit.report.page_one.leading import leading_measure
from screenaudit.report.parts.gaps import gap_sentence
from screenaudit.report.parts.select import audited, audited_findings
from screenaudit.report.parts.words import expiry
from screenaudit.report.write import write_reports
from screenaudit.results.files import MEASURES_FILE, RESULTS_FILE
from screenaudit.results.model import Results
from screenaudit.results.presentation import Presentation
from screenaudit.service.inputs import NewComparison, NewVerification, RecordsAudit, ScreenerAudit
from screenaudit.service.storage.tables import JobRow, OrganisationRow, ScreenerRow, UploadRow
from screenaudit.service.views import Outcome
from screenaudit.service.work.explaining import explained, is_explanation
from screenaudit.service.work.lifecycle import Finished, Work
from screenaudit.service.work.matching import write_matched
from screenaudit.service.work.planning import planned
from screenaudit.service.work.verifying import verify_apart
from screenaudit.stored.opening import open_audit
from screenaudit.stored.packing import write_bundle

BUNDLE = "bundle.zip"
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
    request = ScreenerAudit.model_validate_json(work.job.request)
    plan, _ = planned(screener.name, screener.spec_file, request, work.folder, organisation.name)
    results = run_audit(
        plan.spec,
        work.folder,
        on_progress=lambda told: work.report(told.job, told.done, told.expected, told.readings),
        database=work.settings.database,
    )
    return _published(work, results)


def _records(work: Work) -> Finished:
    if is_explanation(work.job):
        return _published(work, explained(work))
    work.report("Analysing")
    options = RecordsAudit.model_validate_json(work.job.request).options
    return _published(work, audit_records(_upload(work), options, out=work.folder))


def _comparison(work: Work) -> Finished:
    work.report("Comparing")
    request = NewComparison.model_validate_json(work.job.request)
    with work.database.session() as session:
        titles = [session.get_one(JobRow, audit_id).title for audit_id in request.audit_ids]
    folders = list(map(work.settings.job_folder, request.audit_ids))
    found = compare_audits(folders, releases=request.releases)
    named = [a.model_copy(update={"name": t}) for a, t in zip(found.audits, titles, strict=True)]
    found = found.model_copy(update={"audits": named})
    work.report("Writing the report")
    presentation, pdf = Presentation(paper=request.paper), work.settings.pdf
    written = write_comparison(found, work.folder, presentation, pdf=pdf, sign=None, warn=warn)
    lines = [line for pair in found.pairs for line in words.summary(found, pair)]
    return Finished(json.dumps(lines), tuple(path.name for path in written))


def _verification(work: Work) -> Finished:
    request = NewVerification.model_validate_json(work.job.request)
    found = verify_apart(
        _upload(work),
        request,
        work.folder,
        pdf=work.settings.pdf,
        on_tick=lambda: work.report("Verifying"),
    )
    return Finished(found.model_dump_json())


def _upload(work: Work) -> Path:
    with work.database.session() as session:
        upload = work.job.upload_id and session.get(UploadRow, work.job.upload_id)
    if not upload:
        raise InputError("Its file was deleted. Upload it again.")
    return work.settings.upload_folder(upload.id) / upload.name


def _published(work: Work, results: Results) -> Finished:
    settings, folder = work.settings, work.folder
    work.report("Writing the report")
    written = [path.name for path in write_reports(results, folder, pdf=settings.pdf, warn=warn)]
    work.report("Packing the evidence")
    key = read_private_key(settings.signing_key) if settings.signing_key else None
    with open_audit(folder) as audit:
        write_bundle(audit, folder / BUNDLE, reports=reports_in(folder, results), key=key)
        write_matched(audit, folder)
    suffix = "pdf" if settings.pdf else "html"
    on_demand = ("regulator", "obstacles" if obstacles(results) else "attestation")
    files = (
        *sorted(written, key=lambda name: not name.endswith(".pdf")),
        *(f"{stem}.{suffix}" for stem in on_demand),
        *(BUNDLE, RESULTS_FILE, MEASURES_FILE),
        *[REGRESSION_FILE] * (folder / REGRESSION_FILE).exists(),
    )
    return Finished(_outcome(results).model_dump_json(), files)


def _outcome(results: Results) -> Outcome:
    findings = audited_findings(results)
    leading = leading_measure(audited(results, role=("decides", "flags", "gates")), findings)
    return Outcome(
        **{name: value for name, value in results if name in Outcome.model_fields},
        expires=expiry(results.date),
        flagged=sum(finding.level == "flagged" for finding in findings),
        leading=leading,
        headline=gap_sentence(results, leading) if leading else None,
    )


TASKS = {
    "screener": _screener,
    "records": _records,
    "comparison": _comparison,
    "verification": _verification,
}
