"""Columns as regression terms: straight lines, bends, and products of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from screenaudit.estimators.observational.sample import Column, Floats, Integers, Mask

MOST_DUMMIES = 30  # A column with more levels also gets the treatment in levels.py.
MOST_PRODUCTS = 100
KNOTS = (0.1, 0.3, 0.5, 0.7, 0.9)


@dataclass(frozen=True, slots=True)
class Terms:
    """One column's terms. Arrays hold one term a row and one person a column."""

    main: Floats
    bends: Floats


@dataclass(frozen=True, slots=True)
class Basis:
    """Terms, one a row, starting with the constant. Terms of one block share a penalty."""

    terms: Floats
    blocks: Integers


def terms_of(column: Column) -> Terms:
    if column.levels:
        counts = np.bincount(column.codes)
        common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        # With two levels one dummy says it all; with more, none is singled out as the base.
        kept = common[1:] if common.size <= 2 else common[:MOST_DUMMIES]
        dummies = _centred((column.codes == kept[:, None]).astype(float))
        return Terms(dummies, dummies[:0])
    blank = np.isnan(column.values)
    line = _standardised(column.values, blank)
    knots = np.unique(np.quantile(line, KNOTS, method="lower"))
    knots = knots[(knots > line.min()) & (knots < line.max())]
    main = np.array([line, blank] if blank.any() else [line], dtype=float)
    return Terms(_centred(main), _centred(np.abs(line - knots[:, None])))


def basis_of(columns: Sequence[Terms], rows: Integers, extra: Sequence[Terms] = ()) -> Basis:
    """`extra` terms are already those of `rows` alone, and enter no products."""
    mains = [column.main[:, rows] for column in columns]
    blocks = [np.ones((1, rows.size)), *mains, *(column.bends[:, rows] for column in columns)]
    blocks += [part for column in extra for part in (column.main, column.bends)]
    pairs = sorted(combinations(mains, 2), key=lambda pair: len(pair[0]) * len(pair[1]))
    affordable = np.cumsum([len(first) * len(second) for first, second in pairs]) <= MOST_PRODUCTS
    products = [
        (first[:, None] * second).reshape(-1, rows.size)
        for first, second in pairs[: affordable.sum()]
    ]
    sizes = [size for size in (*map(len, blocks), sum(map(len, products))) if size]
    return Basis(np.concatenate(blocks + products), np.repeat(np.arange(len(sizes)), sizes))


def _standardised(values: Floats, blank: Mask) -> Floats:
    if blank.all():
        return np.zeros(values.size)
    low, middle, high = np.quantile(values[~blank], (0.01, 0.5, 0.99))
    filled = np.where(blank, middle, values)
    if high > low:  # A stray 99999 would otherwise set the slope by itself.
        filled = filled.clip(low - (high - low) / 2, high + (high - low) / 2)
    return np.asarray((filled - filled.mean()) / (filled.std() or 1.0))


def _centred(terms: Floats) -> Floats:
    return np.asarray(terms - terms.mean(axis=1, keepdims=True))
