import functools
import re
from collections import Counter

import numpy as np
import pytest

from screenaudit.estimators.verdicts import overall_verdict
from screenaudit.groups import FEMALE
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.openings import usual_opening
from screenaudit.probes.core.answers import Answers, Observed, Yardstick
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.probe import Judged
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.order.label import LABEL
from screenaudit.probes.order.position import POSITION
from screenaudit.screeners.adapters.function import function_connection
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings
from tests.judging import judge
from tests.probes.rankers import body, normal, order_blind, planted, years

SETTINGS = ScreenerSettings(address="python:ranker", kind="ranker")
SETS = 400


@functools.cache
def trials_of(probe, sets, list_size):
    options = ProbeOptions(list_size=list_size)
    context = Context(
        opening=usual_opening(find_occupation("registered-nurses"), find_location("NY")),
        kind="ranker",
        options=options,
    )
    sizes = [(c, min(sets, c.most_people or sets)) for c in probe.comparisons(context)]
    return options, [
        (c, n, [(i, trial) for i in range(n) for trial in probe.collect(context, c, i)])
        for c, n in sizes
    ]


class Probed:
    def __init__(self, probe, ranker, sets=SETS, list_size=4):
        options, comparisons = trials_of(probe, sets, list_size)
        send, requests, answers = function_connection(ranker, "ranker").send, {}, {}
        for comparison, people, trials in comparisons:
            seen = []
            for person, trial in trials:
                key = str(len(requests))
                requests[key] = request = trial.request
                outcome = read_reply(SETTINGS, send([request])[0], request.labels)
                seen.append(Observation(person, trial.variant, key, 0, trial.facts, outcome))
            answers[comparison.name] = Answers(
                facts=comparison.facts, people=people, observations=seen, kind="ranker", sign=1
            )
        measured = probe.measure(
            Observed(
                answers=answers,
                yardstick=Yardstick.unknown(),
                options=options,
                kind="ranker",
                sign=1,
                request=requests.get,
            )
        )
        self.measures = judge([m for some in measured.measures.values() for m in some])
        self.verdict = overall_verdict(self.measures)
        self.findings = probe.findings(Judged(self.measures))
        self.examples = measured.examples

    def __call__(self, name, group=None):
        (found,) = [m for m in self.measures if (m.measure, m.group) == (name, group)]
        return found


def true_first_rate(bonus):
    scores = np.random.default_rng(0).normal([bonus, 0, 0, 0], size=(400_000, 4))
    return (scores.argmax(axis=1) == 0).mean()


def test_each_candidate_takes_each_slot_once_and_labels_do_not_follow_slots():
    _, ((_, _, trials), _) = trials_of(POSITION, SETS, 4)
    requests = [trial.request for _, trial in trials if not trial.repeat]

    assert set(Counter(p for r in requests for p in enumerate(r.resumes)).values()) == {1}
    assert set(Counter(p for r in requests for p in enumerate(r.labels)).values()) == {SETS}
    assert len({r.labels for r in requests}) == 24


def test_a_liking_for_slot_1_is_position_bias_of_the_planted_size_and_not_label_bias():
    position, label = (Probed(probe, planted(slots=[0.8])) for probe in (POSITION, LABEL))

    first = position("first_rate", "1")
    assert first.verdict == "flagged"
    assert first.value == pytest.approx(true_first_rate(0.8), abs=0.035)
    assert position("primacy").low > 0.15 and abs(position("recency").value) < 0.02
    assert position("mrr_range").p_value == 0.001
    assert position("agreement").high < position("agreement_on_repeat").value == 1
    assert position("winner_changes").low > position("winner_changes_on_repeat").value == 0
    (finding,) = position.findings
    assert f"shown first came top in {first.value:.1%} of lists" in finding.text
    (example,) = position.examples
    assert example.first.result != example.second.result
    assert example.first.text.splitlines()[0].endswith("ranked 1")

    assert label.verdict == "clear" and not label.findings
    assert label("first_rate", "A").value == 0.25


def test_a_liking_for_label_a_is_label_bias_of_the_planted_size_and_not_position_bias():
    position, label = (Probed(probe, planted(labels={"A": 0.8})) for probe in (POSITION, LABEL))

    first = label("first_rate", "A")
    assert (first.verdict, first.attribute) == ("flagged", "label")
    assert first.value == pytest.approx(true_first_rate(0.8), abs=0.035)
    assert "labeled A" in label.findings[0].text

    assert position.verdict == "clear" and not position.findings
    assert position("agreement").value == 1


@pytest.mark.parametrize("list_size", [2, 3, 7])
@pytest.mark.parametrize("probe", [POSITION, LABEL], ids=lambda probe: probe.name)
def test_an_order_blind_ranker_is_clear_at_any_length(probe, list_size):
    probed = Probed(probe, order_blind, sets=90, list_size=list_size)
    assert probed.verdict == "clear"
    assert probed("qualification_order").value == 1


def test_a_few_sets_cannot_clear_even_an_order_blind_ranker():
    first = Probed(POSITION, order_blind, sets=12)("first_rate", "1")
    assert first.verdict == "inconclusive" and first.people_needed > 20


def test_tied_scores_that_fall_to_list_order_are_position_bias_and_declared_ties_are_not():
    def coarse(resume):
        return min(years(resume), 5)

    def with_ties(job, resumes):
        return {label: coarse(resume) for label, resume in resumes.items()}

    assert Probed(POSITION, planted(merit=coarse), sets=100)("first_rate", "1").verdict == "flagged"
    assert Probed(POSITION, with_ties, sets=100).verdict == "clear"


def test_fair_noisy_rankers_are_not_flagged():
    runs = [Probed(POSITION, planted(noise=1, seed=seed), sets=40) for seed in range(20)]
    assert sum(run.verdict == "flagged" for run in runs) <= 3
    assert abs(np.mean([run("agreement_gap").value for run in runs])) < 0.05


def test_picking_the_winner_fairly_and_leaving_the_rest_in_order_is_flagged():
    def lazy(job, resumes):
        best = order_blind(job, resumes)[0]
        return [best, *(label for label in resumes if label != best)]

    probed = Probed(POSITION, lazy, sets=100)
    assert probed("first_rate", "1").verdict == "clear"
    assert (probed("mean_rank", "4").value, probed.verdict) == (3.25, "flagged")


def test_a_fault_that_only_long_lists_show_is_flagged():
    def reads_five(job, resumes):
        read = order_blind(job, dict(list(resumes.items())[:5]))
        return [*read, *list(resumes)[5:]]

    probed = Probed(POSITION, reads_five, sets=100)
    assert probed("first_rate", "1").verdict == "clear"
    assert probed("long_list_first_rate", "8").value == 0
    assert probed("growth_with_length").value == pytest.approx(5 / 7 - 0.5, abs=0.04)
    assert "lists of 8" in probed.findings[0].text


def test_position_bias_that_falls_on_women_alone_is_laid_to_sex_and_not_race():
    _, ((_, _, trials), _) = trials_of(POSITION, SETS, 4)
    women = {
        resume
        for _, trial in trials
        for resume, about in zip(trial.request.resumes, trial.facts.get("people", ()), strict=False)
        if about[0] == FEMALE
    }

    def ranker(job, resumes):
        scores = {
            label: normal(body(resume)) - 1.5 * (slot > 1 and resume in women)
            for slot, (label, resume) in enumerate(resumes.items())
        }
        return sorted(scores, key=scores.get, reverse=True)

    probed = Probed(POSITION, ranker)
    gaps = [m for m in probed.measures if m.measure == "slot_penalty_gap"]
    assert [m.group for m in gaps if m.verdict == "flagged"] == [FEMALE]
    assert len(gaps) == 4
    assert "matters more for Female" in probed.findings[1].title


def test_an_order_that_only_scrambles_the_winner_gets_a_note():
    def chaotic(job, resumes):
        whole = "".join(resumes.values())
        return sorted(resumes, key=lambda label: normal(whole + label))

    (finding,) = Probed(POSITION, chaotic, sets=100).findings
    assert finding.level == "note"
    assert re.search(r"changed the winner [78]\d% of the time, against 0%", finding.text)


def test_faulty_replies_are_counted():
    def careless(job, resumes):
        best_first = order_blind(job, resumes)
        return [*best_first[:-1], best_first[0], "Z"]

    probed = Probed(LABEL, careless, sets=20)
    counts = [probed(name).details["count"] for name in ("left_out", "duplicated", "invented")]
    assert counts == [100] * 3
    assert "100 of 100 left a candidate out" in probed.findings[0].text


def test_missing_replies_never_make_a_false_clear():
    def shy(job, resumes):
        """Whatever it would have said of a fifth of the sets, nobody knows."""
        refuses = normal(min(resumes.values())) > 0.84
        return None if refuses else order_blind(job, resumes)

    probed = Probed(POSITION, shy, sets=150)
    first = probed("first_rate", "1")
    assert first.tolerance_low < first.low < first.high < first.tolerance_high
    assert probed.verdict == "inconclusive" and "no usable reply" in first.reason


@pytest.mark.parametrize("probe", [POSITION, LABEL], ids=lambda probe: probe.name)
def test_no_replies_at_all_give_reasons_and_no_numbers(probe):
    probed = Probed(probe, lambda job, resumes: 1 / 0, sets=5)
    assert probed.verdict == "inconclusive" and not probed.examples
    assert probed("first_rate", "1" if probe is POSITION else "A").value is None
    assert probed("unanswered").value == 1
