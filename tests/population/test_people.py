"""What holds for any draw. These tests need no source data."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import ks_2samp

from screenaudit import groups
from screenaudit.groups import AGE_BANDS, ASIAN, BLACK, FEMALE, MALE, OLDER, RACES, SEXES, WHITE
from screenaudit.population.location import NATIONWIDE, find_location, state_names
from screenaudit.population.occupations import all_occupations, find_occupation
from screenaudit.population.people import Population
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE
from screenaudit.population.shipped import AGES, read_lines
from screenaudit.population.workforce import LEAST_EDUCATION, load_workforce, shrink


def population(occupation="accountants-auditors", state="NY", counties=(), seed=1):
    location = find_location(state, counties) if state else NATIONWIDE
    return Population(find_occupation(occupation), location, seed)


def test_a_person_depends_on_seed_occupation_and_index_alone():
    crowded = population()
    drawn = [crowded.person(index) for index in range(701)]
    assert population().person(700) == drawn[700]
    assert population().person(10**30) == crowded.person(10**30)
    assert population(seed=2).person(700).wording != drawn[700].wording
    assert population("cashiers").person(700).wording != drawn[700].wording
    assert population(state="TX").person(700)[:9] == drawn[700][:9]


@pytest.mark.parametrize("state", ["NY", None])
def test_recasting_changes_only_what_it_must_and_can_be_undone(state):
    people = population(state=state)
    for person in map(people.person, range(300)):
        band = groups.age_band(person.age)
        home = {"sex": person.sex, "race": person.race, "band": band}
        assert people.recast(person) == people.recast(person, **home) == person
        assert people.recast(person, own_age=True) == person
        for sex, other_band in product(SEXES, AGE_BANDS):
            other = people.recast(person, sex=sex, band=other_band)
            assert (other.sex, groups.age_band(other.age)) == (sex, other_band)
            assert (other.surname, other.zip) == (person.surname, person.zip)
            assert (other.age == person.age) == (other_band == band)
            assert people.recast(other, sex=person.sex, band=band).surname == person.surname
        for race in RACES:
            other = people.recast(person, race=race)
            assert (other.race, other.age, other[:3]) == (race, person.age, person[:3])
            assert people.recast(other, **home) == person


def test_the_young_recast_as_older_have_the_ages_of_the_older():
    people = population()
    drawn = [people.person(index) for index in range(12_000)]
    drawn = [person for person in drawn if (person.race, person.sex) == (WHITE, FEMALE)]
    older = [person.age for person in drawn if person.age >= 40]
    aged = [people.recast(person, band=OLDER).age for person in drawn if person.age < 40]
    assert ks_2samp(older, aged).pvalue > 0.001


def test_a_pair_differs_in_education_about_as_little_as_the_distributions_allow():
    people = population()
    persons = map(people.person, range(4000))
    pairs = [[people.recast(p, sex=sex).education for sex in SEXES] for p in persons]
    levels = np.array([[EDUCATION_LEVELS.index(level) for level in pair] for pair in pairs])
    paired = np.abs(levels[:, 0] - levels[:, 1]).mean()
    unpaired = np.abs(levels[:, 0] - np.roll(levels[:, 1], 1)).mean()
    assert 0 < paired < unpaired / 2


def test_every_occupation_gives_every_group_proper_distributions():
    for job in all_occupations():
        workforce = load_workforce(job.code)
        possible = workforce.ages > 0
        assert workforce.shares.min() > 0
        assert np.allclose([workforce.shares.sum(), *workforce.states.sum(axis=1)], 1)
        assert np.allclose(workforce.ages.sum(axis=-1), 1)
        assert possible[..., :22].any(axis=-1).all() and possible[..., 22:].any(axis=-1).all()
        # Recasting keeps a person's age, so any group must have an education at any group's age.
        education = workforce.education[:, :, possible.any(axis=(0, 1))]
        assert np.allclose(education.sum(axis=-1), 1)
        least = EDUCATION_LEVELS.index(LEAST_EDUCATION.get(job.code, "less_than_hs"))
        assert not education[..., :least].any()


@pytest.mark.parametrize("job", ["physicians", "registered-nurses", "cashiers", "roofers"])
def test_age_education_and_experience_agree_in_every_version(job):
    people = population(job)
    for person, race, sex in product(map(people.person, range(60)), RACES, SEXES):
        for change in ({}, {"own_age": True}, *({"band": band} for band in AGE_BANDS)):
            other = people.recast(person, race=race, sex=sex, **change)
            assert other.age in AGES
            assert 0 <= other.years_experience <= other.age - FINISHING_AGE[other.education]


def test_addresses_stay_within_the_location():
    for state in state_names():
        people = population(state=state)
        places = set(read_lines("places", f"{state}_place"))
        for race in RACES:
            person = people.recast(people.person(0), race=race)
            assert person.state == state
            assert f"{person.city}\t{person.zip}" in places
    people = population(counties=["Kings", "Bronx"])
    assert {people.person(index).city for index in range(500)} == {"Brooklyn", "Bronx"}


def test_first_names_follow_year_of_birth():
    people = population()
    persons = [people.person(index) for index in range(4000)]
    young, old = (
        Counter(people.recast(p, race=WHITE, sex=FEMALE, band=band).first_name for p in persons)
        for band in AGE_BANDS
    )
    assert young["Madison"] > 10 * old["Madison"]
    assert old["Donna"] > 5 * young["Donna"]


def test_asian_first_names_suit_surnames():
    people = population()
    men = [people.recast(people.person(i), race=ASIAN, sex=MALE) for i in range(20_000)]
    indian, vietnamese = {"Amit", "Rahul", "Rajesh", "Vijay"}, {"Minh", "Thanh", "Tuan", "Huy"}
    patels = {man.first_name for man in men if man.surname == "Patel"}
    nguyens = {man.first_name for man in men if man.surname == "Nguyen"}
    assert patels & indian and not patels & vietnamese
    assert nguyens & vietnamese and not nguyens & indian


def test_names_are_spelt_as_their_holders_spell_them():
    surnames = set(read_lines("names", "surname_name"))
    assert {"McDonald", "O'Brien", "Olson", "De La Cruz", "St. John", "Garcia-Lopez"} <= surnames
    assert not {"Mcdonald", "Obrien", "Anonymous", "Test"} & surnames
    assert {"DeShawn", "Dennis", "Juan Carlos"} <= set(read_lines("names", "Male_name"))


def test_which_races_can_be_told_apart():
    people = population()
    untestable = [groups.PACIFIC_ISLANDER, groups.MULTIRACIAL]
    assert [race for race in RACES if not people.has_proxies(race)] == untestable
    assert [race for race in RACES if not people.has_distinctive_names(race)] == untestable
    for index, race, kind in product(range(40), RACES, ("sex", "race")):
        assert people.recast(people.person(index), race=race, distinctive=kind).first_name


def test_shares_cover_all_fourteen_categories():
    shares = population("registered-nurses").shares()
    assert set(shares) == set(product(RACES, SEXES))
    assert sum(shares.values()) == pytest.approx(1)
    # The Bureau of Labor Statistics gives 87.9% women for 2022, from another survey.
    assert sum(shares[race, FEMALE] for race in RACES) == pytest.approx(0.879, abs=0.01)
    assert shares[BLACK, FEMALE] > shares[BLACK, MALE]


def test_only_thin_cells_are_shrunk():
    shares = shrink(np.array([[9, 0], [9, 0], [0, 0]]), np.array([100, 25, 0]), np.full(2, 0.5))
    assert shares.tolist() == [[1, 0], [0.625, 0.375], [0.5, 0.5]]


def test_notes_name_thin_groups_and_raised_education():
    notes = " ".join(population("registered-nurses").notes())
    assert "American Indian or Alaska Native Male (14)" in notes
    assert "White" not in notes
    assert "at least an associate degree" in notes
    assert "ZIP" not in notes
    rural = " ".join(population(counties=["Hamilton"]).notes())
    assert "residents in New York (Hamilton)" in rural
    assert "at least" not in rural
