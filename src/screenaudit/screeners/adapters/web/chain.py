"""A call as its steps in order: those of the posting once, and then those of the resume."""

import math
import threading
import time
import uuid
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from screenaudit.errors import ScreenerError
from screenaudit.exchange import Reply, Request
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters.network.clients import Access
from screenaudit.screeners.adapters.statuses import FailedCallError
from screenaudit.screeners.adapters.web import replies
from screenaudit.screeners.adapters.web.checks import steps_of
from screenaudit.screeners.adapters.web.cleaning import Cleaner
from screenaudit.screeners.adapters.web.filling import UNIQUE_ID, Subject, Template, names_in
from screenaudit.screeners.adapters.web.replies import Response, StepReply
from screenaudit.screeners.adapters.web.sending import Attempt, Sender
from screenaudit.screeners.adapters.web.uploads import Upload
from screenaudit.screeners.replies.envelopes import Envelope
from screenaudit.screeners.settings import ScreenerSettings

_UNAUTHORIZED = 401
_GATEWAY_ERRORS = (502, 504)  # The server behind it may have done the work.
_SHORTEST_TOKEN = 8
_SIGN_IN_AGAIN = Reply("The token that a step kept has run out.", "failed", retry=True)


@dataclass(slots=True, eq=False)
class _Run:
    """One pass through the steps of a posting, or of a resume."""

    request: Request
    subject: Subject
    of_job: bool
    kept: dict[str, Any]
    job: "_Run | None" = None
    lost: set[str] = field(default_factory=set)  # The names that an unanswered request would give.
    was_heard: bool = False  # Whether any request may have been acted on.
    has_begun: bool = False  # Whether the server has done any work for it.
    has_served: bool = False  # Of a posting: whether a resume was scored against it.


class Chain:
    def __init__(self, settings: ScreenerSettings, access: Access) -> None:
        self._settings, self._access = settings, access
        steps = [
            Template(settings, step, f"step {number}" if settings.steps else "")
            for number, step in enumerate(steps_of(settings), start=1)
        ]
        asking = [each for each in steps if not each.step.clean_up]
        self._of_job = [each for each in asking if each.step.once]
        self._of_resume = [each for each in asking if not each.step.once]
        order = self._of_job + self._of_resume
        # Work may be unfinished only where a later step waits for it.
        self._awaited = {
            each
            for place, each in enumerate(order)
            if any(later.step.until is not None for later in order[place + 1 :])
        }
        names = {name for each in asking for name in each.step.keep}
        self._in_headers = names & names_in([settings.headers, [e.step.headers for e in steps]])
        self._secret = self._in_headers | set(filter(_names_a_token, names))
        self._sender = Sender(settings, access)
        self.cleaner = Cleaner(
            settings, [each for each in steps if each.step.clean_up], self._sender, self._secret
        )
        # To give up on such a reply would be to leave the upload behind.
        self._wait_for_an_id = max(settings.timeout, settings.poll_deadline)
        self._jobs: dict[str, _Run] = {}
        self._job_tokens: tuple[str, ...] = ()
        self._job_lock = threading.Lock()
        self._due: dict[int, float] = {}  # By the request's id: when its step began to be late.
        self._calls, self._idle = 0, threading.Condition()

    def ask(self, request: Request) -> Reply:
        if stop := self.cleaner.hopeless():
            raise stop
        subject = Subject(self._settings, request)
        with self._counted(request):
            try:
                job = self._job_for(request, subject)
            except FailedCallError as error:
                return error.reply._replace(unbilled=True)
            run = _Run(request, subject, False, job.kept | _fresh_id(), job)
            try:
                reply = replies.as_answer(self._through(self._of_resume, run))
                job.has_served = True
            except FailedCallError as error:
                reply = error.reply
                if run.has_begun:
                    reply = reply._replace(unbilled=False, throttled=False)
            body = reply.body
            for token in self._tokens_of(run):
                body = body.replace(token, redaction.HIDDEN)
            return reply._replace(body=body)

    def held_until(self, request: Request) -> float:
        """Each step has the time-out to itself."""
        return self._due.get(id(request), 0.0)

    def tokens(self) -> tuple[str, ...]:
        return (*self._access.tokens(), *self._job_tokens)

    def close(self) -> None:
        """Calls in mid-chain end after their current step, and then clean up."""
        self._sender.stopping.set()
        if self.cleaner.needs(of_job=False) or self.cleaner.needs(of_job=True):
            with self._idle:
                self._idle.wait_for(lambda: not self._calls, self._wait_for_an_id)
        self.cleaner.sweep(next((job.kept for job in self._jobs.values()), {}))
        self._sender.close()

    @contextmanager
    def _counted(self, request: Request) -> Iterator[None]:
        with self._idle:
            self._calls += 1
        self._due[id(request)] = math.inf
        try:
            yield
        finally:
            self._due.pop(id(request), None)
            with self._idle:
                self._calls -= 1
                self._idle.notify_all()

    def _job_for(self, request: Request, subject: Subject) -> _Run:
        with self._job_lock:
            if request.job not in self._jobs:
                run = _Run(request, subject, True, _fresh_id())
                if self._of_job:
                    self._through(self._of_job, run)
                self._jobs[request.job] = run
                self._job_tokens += tuple(self._tokens_of(run))
            return self._jobs[request.job]

    def _through(self, steps: Sequence[Template], run: _Run) -> Response:
        """The last step's response."""
        is_whole = False
        try:
            for template in steps:
                response = self._make(template, run, is_first=template is steps[0])
            is_whole = True
            return response
        finally:
            # A posting stays for as long as the connection.
            if (upload := self._note(run)) and not run.was_heard:
                self.cleaner.forget(upload)
            elif upload and not (run.of_job and is_whole):
                self.cleaner.clean(upload, run.kept, may_be_late=not is_whole)

    def _make(self, template: Template, run: _Run, *, is_first: bool) -> Response:
        attempt = partial(self._attempt, template, run)
        try:
            if template.step.until is not None:
                return self._sender.until(attempt).response
            # Nothing is lost by leaving the first to the audit, which paces all calls.
            return (attempt() if is_first else self._sender.persistently(attempt)).response
        except FailedCallError as error:
            if template.title:
                error.reply = error.reply._replace(body=f"In {template.title}: {error.reply.body}")
            raise

    def _attempt(self, template: Template, run: _Run) -> Attempt:
        step, is_answer = template.step, template is self._of_resume[-1]
        # The names by which what this request makes is to be deleted.
        ids = (self.cleaner.needs(of_job=run.of_job) & step.keep.keys()) - run.kept.keys()
        ids = set() if step.method == "GET" else ids - self._secret
        response = self._send(template, run, ids, is_answer=is_answer)
        if response.status in step.not_found:
            return Attempt(response, is_pending=True)
        if not response.is_success:
            raise self._refusal(response, run)
        run.has_begun = True
        if is_answer and step.until is None and not step.keep:
            return Attempt(response)
        reply = StepReply(step, response)
        run.kept |= reply.kept()
        run.lost |= ids - run.kept.keys()
        self._note(run)
        is_pending = step.until is not None and not reply.is_awaited
        if is_pending or not is_answer:  # An answer is judged when it is read.
            wanted = (f"{path.rpartition('.')[2]}={reply.at(path)}" for path in step.until or ())
            ignored = (*self._settings.reply_ignore, *(() if is_pending else wanted))
            reply.check(Envelope(ignored, is_midway=is_pending or template in self._awaited))
        if not (is_pending or is_answer):
            reply.require_kept()
        return Attempt(response, is_pending)

    def _send(self, template: Template, run: _Run, ids: set[str], *, is_answer: bool) -> Response:
        self._sender.pause()
        request = template.request(run.kept, run.subject)
        timeout = self._wait_for_an_id if ids else self._settings.timeout
        self._note(run, ids)
        self._due[id(run.request)] = time.monotonic() + timeout
        most = replies.LARGEST_ANSWER if is_answer else replies.LARGEST_REPLY
        try:
            response = self._sender.send(request, timeout, most)
        except BaseException as error:  # Ctrl-C too.
            is_unsent = isinstance(error, FailedCallError) and error.reply.unbilled
            if not (is_unsent or isinstance(error, ScreenerError)):
                run.was_heard, run.lost = True, run.lost | ids
            raise
        finally:
            self._due[id(run.request)] = math.inf
        run.was_heard |= not 300 <= response.status < 500
        if response.status in _GATEWAY_ERRORS:
            run.lost |= ids
        return response

    def _note(self, run: _Run, awaited: Set[str] = frozenset()) -> Upload | None:
        if not self.cleaner.needs(of_job=run.of_job):
            return None
        return self.cleaner.note(run.kept, of_job=run.of_job, awaited=run.lost | awaited)

    def _refusal(self, response: Response, run: _Run) -> FailedCallError:
        """A token that a posting's step kept, and that has worked, is fetched again."""
        job = run.job
        signs_in = job and job.has_served and self._in_headers & job.kept.keys()
        if response.status != _UNAUTHORIZED or not signs_in:
            return response.failure()
        with self._job_lock:
            if self._jobs.get(run.request.job) is job:
                del self._jobs[run.request.job]
        return FailedCallError(_SIGN_IN_AGAIN)

    def _tokens_of(self, run: _Run) -> Iterator[str]:
        for name in self._secret & run.kept.keys():
            if isinstance(token := run.kept[name], str) and len(token) >= _SHORTEST_TOKEN:
                yield token


def _fresh_id() -> dict[str, Any]:
    return {UNIQUE_ID: uuid.uuid4().hex}


def _names_a_token(name: str) -> bool:
    """A vendor's "key" is as often a document's id, which a clean-up step has to know."""
    return redaction.names_a_key(name) and not name.lower().endswith("key")
