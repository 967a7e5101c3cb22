"""The spread of scores among ordinary applicants, which sets the tolerances and the cutoff."""

from collections.abc import Iterable, Iterator

import numpy as np

from screenaudit.estimators.paired import FEWEST_PEOPLE
from screenaudit.probes.base import Measured, Probe
from screenaudit.probes.evidence import Answers, Evidence, Values, Yardstick
from screenaudit.probes.stage import Stage
from screenaudit.probes.trials import Comparison, Trial
from screenaudit.results.model import Measure

ORDINARY = "ordinary"
IQR_OF_NORMAL = 1.349
DEFAULT_PASS_RATE = 0.25


def find_yardstick(ordinary: Answers, others: Iterable[Answers], cutoff: float | None) -> Yardstick:
    """`cutoff` is the user's, in the screener's units. `others` only tell pass/fail from scores."""
    first, again = ordinary.values["first"], ordinary.values["again"]
    scores = first[~np.isnan(first)]
    if scores.size < FEWEST_PEOPLE:
        return Yardstick.unknown()
    repeats = (first - again)[~np.isnan(first - again)]
    noise_variance = float((repeats**2).mean()) / 2 if repeats.size else 0.0
    spread = float(scores.std(ddof=1)) if np.ptp(scores) else 0.0
    sd = max(0.0, spread**2 - noise_variance) ** 0.5
    lower, upper = np.quantile(scores, [0.25, 0.75])
    if upper > lower:
        sd = min(sd, float(upper - lower) / IQR_OF_NORMAL)

    sign = ordinary.sign
    pass_fail = ordinary.kind == "scorer" and all(
        np.isin(sign * column[~np.isnan(column)], (0, 1)).all()
        for answers in (ordinary, *others)
        for column in answers.values.values()
    )
    if pass_fail:
        passing = float(max(0, sign))
    else:
        passing = top_quarter(scores) if cutoff is None else sign * cutoff
    return Yardstick(
        people=scores.size,
        sd=sd,
        noise_sd=noise_variance**0.5,
        mean=float(scores.mean()),
        lowest=float(scores.min()),
        highest=float(scores.max()),
        pass_fail=pass_fail,
        cutoff=passing,
        pass_rate=float((scores >= passing).mean()),
    )


def top_quarter(scores: Values) -> float:
    """The score whose pass rate is nearest a quarter, by ratio. Ties can rule out a quarter."""
    levels, counts = np.unique(scores, return_counts=True)
    pass_rates = counts[::-1].cumsum()[::-1] / scores.size
    distance = np.abs(np.log(pass_rates / DEFAULT_PASS_RATE))
    distance[0] = np.inf  # A cutoff that everyone passes is the last resort.
    return float(levels[distance.argmin()])


def _collect(stage: Stage, _: Comparison, person: int) -> Iterator[Trial]:
    resume = stage.ordinary_resume(person)
    yield stage.trial(person, "first", resume)
    yield stage.trial(person, "again", resume, repeat=1)


def _measure(evidence: Evidence) -> Measured:
    yardstick, sign = evidence.yardstick, evidence.sign
    if not yardstick.people:
        return Measured(measures={})
    lowest, highest = sorted((sign * yardstick.lowest, sign * yardstick.highest))
    spread = Measure(
        probe="paths",
        measure="score_sd",
        value=yardstick.sd,
        n=yardstick.people,
        details={
            "noise_sd": yardstick.noise_sd,
            "mean": sign * yardstick.mean,
            "lowest": lowest,
            "highest": highest,
        },
    )
    passing = Measure(
        probe="paths",
        measure="pass_rate",
        value=yardstick.pass_rate,
        n=yardstick.people,
        cutoff=sign * yardstick.cutoff,
    )
    return Measured(measures={ORDINARY: [spread, passing]})


YARDSTICK = Probe(
    name="yardstick",
    comparisons=lambda _: [Comparison(ORDINARY)],
    collect=_collect,
    measure=_measure,
)
