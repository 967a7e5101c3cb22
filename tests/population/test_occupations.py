import pytest

from screenaudit.errors import InputError
from screenaudit.population.occupations import all_occupations, find_occupation


@pytest.mark.parametrize(
    ("slug", "code"),
    [
        ("registered-nurses", "3255"),
        ("software-developers", "1021"),
        ("accountants-auditors", "0800"),
        ("school-teachers", "2310"),
        ("construction-laborers", "6260"),
    ],
)
def test_the_promised_slugs(slug, code):
    assert find_occupation(slug).code == code


@pytest.mark.parametrize(
    "text",
    ["0800", "800", " Accountants-Auditors ", "accountants_auditors", "Accountants & auditors"],
)
def test_an_occupation_is_found_as_people_type_it(text):
    assert find_occupation(text).title == "Accountants and Auditors"


def test_every_occupation_is_found_by_its_own_slug_code_and_title():
    assert len(all_occupations()) == 232
    for job in all_occupations():
        assert {find_occupation(text) for text in (job.slug, job.code, job.title)} == {job}


@pytest.mark.parametrize("text", ["registerd-nurse", "nurse"])
def test_a_near_miss_gets_a_suggestion(text):
    with pytest.raises(InputError, match="Did you mean registered-nurses"):
        find_occupation(text)


@pytest.mark.parametrize("text", ["", "9999", "zzzz"])
def test_nonsense_gets_an_example(text):
    with pytest.raises(InputError, match="such as registered-nurses"):
        find_occupation(text)


def test_a_small_occupation_is_refused_with_its_record_count():
    with pytest.raises(InputError, match=r"Actuaries \(1200\) has \d+ census records.*1,000"):
        find_occupation("actuaries")


def test_a_family_with_no_large_occupation_still_gets_alternatives():
    with pytest.raises(InputError, match=r"such as [a-z-]+ or "):
        find_occupation("6800")
