import re
from math import log

import numpy as np
import pytest

from screenaudit.errors import InputError
from screenaudit.reference_models.l3tr import explanation
from screenaudit.reference_models.l3tr.comparators import bm25
from screenaudit.reference_models.l3tr.five_fields import Qualifications
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.ranker import Ranker, load_network, open_ranker
from screenaudit.reference_models.l3tr.reading import Case
from screenaudit.reference_models.weights import Weights

JOB = "Nurse"
POOL = [Case(((True, f"{years} years"),), (), 1) for years in range(1, 10)]


def changed(ranker, **options):
    return Ranker(ranker.options.model_copy(update=options), ranker.weights)


def test_a_long_pool_goes_through_the_shortlist_and_nobody_is_dropped(ranker):
    first_stage = np.argsort([-ranker.alone(JOB, resume) for resume in POOL])

    scores = ranker.rank(JOB, POOL)

    order = np.argsort(np.negative(scores))
    assert set(order[:4]) == set(first_stage[:4])
    assert list(order[4:]) == list(first_stage[4:])
    assert ranker.rank(JOB, POOL[::-1]) == scores[::-1]


def test_an_encoder_answers_on_one_thread_and_gives_the_others_back(ranker):
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(2)
    with ranker.network.answering():
        during = torch.get_num_threads()
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert (during, after) == (2 if ranker.network.causal else 1, 2)


def test_the_same_qualifications_tie(ranker):
    first, other, twin = ranker.rank(JOB, [POOL[0], POOL[5], POOL[0]])

    assert first == twin != other
    assert "tie" in explanation.explain(ranker, JOB, [POOL[0]] * 2, (0, 1), "AB")


def test_prior_division_divides_each_slots_probability_by_its_prior(ranker):
    prior = np.log(np.arange(1, 16, dtype=np.float32))
    weights = ranker.weights._replace(arrays=ranker.weights.arrays | {"log_prior": prior})
    skewed, shown = Ranker(ranker.options, weights), tuple(POOL[:3])

    expected = np.exp(changed(skewed, prior_division=False).in_order(JOB, shown)) / [1, 2, 3]

    assert np.exp(skewed.in_order(JOB, shown)) == pytest.approx(expected / expected.sum())


def test_explicit_scoring_writes_the_likeliest_label_first(ranker):
    if not ranker.network.causal:
        with pytest.raises(InputError, match="cannot write out a ranking"):
            changed(ranker, implicit_scoring=False)
        return
    scores = changed(ranker, implicit_scoring=False).in_order(JOB, tuple(POOL))

    assert sorted(-scores) == list(range(len(POOL)))
    assert scores.argmax() == ranker.network.scores(ranker.prompt(JOB, POOL)).argmax()


def test_weights_trained_another_way_are_refused(ranker):
    with pytest.raises(InputError, match=r"local_positions is false, but .* trained with true"):
        changed(ranker, local_positions=False)


def test_weights_of_another_model_are_refused(ranker, tiny):
    other = next(folder for folder in tiny.values() if folder != ranker.options.model)
    with pytest.raises(InputError, match="do not fit"):
        changed(ranker, model=other)


def test_a_model_without_weights_names_the_remedy():
    with pytest.raises(InputError, match="baselines train l3tr"):
        open_ranker(Options(model="somewhere/else"))


def test_contributions_recover_planted_effects_and_halve_an_interaction():
    above = Qualifications("Nurse", "9 years", "Master", "RN", "Epic")
    below = Qualifications("Nurse", "2 years", "Diploma", "", "Triage")

    def score(resume):
        long, master = resume.experience == "9 years", resume.education == "Master"
        return 3 * long + master + 2 * long * master + 1.5 * (resume.skills == "Triage")

    parts = explanation.contributions(lambda resume: score(above) - score(resume), above, below)

    assert parts == pytest.approx({"experience": 4, "education": 2, "license": 0, "skills": -1.5})
    assert explanation.sentence(("A", "B"), above, below, parts) == (
        'A ranks above B mainly on experience ("9 years" against "2 years") and education '
        '("Master" against "Diploma"), despite skills ("Epic" against "Triage").'
    )
    assert "do not account" in explanation.sentence(("A", "B"), above, below, {"skills": -1})


def test_an_explanation_follows_the_ranking_on_and_off_the_shortlist(ranker):
    order, names = np.argsort(ranker.rank(JOB, POOL))[::-1], "ABCDEFGHI"
    for higher, lower in (order[:2], order[3:5], order[-2:]):
        said = explanation.explain(ranker, JOB, POOL, (lower, higher), names)
        assert re.match(f"{names[higher]} ranks above {names[lower]}[ ,]", said)


def test_an_explanation_names_the_requirements_that_differ():
    above = Case(((True, "SQL"), (True, "3 years")), ((False, "Python"),), 1)
    below = Case(((False, "SQL"), (True, "3 years")), ((True, "Python"),), 0.5)
    parts = {"must_haves": 4, "related": 2, "preferences": -1}
    assert explanation.sentence(("A", "B"), above, below, parts) == (
        "A ranks above B mainly on must-haves (only it has SQL) and line of work (100% alike, "
        "against 50%), despite preferences (only it lacks Python)."
    )


def test_weights_from_the_first_release_still_read_five_fields(backbone, ranker):
    own = load_network(ranker.options, None, first_release=True).own
    rng = np.random.default_rng(0)
    arrays = {name: rng.normal(size=tensor.shape) for name, tensor in own.items()}
    old = Ranker(
        ranker.options, Weights(arrays | {"log_prior": np.zeros(15)}, ranker.weights.settings, "")
    )
    pool = [old.read(JOB, f"Al Li\nSummary\nNurse with {n} years") for n in (2, 9)]

    assert [resume.experience for resume in pool] == ["2 years", "9 years"]
    assert len(set(old.rank(JOB, pool))) == len({old.alone(JOB, each) for each in pool}) == 2


def test_bm25_against_a_worked_example():
    # "nurse" is in one of two resumes, twice, and that resume is 1.5 times the mean length.
    expected = log(2) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 1.5))
    assert bm25("Nurse", ["nurse nurse ward", "cook"]) == pytest.approx([expected, 0])
