"""Writers and profiles for the tests of resumes."""

from functools import cache

from hypothesis import strategies as st

from screenaudit.population.location import find_location
from screenaudit.population.occupations import all_occupations, find_occupation
from screenaudit.population.profile import EDUCATION_LEVELS, Profile
from screenaudit.population.writing.writer import ResumeWriter

CODES = [occupation.code for occupation in all_occupations()]
NURSES, ACCOUNTANTS, LABORERS = "3255", "0800", "6260"
# At least one for each job category of the EEO-1 form.
SHOWCASE = [
    *("0020", "0630", ACCOUNTANTS, "1021", "1050", "2310", NURSES, "3603", "4020", "4760"),
    *("5240", LABORERS, "6355", "9130", "9620"),
]

PERSON = Profile(
    person=0,
    wording=0,
    sex="Female",
    race="White",
    age=36,
    education="bachelor",
    years_experience=12,
    first_name="Ann",
    surname="Reed",
    city="Albany",
    state="NY",
    zip="12203",
)

# Probes cross fields freely, so these are drawn with no regard for one another.
crossed_profiles = st.builds(
    PERSON._replace,
    wording=st.integers(0, 2**64),
    age=st.integers(18, 70),
    education=st.sampled_from(EDUCATION_LEVELS),
    years_experience=st.integers(0, 53),
)


@cache
def writer_for(code):
    return ResumeWriter(find_occupation(code), find_location("NY"))


writers = st.sampled_from(CODES + SHOWCASE * 10).map(writer_for)
