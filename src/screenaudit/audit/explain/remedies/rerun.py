"""Putting an audit's stored requests to its screener again, through a remedy.

The calls that a remedy makes are ordinary calls to the audited screener, stored as any other. Its
own answers are never stored: they are worked out from those replies each time.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence

from screenaudit.audit.explain.allowance import Allowance
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.running.sampling import CALLS_A_ROUND
from screenaudit.errors import ScreenerError
from screenaudit.evidence.store import Store, repeat_of, request_key
from screenaudit.exchange import Outcome, Request
from screenaudit.screeners.remedies.steps import Expansion, Remedy


class TooFewCallsError(ScreenerError):
    def __init__(self) -> None:
        super().__init__("The call budget left too little for it.")


class Rerun:
    """One remedy in one job."""

    def __init__(
        self, job: JobPlan, probes: Collection[str], allowance: Allowance, store: Store
    ) -> None:
        self.job, self.allowance, self._store = job, allowance, store
        self.caller = allowance.caller
        self.comparisons = [c for c in store.comparisons(job.name) if c.probe in probes]
        self._keys_by_person: defaultdict[int, set[str]] = defaultdict(set)
        for comparison in self.comparisons:
            for trial in store.trials(comparison.number, comparison.people):
                self._keys_by_person[trial.person].add(trial.request_key)
        self.outcomes: dict[str, Outcome] = {}  # The remedy's answers, by the audit's keys.
        self.people = 0

    def gives_scores(self) -> bool:
        keys = itertools.chain(*self._keys_by_person.values())
        return any(self.caller.outcomes[key].scores for key in keys)

    def ask(self, batches: Sequence[Sequence[Request]]) -> list[list[Outcome]]:
        """For calls that a remedy needs before it can start."""
        keys = [[request_key(request) for request in batch] for batch in batches]
        calls = dict(zip(itertools.chain(*keys), itertools.chain(*batches), strict=True))
        if not self.allowance.book(calls):
            raise TooFewCallsError
        self.allowance.send(calls)
        return [[self.caller.outcomes[key] for key in batch] for batch in keys]

    def run(self, remedy: Remedy) -> None:
        """Answer for one person after another, while the allowance lasts."""
        waiting: dict[str, tuple[Expansion, list[str]]] = {}
        calls: dict[str, Request] = {}
        for person in range(len(self._keys_by_person)):
            keys = self._keys_by_person[person]
            new = sorted(key for key in keys if key not in self.outcomes and key not in waiting)
            expanded = {}
            needed: dict[str, Request] = {}
            for key, request in self._store.requests(new).items():
                repeat, expansion = repeat_of(key, request), remedy(request)
                inner = [request_key(call, repeat) for call in expansion.requests]
                expanded[key] = expansion, inner
                needed.update(zip(inner, expansion.requests, strict=True))
            if not self.allowance.book(needed):
                break
            waiting |= expanded
            calls |= needed
            self.people += 1
            if len(waiting) >= CALLS_A_ROUND:
                self._settle(waiting, calls)
                waiting, calls = {}, {}
        self._settle(waiting, calls)

    def _settle(
        self, waiting: dict[str, tuple[Expansion, list[str]]], calls: dict[str, Request]
    ) -> None:
        self.allowance.send(calls)
        for key, (expansion, inner) in waiting.items():
            self.outcomes[key] = expansion.combine([self.caller.outcomes[each] for each in inner])
