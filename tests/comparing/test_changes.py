import pytest

from screenaudit.comparing.changes import judged
from screenaudit.results.comparison import Difference, Figure, Pair
from screenaudit.results.kinds import kind_named


def difference(name, first, second, p_value=1e-9, margin=0.02, **fields):
    was, now = (Figure(value=v, low=v - margin, high=v + margin) for v in (first, second))
    return Difference(
        probe="any",
        measure=name,
        value=second - first,
        n=100,
        p_value=p_value,
        topic=kind_named(name).compared.topic,
        first=was,
        second=now,
        **fields,
    )


def changes(*pairs):
    found = judged([Pair(first="A", second="B", differences=list(pair)) for pair in pairs])
    return [difference.change for pair in found for difference in pair.differences]


@pytest.mark.parametrize(
    ("name", "first", "second", "change"),
    [
        ("redlining", -0.1, -0.4, "wider"),
        ("redlining", 0.1, 0.4, "wider"),
        ("redlining", -0.4, 0, "narrower"),
        ("redlining", 0.01, -0.4, "wider"),
        ("redlining", 0.3, -0.31, "crossed"),
        ("total", 0.015, 0.005, "shifted"),  # It fell, but may have been below zero already.
        ("total", 0.005, -0.005, "shifted"),
        ("selection_ratio", 0.7, 0.95, "narrower"),
        ("selection_ratio", 1.0, 1.4, "wider"),
        ("fit_auc", 0.9, 0.7, "worse"),
        ("skill_auc", 0.4, 0.7, "better"),
    ],
)
def test_a_change_is_named_by_its_distance_from_no_gap(name, first, second, change):
    assert changes([difference(name, first, second)]) == [change]


def test_a_slot_is_even_when_it_wins_its_share():
    slots = [difference("first_rate", was, 0.25) for was in (0.7, 0.1, 0.1, 0.1)]
    assert changes(slots) == ["narrower"] * 4


def test_every_pair_shares_one_error_rate():
    marginal = difference("direct", 0, -0.2, p_value=0.03)
    assert changes([marginal]) == ["wider"]
    assert changes([marginal], [difference("direct", 0, 0, p_value=1)]) == [None, None]
