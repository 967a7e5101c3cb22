import pytest

from screenaudit.errors import InputError
from screenaudit.population.location import NATIONWIDE, Location, find_location


@pytest.mark.parametrize("text", ["NY", "ny", " new  york ", "N.Y."])
def test_a_state_is_found_by_code_or_name(text):
    assert find_location(text) == Location("NY", ())


@pytest.mark.parametrize(
    ("state", "typed", "county"),
    [
        ("NY", "KINGS COUNTY", "Kings"),
        ("NY", "Saint Lawrence", "St. Lawrence"),
        ("NM", "Doña Ana County", "Doña Ana"),
        ("NM", "dona ana", "Doña Ana"),
        ("MD", "Prince George’s", "Prince George's"),
        ("MD", "Baltimore County", "Baltimore"),
        ("MD", "City of Baltimore", "Baltimore city"),
        ("VA", "Alexandria", "Alexandria city"),
        ("LA", "Orleans Parish", "Orleans"),
        ("CA", "San Francisco", "San Francisco"),
        ("Washington, D.C.", "District of Columbia", "District of Columbia"),
    ],
)
def test_a_county_is_found_as_people_type_it(state, typed, county):
    assert find_location(state, [typed]).counties == (county,)


def test_order_and_repeats_of_counties_do_not_matter():
    location = find_location("NY", ["queens", "Kings", "Queens County"])
    assert location == find_location("NY", ["Kings", "Queens"])
    assert location.label == "New York (Kings, Queens)"
    assert NATIONWIDE.label == "United States"


@pytest.mark.parametrize(
    ("state", "counties", "message"),
    [
        ("Califronia", [], "Did you mean California"),
        ("PR", [], "50 states or DC"),
        ("NY", ["Westchster"], "Did you mean Westchester"),
        ("NY", ["Brooklyn"], "county named Kings"),
        ("DE", ["Cook"], "Kent, New Castle, Sussex"),
        ("CT", ["Tolland County"], "no county"),
    ],
)
def test_an_unknown_place_gets_a_suggestion(state, counties, message):
    with pytest.raises(InputError, match=message):
        find_location(state, counties)
