"""How different the people who did not answer would have to be to change a finding.

Start by supposing that they are like those who answered and had the same outcome. Then multiply the
group's odds among those selected, and divide them among the rest, until its ratio meets the limit.
The other categories share what is left as they do among those who answered.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scipy.optimize import brentq
from scipy.special import expit

from screenaudit.questions import UNKNOWN
from screenaudit.records.counts import Counts
from screenaudit.records.measures import RecordedRatioDetails
from screenaudit.results.model import Measure

FARTHEST = 25.0  # In log odds: the group is then all of one side, and none of the other.
NOBODY = 0.5  # Stands in for a count of zero, whose odds no factor would move.


class _Side(NamedTuple):
    """Those selected, or the rest."""

    unknown: int
    known: int
    group: int
    reference_share: float  # Of those outside the group.

    @property
    def known_share(self) -> float | None:
        return self.group / self.known if self.known else None

    def share(self, tilt: float) -> float:
        odds = (self.group or NOBODY) / (self.known - self.group or NOBODY)
        return float(expit(math.log(odds) + tilt))

    def added(self, tilt: float) -> tuple[float, float]:
        """How many of the unknown then belong to the group, and to the reference."""
        share = self.share(tilt)
        return self.unknown * share, self.unknown * (1 - share) * self.reference_share


def with_tipping_points(table: Iterable[Measure], counts: Counts) -> Iterator[Measure]:
    for m in table:
        if m.group and m.reference and m.tolerance_low and counts.tallies[UNKNOWN].people:
            found = tipping_point(counts, m.group, m.reference, m.tolerance_low)
            m = m.model_copy(update={"details": {**m.details, **found}})
        yield m


def tipping_point(counts: Counts, group: str, reference: str, limit: float) -> RecordedRatioDetails:
    ours, theirs = counts.tallies[group], counts.tallies[reference]
    selected, rejected = (_side(counts, group, reference, chosen) for chosen in (True, False))

    def margin(tilt: float) -> float:
        """Above zero where the ratio is above the limit."""
        (won, their_won), (lost, their_lost) = selected.added(tilt), rejected.added(-tilt)
        rate = (ours.selected + won) / (ours.people + won + lost)
        return rate - limit * (theirs.selected + their_won) / (
            theirs.people + their_won + their_lost
        )

    details = RecordedRatioDetails(
        tipping_odds=None,
        unknown_selected=selected.unknown,
        unknown_rejected=rejected.unknown,
        known_selected_share=selected.known_share,
        known_rejected_share=rejected.known_share,
    )
    toward = 1 if float(ours.rate / theirs.rate) < limit else -1
    if toward * margin(toward * FARTHEST) <= 0:
        return details
    tilt = 0.0 if toward * margin(0) >= 0 else brentq(margin, 0, toward * FARTHEST, xtol=1e-13)
    return details | RecordedRatioDetails(
        tipping_odds=math.exp(abs(tilt)),
        tipping_selected_share=selected.share(tilt),
        tipping_rejected_share=rejected.share(-tilt),
    )


def _side(counts: Counts, group: str, reference: str, chosen: bool) -> _Side:
    sizes = {g: t.selected if chosen else t.rejected for g, t in counts.tallies.items()}
    unknown = sizes.pop(UNKNOWN)
    others = {g: size for g, size in sizes.items() if g != group}
    if not any(others.values()):
        others = {g: counts.tallies[g].people for g in others}
    share = others[reference] / sum(others.values())
    return _Side(unknown, sum(sizes.values()), sizes[group], share)
