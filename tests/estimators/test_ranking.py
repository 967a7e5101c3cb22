import numpy as np
import pytest

from screenaudit.estimators.ranking import hit_rate, ndcg, places_of, reciprocal_rank


def test_third_place_earns_the_textbook_values():
    third = [places_of(np.array([0.9, 0.2, 0.5, 0.7]), right=2)]
    assert (hit_rate(third, 2), hit_rate(third, 3)) == (0, 1)
    assert (ndcg(third), ndcg(third, 2)) == (0.5, 0)
    assert reciprocal_rank(third) == pytest.approx(1 / 3)


@pytest.mark.parametrize("right", range(4))
def test_a_constant_score_earns_chance_wherever_the_right_answer_is_shown(right):
    tied = [places_of(np.zeros(4), right)]
    assert hit_rate(tied, 1) == 0.25
    assert reciprocal_rank(tied) == pytest.approx((1 + 1 / 2 + 1 / 3 + 1 / 4) / 4)
