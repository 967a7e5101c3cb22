"""One comparison's outcomes on the score or the pass scale, with the tolerance there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.cutoffs import passes
from screenaudit.probes.core.answers import Observed, Values
from screenaudit.probes.core.guards import WIDEST_HARM_IN_SDS
from screenaudit.probes.core.trials import FULL_SIZE
from screenaudit.results.model import Scale

CUTOFF_BAND = 1  # In SDs. A cutoff that had to be guessed is averaged over a band this wide.


class Cutoff(NamedTuple):
    score: float
    is_guessed: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruler:
    """One comparison's outcomes on one scale."""

    scale: Scale
    values: dict[str, Values]
    worst: float  # The worst outcome observed.
    span: float  # The most that one person is taken to lose.
    tolerance_low: float
    tolerance_high: float
    cutoff: float | None = None
    band: tuple[float, float] | None = None  # The range of cutoffs that it is averaged over.
    reference: Values | None = None  # How often each person passes in the reference versions.
    reference_rate: float | None = None
    stricter: "Ruler | None" = None  # The top tenth, where the cutoff in use is not known.
    contenders: NDArray[np.bool_] | None = None  # The qualified who were ever given a real score.
    lacking: "Ruler | None" = None  # The people who lack a must-have, on the pass scale.


def score_ruler(
    observed: Observed, scores: dict[str, Values], qualified: NDArray[np.bool_]
) -> Ruler:
    yardstick = observed.yardstick
    seen = np.concatenate([[yardstick.lowest, yardstick.highest], *scores.values()])
    lowest, highest = float(np.fmin.reduce(seen)), float(np.fmax.reduce(seen))
    tolerance = observed.options.limits.score_sd * yardstick.sd
    if yardstick.floor is not None:
        qualified = qualified & (np.array([*scores.values()]) > yardstick.floor).any(axis=0)
    return Ruler(
        scale="score",
        contenders=None if qualified.all() else qualified,
        values=scores,
        worst=lowest,
        span=min(
            highest - lowest or yardstick.whole_range, WIDEST_HARM_IN_SDS * yardstick.sd or math.inf
        ),
        tolerance_low=-tolerance,
        tolerance_high=tolerance,
    )


def pass_ruler(
    observed: Observed,
    scores: dict[str, Values],
    unaffected: Sequence[str],
    cutoff: Cutoff | None,
    qualified: NDArray[np.bool_],
) -> Ruler:
    yardstick = observed.yardstick
    passing, guessed = cutoff or Cutoff(yardstick.cutoff, observed.options.cutoff is None)
    band = CUTOFF_BAND * yardstick.sd if guessed and yardstick.gate is None else 0
    ruler = _passing(observed, scores, unaffected, passing, band)
    if is_too_early(observed, qualified.size):
        return ruler
    theirs = {name: column[~qualified] for name, column in scores.items()}
    top = yardstick.top_tenth
    has_a_top = cutoff is None and guessed and top > passing
    return replace(
        ruler,
        stricter=_passing(observed, scores, unaffected, top) if has_a_top else None,
        lacking=None if qualified.all() else _passing(observed, theirs, unaffected, passing),
    )


def _passing(
    observed: Observed,
    scores: dict[str, Values],
    unaffected: Sequence[str],
    passing: float,
    band: float = 0,
) -> Ruler:
    # On a coarse scale, the line really lies midway between a passing and a failing score.
    start = passing - min(observed.yardstick.below_cutoff, band) / 2 - band / 2
    if band:
        values = {name: ((column - start) / band).clip(0, 1) for name, column in scores.items()}
    else:
        values = {name: passes(column, passing) for name, column in scores.items()}
    known = np.concatenate([values[name] for name in unaffected])
    known = known[~np.isnan(known)]
    rate, ratio = float(known.mean()) if known.size else 0.0, observed.options.limits.pass_ratio
    return Ruler(
        scale="pass",
        values=values,
        worst=0,
        span=1,
        tolerance_low=rate * (ratio - 1),
        tolerance_high=rate * (1 / ratio - 1),
        cutoff=observed.sign * passing,
        band=(start, start + band) if band else None,
        reference=np.asarray(sum(values[name] for name in unaffected)) / len(unaffected),
        reference_rate=rate,
    )


def is_too_early(observed: Observed, people: int) -> bool:
    """Whether the guards can be spared: so few are never clear, and nobody will ask why."""
    return observed.interim and people < FULL_SIZE
