"""Each occupation's workers by race, sex, age, education and state, from the ACS."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from population_tables.places import STATES
from screenaudit.population.occupations import FEWEST_RECORDS, slugify
from screenaudit.population.profile import EDUCATION_LEVELS
from screenaudit.population.shipped import AGES, YOUNGEST

# Positions in RACES. EEO-1 has no "some other race", and the ZIP code table counts those people
# with the multiracial, so they go there.
RACE_AXIS = {
    "white": 0, "black": 1, "hispanic": 2, "asian": 3, "nhpi": 4, "aian": 5, "multi": 6, "other": 6,
}  # fmt: skip
SEX_AXIS = {"M": 0, "F": 1}
EDUCATION_AXIS = {level: position for position, level in enumerate(EDUCATION_LEVELS)}
STATE_AXIS = {state: position for position, state in enumerate(STATES)}

SHORT_SLUGS = {
    "2100": "lawyers-judges",
    "2310": "school-teachers",
    "9130": "truck-drivers",
}


def occupation_list(source: Path) -> list[dict[str, str | int]]:
    rows = pd.read_csv(source / "occupations.csv", dtype={"occp": str}).sort_values("occp")
    titles = rows.title.str.replace(
        r"(?<= )(And|Of|Or|Except|Including|For|In|The|To)\b",
        lambda word: word[0].lower(),
        regex=True,
    )
    slugs = titles.map(lambda title: slugify(re.split(", (?:except|including) ", title)[0]))
    slugs = slugs.where(~slugs.duplicated(keep=False), titles.map(slugify))
    return [
        {
            "slug": SHORT_SLUGS.get(row.occp, slug),
            "code": row.occp,
            "title": title,
            "family": row.group,
            "records": row.n_records,
        }
        for row, title, slug in zip(rows.itertuples(), titles, slugs, strict=True)
    ]


def worker_tables(source: Path) -> dict[str, np.ndarray]:
    columns = ["occp", "state", "sex", "age", "race_eth", "educ", "weight", "weight_us"]
    records = pd.read_parquet(source / "acs2024_workers.parquet", columns=columns)
    records = with_california_and_texas(records, source)
    records["race_at"] = records.race_eth.map(RACE_AXIS).astype(int)
    records["sex_at"] = records.sex.map(SEX_AXIS).astype(int)
    records["age_at"] = records.age.astype(int) - YOUNGEST
    records["education_at"] = records.educ.map(EDUCATION_AXIS).astype(int)
    records["state_at"] = records.state.map(STATE_AXIS).astype(int)

    tables = {"all_states": by_state(records)}
    shape = (7, 2, len(AGES), len(EDUCATION_LEVELS))
    for code, rows in records.groupby("occp", observed=True):
        if len(rows) >= FEWEST_RECORDS:
            cells = (rows.race_at, rows.sex_at, rows.age_at, rows.education_at)
            tables[f"{code}_workers"] = tabulate(cells, shape, rows.weight_us).astype("<u4")
            tables[f"{code}_records"] = tabulate(cells, shape, None).astype("<u2")
            tables[f"{code}_states"] = by_state(rows)
    return tables


def with_california_and_texas(records: pd.DataFrame, source: Path) -> pd.DataFrame:
    """Split the weight that stands in for the two missing states by their people in each cell."""
    cell = ["sex", "age_band", "race_eth", "educ"]
    people = pd.read_csv(source / "acs2024_population_cells.csv.gz")
    missing = people[people.state.isin(["CA", "TX"])]
    counts = missing.pivot_table("population", cell, "state", aggfunc="sum", fill_value=0)
    california = (counts.CA / (counts.CA + counts.TX)).rename("california")
    bands = pd.cut(records.age, [17, 24, 34, 44, 54, 64, 70], labels=sorted(set(people.age_band)))
    records = records.assign(age_band=bands).join(california, on=cell)
    added = (records.weight_us - records.weight).clip(lower=0)
    share = records.california.fillna(0)
    return records.assign(CA=added * share, TX=added * (1 - share))


def by_state(records: pd.DataFrame) -> np.ndarray:
    table = tabulate((records.race_at, records.state_at), (7, len(STATES)), records.weight)
    for state in ("CA", "TX"):
        table[:, STATE_AXIS[state]] = tabulate((records.race_at,), (7,), records[state])
    return table.astype("<u4")


def tabulate(
    cells: tuple[pd.Series, ...], shape: tuple[int, ...], weights: pd.Series | None
) -> np.ndarray:
    totals = np.bincount(np.ravel_multi_index(cells, shape), weights, minlength=np.prod(shape))
    return totals.round().reshape(shape)
