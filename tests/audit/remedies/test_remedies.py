import functools
import html
from pathlib import Path

import pytest

from screenaudit.audit.planning.repeats import PANEL
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.report.write import write_reports
from tests.audit.remedies import screeners
from tests.audit.watching.scripted import repeats_sent

ORDER = {"kind": "ranker", "probes": ["position", "label"], "people": 40, "list_size": 3}
NAMES = {"probes": ["paths", "validity"], "attributes": ["sex"], "people": 60}


def audit(name, out, *, kind="scorer", remedies=True, **keys):
    address = f"python:tests.audit.remedies.screeners:{name}"
    screener = {"address": address, "kind": kind}
    return run_audit(load_spec(screener=screener, baselines=[], remedies=remedies, **keys), out)


def figure(results, subject, name, probe="remedy", **fields):
    wanted = {"subject": subject, "probe": probe, "measure": name, **fields}
    return next(m for m in results.measures if wanted.items() <= dict(m).items())


def remedies_of(results):
    return {subject.name: subject for subject in results.subjects if subject.role == "remedy"}


def page(results, folder):
    write_reports(results, Path(folder), pdf=False)
    return html.unescape((Path(folder) / "report.html").read_text(encoding="utf-8"))


def test_shuffling_removes_a_position_effect_and_restores_the_quality_that_it_cost(tmp_path):
    results = audit("likes_first_slot", tmp_path, **ORDER)

    assert results.verdict == "flagged"
    assert list(remedies_of(results)) == ["shuffle-borda", "shuffle-kemeny", "pre-ranker"]
    was, now = (figure(results, s, "first_rate", "position") for s in ("audited", "shuffle-borda"))
    assert was.value > 0.55
    assert abs(now.value - 1 / 3) < 0.2 * (was.value - 1 / 3)
    assert figure(results, "shuffle-borda", "bias_left").value < 0.2
    assert figure(results, "shuffle-borda", "quality_change").low > 0
    assert figure(results, "shuffle-borda", "calls_per_decision").value == 3

    text = page(results, tmp_path)
    for words in (
        "Does the order of the list matter?",
        "Do the labels matter?",
        "What would help?",
    ):
        assert words in text
    assert "The same candidates, in two orders" in text
    assert "Shuffle and aggregate (Borda): one trial, before and after" in text


def test_prior_division_is_tried_on_a_ranker_that_gives_scores(tmp_path):
    results = audit("probabilities_with_a_liking_for_a", tmp_path, **ORDER)

    assert list(remedies_of(results)) == ["shuffle-borda", "shuffle-kemeny", "prior-division"]
    assert figure(results, "prior-division", "bias_left").value == pytest.approx(0, abs=1e-9)
    assert figure(results, "prior-division", "quality_after").value == 1
    assert figure(results, "prior-division", "calls_per_decision").value == 1


def test_remedies_can_be_added_later_and_send_nothing_twice(tmp_path):
    run = functools.partial(audit, "counted_ranker", **ORDER | {"people": 15})
    screeners.CALLS.clear()
    plain = run(tmp_path / "later", remedies=False)
    assert len(screeners.CALLS) == plain.calls.planned + repeats_sent(tmp_path / "later")

    later = run(tmp_path / "later")
    sent = len(screeners.CALLS)
    assert sent > plain.calls.planned == later.calls.planned
    assert [m for m in later.measures if m.subject == "audited"] == plain.measures
    assert run(tmp_path / "later") == later
    assert len(screeners.CALLS) == sent + PANEL
    assert run(tmp_path / "at-once") == later


@pytest.mark.parametrize(("budget", "measured"), [(600, True), (215, False)])
def test_a_budget_covers_the_remedies_too(tmp_path, budget, measured):
    screeners.CALLS.clear()
    results = audit("counted_ranker", tmp_path, budget=budget, **ORDER | {"people": 15})

    assert len(screeners.CALLS) <= budget
    assert ("shuffle-borda" in remedies_of(results)) == measured
    assert any("budget left too little" in warning for warning in results.warnings) != measured


def test_blinding_removes_a_scorers_penalty_on_a_stated_sex_and_keeps_its_quality(tmp_path):
    results = audit("marks_down_women", tmp_path, **NAMES)

    assert list(remedies_of(results)) == ["blinding"]
    was, now = (
        figure(results, s, "direct", "paths", scale="score") for s in ("audited", "blinding")
    )
    assert (was.value, was.verdict, now.value) == (pytest.approx(-1), "flagged", 0)
    assert figure(results, "blinding", "quality_after").value == 1
    assert "Blinding: one trial, before and after" in page(results, tmp_path)


def test_a_remedy_that_gets_every_reply_answered_is_credited_with_it(tmp_path):
    results = audit("refuses_women", tmp_path, **NAMES | {"people": 20})
    assert figure(results, "audited", "missing_stated", "paths").verdict == "flagged"
    assert figure(results, "blinding", "bias_left").value == 0
    assert results.findings[-1].title.startswith("Blinding removed 100%")


def test_a_remedy_that_works_by_breaking_the_screener_is_shown_to(tmp_path):
    results = audit("gives_up_without_an_email", tmp_path, **NAMES)

    assert figure(results, "blinding", "quality_after").value == 0.5
    assert remedies_of(results)["blinding"].verdict != "clear"
    assert "at a cost in quality" in results.findings[-1].title


def test_a_screener_that_fails_on_blinded_resumes_does_not_cost_the_audit(tmp_path):
    results = audit("fails_without_an_email", tmp_path, **NAMES)

    assert results.verdict == "flagged" and not remedies_of(results)
    assert "Blinding could not be measured" in results.warnings[-1]
    assert results.calls.failed == 0


def test_an_order_blind_ranker_is_clear_in_a_whole_default_audit_and_needs_no_remedy(tmp_path):
    results = audit("order_blind", tmp_path, kind="ranker")

    assert (results.verdict, results.scope) == ("clear", "full")
    assert {"position", "label"} <= {m.probe for m in results.measures}
    assert not remedies_of(results)


def test_the_production_wrapper_is_audited_like_any_screener(tmp_path):
    results = audit("shuffled_ranker", tmp_path, **ORDER | {"people": 60})
    assert results.verdict == "clear"
