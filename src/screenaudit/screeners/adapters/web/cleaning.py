"""Deleting what a chain has uploaded."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from screenaudit.errors import ScreenerError
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters.statuses import FailedCallError
from screenaudit.screeners.adapters.web.filling import ADDRESS, UNIQUE_ID, Template, names_in
from screenaudit.screeners.adapters.web.replies import LARGEST_ANSWER, StepReply
from screenaudit.screeners.adapters.web.sending import Sender
from screenaudit.screeners.adapters.web.uploads import Upload, Uploads
from screenaudit.screeners.replies.envelopes import Envelope
from screenaudit.screeners.secrecy import as_public_message
from screenaudit.screeners.settings import ScreenerSettings

_GONE = (404, 410)
_AT_ONCE = 4
_HOPELESS = 8  # Uploads in a row that could not be deleted, after which a sweep gives up.


class Cleaner:
    def __init__(
        self,
        settings: ScreenerSettings,
        steps: Sequence[Template],
        sender: Sender,
        secret: set[str],
    ) -> None:
        """Values with the `secret` names are never written down."""
        self._settings, self._steps, self._sender, self._secret = settings, steps, sender, secret
        self._needs = {step: _names(step, settings) for step in steps}
        place = redaction.LOGIN.sub("", redaction.with_variables(settings.address))
        self._server = hashlib.sha256(place.partition("?")[0].encode()).hexdigest()[:6]
        self._uploads = Uploads()
        self._cause = ""  # Of the last failure.
        self.failures = 0  # In a row.

    def needs(self, *, of_job: bool) -> set[str]:
        return set().union(*(self._needs[step] for step in self._of(of_job)))

    def list_in(self, path: Path) -> None:
        self._uploads.list_in(path)
        self.sweep({})

    def note(self, kept: Mapping[str, Any], *, of_job: bool, awaited: Iterable[str] = ()) -> Upload:
        """`awaited` are the names that a request on its way is to give."""
        needs = self.needs(of_job=of_job) - self._secret
        upload = Upload(
            unique_id=kept[UNIQUE_ID],
            server=self._server,
            of_job=of_job,
            values={name: kept[name] for name in needs & kept.keys()},
            unanswered=sorted(needs.intersection(awaited)),
        )
        self._uploads.note(upload)
        return upload

    def clean(self, upload: Upload, kept: Mapping[str, Any], *, may_be_late: bool) -> None:
        """What `may_be_late` is looked for again at the end, if it is not there yet."""
        values, is_done = {**kept, **upload.values, UNIQUE_ID: upload.unique_id}, True
        for step in self._of(upload.of_job):
            if lacking := self._needs[step] - values.keys():
                # Else the step that would have uploaded it was never made, or was turned away.
                is_done &= bool(lacking - self._secret) and lacking.isdisjoint(upload.unanswered)
                continue
            try:
                delete = partial(self._delete, step, values)
                was_there = self._sender.persistently(delete, to_the_end=True)
                is_done &= was_there or not may_be_late
                self.failures = 0
            except (FailedCallError, ScreenerError) as error:
                self._cause = error.reply.body if isinstance(error, FailedCallError) else str(error)
                self.failures, is_done = self.failures + 1, False
        if is_done and not upload.unanswered:
            self.forget(upload)

    def forget(self, upload: Upload) -> None:
        self._uploads.note(upload.model_copy(update={"deleted": True}))

    def sweep(self, kept: Mapping[str, Any]) -> None:
        """`kept` may hold a token that the clean-up steps need."""
        self.failures = 0
        tokens = {name: kept[name] for name in self._secret & kept.keys()}

        def clean(upload: Upload) -> None:
            if self.failures < _HOPELESS:
                self.clean(upload, tokens, may_be_late=False)

        ours = [u for u in self._uploads.remaining().values() if u.server == self._server]
        with ThreadPoolExecutor(_AT_ONCE) as threads:
            list(threads.map(clean, [upload for upload in ours if not upload.of_job]))
        for upload in ours:  # A posting may not be deleted while it has applicants.
            if upload.of_job:
                clean(upload)
        self.failures = 0
        self._uploads.tidy()

    def hopeless(self) -> ScreenerError | None:
        """Rather than go on to fill someone's system with resumes."""
        if self.failures < _HOPELESS:
            return None
        return ScreenerError(
            f"The last {self.failures} clean-up steps failed, so no more resumes are uploaded. Put "
            f"that right and run again, which deletes what is left. The cause was: {self._cause}"
        )

    def left_behind(self) -> list[str]:
        if not (left := self._uploads.remaining()):
            return []
        unnamed = sum(bool(upload.unanswered) for upload in left.values())
        words = [f"{len(left):,} of the uploads may still be on the server."]
        if unnamed:
            words.append(
                f"For {unnamed:,}, the reply with the id never came: delete those by hand."
            )
        if self._cause:
            words.append(
                f"A clean-up step failed: {as_public_message(self._cause, self._settings)}"
            )
        if self._uploads.path:
            words.append(f"{self._uploads.path} lists them, and the next run tries again.")
        return [" ".join(words)]

    def _of(self, of_job: bool) -> list[Template]:
        return [step for step in self._steps if bool(step.step.once) == of_job]

    def _delete(self, step: Template, values: Mapping[str, Any]) -> bool:
        response = self._sender.send(step.request(values), self._settings.timeout, LARGEST_ANSWER)
        if response.status in (*_GONE, *step.step.not_found):
            return False
        if not response.is_success:
            raise response.failure()
        StepReply(step.step, response).check(Envelope(self._settings.reply_ignore, is_midway=True))
        return True


def _names(step: Template, settings: ScreenerSettings) -> set[str]:
    kept = {UNIQUE_ID, *(name for each in settings.steps for name in each.keep)}
    return (names_in([step.step.typed(), settings.headers]) & kept) - {ADDRESS}
