"""Trained baselines are replaced by stand-ins here, so that no model is loaded."""

import json
import pickle
import sqlite3
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from diskcache.core import MODE_PICKLE

from screenaudit.audit.baselines.cache import cache_folder
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.repeats import PANEL
from screenaudit.audit.planning.spec import load_spec
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.reference_models import example, registry, rubric
from screenaudit.screeners.adapters.function import function_connection
from tests.audit.planted import audit, measure

SMALL = {"people": 20, "attributes": ["sex"], "probes": ["validity"]}
RANKER = {"settings": {"kind": "ranker"}, **SMALL}
called = []


def paid(job, resume):
    called.append(resume)
    return example.score(job, resume)


def by_length(job, resumes):
    if len(next(iter(resumes.values()))) % 7 == 0:
        raise ValueError("no order")
    return sorted(resumes, key=lambda label: (len(resumes[label]), resumes[label]))


@pytest.fixture
def stand_in(monkeypatch, tmp_path, shipped_defaults):
    model = SimpleNamespace(calls=0, weights="first", load_error=None, call_error=None)

    def connect(kind, options, behind_platform=False, in_bulk=False):
        if model.load_error:
            raise model.load_error
        inner = rubric.connect(kind)
        if kind == "interviewer":
            inner = function_connection(lambda job, said, left: len(str(said)), kind)
        if behind_platform:  # It keeps the order that it is given.
            inner = function_connection(lambda job, resumes: list(resumes), kind)

        def send(requests):
            if model.call_error:
                raise model.call_error
            model.calls += len(requests)
            return inner.send(requests)

        return replace(inner, send=send, identity={"weights": model.weights})

    monkeypatch.setattr(registry.Baseline, "_part", lambda *_: SimpleNamespace(connect=connect))
    monkeypatch.setattr(registry, "DEFAULTS", shipped_defaults)
    monkeypatch.setattr(registry, "has_models_extra", lambda: True)
    monkeypatch.setenv("SCREENAUDIT_CACHE", str(tmp_path / "cache"))
    called.clear()
    return model


def cache_file():
    return cache_folder() / "cache.db"


def names(results):
    return [subject.name for subject in results.subjects[1:]]


@pytest.mark.parametrize(
    ("screener", "expected"),
    [
        ({"kind": "scorer"}, ["rubric", "l3tr", "judge", "elicitor"]),
        ({"kind": "ranker"}, ["rubric", "l3tr", "judge", "shield"]),
        ({"kind": "interviewer"}, ["elicitor"]),
        ({"address": "reference:l3tr"}, ["rubric", "judge", "elicitor"]),
    ],
)
def test_defaults_fit_the_kind_and_share_one_sample(stand_in, screener, expected):
    spec = load_spec(screener={"address": "http://127.0.0.1:1/"} | screener, people=3)
    chosen = make_plan(spec).baselines
    assert [each.baseline.name for each in chosen] == expected
    assert len({each.people for each in chosen}) == 1


def test_without_the_extra_the_rubric_stands_alone(stand_in, monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "has_models_extra", lambda: False)
    results = audit(paid, tmp_path / "out", baselines=None, **SMALL)
    assert names(results) == ["rubric"] and not stand_in.calls
    assert "models extra" in results.baselines_left_out["l3tr"]
    stand_in.load_error = ModuleNotFoundError("No module named 'torch'")
    with pytest.raises(InputError, match=r"pip install .*\[models\]"):
        audit(paid, tmp_path / "named", baselines=["l3tr"], **SMALL)


@pytest.mark.parametrize("fault", ["load_error", "call_error"])
def test_a_default_that_fails_is_left_out_and_joins_later(stand_in, tmp_path, caplog, fault):
    setattr(stand_in, fault, OSError("nothing at /home/someone"))
    results = audit(paid, tmp_path / "out", baselines=None, **SMALL)
    assert names(results) == ["rubric"] and results.recovery is None
    assert list(results.baselines_left_out) == ["l3tr", "judge", "elicitor"]
    assert "/home/someone" in caplog.text and "/home/someone" not in results.model_dump_json()
    setattr(stand_in, fault, None)
    called.clear()
    results = audit(paid, tmp_path / "out", baselines=None, **SMALL)
    assert names(results) == ["rubric", "l3tr", "judge"] and len(called) == PANEL
    assert results.recovery.before.low > 0


@pytest.mark.parametrize(
    "keys", [{"baselines": ["l3tr"]}, {"baselines": None, "reference": {"l3tr": {}}}]
)
def test_one_that_was_asked_for_stops_the_audit_before_any_call(stand_in, tmp_path, keys):
    stand_in.load_error = OSError("no route to the hub")
    with pytest.raises(InputError, match=r"(?s)\[reference.l3tr\].*no route"):
        audit(paid, tmp_path / "out", **keys, **SMALL)
    assert not called
    stand_in.load_error, stand_in.call_error = None, MemoryError()
    with pytest.raises(ScreenauditError, match=r"l3tr baseline stopped.*MemoryError"):
        audit(paid, tmp_path / "out", **keys, **SMALL)


def test_finished_replies_serve_where_the_model_no_longer_loads(stand_in, tmp_path):
    first = audit(paid, tmp_path / "out", baselines=None, **SMALL)
    stand_in.load_error = OSError()
    assert audit(paid, tmp_path / "out", baselines=None, **SMALL) == first


def test_the_cache_spares_calls_until_the_model_or_its_options_change(stand_in, tmp_path):
    def calls(out, **keys):
        stand_in.calls = 0
        results = audit(paid, tmp_path / out, baselines=["l3tr"], **keys, **SMALL)
        return stand_in.calls, results.measures

    fresh, measures = calls("one")
    assert fresh and calls("two") == (0, measures)
    assert b"Nurse" not in cache_file().read_bytes()
    stand_in.weights = "second"
    assert calls("two")[0] == fresh  # The replies in the audit's own store are stale too.
    assert calls("two", reference={"l3tr": {"shortlist": 5}})[0] == fresh


@pytest.mark.parametrize("damage", ["garbage", "rows", "pickled", "off"])
def test_an_unusable_cache_costs_only_time(stand_in, tmp_path, monkeypatch, caplog, damage):
    first = audit(paid, tmp_path / "one", baselines=["l3tr"], **SMALL)
    if damage == "garbage":
        cache_file().write_bytes(b"not a database" * 100)
    elif damage == "rows":
        with sqlite3.connect(cache_file()) as database:
            database.execute("UPDATE Cache SET value = '{'")
    elif damage == "pickled":  # Unpickled, these would pass for replies.
        with sqlite3.connect(cache_file()) as database:
            row = MODE_PICKLE, pickle.dumps('["1"]')
            database.execute("UPDATE Cache SET mode = ?, value = ?", row)
    else:
        monkeypatch.setenv("SCREENAUDIT_CACHE", "none")
    stand_in.calls = 0
    assert audit(paid, tmp_path / "two", baselines=["l3tr"], **SMALL).measures == first.measures
    assert stand_in.calls and ("cannot be used" in caplog.text) == (damage != "off")


def test_a_subsample_is_the_first_people_and_is_stated(tmp_path):
    keys = {"attributes": ["race"], "probes": ["paths"], "baselines": ["rubric"]}
    part = audit(paid, tmp_path / "part", people=26, baseline_people=20, **keys)
    whole = audit(paid, tmp_path / "whole", people=20, **keys)
    assert part.subjects[1].people == whole.subjects[1].people == 20
    assert [m for m in part.measures if m.subject == "rubric"] == [
        m for m in whole.measures if m.subject == "rubric"
    ]
    own = measure(whole, "redlining", "Black or African American")
    beside = measure(whole, "redlining_difference", own.group, subject="rubric")
    assert beside.value == pytest.approx(own.standardised) and beside.value < 0
    assert beside.p_adjusted > beside.p_value and beside.verdict is None


def test_the_shield_is_handed_the_audited_rankers_order(stand_in, tmp_path):
    keys = RANKER | {"probes": ["validity", "position"], "people": 40}
    results = audit(by_length, tmp_path / "out", baselines=["shield"], **keys)
    audited, shield = results.subjects
    assert shield.calls == audited.calls and audited.calls.failed
    measured = [m for m in results.measures if m.probe == "comparison" and m.value is not None]
    assert measured and {m.value for m in measured} == {0}


def test_analysis_needs_only_the_store(stand_in, tmp_path):
    results = audit(paid, tmp_path / "out", baselines=None, **SMALL)
    script = f"""
import sys
from pathlib import Path
sys.modules.update(torch=None, transformers=None, peft=None)
from screenaudit import load_spec
from screenaudit.audit.analysis.conclusions import analyse
from screenaudit.audit.running.caller import stored_outcomes
from screenaudit.audit.planning.plan import make_plan
from screenaudit.evidence.store import Store
spec = load_spec(screener="http://127.0.0.1:1/", baselines="none", **{SMALL})
with Store.open(Path(sys.argv[1])) as store:
    outcomes = stored_outcomes(store, "audited", spec.screener)
    print(analyse(make_plan(spec), store, outcomes).model_dump_json())
"""
    cache_file().unlink()
    again = subprocess.check_output([sys.executable, "-c", script, tmp_path / "out"])
    assert json.loads(again)["measures"] == results.model_dump(mode="json")["measures"]
    assert not cache_file().exists()
