"""What one comparison's measures say about asking more of it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scipy.special import stdtrit

from screenaudit.estimators.estimate import ALPHA
from screenaudit.estimators.verdicts import (
    Bar,
    Ruling,
    holds_up_clear,
    is_wholly_beyond,
    rule_on,
    within_tolerance,
)
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Measure, Role

SUSPECT = 2  # Standard errors from no gap at all, for an estimate that is beyond its tolerance.
# A real gap may lie too near its limit to be settled. Once so many people have fixed its size, it
# is left as it is if settling it would take this many times as many again.
SIZE_IS_KNOWN, PATIENCE, PATIENCE_ONCE_FLAGGED = 600, 8, 1


class Standing(NamedTuple):
    flagged: bool = False
    blocks: bool = False  # Whether it keeps the audit from being clear.
    open: bool = False  # Whether more people could settle a measure that `clear` waits for.
    real: bool = False  # Whether such a measure is a real gap.
    to_flag: int | None = None  # How many more people would flag its likeliest suspect.
    through_proxies: bool = False  # Whether it shows a real gap through a proxy.


def standing_of(
    measures: Sequence[Measure], bars: Mapping[Role, Bar], *, audit_is_flagged: bool
) -> Standing:
    ruled = [(m, rule_on(m, bars[m.role])) for m in measures if m.role and m.role != "aside"]
    flagged = any(ruling.verdict == "flagged" for _, ruling in ruled)
    unsettled = [(m, ruling) for m, ruling in ruled if ruling.verdict == "inconclusive"]
    awaited = [(m, r) for m, r in unsettled if m.role != "flags" or holds_up_clear(m)]
    patience = PATIENCE_ONCE_FLAGGED if audit_is_flagged else PATIENCE
    # Once a group is flagged, what else is open about it changes nothing.
    still_open = [] if flagged else [r for m, r in awaited if _can_be_settled(m, r, patience)]
    # A measure may rest on a part of the comparison's people, such as those of one religion.
    people = max((measure.n for measure, _ in ruled), default=0)
    to_flag = [
        math.ceil(ruling.people_needed * people / m.n)
        for m, ruling in ruled
        if ruling.people_needed and m.role != "gates" and _is_suspect(m)
    ]
    return Standing(
        flagged=flagged,
        blocks=flagged or bool(awaited),
        open=bool(still_open),
        real=any(ruling.real for ruling in still_open),
        to_flag=None if flagged else min(to_flag, default=None),
        through_proxies=any(
            kind_of(m).is_proxy_effect and (r.real or (flagged and _is_suspect(m)))
            for m, r in ruled
        ),
    )


def _can_be_settled(measure: Measure, ruling: Ruling, patience: int) -> bool:
    if measure.low is None:
        return False
    if measure.role == "gates" and is_wholly_beyond(measure):
        return False
    if measure.reason and not ruling.people_needed:
        return False
    if measure.tolerance_low == measure.tolerance_high and not ruling.real:
        return False  # With no tolerance, no number of people would clear it.
    if ruling.real and measure.n >= SIZE_IS_KNOWN:
        return ruling.people_needed is not None and ruling.people_needed <= patience * measure.n
    return True


def _is_suspect(measure: Measure) -> bool:
    value, low, high = measure.value, measure.low, measure.high
    if value is None or low is None or high is None or within_tolerance(measure, value):
        return False
    floor, ceiling = measure.tolerance_low, measure.tolerance_high
    even = 0 if measure.scale or floor is None or ceiling is None else (floor + ceiling) / 2
    reach = value - low if value > even else high - value
    critical = float(stdtrit(max(measure.n - 1, 1), 1 - ALPHA / 2))
    return abs(value - even) * critical >= SUSPECT * reach
