import numpy as np
import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.records.alternatives import with_alternatives
from screenaudit.records.audit import audit_records
from screenaudit.records.options import RecordsOptions
from screenaudit.results.files import read_results
from tests.exports.exports import audit, write
from tests.results.test_kinds import assert_declared


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def figures(results, kind):
    return {
        m.group: m.value
        for m in results.measures
        if m.measure == f"alternative_{kind}" and "fresh_for" not in m.details
    }


@pytest.mark.parametrize("sign", [1, -1])
def test_another_cutoff(tmp_path, sign):
    """Women who would score 60 to 70 get just over 55, so only a lower cutoff is even."""
    scores = np.linspace(0, 100, 2000).round(1)
    women = np.where((scores >= 60) & (scores < 80), 56, scores)
    rows = [("M", sign * score) for score in scores] + [("F", sign * score) for score in women]
    options = RecordsOptions(score="score", cutoffs=[sign * 60], lower_is_better=sign < 0)
    audit_records(write(tmp_path, "sex,score", rows), options, out=(out := tmp_path / "out"))
    assert invoke("explain", out, "--no-pdf").exit_code == 0

    results = read_results(out)
    ratios = figures(results, "ratio")
    assert ratios["As audited"] == pytest.approx((women >= 60).sum() / (scores >= 60).sum())
    best = results.findings[-1].title.partition(": a")[2]
    assert ratios[f"A{best}"] == figures(results, "kept")[f"A{best}"] == 1
    assert with_alternatives(results) == results
    assert_declared(results)
    invoke("bundle", out, "--out", tmp_path / "bundle.zip")
    assert invoke("verify", tmp_path / "bundle.zip").exit_code == 0


def test_the_unfair_stage_is_the_one_to_drop(tmp_path):
    def applicants(sex, tested):
        return [(sex, 0, 0)] * (1000 - tested) + [(sex, 1, 0), (sex, 1, 1)] * (tested // 2)

    rows = applicants("M", 800) + applicants("F", 400)
    results = with_alternatives(
        audit(tmp_path, "sex,test,offer", rows, stages=["test", "offer"], tool_stage="test")
    )
    assert list(figures(results, "ratio").values()) == [0.5, 1, 0.5]
    assert list(figures(results, "selected").values()) == [0.3, 0.5, 0.6]
    assert results.findings[-1].title == "An alternative did better: drop the step to “test”"


def test_nothing_is_added_without_a_low_ratio(tmp_path):
    rows = [(sex, score) for sex in "MF" for score in range(200)]
    results = audit(tmp_path, "sex,score", rows, score="score")
    assert with_alternatives(results) == results
