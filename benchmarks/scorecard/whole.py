"""Ordinary audits, end to end and on new people, to check the resampled ones against."""

import tempfile

import numpy as np

from benchmarks.scorecard.cases import Case
from benchmarks.scorecard.pool import default_spec
from benchmarks.scorecard.resampled import Audit
from screenaudit import run_audit

under_test = None  # A spec names its screener by module and attribute.


def audit(case: Case, rng: np.random.Generator, **keys) -> Audit:
    global under_test
    under_test = case.screener(rng)
    screener = {"address": f"python:{__name__}:under_test", "kind": case.kind}
    spec = default_spec(case.kind, screener=screener, **{**case.keys, **keys})
    with tempfile.TemporaryDirectory() as out:
        results = run_audit(spec, out)
    return Audit(results.verdict, results.calls.planned, results.measures)
