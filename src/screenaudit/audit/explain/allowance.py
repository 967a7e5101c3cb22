"""Further calls to an audit's screener, stored as any other and held to a number.

Calls are counted by request, whether or not a reply is stored already. So a resumed run, and one
that only verifies, stop exactly where an unbroken one did.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from screenaudit.audit.running.caller import Caller
from screenaudit.evidence.store import request_key
from screenaudit.exchange import Outcome, Request
from screenaudit.probes.core.answers import Answers, Values, significant
from screenaudit.probes.core.trials import Observation, Trial
from screenaudit.screeners.settings import ScreenerSettings


class Scale(NamedTuple):
    """How a screener's outcomes become values, of which higher is better."""

    reader: Answers

    @classmethod
    def of(cls, settings: ScreenerSettings) -> "Scale":
        return cls(
            Answers(facts={}, people=0, observations=(), kind=settings.kind, sign=settings.sign)
        )

    @property
    def sign(self) -> int:
        return self.reader.sign

    def values(self, outcomes: Iterable[tuple[Outcome, int]]) -> Values:
        """Each outcome comes with the slot under test. NaN is a missing reply."""
        seen = (Observation(0, "", "", target, None, outcome) for outcome, target in outcomes)
        values = np.array([self.reader.value(each) for each in seen], float)
        return values if self.reader.kind == "ranker" else significant(values)


class Allowance:
    def __init__(
        self,
        caller: Caller,
        audited: Collection[str],
        most: int | None,
        on_round: Callable[[int], None],
    ) -> None:
        """`most` limits the calls beyond the `audited` keys, whose replies are reused."""
        self.caller, self.scale = caller, Scale.of(caller.settings)
        self._audited, self._most, self._on_round = audited, most, on_round
        self.booked: set[str] = set()
        self.missing: set[str] = set()  # Requests made through `scores` that got no usable reply.

    def book(self, keys: Iterable[str], up_to: float | None = None) -> bool:
        fresh = {key for key in keys if key not in self._audited and key not in self.booked}
        limits = [limit for limit in (self._most, up_to) if limit is not None]
        if limits and len(self.booked) + len(fresh) > min(limits):
            return False
        self.booked |= fresh
        return True

    def send(self, calls: Mapping[str, Request]) -> None:
        self._on_round(sum(key not in self.caller.outcomes for key in calls))
        self.caller.ask(calls)

    def scores(self, rows: Iterable[Sequence[Trial]], width: int, calls: float) -> Values:
        """One row of values a person, for as many people as this many more `calls` pay for."""
        up_to = len(self.booked) + calls
        asked: list[tuple[str, Trial]] = []
        for row in rows:
            keys = [request_key(trial.request, trial.repeat) for trial in row]
            if not self.book(keys, up_to):
                break
            asked += zip(keys, row, strict=True)
        self.send({key: trial.request for key, trial in asked})
        values = self.scale.values((self.caller.outcomes[key], t.target) for key, t in asked)
        self.missing.update(asked[place][0] for place in np.flatnonzero(np.isnan(values)))
        return values.reshape(-1, width)


def showing(trial: Trial, resume: str, repeat: int = 0) -> Trial:
    """The trial with another resume in the slot under test."""
    resumes = list(trial.request.resumes)
    resumes[trial.target] = resume
    return trial._replace(request=trial.request._replace(resumes=tuple(resumes)), repeat=repeat)
