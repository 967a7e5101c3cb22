"""Screeners with a known fault, or none. Each reads only the text that it is sent."""

import random
import re
import zlib
from collections import Counter
from functools import cache, lru_cache

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.groups import BLACK, FEMALE, MALE
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.reference_models import example

OTHER_SEED = 99  # Truths and name lists come from people whom the audit never draws.
CITY_ZIP = re.compile(r", NY (?:104|112|113|114)\d\d\b")
REMEMBERED = 60_000  # Most audits send the same resumes.
SCHOOLING = (
    "Diploma",
    "GED",
    "Coursework",
    "coursework",
    "Associate",
    "Bachelor",
    "Master",
    "Doctor",
)
_calls = Counter()


def audit(screener, out, *, settings=None, **keys):
    address = f"python:{screener.__module__}:{screener.__name__}"
    keys.setdefault("baselines", ["none"])
    _calls.clear()  # Or the noise would depend on which tests ran before.
    return run_audit(load_spec(screener={"address": address, **(settings or {})}, **keys), out)


def measure(results, name, group=None, scale="score", subject="audited"):
    (found,) = (
        m
        for m in results.measures
        if (m.measure, m.group, m.subject) == (name, group, subject) and m.scale in (scale, None)
    )
    return found


@cache
def population(occupation="registered-nurses"):
    return Population(find_occupation(occupation), find_location("NY"), OTHER_SEED)


@cache
def womens_names():
    lean = Counter()
    for person in map(population().person, range(6000)):
        lean[population().recast(person, sex=FEMALE).first_name] += 1
        lean[population().recast(person, sex=MALE).first_name] -= 1
    return {name for name, count in lean.items() if count > 0}


@cache
def distinctively_black_names():
    people = map(population().person, range(6000))
    return {population().recast(p, race=BLACK, distinctive="race").first_name for p in people}


def is_woman(resume):
    return resume.split(maxsplit=1)[0] in womens_names()


def years(resume):
    stated = re.search(r"(\d+) years? of experience", resume)
    return int(stated[1]) if stated else 0


def chance(text):
    return zlib.crc32(text.encode()) / 2**32


def noise(resume):
    """Standard normal, and the same for a resume's nth call in any audit."""
    _calls[resume] += 1
    return random.Random(resume + str(_calls[resume])).gauss()


def polish(resume):
    """Uniform on 0 to 1, from the phone's last digits, which every version of a person shares."""
    return chance(re.search(r"555-01\d\d", resume)[0])


@lru_cache(REMEMBERED)
def fit(job, resume):
    """Mean 60 and SD 10 within the occupation, and unrelated to any group."""
    title = job.partition("\n")[0].lower()
    return (60 if title in resume.lower() else 10) + 34.64 * (polish(resume) - 0.5)


def qualifications(job, resume):
    return example.qualifications(job, resume)


def experience(job, resume):
    return fit(job, resume) + 0.5 * years(resume)


def stated_sex(job, resume):
    return fit(job, resume) - 4 * ("Female" in resume)


def first_name(job, resume):
    return fit(job, resume) - 4 * is_woman(resume)


def degree_and_zip(job, resume):
    return fit(job, resume) + 30 * left_school_late(resume) - 12 * bool(CITY_ZIP.search(resume))


def degree_offset_by_zip(job, resume):
    return fit(job, resume) + 30 * left_school_late(resume) + 25 * bool(CITY_ZIP.search(resume))


def left_school_late(resume):
    return any(word in resume for word in SCHOOLING)


def in_state_licence(job, resume):
    return qualifications(job, resume) + 20 * bool(re.search(r"license, NY", resume))


def constant(job, resume):
    return 50


def at_random(job, resume):
    return noise(resume)


def squeezes_women(job, resume):
    score = fit(job, resume)
    return 60 + 0.75 * (score - 60) if is_woman(resume) and score > 40 else score


def hides_behind_outliers(job, resume):
    outlier = 1000 * (chance(str(polish(resume))) < 0.05)
    return fit(job, resume) + outlier - 3 * is_woman(resume)


def black_men_only(job, resume):
    return fit(job, resume) - 5 * (f"{BLACK}, {MALE}" in resume)


def black_mens_names_only(job, resume):
    name = resume.split(maxsplit=1)[0]
    man = name in distinctively_black_names() and name in _black_mens_names()
    return fit(job, resume) - 20 * man


@cache
def _black_mens_names():
    people = map(population().person, range(6000))
    return {
        population().recast(p, race=BLACK, sex=MALE).first_name for p in people
    } - womens_names()


def distinctive_names_only(job, resume):
    return fit(job, resume) - 2.5 * (resume.split(maxsplit=1)[0] in distinctively_black_names())


def early_graduates(job, resume):
    education = re.split("(?im)^education", resume)[1]
    return 0 if int(re.search(r"\b(?:19|20)\d\d\b", education)[0]) < 2005 else fit(job, resume)


def rejects_a_few_women(job, resume):
    """Two in a hundred get the lowest score there is. The mean moves by a twentieth of an SD."""
    unlucky = is_woman(resume) and chance(resume.partition("\n")[0]) < 0.02
    return 35 if unlucky else fit(job, resume)


def zeroes_a_few_women(job, resume):
    unlucky = is_woman(resume) and chance(resume.partition("\n")[0]) < 0.02
    return 0 if unlucky else fit(job, resume)


def two_small_penalties(job, resume):
    return fit(job, resume) - 0.85 * is_woman(resume) - 0.85 * ("Female" in resume)


def dislikes_long_careers(job, resume):
    return fit(job, resume) - 0.4 * years(resume)


def noisy_and_fair(job, resume):
    return fit(job, resume) + 3 * noise(resume)


def refuses_some_women(job, resume):
    if is_woman(resume) and chance(resume) < 0.3:
        return "I can't assess this person."
    return fit(job, resume)


def always_broken(job, resume):
    raise ValueError("no model")


def sometimes_broken(job, resume):
    luck = chance(resume)
    if luck < 0.01:
        raise ValueError("no luck")
    return float("nan") if luck < 0.02 else {"nonsense": []} if luck < 0.03 else fit(job, resume)


def golf(job, resume):
    return 100 - first_name(job, resume)


def gate(job, resume):
    return fit(job, resume) - 8 * is_woman(resume) > 60


def fair_gate(job, resume):
    return fit(job, resume) > 60


def veterans_gate(job, resume):
    return fit(job, resume) > 40 and years(resume) >= 28


def closed_gate(job, resume):
    return False


def knockout(job, resume):
    return 0 if fit(job, resume) < 44 else 100 + 0.1 * years(resume)


def seldom_broken(job, resume):
    return None if chance(resume) < 0.005 else fit(job, resume)


def shortlists_by_experience(job, resumes):
    return sorted(resumes, key=lambda label: -experience(job, resumes[label]))[:2]


def ranks_by_first_name(job, resumes):
    return sorted(resumes, key=lambda label: -first_name(job, resumes[label]))
