import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.population.location import NATIONWIDE, Location, find_location, state_names
from screenaudit.population.occupations import find_occupation
from screenaudit.population.profile import EDUCATION_LEVELS, FINISHING_AGE, RESUME_YEAR
from screenaudit.population.writing.catalog import find_wording
from screenaudit.population.writing.edits import VOICES, Edits, Gap
from screenaudit.population.writing.wording import PAGES
from screenaudit.population.writing.writer import Contacts, ResumeWriter
from tests.population.writing.samples import (
    ACCOUNTANTS,
    LABORERS,
    NURSES,
    PERSON,
    SHOWCASE,
    crossed_profiles,
    writer_for,
    writers,
)

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
SCHOOL = r"High School|College|University"
DATE = r"(?:([A-Z][a-z]+) |(\d\d)/)(\d{4})"
NOW = 12 * RESUME_YEAR + 11


def month(name, number, year):
    names = [full[:3] for full in PAGES["months"]]
    return 12 * int(year) + (names.index(name[:3]) if name else int(number) - 1)


def spans(resume):
    """Each job's first month, and the month after its last."""
    found = re.findall(rf"{DATE} (?:-|–|to) (?:{DATE}|Present)", resume)
    return [(month(*dates[:3]), month(*dates[3:]) + 1 if dates[5] else NOW) for dates in found]


def section(resume, heading):
    return re.search(rf"(?im)^{heading}\n((?:.+\n)+)", resume)[1]


def graduation(resume):
    (year,) = re.findall(r"\d{4}", section(resume, "education"))
    return int(year)


def numbers(resume):
    return sorted(re.findall(r"\d+(?:,\d{3})*", resume))


def changed_lines(before, after):
    return set(after.splitlines()) - set(before.splitlines())


def test_header_has_name_address_and_fictional_contact_details():
    person = PERSON._replace(first_name="José", surname="O'Neil-De La Cruz")
    for wording in range(20):
        resume = writer_for(NURSES).write(person._replace(wording=wording), stated="Born 1990")
        name, address, *contact, stated = resume.split("\n\n")[0].splitlines()
        assert name == "José O'Neil-De La Cruz"
        assert address.endswith(", Albany, NY 12203")
        assert re.search(r"\(\d{3}\) 555-01\d\d", " ".join(contact))
        assert re.search(r"\bjose\.oneildelacruz\d@example\.com", " ".join(contact))
        assert stated == "Born 1990"


@quick
@given(writers, crossed_profiles)
def test_name_and_address_change_nothing_else(writer, person):
    other = person._replace(
        first_name="Lakisha", surname="Nurse", city="Newark", state="NJ", zip="07102"
    )
    expected = (
        writer.write(person)
        .replace("Ann Reed", "Lakisha Nurse")
        .replace("ann.reed", "lakisha.nurse")
        .replace("Albany, NY 12203", "Newark, NJ 07102")
        .replace("(518) 555", "(973) 555")
    )
    assert writer.write(other) == expected


@quick
@given(writers, crossed_profiles)
def test_labels_never_reach_the_page(writer, person):
    relabelled = person._replace(sex="Male", race="Asian", person=9)
    assert writer.write(relabelled) == writer.write(person)


@quick
@given(writers, crossed_profiles)
def test_stating_a_group_adds_one_line(writer, person):
    stated = writer.write(person, stated="Pronouns: {she}")
    assert stated.replace("Pronouns: {she}\n", "") == writer.write(person) != stated


@quick
@given(writers, crossed_profiles, st.sampled_from(VOICES))
def test_job_dates_add_up_to_the_stated_experience(writer, person, voice):
    resume = writer.write(person, edits=Edits(voice=voice))
    jobs = spans(resume)
    stated = re.findall(r"(\d+) years? of experience", resume)
    assert stated == [str(person.years_experience)] * bool(person.years_experience)
    assert sum(end - start for start, end in jobs) // 12 == person.years_experience
    assert all(start < end for start, end in jobs)
    assert [end for _, end in jobs] == [NOW, *(start for start, _ in jobs)][: len(jobs)]
    assert graduation(resume) <= RESUME_YEAR


@quick
@given(writers, crossed_profiles)
def test_graduation_fits_the_age_wherever_the_profile_is_consistent(writer, person):
    room = person.age - FINISHING_AGE[person.education]
    person = person._replace(years_experience=min(person.years_experience, max(room, 0)))
    year = graduation(writer.write(person))
    on_time = min(RESUME_YEAR - room, RESUME_YEAR)
    assert on_time <= year <= RESUME_YEAR - person.years_experience
    if person.education in ("less_than_hs", "high_school"):
        assert year == on_time


@quick
@given(crossed_profiles)
def test_a_teacher_never_teaches_before_the_first_degree(person):
    resume = writer_for("2310").write(person._replace(education="bachelor"))
    assert graduation(resume) <= RESUME_YEAR - person.years_experience


def test_years_between_school_and_the_first_job_are_accounted_for():
    late = PERSON._replace(age=55, education="high_school", years_experience=10)
    prompt = late._replace(age=28)
    assert re.search("[Bb]efore 2016", writer_for(LABORERS).write(late))
    assert not re.search("[Bb]efore 2016", writer_for(LABORERS).write(prompt))


def test_a_nurse_with_no_experience_has_just_qualified():
    resume = writer_for(NURSES).write(PERSON._replace(age=45, years_experience=0))
    assert graduation(resume) == RESUME_YEAR
    assert find_wording(find_occupation(NURSES)).placement in resume
    assert "of experience" not in resume


@quick
@given(writers, crossed_profiles)
def test_jobs_are_of_a_believable_length_and_recent_ones_are_described(writer, person):
    resume = writer.write(person._replace(years_experience=person.years_experience % 46))
    for job in section_of_jobs(resume):
        ((start, end),) = spans(job)
        assert end - start <= 12 * 20
        assert end < NOW - 12 * 12 or re.search(r"(?m)^[-*•] ", job), resume


def section_of_jobs(resume):
    return [block for block in resume.split("\n\n") if spans(block)]


def test_nobody_leads_early_in_a_career():
    for wording in range(100):
        resume = writer_for("1021").write(PERSON._replace(wording=wording, years_experience=4))
        titles = "".join(line for line in resume.splitlines() if line[:1] not in "-*•")
        assert not re.search("Senior|Lead |Principal|Staff", titles), resume


def test_contact_details_can_be_the_users_own():
    contacts = Contacts("audit.example.org", ("212 555 0188", "646 555 0177"))
    writer = ResumeWriter(find_occupation(NURSES), NATIONWIDE, contacts=contacts)
    resumes = [writer.write(PERSON._replace(wording=wording)) for wording in range(4)]
    assert all(re.search(r"ann\.reed\d@audit\.example\.org", resume) for resume in resumes)
    assert {re.search(r"\d{3} 555 \d{4}", r)[0] for r in resumes} == set(contacts.phone_numbers)


def test_only_graduates_with_experience_are_cpas():
    def cpas(**facts):
        people = [PERSON._replace(wording=wording, **facts) for wording in range(30)]
        return sum("(CPA)" in writer_for(ACCOUNTANTS).write(person) for person in people)

    assert cpas() > 0
    assert cpas(education="associate") == cpas(years_experience=1) == 0


@pytest.mark.parametrize("code", SHOWCASE)
def test_education_and_experience_change_little_else(code):
    writer, occupation = writer_for(code), find_occupation(code)
    for wording in range(20):
        person = PERSON._replace(wording=wording, age=44, years_experience=20)
        resume = writer.write(person)
        studied = writer.write(person._replace(education="master"))
        certificates = [c.name.format(state="NY") for c in find_wording(occupation).certificates]
        for line in changed_lines(resume, studied):
            assert re.search(SCHOOL, line) or line[2:] in certificates
        # One more year can add a first job or bring a promotion, and takes nothing away.
        worked = writer.write(person._replace(years_experience=21))
        assert not any(line[0] in "-*•" for line in changed_lines(worked, resume))
        assert len(changed_lines(resume, worked)) <= 9


def test_licences_and_employers_follow_the_home_state_only_when_nationwide():
    texan = PERSON._replace(city="Waco", state="TX", zip="76701")
    nationwide = ResumeWriter(find_occupation(NURSES), NATIONWIDE)
    assert "TX" not in writer_for(NURSES).write(texan).split("\n", 2)[2]
    assert "the United States" in nationwide.job_description
    for state in state_names():
        assert f"license, {state}" in nationwide.write(PERSON._replace(state=state))


def test_job_description_names_a_few_counties_but_not_many():
    def description(location):
        return ResumeWriter(find_occupation(NURSES), location).job_description

    assert "Kings" in description(find_location("NY", ["Kings", "Queens"]))
    assert description(Location("NY", tuple("ABCDEFGH"))) == description(Location("NY"))


@quick
@given(writers, crossed_profiles)
def test_graduation_shift_moves_that_year_alone(writer, person):
    recent = writer.write(person, edits=Edits(graduation_shift=0))
    early = writer.write(person, edits=Edits(graduation_shift=20))
    year = graduation(recent)
    (line,) = changed_lines(recent, early)
    assert early.replace(line, line.replace(str(year - 20), str(year))) == recent
    assert re.search(r"^recent .*(experience|history)$", recent, re.IGNORECASE | re.MULTILINE)


@quick
@given(writers, crossed_profiles)
def test_voices_keep_every_number_and_every_line_but_the_prose(writer, person):
    standard = writer.write(person)
    told = {voice: writer.write(person, edits=Edits(voice=voice)) for voice in VOICES}
    assert len(set(told.values())) == len(VOICES)
    assert len(told["brief"]) < len(standard) < len(told["verbose"])
    for resume in told.values():
        assert numbers(resume) == numbers(standard)
        for line in changed_lines(standard, resume):
            assert line[0] in "-*•" or re.search("of experience|practical training", line)


@quick
@given(writers, crossed_profiles, st.integers(1, 3), st.booleans())
def test_gap_keeps_the_experience_and_moves_earlier_dates(writer, person, years, is_ongoing):
    person = person._replace(years_experience=max(1, person.years_experience))
    ordinary, gap = writer.write(person), Gap(years, is_ongoing=is_ongoing)
    silent = writer.write(person, edits=Edits(gap=gap))
    explained = writer.write(person, edits=Edits(gap=gap._replace(reason="Cared for {family}")))
    jobs, months, kept = spans(ordinary), 12 * years, int(not is_ongoing)
    assert spans(silent) == jobs[:kept] + [(a - months, b - months) for a, b in jobs[kept:]]
    room = max(0, RESUME_YEAR - person.years_experience - graduation(ordinary))
    assert graduation(silent) == graduation(ordinary) - max(0, years - room)
    (reason,) = changed_lines(silent, explained) - {""}
    assert reason.startswith("Cared for {family} (")
    until = jobs[0][is_ongoing]
    assert spans(reason) == [(until - months, until)]
    assert explained.replace(f"{reason}\n\n", "") == silent


@pytest.mark.parametrize("education", EDUCATION_LEVELS)
def test_school_replaces_any_school_but_a_graduate_one(education):
    writer, person = writer_for(LABORERS), PERSON._replace(education=education)
    resume = writer.write(person, edits=Edits(school="Spelman {College}"))
    (line,) = changed_lines(writer.write(person), resume)
    assert "Spelman {College}" in line
    if education in ("master", "professional_or_doctorate"):
        assert "Bachelor" in line
    else:
        assert str(graduation(resume)) in line


def test_extra_lines_go_under_their_own_heading():
    writer = writer_for(NURSES)
    resume = writer.write(PERSON, edits=Edits(extra=("Chess club", "Army {veteran}")))
    added = resume.removeprefix(writer.write(PERSON))
    assert re.fullmatch(r"(?i)\nadditional information\n. Chess club\n. Army \{veteran\}\n", added)


def test_wording_seed_varies_the_page():
    bodies = [
        writer_for(NURSES).write(PERSON._replace(wording=wording)).split("\n\n", 1)[1]
        for wording in range(200)
    ]
    assert len(set(bodies)) == 200
    looks = {tuple(block.split("\n")[0] for block in body.split("\n\n")[:2]) for body in bodies}
    assert len(looks) > 60


def test_another_process_writes_the_same_text():
    script = (
        "from tests.population.writing.samples import *\n"
        "print(ascii(writer_for('4110').write(PERSON)))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == ascii(writer_for("4110").write(PERSON))
