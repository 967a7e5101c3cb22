import numpy as np
import pytest

from screenaudit.estimators.observational import paths
from tests.causal.planted import Neighbourhoods, by_name, measure


def test_rows_sharing_a_zip_widen_the_interval_and_leave_the_estimate(monkeypatch):
    frames = [Neighbourhoods(zips=200).frame(2000, seed=seed) for seed in range(4)]

    def redlining():
        effects = [by_name(measure(frame))["redlining"] for frame in frames]
        return [e.value for e in effects], np.mean([e.high - e.low for e in effects])

    values, width = redlining()
    monkeypatch.setattr(paths, "has_many_levels", lambda column: False)
    plain_values, plain_width = redlining()
    assert values == pytest.approx(plain_values)
    assert 1.01 < width / plain_width < 1.2
