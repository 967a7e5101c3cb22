"""Asking one screener: each request once, and each reply stored before it is read."""

import random
from collections.abc import Callable, Mapping, Sequence

from screenaudit.audit.dispatch import Call, Dispatch
from screenaudit.audit.pacing import Pace
from screenaudit.errors import ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Outcome, Reply, Request
from screenaudit.screeners.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

OPENING_UNUSABLE = 12
STARTED = "started"  # A note that the audited screener has given a usable reply.


def stored_outcomes(store: Store, subject: str, settings: ScreenerSettings) -> dict[str, Outcome]:
    """A subject's stored replies as read, by request."""
    replies = store.replies(subject)
    return {key: read_reply(settings, reply, labels) for key, reply, labels in replies}


class Caller:
    def __init__(
        self,
        subject: str,
        settings: ScreenerSettings,
        connection: Connection,
        store: Store,
        *,
        on_answers: Callable[[int], None] = lambda _: None,
    ) -> None:
        """`on_answers` is told, from time to time, how many calls this run has finished."""
        self.subject, self.settings = subject, settings
        self._connection, self._store, self._on_answers = connection, store, on_answers
        self.outcomes = stored_outcomes(store, subject, settings)
        self.usable = any(map(_is_a_result, self.outcomes.values()))
        self._pace = Pace(settings.concurrency or connection.concurrency, proven=self.usable)
        self._answered = self._ended = 0  # An interviewer's question ends nothing.
        self._failed_in_a_row: list[str] = []
        self._passing_failures: list[str] = []  # Those among them that ran out of retries.

    def ask(self, requests: Mapping[str, Request], *, stored: bool = False) -> None:
        """Fill in `outcomes` for these requests, which are given by key and sent shuffled."""
        fresh = {key: request for key, request in requests.items() if key not in self.outcomes}
        if not fresh:
            return
        if not stored:
            self._store.add_requests(fresh)
        keys = sorted(requests)
        random.Random(keys[0]).shuffle(keys)
        dispatch = Dispatch(
            self._connection,
            [Call(key, fresh[key]) for key in keys if key in fresh],
            pace=self._pace,
            timeout=self.settings.timeout,
            retries=self.settings.retries,
            record=self._record,
        )
        try:
            dispatch.run(on_tick=lambda: self._on_answers(self._answered))
        except ScreenerError:
            # The failures that stopped the audit are an outage, and are tried again next time.
            self._store.forget_replies(self.subject, self._failed_in_a_row)
            raise
        except KeyboardInterrupt:
            # So are those of an outage that the user saw first.
            self._store.forget_replies(self.subject, self._passing_failures)
            raise
        self._on_answers(self._answered)

    def require_usable_replies(self) -> None:
        if not self.usable:
            self._store.forget_replies(self.subject, self._failed_in_a_row)
            raise self._unusable()

    def _record(self, answers: Sequence[tuple[Call, Reply]]) -> None:
        answers = [(call, storable(reply)) for call, reply in answers]
        self._store.add_replies(self.subject, [(call.key, reply) for call, reply in answers])
        for call, reply in answers:
            outcome = self.outcomes[call.key] = read_reply(
                self.settings, reply, call.request.labels
            )
            if outcome.status == "failed":
                self._failed_in_a_row.append(call.key)
                if reply.retry:
                    self._passing_failures.append(call.key)
            elif self._failed_in_a_row:
                self._failed_in_a_row, self._passing_failures = [], []
            self._ended += not outcome.question
            if not self.usable and _is_a_result(outcome):
                self.usable = True
                self._store.set_note(STARTED, True)
        self._answered += len(answers)
        if not self.usable and self._ended >= OPENING_UNUSABLE:
            raise self._unusable()

    def _unusable(self) -> ScreenerError:
        *_, last = ended = [outcome for outcome in self.outcomes.values() if not outcome.question]
        what = "interviews" if self.settings.kind == "interviewer" else "replies"
        return ScreenerError(
            f"None of the screener's first {len(ended)} {what} could be used, so the "
            f"audit stopped. The last was {last.status}: {last.problem}\n"
            "Put that right and run the same command again. The replies are saved."
        )


def _is_a_result(outcome: Outcome) -> bool:
    return outcome.status == "scored" and not outcome.question


def storable(reply: Reply) -> Reply:
    """A screener's text can hold lone surrogates, which neither SQLite nor JSON accepts."""
    if reply.body.isascii():
        return reply
    return reply._replace(body=reply.body.encode(errors="backslashreplace").decode())
