import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from statsmodels.api import GLM, families

from screenaudit import InputError, manner_correction
from screenaudit.estimators.correction import PENALTY, fit_shifts

PLANTED = 1.2  # Log odds given for boasting, from the middle of its range to the top.


def people(seed, n, planted=PLANTED):
    rng = np.random.default_rng(seed)
    merit, boasting, pace = rng.normal(-1, 1.5, n), rng.uniform(-1, 1, n), rng.normal(120, 9, n)
    outcomes = rng.random(n) < expit(merit)
    return expit(merit + planted * boasting), outcomes, {"boasting": boasting, "pace": pace}, merit


def test_a_planted_reward_for_boasting_is_removed_for_new_people():
    corrected = manner_correction(*people(1, 20_000)[:3])
    scores, outcomes, manner, merit = people(2, 50_000)
    after = corrected(scores, manner)
    assert np.mean(manner["boasting"] * (scores - outcomes)) > 0.05
    assert abs(np.mean(manner["boasting"] * (after - outcomes))) < 0.01
    assert np.abs(logit(after) - merit).mean() < 0.06
    assert np.mean((after - outcomes) ** 2) < np.mean((scores - outcomes) ** 2)


def test_a_fair_scorer_is_left_nearly_alone():
    scores, outcomes, manner, _ = people(3, 20_000, planted=0)
    assert np.abs(manner_correction(scores, outcomes, manner)(scores, manner) - scores).max() < 0.03


@pytest.mark.parametrize("seed", range(5))
def test_the_penalty_bounds_the_error_on_the_people_fitted(seed):
    scores, outcomes, manner, _ = people(seed, 400)
    functions = np.column_stack([np.ones(400), manner["boasting"], manner["boasting"] ** 3])
    after = expit(logit(scores) + functions @ fit_shifts(logit(scores), outcomes, functions))
    assert np.abs((after - outcomes) @ functions / 400).max() <= 1.02 * PENALTY


def test_the_weights_match_statsmodels_lasso():
    scores, outcomes, manner, _ = people(4, 2000)
    functions = np.column_stack([np.ones(2000), manner["boasting"]])
    model = GLM(outcomes.astype(float), functions, families.Binomial(), offset=logit(scores))
    expected = model.fit_regularized(alpha=PENALTY, L1_wt=1).params
    assert fit_shifts(logit(scores), outcomes, functions) == pytest.approx(expected, abs=2e-3)


def test_units_order_and_container_make_no_difference():
    scores, outcomes, manner, _ = people(5, 500)
    expected = manner_correction(scores, outcomes, manner)(scores, manner)
    table = pd.DataFrame({"pace": manner["pace"] / 60, "boasting": 50 - 50 * manner["boasting"]})
    corrected = manner_correction(list(scores), pd.Series(outcomes), table)
    assert corrected(scores, table[["boasting", "pace"]]) == pytest.approx(expected, abs=1e-3)


def test_an_extreme_manner_earns_no_more_than_the_most_seen():
    scores, outcomes, manner, _ = people(6, 500)
    corrected = manner_correction(scores, outcomes, {"boasting": manner["boasting"]})
    least, beyond = corrected([0.3, 0.3], {"boasting": [manner["boasting"].min(), -100]})
    assert least == beyond > 0.3


def test_scores_of_zero_and_one_stay_probabilities():
    scores, outcomes, manner, _ = people(7, 500)
    after = manner_correction(scores.round(), outcomes, manner)(scores.round(), manner)
    assert ((after >= 0) & (after <= 1)).all()


@pytest.mark.parametrize("name", ["sex", "Race", "is_female", "applicantAge", "ethnicity"])
def test_a_protected_attribute_is_refused(name):
    scores, outcomes, manner, _ = people(8, 200)
    with pytest.raises(InputError, match="protected attribute"):
        manner_correction(scores, outcomes, {name: manner["pace"]})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s, y, m: (100 * s, y, m), "probabilities from 0 to 1"),
        (lambda s, y, m: (s, y[1:], m), "200 scores and 199 outcomes"),
        (lambda s, y, m: (s[:50], y[:50], m), "at least 100"),
        (lambda s, y, m: (s, 0 * y, m), "both must occur"),
        (lambda s, y, m: (s, ["yes"] * 200, m), "only numbers"),
        (lambda s, y, m: ([*s[1:], None], y, m), "missing or infinite value at index 199"),
        (lambda s, y, m: (np.c_[s, s], y, m), "flat list"),
        (lambda s, y, m: (s, y, m["pace"]), "at least one measure"),
        (lambda s, y, m: (s, y, {"pace": [1] * 200}), "same for everyone"),
        (lambda s, y, m: (s, y, {"pace": [1, 2]}), "2 values in manner"),
    ],
)
def test_bad_input_gets_its_remedy(change, message):
    with pytest.raises(InputError, match=message):
        manner_correction(*change(*people(9, 200)[:3]))


def test_it_must_be_applied_to_the_measures_that_it_was_fitted_on():
    corrected = manner_correction(*people(10, 200)[:3])
    with pytest.raises(InputError, match="Give the same ones"):
        corrected([0.5], {"boasting": [0]})
