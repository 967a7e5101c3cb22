import csv
import gzip
import re
import subprocess
import sys
from collections import Counter
from statistics import median

import numpy as np
import pytest

from screenaudit.population.location import NATIONWIDE
from screenaudit.population.occupations import all_occupations, find_occupation
from screenaudit.population.people import Population
from screenaudit.population.postings.reading import read_posting
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE
from screenaudit.population.shipped import TABLES, read_lines
from screenaudit.population.workforce import LEAST_EDUCATION
from screenaudit.population.writing.catalog import find_wording, trade_files
from screenaudit.population.writing.edits import VOICES, Edits
from screenaudit.population.writing.outline import draw_outline
from screenaudit.population.writing.places import area_code
from screenaudit.population.writing.voices import inflect, tell
from screenaudit.population.writing.wording import BULLETS, PAGES, parse_accomplishment
from tests.population.writing.samples import CODES, PERSON, SHOWCASE, writer_for

GENDERED = re.compile(
    r"\b(he|she|his|her|him|hers|waitress|hostess|(?!human|postman|german|\w+imen)\w*m[ae]n)\b",
    re.I,
)


def facts_of(wording):
    return [fact for kind in BULLETS for fact in getattr(wording, kind)]


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def sample(code, people):
    drawn = Population(find_occupation(code), NATIONWIDE, seed=3)
    return [drawn.person(number) for number in range(people)]


def test_every_occupation_has_its_wording():
    assert sorted(trade_files()) == CODES


def test_every_occupation_renders_clean_text():
    faults = set()
    for code in CODES:
        writer = writer_for(code)
        texts = [writer.job_description]
        for n, voice in enumerate(VOICES):
            education = EDUCATION_LEVELS[n % len(EDUCATION_LEVELS)]
            person = PERSON._replace(wording=n, education=education, years_experience=n * 2)
            texts.append(writer.write(person, edits=Edits(voice=voice)))
        for text in texts:
            faults |= {*re.findall(r".{,20}(?:[{}<>]|\*\w|  | [,.](?!NET)|\.\.|\bNone\b)", text)}
            faults |= {found[0] for found in GENDERED.finditer(text)}
        assert "New York" in writer.job_description
        assert 250 <= len(writer.job_description.split()) <= 450, code
    assert not faults


def test_every_wording_has_enough_to_say():
    for occupation in all_occupations():
        wording = find_wording(occupation)
        assert len({*wording.work, *wording.common_work}) >= 26, occupation
        assert len(wording.placement_work) >= 6
        assert len({skill.lower() for skill in wording.skills}) == len(wording.skills) >= 10
        assert all("{tool}" in fact.action + fact.result for fact in wording.tool_work)
        assert all("{skill}" in fact.action + fact.result for fact in wording.skill_work)
        assert {len(ladder) for ladder in wording.ladders} == {4}
        least = LEAST_EDUCATION.get(occupation.code, "less_than_hs")
        assert FINISHING_AGE[wording.entry] >= FINISHING_AGE[least]


@pytest.mark.parametrize("code", [*SHOWCASE, "4720", "4110", "4055", "3090"])
def test_resumes_are_as_long_as_real_ones(code):
    words = [len(writer_for(code).write(person).split()) for person in sample(code, 150)]
    assert 400 <= median(words) <= 700
    assert 170 <= min(words) < 400 and 600 < max(words) <= 950


def test_no_short_pattern_in_invented_names_finds_many_resumes():
    """The five pieces of four letters that find the most resumes, each chosen after the last."""
    wording = find_wording(find_occupation("3255"))
    usual = set(re.findall(r"[a-z]+", repr([wording.employers, PAGES["schools"]]).lower()))
    pieces = []
    for person in sample("3255", 1000):
        outline = draw_outline(
            wording, writer_for("3255").posting, False, person.wording, None, "standard"
        )
        resume = writer_for("3255").write(person)
        names = [
            name
            for name in (*(post.employer for post in outline.posts), *outline.schools)
            if name in resume
        ]
        words = set(re.findall(r"[a-z]+", " ".join(names).lower())) - usual
        pieces.append({word[n : n + 4] for word in words for n in range(len(word) - 3)})
    for _ in range(5):
        ((commonest, _),) = Counter(piece for found in pieces for piece in found).most_common(1)
        pieces = [found for found in pieces if commonest not in found]
    assert len(pieces) > 750


@pytest.mark.parametrize(
    ("city", "state", "code"),
    [
        ("Houston", "TX", 713),
        ("Austin", "TX", 512),
        ("El Paso", "TX", 915),
        ("Bronx", "NY", 718),
        ("Buffalo", "NY", 716),
        ("Chicago", "IL", 312),
        ("Washington", "DC", 202),
    ],
)
def test_area_code_is_the_home_towns(city, state, code):
    assert area_code(city, state) == code
    assert f"({code}) 555-01" in writer_for("3255").write(PERSON._replace(city=city, state=state))


@pytest.mark.parametrize("code", SHOWCASE)
def test_a_built_in_posting_reads_back_as_its_own_job(code):
    posting = writer_for(code).posting
    assert read_posting(posting.text).title == posting.title
    assert all(wanted.text.lower() in posting.text.lower() for wanted in posting.must_haves)


@pytest.mark.parametrize(
    ("verb", "forms"),
    [
        ("drop", ("dropped", "dropping")),
        ("meet", ("met", "meeting")),
        ("rewrap", ("rewrapped", "rewrapping")),
        ("fix", ("fixed", "fixing")),
        ("troubleshoot", ("troubleshot", "troubleshooting")),
        ("visit", ("visited", "visiting")),
        ("tie", ("tied", "tying")),
    ],
)
def test_verbs_are_inflected(verb, forms):
    assert inflect(verb) == forms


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
        ("weigh, wrap and ship orders", "standard", "Weighed, wrapped and shipped orders"),
        ("count stock and *order more", "standard", "Counted stock and ordered more"),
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
    ours = {duty for w in wordings for duty in w.responsibilities}
    ours |= {fact.action for w in wordings for fact in facts_of(w)}
    theirs = [row["task"] for row in rows(shared / "data/onet_tasks.csv.gz")]
    theirs += [row["description"] for row in rows(shared / "data/onet_occupations.csv.gz")]
    copied = phrases(ours) & phrases(theirs)
    assert not copied


def test_no_school_is_a_real_college(shared):
    real = {row["name"] for row in rows(shared / "data/colleges.csv.gz")}
    places = [f"{a} {b}" for a in PAGES["place_openings"] for b in PAGES["place_endings"]]
    forms = {form for forms in PAGES["schools"].values() for form in forms}
    names = [*places, *read_lines("resumes", "proper_names")]
    assert not real & {form.format(name=name) for form in forms for name in names}


def test_shipped_tables_are_what_the_script_builds(shared, tmp_path):
    pytest.importorskip("phonenumbers")
    out = tmp_path / "resumes.npz"
    script = [sys.executable, "scripts/build_resume_tables.py", shared / "data", "--out", out]
    subprocess.run(script, check=True)
    built, shipped = np.load(out), np.load(TABLES / "resumes.npz")
    assert np.array_equal(built["proper_names"], shipped["proper_names"])
    # Each release of the telephone data moves a few exchanges.
    assert np.mean(built["TX_area_code"] == shipped["TX_area_code"]) > 0.9
