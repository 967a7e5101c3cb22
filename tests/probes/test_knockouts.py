import numpy as np
import pytest

from screenaudit.probes.core.knockouts import find_break


@pytest.mark.parametrize("people", [20, 40, 100])
@pytest.mark.parametrize("shape", ["normal", "uniform"])
def test_a_small_sample_of_smooth_scores_is_seldom_taken_for_a_gate(people, shape):
    samples = getattr(np.random.default_rng(0), shape)(size=(500, people))
    assert np.mean([find_break(scores) is not None for scores in samples]) < 0.05


def test_a_gate_is_found_in_a_small_sample():
    rng = np.random.default_rng(0)
    scores = np.concatenate([rng.uniform(0, 10, 5), rng.uniform(60, 80, 15)])
    assert 10 < find_break(scores) < 60
