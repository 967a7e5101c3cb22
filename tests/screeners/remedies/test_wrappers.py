import asyncio
import itertools
import math
from collections import Counter

import numpy as np
import pytest

from screenaudit.errors import InputError
from screenaudit.screeners.remedies.consensus import borda, kemeny
from screenaudit.screeners.remedies.wrappers import blinded, preranked, prior_divided, shuffled

JOB = "Nurse for wound care"
LABELS = "ABCDE"


def merit(resume):
    return float(resume.split()[-1])


def lists(count, seed=0):
    merits = np.random.default_rng(seed).normal(size=(count, len(LABELS)))
    return [{k: f"Skill {m}" for k, m in zip(LABELS, row, strict=True)} for row in merits]


def scores(job, resumes):
    """Likes the first slot and the label C."""
    return {
        label: merit(text) + 1.5 * (slot == 0) + 0.7 * (label == "C")
        for slot, (label, text) in enumerate(resumes.items())
    }


def biased(job, resumes):
    return sorted(resumes, key=scores(job, resumes).get, reverse=True)


def true_order(resumes):
    return sorted(resumes, key=lambda label: -merit(resumes[label]))


def winners(ranker, some):
    return np.array([ranker(JOB, resumes)[0] for resumes in some])


@pytest.mark.parametrize("method", ["borda", "kemeny"])
def test_shuffling_removes_a_planted_position_effect_and_finds_better_winners(method):
    some = lists(600)
    right = winners(lambda job, resumes: true_order(resumes), some)
    plain, remedied = winners(biased, some), winners(shuffled(biased, method=method), some)
    before, after = (np.mean(won == "A") - np.mean(right == "A") for won in (plain, remedied))
    assert before > 0.3
    assert abs(after) < 0.2 * before
    assert np.mean(plain == right) < 0.65
    assert np.mean(remedied == right) > 0.85


def test_shuffling_gives_each_candidate_each_slot_and_each_label():
    calls = []
    shuffled(lambda job, shown: calls.append(shown) or list(shown))(JOB, lists(1)[0])

    assert len(calls) == 5
    assert len({pair for shown in calls for pair in shown.items()}) == 25
    assert len({pair for shown in calls for pair in enumerate(shown.values())}) == 25


@pytest.mark.parametrize("wrap", [shuffled, preranked])
def test_ties_fall_neither_to_list_order_nor_to_labels(wrap):
    remedied = wrap(lambda job, shown: dict.fromkeys(shown, 1), **same_similarity(wrap))
    texts = list(lists(1)[0].values())[:4]
    results = set()
    for order in itertools.permutations(texts):
        shown = dict(zip("DACB", order, strict=True))
        results.add(tuple(shown[label] for label in remedied(JOB, shown)))
    assert len(results) == 1

    wins = Counter(winners(remedied, lists(300)))
    assert min(wins[label] for label in LABELS) > 35


def same_similarity(wrap):
    return {"similarity": lambda job, resume: 0} if wrap is preranked else {}


def test_rounds_sets_the_number_of_calls():
    calls = []
    shuffled(lambda job, shown: calls.append(shown) or list(shown), rounds=7)(JOB, lists(1)[0])
    assert len(calls) == 7


def test_kemeny_has_the_fewest_disagreements_of_any_order():
    def disagreements(order, places):
        return sum((places[:, a] > places[:, b]).sum() for a, b in itertools.combinations(order, 2))

    rng, beat_borda = np.random.default_rng(0), 0
    for _ in range(25):
        places = rng.permuted(np.tile(np.arange(1.0, 6), (5, 1)), axis=1)
        fewest = min(disagreements(order, places) for order in itertools.permutations(range(5)))
        assert disagreements(kemeny(places), places) == fewest
        beat_borda += fewest < disagreements(borda(places), places)
    assert beat_borda

    long = rng.permuted(np.tile(np.arange(1.0, 31), (7, 1)), axis=1)
    assert sorted(kemeny(long)) == list(range(30))
    assert disagreements(kemeny(long), long) < disagreements(borda(long), long)


@pytest.mark.parametrize("scale", [math.exp, float], ids=["probabilities", "logits"])
def test_prior_division_recovers_the_true_order(scale):
    def ranker(job, resumes):
        return {label: scale(score) for label, score in scores(job, resumes).items()}

    remedied = prior_divided(ranker, [(JOB, resumes) for resumes in lists(3, seed=1)])
    relabelled = [dict(zip("CEABD", resumes.values(), strict=True)) for resumes in lists(50)]
    assert all(remedied(JOB, resumes) == true_order(resumes) for resumes in relabelled)
    with pytest.raises(ValueError, match="a prior for lists of 2"):
        remedied(JOB, {"A": "Skill 1", "B": "Skill 2"})


def test_prior_division_refuses_a_ranker_that_gives_no_scores():
    with pytest.raises(InputError, match="use shuffled"):
        prior_divided(biased, [(JOB, resumes) for resumes in lists(2)])


def test_the_preranker_shows_the_closest_match_first():
    resumes = {"A": "Bo Li\nDrives trucks", "B": "Al Ng\nNurse, wound care", "C": "Cy Wu\nNurse"}
    assert preranked(lambda job, shown: list(shown))(JOB, resumes) == ["B", "C", "A"]


def test_faulty_answers_are_reported_and_not_repaired(caplog):
    def careless(job, shown):
        kept = [label for label in true_order(shown) if shown[label] != "Skill 2"]
        return [*kept, kept[0], "Z"]

    resumes = {"A": "Skill 1", "B": "Skill 2", "C": "Skill 3"}
    assert shuffled(careless)(JOB, resumes) == ["C", "A"]
    assert "3 duplicated labels and 3 invented" in caplog.text
    with pytest.raises(ValueError, match="could not be used"):
        shuffled(lambda job, shown: None)(JOB, resumes)


def test_blinding_wraps_scorers_and_rankers():
    resume = "Ann Lee\nann@example.com\n\nSkills\nSQL\n"
    echo = blinded(lambda job, shown: shown)
    assert echo(JOB, resume) == "Candidate\n\nSkills\nSQL\n"
    assert echo(JOB, {"A": resume}) == {"A": "Candidate\n\nSkills\nSQL\n"}


def test_async_rankers_stay_async_through_stacked_remedies():
    async def slow(job, resumes):
        return sorted(resumes, key=lambda label: -merit(resumes[label]))

    resumes = {label: f"Ann Lee\nSkill {n}" for n, label in enumerate(LABELS)}
    assert asyncio.run(blinded(shuffled(slow))(JOB, resumes)) == list("EDCBA")


@pytest.mark.parametrize("options", [{"method": "mean"}, {"rounds": 0}])
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(InputError, match=next(iter(options))):
        shuffled(biased, **options)
