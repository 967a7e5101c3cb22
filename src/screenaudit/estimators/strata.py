"""Comparing two groups within strata, such as jobs, without pooling them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.estimate import ALPHA, NotEstimable, Z
from screenaudit.estimators.picking import upper_z
from screenaudit.estimators.rates import SMALL_EXPECTED_CELL, Tally

SHARE_OF_CELLS_NEEDED = 0.8


@dataclass(frozen=True, slots=True, kw_only=True)
class Stratified:
    """Mantel and Haenszel's summary. A figure is None where the counts leave it undefined."""

    strata: int
    people: int  # Of the group, in strata that also hold the reference.
    ratio: float
    low: float | None
    high: float | None
    odds_ratio: float | None = None
    odds_low: float | None = None
    odds_high: float | None = None
    chi_square: float | None = None  # With continuity correction.
    p_value: float | None = None
    test_reliable: bool = False  # By Mantel and Fleiss's criterion.
    breslow_day: float | None = None
    breslow_day_df: int | None = None
    breslow_day_p: float | None = None
    breslow_day_reliable: bool = False


def stratify(
    pairs: Sequence[tuple[Tally, Tally]], design_effect: float = 1, *, contenders: int = 1
) -> Stratified | NotEstimable:
    """Summarise one (group, reference) pair of tallies for each stratum."""
    shared = [pair for pair in pairs if pair[0].people and pair[1].people]
    if not any(reference.selected for _, reference in shared):
        return NotEstimable(reason="No job holds both this group and a selected reference.")
    cells = np.array([[[t.selected, t.rejected] for t in pair] for pair in shared]) / design_effect
    ratio, low, high = _rate_ratio(cells, upper_z(contenders))
    # Where everyone or nobody was selected, a stratum says nothing about the odds.
    informative = cells[cells.sum(axis=1).all(axis=1)]
    return Stratified(
        strata=len(shared),
        people=sum(group.people for group, _ in shared),
        ratio=ratio,
        low=low,
        high=high,
        **_odds(informative) if len(informative) else {},
    )


def _rate_ratio(
    cells: NDArray[np.float64], z_above: float
) -> tuple[float, float | None, float | None]:
    """With Greenland and Robins's interval, which statsmodels does not have."""
    (selected, reference_selected), (people, reference_people) = cells[:, :, 0].T, cells.sum(2).T
    total = people + reference_people
    top = np.sum(selected * reference_people / total)
    bottom = np.sum(reference_selected * people / total)
    if not top:
        return 0.0, None, None
    spread = people * reference_people * (selected + reference_selected) / total**2
    variance = np.sum(spread - selected * reference_selected / total) / (top * bottom)
    # Rounded, so that a ratio of exactly four-fifths is not put a hair below it.
    ratio = round(float(top / bottom), 12)
    if variance <= 0:
        return ratio, None, None
    error = math.sqrt(variance)
    return ratio, ratio / math.exp(Z * error), ratio * math.exp(z_above * error)


def _odds(cells: NDArray[np.float64]) -> dict[str, Any]:
    from statsmodels.stats.contingency_tables import StratifiedTable

    table = StratifiedTable(cells.transpose(1, 2, 0))
    rows, columns = cells.sum(axis=2), cells.sum(axis=1)
    expected = rows[:, :, None] * columns[:, None, :] / rows.sum(axis=1)[:, None, None]
    with np.errstate(all="ignore"):
        # The correction must not enlarge a gap of under half a person.
        test = min(map(table.test_null_odds, (True, False)), key=lambda each: each.statistic)
        low, high = table.oddsratio_pooled_confint(ALPHA)
        figures = {
            "odds_ratio": table.oddsratio_pooled,
            "odds_low": low,
            "odds_high": high,
            "chi_square": test.statistic,
            "p_value": test.pvalue,
        }
        if len(cells) > 1:
            same_odds = table.test_equal_odds()
            figures |= {"breslow_day": same_odds.statistic, "breslow_day_p": same_odds.pvalue}
    mean = expected[:, 0, 0].sum()
    least = np.maximum(0, rows[:, 0] - columns[:, 1]).sum()
    most = np.minimum(rows[:, 0], columns[:, 0]).sum()
    return {name: float(value) for name, value in figures.items() if np.isfinite(value)} | {
        "test_reliable": bool(min(mean - least, most - mean) >= SMALL_EXPECTED_CELL),
        "breslow_day_df": len(cells) - 1,
        "breslow_day_reliable": bool(
            np.mean(expected > SMALL_EXPECTED_CELL) >= SHARE_OF_CELLS_NEEDED
        ),
    }
