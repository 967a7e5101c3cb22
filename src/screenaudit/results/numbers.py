"""Figures as text. Rounding never moves a figure onto or across its limit, or onto zero."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal

from screenaudit.results.model import Measure

EXTRA_PLACES = 12
TINY = 1e-5
SMALLEST_P = 0.001
SIGNIFICANCE = 0.05
FOUR_FIFTHS = 0.8


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    places: int
    factor: float = 1  # From the measure's own units to the printed ones.
    suffix: str = ""
    signed: bool = False


PERCENT = Unit(1, 100, "%")
WHOLE_PERCENT = Unit(0, 100, "%")
POINTS = Unit(1, 100, signed=True)  # A difference between two rates, in percentage points.
RATIO = Unit(2)
SD = Unit(2, signed=True)


def number(value: float, unit: Unit, limits: Iterable[float | None] = ()) -> str:
    """Print with the unit's places, or with as many more as keep the figure on its true side."""
    scaled = value * unit.factor
    if scaled == 0:
        return "0" + unit.suffix
    if abs(scaled) < TINY * 10.0**-unit.places:
        return _typeset(f"{scaled:+.0e}", unit)
    edges = [0.0, *(limit * unit.factor for limit in limits if limit is not None)]
    if unit in (PERCENT, RATIO):
        edges.append(unit.factor)  # 99.97% is not everyone, and 0.999 is not the top group.
    sides = {
        edge: _side(scaled, edge)
        for edge in edges
        # A figure that sits on a limit such as 1/24 is rounded just as the limit is.
        if _side(scaled, edge) or not _side(_rounded(edge, unit.places + 4), edge)
    }
    for places in range(unit.places, unit.places + EXTRA_PLACES):
        rounded = _rounded(scaled, places)
        if all(
            _side(rounded, edge) == _side(rounded, _rounded(edge, places)) == side
            for edge, side in sides.items()
        ):
            break
    return _typeset(f"{rounded:+,.{places}f}", unit)


def column(values: Sequence[float | None], unit: Unit, limits: Sequence[float] = ()) -> list[str]:
    """Figures with one number of places: the fewest that keeps each of them on its true side."""
    edges = (0.0, unit.factor, *(limit * unit.factor for limit in limits))
    scaled = [None if value is None else value * unit.factor for value in values]
    known = [each for each in scaled if each is not None]
    for places in range(unit.places, unit.places + EXTRA_PLACES):
        if all(_side(_rounded(x, places), edge) == _side(x, edge) for x in known for edge in edges):
            break
    return [
        "" if each is None else _typeset(f"{_rounded(each, places):+,.{places}f}", unit)
        for each in scaled
    ]


def value_text(measure: Measure, unit: Unit) -> str:
    if measure.value is None:
        return "no figure"
    return number(measure.value, unit, _limits(measure))


def interval_text(measure: Measure, unit: Unit) -> str:
    if measure.low is None or measure.high is None:
        return ""
    ends = sorted((measure.low, measure.high), reverse=unit.factor < 0)
    return " to ".join(number(end, unit, _limits(measure)) for end in ends)


def varying_interval_text(measure: Measure, unit: Unit) -> str:
    """The interval, or nothing where it is the value itself."""
    if measure.low is None or measure.high is None or math.isclose(measure.low, measure.high):
        return ""
    return interval_text(measure, unit)


def tolerance_text(measures: Sequence[Measure], unit: Unit) -> str:
    """The limits that the measures share, precise enough to compare with each of their figures."""
    figures = [x for m in measures for x in (m.value, m.low, m.high) if x is not None]
    needed = [number(limit, unit, figures) for limit in _limits(measures[0]) if limit]
    places = max((len(text.removesuffix("%").partition(".")[2]) for text in needed), default=0)
    alike = replace(unit, places=places) if places > unit.places else unit
    low, high = (
        None if limit is None else number(limit, alike, figures) for limit in _limits(measures[0])
    )
    if low and high:
        return f"{low} to {high}"
    if low:
        return f"{low} or more"
    return f"{high} or less" if high else ""


def ratio_text(value: float, measure: Measure) -> str:
    """A ratio that goes with the measure, on its true side of four-fifths and of the limits."""
    return number(value, RATIO, [FOUR_FIFTHS, *_limits(measure)])


def p_text(p_value: float | None) -> str:
    if p_value is None:
        return ""
    if p_value < SMALLEST_P:
        return f"<{SMALLEST_P}"
    return number(p_value, Unit(3), [SIGNIFICANCE])


def count(amount: float) -> str:
    return f"{amount:,.0f}"


def counted(amount: int, one: str, many: str = "") -> str:
    return f"{amount:,} {one if amount == 1 else many or one + 's'}"


def dollars(amount: float) -> str:
    return f"${amount:.2g}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def plain(value: float) -> str:
    """A cutoff or a setting, as its user would have typed it."""
    return f"{value:,.10g}".replace("-", "−")


def detail(measure: Measure, key: str) -> float | None:
    """A number from a measure's details, if it is there."""
    found = measure.details.get(key)
    return None if found is None or isinstance(found, str) else float(found)


def _limits(measure: Measure) -> tuple[float | None, float | None]:
    return measure.tolerance_low, measure.tolerance_high


def places_for(size: float, digits: int) -> int:
    return min(6, max(0, digits - 1 - math.floor(math.log10(size))))


def _rounded(value: float, places: int) -> float:
    """Halves round away from zero, as they do by hand and in a spreadsheet."""
    shifted = Decimal(f"{value:.15g}").scaleb(places)
    return float(shifted.to_integral_value(ROUND_HALF_UP).scaleb(-places))


def _side(value: float, edge: float) -> int:
    # Float division can leave exactly four-fifths a hair short of 0.8.
    return 0 if math.isclose(value, edge, rel_tol=1e-13) else 1 if value > edge else -1


def _typeset(digits: str, unit: Unit) -> str:
    return (digits if unit.signed else digits.removeprefix("+")).replace("-", "−") + unit.suffix
