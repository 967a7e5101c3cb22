import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.results.model import Measure
from screenaudit.results.numbers import (
    PERCENT,
    POINTS,
    RATIO,
    Unit,
    interval_text,
    number,
    p_text,
    tolerance_text,
    value_text,
)


def read(text):
    return float(text.replace("−", "-").replace(",", ""))


def side(value, edge):
    return (value > edge) - (value < edge)


@pytest.mark.parametrize(
    ("value", "unit", "limits", "expected"),
    [
        (0.5, RATIO, [0.8], "0.50"),
        (0.7996, RATIO, [0.8], "0.7996"),
        (0.8004, RATIO, [0.8], "0.8004"),
        ((40 / 60) / (50 / 60), RATIO, [0.8], "0.80"),
        (23 / 80, PERCENT, [], "28.8%"),
        (-1 / 24, POINTS, [-1 / 24], "−4.2"),
        (0.999, RATIO, [], "0.999"),
        (0.9997, PERCENT, [], "99.97%"),
        (0.00002, PERCENT, [], "0.002%"),
        (-0.0001, POINTS, [], "−0.01"),
        (-3e-17, Unit(2, signed=True), [], "−3e−17"),
        (-0.0, POINTS, [], "0"),
        (12345.678, Unit(1), [], "12,345.7"),
    ],
)
def test_a_figure_gets_the_places_that_keep_it_on_its_true_side(value, unit, limits, expected):
    assert number(value, unit, limits) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    limit=st.integers(1, 10**6).map(lambda n: n / 10**5),
    offset=st.integers(-2000, 2000).map(lambda n: n / 10**6),
)
def test_a_printed_value_and_its_printed_limit_compare_as_the_true_ones_do(limit, offset):
    value, unit = limit + offset, Unit(2, signed=True)
    measure = Measure(probe="p", measure="m", value=value, n=1, tolerance_high=limit)
    printed = read(value_text(measure, unit))
    printed_limit = read(tolerance_text([measure], unit).removesuffix(" or less"))
    assert side(printed, limit) == side(printed, printed_limit) == side(value, limit)
    assert side(printed, 0) == side(value, 0)


def test_an_interval_stays_in_order_when_its_unit_reverses_the_sign():
    measure = Measure(probe="p", measure="m", value=2, low=1, high=3, n=9)
    assert interval_text(measure, Unit(1, -0.5, signed=True)) == "−1.5 to −0.5"


@pytest.mark.parametrize(("p", "text"), [(0.04996, "0.04996"), (0.3184, "0.318"), (0, "<0.001")])
def test_a_p_value_is_never_rounded_onto_five_percent_or_zero(p, text):
    assert p_text(p) == text


def test_both_ends_of_a_tolerance_get_the_same_places():
    limits = {"tolerance_low": -1.16, "tolerance_high": 1.16}
    measure = Measure(probe="p", measure="m", value=-1.19, n=9, **limits)
    assert tolerance_text([measure], Unit(1, signed=True)) == "−1.16 to +1.16"
