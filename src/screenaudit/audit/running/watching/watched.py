"""The caller of the audited screener, which checks on it as the calls go out."""

from collections.abc import Callable, Container, Iterator, Sequence

from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.planning.repeats import panel_size
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.dispatch import Call, Dispatch
from screenaudit.audit.running.resuming import RAISED_LIMIT
from screenaudit.audit.running.watching.repeats import CHECKS, UNCHECKED, Repeats
from screenaudit.audit.running.watching.unusable import HABITS, PASSING, Unusable
from screenaudit.audit.running.watching.wording import reading
from screenaudit.errors import ScreenerError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Reply
from screenaudit.results.model import AUDITED

# A note that missing replies were found to depend on the group. Asking until they were answered
# would wear that finding away.
SYSTEMATIC = "systematic"
NOTES = (CHECKS, UNCHECKED, HABITS, PASSING, RAISED_LIMIT, SYSTEMATIC)
SHOWN = 3  # Of a run's first replies.
CHECK_LASTS = 4  # In calls one after another: a wait for room and the call, twice.


def panel_of(plan: Plan) -> int:
    job = plan.jobs[0]
    return panel_size(job.budget and job.budget + job.repeats)


class _PauseError(Exception):
    """Lets the calls in flight land, and sends no more."""


class _Backlog:
    """The calls of the rounds begun so far, kept until they are answered."""

    def __init__(self, rounds: Iterator[Sequence[Call]], answered: Container[str]) -> None:
        self._rounds, self._answered = rounds, answered
        self._taken: list[Call] = []
        self.unsent: list[Call] = []

    def take(self, most: int) -> list[Call]:
        calls = self.unsent[: max(0, most)]
        self._taken, self.unsent = self._unanswered() + calls, self.unsent[len(calls) :]
        return calls

    def add_round(self) -> bool:
        calls = next(self._rounds, ())
        self.unsent += calls
        return bool(calls)

    def start_over(self) -> bool:
        """Put back the calls that a pause cut off. False if nothing is left to send."""
        self._taken, self.unsent = [], self._unanswered() + self.unsent
        return bool(self.unsent) or self.add_round()

    def _unanswered(self) -> list[Call]:
        return [call for call in self._taken if call.key not in self._answered]


class WatchedCaller(Caller):
    is_live = True

    def __init__(
        self,
        plan: Plan,
        connection: Connection,
        store: Store,
        *,
        on_answers: Callable[[int], None],
        on_readings: Callable[[Sequence[str]], None],
    ) -> None:
        """`on_readings` is told how the first few replies were read."""
        super().__init__(AUDITED, plan.spec.screener, connection, store, on_answers=on_answers)
        self._on_readings, self._may_quote = on_readings, not plan.spec.resumes
        self._readings: list[str] = []
        self._repeats = Repeats(
            self,
            store,
            panel=panel_of(plan),
            allowance=plan.jobs[0].budget and sum(job.repeats for job in plan.jobs),
        )
        self._repeats.before_rerun()
        self._set_aside_what_may_pass()
        self._unusable = Unusable(store, self.outcomes, self.settings.max_tokens)

    def confirm_unchanged(self) -> None:
        with self._unusable.repeating():
            self._repeats.check_now(len(self.outcomes))

    def _set_aside_what_may_pass(self) -> None:
        store = self._store
        passing = set(store.note(PASSING) or ())
        again = {"failed": not store.note(SYSTEMATIC), "truncated": store.note(RAISED_LIMIT)}
        self.set_aside(
            key
            for key, outcome in self.outcomes.items()
            if again.get(outcome.status)
            or (key in passing and outcome.status not in ("scored", "truncated"))
        )
        store.set_note(PASSING, [])
        store.set_note(RAISED_LIMIT, False)

    def _send(self, rounds: Iterator[Sequence[Call]]) -> None:
        backlog = _Backlog(rounds, self.outcomes)
        while backlog.start_over() or self._repeats.is_due:
            try:
                with self._dispatching() as dispatch:
                    self._keep_busy(dispatch, backlog)
            except _PauseError:
                self._unusable.look(self._repeats.try_again)
            except ScreenerError:
                if not self.usable:
                    self._unusable.note_outage(list(self.outcomes))
                raise

    def _keep_busy(self, dispatch: Dispatch, backlog: _Backlog) -> None:
        """Send every call, and check the screener at each mark.

        A few `spare` calls stay out during each check, and while each round is stored.
        """
        repeats, sent = self._repeats, len(self.outcomes)
        while True:
            # Until the panel is chosen, slow replies are waited for, or it would hold quick ones.
            spare = CHECK_LASTS * (self._pace.most - 1) if repeats.has_a_panel else 0
            calls = backlog.take(repeats.due_at + spare - sent)
            repeats.before_sending(call.key for call in calls)
            dispatch.add(calls)
            sent += len(calls)
            self._wait_for(min(repeats.due_at, sent + len(backlog.unsent) - spare), dispatch)
            if not repeats.is_due:  # So the round is nearly over.
                if backlog.add_round():
                    continue
                self._wait_for(repeats.due_at, dispatch)
                if not repeats.is_due:
                    return
            with dispatch.holding_replies(), self._unusable.repeating():
                repeats.check_at_the_mark()

    def _wait_for(self, outcomes: int, dispatch: Dispatch) -> None:
        dispatch.wait(until=lambda: len(self.outcomes) >= outcomes)

    def _record(self, answers: Sequence[tuple[Call, Reply]]) -> None:
        super()._record(answers)
        for call, reply in answers:
            outcome = self.outcomes[call.key]
            if len(self._readings) < SHOWN:
                self._readings.append(
                    reading(reply, outcome, self.settings.grades, quoted=self._may_quote)
                )
            if not (outcome.status == "failed" and call.failed_before):
                self._unusable.add(call.key, outcome)
        if self.usable and self._unusable.needs_a_look:
            raise _PauseError

    def _tell(self) -> None:
        if len(self._readings) == SHOWN:
            self._on_readings(self._readings)
        super()._tell()
