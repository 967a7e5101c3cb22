"""The summary's tables for each job, and its columns of figures."""

import numpy as np
import pytest

from screenaudit.errors import InputError
from screenaudit.report.documents.pages import summary_html
from screenaudit.results.numbers import PERCENT, RATIO, column
from tests.exports.exports import AGGREGATED, audit
from tests.report.test_pages import words

HEADER = "Job,Sex,Race,applicants,selected"


def summary(folder, few_selected, **options):
    rows = [
        (job, sex, "White", 100, k)
        for job, sex, k in zip("AABBCC", "MF" * 3, (50, 30, 20, 25, 9, 9), strict=True)
    ]
    asian = zip("ABC", (2, 10, 40), (few_selected, 6 - few_selected, 20), strict=True)
    rows += [(job, "F", "Asian", n, k) for job, n, k in asian]
    results = audit(folder, HEADER, rows, **AGGREGATED, **options)
    return words(summary_html(results).html)


def test_each_job_has_its_tables_on_request(tmp_path):
    assert "White Male 100" not in summary(tmp_path, 0)
    text = summary(tmp_path, 0, summary_by_job=True)
    assert "White Male 100 50 50.0% 1.00 White Female 100 30 30.0% 0.60" in text
    assert "White Male 100 20 20.0% 0.80 White Female 100 25 25.0% 1.00" in text


def test_no_subtraction_gives_away_two_people_in_one_job(tmp_path):
    texts = {summary(tmp_path, selected, summary_by_job=True) for selected in (0, 1, 2)}
    (text,) = texts
    for row in ("52 26 50.0%", "2 withheld", "10 withheld", "40 20 50.0%"):
        assert f"Asian Female {row}" in text


def test_a_jobs_scoring_rates_use_the_summarys_one_median(tmp_path):
    scores = np.arange(40)
    rows = [("AB"[n // 20], "MF"[n % 2], "White", n) for n in scores]
    rows += [("A", "F", "Asian", 41)] * 4
    results = audit(tmp_path, "Job,Sex,Race,Score", rows, summary_by_job=True)
    assert (results.recorded.median, results.recorded.public.median) == (21.5, 19.5)
    by_job = {part.job: part.public.main[0].selected for part in results.recorded.further}
    assert by_job == {"A": 0, "B": 10}


def test_tables_for_each_job_need_the_jobs(tmp_path):
    with pytest.raises(InputError, match="--by"):
        summary(tmp_path, 0, summary_by_job=True, by="none")


def test_a_column_has_one_precision_and_nothing_rounds_across_a_limit():
    assert column([1, 0.5, None, 0.8], RATIO, [0.8]) == ["1.00", "0.50", "", "0.80"]
    assert column([1, 0.7996, 0], RATIO, [0.8]) == ["1.0000", "0.7996", "0.0000"]
    assert column([0, 0.9997, 0.25], PERCENT) == ["0.00%", "99.97%", "25.00%"]
