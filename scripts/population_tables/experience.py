"""Percentiles of years worked since finishing education, from the NLSY79."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE
from screenaudit.population.shipped import OLDEST
from screenaudit.population.workforce import ENOUGH_RECORDS

PERCENTILES = (np.arange(100) + 0.5) / 100
MOST_YEARS = OLDEST - min(FINISHING_AGE.values())
# The first grade of each level above less_than_hs. The survey gives grades and not degrees.
FIRST_GRADES = [12, 13, 14, 16, 17, 19]
# The survey's three races, in the order of RACES.
SURVEY_RACES = ["other", "black", "hispanic", "other", "other", "other", "other"]
# Interviews are up to two years apart, so neighbouring years are pooled.
WINDOW = 2
# Few histories run past this many years; longer careers keep the share of time worked seen here.
LONGEST_OBSERVED = 30


def experience_table(source: Path) -> np.ndarray:
    """By race, sex, education, years since finishing it, and percentile."""
    careers = read_careers(source)
    worked, person = careers.worked.to_numpy(), careers.person.to_numpy()
    of_race = [(careers.race == race).to_numpy() for race in SURVEY_RACES]
    of_sex = [(careers.sex == sex).to_numpy() for sex in "MF"]
    shares = np.zeros((7, 2, len(EDUCATION_LEVELS), MOST_YEARS + 1, len(PERCENTILES)))

    def percentiles(rows: np.ndarray, parent: np.ndarray) -> np.ndarray:
        own = min(len(np.unique(person[rows])) / ENOUGH_RECORDS, 1)
        return own * np.quantile(worked[rows], PERCENTILES) + (1 - own) * parent if own else parent

    for years in range(1, LONGEST_OBSERVED + 1):
        near = np.flatnonzero(abs(careers.since - years) <= min(WINDOW, years - 1))
        everyone = np.quantile(worked[near], PERCENTILES)
        for level, sex in product(range(len(EDUCATION_LEVELS)), range(2)):
            peers = near[(careers.level.to_numpy()[near] == level) & of_sex[sex][near]]
            parent = percentiles(peers, everyone)
            for race in range(7):
                shares[race, sex, level, years] = percentiles(peers[of_race[race][peers]], parent)
    shares[..., LONGEST_OBSERVED:, :] = shares[..., [LONGEST_OBSERVED], :]
    whole_years = np.rint(shares * np.arange(MOST_YEARS + 1)[:, None])
    # Sampling noise must not give a person less experience for being older.
    return np.maximum.accumulate(whole_years, axis=-2).astype(np.uint8)


def read_careers(source: Path) -> pd.DataFrame:
    """One row an interview: years `since` the finishing age, and the share of them `worked`."""
    rows = pd.read_csv(source / "nlsy79_experience.csv.gz").dropna(subset="grade_final")
    # Work before 1978 was not recorded, so older respondents' histories are incomplete.
    rows = rows[rows.age_1979 <= 18].sort_values(["person", "year"])
    rows["level"] = np.digitize(rows.grade_final, FIRST_GRADES)
    rows["finish"] = np.array([FINISHING_AGE[level] for level in EDUCATION_LEVELS])[rows.level]
    later = rows[rows.age > 16]
    finish, age, years = later[["finish", "age", "experience_years"]].to_numpy(float).T
    as_student = {
        # Experience is taken to be nil at 16 where the first interview came later.
        person: np.interp(finish[own[0]], [16, *age[own]], [0, *years[own]])
        for person, own in later.groupby("person").indices.items()
    }
    rows["since"] = rows.age - rows.finish
    rows = rows[rows.since > 0]
    worked = (rows.experience_years - rows.person.map(as_student)) / rows.since
    return rows.assign(worked=worked.clip(0, 1))
