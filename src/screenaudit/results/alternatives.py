"""What is measured of another way to select, for a live screener or from an export."""

from typing import Literal, TypedDict

from screenaudit.results.kinds import MeasureKind, declare
from screenaudit.results.numbers import PERCENT, RATIO, Unit

ALTERNATIVES = "alternative"  # The probe that they are filed under. `group` is each one's name.
NO_PROOF = (
    "This is evidence for an alternative, and no proof that it serves the employer as well: "
    "nothing here measures performance on the job."
)
NONE_CONFIRMED = "No alternative was confirmed to do better"
CURRENT = "As audited"
NO_WORSE = 0.03  # In the ratio, or in the share of the qualified.

Status = Literal["current", "tried", "unconfirmed", "confirmed"]


class OptionDetails(TypedDict, total=False):
    status: Status
    fresh_for: str  # On the people who were to confirm this alternative. Otherwise on the search's.
    lowest: str  # The group with the lowest ratio.
    missing: int  # Replies.


def is_better(ratio_gain: float, qualified_gain: float, by: float = 0) -> bool:
    """Better on one, and no worse on the other."""
    gains = ratio_gain, qualified_gain
    return all(gain >= -NO_WORSE for gain in gains) and max(gains) > by


def did_better(name: str) -> str:
    return f"An alternative did better: {name[:1].lower()}{name[1:]}"


def _figure(name: str, title: str, unit: Unit = PERCENT) -> MeasureKind[OptionDetails]:
    return declare(MeasureKind(f"alternative_{name}", title, OptionDetails, unit=unit))


LOWEST_RATIO = _figure("ratio", "Lowest impact ratio", RATIO)
QUALIFIED_SELECTED = _figure("qualified", "Fully qualified selected")
STILL_SELECTED = _figure("kept", "Still selected")  # An export does not say who is qualified.
ALL_SELECTED = _figure("selected", "All selected")
