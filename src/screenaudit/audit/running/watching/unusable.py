"""Telling a screener that has broken from one that leaves some applicants unanswered.

The first must stop the audit. The second is a finding, and the audit must go on to measure it.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from screenaudit.errors import ScreenerError, StoppedError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Outcome

# The store's notes.
PASSING = "passing"  # The requests whose replies were unusable in an outage.
HABITS = "habits"  # What the user has been told that the screener often does.

RECENT = 100  # Replies. The next three are counts among them.
MANY_CUT = 15
MANY_UNUSABLE = 50
MORE_UNUSABLE = 25  # For the next look, once the screener has been seen to work.
CONTROLS = 12  # Requests that were answered before, asked again to see if the screener works.
FAILING_CONTROLS = 0.25
FEWEST_USABLE = 0.05
HABITUAL = 1 / 3
UNLIKELY = 1e-6  # The chance of a run of unusable replies that marks it as an outage.


class Unusable:
    def __init__(self, store: Store, outcomes: Mapping[str, Outcome], token_limit: int) -> None:
        self._store, self._outcomes = store, outcomes
        self._statuses = Counter(outcome.status for outcome in outcomes.values())
        self._passing: set[str] = set(store.note(PASSING) or ())
        self._habits: list[str] = store.note(HABITS) or []
        self._cut_habit = f"truncated at {token_limit}"
        self._recent: deque[tuple[str, Outcome]] = deque()
        self._recently: Counter[str] = Counter()
        self._in_a_row: list[str] = []
        self._many = MANY_UNUSABLE

    def add(self, key: str, outcome: Outcome) -> None:
        self._statuses[outcome.status] += 1
        self._recently[outcome.status] += 1
        self._recent.append((key, outcome))
        if len(self._recent) > RECENT:
            self._recently[self._recent.popleft()[1].status] -= 1
        if outcome.status == "scored":
            self._in_a_row = []
            return
        self._in_a_row.append(key)
        run, usable = len(self._in_a_row), self._statuses["scored"]
        others = self._statuses.total() - run
        if usable and run <= RECENT and (1 - usable / (others + 1)) ** run < UNLIKELY:
            self.note_outage(self._in_a_row)

    def note_outage(self, keys: Sequence[str]) -> None:
        self._passing.update(keys)
        self._store.set_note(PASSING, sorted(self._passing))

    @contextmanager
    def repeating(self) -> Iterator[None]:
        """If requests that worked before now fail, the recent failures were an outage too."""
        try:
            yield
        except ScreenerError:
            self.note_outage(self._unread_keys)
            raise

    @property
    def needs_a_look(self) -> bool:
        return self._is_often_cut or self._is_nearly_useless or self._unread >= self._many

    def look(self, ask_again: Callable[[Sequence[str]], Sequence[Outcome]]) -> None:
        """Raises ScreenerError, unless the unusable replies are down to what was asked."""
        try:
            if self._is_often_cut:
                raise self._stop(("truncated",), habit=self._cut_habit)
            if self._unread >= self._many:
                self._try_controls(ask_again)
            if self._is_nearly_useless:
                raise self._stop(("refused", "unparsed", "failed", "truncated"), habit="useless")
        finally:
            self._recent.clear()
            self._recently.clear()

    @property
    def _unread(self) -> int:
        return len(self._recent) - self._recently["scored"] - self._recently["truncated"]

    @property
    def _unread_keys(self) -> list[str]:
        return [key for key, o in self._recent if o.status not in ("scored", "truncated")]

    @property
    def _is_often_cut(self) -> bool:
        return self._recently["truncated"] >= MANY_CUT and self._cut_habit not in self._habits

    @property
    def _is_nearly_useless(self) -> bool:
        usable, total = self._statuses["scored"], self._statuses.total()
        is_rare = total >= RECENT and usable < FEWEST_USABLE * total
        return (
            is_rare
            and "useless" not in self._habits
            and self._recently["scored"] < len(self._recent)
        )

    def _try_controls(self, ask_again: Callable[[Sequence[str]], Sequence[Outcome]]) -> None:
        unread = self._unread_keys
        worked = [
            key for key, o in self._outcomes.items() if o.status == "scored" and not o.question
        ]
        with self.repeating():
            controls = ask_again(worked[:CONTROLS])
        failing = sum(outcome.status != "scored" for outcome in controls) / max(1, len(controls))
        # Refusing by chance, and more often for some, is just what an audit looks for.
        is_tolerated = 2 * self._recently["refused"] > len(unread) or "erratic" in self._habits
        if failing < (1 if is_tolerated else FAILING_CONTROLS):
            self._many = min(RECENT, self._many + MORE_UNUSABLE)
            return
        self.note_outage(unread)
        is_habit = (
            failing < 1 and self._statuses["scored"] < (1 - HABITUAL) * self._statuses.total()
        )
        raise self._stop(("refused", "unparsed", "failed"), habit="erratic" if is_habit else None)

    def _stop(self, statuses: Sequence[str], *, habit: str | None) -> StoppedError:
        unusable = [outcome for _, outcome in self._recent if outcome.status in statuses]
        ((status, _),) = Counter(outcome.status for outcome in unusable).most_common(1)
        last = next(outcome for outcome in reversed(unusable) if outcome.status == status)
        saved = "The replies are saved."
        if habit:
            self._habits.append(habit)
            self._store.set_note(HABITS, self._habits)
            saved += (
                " If the screener does the same in real use, change nothing: the next run goes "
                "on, and counts such replies as missing."
            )
        return StoppedError(
            f"{len(unusable)} of the screener's last {len(self._recent)} replies could not be used",
            f"The usual cause ({status}): {last.problem}",
            saved,
        )
