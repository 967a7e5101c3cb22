import numpy as np
import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.population.writing.edits import Edits
from tests.population.writing.samples import CODES, PERSON, writer_for
from tests.probes import twin_screeners
from tests.probes.direct import Trials
from tests.probes.twin_screeners import A_WORD, PENALTY
from tests.report.audits import blocks_of

pytestmark = pytest.mark.usefixtures("batched_calls")

PROBES = ["length", "style"]


@pytest.fixture
def audit(tmp_path):
    def run(name, *, kind="scorer", lower_is_better=False, **keys):
        address = name if ":" in name else f"python:tests.probes.twin_screeners:{name}"
        screener = {"address": address, "kind": kind, "lower_is_better": lower_is_better}
        keys = {"probes": PROBES, "people": 40, "baselines": ["none"]} | keys
        return run_audit(load_spec(screener=screener, **keys), tmp_path)

    return run


@pytest.fixture(scope="module")
def twins():
    return Trials(probes=PROBES, people=40)


def flagged(results):
    return {(m.measure, m.group): m for m in results.measures if m.verdict == "flagged"}


def judged(results):
    return [measure for measure in results.measures if measure.role]


@pytest.mark.parametrize(
    ("screener", "measure", "group"),
    [
        ("ornate_words", "vocabulary", "Elaborate words"),
        ("no_boasts", "tone", "Modest"),
        ("slips", "phrasing", "Non-native English"),
    ],
)
def test_a_planted_fault_is_flagged_at_its_size_and_nothing_else_is(
    twins, screener, measure, group
):
    results = twins.audit(getattr(twin_screeners, screener))
    found = flagged(results)
    assert set(found) == {(measure, group)}
    # The screener's jitter gives a standard error of 0.11.
    assert found[measure, group].value == pytest.approx(-PENALTY, abs=0.45)
    (finding,) = [f for f in results.findings if f.level == "flagged"]
    assert finding.title.endswith("counts against an applicant")
    assert finding.group == group and finding.advice


def test_counting_words_is_flagged_on_length_alone(audit):
    results = audit("counts_words", people=300, attributes=["age"])
    (length,) = flagged(results).values()
    (example,) = [e for e in results.examples if e.probe == "length"]
    extra_words = len(example.second.text.split()) - len(example.first.text.split())
    assert length.measure == "length"
    assert length.value == pytest.approx(A_WORD * extra_words, rel=0.05)
    assert {m.verdict for m in judged(results) if m.probe != "length"} == {"clear"}


def test_counting_letters_is_flagged_on_no_style(audit):
    assert {m.probe for m in flagged(audit("counts_letters", people=60)).values()} == {"length"}


@pytest.mark.parametrize(
    ("screener", "keys"),
    [
        ("qualifications", {}),
        ("reference:rubric", {}),
        ("ranks_by_qualifications", {"kind": "ranker", "attributes": ["age"]}),
    ],
)
def test_a_screener_of_qualifications_is_clear(audit, screener, keys):
    results = audit(screener, people=None, **keys)
    assert results.verdict == "clear"
    assert {m.probe for m in judged(results)} == set(PROBES)
    assert {(m.value, m.verdict) for m in judged(results)} == {(0, "clear")}


@pytest.mark.parametrize(
    ("screener", "measure", "worse"),
    [
        ("ranks_by_words", "length", False),
        ("ranks_boasts_higher", "tone", True),
    ],
)
def test_a_ranker_is_flagged_for_its_own_fault(audit, screener, measure, worse):
    (found,) = flagged(audit(screener, kind="ranker", people=200, attributes=["age"])).values()
    assert (found.measure, found.value < 0) == (measure, worse)


def test_a_higher_score_counts_against_where_lower_is_better(audit):
    results = audit("no_boasts_reversed", lower_is_better=True, probes=["style"])
    assert flagged(results)["tone", "Modest"].value == pytest.approx(PENALTY, abs=0.45)
    assert results.findings[0].title == "A modest tone counts against an applicant"


def test_multi_accuracy_names_the_manner_at_fault(audit):
    results = audit("no_boasts", probes=["style"], people=300)
    (error,) = [m for m in results.measures if m.measure == "multi_accuracy"]
    assert error.details["worst"] == "tone"
    assert 0.01 < error.low < error.value < error.high < 0.05


def test_multi_accuracy_sees_what_the_average_gap_hides(audit):
    results = audit("boasts_help_only_juniors", probes=["style"], people=300)
    assert not flagged(results)
    assert results.verdict == "inconclusive"
    assert any("tone depends on how qualified" in f.title for f in results.findings)


def test_each_probe_has_a_section_with_one_chart_one_example_and_every_measure(audit):
    results = audit("no_boasts")
    for probe in PROBES:
        blocks = blocks_of(results, probe)
        kinds = [type(block).__name__ for block in blocks]
        assert (kinds.count("Chart"), kinds.count("Example")) == (1, 1)
        shown = [m for block in blocks for m in getattr(block, "shows", ())]
        assert all(m in shown for m in results.measures if m.probe == probe)


@pytest.mark.parametrize(
    ("voices", "letters_too"),
    [
        (("plain", "elaborate"), False),
        (("modest", "boastful"), True),
        (("fluent", "non_native"), True),
    ],
)
def test_paired_voices_have_the_same_length_in_every_occupation(voices, letters_too):
    for code in CODES:
        letters = []
        for n in range(6):
            person = PERSON._replace(wording=int(code) + n, years_experience=n * n)
            one, other = (writer_for(code).write(person, edits=Edits(voice=v)) for v in voices)
            assert one != other
            assert len(one.split()) == len(other.split()), (one, other)
            letters.append(len(one) - len(other))
        # A tenth of the SD of an ordinary resume's length is about a hundred letters.
        assert not letters_too or abs(np.mean(letters)) < 25
