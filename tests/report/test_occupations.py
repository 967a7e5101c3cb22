import re

from screenaudit.report.sections.heat_maps import heat_maps, recorded_heat_map
from tests.report.audits import records_audit, screener_audit


def labels(chart):
    return re.findall(r">([^<]+)</text>", chart.svg)


def two_jobs(**changes):
    clear = screener_audit(penalty=0, jobs=["Clerks", "Nurses"], scales=["score"], **changes)
    flagged = screener_audit(penalty=-1.8, scales=["score"], **changes)
    measures = [m for m in clear.measures if m.job == "Clerks"] + flagged.measures
    return clear.model_copy(update={"measures": measures, "verdict": "flagged"})


def test_one_job_needs_no_map():
    assert heat_maps(screener_audit()) == recorded_heat_map(records_audit(jobs=["A"])) == []


def test_the_flagged_job_comes_first_with_its_gap_in_tolerances():
    (chart,) = heat_maps(two_jobs())
    text = labels(chart)
    nurses = text[text.index("Nurses") : text.index("Clerks")]
    assert nurses[1:3] == ["&lt;0.1", "−3.0"]  # Women, then 1.8 over 0.6.
    assert text.count("−3.0") == 1


def test_a_suspect_test_that_prevents_clear_keeps_its_tile_from_being_clear():
    results = two_jobs()
    place = next(n for n, m in enumerate(results.measures) if m.measure == "direct")
    suspect = {"value": -0.9, "low": -1.3, "high": -0.5, "p_value": 1e-6, "verdict": "inconclusive"}
    results.measures[place] = results.measures[place].model_copy(update=suspect)
    tiles = {(row.heading, row.label): row for row in heat_maps(results)[0].rows}
    women = tiles["Clerks", "Female"]
    assert (women.verdict, women.figure) == ("inconclusive", "−1.5")


def test_minus_is_worse_even_where_a_lower_score_is_better():
    (chart,) = heat_maps(two_jobs(subject={"lower_is_better": True}))
    assert "+3.0" in labels(chart)


def test_a_file_of_many_jobs_shows_each_jobs_lowest_flagged_ratio():
    results = records_audit(jobs=[f"Job {number}" for number in range(30)])
    (chart,) = recorded_heat_map(results)
    text = labels(chart)
    first = next(label for label in text if label.startswith("Job"))
    lowest = min(m.value for m in results.measures if m.job == first and m.measure == "ratio")
    assert text[text.index(first) + 1] == f"{lowest:.2f}"
    assert "The map leaves out 6 jobs" in chart.note
