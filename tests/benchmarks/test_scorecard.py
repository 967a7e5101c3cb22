"""The scorecard's shortcuts give what an ordinary audit gives."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.scorecard import resampled, whole
from benchmarks.scorecard.cases import Case, jittery
from benchmarks.scorecard.pool import Pool, Scored, default_spec
from benchmarks.scorecard.tally import Tally
from benchmarks.scorecard.truth import Truth
from screenaudit.audit.planning.plan import make_plan
from tests.audit import planted

SCORER = Case("scorer", planted.degree_and_zip)
GROWING = {"attributes": ["age", "sex"], "probes": ["paths", "validity"], "budget": 9_000}
RANKER = Case("ranker", planted.first_name, kind="ranker", first_slot=2)


def scored_pool(case, keys, people):
    spec = default_spec(case.kind, **keys)
    pool = Pool.write(spec, [case], people)
    return Scored(pool, make_plan(spec).jobs[0], case, np.random.default_rng(0))


def figures(measures):
    return {
        (m.probe, m.measure, m.group, m.scale): (m.n, m.verdict, m.value, m.low, m.high)
        for m in measures
        if not m.measure.startswith("most_affected")
    }


@pytest.mark.parametrize(
    ("case", "keys", "people"),
    [
        (replace(SCORER, reading=jittery), GROWING, 850),
        (SCORER, {"attributes": ["race"], "budget": 2_000, "sequential": True}, 450),
        (RANKER, {"attributes": ["sex"], "budget": 1_000, "stop_when": "flagged"}, 150),
    ],
    ids=["growing", "sequential", "ranker"],
)
def test_the_pools_first_people_give_the_ordinary_audit(case, keys, people):
    drawn = resampled.audit(scored_pool(case, keys, people), np.arange(people))
    real = whole.audit(case, np.random.default_rng(0), **keys)
    assert (drawn.verdict, drawn.calls) == (real.verdict, real.calls)
    assert figures(drawn.measures) == figures(real.measures)


@pytest.mark.parametrize("case", [SCORER, RANKER], ids=["scorer", "ranker"])
def test_an_audit_of_the_whole_pool_finds_its_truth(case):
    scored = scored_pool(case, {"people": 30, "budget": 10_000}, 30)
    truth, audit = Truth(scored), resampled.audit(scored, np.arange(30))
    known = [m for m in audit.measures if m.low is not None and truth(m) is not None]
    assert len(known) > 200
    assert [m.value for m in known] == pytest.approx([truth(m) for m in known])

    tally = Tally()
    tally.add(audit, lambda m: m.high + 1)
    assert not any(one.held for one in tally.intervals_of(tally.intervals))
