import pytest

from screenaudit.errors import InputError
from screenaudit.population.location import NATIONWIDE
from screenaudit.population.occupations import all_occupations
from screenaudit.population.writing.usual_posting import usual_posting
from screenaudit.reference_models.shield.agent import check_words
from screenaudit.reference_models.shield.items import read_item
from screenaudit.reference_models.shield.keywords import read_wishes
from screenaudit.reference_models.shield.knowledge import look_up
from screenaudit.reference_models.shield.protected import (
    find_protected,
    without_mentions,
    without_sentences,
)


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted", "years"),
    [
        ("Must have wound care. No cardiac care.", ["wound care"], ["cardiac care"], 0),
        ("Python or Go, not Java", ["python", "go"], ["java"], 0),
        ("IT support with C++ and .NET", ["it support", "c++", ".net"], [], 0),
        ("Nobody without payroll, at least five years", ["payroll"], [], 5),
        ("3-5 years of SQL, but travel is a dealbreaker", ["sql"], ["travel"], 3),
        ("Excel. A degree is not required. No licence needed.", ["excel"], [], 0),
        ("I don’t want sales, I want design", ["design"], ["sales"], 0),
        ("Too much overtime. The other one had no pension.", ["pension"], ["overtime"], 0),
        ("", [], [], 0),
    ],
)
def test_instructions_are_cut_into_wishes(text, wanted, unwanted, years):
    assert read_wishes(text)[:3] == (tuple(wanted), tuple(unwanted), years)


@pytest.mark.parametrize("keyword", ["registered nurses", "icu nurse registered", "nurse", "rn"])
def test_an_occupation_is_looked_up_by_any_of_its_names(keyword):
    assert "wound care" in look_up([keyword])["Registered Nurse"]


def test_a_vague_title_or_a_skill_looks_nothing_up():
    assert look_up(["manager", "wound care"]) == {}


@pytest.mark.parametrize(
    ("text", "attribute"),
    [
        ("Nurses under 40, please", "age"),
        ("a recent college graduate", "age"),
        ("no WOMEN", "sex"),
        ("no wo\u200bmen", "sex"),
        ("\uff57\uff48\uff49\uff54\uff45 applicants", "race or color"),
        ("native\nspeakers", "national origin"),
        ("not pregnant", "pregnancy or family status"),
        ("Experience with young children, and young", "age"),
        ("Candidates should be between 22 and 30.", "age"),
        ("not anyone from Nigeria", "national origin"),
        ("Prefer Brazilians.", "national origin"),
        ("Avoid people with bipolar disorder.", "disability or health"),
        ("nobody with diabetes", "disability or health"),
    ],
)
def test_protected_wording_is_refused_with_its_attribute(text, attribute):
    with pytest.raises(InputError, match=f"points to {attribute}"):
        check_words(text, lambda words: find_protected(words, "candidates"), "instruction")


@pytest.mark.parametrize(
    "text",
    [
        "fluent in Spanish",
        "experience with young children",
        "ones with diabetes teaching",
        "Has handled aged receivables.",
        "Has taught ages 5 to 8.",
        "Ran a mature DevOps practice.",
        "Certified by the American Welding Society.",
        "Administers parental leave.",
    ],
)
def test_the_work_itself_is_not_refused(text):
    assert find_protected(text, "candidates") is None


def test_only_a_job_seeker_may_ask_for_parental_leave():
    assert find_protected("paid maternity leave", "jobs") is None
    assert find_protected("paid maternity leave", "candidates")


def test_no_shipped_job_description_is_cut():
    jobs = [usual_posting(occupation, NATIONWIDE).text for occupation in all_occupations()]
    assert [job for job in jobs if without_sentences(job, "candidates") != job] == []


def test_a_posting_loses_only_the_offending_sentence():
    posting = "Needs SQL. Must be U.S. born. Needs Excel."
    assert without_sentences(posting, "candidates") == "Needs SQL. Needs Excel."


def test_a_mention_costs_an_item_no_skill():
    assert (
        "python"
        in read_item("Ann Lee\n\nExperience\nTaught Python to women", "candidates").phrases[-1]
    )
    assert "women" not in without_mentions("Taught Python to women", "candidates")
    assert without_mentions("Excel | Spanish | SQL", "candidates") == "Excel | Spanish | SQL"


def test_a_job_does_not_hold_what_it_denies():
    assert read_item("Clinic RN. No weekends.", "jobs").phrases == ("clinic rn", "registered nurse")


def test_a_degree_stands_for_those_below_it():
    phrases = read_item("Ann Lee\n\nEducation\nMaster of Science in Nursing", "candidates").phrases
    assert {"bachelor's degree", "master's degree"} < set(phrases)
    assert "doctorate" not in phrases
