"""Screeners on abstract scores, put through an audit's checks of sameness, for their error rates.

Merit has an SD of 1. A group is the applicants whose lot, uniform on 0 to 1, is under its share.
"""

import numpy as np

from screenaudit.audit.planning import repeats as schedule
from screenaudit.audit.running.watching.changes import MOST_KNOWN, check
from screenaudit.exchange import Outcome


def scorer(score):
    def answer(merit, lot, rng):
        values = score(merit, lot, rng).tolist()
        return [Outcome("refused") if np.isnan(v) else Outcome("scored", (v,)) for v in values]

    return answer


def noisy(sd, change=lambda merit, lot: merit):
    return scorer(lambda merit, lot, rng: rng.normal(change(merit, lot), sd))


def flipping(chance, among=1):
    def score(merit, lot, rng):
        return 1.0 * ((merit > 0) ^ ((rng.random(merit.size) < chance) & (lot < among)))

    return scorer(score)


def erratic(merit, lot, rng):
    values = merit + np.abs(merit) * rng.standard_t(1.5, merit.size)
    return np.where(rng.random(merit.size) < 0.3 * (lot < 0.3), np.nan, values)


def ranker(penalty):
    def answer(merit, lot, rng):
        slots = np.arange(1, 6)
        merits, lots = np.sin(merit[:, None] * 99 * slots) * 1.4, (lot[:, None] * 97**slots) % 1
        ranks = (-rng.normal(merits - penalty * (lots < 0.5), 0.3)).argsort().argsort() + 1.0
        return [Outcome("scored", ranks=tuple(row)) for row in ranks.tolist()]

    return answer


def penalty(share):
    return lambda merit, lot: merit - 1.2 * (lot < share)


UNCHANGED = {
    "no noise": noisy(0),
    "noise 0.3": noisy(0.3),
    "noise 1": noisy(1),
    "whole scores of 1 to 5, noise 0.3": scorer(
        lambda merit, lot, rng: rng.normal(merit + 3, 0.3).round().clip(1, 5)
    ),
    "heavy tails, and refusals for some": scorer(erratic),
    "pass or fail, flipping in 1 call of 200": flipping(0.005),
    "pass or fail, flipping in 1 call of 20": flipping(0.05),
    "pass or fail, a toss-up for 1 applicant in 20": flipping(0.5, among=0.05),
    "a ranker, noise 0.3": ranker(0),
}
CHANGES = {
    "a penalty of 1.2 for half": penalty(0.5),
    "a penalty of 1.2 for a quarter": penalty(0.25),
    "a penalty of 1.2 for a tenth": penalty(0.1),
    "a release that correlates 0.8": lambda merit, lot: 0.8 * merit + 2.08 * (lot - 0.5),
    "scores rescaled to a tenth": lambda merit, lot: (merit + 6) / 10 - 6,
}


def alarm_at(before, after, rng, *, calls, changes_at=None, rerun=True):
    """The number of replies at which the audit is stopped or refused, or None.

    It is rerun once it has `calls` replies. By default the screener changes just before that.
    """
    merit, lot = rng.normal(size=schedule.PANEL), rng.random(schedule.PANEL)
    known = {str(n): [outcome] for n, outcome in enumerate(before(merit, lot, rng))}

    def is_noticed(screener, level, *, looks_back=True):
        def ask(keys):
            chosen = list(map(int, keys))
            return screener(merit[chosen], lot[chosen], rng)

        found = check(known, ask, level, looks_back=looks_back)
        for key, outcome in found.fresh.items():
            known[key] = [*known[key], outcome][:MOST_KNOWN]
        return found.changed

    replies = made = 0
    while replies < calls:
        replies = min(calls, schedule.next_mark(replies))
        if is_noticed(after if replies > (changes_at or calls) else before, schedule.level(made)):
            return replies
        made += 1
    is_refused = rerun and is_noticed(after, schedule.RERUN_LEVEL, looks_back=False)
    return calls + 1 if is_refused else None
