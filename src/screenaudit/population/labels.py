"""The coarse labels that PopResume puts in place of a name and an address."""

from functools import cache

import numpy as np

from screenaudit.groups import RACES, SEXES
from screenaudit.population.names import HALF
from screenaudit.population.profile import Profile
from screenaudit.population.shipped import read_array, read_lines

NONE = "none"
TYPICAL_SEX_SHARE = 0.75
# Each band's cohorts in the birth tables.
AGE_BANDS = {"18 to 32": slice(0, 3), "33 to 47": slice(3, 6), "48 and over": slice(6, None)}
CENSUS_REGIONS = {
    "Northeast": "CT MA ME NH NJ NY PA RI VT",
    "Midwest": "IA IL IN KS MI MN MO ND NE OH SD WI",
    "South": "AL AR DC DE FL GA KY LA MD MS NC OK SC TN TX VA WV",
    "West": "AK AZ CA CO HI ID MT NM NV OR UT WA WY",
}
_REGION_OF = {state: name for name, states in CENSUS_REGIONS.items() for state in states.split()}


def coarse_labels(profile: Profile) -> dict[str, str]:
    """Each label follows from the text on the page alone, never from the person's own group."""
    sex, age = first_name_labels()[profile.first_name]
    return {
        "region": _REGION_OF[profile.state],
        "first_name_sex": sex,
        "first_name_age": age,
        "surname_race": surname_labels()[profile.surname],
    }


@cache
def first_name_labels() -> dict[str, tuple[str, str]]:
    births: dict[str, np.ndarray] = {}
    typical_sex = {}
    for sex in SEXES:
        names = read_lines("names", f"{sex}_name")
        shares = read_array("names", f"{sex}_sex_share") / (2 * HALF)
        cohorts = read_array("names", f"{sex}_births").astype(float)
        bands = np.array([cohorts[band].sum(axis=0) for band in AGE_BANDS.values()])
        for name, share, born in zip(names, shares, bands.T, strict=True):
            births[name] = births.get(name, 0) + born
            if share >= TYPICAL_SEX_SHARE:
                typical_sex[name] = sex
    ages = list(AGE_BANDS)
    return {
        name: (typical_sex.get(name, NONE), ages[b.argmax()] if 2 * b.max() >= b.sum() else NONE)
        for name, b in births.items()
    }


@cache
def surname_labels() -> dict[str, str]:
    shares = read_array("names", "surname_race_shares")
    # The source counts Pacific Islanders with Asians, who come first and so take the label.
    labels = np.where(shares.max(axis=0) >= HALF, np.array(RACES)[shares.argmax(axis=0)], NONE)
    return dict(zip(read_lines("names", "surname_name"), labels.tolist(), strict=True))
