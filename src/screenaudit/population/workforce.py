"""One occupation's joint distribution of race, sex, age, education and state.

A cell with enough census records keeps its own shares. A thinner one is topped up from its parent.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.groups import PROTECTED_AGE
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE, Education
from screenaudit.population.shipped import AGES, read_array

Shares = NDArray[np.float64]

ENOUGH_RECORDS = 100

# The least education with which the occupation's licence can be held. Census answers below it are
# raised to it, since no recruiter would believe them.
LEAST_EDUCATION: dict[str, Education] = {
    "1305": "bachelor",  # Architects
    "1825": "master",  # Psychologists
    "2004": "master",  # Mental health counselors
    "2100": "professional_or_doctorate",  # Lawyers and judges
    "2310": "bachelor",  # Elementary and middle school teachers
    "2320": "bachelor",  # Secondary school teachers
    "2330": "bachelor",  # Special education teachers
    "3010": "professional_or_doctorate",  # Dentists
    "3050": "bachelor",  # Pharmacists
    "3090": "professional_or_doctorate",  # Physicians
    "3110": "bachelor",  # Physician assistants
    "3150": "bachelor",  # Occupational therapists
    "3160": "bachelor",  # Physical therapists
    "3220": "associate",  # Respiratory therapists
    "3230": "master",  # Speech-language pathologists
    "3250": "professional_or_doctorate",  # Veterinarians
    "3255": "associate",  # Registered nurses
    "3258": "master",  # Nurse practitioners and midwives
    "3310": "associate",  # Dental hygienists
    "3323": "associate",  # Radiologic technologists
    "3401": "high_school",  # Emergency medical technicians
    "3402": "some_college",  # Paramedics
    "3500": "some_college",  # Licensed practical nurses
    "3740": "high_school",  # Firefighters
    "3802": "high_school",  # Correctional officers
    "3820": "high_school",  # Detectives
    "3870": "high_school",  # Police officers
}

_AGES = np.array(AGES)
_RACE, _SEX, _AGE = np.indices((7, 2, len(AGES)))
_GROUP = _RACE * 2 + _SEX
_AGE_GROUP = np.digitize(_AGES, range(25, 70, 5))  # 18 to 24, 25 to 29, ... 65 to 70.
_GROUP_AND_BAND = _GROUP * 2 + (_AGES >= PROTECTED_AGE)
_GROUP_AND_AGE_GROUP = _GROUP * 10 + _AGE_GROUP
_OLD_ENOUGH = _AGES[:, None] >= [FINISHING_AGE[level] for level in EDUCATION_LEVELS]


@dataclass(frozen=True, slots=True)
class Workforce:
    """Axes follow RACES, SEXES, AGES, EDUCATION_LEVELS and the states table."""

    shares: Shares  # P(race, sex)
    ages: Shares  # P(age | race, sex)
    education: Shares  # P(education | race, sex, age)
    states: Shares  # P(state | race)
    records: Shares  # Census records by race, sex and age.
    raised_share: float  # Workers whose education was raised to LEAST_EDUCATION.
    thin_share: float  # Workers in a race, sex and five-year age group that is thin.


@cache
def load_workforce(code: str) -> Workforce:
    least = EDUCATION_LEVELS.index(LEAST_EDUCATION.get(code, "less_than_hs"))
    reported = read_array("workers", f"{code}_workers").astype(np.float64)
    workers = _believable(reported, least)
    records = _believable(read_array("workers", f"{code}_records"), least).sum(axis=-1)
    by_age = workers.sum(axis=-1)
    thin = _sum_by(_GROUP_AND_AGE_GROUP, records) < ENOUGH_RECORDS
    return Workforce(
        shares=_group_shares(by_age.sum(axis=-1), records.sum()),
        ages=_ages(by_age, records),
        education=_education(workers, records, least),
        states=shrink(
            read_array("workers", f"{code}_states"),
            records.sum(axis=(1, 2)),
            _normalized(read_array("workers", "all_states")),
        ),
        records=records,
        raised_share=float(reported[..., :least].sum() / reported.sum()),
        thin_share=float(by_age[thin[_GROUP_AND_AGE_GROUP]].sum() / by_age.sum()),
    )


def shrink(weights: NDArray[Any], records: NDArray[Any], parent: Shares) -> Shares:
    """Shares along the last axis, with the records that a cell lacks supplied by its parent."""
    own = np.minimum(records / ENOUGH_RECORDS, 1)[..., None]
    shares: Shares = own * _normalized(weights) + (1 - own) * parent
    return shares


def _believable(reported: NDArray[Any], least: int) -> Shares:
    """Raise education to the licence's minimum, then age to the education's finishing age."""
    table = reported.astype(np.float64)
    table[..., least] += table[..., :least].sum(axis=-1)
    table[..., :least] = 0
    for level, first_age in enumerate(_OLD_ENOUGH.argmax(axis=0)):
        table[..., first_age, level] += table[..., :first_age, level].sum(axis=-1)
        table[..., :first_age, level] = 0
    return table


def _group_shares(workers: Shares, records: float) -> Shares:
    """A group that the survey missed gets half a record's weight, so that none has no share."""
    filled = np.where(workers > 0, workers, workers.sum() / records / 2)
    shares: Shares = filled / filled.sum()
    return shares


def _ages(workers: Shares, records: Shares) -> Shares:
    """Each group's age bands, then five-year groups within them, then years within those."""
    bands = np.eye(2)[(_AGES >= PROTECTED_AGE).astype(int)]
    # Nobody is impossible in either band, since anybody may be recast into it.
    band_shares = np.maximum(_by_group(workers @ bands, records), 1e-9)
    age_groups = np.eye(_AGE_GROUP.max() + 1)[_AGE_GROUP]
    years = shrink(
        age_groups.T * workers[:, :, None],
        records @ age_groups,
        _normalized(age_groups.T * workers.sum(axis=(0, 1))),
    )
    ages = np.zeros(workers.shape)
    for band, inside in enumerate(bands.T):
        within = _by_group((workers * inside) @ age_groups, records * inside)
        ages += band_shares[..., [band]] * (within[..., None] * years).sum(axis=-2)
    return _normalized(ages)


def _by_group(workers: Shares, records: Shares) -> Shares:
    """Shares for each race and sex, shrunk toward the race's, and those toward everyone's."""
    everyone = _normalized(workers.sum(axis=(0, 1)))
    by_race = shrink(workers.sum(axis=1), records.sum(axis=(1, 2)), everyone)
    return shrink(workers, records.sum(axis=2), by_race[:, None])


def _education(workers: Shares, records: Shares, least: int) -> Shares:
    """Start from everyone of the same age, and scale to ever finer cells' own shares."""
    # The trace of weight gives ages at which the survey found nobody a possible education.
    allowed = np.arange(len(EDUCATION_LEVELS)) >= least
    parent = _normalized((workers.sum(axis=(0, 1, 2)) + 1e-9 * allowed) * _OLD_ENOUGH)
    shares = np.broadcast_to(parent, workers.shape)
    people = workers.sum(axis=-1, keepdims=True)
    for cells in (_AGE, _SEX, _RACE, _GROUP, _GROUP_AND_BAND, _GROUP_AND_AGE_GROUP):
        expected = _normalized(_sum_by(cells, people * shares))
        target = shrink(_sum_by(cells, workers), _sum_by(cells, records), expected)
        for _ in range(5):  # Proportional fitting: each age must still sum to 1 after scaling.
            scale = np.divide(target, expected, out=np.ones_like(target), where=expected > 0)
            shares = _normalized(shares * np.maximum(scale, 1e-3)[cells])
            expected = _normalized(_sum_by(cells, people * shares))
    return shares


def _sum_by(cells: NDArray[Any], values: Shares) -> Shares:
    totals = np.zeros((cells.max() + 1, *values.shape[cells.ndim :]))
    np.add.at(totals, cells, values)
    return totals


def _normalized(weights: NDArray[Any]) -> Shares:
    totals = weights.sum(axis=-1, keepdims=True)
    shares: Shares = np.divide(weights, totals, out=np.zeros(weights.shape), where=totals > 0)
    return shares
