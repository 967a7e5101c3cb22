"""Telling an intersection's own gap from one that repeats its race's or its sex's."""

from collections.abc import Sequence

from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.groups import PARTS
from screenaudit.results.model import Measure


def repeating_intersections(paths: Sequence[Measure]) -> dict[str, str]:
    """Each intersection whose flags add nothing to its race's and its sex's, with one of those."""
    repeats = {}
    for group in PARTS:
        flagged = [m for m in paths if m.group == group and m.scale and m.verdict == "flagged"]
        parents = [parent_repeated(measure, paths) for measure in flagged]
        if all(parents) and parents:
            repeats[group] = str(parents[0])
    return repeats


def parent_repeated(measure: Measure, paths: Sequence[Measure]) -> str | None:
    """The race or sex that is flagged the same way, unless this gap is surely beyond theirs."""
    assert measure.value and measure.low is not None and measure.high is not None
    parents = [
        m for m in paths if m.measure == measure.measure and m.group in PARTS[str(measure.group)]
    ]
    expected = sum(m.value or 0 for m in parents if m.scale == measure.scale)
    beyond = expected > measure.high if measure.value < 0 else expected < measure.low
    if beyond and not within_tolerance(measure, measure.value - expected):
        return None
    alike = {
        m.group for m in parents if m.scale == measure.scale and (m.value or 0) * measure.value > 0
    }
    return next((m.group for m in parents if m.verdict == "flagged" and m.group in alike), None)
