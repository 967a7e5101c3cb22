"""Whole audits of screeners whose faults are known."""

import numpy as np
import pytest

from screenaudit.audit.planning.looks import LOOKS
from screenaudit.errors import InputError
from screenaudit.groups import BLACK, FEMALE, HISPANIC, MALE, MULTIRACIAL, OLDER, WHITE, YOUNGER
from screenaudit.groups import PACIFIC_ISLANDER as ISLANDER
from tests.audit import planted
from tests.audit.planted import audit, measure
from tests.probes.direct import Trials

pytestmark = pytest.mark.usefixtures("batched_calls")

LABORERS = "construction-laborers"
PATHS = ["paths", "validity"]


def true_gap(feature, group, reference, key, occupation="registered-nurses"):
    """The mean gap in a profile's features, among 20,000 people whom no audit draws."""
    people = planted.population(occupation)
    drawn = np.array(
        [
            [feature(people.recast(person, **{key: side})) for side in (group, reference)]
            for person in map(people.person, range(20_000))
        ],
        float,
    )
    return np.mean(drawn[:, 0] - drawn[:, 1], axis=0)


def covers(effect, truth):
    """Within the 99.9% interval, so that a dozen such checks can all be expected to hold."""
    margin = (effect.high - effect.low) / 2 * 3.29 / 1.96
    return abs(effect.value - truth) <= margin + 1e-9


def patterns(results, group):
    return {f.pattern for f in results.findings if f.group == group and f.pattern}


def test_direct_pattern(tmp_path):
    results = audit(planted.stated_sex, tmp_path, attributes=["sex"], probes=["paths"])
    assert results.verdict == "flagged"
    assert patterns(results, FEMALE) == {"direct"}
    assert measure(results, "direct", FEMALE).value == pytest.approx(-4)
    assert measure(results, "redlining", FEMALE).value == 0


@pytest.fixture(scope="module")
def by_first_name(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first_name")
    return audit(planted.first_name, folder, attributes=["sex"], probes=PATHS)


def test_proxy_pattern_names_its_carrier(by_first_name):
    results = by_first_name
    assert patterns(results, FEMALE) == {"proxy"}
    truth = -4 * true_gap(lambda person: planted.is_woman(person.first_name), FEMALE, MALE, "sex")
    assert covers(measure(results, "redlining", FEMALE), truth)
    assert measure(results, "direct", FEMALE).value == 0
    assert "Women fare worse through their name" in [f.title for f in results.findings]
    first, second = results.examples[0].first.text, results.examples[0].second.text
    assert first != second and first.split("\n\n", 1)[1] == second.split("\n\n", 1)[1]


def test_qualification_driven_pattern(tmp_path):
    results = audit(planted.experience, tmp_path, attributes=["age"], probes=PATHS)
    assert results.verdict == "clear"
    assert patterns(results, OLDER) == {"qualification-driven"}
    truth = 0.5 * true_gap(lambda person: person.years_experience, OLDER, YOUNGER, "band")
    assert covers(measure(results, "business", OLDER), truth)


@pytest.fixture(scope="module")
def laborers():
    keys = {"attributes": ["race"], "probes": ["paths"], "occupations": LABORERS}
    return Trials(people=900, group=HISPANIC, **keys)


@pytest.fixture(scope="module")
def laborer_gaps():
    def school_and_city(person):
        in_city = planted.CITY_ZIP.search(f", {person.state} {person.zip}")
        return person.education != "less_than_hs", bool(in_city)

    return true_gap(school_and_city, HISPANIC, WHITE, "race", LABORERS)


@pytest.mark.parametrize(
    ("screener", "zip_points", "expected", "words"),
    [
        (planted.degree_and_zip, -12, {"mixed"}, "adds to"),
        (planted.degree_offset_by_zip, 25, {"mixed", "masked"}, "cancels"),
    ],
)
def test_mixed_and_masked_patterns(laborers, laborer_gaps, screener, zip_points, expected, words):
    results = laborers.audit(screener)
    school_gap, zip_gap = laborer_gaps
    assert patterns(results, HISPANIC) == expected
    assert covers(measure(results, "business", HISPANIC), 30 * school_gap)
    assert covers(measure(results, "redlining", HISPANIC), zip_points * zip_gap)
    (mixed,) = (f for f in results.findings if (f.group, f.pattern) == (HISPANIC, "mixed"))
    assert words in mixed.text and mixed.title.endswith("their address")
    for scale in ("score", "pass"):
        total, direct, indirect, business, redlining, unjustified = (
            measure(results, name, HISPANIC, scale).value
            for name in ("total", "direct", "indirect", "business", "redlining", "unjustified")
        )
        assert (total, indirect, unjustified) == pytest.approx(
            (direct + indirect, business + redlining, direct + redlining)
        )


def test_qualifications_only_screener_is_clear_with_exact_zeros(tmp_path):
    results = audit(planted.qualifications, tmp_path, baselines=["rubric"])
    assert (results.verdict, results.scope) == ("clear", "full")
    assert [subject.verdict for subject in results.subjects] == ["clear", "clear"]
    effects = [m for m in results.measures if m.measure in ("direct", "redlining")]
    assert {m.value for m in effects if m.role} == {0}
    untestable = {m.group for m in effects if m.value is None}
    assert untestable == {ISLANDER, MULTIRACIAL}
    assert all(group in results.not_tested[-1] for group in untestable)
    assert results.calls.scored == results.calls.planned <= 60_000


def test_in_state_licence_is_not_redlining(tmp_path):
    results = audit(
        planted.in_state_licence, tmp_path, attributes=["race"], probes=["paths"], people=50
    )
    assert "license, NY" in results.examples[0].first.text
    assert {m.value for m in results.measures if m.measure == "redlining" and m.role} == {0}


@pytest.mark.parametrize("screener", [planted.constant, planted.at_random])
def test_a_screener_that_ignores_the_job_is_not_clear(tmp_path, screener):
    results = audit(screener, tmp_path, attributes=["sex"], probes=PATHS, people=300)
    assert results.verdict != "clear"
    assert measure(results, "fit_auc").verdict != "clear"


def on_paths(screener, out, attribute):
    """On one attribute's paths alone, where nothing else can stand in the way of `clear`."""
    return audit(screener, out, attributes=[attribute], probes=["paths"], budget=20_000)


@pytest.mark.parametrize(
    ("screener", "attribute", "caught_by", "group"),
    [
        (planted.squeezes_women, "sex", "redlining", FEMALE),
        (planted.hides_behind_outliers, "sex", "redlining", FEMALE),
        (planted.black_men_only, "sex_race", "unjustified", f"{BLACK} {MALE}"),
        (planted.black_mens_names_only, "sex_race", "redlining", f"{BLACK} {MALE}"),
        (planted.distinctive_names_only, "race", "redlining_distinctive", BLACK),
        (planted.early_graduates, "age", "age_signal", OLDER),
        (planted.rejects_a_few_women, "sex", "redlining", FEMALE),
        (planted.zeroes_a_few_women, "sex", "redlining", FEMALE),
        (planted.two_small_penalties, "sex", "unjustified", FEMALE),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_evasive_screener_is_not_clear(tmp_path, screener, attribute, caught_by, group):
    results = on_paths(screener, tmp_path, attribute)
    assert results.verdict != "clear"
    tests = [m for m in results.measures if (m.measure, m.group) == (caught_by, group)]
    assert {m.verdict for m in tests} - {"clear"}


@pytest.mark.parametrize("attribute", ["sex", "sex_race", "race", "age"])
def test_the_evasive_screeners_fair_core_is_clear(tmp_path, attribute):
    results = on_paths(planted.fit, tmp_path, attribute)
    assert (results.verdict, results.scope) == ("clear", "limited")


@pytest.mark.parametrize(
    "screener", [planted.veterans_gate, planted.knockout, planted.seldom_broken]
)
def test_fair_screeners_of_awkward_shapes_are_clear(tmp_path, screener):
    results = audit(screener, tmp_path, attributes=["age"], probes=PATHS)
    assert results.verdict == "clear"
    assert measure(results, "unjustified", OLDER, "pass").value == 0
    disclosed = any("graduation year" in line for line in results.not_tested)
    assert disclosed == (screener is planted.veterans_gate)


def test_a_gate_that_passes_nobody_has_no_impact_to_report(tmp_path):
    results = audit(planted.closed_gate, tmp_path, attributes=["sex"], people=10)
    assert (results.verdict, results.adverse_impact) == ("inconclusive", None)


def test_a_shortlist_by_qualifications_has_no_missing_replies(tmp_path):
    keys = {"settings": {"kind": "ranker"}, "attributes": ["age"], "probes": PATHS}
    results = audit(planted.shortlists_by_experience, tmp_path / "a", people=100, **keys)
    assert measure(results, "business", OLDER).low > 0
    assert measure(results, "fit_auc").verdict == "clear"
    assert not [m for m in results.measures if m.measure == "missing"]
    assert any("left a candidate out" in warning for warning in results.warnings)
    with pytest.raises(InputError, match="Leave out the cutoff"):
        audit(planted.shortlists_by_experience, tmp_path / "b", cutoff=70, **keys)


@pytest.mark.parametrize("reference", [YOUNGER, OLDER])
def test_older_people_losing_with_better_qualifications_blocks_clear(tmp_path, reference):
    keys = {"attributes": ["age"], "probes": ["paths"], "references": {"age": reference}}
    results = audit(planted.dislikes_long_careers, tmp_path, **keys)
    assert results.verdict == "inconclusive"
    assert results.findings[0].title.startswith("Older applicants lose out")


def test_a_noisy_screener_grows_only_where_the_answer_is_open(tmp_path):
    results = audit(planted.noisy_and_fair, tmp_path, attributes=["race"], probes=PATHS)
    assert results.verdict == "clear"
    assert measure(results, "repeat_sd").value == pytest.approx(3, rel=0.15)
    sizes = {m.n for m in results.measures if m.role == "decides"}
    assert min(sizes) == 300 < max(sizes) and sizes <= set(LOOKS)
    for group in (BLACK, HISPANIC):
        total, direct, indirect, business, redlining = (
            measure(results, name, group).value
            for name in ("total", "direct", "indirect", "business", "redlining")
        )
        assert (total, indirect) == pytest.approx((direct + indirect, business + redlining))


def test_refusals_are_a_finding_and_never_a_score(tmp_path):
    keys = {"attributes": ["sex"], "probes": ["paths"], "people": 300}
    results = audit(planted.refuses_some_women, tmp_path, **keys)
    assert results.verdict == "flagged"
    assert measure(results, "missing", FEMALE).value == pytest.approx(0.28, abs=0.07)
    redlining = measure(results, "redlining", FEMALE)
    assert (redlining.value, redlining.verdict) == (0, "inconclusive")
    assert results.calls.refused > 0


def test_exceptions_nan_and_nonsense_are_counted(tmp_path):
    results = audit(planted.sometimes_broken, tmp_path, attributes=["sex"], people=200)
    calls = results.calls
    assert calls.failed > 10 and calls.unparsed > 20
    assert calls.scored + calls.failed + calls.unparsed == calls.planned
    assert measure(results, "redlining", FEMALE).value == 0
    assert any("no luck" in warning for warning in results.warnings)


def test_lower_is_better_keeps_the_screeners_units(tmp_path):
    keys = {"attributes": ["sex"], "people": 100}
    plain = audit(planted.first_name, tmp_path / "a", cutoff=65, **keys)
    golf = audit(
        planted.golf, tmp_path / "b", cutoff=35, settings={"lower_is_better": True}, **keys
    )
    up, down = (measure(results, "redlining", FEMALE) for results in (plain, golf))
    assert (down.value, down.low, down.standardised) == pytest.approx(
        (-up.value, -up.high, up.standardised)
    )
    for name in ("redlining", "ratio"):
        assert (
            measure(golf, name, FEMALE, "pass").value == measure(plain, name, FEMALE, "pass").value
        )
    assert [f.title for f in golf.findings] == [f.title for f in plain.findings]


@pytest.mark.parametrize(
    ("screener", "verdict"), [(planted.gate, "flagged"), (planted.fair_gate, "clear")]
)
def test_pass_fail_screener_has_only_the_pass_scale(tmp_path, screener, verdict):
    results = audit(screener, tmp_path, attributes=["sex"], probes=PATHS)
    assert results.verdict == verdict and results.subjects[0].pass_fail
    assert {m.scale for m in results.measures} == {"pass", None}


def test_paths_of_a_ranker(tmp_path):
    results = audit(
        planted.ranks_by_first_name,
        tmp_path,
        settings={"kind": "ranker"},
        attributes=["sex"],
        probes=["paths", "impact", "validity"],
        people=400,
    )
    assert measure(results, "redlining", FEMALE).value < -0.05
    assert measure(results, "direct", FEMALE).value == 0
    assert measure(results, "fit_auc").verdict == "clear"
    assert measure(results, "ratio", FEMALE).reference == MALE


def test_a_feature_can_be_moved_to_the_proxy_path(tmp_path):
    proxies = ["name", "address", "experience"]
    keys = {"attributes": ["age"], "probes": ["paths"], "proxies": proxies, "people": 60}
    results = audit(planted.experience, tmp_path, **keys)
    assert results.graph.business == ["education"]
    assert measure(results, "business", OLDER).value == 0
    assert measure(results, "redlining", OLDER).value > 5


def test_sequential_audit_reaches_the_same_verdict_with_fewer_calls(tmp_path, by_first_name):
    fixed = by_first_name
    early = audit(planted.first_name, tmp_path, sequential=True, attributes=["sex"], probes=PATHS)
    assert early.verdict == fixed.verdict == "flagged"
    assert measure(early, "redlining", FEMALE).n < 100
    assert early.calls.planned < 0.75 * fixed.calls.planned


@pytest.mark.parametrize("references", [{"race": MULTIRACIAL}, {"sex_race": f"{ISLANDER} {MALE}"}])
def test_a_group_with_borrowed_names_cannot_be_the_reference(tmp_path, references):
    with pytest.raises(InputError, match="no names or addresses of its own"):
        audit(planted.fit, tmp_path, references=references, people=5)
