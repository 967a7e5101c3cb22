"""Surnames by race, and first names by race, sex and year of birth."""

from pathlib import Path

import numpy as np
import pandas as pd

from population_tables.origins import origins
from population_tables.spelling import first_name_spellings, surname_spellings
from screenaudit.groups import FEMALE, MALE
from screenaudit.population.profile import RESUME_YEAR
from screenaudit.population.shipped import AGES, COHORT_YEARS, YOUNGEST

# In the order of RACES. The source counts Pacific Islanders with Asians.
RACE_COLUMNS = [
    f"pct_{race}" for race in ("white", "black", "hispanic", "api", "api", "aian", "multi")
]
# Below this percentage of a name's holders, a sex is mostly there by clerical error.
LEAST_SEX_PERCENT = 10
# The years of birth over which a name's holders are spread when birth records miss them.
LIFESPAN = 70
# What people wrote on the census form in place of a name: placeholders, titles, abbreviations,
# surnames in the wrong box, and phrases such as Maria del Carmen that have lost their spaces.
NOT_FIRST_NAMES = (
    "[^AEIOUY]+|.|AJ|BABY|DE|FNU|MA|MOHD|PATEL|SINGH|KAUR|(MARIA|MA|JOSE)DE(L|JESUS).*|MAGUADALUPE"
)
# A surname stays the same when only sex changes, so those that only women hold are left out too.
NOT_SURNAMES = (
    "ANONYMOUS|DOE|II|PRIVATE|TEST|"
    "AKH?TH?ER|BEGUM|BIBI|DEVI|FATIMA|KAUR|KHANAM|KHATUN|KUMARI|PARVEEN|RANI|SULTANA"
)


def name_tables(source: Path) -> dict[str, np.ndarray | list[str]]:
    surnames = read_census(source / "census2020_surnames.csv.gz", NOT_SURNAMES)
    tables = common_columns("surname", surnames, surname_spellings(surnames))
    tables["surname_origin"] = origins(surnames, "surnames")
    census = read_census(source / "census2020_first_names.csv.gz", NOT_FIRST_NAMES)
    ssa = pd.read_csv(source / "ssa_first_names.csv.gz", keep_default_na=False)
    ssa["name"] = ssa.name.str.upper()
    for sex, percent in ((MALE, 100 - census.pct_female), (FEMALE, census.pct_female)):
        names = census.assign(pct_sex=percent)[percent >= LEAST_SEX_PERCENT]
        births = births_by_cohort(names, ssa[ssa.sex == sex[0]])
        names, births = names[births.any(axis=0)], births[:, births.any(axis=0)]
        tables |= common_columns(sex, names, first_name_spellings(names))
        tables[f"{sex}_origin"] = origins(names, "first_names")
        tables[f"{sex}_sex_share"] = hundredths(names.pct_sex)
        tables[f"{sex}_births"] = births
    return tables


def read_census(path: Path, not_names: str) -> pd.DataFrame:
    names = pd.read_csv(path, keep_default_na=False, na_values=[""])
    names = names[~names.name.str.fullmatch(not_names)]
    return names.sort_values(["pct_white", "name"]).set_index("name")


def common_columns(
    kind: str, names: pd.DataFrame, spellings: list[str]
) -> dict[str, np.ndarray | list[str]]:
    return {
        f"{kind}_name": spellings,
        f"{kind}_holders": names["count"].to_numpy("<u4"),
        f"{kind}_race_shares": hundredths(names[RACE_COLUMNS]).T,
    }


def hundredths(percent: pd.DataFrame | pd.Series) -> np.ndarray:
    return (percent * 100).round().to_numpy("<u2")


def births_by_cohort(names: pd.DataFrame, ssa: pd.DataFrame) -> np.ndarray:
    """People given each name, by cohort (youngest first) and name."""
    recorded = ssa.pivot_table("count", "name", "year", aggfunc="sum", fill_value=0)
    recorded = recorded.reindex(names.index, fill_value=0)
    yearly = recorded[[RESUME_YEAR - age for age in AGES]].to_numpy().T
    yearly = yearly + unrecorded_holders(names, recorded).to_numpy() / LIFESPAN
    cohort_starts = [age - YOUNGEST for age in AGES[::COHORT_YEARS]]
    return np.add.reduceat(yearly, cohort_starts).round().astype("<u4")


def unrecorded_holders(names: pd.DataFrame, recorded: pd.DataFrame) -> pd.Series:
    """Census holders whom US birth records do not explain: immigrants, for the most part.

    The birth records run from 1950 to 2008, so holders born on either side are estimated from the
    nearest year: ten years' worth still alive from before, and twelve up to the census of 2020. For
    mainly White names the remainder is still mostly the very old and very young, and is left out.
    """
    # A name that grew in the six years to 2008 is taken to have grown as much again.
    growth = (recorded[2008] / recorded[2002].clip(lower=1)).clip(1, 4)
    born_here = 10 * recorded[1950] + recorded.sum(axis=1) + 12 * recorded[2008] * growth
    excess = (names["count"] * names.pct_sex / 100 - born_here).clip(lower=0)
    from_abroad = (names.pct_api + names.pct_hispanic >= 50) | (
        (names.pct_black >= 50) & (born_here == 0)
    )
    return excess.where(from_abroad & (names.pct_sex >= 25) & (names["count"] >= 300), 0)
