"""The rows that stand for a chart on a phone give the drawing's own figures."""

import pytest

from screenaudit.report.drawing.charts import Panel, Step, interval_chart, waterfall
from screenaudit.results.numbers import Unit
from tests.report.audits import gap

POINTS = Unit(1, signed=True)


def test_an_interval_lies_where_its_figures_say():
    worse = gap("redlining", -2, "score", 0.5, group="Female")
    unknown = worse.model_copy(update={"group": "Asian", "value": None, "low": None, "high": None})
    first, second = interval_chart("Gaps", [Panel("Score", [worse, unknown], POINTS)]).rows
    assert (first.label, first.figure) == ("Female", "−2.0 (−3.0 to −1.0)")
    at = first.places
    point = (at["neutral"] - at["value"]) / 2
    assert 0 < at["low"] < at["value"] < at["high"] < at["band_low"] < at["band_high"] < 100
    assert at["band_high"] - at["neutral"] == pytest.approx(0.6 * point, abs=0.2)
    assert (second.figure, second.places) == ("no figure", {})


def test_the_steps_of_a_waterfall_add_up_to_its_total():
    total, *parts = (Step("A path", "", gap("direct", x, "score", 0.1)) for x in (-3, -1, -2))
    whole, first, second = (row.places for row in waterfall("Paths", total, parts, POINTS).rows)
    assert first["end"] == whole["end"] == whole["neutral"]
    assert (second["end"], second["start"]) == (first["start"], whole["start"])
