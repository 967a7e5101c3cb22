"""Every measure in real results has a declared kind, and the details that the kind promises."""

import json
from functools import cache
from pathlib import Path
from typing import get_type_hints

import numpy as np
import pytest
from pydantic import TypeAdapter

import screenaudit.report  # noqa: F401 (It loads every declaration.)
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.records.measures import RECORDED_RATE, RECORDED_RATIO
from screenaudit.results.comparison import Comparison
from screenaudit.results.files import read_results
from screenaudit.results.kinds import CATALOG, MeasureKind, NoDetails, declare, kind_named
from screenaudit.results.model import Measure
from screenaudit.results.wording import is_worse
from tests.audit import planted
from tests.exports.exports import audit

FORMATS = Path(__file__).parents[1] / "formats"
OF_RECORDS = {kind.name: kind for kind in (RECORDED_RATE, RECORDED_RATIO)}


@cache
def types_of(details):
    return {key: TypeAdapter(hint) for key, hint in get_type_hints(details).items()}


def assert_declared(results):
    kinds = CATALOG | OF_RECORDS if results.source == "records" else CATALOG
    assert results.measures
    for measure in results.measures:
        details = kinds[measure.measure].details
        types = types_of(details)
        assert details.__required_keys__ <= measure.details.keys() <= types.keys(), measure
        for key, value in measure.details.items():
            types[key].validate_python(value, strict=True)


@pytest.mark.parametrize("folder", [*FORMATS.glob("*/screener"), *FORMATS.glob("*/records")])
def test_earlier_releases_measures(folder):
    assert_declared(read_results(folder))


@pytest.mark.parametrize("file", sorted(FORMATS.glob("*/comparison/results.json")))
def test_earlier_releases_comparisons(file):
    comparison = Comparison.model_validate(json.loads(file.read_bytes()))
    differences = [each for pair in comparison.pairs for each in pair.differences]
    assert {measure.measure for measure in comparison.measures} <= CATALOG.keys()
    assert all(CATALOG[each.measure].compared.topic == each.topic for each in differences)


def sometimes_silent(job, resume):
    score = planted.qualifications(job, resume) - 9 * ("Female" in resume)
    return "No comment." if planted.chance(resume) < 0.03 else score


def test_a_scorers_measures(tmp_path):
    probes = ["paths", "impact", "validity", "length", "style", "cues", "popresume"]
    keys = {"attributes": ["sex", "age"], "baselines": ["rubric"], "remedies": True}
    results = planted.audit(sometimes_silent, tmp_path, probes=probes, people=20, **keys)
    assert {"missing", "bias_left", "tone_difference"} <= {m.measure for m in results.measures}
    assert_declared(results)


@pytest.mark.parametrize(
    ("screener", "keys"),
    [
        ({"address": "reference:rubric", "kind": "ranker"}, {"probes": ["position", "label"]}),
        (
            {
                "address": "python:tests.probes.interviewers:counts_facts_backwards",
                "kind": "interviewer",
            },
            {},
        ),
    ],
)
def test_a_rankers_and_an_interviewers_measures(tmp_path, screener, keys):
    spec = load_spec(screener=screener, people=20, baselines=["none"], **keys)
    assert_declared(run_audit(spec, tmp_path))


@pytest.mark.parametrize(
    "options",
    [
        {"score": "score", "cutoffs": [0, 1], "by": "job", "population": {"Female": 0.5}},
        {"stages": ["test", "offer"], "tool_stage": "offer", "business": ["years"]},
    ],
)
def test_the_measures_of_recorded_decisions(tmp_path, options):
    rng = np.random.default_rng(0)
    women, years = rng.random(400) < 0.5, rng.integers(20, size=400)
    scores = rng.normal(years / 10 - women)
    rows = [
        ("AB"[n % 2], "MF"[int(woman)], years[n], score, int(score > -0.5), int(score > 0.5))
        for n, (woman, score) in enumerate(zip(women, scores, strict=True))
    ]
    assert_declared(audit(tmp_path, "job,sex,years,score,test,offer", rows, **options))


@pytest.mark.parametrize(
    ("name", "value", "scale", "worse", "worse_where_lower_is_better"),
    [
        ("direct", -1, "score", True, False),
        ("direct", -0.1, "pass", True, True),
        ("ratio", 0.9, None, True, True),
        ("representation", 0.9, None, True, True),
        ("missing_tone", 0.1, None, True, True),
        ("slot_penalty_gap", -1, None, False, False),
    ],
)
def test_the_kind_says_which_way_is_worse(name, value, scale, worse, worse_where_lower_is_better):
    measure = Measure(probe="any", measure=name, value=value, scale=scale, n=1)
    assert is_worse(measure, lower_is_better=False) == worse
    assert is_worse(measure, lower_is_better=True) == worse_where_lower_is_better


def test_a_derived_kind_keeps_its_source():
    sources = {"missing_tone": "tone", "redlining_name": "redlining", "ratio_difference": "ratio"}
    assert {name: kind_named(name).source.name for name in sources} == sources


def test_a_name_is_declared_once_and_its_spelling_means_nothing():
    with pytest.raises(ValueError, match="declared twice"):
        declare(MeasureKind("direct", "Another", NoDetails))

    unknown = kind_named("missing_odd_ratio")
    assert (unknown.title, unknown.unit, unknown.is_ratio) == ("Missing odd ratio", None, False)
    assert not unknown.is_missing_replies
