import pytest

from screenaudit.population.postings.schooling import read_degree


@pytest.mark.parametrize(
    ("clause", "fields"),
    [
        ("Associate degree in nursing or higher", ("Nursing",)),
        ("Bachelor's degree in Accounting, or above", ("Accounting",)),
        ("BS in biology or chemistry or greater", ("Biology", "Chemistry")),
        ("Bachelor's degree in finance and above", ("Finance",)),
        ("Bachelor's degree in finance at minimum", ("Finance",)),
        ("Bachelor's degree in finance strongly preferred", ("Finance",)),
        ("Bachelor's degree or higher in physics", ("Physics",)),
        ("Master's in counseling or higher education", ("Counseling", "Higher Education")),
    ],
)
def test_words_about_the_level_are_no_field_of_study(clause, fields):
    assert read_degree(clause).options == fields
