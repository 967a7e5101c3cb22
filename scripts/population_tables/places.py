"""Residents of each ZIP code by race."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

# In ZIP code order, so that states next to each other in a CDF are near each other on the map.
STATES = {
    "MA": "Massachusetts",
    "RI": "Rhode Island",
    "NH": "New Hampshire",
    "ME": "Maine",
    "VT": "Vermont",
    "CT": "Connecticut",
    "NJ": "New Jersey",
    "NY": "New York",
    "PA": "Pennsylvania",
    "DE": "Delaware",
    "DC": "District of Columbia",
    "MD": "Maryland",
    "VA": "Virginia",
    "WV": "West Virginia",
    "NC": "North Carolina",
    "SC": "South Carolina",
    "GA": "Georgia",
    "FL": "Florida",
    "AL": "Alabama",
    "TN": "Tennessee",
    "MS": "Mississippi",
    "KY": "Kentucky",
    "OH": "Ohio",
    "IN": "Indiana",
    "MI": "Michigan",
    "IA": "Iowa",
    "WI": "Wisconsin",
    "MN": "Minnesota",
    "SD": "South Dakota",
    "ND": "North Dakota",
    "MT": "Montana",
    "IL": "Illinois",
    "MO": "Missouri",
    "KS": "Kansas",
    "NE": "Nebraska",
    "LA": "Louisiana",
    "AR": "Arkansas",
    "OK": "Oklahoma",
    "TX": "Texas",
    "CO": "Colorado",
    "WY": "Wyoming",
    "ID": "Idaho",
    "UT": "Utah",
    "AZ": "Arizona",
    "NM": "New Mexico",
    "NV": "Nevada",
    "CA": "California",
    "HI": "Hawaii",
    "OR": "Oregon",
    "WA": "Washington",
    "AK": "Alaska",
}

# In the order of RACES. The source counts Pacific Islanders with Asians.
RACE_COLUMNS = [
    f"pop_{race}" for race in ("white", "black", "hispanic", "asian", "asian", "aian", "other")
]
FORMER_CONNECTICUT_COUNTIES = ["Litchfield", "Middlesex", "New London", "Tolland", "Windham"]


def county_name(text: str) -> str:
    """One spelling for each county. An independent city ends in "city", as in census tables."""
    text = re.sub(r"^City and (County|Borough) of | (County|Parish|\(CA\)|Census Area)$", "", text)
    text = re.sub(r" (City and Borough|Borough|Municipality)$|(?<=City) \(city\)$", "", text)
    return re.sub(r"^City of (.+)|(.+) \(city\)?$", r"\1\2 city", text)


def place_tables(source: Path) -> dict[str, np.ndarray | list[str]]:
    areas = pd.read_csv(source / "zcta2010_race.csv.gz", dtype={"zcta": str}, keep_default_na=False)
    areas = areas.sort_values("zcta")
    areas["city"] = areas.city.str.replace(r"^Mc ", "Mc", regex=True)
    areas["county"] = areas.county.map({name: county_name(name) for name in set(areas.county)})
    # A few ZIP codes still carry a county that planning regions replaced. Left so, the county
    # would seem to hold those few alone, so each joins the region of the ZIP code before it.
    replaced = (areas.state == "CT") & areas.county.isin(FORMER_CONNECTICUT_COUNTIES)
    areas["county"] = areas.county.mask(replaced).ffill()
    tables = {}
    for state, rows in areas.groupby("state"):
        tables[f"{state}_place"] = (rows.city + "\t" + rows.zcta).tolist()
        tables[f"{state}_county"] = rows.county.tolist()
        tables[f"{state}_residents"] = rows[RACE_COLUMNS].to_numpy("<u4").T
    return tables
