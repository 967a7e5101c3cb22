import datetime

import pytest

from screenaudit.results.model import Measure, Results
from screenaudit.verification.differences import Differences


def results(source, probe, **fields):
    usual = {"value": 0.001, "low": -1, "high": 1, "n": 5000, "p_value": 0.5, "people_needed": 300}
    return Results(
        source=source,
        verdict="inconclusive",
        scope="full",
        adverse_impact=None,
        date=datetime.date(2026, 1, 1),
        version="0",
        title="",
        measures=[Measure(probe=probe, measure="direct", **usual | fields)],
        findings=[],
    )


@pytest.mark.parametrize(
    ("change", "if_counted", "if_fitted"),
    [
        ({"value": 0.001 + 1e-10}, True, True),
        ({"value": 0.002}, False, True),
        ({"value": 0.004}, False, False),
        ({"p_value": 0.5001}, False, True),
        ({"p_value": 0.501}, False, False),
        ({"people_needed": 301}, False, True),
        ({"people_needed": 302}, False, False),
        ({"n": 5001}, False, False),
        ({"value": None}, False, False),
        ({"low": -1e6}, False, False),
        ({"verdict": "clear"}, False, False),
    ],
)
def test_only_fitted_figures_get_the_wider_tolerance(change, if_counted, if_fitted):
    for kind, tolerated in (
        (("screener", "paths"), if_counted),
        (("records", "impact"), if_counted),
        (("records", "paths"), if_fitted),
        (("screener", "popresume"), if_fitted),
    ):
        found = Differences(results(*kind, **change), results(*kind))
        assert (found.tolerated, len(found.found)) == ((1, 0) if tolerated else (0, 1))


@pytest.mark.parametrize(
    ("probe", "change", "excusable"),
    [
        ("paths", {"value": 0.5}, True),
        ("paths", {"verdict": "clear"}, False),
        ("impact", {"value": 0.5}, False),
    ],
)
def test_another_library_can_explain_only_a_fitted_estimate(probe, change, excusable):
    found = Differences(results("records", probe, **change), results("records", probe))
    assert found.found and found.only_fitted == excusable
