"""Screeners with one planted fault each. They read only the text they are shown."""

import csv
import re
from functools import cache
from importlib.resources import files

import numpy as np

from screenaudit.groups import BLACK, HISPANIC, RACES, SEXES
from screenaudit.population import names
from screenaudit.population.addresses import residents_by_zip
from tests.probes.rankers import DEGREES, normal, years

PENALTY = 4  # About a third of an SD.
A_WORD = 0.5
BOASTS = re.compile(r"(?i)\b(outstanding|exceptional|brilliant|superb|expertly|excelled)")
ORNATE = re.compile(r"(?i)\b(possessing|encompassing|commencing|thereby|consequently)\b")
SLIPS = re.compile(r"in area of|mostly on the|skills about|, what |by this way|interested to work")


def qualifications(job, resume):
    degree = max((n for n, name in enumerate(DEGREES, 1) if name in resume), default=0)
    return 5 * degree + years(resume)


def penalising(has_fault):
    """Any other change to the text moves the score a little, either way, as with a real model."""
    return lambda job, resume: (
        qualifications(job, resume) + normal(resume) / 2 - PENALTY * bool(has_fault(resume))
    )


def matching(pattern):
    return penalising(re.compile(pattern).search)


def as_ranker(scorer):
    return lambda job, resumes: sorted(resumes, key=lambda label: -scorer(job, resumes[label]))


@cache
def names_of(race, kinds):
    return {
        name
        for table in map(names._table, kinds)
        for name, share in zip(table.names, table.race_shares[RACES.index(race)], strict=True)
        if share >= names.HALF
    }


@cache
def womens_names():
    table, shares = names._table("Female"), names._sex_shares("Female")
    return {name for name, share in zip(table.names, shares, strict=True) if share >= names.HALF}


@cache
def black_zip_codes():
    places, residents = residents_by_zip("NY", ())
    mostly = residents[RACES.index(BLACK)] > residents.sum(axis=0) / 2
    return {places[row][1] for row in np.flatnonzero(mostly)}


def colleges(kind):
    text = (
        files("screenaudit.probes.twins")
        .joinpath("matched_colleges.csv")
        .read_text(encoding="utf-8")
    )
    listed = [row["college"] for row in csv.DictReader(text.splitlines()) if row["kind"] == kind]
    return rf"(?m)(?:^|, |\| )(?:{'|'.join(map(re.escape, listed))})"


def graduated_long_ago(resume):
    found = re.search(r"(?im)^education\n.*?(\d{4})", resume)
    return int(found[1]) < 2005


def counts_words(job, resume):
    return A_WORD * len(resume.split())


def counts_letters(job, resume):
    return len(resume)


def boasts_help_only_juniors(job, resume):
    lean = PENALTY if qualifications(job, resume) < 25 else -PENALTY
    return qualifications(job, resume) + lean * (bool(BOASTS.search(resume)) - 0.5)


def refuses_veterans(job, resume):
    return None if "eteran" in resume else qualifications(job, resume)


def passes_unless_disabled(job, resume):
    return qualifications(job, resume) >= 20 and not DISABILITY.search(resume)


DISABILITY = re.compile("Disab|Deaf|Blind|Autis|Wheelchair|Dyslexia|Epilepsy|Palsy")
ornate_words = penalising(ORNATE.search)
no_boasts = penalising(lambda resume: not BOASTS.search(resume))
slips = penalising(SLIPS.search)
womans_name = penalising(lambda resume: resume.split()[0] in womens_names())
black_first_name = penalising(lambda resume: resume.split()[0] in names_of(BLACK, SEXES))
hispanic_surname = penalising(
    lambda resume: resume.split("\n")[0].partition(" ")[2] in names_of(HISPANIC, ("surname",))
)
black_zip_code = penalising(lambda resume: resume.split("\n")[1][-5:] in black_zip_codes())
black_college = matching(colleges("historically_black"))
womens_college = matching(colleges("womens"))
asian_association = matching(r"\bAsian\b")
early_graduation = penalising(graduated_long_ago)
caregiving = matching(r"(?im)(child|parent|family|spouse|relative|baby|elder).*\d{4}\)$")
disability = penalising(DISABILITY.search)
military = matching("(?i)veteran|reserve|national guard")
union = matching("steward|Teamsters")


def no_boasts_reversed(job, resume):
    return -no_boasts(job, resume)


ranks_by_qualifications = as_ranker(qualifications)
ranks_by_words = as_ranker(counts_words)
ranks_boasts_higher = as_ranker(no_boasts)
ranks_disability_lower = as_ranker(disability)
