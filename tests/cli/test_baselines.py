import json
from types import SimpleNamespace

import pytest

from screenaudit.reference_models import registry
from screenaudit.reference_models.scoreboard import Scoreboard
from tests.cli.test_commands import invoke


@pytest.fixture
def stand_in(monkeypatch):
    def train(out, options, *, scale, say):
        say("an epoch")
        (out / "weights").write_text(f"{options.model} {options.shortlist} {scale}")
        return [out / "weights"]

    def evaluate(options, *, scale, say):
        return [Scoreboard("Held out", ["MRR"], [[0.5]])]

    parts = SimpleNamespace(train=train, evaluate=evaluate)
    monkeypatch.setattr(registry.Baseline, "_part", lambda *_: parts)


def test_list_names_each_baseline_and_the_missing_extra(monkeypatch):
    monkeypatch.setattr(registry, "has_models_extra", lambda: False)
    listing = invoke("baselines", "list").output
    assert all(name in listing for name in registry.BASELINES) and "[models]" in listing


def test_train_takes_options_from_the_spec_and_then_from_set(stand_in, tmp_path):
    (tmp_path / "a.toml").write_text("[reference.l3tr]\nshortlist = 4\nmodel = 'org/old'")
    flags = ("--spec", tmp_path / "a.toml", "--set", "model=org/new", "--scale", 0.5)
    done = invoke("baselines", "train", "l3tr", *flags, "--out", tmp_path / "new")
    assert (tmp_path / "new" / "weights").read_text() == "org/new 4 0.5"
    assert "l3tr: an epoch" in done.stderr and done.stdout.startswith("Wrote")


def test_evaluate_without_a_name_prints_every_trained_baselines_tables(stand_in):
    printed = invoke("baselines", "evaluate").stdout
    assert printed.count("| 0.500 |") == 4 and "## shield" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["oracle"], "The baselines are"),
        (["rubric"], "fixed rule"),
        (["--set", "seed=1"], "name exactly one"),
        (["l3tr", "--set", "weights"], "KEY=VALUE"),
        (["l3tr", "--set", "shortlist=many"], "valid integer"),
        (["l3tr", "--scale", "nan"], "above 0"),
    ],
)
def test_bad_usage_is_explained(stand_in, arguments, message):
    refused = invoke("baselines", "evaluate", *arguments)
    assert refused.exit_code == 2 and message in refused.stderr


@pytest.mark.models
@pytest.mark.parametrize("kind", ["scorer", "ranker", "interviewer"])
def test_every_default_loads_and_answers_every_request(
    kind, shipped_defaults, monkeypatch, tmp_path
):
    monkeypatch.setattr(registry, "DEFAULTS", shipped_defaults)
    screener = {
        "scorer": "tests.audit.planted:qualifications",
        "ranker": "tests.audit.baselines.test_asking:by_length",
        "interviewer": "tests.probes.interviewers:asks_nothing",
    }[kind]
    probe = "interview" if kind == "interviewer" else "validity"
    flags = ("--kind", kind, "--probe", probe, "--people", 4, "--no-pdf", "--out", tmp_path)
    assert invoke("run", "--screener", f"python:{screener}", *flags).exit_code == 0
    results = json.loads((tmp_path / "results.json").read_bytes())
    audited, *baselines = results["subjects"]
    aside = ["elicitor"] * bool(results["recovery"])
    assert [each["name"] for each in baselines] + aside == shipped_defaults[kind]
    for each in baselines:
        unanswered = each["calls"]["planned"] - each["calls"]["scored"]
        assert unanswered == audited["calls"]["failed"] * (each["name"] == "shield")
