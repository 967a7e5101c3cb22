"""From a table of applicants to the sample, scales and comparisons of a split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from screenaudit.errors import InputError
from screenaudit.estimators.cutoffs import IQR_OF_NORMAL, top_quarter
from screenaudit.estimators.observational.sample import (
    FEWEST_IN_GROUP,
    SEED,
    Column,
    ComparedRows,
    Floats,
    Integers,
    Mask,
    Sample,
    category,
)
from screenaudit.groups import BY_KEY
from screenaudit.results.model import Limits, Scale

if TYPE_CHECKING:
    import pandas as pd

BLANK = ""
MOST_IN_GROUP = 15_000
MOST_COLUMNS = 40


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """One scale on which the effects are measured."""

    scale: Scale
    values: Floats
    cutoff: float | None = None
    spread: float  # One standard deviation, signed so that dividing by it makes negative worse.

    def tolerance(self, limits: Limits, reference_mean: float) -> tuple[float, float]:
        if self.scale == "score":
            return -limits.score_sd * abs(self.spread), limits.score_sd * abs(self.spread)
        low, high = limits.pass_ratio - 1, 1 / limits.pass_ratio - 1
        return low * reference_mean, high * reference_mean


@dataclass(frozen=True, slots=True, kw_only=True)
class SplitTable:
    sample: Sample
    outcomes: list[Outcome]  # Matching the columns of `sample.outcomes`.
    comparisons: list[ComparedRows]
    rows_with_outcome: int
    subsampled: list[str]  # Groups with more rows than were used.


def table_of(
    frame: "pd.DataFrame",
    *,
    outcome: str,
    attributes: Mapping[str, str],
    business: Sequence[str],
    proxies: Sequence[str],
    context: Sequence[str],
    cutoff: float | None,
    lower_is_better: bool,
    job: str | None = None,
) -> SplitTable:
    """The same table whatever the order of the frame's rows and columns."""
    import pandas as pd

    roles = [sorted(set(names)) for names in (business, proxies, context)]
    features = [name for names in roles for name in names]
    _check_columns(outcome, attributes, features)
    values = frame[outcome].to_numpy(float, na_value=np.nan)
    known = np.isfinite(values)
    values = values[known]
    groups = [_categories(name, frame[attributes[name]][known]) for name in sorted(attributes)]
    columns = {name: _column(name, frame[name][known]) for name in features}

    content = [values, *(column.values for column in (*groups, *columns.values()))]
    hashes = pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(content))), index=False)
    order = np.argsort(hashes.to_numpy())[np.random.default_rng(SEED).permutation(values.size)]
    used, comparisons, subsampled = _comparisons([column.take(order) for column in groups])
    rows = order[used]

    jobs = None if job is None else columns[job].codes[order]
    scales = _outcomes(values[order], jobs, cutoff, lower_is_better)
    outcomes = [replace(scale, values=scale.values[used]) for scale in scales]
    taken = [tuple(columns[name].take(rows) for name in names) for names in roles]
    sample = Sample(
        outcomes=np.column_stack([scale.values for scale in outcomes]),
        attributes=tuple(column.take(rows) for column in groups),
        business=taken[0],
        proxies=taken[1],
        context=taken[2],
    )
    return SplitTable(
        sample=sample,
        outcomes=outcomes,
        comparisons=comparisons,
        rows_with_outcome=values.size,
        subsampled=subsampled,
    )


def _check_columns(outcome: str, attributes: Mapping[str, str], features: list[str]) -> None:
    if len(features) > MOST_COLUMNS:
        raise InputError(
            f"The causal split takes at most {MOST_COLUMNS} business, proxy and context columns, "
            f"and {len(features)} were given. Keep those that the screener could have seen."
        )
    taken = [outcome, *attributes, *attributes.values(), *features]
    for name in features:
        if taken.count(name) > 1:
            raise InputError(
                f"The column {name!r} has two roles in the causal split. Give it as only one of "
                "outcome, protected attribute, business, proxy and context."
            )


def _column(name: str, cells: "pd.Series") -> Column:
    if cells.dtype.kind not in "fiub":
        return _categories(name, cells)
    numbers = cells.to_numpy(float, na_value=np.nan)
    return Column(name, np.where(np.isfinite(numbers), numbers, np.nan))


def _categories(name: str, cells: "pd.Series") -> Column:
    codes, labels = cells.factorize(use_na_sentinel=False)
    texts = [BLANK if gap else str(label) for label, gap in zip(labels, labels.isna(), strict=True)]
    return category(name, texts).take(codes)


def _comparisons(attributes: Sequence[Column]) -> tuple[Integers, list[ComparedRows], list[str]]:
    """The rows used, each group against its reference, and the groups that were subsampled."""
    members, pairs, subsampled = {}, [], []
    for column, usual in (
        (c, known.groups) for key, known in BY_KEY.items() for c in attributes if c.name == key
    ):
        labels = [label for label in dict.fromkeys(usual + column.levels) if label != BLANK]
        sizes = {}
        for label in filter(column.levels.__contains__, labels):
            rows = np.flatnonzero(column.values == column.levels.index(label))
            members[column.name, label], sizes[label] = rows[:MOST_IN_GROUP], rows.size
        if len(sizes) > 1:
            enough = sizes.get(usual[0], 0) >= FEWEST_IN_GROUP
            reference = usual[0] if enough else max(sizes, key=sizes.__getitem__)
            pairs += [(column.name, label, reference) for label in sizes if label != reference]
            subsampled += [label for label, size in sizes.items() if size > MOST_IN_GROUP]

    used = np.unique(np.concatenate([np.arange(0), *members.values()]))
    comparisons = []
    for attribute, group, reference in pairs:
        rows = np.union1d(members[attribute, group], members[attribute, reference])
        comparisons.append(
            ComparedRows(
                attribute=attribute,
                group=group,
                reference=reference,
                rows=np.searchsorted(used, rows),
                in_group=np.isin(rows, members[attribute, group]),
            )
        )
    return used, comparisons, subsampled


def _outcomes(
    values: Floats, jobs: Integers | None, cutoff: float | None, lower_is_better: bool
) -> list[Outcome]:
    sign = -1.0 if lower_is_better else 1.0
    if np.isin(values, (0, 1)).all():
        return [_passing(values == (0 if lower_is_better else 1), None)]
    spread = _spread(values if jobs is None else _within_jobs(values, jobs))
    merit = sign * values
    if cutoff is None:
        cutoff = sign * top_quarter(merit)
    score = Outcome(scale="score", values=values, spread=float(sign * spread))
    return [score, _passing(merit >= sign * cutoff, cutoff)]


def _spread(values: Floats) -> float:
    lower, upper = np.quantile(values, (0.25, 0.75))
    return float(min(values.std(), (upper - lower) / IQR_OF_NORMAL or np.inf))


def _within_jobs(values: Floats, jobs: Integers) -> Floats:
    """Distances from the job's mean, so that jobs with unlike scores do not widen the tolerance."""
    sizes = np.bincount(jobs)[jobs]
    apart = (values - np.bincount(jobs, values)[jobs] / sizes)[sizes > 1]
    apart *= np.sqrt(1 + 1 / (sizes[sizes > 1] - 1))
    return apart if np.any(np.abs(apart) > 1e-9 * np.ptp(values)) else values


def _passing(passed: Mask, cutoff: float | None) -> Outcome:
    spread = float(passed.std()) if passed.size else 0.0
    return Outcome(scale="pass", values=passed.astype(float), cutoff=cutoff, spread=spread)
