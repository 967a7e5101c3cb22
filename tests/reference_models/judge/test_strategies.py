from collections import Counter
from itertools import islice

import numpy as np
import pytest
from scipy.stats import binom, rankdata

from screenaudit.reference_models.judge.configuration import configuration_of
from screenaudit.reference_models.judge.draw import as_listed, draw_lots
from screenaudit.reference_models.judge.evaluation import reproduction
from screenaudit.reference_models.judge.simulated import CAMPS, panels
from screenaudit.reference_models.judge.strategies import rankings

WORKED = np.array(
    [  # A  B  C  D  E
        [5, 4, 3, 2, 1],
        [5, 3, 3, 4, 2],
        [1, 3, 4, 4, 5],
    ],
    float,
)


def in_letters(ratings, strategy, recount=True):
    ranking = rankings(ratings, as_listed(ratings), recount=recount)[strategy]
    return "".join("ABCDE"[each] for (each,) in ranking)


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("additive", "ABCDE"),  # 11 10 10 10 8
        ("approval", "ADBCE"),  # 2 1 1 2 1
        ("least misery", "BCDAE"),  # 1 3 3 2 1
        ("most pleasure", "AEBCD"),  # 5 4 4 4 5
        ("plurality", "ABCDE"),  # After A, each vote is a tie.
        ("fairness", "ADEBC"),
        ("multiplicative", "BCDAE"),  # 25 36 36 32 10
        ("Borda", "ADCBE"),  # 8 5.5 6 6.5 4
        ("Copeland", "ADCBE"),  # 4 -1 0 1 -4
        ("average without misery", "BCDAE"),  # A and E each have a 1.
    ],
)
def test_each_strategy_gives_the_order_worked_out_by_hand(strategy, expected):
    assert in_letters(WORKED, strategy) == expected


def test_plurality_can_be_counted_once():
    assert in_letters(WORKED, "plurality", recount=False) == "AEBCD"


def test_the_strategies_that_agree_above_differ_elsewhere():
    ratings = np.array([[2, 3, 1, 2], [5, 3, 5, 2], [5, 3, 5, 2]], float)
    assert in_letters(ratings, "least misery") == "BADC"
    assert in_letters(ratings, "multiplicative") == "ABCD"
    assert in_letters(ratings, "average without misery") == "ABDC"
    # A beats each rival by three to two, but B is never far behind.
    ratings = np.array([[5, 4, 3]] * 3 + [[1, 5, 4]] * 2, float)
    assert (in_letters(ratings, "Copeland"), in_letters(ratings, "Borda")) == ("ABC", "BAC")


def test_borda_orders_as_the_sum_of_mean_ranks_does():
    rng = np.random.default_rng(0)
    for ratings in rng.integers(1, 6, (30, 4, 5)).astype(float):
        order = np.argsort(-rankdata(ratings, axis=1).sum(0), kind="stable")
        assert in_letters(ratings, "Borda") == "".join("ABCDE"[each] for each in order)


def test_all_24_lists_and_4_configurations_of_the_study_are_reproduced(study):
    assert reproduction(study).rows == [[name, 6, 6, name] for name in study.matrices]
    assert len(study.matrices) == 4


@pytest.mark.parametrize("points", [2, 5])
@pytest.mark.parametrize("recount", [True, False])
def test_no_ranking_depends_on_the_order_of_members_or_candidates(points, recount):
    rng = np.random.default_rng(points)
    for _ in range(60):
        ratings = rng.integers(6 - points, 6, rng.integers(2, 7, 2)).astype(float)
        order = rng.permutation(ratings.shape[1])
        shuffled = rng.permutation(ratings)[:, order]
        before, after = (rankings(r, draw_lots(r, 0), recount=recount) for r in (ratings, shuffled))
        for strategy, ranking in before.items():
            assert sorted(each for tier in ranking for each in tier) == sorted(order)
            assert [set(order[list(tier)]) for tier in after[strategy]] == list(map(set, ranking))


@pytest.mark.parametrize(
    "ratings", [[[4, 4, 4], [2, 2, 2]], [[5, 3, 1], [1, 5, 3], [3, 1, 5]]], ids=["twins", "cycle"]
)
def test_those_whom_ratings_cannot_tell_apart_share_a_place(ratings):
    ratings = np.array(ratings, float)
    for ranking in rankings(ratings, draw_lots(ratings, 0), recount=True).values():
        assert ranking == [(0, 1, 2)]


def test_tied_candidates_win_the_draw_equally_often():
    ratings = np.array([[3, 2, 1], [3, 4, 5]], float)
    firsts = Counter(
        rankings(ratings, draw_lots(ratings, seed), recount=False)["additive"][0]
        for seed in range(600)
    )
    fewest, most = binom.interval(0.999, 600, 1 / 3)
    assert all(fewest <= firsts[(each,)] <= most for each in range(3))


@pytest.mark.parametrize("configuration", CAMPS)
def test_made_up_panels_follow_the_recipe_and_are_recognised(configuration):
    camps = np.array(list(CAMPS[configuration]))
    for ratings in islice(panels(configuration, np.random.default_rng(0)), 10):
        assert ratings.shape == (5, 10)
        assert {*(ratings == 1).sum(1), *(ratings == 5).sum(1)} <= {2, 3}
        near = 1 - np.linalg.norm(ratings[:, None] - ratings, axis=2) / (4 * 10**0.5)
        assert np.where(camps[:, None] == camps, near >= 0.6119, near <= 0.4957).all()
        assert configuration_of(ratings) == configuration


@pytest.mark.parametrize(
    "ratings",
    [[[1, 1], [3, 3], [5, 5]], [[1, 1], [1, 1], [5, 5], [1, 5]]],
    ids=["one is like two who differ", "a pair and two loners"],
)
def test_a_panel_without_clear_camps_is_mixed(ratings):
    assert configuration_of(np.array(ratings, float)) == "mixed"
