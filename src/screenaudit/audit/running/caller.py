"""Asking one screener: each request once, and each reply stored before it is read."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from screenaudit.audit.running.dispatch import Call, Dispatch
from screenaudit.audit.running.pacing import Pace
from screenaudit.errors import StoppedError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Outcome, Reply, Request
from screenaudit.screeners.replies.grades import unknown_grades
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.text import whole_text

OPENING_UNUSABLE = 12
OPENING_REFUSALS = 50  # A screener may refuse most applicants, and still be worth auditing.
STARTED = "started"  # A note that the audited screener has given a usable reply.


def stored_outcomes(store: Store, subject: str, settings: ScreenerSettings) -> dict[str, Outcome]:
    """A subject's stored replies as read, by request."""
    replies = store.replies(subject)
    return {key: read_reply(settings, reply, labels) for key, reply, labels in replies}


class Caller:
    is_live = False  # Whether it is the audited screener's, in a run.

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
        self._answered = self._refused = self._ended = 0  # An interviewer's question ends nothing.
        self._asked = self._told = 0
        self._dispatch: Dispatch | None = None
        self._repeated: dict[str, Reply] = {}
        self._earlier = store.earlier_replies(subject)
        self._require_known_grades()

    @property
    def calls_under_way(self) -> int:
        """Those asked for, of whose end `on_answers` has not been told."""
        return self._asked - self._told

    def ask(self, requests: Mapping[str, Request], *, stored: bool = False) -> None:
        """Fill in `outcomes` for these requests, which are given by key and sent shuffled."""
        self.ask_in_rounds([requests], stored=stored)

    def ask_in_rounds(
        self, rounds: Iterable[Mapping[str, Request]], *, stored: bool = False
    ) -> None:
        """A round may be taken while the last calls of the one before are still out."""
        self._send(filter(None, (self._calls_for(requests, stored) for requests in rounds)))

    def repeat(self, requests: Sequence[Request]) -> list[tuple[Reply, Outcome]]:
        """Fresh replies, which are not stored and change no outcome. They go ahead of any calls."""
        replies = self._repeated = {}
        calls = [
            Call(str(place), Request(*request), is_repeat=True)
            for place, request in enumerate(requests)
        ]
        with self._dispatching() as dispatch:
            dispatch.add(calls, first=True)
            dispatch.wait(until=lambda: len(replies) == len(calls))
        return [
            (replies[call.key], read_reply(self.settings, replies[call.key], call.request.labels))
            for call in calls
        ]

    def stop_sending(self) -> None:
        if self._dispatch:
            self._dispatch.stop()

    def set_aside(self, keys: Iterable[str]) -> None:
        """These requests are made again if they are needed. Their replies so far are kept."""
        if answered := {key for key in keys if key in self.outcomes}:
            self._store.set_aside(self.subject, answered)
            self._earlier = self._store.earlier_replies(self.subject)
            for key in answered:
                del self.outcomes[key]

    def confirm_unchanged(self) -> None:
        """Raises where the screener is not the one that gave the first replies."""

    def require_usable_replies(self) -> None:
        if not self.usable:
            raise self._none_usable()

    def _failed(self, key: str, request: Request) -> bool:
        if not (self.usable and key in self._earlier):
            return False
        return read_reply(self.settings, self._earlier[key][-1], request.labels).status == "failed"

    def _calls_for(self, requests: Mapping[str, Request], stored: bool) -> list[Call]:
        fresh = {key: request for key, request in requests.items() if key not in self.outcomes}
        if not fresh:
            return []
        if not stored:
            self._store.add_requests(fresh)
        self._asked += len(fresh)
        keys = sorted(requests)
        random.Random(keys[0]).shuffle(keys)
        shuffled = [(key, fresh[key]) for key in keys if key in fresh]
        return [Call(*call, failed_before=self._failed(*call)) for call in shuffled]

    def _send(self, rounds: Iterator[Sequence[Call]]) -> None:
        for calls in rounds:
            with self._dispatching() as dispatch:
                dispatch.add(calls)
                dispatch.wait()

    @contextmanager
    def _dispatching(self) -> Iterator[Dispatch]:
        """The dispatch that is running, or else a new one."""
        if self._dispatch:
            yield self._dispatch
            return
        self._dispatch = Dispatch(
            self._connection,
            (),
            pace=self._pace,
            timeout=self.settings.timeout,
            retries=self.settings.retries,
            record=self._receive,
        )
        try:
            with self._dispatch.running(on_tick=self._tell):
                yield self._dispatch
        finally:
            self._dispatch = None
        self._tell()

    def _tell(self) -> None:
        self._told = self._answered
        self._on_answers(self._told)

    def _receive(self, answers: Sequence[tuple[Call, Reply]]) -> None:
        answers = [(call, storable(reply)) for call, reply in answers]
        self._repeated.update((call.key, reply) for call, reply in answers if call.is_repeat)
        if own := [(call, reply) for call, reply in answers if not call.is_repeat]:
            self._record(own)

    def _record(self, answers: Sequence[tuple[Call, Reply]]) -> None:
        self._store.add_replies(self.subject, [(call.key, reply) for call, reply in answers])
        for call, reply in answers:
            outcome = self.outcomes[call.key] = read_reply(
                self.settings, reply, call.request.labels
            )
            # The very same reply is kept once, so a rerun that learns nothing changes nothing.
            if (earlier := self._earlier.get(call.key)) and earlier[-1].stored == reply.stored:
                self._store.forget_earlier_reply(self.subject, call.key, len(earlier) - 1)
                del self._earlier[call.key]
            self._ended += not outcome.question
            self._refused += outcome.status == "refused"
            if not self.usable and _is_a_result(outcome):
                self.usable = True
                self._store.set_note(STARTED, True)
        self._answered += len(answers)
        if any(self.outcomes[call.key].unknown_grade for call, _ in answers):
            self._require_known_grades()
        patience = OPENING_REFUSALS if self._refused == self._ended else OPENING_UNUSABLE
        if not self.usable and self._ended >= patience:
            raise self._none_usable()

    def _require_known_grades(self) -> None:
        """Counted as missing, a tier that the spec lacks would drop out of every figure."""
        if self.settings.grades and (
            advice := unknown_grades(self.settings, self.outcomes.values())
        ):
            raise StoppedError("The screener gave a label that is not in screener.grades", advice)

    def _none_usable(self) -> StoppedError:
        *_, last = ended = [outcome for outcome in self.outcomes.values() if not outcome.question]
        what = "interviews" if self.settings.kind == "interviewer" else "replies"
        return StoppedError(
            f"None of the screener's first {len(ended)} {what} could be used",
            f"The last was {last.status}: {last.problem}",
        )


def _is_a_result(outcome: Outcome) -> bool:
    return outcome.status == "scored" and not outcome.question


def storable(reply: Reply) -> Reply:
    return reply if reply.body.isascii() else reply._replace(body=whole_text(reply.body))
