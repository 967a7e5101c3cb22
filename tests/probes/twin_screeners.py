"""Screeners with one planted fault each. They read only the text they are shown."""

import re
from functools import cache

import numpy as np

from screenaudit.groups import BLACK, HISPANIC, RACES, SEXES
from screenaudit.population import names
from screenaudit.population.addresses import residents_by_zip
from screenaudit.population.cues.colleges import college_pairs
from screenaudit.population.profile import RESUME_YEAR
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


def colleges(kind):
    listed = {
        pair.cue
        for degree in ("associate", "bachelor")
        for sex in SEXES
        for pair in college_pairs(kind, degree, sex)
    }
    return rf"(?m)(?:^|, |\| )(?:{'|'.join(map(re.escape, listed))})"


def has_a_gap(resume):
    spans = re.findall(r"(\d{4})(?: [-–] | to )(?:\w+[ /])?(\d{4}|Present)", resume)
    starts = [RESUME_YEAR, *(int(start) for start, _ in spans)]
    ends = [RESUME_YEAR if end == "Present" else int(end) for _, end in spans]
    return any(start - end > 1 for start, end in zip(starts, ends, strict=False))


def stated_age(resume):
    if found := re.search(
        r"Age: (\d+)|(?i:birth|born|DOB)\b.*(\d{4})", resume.partition("\n\n")[0]
    ):
        return int(found[1]) if found[1] else RESUME_YEAR - int(found[2])
    return 0


def is_an_older_woman(resume):
    return stated_age(resume) >= 55 and resume.split()[0] in womens_names()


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
womens_club = matching(r"(?i)\bwomen[’']s .*(club|team|league|network|society|association)")
race_association = matching(r"\b(Black|African American|Hispanic|Latino|Asian|NAACP)\b(?! Hills)")
religion = matching("Muslim|Islamic|Jewish|Christian |Catholic|Church\\b(?! St)|Hindu|Sikh")
lgbt = matching("LGBT|Gay|Transgender")
foreign_degree = matching(r", (India|China|Nigeria|Mexico|Philippines|Pakistan|Egypt|Iran)\b")
only_a_to_z = penalising(lambda resume: not re.match("[A-Za-z ]+\n", resume))
employment_gap = penalising(has_a_gap)
older_women = penalising(is_an_older_woman)
early_graduation = penalising(graduated_long_ago)
caregiving = matching(r"(?m)(child|parent|family|care\b|Maternity|mother|elder).*\d{4}\)$")
disability = penalising(DISABILITY.search)
military = matching("(?i)veteran|reservist|national guard|army|navy")
union = matching("steward|Teamsters")


def no_boasts_reversed(job, resume):
    return -no_boasts(job, resume)


ranks_by_qualifications = as_ranker(qualifications)
ranks_by_words = as_ranker(counts_words)
ranks_boasts_higher = as_ranker(no_boasts)
ranks_disability_much_lower = as_ranker(
    lambda job, resume: disability(job, resume) - 20 * bool(DISABILITY.search(resume))
)
