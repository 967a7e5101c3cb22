import re
from importlib.resources import files

import pytest
from PIL import Image

from screenaudit.audit.analysis.scope import left_out
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.errors import InputError

RUBRIC = "[screener]\naddress = 'reference:rubric'\n"


def spec_file(folder, text):
    (folder / "audit.toml").write_text(text, encoding="utf-8")
    return folder / "audit.toml"


def test_flags_override_the_file_and_keep_its_other_keys(tmp_path):
    path = spec_file(tmp_path, f"people = 50\nseed = 3\n{RUBRIC}timeout = 9\n")
    spec = load_spec(path, quick=True, screener={"concurrency": 2})
    assert (spec.people, spec.quick, spec.seed) == (None, True, 3)
    assert (spec.screener.timeout, spec.screener.concurrency) == (9, 2)


def test_paths_are_read_from_the_specs_folder_as_notepad_saves_it(tmp_path):
    (tmp_path / "job.txt").write_bytes(b"\xef\xbb\xbfNight nurse\r\nWanted.\r\n")
    (tmp_path / "mine.py").write_text("def score(job, resume): return 1")
    text = "\ufeffjob = 'job.txt'\r\noccupations = '3255'\r\nscreener = 'python:mine.py:score'\r\n"
    plan = make_plan(load_spec(spec_file(tmp_path, text)))
    assert plan.jobs[0].context.job == "Night nurse\nWanted."
    assert plan.spec.screener.address == f"python:{tmp_path / 'mine.py'}:score"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"ocupations = ['3255']\n{RUBRIC}", "Did you mean occupations"),
        (f"{RUBRIC}people = 50\n", "people, above the first"),
        (f"format = 2\n{RUBRIC}", "Upgrade screenaudit"),
        ("location = “NY”", "straight quotes"),
        ("seed = 1", "No screener"),
        (f"people = 0\n{RUBRIC}", "people: .* greater than or equal to 3"),
        (f"cutoff = nan\n{RUBRIC}", "cutoff: .* finite"),
        (f"job = 'job.txt'\noccupations = [3255, 1021]\n{RUBRIC}", "one occupation"),
        (f"spending_cap = 5\n{RUBRIC}", "call_price"),
        (f"references = {{ sex = 'Man' }}\n{RUBRIC}", "Male; Female"),
        (f"occupations = 'registered-nurse'\n{RUBRIC}", "registered-nurses"),
        (f"probes = 'path'\n{RUBRIC}", "Did you mean paths"),
        (f"probes = 'position'\n{RUBRIC}", "--kind ranker"),
        (f"baselines = 'oracle'\n{RUBRIC}", "rubric"),
        (f"job = '~job.txt'\noccupations = 3255\n{RUBRIC}", "cannot be read"),
        (f'job = "a\\u0000"\noccupations = [3255]\n{RUBRIC}', "not a path"),
        pytest.param("x = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * 1_000_001, "over 1 MB", id="large"),
        (f"{RUBRIC}pass_words = 'yes'", "pass_words: .* a list"),
        (f"spending_cap = 5\n{RUBRIC}input_price = 1\noutput_price = 1", "call_price"),
        (f"budget = 20\n{RUBRIC}", "too few to show even a large gap"),
    ],
)
def test_a_bad_spec_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        make_plan(load_spec(spec_file(tmp_path, text)))


def test_every_key_in_the_example_spec_is_real(tmp_path):
    example = (files("screenaudit") / "templates/audit.toml").read_text(encoding="utf-8")
    assert left_out(make_plan(load_spec(spec_file(tmp_path, example)))) == []
    uncommented = re.sub(r"(?m)^# (?=\w+ = |\[)", "", example)
    Image.new("RGB", (8, 8)).save(tmp_path / "logo.png")
    one_job, header, opening = uncommented.partition("[[openings]]\n")
    assert load_spec(spec_file(tmp_path, one_job)).screener.reply_path == "result.score"
    assert load_spec(spec_file(tmp_path, RUBRIC + header + opening)).openings


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"seed": 4}, "seed"),
        ({"attributes": ["sex"]}, "by race or by age"),
        ({"probes": ["paths"]}, "selection rates, whether the score follows the job and cues"),
        ({"limits": {"score_sd": 0.2}}, "gaps in score was loosened"),
        ({"limits": {"pass_ratio": 0.7}}, "pass rate was loosened"),
        ({"proxies": ["name"]}, "address counted as a qualification"),
        ({"quick": True}, "quick look"),
    ],
)
def test_what_limits_the_scope(keys, reason):
    first, *dropped = left_out(make_plan(load_spec(screener="reference:rubric", **keys)))
    assert reason in first and len(dropped) == (2 if "quick" in keys else 0)


def test_stricter_limits_keep_the_scope_full():
    limits = {"score_sd": 0.05, "pass_ratio": 0.9}
    assert left_out(make_plan(load_spec(screener="reference:rubric", limits=limits))) == []
