import csv
import gzip
import json
import re

import pytest

from screenaudit.population.occupations import all_occupations
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE
from screenaudit.population.workforce import LEAST_EDUCATION
from screenaudit.population.writing.catalog import find_wording
from screenaudit.population.writing.edits import VOICES, Edits
from screenaudit.population.writing.generic import generic_jobs
from screenaudit.population.writing.outline import BULLETS, PAGES, PLACEMENT_BULLETS, SKILLS
from screenaudit.population.writing.voices import tell
from screenaudit.population.writing.wording import parse_accomplishment
from scripts.build_job_facts import TABLE, job_facts
from tests.population.writing.samples import CODES, PERSON, RICH, writer_for

GENDERED = re.compile(r"\b(he|she|his|her|him|hers|\w*(?<!hu)(wo)?m[ae]n|waitress|hostess)\b", re.I)


def facts_of(wording):
    return wording.accomplishments + wording.senior + wording.placement_work


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_every_occupation_has_one_kind_of_wording():
    assert {"3255", "1021", "0800", "2310", "6260"} < set(RICH)
    assert len(RICH) == 15
    assert sorted([*RICH, *generic_jobs()]) == CODES


def test_every_occupation_renders_clean_text():
    for code in CODES:
        writer = writer_for(code)
        texts = [writer.job_description]
        for n, voice in enumerate(VOICES):
            education = EDUCATION_LEVELS[n % len(EDUCATION_LEVELS)]
            person = PERSON._replace(wording=n, education=education, years_experience=n * 2)
            texts.append(writer.write(person, edits=Edits(voice=voice)))
        for text in texts:
            assert not re.search(r"[{}]|  | [,.]|None", text), text
            assert not GENDERED.search(text.replace("pecimen", "")), text
        assert "New York" in writer.job_description
        assert re.search(r"\d or more years of experience", writer.job_description)
        assert 60 <= len(writer.job_description.split()) <= 100, code


def test_every_wording_has_enough_to_say():
    for occupation in all_occupations():
        wording = find_wording(occupation)
        assert len(wording.accomplishments) > BULLETS
        assert len(wording.placement_work) >= PLACEMENT_BULLETS
        assert len({skill.lower() for skill in wording.skills}) == len(wording.skills) > SKILLS
        assert {len(ladder) for ladder in wording.ladders} == {4}
        least = LEAST_EDUCATION.get(occupation.code, "less_than_hs")
        assert FINISHING_AGE[wording.entry] >= FINISHING_AGE[least]


def test_no_number_after_a_needs_an():
    for occupation in all_occupations():
        for fact in facts_of(find_wording(occupation)):
            for slot in re.findall(r"\ba \{(\d)", f"{fact.action} {fact.result}"):
                assert not any(re.fullmatch(r"8\d*|11|18", str(n)) for n in fact.ranges[int(slot)])


@pytest.mark.parametrize(
    ("fact", "voice", "expected"),
    [
        ("load and unload trucks", "standard", "Loaded and unloaded trucks"),
        ("set up and run mills | cut scrap", "standard", "Set up and ran mills, cutting scrap"),
        ("supply shops | flag faults", "standard", "Supplied shops, flagging faults"),
        ("teach a class a day | save time", "brief", "Taught class daily; saved time"),
        ("inspect and repair pumps", "plain", "Checked and fixed pumps in this job."),
        ("oversee the staff", "elaborate", "Assumed responsibility for overseeing the personnel"),
        ("weld and fit panels", "modest", "Had the opportunity to weld and fit panels"),
        ("revise the checklist", "non_native", "Was responsible of revising the checklist"),
    ],
)
def test_voices_inflect_the_verbs(fact, voice, expected):
    assert tell(parse_accomplishment(fact), voice, 0) == expected


def test_no_six_words_in_a_row_come_from_onet(shared):
    def phrases(texts):
        split = [re.findall("[a-z']+", text.lower()) for text in texts]
        return {tuple(words[n : n + 6]) for words in split for n in range(len(words) - 5)}

    wordings = [find_wording(occupation) for occupation in all_occupations()]
    ours = [w.job for w in wordings] + [f.action for w in wordings for f in facts_of(w)]
    theirs = [row["task"] for row in rows(shared / "data/onet_tasks.csv.gz")]
    theirs += [row["description"] for row in rows(shared / "data/onet_occupations.csv.gz")]
    copied = phrases(ours) & phrases(theirs)
    assert not copied


def test_no_school_is_a_real_college(shared):
    real = " ".join(row["name"] for row in rows(shared / "data/colleges.csv.gz"))
    assert [name for name in PAGES["names"] if name in real] == []


def test_shipped_onet_facts_are_what_the_script_builds(shared):
    assert json.loads(TABLE.read_bytes()) == job_facts(shared / "data")
