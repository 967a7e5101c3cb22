"""Build the tables that give resumes their area codes and the names of employers and schools.

Usage: python scripts/build_resume_tables.py SOURCE_FOLDER [--out FILE]

It reads the population tables, so build those first.
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from build_tables import write_archive
from phonenumbers.geodata import GEOCODE_DATA

from screenaudit.population.location import state_names
from screenaudit.population.shipped import TABLES, read_lines

TABLE = TABLES / "resumes.npz"
EXCHANGES_IN_A_CODE = 800
HOLDERS = 1_500, 15_000  # Familiar enough to read as a name, and too rare to bring anyone to mind.
MOST_SHARING = 6  # Names with the same four letters in a row, or the same last three.
UNSUITABLE = re.compile(
    "m[ae]n$|^mc|^o[bcdhkmnrst]|ass|ball|black|blood|boy|but|coffin|christ|church|cock|coon|crap|dick|"
    "fag|gay|girl|hell|hook|jew|kill|lord|lynch|nig|pentec|bologna|pope|priest|rape|sex|slaught|tit|white|young"
)


def area_code_tables() -> dict[str, np.ndarray]:
    """For each ZIP code, the area code with the most exchanges in its city, or else nearby."""
    exchanges: dict[str, Counter[int]] = defaultdict(Counter)
    for prefix, described in GEOCODE_DATA.items():
        if prefix[0] == "1":
            # An area code that serves one city is listed whole, and not exchange by exchange.
            count = EXCHANGES_IN_A_CODE if len(prefix) == 4 else 1
            exchanges[described.get("en", "")][int(prefix[1:4])] += count
    tables = {}
    for state in state_names():
        places = pd.DataFrame(
            [line.split("\t") for line in read_lines("places", f"{state}_place")],
            columns=["city", "zip"],
        ).assign(county=read_lines("places", f"{state}_county"))
        code = places.city.map(lambda city, state=state: _commonest(exchanges, city, state))
        for nearby in ([places.county, places.zip.str[:3]], [places.county], [places.zip.str[:3]]):
            code = code.fillna(_usual(code, nearby))
        tables[f"{state}_area_code"] = _usual(code.ffill().bfill(), [places.city]).to_numpy("<u2")
    return tables


def _usual(codes: pd.Series, groups: list[pd.Series]) -> pd.Series:
    """For each row, its group's commonest code, or the lowest of those that tie."""
    counts = codes.groupby([*groups, codes]).transform("count")
    commonest = codes.where(counts == counts.groupby(groups).transform("max"))
    return commonest.groupby(groups).transform("min")


def _commonest(exchanges: dict[str, Counter[int]], city: str, state: str) -> float:
    spellings = (city, city.replace("Saint ", "St. "), f"{city} City")
    names = [f"{spelling}, {state}" for spelling in spellings] + ["Washington D.C."] * (
        state == "DC"
    )
    found = next((exchanges[name] for name in names if name in exchanges), None)
    return min(found, key=lambda code: (-found[code], code)) if found else np.nan


def proper_names(source: Path) -> list[str]:
    """Surnames that are no first name, place or real college, and that no short pattern finds."""
    surnames, first_names, colleges, places = (
        pd.read_csv(source / f"{name}.csv.gz", keep_default_na=False)
        for name in ("census2020_surnames", "census2020_first_names", "colleges", "zcta2010_race")
    )
    taken = {*first_names.name[first_names["count"] >= 500].str.lower(), *places.city.str.lower()}
    taken |= set(re.findall("[a-z]+", " ".join(colleges.name).lower()))
    # A name that one minority mostly holds would be a cue of its own.
    usual = surnames[surnames["count"].between(*HOLDERS) & (surnames.pct_white.astype(float) >= 70)]
    names, used = [], Counter[str]()
    for name in usual.sort_values(["count", "name"], ascending=False).name.str.lower():
        parts = {name[start : start + 4] for start in range(len(name) - 3)} | {f"{name[-3:]}$"}
        fits = 5 <= len(name) <= 9 and name not in taken and not UNSUITABLE.search(name)
        if fits and all(used[part] < MOST_SHARING for part in parts):
            used.update(parts)
            names.append(name.capitalize())
    return sorted(names)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the tables that resumes are written from.")
    parser.add_argument("source", type=Path, help="the folder of source data")
    parser.add_argument("--out", type=Path, default=TABLE, help="where to write the table")
    options = parser.parse_args()
    if not (options.source / "colleges.csv.gz").is_file():
        parser.error(f"{options.source} has no colleges.csv.gz; docs/data.md lists the sources")
    write_archive(options.out, area_code_tables() | {"proper_names": proper_names(options.source)})


if __name__ == "__main__":
    main()
