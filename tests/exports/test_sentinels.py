"""A code for a missing score is not taken for a score."""

import numpy as np
import pytest

from screenaudit.errors import InputError
from screenaudit.exports.applicants import read_applicants
from screenaudit.exports.layout import Layout
from screenaudit.exports.sentinels import score_labels
from tests.exports.exports import accounting, audit, one, write

PERCENTS = list(range(101))
RNG = np.random.default_rng(0)


def asked(scores):
    scores = np.array(scores, float)
    return [value for value, _, _ in score_labels(scores, np.ones(len(scores), int), {})]


def test_a_code_is_asked_about_and_either_answer_works(tmp_path):
    rows = [(sex, score) for sex in "MF" for score in PERCENTS] + [("F", -9)] * 101
    with pytest.raises(InputError, match=r"--map score:-9=unknown.*--map score:-9=score"):
        audit(tmp_path, "Sex,Score", rows)
    missing, real = (
        audit(tmp_path, "Sex,Score", rows, cutoffs=[50], labels={"score": {"-9": meaning}})
        for meaning in ("unknown", "score")
    )
    assert [one(each, "ratio", "Female").value for each in (missing, real)] == [1, 0.5]
    assert accounting(missing.recorded)["No outcome recorded"] == 101


@pytest.mark.parametrize(
    ("scores", "codes"),
    [
        (PERCENTS, [-1] * 5),
        (PERCENTS, [-99]),
        (PERCENTS, [999]),
        (PERCENTS, [-9, -8, -8, -8, 998, 999]),
        (PERCENTS, [-5] * 20),
        (PERCENTS, [255] * 20),
        (PERCENTS[40:], [0] * 20),
        ([1, 2, 3, 4, 5], [9] * 5),
        ([1, 2, 3, 4, 5], [99]),
        ([0, 1], [-9] * 5),
        (RNG.random(300), [-1] * 4),
        (RNG.normal(size=300), [-999]),
    ],
)
def test_codes(scores, codes):
    assert asked([*scores, *codes]) == sorted(set(codes))


@pytest.mark.parametrize(
    "scores",
    [
        PERCENTS[:100] * 5,
        [-1, 0, 1] * 50,
        [-2, -1, 0, 1, 2] * 50,
        [*range(-5, 6)] * 9,
        [*range(10)] * 9,
        [0, 25, 50, 75, 100] * 20,
        RNG.normal(size=2000),
        RNG.normal(50, 25, 2000).round().clip(0, 100),
        RNG.normal(60, 12, 2000).round(),
        RNG.lognormal(3, 1, 2000).round(),
    ],
)
def test_ordinary_scales(scores):
    assert asked(scores) == []


@pytest.mark.parametrize("role", ["business", "proxies", "context"])
@pytest.mark.parametrize(
    ("extra", "codes"),
    [([-9], [-9]), ([-1, 999], [-1, 999]), ([-2, -1], []), ([-99, -2, -1], [-99]), ([31], [])],
)
def test_a_code_among_qualifications_is_a_blank(tmp_path, role, extra, codes):
    years = [*range(30), *extra] * 5
    path = write(tmp_path, "Sex,Years,Selected", [("F", each, "Yes") for each in years])
    found = read_applicants(path, Layout(**{role: ["Years"]}))
    expected = [np.nan if each in codes else each for each in years]
    np.testing.assert_array_equal(found.features["Years"], expected)
    assert [f"for {5 * len(codes)} people" in each for each in found.warnings] == [True][
        : len(codes)
    ]


def test_an_age_of_99_is_asked_about(tmp_path):
    rows = [(age, "Yes") for age in range(20, 70)] + [(99, "No")] * 30
    with pytest.raises(InputError, match=r"--map age:99=unknown.*--map age:99=40\+"):
        audit(tmp_path, "Age,Selected", rows)
    for meaning, unknown in (("unknown", 30), ("40+", 0)):
        results = audit(tmp_path, "Age,Selected", rows, labels={"age": {"99": meaning}})
        assert results.recorded.tables[0].unknown == unknown
