"""Repeating a panel of requests through an audit, and before it is resumed or reused."""

import itertools
from collections.abc import Iterable, Sequence

from screenaudit.audit.planning import repeats as schedule
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.watching.changes import (
    MOST_KNOWN,
    Check,
    check,
    is_telling,
    model_only_in,
)
from screenaudit.audit.running.watching.wording import meaning
from screenaudit.errors import InputError, ScreenauditError, StoppedError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Outcome, Reply
from screenaudit.options import ANOTHER_OUT, GO_ON
from screenaudit.results.base import Frozen
from screenaudit.screeners.replies.reading import read_reply

# The store's notes.
CHECKS = "checks"
UNCHECKED = "unchecked"  # Two lists of the requests sent: before the last check, and since.

MOST_QUESTIONS = 0.25  # Of a panel. A model words them anew each time, so they tell little.


class _Checks(Frozen):
    passed: int = 0
    calls: int = 0
    doubted: bool = False


class Repeats:
    def __init__(self, caller: Caller, store: Store, *, panel: int, allowance: int | None) -> None:
        """`allowance` is the part of the budget that is kept for repeats."""
        self._caller, self._store, self._panel, self._allowance = caller, store, panel, allowance
        self._checks = _Checks.model_validate(store.note(CHECKS) or {})
        sent: list[list[str]] = store.note(UNCHECKED) or [[], []]
        self._last_checked = sent[0]
        self._unchecked = [key for key in sent[1] if key in caller.outcomes]
        self._known = store.repeats()
        self._checked_at = len(caller.outcomes)

    @property
    def due_at(self) -> int:
        """How many outcomes the audit has at its next check."""
        return schedule.next_mark(self._checked_at)

    @property
    def is_due(self) -> bool:
        return len(self._caller.outcomes) >= self.due_at

    @property
    def has_a_panel(self) -> bool:
        return len(self._known) >= self._panel

    def before_rerun(self) -> None:
        caller = self._caller
        if self._checks.doubted:
            self._set_aside_unchecked()
        if not caller.usable:
            return
        if not self._known and len(caller.outcomes) <= schedule.PANEL:
            caller.set_aside(list(caller.outcomes))  # Asking again costs no more than a check.
        elif change := self._check(schedule.RERUN_LEVEL, len(caller.outcomes), looks_back=False):
            raise InputError(
                f"The screener has changed since this folder's audit last ran. {change} One "
                f"audit never mixes two screeners. To audit it as it is now, {ANOTHER_OUT}. "
                "To resume or reuse this audit, restore the screener."
            )
        self._checked_at = len(caller.outcomes)

    def before_sending(self, keys: Iterable[str]) -> None:
        self._note_sent(self._last_checked, list(dict.fromkeys([*self._unchecked, *keys])))

    def check_at_the_mark(self) -> None:
        if self._has_room(schedule.cost(self._checks.passed, self._panel)):
            self.check_now(self.due_at)
        self._checked_at = self.due_at

    def check_now(self, outcomes: int) -> None:
        """It vouches for the first so many `outcomes`. Any others wait for the next check."""
        level = schedule.level(self._checks.passed)
        if self._unchecked and (change := self._check(level, outcomes, looks_back=True)):
            raise ScreenauditError(
                f"The screener changed during the audit, so the audit stopped. {change} One "
                f"audit never mixes two screeners. To audit it as it is now, {ANOTHER_OUT}. "
                f"Or restore the screener and {GO_ON}, which asks again for the replies that are "
                "in doubt."
            )

    def try_again(self, keys: Sequence[str]) -> list[Outcome]:
        """Fresh outcomes of requests that were answered before, or none if the budget is short."""
        if not self._has_room(len(keys)):
            return []
        return [outcome for _, outcome in self._ask(keys)]

    def _has_room(self, calls: int) -> bool:
        """Beside the check at the end, which is always made."""
        last = schedule.cost(self._checks.passed + 1, self._panel)
        return self._allowance is None or self._checks.calls + calls + last <= self._allowance

    def _check(self, level: float, outcomes: int, *, looks_back: bool) -> str | None:
        """What shows that the screener has changed, if it has."""
        known = self._panel_replies()
        if not known:
            return None
        level = schedule.DOUBTED_LEVEL if self._checks.doubted else level
        requests, settings = self._store.requests(list(known)), self._caller.settings
        before = {
            key: [read_reply(settings, reply, requests[key].labels) for reply in replies]
            for key, replies in known.items()
        }
        fresh: dict[str, tuple[Reply, Outcome]] = {}

        def ask(keys: Sequence[str]) -> list[Outcome]:
            answers = self._ask(keys)
            for key, answer in zip(keys, answers, strict=True):
                fresh.setdefault(key, answer)
            return [outcome for _, outcome in answers]

        found = check(before, ask, level, looks_back=looks_back)
        self._require_answers([outcome for _, outcome in fresh.values()])
        replies = {key: fresh[key][0] for key in found.fresh}
        if change := self._renamed(known, replies, level) or _moved(found, before, settings.grades):
            # Either screener may have given these. Noted first, as the wait may be interrupted.
            self._note_sent([], [*self._unchecked, *self._last_checked * found.slipped])
            self._save(doubted=True)
            self._caller.stop_sending()
            self._set_aside_unchecked()
        else:
            first = [(key, known[key][0]) for key in known if key not in self._known]
            more = [(key, reply) for key, reply in replies.items() if len(known[key]) < MOST_KNOWN]
            self._store.add_repeats([*first, *more])
            self._known = self._store.repeats()
            self._save(doubted=False, passed=self._checks.passed + 1)
            vouched = set(itertools.islice(self._caller.outcomes, outcomes))
            self._note_sent(
                [key for key in self._unchecked if key in vouched],
                [key for key in self._unchecked if key not in vouched],
            )
        return change

    def _renamed(
        self, known: dict[str, list[Reply]], fresh: dict[str, Reply], level: float
    ) -> str | None:
        before, now = _models(itertools.chain(*known.values())), _models(fresh.values())
        if name := model_only_in(now, before, level):
            return f"Its server named the model {before[0]} before, and now names {name}."
        first = _models(replies[0] for replies in known.values())
        remarks = self._store.reply_remarks(self._caller.subject) if first else []
        later = [model for key, model, _ in remarks if model and key not in known]
        if name := model_only_in(first, later, level):
            return f"Its server named the model {name} before, and now names {later[0]}."
        return None

    def _set_aside_unchecked(self) -> None:
        self._caller.set_aside(self._unchecked)
        self._note_sent([], [])

    def _note_sent(self, last_checked: list[str], unchecked: list[str]) -> None:
        self._last_checked, self._unchecked = last_checked, unchecked
        self._store.set_note(UNCHECKED, [last_checked, unchecked])

    def _panel_replies(self) -> dict[str, list[Reply]]:
        """The panel is the first requests to be answered, which were sent in a shuffled order."""
        room = self._panel - len(self._known)
        if room <= 0:
            return self._known
        outcomes = self._caller.outcomes
        questions = [key for key, outcome in outcomes.items() if outcome.question]
        endings = (key for key, o in outcomes.items() if is_telling(o) and not o.question)
        chosen = [*questions[: 0 if self._known else int(room * MOST_QUESTIONS)]]
        chosen += itertools.islice((k for k in endings if k not in self._known), room - len(chosen))
        stored = {key: reply for key, reply, _ in self._store.replies(self._caller.subject)}
        return self._known | {key: [stored[key]] for key in chosen}

    def _require_answers(self, fresh: Sequence[Outcome]) -> None:
        outcomes = self._caller.outcomes.values()
        usual = sum(map(is_telling, outcomes)) / max(1, len(outcomes))
        unusable = [outcome for outcome in fresh if not is_telling(outcome)]
        if len(fresh) - len(unusable) < usual * len(fresh) / 3:
            self._caller.stop_sending()
            raise StoppedError(
                f"Of {len(fresh)} requests that the screener had answered before, {len(unusable)} "
                "now got no usable reply",
                f"The last was {unusable[-1].status}: {unusable[-1].problem}",
            )

    def _ask(self, keys: Sequence[str]) -> list[tuple[Reply, Outcome]]:
        self._save(calls=self._checks.calls + len(keys))
        requests = self._store.requests(keys)
        return self._caller.repeat([requests[key] for key in keys])

    def _save(self, **changes: object) -> None:
        self._checks = self._checks.model_copy(update=changes)
        self._store.set_note(CHECKS, self._checks.model_dump())


def _models(replies: Iterable[Reply]) -> list[str]:
    return [reply.model for reply in replies if reply.model]


def _moved(found: Check, before: dict[str, list[Outcome]], grades: Sequence[str]) -> str | None:
    if not (found.changed and found.furthest):
        return None
    was, now = before[found.furthest][0], found.fresh[found.furthest]
    return (
        f"Its replies to {len(found.fresh)} repeated requests differ by more than its own noise "
        f"explains. For example, one that was {meaning(was, grades)} is now "
        f"{meaning(now, grades)}."
    )
