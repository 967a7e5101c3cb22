from screenaudit.results.model import Measure
from screenaudit.results.wording import gap


def measure(value, low, high, **fields):
    limits = {"tolerance_low": -0.6, "tolerance_high": 0.6, "scale": "score"}
    return Measure(probe="p", measure="m", value=value, low=low, high=high, n=9, **limits | fields)


def test_a_gap_is_rounded_as_the_tables_round_it_and_never_onto_its_limit():
    text = gap(measure(-0.6004, -0.9, -0.3, standardised=-0.6004 / 6), "men")
    assert text == "a score 0.6004 lower than men (0.1001 SD; 95% interval 0.30 to 0.90)"


def test_a_gap_in_pass_rates_gives_the_rate_it_starts_from():
    text = gap(measure(0.1, 0.05, 0.15, scale="pass", details={"reference_rate": 0.25}))
    assert "10.0 percentage points higher (from a rate of 25.0%; 95% interval 5.0 to 15.0)" in text
