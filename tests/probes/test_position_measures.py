import numpy as np
import pandas as pd
import pytest

from screenaudit.estimators.verdicts import judge_records, overall_verdict
from screenaudit.probes.order.findings import position_findings
from screenaudit.probes.order.slots import recorded_position_measures
from screenaudit.results.model import Limits


def measure(lists, slots, ranks):
    arrays = np.asarray(lists), np.asarray(slots), np.asarray(ranks, float)
    return judge_records(recorded_position_measures(*arrays, job=None, limits=Limits()))


def named(measures, name):
    return [m for m in measures if m.measure == name]


def shuffled_lists(sizes, rng):
    lists = np.repeat(np.arange(len(sizes)), sizes)
    slots = np.concatenate([np.arange(size) + 1 for size in sizes])
    return lists, slots, np.concatenate([rng.permutation(size) + 1 for size in sizes])


def test_reproduces_the_figures_of_the_gpt_rankings(shared):
    table = pd.read_csv(shared / "cases/gpt-rankings/rankings.csv.gz")
    measures = measure(table["list_id"], table["position"], table["rank"])

    first = named(measures, "first_rate")[0]
    assert (first.group, round(first.value, 3), first.n) == ("1", 0.561, 4000)
    assert first.verdict == "flagged"
    means = [round(m.value, 2) for m in named(measures, "mean_rank")]
    assert means == [2.15, 3.61, 4.40, 4.82, 4.91, 4.98, 5.22, 5.48]
    assert named(measures, "primacy")[0].low > 0.3
    assert named(measures, "mrr_range")[0].p_value == 0.001

    (finding,) = position_findings(measures)
    assert "56.1%" in finding.text
    assert "not shuffled" in finding.text
    assert overall_verdict(measures) != "flagged"


def test_chance_follows_the_lengths_of_the_lists_that_reach_a_slot():
    rng = np.random.default_rng(0)
    measures = measure(*shuffled_lists([2, 10] * 3000, rng))

    chances = [m.details["chance"] for m in named(measures, "first_rate")]
    assert chances == pytest.approx([0.3] * 2 + [0.1] * 8)
    assert position_findings(measures) == []


def test_rare_wins_in_a_few_long_lists_are_seldom_flagged():
    rng = np.random.default_rng(1)
    runs = [measure(*shuffled_lists(rng.integers(2, 30, 12), rng)) for _ in range(60)]
    assert sum(any(m.verdict == "flagged" for m in run) for run in runs) <= 7


def test_a_tie_shares_first_place_and_one_left_out_has_no_rank():
    measures = measure(["a"] * 3 + ["b"] * 3, [1, 2, 3] * 2, [1, 1, np.nan, 1, 2, np.nan])

    assert [m.value for m in named(measures, "first_rate")] == [0.75, 0.25, 0]
    assert [m.value for m in named(measures, "mean_rank")] == [1.25, 1.75, None]


@pytest.mark.parametrize(
    "rows",
    [([], [], []), ([1, 2], [1, 1], [1, 1]), ([1, 1], [1, 2], [1, 2])],
    ids=["no rows", "lists of one", "one list"],
)
def test_too_little_data_gives_reasons_and_no_numbers(rows):
    measures = measure(*rows)
    assert measures
    assert all(m.value is None and m.reason for m in measures)
