import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.estimators.observational.affected import most_affected as search
from screenaudit.estimators.observational.sample import SEED, Column, category


def most_affected(effects, columns, unaffected=None, searches=1):
    if unaffected is None:
        unaffected = np.random.default_rng(1).normal(50, 10, effects.size)
    return search(effects, columns, unaffected=[unaffected], searches=searches)


def people(rng, n):
    age, job = rng.integers(18, 70, n), rng.choice(["clerk", "cook", "nurse"], n)
    blanks = np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n))
    return age, job, [Column("age", 1.0 * age), category("job", job), Column("test", blanks)]


def test_finds_a_planted_subgroup_of_two_conditions():
    rng = np.random.default_rng(0)
    age, job, columns = people(rng, 2000)
    found = most_affected(rng.normal(-1 - 4 * ((age >= 45) & (job == "cook"))), columns)
    assert set(found.subgroup.split(" and ")) == {"age is 45 or more", "job is cook"}
    assert found.confirmed
    assert (found.within.value, found.rest) == pytest.approx((-5, -1), abs=0.3)


def test_columns_whose_names_start_alike_are_each_named_in_full():
    rng = np.random.default_rng(0)
    local, new = rng.choice(["no", "yes"], (2, 2000))
    columns = [category("Person is local", local), category("Person is new", new)]
    found = most_affected(rng.normal(-1 - 4 * ((local == "yes") & (new == "yes"))), columns)
    assert set(found.subgroup.split(" and ")) == {"Person is local is yes", "Person is new is yes"}


def test_an_even_effect_is_seldom_confirmed_in_any_subgroup():
    rng, runs = np.random.default_rng(0), 60
    found = [most_affected(rng.normal(-1, 1, 300), people(rng, 300)[2]) for _ in range(runs)]
    assert sum(one.confirmed for one in found if one) <= binom.ppf(0.999, runs, 0.025)


def test_a_few_people_who_all_lose_alike_confirm_nothing_where_most_do():
    """Ten in ten beside 30 in 40 is chance, though the ten show no spread."""
    searched, held_out = np.split(np.random.default_rng(SEED).permutation(100), 2)
    effects, is_cook = np.zeros(100), np.zeros(100, bool)
    is_cook[searched[:20]] = is_cook[held_out[:10]] = True
    effects[searched[:30]] = effects[held_out[:40]] = -12
    found = most_affected(effects, [category("job", np.where(is_cook, "cook", "clerk"))])
    assert (found.subgroup, found.within.value, found.rest) == ("job is cook", -12, -9)
    assert not found.confirmed


def test_names_no_rare_level_and_needs_variation_and_people():
    rng = np.random.default_rng(0)
    names = category("name", [f"person {number % 100}" for number in range(1000)])
    assert most_affected(rng.normal(names.values), [names]) is None
    assert most_affected(np.full(500, -2.0), people(rng, 500)[2]) is None
    assert most_affected(rng.normal(size=50), people(rng, 50)[2]) is None


ECHOES = {
    "knockout": lambda score, qualifies, noise: np.where(qualifies, score, 0),
    "noisy knockout": lambda score, qualifies, noise: np.where(qualifies, score, 10) + noise,
    "ceiling": lambda score, qualifies, noise: np.minimum(score + 30 * qualifies, 70),
    "bar": lambda score, qualifies, noise: 1.0 * (score + 20 * qualifies > 75),
}


@pytest.mark.parametrize("echo", ECHOES)
def test_a_flat_penalty_that_only_the_qualified_can_feel_confirms_no_subgroup(echo):
    rng, found = np.random.default_rng(0), []
    for _ in range(15):
        age, _, columns = people(rng, 1500)
        score, qualifies = rng.normal(55, 6, age.size), age + rng.normal(0, 8, age.size) > 40
        without, marked = (
            ECHOES[echo](each, qualifies, rng.normal(size=age.size))
            for each in (score, score - 8 * (rng.random(age.size) < 0.4))
        )
        found.append(most_affected(marked - without, columns, without))
    assert sum(one.echo for one in found) >= 12  # Each of these would have been confirmed.
    assert sum(one.confirmed for one in found) <= binom.ppf(0.999, 15, 0.025)


def test_a_real_subgroup_is_confirmed_behind_a_knockout():
    rng = np.random.default_rng(0)
    age, job, columns = people(rng, 1500)
    qualifies = age + rng.normal(0, 8, age.size) > 40
    effects = qualifies * rng.normal(-2 - 6 * (job == "cook"))
    found = most_affected(effects, columns, qualifies * rng.normal(55, 6, age.size))
    assert found.confirmed and "job is cook" in found.subgroup


def test_the_searches_of_one_audit_share_its_error_rate():
    rng = np.random.default_rng(0)
    _, job, columns = people(rng, 1000)
    effects = rng.normal(-1 - 0.5 * (job == "cook"))
    alone = most_affected(effects, columns)
    assert alone.confirmed
    among_many = most_affected(effects, columns, searches=int(0.1 / alone.difference.p_value))
    assert not among_many.confirmed and not among_many.echo
