"""Refusals name options by their marks, so that a reader without a terminal can follow them."""

import pytest

from screenaudit.errors import InputError
from screenaudit.options import worded
from screenaudit.records.options import RecordsOptions
from tests.exports.exports import audit

AGES = [(age, "Yes") for age in (30, 45, 99)]
CODED = [("M", score) for score in (-9, -9, -9, *range(40, 90))]


def in_a_form(refusal, offered=RecordsOptions.model_fields):
    return worded(
        refusal.value.message,
        lambda mention: f"<{mention.key} {mention.value}".strip() + ">",
        offered.__contains__,
    )


@pytest.mark.parametrize(
    ("header", "rows", "at_a_terminal", "otherwise"),
    [
        ("Sex,Hired", [("Q", 1)], "as in --map sex:Q=MEANING, where", "means. The meanings are"),
        ("Sex,Hired", [("M", "Maybe")], "in order with --stage.", "in order with <stages>."),
        ("Sex,Hired", [("M", 1), ("F", "")], "give --map selected:=no.", "set the blank label"),
        ("Age,Hired", AGES, "give --map age:99=40+.", "set its label to mean 40+."),
        ("Sex,Score", CODED, "give --map score:-9=unknown;", "set its label to mean unknown;"),
        ("Age,Hired", [("1984-03-02", 1)], "give --age none.", "give <age none>."),
        ("Sex,Score", [("M", "A")], "give --grade and --grades.", "give <grade> and <grades>."),
        ("Who,Hired", [("Al", 1)], "--sex, --race or --age.", "<sex>, <race> or <age>."),
    ],
)
def test_each_reader_gets_advice_that_they_can_follow(
    tmp_path, header, rows, at_a_terminal, otherwise
):
    with pytest.raises(InputError) as refusal:
        audit(tmp_path, header, rows)
    assert at_a_terminal in str(refusal.value)
    assert otherwise in in_a_form(refusal) and "--" not in in_a_form(refusal)


def test_a_reader_who_cannot_name_the_decimal_mark_is_told_how_to_write_it(tmp_path):
    with pytest.raises(InputError, match=r'--decimal-mark "\." or ","') as refusal:
        audit(tmp_path, "Sex,Score", [("M", "1,234"), ("F", "5")])
    assert in_a_form(refusal, offered=()).endswith('"." for decimals and no mark for thousands.')


def test_stored_warnings_name_no_option(tmp_path):
    rows = [(sex, score) for sex in "MF" for score in (*[1] * 30, 2)]
    results = audit(tmp_path, "Sex,Score", rows, labels={"age": {"Old": "40+"}})
    assert len(results.warnings) == 2
    assert all(worded(each) == each and "--" not in each for each in results.warnings)
