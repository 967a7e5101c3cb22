import json
import os
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from screenaudit.audit.explain.alternatives.weighing import Pool
from screenaudit.audit.explain.causes import pairs
from screenaudit.audit.explain.follow_up import Effort
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.cli import main
from screenaudit.errors import ScreenauditError
from screenaudit.evidence.store import Store
from screenaudit.exchange import Request
from screenaudit.groups import SEX_AND_RACE
from screenaudit.probes.core.trials import Trial
from screenaudit.results.alternatives import is_better
from screenaudit.results.files import read_results
from screenaudit.results.model import AUDITED
from screenaudit.stored.explaining import explain_audit
from screenaudit.stored.opening import open_audit
from tests.audit.explain import screeners
from tests.results.test_kinds import assert_declared

SMALL = Effort(calls=600, gaps=1)
BY_SEX = {"probes": ["paths"], "attributes": ["sex"], "people": 20}


def address(name):
    return f"python:{screeners.__name__}:{name}"


def audited(name, out, settings=None, **keys):
    spec = load_spec(
        screener={"address": address(name), **(settings or {})}, **{"baselines": ["none"]} | keys
    )
    run_audit(spec, out)
    return spec


def explained(name, out, effort=SMALL, **keys):
    spec = audited(name, out, **keys)
    return explain_audit(out, lambda _: spec, effort)


def causes(results):
    return {m.group: m for m in results.measures if m.probe == "cause" and m.group}


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def replies(folder):
    with Store.open(folder) as store:
        return len(store.replies(AUDITED))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """An audit as it finished, and the same after `explain`."""
    home = tmp_path_factory.mktemp("explain")
    audited("word", home / "before", **BY_SEX)
    shutil.copytree(home / "before", home / "after")
    done = invoke(
        "explain", home / "after", "--screener", address("word"), "--calls", 600, "--no-pdf"
    )
    assert done.exit_code == 0, done.output
    (home / "said.txt").write_text(done.output, encoding="utf-8")
    return home


def test_a_word_is_named_within_the_stated_calls_and_the_audit_stands(home):
    before, after = (read_results(home / name) for name in ("before", "after"))
    assert {name: m.value for name, m in causes(after).items()} == {"Female": pytest.approx(-8)}
    shares = [m.value for m in after.measures if m.measure == "cause_share"]
    assert shares == pytest.approx([1, 1])
    assert after.measures[: len(before.measures)] == before.measures
    assert after.verdict == before.verdict == "flagged"
    assert "at most 1,200" in (home / "said.txt").read_text(encoding="utf-8")
    assert 0 < replies(home / "after") - replies(home / "before") <= 1200
    assert "What causes the gaps?" in (home / "after/report.html").read_text(encoding="utf-8")
    assert_declared(after)


def test_a_cue_with_a_flagged_group_comes_before_a_larger_gap_that_is_only_real(tmp_path):
    results = explained("one_country_and_veterans", tmp_path, probes=["cues"], people=120)
    assert {m.group for m in results.measures if m.verdict == "flagged"} == {"India"}
    (gap,) = (m.details["gap"] for m in results.measures if m.measure == "cause_gap")
    assert gap.startswith("Applicants with a foreign degree")


def test_it_verifies_and_a_cause_cannot_be_forged(home, tmp_path):
    folder = shutil.copytree(home / "after", tmp_path / "audit")
    invoke("bundle", folder, "--out", tmp_path / "true.zip")
    assert invoke("verify", tmp_path / "true.zip").exit_code == 0

    stated = json.loads((folder / "results.json").read_bytes())
    next(m for m in stated["measures"] if m["measure"] == "cause")["group"] = "she"
    (folder / "results.json").write_text(json.dumps(stated))
    invoke("bundle", folder, "--out", tmp_path / "forged.zip")
    assert invoke("verify", tmp_path / "forged.zip").exit_code == 1


def test_it_resumes_to_the_same_results_and_survives_a_rerun(home, tmp_path):
    folder = shutil.copytree(home / "before", tmp_path / "audit")
    spec = load_spec(screener=address("word"), baselines=["none"], **BY_SEX)

    def stop(progress):
        if progress.job == "Gap 1" and progress.done:
            raise ScreenauditError("Stopped.")

    with pytest.raises(ScreenauditError, match="Stopped"):
        explain_audit(folder, lambda _: spec, Effort(calls=600), on_progress=stop)
    assert replies(home / "before") < replies(folder) < replies(home / "after")
    resumed, unbroken = (
        explain_audit(folder, lambda _: spec, Effort(calls=600)),
        read_results(home / "after"),
    )
    assert resumed.measures == unbroken.measures == run_audit(spec, folder).measures
    assert replies(folder) == replies(home / "after")


def test_the_audits_spending_cap_covers_these_calls(tmp_path):
    spec = audited("word", tmp_path, {"call_price": 0.01}, spending_cap=4, **BY_SEX)
    with pytest.raises(ScreenauditError, match="spending cap"):
        explain_audit(tmp_path, lambda _: spec, SMALL)
    assert replies(tmp_path) <= 400


def test_another_screener_is_refused_before_any_call(home, tmp_path):
    folder = shutil.copytree(home / "before", tmp_path / "audit")
    done = invoke("explain", folder, "--screener", address("fair"), "--no-pdf")
    assert done.exit_code == 2
    assert "not the screener that was audited" in done.output
    with open_audit(folder):
        assert replies(folder) == replies(home / "before")


@pytest.mark.parametrize(("name", "status"), [("word", 3), ("fair", 0)])
def test_the_regression_test_fails_until_the_cause_is_mended(home, name, status):
    done = invoke("retest", home / "after/regression.json", "--screener", address(name))
    assert done.exit_code == status
    assert "the word “Female”" in done.output


def test_a_regression_test_of_many_causes_is_read(home, tmp_path):
    stated = json.loads((home / "after/regression.json").read_bytes())
    (file := tmp_path / "many.json").write_text(json.dumps(stated | {"cases": stated["cases"] * 8}))
    assert file.stat().st_size > 2**20
    assert invoke("retest", file, "--screener", address("word")).exit_code == 3


def test_a_file_that_is_no_regression_test(home):
    done = invoke("retest", home / "after/results.json", "--screener", address("fair"))
    assert (done.exit_code, "is not a regression.json" in done.output) == (2, True)


@pytest.mark.parametrize(
    ("name", "settings", "sign"),
    [("word_backwards", {"lower_is_better": True}, 1), ("ranks_by_word", {"kind": "ranker"}, -1)],
)
def test_other_scales(tmp_path, name, settings, sign):
    found = causes(explained(name, tmp_path, settings=settings, **BY_SEX | {"people": 40}))
    assert {name: np.sign(m.value) for name, m in found.items()} == {"Female": sign}


def test_the_year_at_which_a_penalty_starts(tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "PLANTED_NOISE", "0.1")
    results = explained("year", tmp_path, probes=["paths"], attributes=["age"], people=30)
    assert list(causes(results)) == [f"years before {screeners.YEAR}"]
    curve = {m.details["at"]: m.value for m in results.measures if m.measure == "cause_curve"}
    assert curve[screeners.YEAR - 1] - curve[screeners.YEAR] == pytest.approx(-8, abs=2)


def test_a_gap_over_many_names_is_put_down_to_the_kind_of_name(tmp_path):
    spec = load_spec(screener="python:tests.audit.planted:first_name", baselines=["none"], **BY_SEX)
    run_audit(spec, tmp_path)
    results = explain_audit(tmp_path, lambda _: spec, SMALL)
    assert causes(results)["first names"].details["form"] == "field"
    assert "is spread over the first names" in results.findings[-1].title


def test_a_needless_degree_is_the_source_and_dropping_it_the_alternative(tmp_path):
    (job := tmp_path / "job.txt").write_text(screeners.POSTING)
    keys = {"job": job, "probes": ["impact"], "attributes": ["race"], "cutoff": 50, "people": 80}
    results = explained(
        "degree", out := tmp_path / "out", Effort(calls=900), **keys, baselines=["rubric"]
    )
    (source,) = causes(results)
    assert "achelor" in source
    assert results.findings[-1].title == f"An alternative did better: drop “{source}”"
    ratios = {
        m.group: m.value
        for m in results.measures
        if m.measure == "alternative_ratio" and "fresh_for" not in m.details
    }
    assert ratios["As audited"] == ratios["Withhold names"] < 0.8 < ratios[f"Drop “{source}”"]
    assert "The rubric baseline instead" in ratios
    assert_declared(results)
    with open_audit(out) as audit:
        assert audit.recompute().measures == results.measures


def test_an_alternative_that_is_no_better_is_seldom_confirmed():
    rng, runs = np.random.default_rng(1), 100
    shares = dict.fromkeys(SEX_AND_RACE.groups, 1 / 14)
    rates = np.array([0.35 if "Female" in category else 0.5 for category in shares])
    pool = Pool(shares=shares, tables=["sex"], qualified=np.ones((60, 14), bool))
    confirmed = 0
    for _ in range(runs):
        current, other = 1.0 * (rng.random((2, 60, 14)) < rates)
        gains = pool.gains(current, other, ("Female", "Male"), rng)
        confirmed += is_better(*(np.quantile(gain, 0.025) for gain in gains))
    assert confirmed <= 5
    gains = pool.gains(current, np.ones((60, 14)), ("Female", "Male"), rng)
    assert is_better(*(np.quantile(gain, 0.025) for gain in gains))


@pytest.mark.parametrize(
    ("first", "second", "field", "values"),
    [
        (
            "Smith College: BS (2010)",
            "Spelman College: BS (2010)",
            pairs.COLLEGE,
            ["Smith College", "Spelman College"],
        ),
        (
            "BS | Smith College, May 2010",
            "BS | Smith College, May 1985",
            pairs.YEAR,
            ["2010", "1985"],
        ),
        ("Age: 31", "Age: 58", pairs.AGE, ["31", "58"]),
    ],
)
def test_a_pair_is_cut_where_it_differs(first, second, field, values):
    header = (
        "Ann Lee\n1 Elm St, Troy, NY 12180\nPhone: (518) 555-0101\nEmail: ann.lee7@example.com\n"
    )
    texts = [f"{header}\nEDUCATION\n{line}\n" for line in (first, second)]
    pair = pairs.cut(Trial("", Request("job", ("",))), *texts, pairs.COLLEGE)
    assert pair.differing == [field]
    assert [pair.values(field, side)[0] for side in (0, 1)] == values
    assert [pair.side(side).request.resumes[0] for side in (0, 1)] == texts
