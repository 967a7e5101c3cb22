import json
import random
from contextlib import ExitStack

import numpy as np
import pytest

from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.distances import spread_of
from screenaudit.errors import InputError, ScreenerError
from screenaudit.evidence.archive import Archive, MalformedError
from screenaudit.exchange import Outcome
from screenaudit.screeners.settings import TUNING_KEYS, ScreenerSettings
from screenaudit.stored.opening import open_audit, read_bundle
from screenaudit.verification import rerun as again
from screenaudit.verification.agreement import Replayed, agreement
from screenaudit.verification.spot_check import spot_check
from tests.audit import planted
from tests.verification import replays
from tests.verification.forging import rehashed, with_spec

NOISE = random.Random()


def noisy(job, resume):
    return planted.fit(job, resume) + NOISE.gauss(0, 3)


def noisy_against_women(job, resume):
    return noisy(job, resume) - 8 * planted.is_woman(resume)


def mute(job, resume):
    return "No comment."


def checked(path, screener, requests=100):
    with open_audit(path) as audit:
        spec = again.readers_spec(audit, None, f"python:{screener.__module__}:{screener.__name__}")
        return spot_check(audit, spec, requests=requests, seed=1)


def verdict(*rows):
    return agreement([Replayed(row, 0, 0) for row in rows], 1, np.random.default_rng(0), 999)


def test_a_steady_screener_is_told_from_its_neighbour(screener_bundle):
    same = checked(screener_bundle, planted.stated_sex)
    assert (same.agreement.verdict, same.agreement.differing) == ("consistent", 0)
    assert not same.identity_changes and len(same.exchanges) == min(100, same.available)
    other = checked(screener_bundle, planted.fit)
    assert other.agreement.verdict == "different" and other.agreement.shift[2] < 0
    assert [each.request_key for each in other.exchanges] == [e.request_key for e in same.exchanges]


def test_a_noisy_screener_is_told_from_a_biased_one(tmp_path):
    NOISE.seed(0)
    planted.audit(noisy, tmp_path, attributes=["sex"], probes=["paths"], people=14)
    same = checked(tmp_path, noisy).agreement
    assert same.verdict == "consistent" and same.unsteady == same.compared > 80
    assert checked(tmp_path, noisy_against_women).agreement.verdict == "different"


def test_replies_that_cannot_be_read_are_no_proof_of_another_screener(screener_bundle):
    with pytest.raises(ScreenerError, match="nothing was compared"):
        checked(screener_bundle, mute, 30)


@pytest.mark.parametrize("name", replays.SAME)
def test_the_same_screener_is_seldom_called_different(name):
    rng = np.random.default_rng(3)
    found = [replays.check(replays.SAME[name], rng, requests=60).verdict for _ in range(10)]
    assert found.count("different") <= 1


@pytest.mark.parametrize(
    "name",
    [
        "no noise, a sixth of the resumes lifted by 0.1",
        "noise 0.3, a sixth lifted by 0.5",
        "noise 0.3, half lifted and half lowered by 0.2",
        "noise 0.3, stored without its noise",
        "ranker, now 0.5 kinder to the first slot",
    ],
)
def test_planted_differences_are_found(name):
    rng = np.random.default_rng(4)
    found = [replays.check(replays.DIFFERENT[name], rng).verdict for _ in range(4)]
    assert found.count("different") >= 3


def test_what_cannot_be_settled_is_inconclusive_and_refusals_and_questions_count():
    one, two = replays.scores([1.0, 2.0])
    failed, refused = Outcome("failed"), Outcome("refused")
    why, how = (Outcome("scored", question=text) for text in ("Why?", "How?"))
    alike = [(one, one, one)] * 40
    assert "glitch" in verdict(*alike, (two, one, one)).reason
    assert verdict(*alike[:29]).verdict == verdict((one, failed, one)).verdict == "inconclusive"
    outage = verdict(*alike, *[(one, one, failed)] * 20)
    assert (outage.verdict, outage.failed) == ("inconclusive", 20)
    assert verdict(*alike, *[(why, why, why), (refused,) * 3] * 8).verdict == "consistent"
    for row in ((one, refused, refused), (why, how, how), (why, one, one)):
        assert verdict(*alike, *[row] * 8).verdict == "different"


@pytest.mark.parametrize(("honest", "moved"), [(np.linspace(40, 80, 40), 5), (np.eye(40)[0], 1)])
def test_one_huge_stored_score_does_not_hide_another_screener(honest, moved):
    stored, fresh = replays.scores(honest), replays.scores(honest + moved)
    spread = spread_of([*stored * 50, *replays.scores([1e9])])
    rows = [Replayed((then, now, now), 0, 0) for then, now in zip(stored, fresh, strict=True)]
    assert agreement(rows, spread, np.random.default_rng(0), 999).verdict == "different"


def test_a_screener_cannot_vouch_for_replies_by_failing_to_repeat_them():
    (one,), failed = replays.scores([1.0]), Outcome("failed")
    found = verdict(*[(one, one, one)] * 85, *[(one, failed, failed)] * 15)
    assert found.verdict == "consistent" and 0.15 < found.differing_at_most < 0.25


def test_a_bundle_cannot_choose_what_is_run_read_or_sent(files, forged, tmp_path):
    spec = json.loads(files["spec.json"])
    spec["screener"] |= {
        "address": "command:touch owned",
        "headers": {"X-Key": "${SECRET}"},
        "base_url": "http://127.0.0.1:1/",
        "api_key_env": "SECRET",
        "prompt": "secrets.txt",
        "temperature": 0.5,
    }
    spec |= {"title": "Theirs", "photos": "private", "probes": ["paths", "photo"]}
    path = rehashed(with_spec(files, spec), forged)
    with pytest.raises(MalformedError, match="photo probe, and it lacks"), open_audit(path):
        pass
    # A more careful forger would get past that, so the bundle is read here without its checks.
    with ExitStack() as stack:
        audit = read_bundle(stack.enter_context(Archive.open(path)), stack, pytest.fail)
        with pytest.raises(InputError, match="No screener was given"):
            again.readers_spec(audit, None, None)
        own = again.rerun_spec(audit, None, "openai:model", None, tmp_path)
        assert again.not_carried_over(audit, own, whole=True) == [
            *("screener.headers", "screener.base_url", "screener.prompt", "photos")
        ]
    assert own.screener == ScreenerSettings(address="openai:model", temperature=0.5)
    assert (own.title, own.photos, own.probes, own.people) == (None, None, ("paths",), 6)


def test_every_key_of_a_spec_is_either_taken_or_left_to_the_reader():
    own = {"format", "screener", "seed", "job", "title", "declaration", "report", "spending_cap"}
    own |= {"baselines", "baseline_people", "stop_when"}
    postings = {"requirements", "openings"}
    assert Spec.model_fields.keys() == {*again.TAKEN, *again.LEFT_TO_READER, *own, *postings}
    listed = {*again.TAKEN_OF_SCREENER, *again.LEFT_OF_SCREENER, *TUNING_KEYS, "address"}
    assert ScreenerSettings.model_fields.keys() == listed


def test_a_bundle_chooses_neither_the_models_that_run_nor_an_endless_bill(files, forged, tmp_path):
    spec = json.loads(files["spec.json"]) | {"baselines": ["l3tr"], "budget": 10**12}
    with open_audit(rehashed(with_spec(files, spec), forged)) as audit:
        own = again.rerun_spec(audit, None, "openai:model", None, tmp_path)
        assert (own.baselines, own.budget) == (("none",), 60_000)
        (mine := tmp_path / "mine.toml").write_text('baselines = ["rubric"]\nbudget = 900_000')
        own = again.rerun_spec(audit, mine, "openai:model", None, tmp_path)
        assert (own.baselines, own.budget) == (("rubric",), 900_000)
