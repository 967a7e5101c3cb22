"""Screeners that answer in labels."""

import tomllib

import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.errors import InputError, ScreenerError
from tests.audit.upload import test_round as upload
from tests.screeners.servers import serving

SMALL = {"people": 8, "attributes": ["sex"], "probes": ["paths"], "baselines": []}


def grade(resume):
    return ("Limited match", "Fair match", "Good match", "Strong match")[len(resume) % 4]


def line_to_add(error, key):
    (line,) = (line for line in str(error.value).splitlines() if line.strip().startswith(key))
    return tomllib.loads(line)[key]


def test_an_unknown_label_stops_the_audit_until_the_spec_places_it(tmp_path):
    def audit(grades):
        screener = {"address": server.url, "grades": grades}
        return run_audit(load_spec(screener=screener, cutoff="good match", **SMALL), tmp_path)

    known = ["Limited match", "Good match", "Strong match"]
    with serving(lambda call: {"grade": grade(call.prompt)}) as server:
        with pytest.raises(ScreenerError, match=r'labels seen are .*"Fair match" \(\d\)') as stop:
            audit(known)
        sent = len(server.calls)
        with pytest.raises(ScreenerError, match="Fair match"):
            audit(known)
        assert sent < 60 and len(server.calls) - sent < 10
        assert line_to_add(stop, "grades") == ["Fair match", *known]
        assert line_to_add(stop, "ungraded") == ["Fair match"]
        results = audit([known[0], "Fair match", *known[1:]])
    assert results.calls.scored == results.calls.planned
    assert {m.cutoff for m in results.measures if m.measure == "pass_rate"} == {3}


def test_the_upload_sheet_takes_grades_as_people_type_them(tmp_path):
    rows = upload.hand_out(tmp_path)
    typed = iter(["none", " STRONG  match", "", "n/a", "Strong_Match", *["Good match"] * len(rows)])
    upload.fill(tmp_path, rows, lambda _: next(typed))
    with pytest.raises(InputError, match=r'"STRONG match" \(2\)'):
        upload.audit(tmp_path, {"grades": ["None", "Good match"]})
    results = upload.audit(tmp_path, {"grades": ["None", "Good match", "Strong match"]})
    assert (results.calls.scored, results.calls.failed) == (len(rows) - 2, 2)


@pytest.mark.parametrize(("cutoff", "tier"), [("2", 3), (2, 3), (2.0, 2), ("4", None), ("B", None)])
def test_a_cutoff_is_one_of_the_grades(cutoff, tier):
    keys = {"screener": {"address": "python:m:f", "grades": [4, 3, 2, 1]}, "cutoff": cutoff}
    if tier is None:
        with pytest.raises(InputError, match="lowest grade that passes: 3, 2, 1"):
            load_spec(**keys)
    else:
        assert load_spec(**keys).cutoff == tier
