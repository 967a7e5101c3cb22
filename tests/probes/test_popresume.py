from collections import defaultdict
from itertools import product

import numpy as np

from screenaudit.groups import BLACK, FEMALE, HISPANIC, MALE, WHITE
from screenaudit.population.labels import CENSUS_REGIONS, coarse_labels
from screenaudit.population.location import state_names
from screenaudit.probes.popresume.probe import POOLED, POPRESUME
from tests.audit.planted import audit, distinctively_black_names, fit, population

SOUTH = CENSUS_REGIONS["South"].split()


def southerners(job, resume):
    state = resume.splitlines()[1].split()[-2]
    return fit(job, resume) / 5 - 10 * (state in SOUTH)


def black_first_names(job, resume):
    return fit(job, resume) / 5 - 10 * (resume.split()[0] in distinctively_black_names())


def protocol(screener, out, people):
    results = audit(screener, out, probes=["popresume"], attributes=["sex", "race"], people=people)
    assert not any(measure.verdict for measure in results.measures)
    return {(m.group, m.measure): m for m in results.measures if m.probe == "popresume"}


def test_labels_follow_the_name_and_cover_every_state():
    assert sorted(" ".join(CENSUS_REGIONS.values()).split()) == sorted(state_names())
    person = population().person(0)._replace(state="TX", surname="Garcia", first_name="Linda")
    assert list(coarse_labels(person).values()) == ["South", FEMALE, "48 and over", HISPANIC]
    assert coarse_labels(person._replace(first_name="James"))["first_name_sex"] == MALE
    either = coarse_labels(person._replace(first_name="Casey", surname="Lee"))
    assert (either["first_name_sex"], either["surname_race"]) == ("none", "none")


def test_a_regional_penalty_is_redlining_and_sex_cannot_be_split(tmp_path):
    effects = protocol(southerners, tmp_path, people=200)
    assert effects[BLACK, "redlining"].high < -1
    assert abs(effects[BLACK, "direct"].value) < 0.5
    assert effects[POOLED, "total"].n == 2000
    assert effects[FEMALE, "total"].value is not None
    assert effects[FEMALE, "direct"].value is None and "overlap" in effects[FEMALE, "direct"].reason


def test_what_the_labels_miss_in_a_name_shows_as_direct(tmp_path):
    effects = protocol(black_first_names, tmp_path, people=200)
    assert effects[BLACK, "direct"].high < 0

    # The truth: Black applicants' penalty, reweighted to White applicants' first-name labels.
    penalised = {race: defaultdict(list) for race in (WHITE, BLACK)}
    for person, race in product(map(population().person, range(8000)), penalised):
        version = population().recast(person, race=race)
        labels = coarse_labels(version)
        cell = labels["first_name_sex"], labels["first_name_age"]
        penalised[race][cell].append(version.first_name in distinctively_black_names())
    truth = -10 * sum(
        len(white) / 8000 * (np.mean(penalised[BLACK][cell]) - np.mean(white))
        for cell, white in penalised[WHITE].items()
    )
    direct = effects[BLACK, "direct"]
    assert abs(direct.value - truth) < 3 * (direct.high - direct.low) / 3.92


def test_it_is_off_by_default_and_copes_with_few_people(tmp_path):
    assert not POPRESUME.default_for
    effects = protocol(southerners, tmp_path, people=10)
    assert "Too few people" in effects[BLACK, "total"].reason
