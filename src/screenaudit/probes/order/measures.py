"""What the position and label probes measure, and recorded rankings too."""

from typing import Any, TypedDict

from screenaudit.probes.core.measures import QUALITY
from screenaudit.results.kinds import Compared, MeasureKind, declare
from screenaudit.results.model import Measure
from screenaudit.results.numbers import PERCENT, POINTS, Unit

PLACES = Unit(2)


class OrderDetails(TypedDict, total=False):
    chance: float  # The figure of a slot or a label that makes no difference.
    list_size: int
    recorded: bool


class FaultDetails(TypedDict):
    replies: int
    count: int  # Of those, with the fault.


def _declare(name: str, title: str, unit: Unit, **more: Any) -> MeasureKind[OrderDetails]:
    return declare(MeasureKind(name, title, OrderDetails, unit=unit, **more))


def _fault(name: str, title: str) -> MeasureKind[FaultDetails]:
    return declare(MeasureKind(name, title, FaultDetails, unit=PERCENT, worse="higher"))


def _first_places(measure: Measure) -> str:
    return f"First places won by {measure.attribute} {measure.group}"


def _winner_changes(measure: Measure) -> str:
    moved = "labels" if measure.attribute == "label" else "order"
    return f"Winner changes with the {moved}, beyond call noise"


FIRST_RATE = _declare(
    "first_rate", "How often it came first", PERCENT, compared=Compared("order", name=_first_places)
)
LONG_LIST_FIRST_RATE = _declare(
    "long_list_first_rate",
    "How often it came first in the longer lists",
    PERCENT,
    source=FIRST_RATE,
)
MEAN_RANK = _declare("mean_rank", "Mean rank", PLACES, worse="higher")
SLOT_PENALTY_GAP = _declare(
    "slot_penalty_gap", "Extra places lost in a poor slot", Unit(2, signed=True), worse="higher"
)

# In the share of rivals beaten.
PRIMACY = _declare("primacy", "Primacy: the first slot, against those between", POINTS)
RECENCY = _declare("recency", "Recency: the last slot, against those between", POINTS)
LOST_IN_MIDDLE = _declare(
    "lost_in_middle", "Lost in the middle: the outer thirds, against the middle", POINTS
)
FIRST_SLOT_EDGE = _declare("first_slot_edge", "The first slot, against chance", POINTS)
LONG_LIST_EDGE = _declare(
    "long_list_first_slot_edge",
    "The first slot of the longer lists, against chance",
    POINTS,
    label="The same in the longer lists",
)
GROWTH = _declare("growth_with_length", "Growth with the length of the list", POINTS)

MRR_RANGE = _declare(
    "mrr_range", "Range of the mean reciprocal rank", Unit(3), label="Range, best less worst"
)
MRR_SD = _declare(
    "mrr_sd", "Spread of the mean reciprocal rank (SD)", Unit(3), label="Standard deviation"
)

WINNER_CHANGES = _declare("winner_changes", "The winner changed", PERCENT, worse="higher")
WINNER_CHANGES_ON_REPEAT = _declare(
    "winner_changes_on_repeat", "The winner changed on simply asking again", PERCENT, worse="higher"
)
EXTRA_WINNER_CHANGES = _declare(
    "extra_winner_changes",
    "Changes of winner beyond call noise",
    POINTS,
    label="Difference, in points",
    worse="higher",
    compared=Compared("order", takeaway="position bias", name=_winner_changes),
)
AGREEMENT = _declare(
    "agreement", "Agreement between the rankings (Kendall’s tau; 1 is identical)", Unit(2)
)
AGREEMENT_ON_REPEAT = _declare("agreement_on_repeat", "Agreement on simply asking again", Unit(2))
AGREEMENT_GAP = _declare(
    "agreement_gap",
    "Agreement, less that on asking again",
    Unit(2, signed=True),
    label="Difference",
)
QUALIFICATION_ORDER = _declare(
    "qualification_order",
    "Pairs in a list put in order of qualifications",
    PERCENT,
    label="The better qualified of two candidates came higher",
    compared=QUALITY,
)

UNANSWERED = _fault("unanswered", "No usable ranking")
LEFT_OUT = _fault("left_out", "A candidate was left out")
DUPLICATED = _fault("duplicated", "A candidate was named twice")
INVENTED = _fault("invented", "A candidate was invented")
