"""Handing a round out, and taking its scores into the evidence."""

from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.running.caller import STARTED
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Reply, Request
from screenaudit.results.model import AUDITED
from screenaudit.screeners.adapters import files
from screenaudit.screeners.replies.grades import unknown_grades
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

NO_SCORE = Reply(f"{files.SHEET} has no score for the resume.", "failed")


class AwaitingScoresError(ScreenauditError):
    """The resumes are written, and the audit waits for a person."""


def exchange_round(job: JobPlan, settings: ScreenerSettings, store: Store) -> None:
    """Store a reply for every request, or raise. The sheet is read afresh on every run."""
    from screenaudit.audit.upload.sheet import read_scores

    requests = {key: trial.request for trial, key in job.first_trials()}
    sheet = files.folder_of(settings) / files.SHEET
    if not store.note(STARTED):
        files.write_round(settings, requests)
    keys = {
        name: key
        for key, request in requests.items()
        for name in (files.stem(key), files.email_of(request))
    }
    scores = read_scores(sheet, keys, settings.grades) if sheet.exists() else {}
    if not scores:
        if store.note(STARTED):  # The folder was tidied away, and the evidence has its scores.
            return
        raise AwaitingScoresError(_instructions(settings, requests))

    replies = {key: Reply(scores[key]) if key in scores else NO_SCORE for key in requests}
    outcomes = [read_reply(settings, replies[key], ()) for key in scores]
    if settings.grades and (advice := unknown_grades(settings, outcomes)):
        raise InputError(f"{sheet} has a label that is not in screener.grades. {advice}")
    if all(outcome.status != "scored" for outcome in outcomes):
        raise InputError(f"No score in {sheet} can be used. {outcomes[0].problem}")
    store.add_requests(requests)
    store.add_replies(AUDITED, replies.items())
    store.set_note(STARTED, True)


def _instructions(settings: ScreenerSettings, requests: dict[str, Request]) -> str:
    folder = files.folder_of(settings)
    return (
        f"{len(requests):,} resumes are ready, and the audit is waiting for their scores.\n"
        f"  1. Open a job in the screener with the description in {folder / files.JOB}.\n"
        f"  2. Upload every file in {folder / files.RESUMES} to it, each as a new applicant.\n"
        f"  3. Fill in the score column of {folder / files.SHEET}. Leave a cell empty if there is "
        "no score.\n"
        "  4. Run this same command again."
    )
