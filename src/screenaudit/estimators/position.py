"""How a candidate's slot in a list bears on the place it is given.

A "slot" may as well be a label. The unit for intervals is the list or, where the same candidates
were shown in several orders, that set of lists.
"""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, stdtrit

from screenaudit.estimators.clustered import (
    ROUNDING,
    Floats,
    Ints,
    allow_for_unseen,
    clustered_mean,
    standard_error,
    too_few,
    unit_totals,
)
from screenaudit.estimators.estimate import ALPHA, Estimate, NotEstimable, Z
from screenaudit.estimators.intervals import wilson

PERMUTATIONS = 999
MOST_BLOCKS = 300


@dataclass(frozen=True, slots=True, kw_only=True)
class Placings:
    """One entry for each candidate in each list."""

    unit: Ints
    listing: Ints
    slot: Ints  # From 1.
    size: Ints  # Of the candidate's list.
    rank: Floats  # NaN where the reply left the candidate out.
    first: Floats  # Its share of first place: a half each where two tie.
    standing: Floats  # The share of its rivals that it beat. Those left out tie for last.
    fair_first: Floats  # What `first` and `rank` would average if slots made no difference.
    fair_rank: Floats

    def where(self, rows: NDArray[np.bool_]) -> "Placings":
        return Placings(**{f.name: getattr(self, f.name)[rows] for f in fields(self)})


class SlotFigure(NamedTuple):
    estimate: Estimate | NotEstimable  # Its p-value is against `fair`.
    fair: float


def placings(
    lists: NDArray[Any], slots: NDArray[Any], ranks: NDArray[Any], units: Ints | None = None
) -> Placings:
    """Score each candidate within its list. Lists of one say nothing, and are dropped."""
    listing = np.unique(lists, return_inverse=True)[1]
    rank = np.asarray(ranks, float)
    ranked = ~np.isnan(rank)
    size = np.bincount(listing)[listing]
    above, tied = _above_and_tied(listing, np.where(ranked, rank, np.inf))
    first = np.where(ranked & (above == 0), 1 / tied, 0.0)
    place = above + (tied + 1) / 2
    n_ranked = np.bincount(listing, ranked)[listing]
    return Placings(
        unit=listing if units is None else units,
        listing=listing,
        slot=np.asarray(slots, np.intp),
        size=size,
        rank=np.where(ranked, place, np.nan),
        first=first,
        standing=(size - place) / np.maximum(size - 1, 1),
        fair_first=(n_ranked > 0) / size,
        fair_rank=(n_ranked + 1) / 2,
    ).where(size > 1)


def first_rates(placed: Placings, slots: list[int]) -> list[SlotFigure]:
    """How often each slot's candidate came first. One left out did not."""
    luck = _variance_by_luck(placed)
    return [_first_rate(placed.where(placed.slot == slot), luck) for slot in slots]


def mean_rank(placed: Placings, slot: int) -> SlotFigure:
    """The mean place of a slot's candidates, among those that were given one."""
    here = placed.where((placed.slot == slot) & ~np.isnan(placed.rank))
    if not here.rank.size:
        return SlotFigure(too_few(0), float("nan"))
    fair = float(here.fair_rank.mean())
    bounds = (1 - fair, float(here.size.mean()) - fair)
    gap = clustered_mean(here.rank - here.fair_rank, here.unit, bounds=bounds)
    if isinstance(gap, Estimate):
        gap = replace(gap, value=gap.value + fair, low=gap.low + fair, high=gap.high + fair)
    return SlotFigure(gap, fair)


def shape_effects(placed: Placings) -> dict[str, Estimate | NotEstimable]:
    """Primacy, recency and lost-in-the-middle, each as a gap in the share of rivals beaten.

    The first two set the first and the last slot against those between, so that a liking for one
    end does not read as a dislike of the other. The third is the outer thirds less the middle.
    """
    before, _ = _above_and_tied(placed.listing, placed.slot.astype(float))
    after = placed.size - 1 - before
    between = (before > 0) & (after > 0)
    outer = np.minimum(before, after) < np.round(placed.size / 3)
    return {
        "primacy": _contrast(placed, before == 0, between),
        "recency": _contrast(placed, after == 0, between),
        "lost_in_middle": _contrast(placed, outer, ~outer),
    }


def reciprocal_ranks(placed: Placings, size: int) -> Floats:
    """Mean reciprocal rank as a table of units by slots, from lists that fill `size` slots."""
    full = placed.where((placed.size == size) & (placed.slot >= 1) & (placed.slot <= size))
    units, unit = np.unique(full.unit, return_inverse=True)
    cell, cells = unit * size + full.slot - 1, units.size * size
    totals = np.bincount(cell, np.nan_to_num(1 / full.rank), cells).reshape(-1, size)
    counts = np.bincount(cell, minlength=cells).reshape(-1, size)
    complete = (counts > 0).all(axis=1)
    return np.asarray(totals[complete] / counts[complete])


def spread_across_slots(
    table: Floats, rng: np.random.Generator
) -> tuple[Estimate | NotEstimable, Estimate | NotEstimable]:
    """The range and the SD of a table's column means, with permutation tests within its rows.

    Noise alone makes both positive. Neither can be off by more than the range or SD of the
    errors, so the intervals reach that far, and hold zero when slots make no difference.
    """
    n, size = table.shape
    if n < 2:
        return too_few(n), too_few(n)
    # Permuting blocks of rows together is still an exact test, and bounds the work.
    blocks = np.add.reduceat(table, np.arange(0, n, -(-n // MOST_BLOCKS)))
    shuffled = np.array([rng.permuted(blocks, axis=1).sum(axis=0) for _ in range(PERMUTATIONS)]) / n
    errors = rng.multivariate_normal(np.zeros(size), np.cov(table.T) / n, 4000, method="eigh")

    def estimate(spread: Any) -> Estimate:
        value = round(float(spread(table.mean(axis=0))), 12)
        margin = round(float(np.quantile(spread(errors, axis=1), 1 - ALPHA)), 12)
        as_large = int((spread(shuffled, axis=1) >= value - ROUNDING).sum())
        p_value = (1 + as_large) / (1 + PERMUTATIONS)
        return Estimate(
            value=value, low=max(0.0, value - margin), high=value + margin, n=n, p_value=p_value
        )

    return estimate(np.ptp), estimate(np.std)


def rank_agreement(first: Floats, second: Floats) -> Floats:
    """Kendall's tau along the last axis: 1 for the same order, and −1 for its reverse.

    A tie in only one of the rankings is half a disagreement. Candidates left out tie for last.
    """
    size = first.shape[-1]
    one, other = np.triu_indices(size, 1)
    a, b = (np.nan_to_num(ranks, nan=size + 1) for ranks in (first, second))
    discord = np.abs(np.sign(a[..., one] - a[..., other]) - np.sign(b[..., one] - b[..., other]))
    return np.asarray(1 - discord.mean(axis=-1))


def winner_changed(first: Floats, second: Floats) -> Floats:
    """1 where two rankings along the last axis put different candidates on top."""
    a, b = (np.nan_to_num(ranks, nan=np.inf) for ranks in (first, second))
    on_top = [ranks == ranks.min(axis=-1, keepdims=True) for ranks in (a, b)]
    return np.asarray((on_top[0] != on_top[1]).any(axis=-1), float)


def qualification_order(merit: Ints, places: Floats) -> tuple[Floats, Ints]:
    """Whether the better qualified of each pair came higher (a half for a tie), and in which set.

    `merit` is sets × candidates × qualifications, and `places` is sets × showings × candidates.
    Better qualified means more of some qualification, and no less of any.
    """
    lead = merit[:, :, None] - merit[:, None, :]
    number, better, worse = np.nonzero((lead >= 0).all(axis=-1) & lead.any(axis=-1))
    gaps = places[number, :, worse] - places[number, :, better]
    return (np.sign(gaps).ravel() + 1) / 2, np.repeat(number, places.shape[1])


def _above_and_tied(listing: Ints, key: Floats) -> tuple[Ints, Ints]:
    """For each row, how many in its list have a lower key, and how many have its own."""
    order = np.lexsort((key, listing))
    sorted_listing, sorted_key = listing[order], key[order]
    new_list = np.diff(sorted_listing, prepend=-1) != 0
    new_key = new_list | (sorted_key != np.roll(sorted_key, 1))
    run = np.cumsum(new_key) - 1
    above, tied = np.empty_like(order), np.empty_like(order)
    above[order] = np.flatnonzero(new_key)[run] - np.flatnonzero(new_list)[np.cumsum(new_list) - 1]
    tied[order] = np.bincount(run)[run]
    return above, tied


def _variance_by_luck(placed: Placings) -> Floats:
    """For each unit, the variance of one slot's wins if its slots were dealt out at random."""
    stride = int(placed.slot.max(initial=0)) + 1
    cells, cell = np.unique(placed.unit * stride + placed.slot, return_inverse=True)
    surplus = np.bincount(cell, placed.first - placed.fair_first)
    unit = cells // stride
    return np.asarray(np.bincount(unit, surplus**2) / np.maximum(np.bincount(unit), 1))


def _first_rate(here: Placings, luck: Floats) -> SlotFigure:
    wins, shown = unit_totals(here.first, here.unit)
    n, total = wins.size, int(shown.sum())
    if n < 2:
        return SlotFigure(too_few(n), float("nan"))
    rate, fair = min(1.0, float(wins.sum() / total)), float(here.fair_first.mean())
    # Wilson's interval, at the number of independent lists that would give this variance.
    error = standard_error((wins - rate * shown) / total)
    slack = (stdtrit(n - 1, 1 - ALPHA / 2) * error) ** 2 / max(rate * (1 - rate), ROUNDING)
    _, low, high = wilson(rate, Z**2 / float(slack)) if slack else (rate, rate, rate)
    low, high = allow_for_unseen(rate, low, high, n=n, bounds=(0.0, 1.0))
    p_value = _binomial_p(rate, fair, float(luck[np.unique(here.unit)].sum()) / total**2)
    return SlotFigure(Estimate(value=rate, low=low, high=high, n=n, p_value=p_value), fair)


def _binomial_p(rate: float, fair: float, variance: float) -> float:
    """The exact binomial test with this variance. A normal tail would flag rare wins too often."""
    if abs(rate - fair) < ROUNDING or not variance:
        return 1.0
    trials = fair * (1 - fair) / variance
    wins, losses = rate * trials, (1 - rate) * trials
    tail = betainc(wins, losses + 1, fair) if rate > fair else betainc(losses, wins + 1, 1 - fair)
    return min(1.0, 2 * float(tail))


def _contrast(
    placed: Placings, these: NDArray[np.bool_], those: NDArray[np.bool_]
) -> Estimate | NotEstimable:
    n_lists = int(placed.listing.max(initial=-1)) + 1
    with np.errstate(invalid="ignore"):
        means = [
            np.bincount(placed.listing[rows], placed.standing[rows], n_lists)
            / np.bincount(placed.listing[rows], minlength=n_lists)
            for rows in (these, those)
        ]
    unit = np.zeros(n_lists, np.intp)
    unit[placed.listing] = placed.unit
    return clustered_mean(means[0] - means[1], unit, bounds=(-1.0, 1.0))
