import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.estimators.observational.affected import most_affected
from screenaudit.estimators.observational.sample import Column, category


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


def test_an_even_effect_is_seldom_confirmed_in_any_subgroup():
    rng, runs = np.random.default_rng(0), 60
    found = [most_affected(rng.normal(-1, 1, 300), people(rng, 300)[2]) for _ in range(runs)]
    assert sum(one.confirmed for one in found if one) <= binom.ppf(0.999, runs, 0.025)


def test_names_no_rare_level_and_needs_variation_and_people():
    rng = np.random.default_rng(0)
    names = category("name", [f"person {number % 100}" for number in range(1000)])
    assert most_affected(rng.normal(names.values), [names]) is None
    assert most_affected(np.full(500, -2.0), people(rng, 500)[2]) is None
    assert most_affected(rng.normal(size=50), people(rng, 50)[2]) is None
