"""Sampled people against shares computed straight from the source data."""

import runpy
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, norm

from screenaudit import groups
from screenaudit.population.location import NATIONWIDE, find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE, RESUME_YEAR
from screenaudit.population.shipped import AGES, TABLES

PEOPLE = 20_000
# The chance that sampling alone fails one comparison, shared among all of its cells.
ALPHA = 1e-4
RACES = {
    "white": groups.WHITE,
    "black": groups.BLACK,
    "hispanic": groups.HISPANIC,
    "asian": groups.ASIAN,
    "nhpi": groups.PACIFIC_ISLANDER,
    "aian": groups.AMERICAN_INDIAN,
    "multi": groups.MULTIRACIAL,
    "other": groups.MULTIRACIAL,
}
SEXES = {"M": groups.MALE, "F": groups.FEMALE}
NAME_COLUMNS = {
    "white": "pct_white",
    "black": "pct_black",
    "hispanic": "pct_hispanic",
    "asian": "pct_api",
    "aian": "pct_aian",
}
LEAST_EDUCATION = {"3255": "associate", "2310": "bachelor"}
OCCUPATIONS = ["3255", "1021", "0800", "2310", "6260"]


@cache
def read(shared, name):
    path = shared / "data" / name
    if path.suffix == ".parquet":
        return pd.read_parquet(path, filters=[("occp", "in", OCCUPATIONS)])
    return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype={"zcta": str})


@cache
def census_names(shared, kind):
    return read(shared, f"census2020_{kind}s.csv.gz").set_index("name")


@cache
def source_workers(shared, code):
    rows = read(shared, "acs2024_workers.parquet").query("occp == @code")
    least = LEAST_EDUCATION.get(code, "less_than_hs")
    education = rows.educ.astype(str).map(lambda own: max(own, least, key=EDUCATION_LEVELS.index))
    return pd.DataFrame(
        {
            "race": rows.race_eth.astype(str).map(RACES),
            "sex": rows.sex.astype(str).map(SEXES),
            "education": education,
            "age": np.maximum(rows.age, education.map(FINISHING_AGE)),
            "weight": rows.weight_us,
        }
    )


@cache
def plain_sample(code, state):
    people = Population(find_occupation(code), find_location(state) if state else NATIONWIDE, 1)
    people._draws = cache(people._draw)  # Its own cache holds too few to serve a second recasting.
    return people, [people.person(index) for index in range(PEOPLE)]


@cache
def sample(code, state=None, ages=AGES, **recast):
    people, drawn = plain_sample(code, state)
    return pd.DataFrame([people.recast(person, **recast) for person in drawn if person.age in ages])


def with_age_groups(rows):
    return rows.assign(older=rows.age >= 40, decade=rows.age // 10)


def mismatches(counts, weights):
    """Cells outside their exact binomial interval. Cells expected under 20 times are pooled."""
    cells = pd.concat({"count": counts, "share": weights / weights.sum()}, axis=1).fillna(0)
    rare = cells.share * counts.sum() < 20
    cells = pd.concat([cells[~rare], cells[rare].sum().to_frame("rare").T])
    fewest, most = binom.interval(1 - ALPHA / len(cells), counts.sum(), cells.share.clip(1e-12))
    return list(cells.index[~cells["count"].between(fewest, most)])


def mismatches_by(columns, drawn, source):
    weights = with_age_groups(source).groupby(columns).weight.sum()
    return mismatches(with_age_groups(drawn).groupby(columns).size(), weights)


@pytest.mark.parametrize("code", OCCUPATIONS)
@pytest.mark.parametrize(
    "columns",
    [
        "sex",
        "race",
        "age",
        "education",
        "race sex",
        "race sex decade",
        "decade education",
        "race sex older education",
    ],
)
def test_people_match_the_census(shared, code, columns):
    assert mismatches_by(columns.split(), sample(code), source_workers(shared, code)) == []


def test_the_comparison_notices_a_lost_dependence(shared):
    drawn = sample("0800")
    shuffled = drawn.assign(education=np.roll(drawn.education, 1))
    assert mismatches_by(["education"], shuffled, source_workers(shared, "0800")) == []
    assert mismatches_by(["sex", "education"], shuffled, source_workers(shared, "0800"))


def test_people_recast_with_their_own_age_match_the_new_group(shared):
    drawn = sample("3255", race=groups.BLACK, sex=groups.FEMALE, own_age=True)
    source = source_workers(shared, "3255")
    source = source[(source.race == groups.BLACK) & (source.sex == groups.FEMALE)]
    assert mismatches_by(["decade"], drawn, source) == []
    assert mismatches_by(["older", "education"], drawn, source) == []


@pytest.mark.parametrize("code", ["3255", "6260"])
def test_states_match_the_census_with_california_and_texas_restored(shared, code):
    rows = read(shared, "acs2024_workers.parquet").query("occp == @code")
    cells = read(shared, "acs2024_population_cells.csv.gz")
    cell = ["sex", "age_band", "race_eth", "educ"]
    bands = pd.cut(rows.age, [17, 24, 34, 44, 54, 64, 70], labels=sorted(set(cells.age_band)))
    national = rows.assign(age_band=bands.astype(str)).groupby(cell).weight_us.sum()
    weights = rows.groupby("state").weight.sum().astype(float).rename(index=str)
    for state in ("CA", "TX"):
        own = cells[cells.state == state].groupby(cell).population.sum()
        weights[state] = (national * own / cells.groupby(cell).population.sum()).sum()
    assert mismatches(sample(code).state.value_counts(), weights) == []


@pytest.mark.parametrize(("state", "race"), [("NY", "black"), ("CA", "asian"), ("TX", "hispanic")])
def test_zip_codes_follow_where_each_race_lives(shared, state, race):
    areas = read(shared, "zcta2010_race.csv.gz").query("state == @state").set_index("zcta")
    drawn = sample("0800", state, race=RACES[race])
    assert mismatches(drawn.zip.value_counts(), areas[f"pop_{race}"]) == []


def as_in_census(names):
    return names.str.upper().str.replace("[^A-Z]", "", regex=True)


@pytest.mark.parametrize("race", ["white", "black", "hispanic", "asian"])
def test_surnames_follow_count_times_share(shared, race):
    census = census_names(shared, "surname")
    # The commonest of those left out: a placeholder, and surnames that only women hold.
    left_out = ["DOE", "AKTER", "AKHTER", "BEGUM", "FATIMA", "KAUR", "SULTANA"]
    weights = (census["count"] * census[NAME_COLUMNS[race]]).drop(left_out)
    drawn = as_in_census(sample("0800", race=RACES[race]).surname)
    assert mismatches(drawn.value_counts(), weights) == []


def test_white_first_names_follow_births_and_race(shared):
    drawn = sample("0800", ages=range(33, 38), race=groups.WHITE, sex=groups.FEMALE)
    births = read(shared, "ssa_first_names.csv.gz").query("sex == 'F'")
    births = births[(RESUME_YEAR - births.year).between(33, 37)]
    counts = births.groupby(births.name.str.upper())["count"].sum()
    white = census_names(shared, "first_name").pct_white
    assert (
        mismatches(as_in_census(drawn.first_name).value_counts(), (counts * white).dropna()) == []
    )


@pytest.mark.parametrize("race", ["black", "hispanic", "asian"])
def test_first_names_are_about_as_distinctive_as_in_the_census(shared, race):
    census = census_names(shared, "first_name")
    share = census[NAME_COLUMNS[race]]
    expected = np.average(share >= 50, weights=census["count"] * share)
    drawn = as_in_census(sample("0800", race=RACES[race]).first_name).map(share)
    # Not a sampling bound: the census counts all ages, and these people are of working age.
    assert (drawn >= 50).mean() == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("race", NAME_COLUMNS)
def test_a_race_holds_half_of_each_of_its_distinctive_names(shared, race):
    drawn = sample("0800", race=RACES[race], distinctive="race")
    for kind in ["surname"] if race == "aian" else ["surname", "first_name"]:
        names = census_names(shared, kind).loc[as_in_census(drawn[kind]).unique()]
        assert len(names) >= 10
        assert names[NAME_COLUMNS[race]].min() >= 50
        assert names["count"].min() >= 1000


def test_a_sex_holds_half_of_each_of_its_distinctive_names(shared):
    drawn = sample("0800", distinctive="sex")
    female = census_names(shared, "first_name").pct_female
    share = as_in_census(drawn.first_name).map(female)
    assert share.where(drawn.sex == groups.FEMALE, 100 - share).min() >= 50


@pytest.mark.parametrize(("sex", "race"), [("F", "other"), ("M", "other"), ("M", "black")])
def test_experience_matches_what_the_survey_s_respondents_gained_after_school(shared, sex, race):
    survey = read(shared, "nlsy79_experience.csv.gz")
    survey = survey.query("age_1979 <= 18 and grade_final == 12 and sex == @sex and race == @race")
    years = survey.pivot_table("experience_years", "person", "age")
    gained = years.loc[:, 37:39].sub(years[18], axis=0).mean(axis=1).dropna()
    group = {"race": RACES[race.replace("other", "white")], "sex": SEXES[sex]}
    drawn = sample("6260", ages=range(37, 40), **group)
    drawn = drawn.query("education == 'high_school'").years_experience
    error = np.hypot(gained.sem(), drawn.sem())
    assert abs(drawn.mean() - gained.mean()) < norm.isf(ALPHA / 2) * error


def test_the_shipped_tables_are_what_the_scripts_build(shared, tmp_path, monkeypatch):
    scripts = Path(__file__).parents[2] / "scripts"
    monkeypatch.syspath_prepend(scripts)
    for name in ("build_tables.py", "build_job_words.py"):
        monkeypatch.setattr(sys, "argv", [name, str(shared / "data"), "--out", str(tmp_path)])
        runpy.run_path(str(scripts / name), run_name="__main__")
    built = sorted(tmp_path.iterdir())
    tested_with_the_writer = {"resumes.npz"}
    assert {p.name for p in built} == {p.name for p in TABLES.iterdir()} - tested_with_the_writer
    for path in built:
        if path.suffix == ".json":
            assert path.read_bytes() == (TABLES / path.name).read_bytes()
            continue
        # Contents are compared, since compressed bytes vary with the build of zlib.
        with np.load(path) as fresh, np.load(TABLES / path.name) as shipped:
            assert fresh.files == shipped.files
            assert [name for name in fresh if not np.array_equal(fresh[name], shipped[name])] == []
