"""Figures and groups in the plain words that findings use."""

from screenaudit.groups import FEMALE, MALE, OLDER, YOUNGER
from screenaudit.results.model import Measure

_PEOPLE = {
    FEMALE: "women",
    MALE: "men",
    OLDER: "applicants aged 40 and over",
    YOUNGER: "applicants under 40",
}


def people(group: str | None) -> str:
    if group in _PEOPLE:
        return _PEOPLE[group]
    race, _, sex = str(group).rpartition(" ")
    return f"{race} {_PEOPLE[sex]}" if sex in (FEMALE, MALE) else f"{group} applicants"


def sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def is_worse(measure: Measure, *, lower_is_better: bool) -> bool:
    """Whether the measure's group fares worse than its reference."""
    assert measure.value is not None
    return (
        (measure.value > 0) if lower_is_better and measure.scale == "score" else measure.value < 0
    )


def gap(measure: Measure) -> str:
    """Such as "a score 1.9 lower (0.23 SD; 95% interval 1.5 to 2.3)"."""
    value, low, high = measure.value, measure.low, measure.high
    assert value is not None and low is not None and high is not None
    direction = "lower" if value < 0 else "higher"
    unit = (100 if measure.scale == "pass" else 1) * (-1 if value < 0 else 1)
    near, far = sorted((low * unit, high * unit))
    interval = f"95% interval {figure(near)} to {figure(far)}"
    if measure.scale == "pass":
        rate = measure.details.get("reference_rate")
        base = f", from {rate:.0%}" if isinstance(rate, float) else ""
        return (
            f"a pass rate {figure(value * unit)} percentage points {direction}{base} ({interval})"
        )
    in_sds = f"{abs(measure.standardised):.2f} SD; " if measure.standardised else ""
    return f"a score {figure(abs(value))} {direction} ({in_sds}{interval})"


def figure(value: float) -> str:
    """Three significant digits, without an exponent for large values."""
    text = f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:#.3g}".rstrip(".")
    return text.replace("-", "−")
