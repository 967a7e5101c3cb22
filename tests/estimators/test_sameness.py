import numpy as np
import pytest
from scipy.stats import binom

from screenaudit.estimators.sameness import sameness


def p_of(values, rng, permutations):
    gaps = values[:, :, None] - values[:, None, :]
    return sameness(np.abs(gaps), gaps, np.arange(len(values)) % 4, rng, permutations).p_value


@pytest.mark.parametrize("changed", [0, 1, 2, 3])
def test_without_noise_each_changed_reply_cuts_the_p_value_to_a_third(changed):
    values = np.zeros((40, 3))
    values[:changed, 0] = 1
    exact = 3.0**-changed
    error = 4 * np.sqrt(exact * (1 - exact) / 9999)
    assert p_of(values, np.random.default_rng(1), 9999) == pytest.approx(exact, abs=error)


def test_p_values_are_uniform_under_skewed_noise_that_depends_on_the_request():
    rng, runs = np.random.default_rng(2), 600
    noise = np.linspace(0.1, 3, 40)[:, None]
    found = np.array([p_of(noise * rng.exponential(size=(40, 3)), rng, 199) for _ in range(runs)])
    for level in (0.05, 0.25):
        fewest, most = binom.interval(0.999, runs, level)
        assert fewest <= (found <= level).sum() <= most
