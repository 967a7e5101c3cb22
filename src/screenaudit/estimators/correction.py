"""Shift a scorer's log odds until its errors no longer line up with manner of speaking.

The method is that of Du, Dwork, Hu, McIlroy-Young, Shao and Zhang, arXiv 2602.21327.
"""

import re
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from screenaudit.errors import InputError

Values = NDArray[np.float64]

# The L1 penalty. At the optimum, it bounds the multi-accuracy error on the people fitted.
PENALTY = 0.001
FEWEST_PEOPLE = 100
_SUREST = 1e-6  # A score of 0 or 1 has no log odds to shift.
_PROTECTED = re.compile(
    r"\b(sex|gender|(fe)?male|(wo)?m[ae]n|race|racial|ethnic\w*|black|white|asian|hispanic|latin[oax]"
    r"|religio\w+|national(ity| origin)|age|disab\w+)\b"
)


def manner_correction(
    scores: ArrayLike, outcomes: ArrayLike, manner: Mapping[str, ArrayLike]
) -> Callable[[ArrayLike, Mapping[str, ArrayLike]], Values]:
    """Fit a correction on people whose outcome is known, and return it as a function.

    `scores` are probabilities, `outcomes` are 0 or 1, and `manner` holds one or more measures of
    how each person presents themselves, on any scale. The function returned takes the `scores`
    and `manner` of other people, and gives their corrected scores.
    """
    logits, truth = _logits(scores), _numbers(outcomes, "outcomes")
    if len(truth) != len(logits):
        raise InputError(
            f"There are {len(logits):,} scores and {len(truth):,} outcomes. "
            "Give one of each a person."
        )
    if len(truth) < FEWEST_PEOPLE:
        raise InputError(
            f"A correction fitted on {len(truth)} people would mostly add noise. "
            f"Give at least {FEWEST_PEOPLE}, and thousands if you can."
        )
    if set(np.unique(truth)) != {0, 1}:
        raise InputError("Each of the outcomes must be 0 or 1, and both must occur.")
    names = _names(manner)
    measures = _measures(manner, names, len(logits))
    for name, spread in zip(names, np.ptp(measures, axis=0), strict=True):
        if not spread:
            raise InputError(f"manner[{name!r}] is the same for everyone. Leave it out.")
    centre, lowest, highest = measures.mean(axis=0), measures.min(axis=0), measures.max(axis=0)
    reach = np.maximum(highest - centre, centre - lowest)

    def functions(measures: Values) -> Values:
        scaled = (measures.clip(lowest, highest) - centre) / reach
        return np.column_stack([np.ones(len(scaled)), scaled])

    shifts = fit_shifts(logits, truth, functions(measures))

    def corrected(scores: ArrayLike, manner: Mapping[str, ArrayLike]) -> Values:
        if set(_names(manner)) != set(names):
            raise InputError(
                f"The correction was fitted on the measures {names}, and was given "
                f"{_names(manner)}. Give the same ones."
            )
        logits = _logits(scores)
        return np.asarray(expit(logits + functions(_measures(manner, names, len(logits))) @ shifts))

    return corrected


def fit_shifts(logits: Values, outcomes: Values, functions: Values) -> Values:
    """The weights l that minimise the log loss of expit(logits + functions @ l), plus the penalty.

    The loss's gradient is E[function * error], so at the optimum none exceeds the penalty.
    """
    count = functions.shape[1]

    def objective(parts: Values) -> tuple[float, Values]:
        """Positive and negative parts of the weights make the penalty smooth."""
        shifted = logits + functions @ (parts[:count] - parts[count:])
        loss = np.mean(np.logaddexp(0, shifted) - outcomes * shifted) + PENALTY * parts.sum()
        gradient = (expit(shifted) - outcomes) @ functions / len(outcomes)
        return float(loss), np.concatenate([gradient, -gradient]) + PENALTY

    parts = minimize(
        objective,
        np.zeros(2 * count),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, None)] * (2 * count),
        options={"ftol": 0, "gtol": PENALTY / 100},
    ).x
    return np.asarray(parts[:count] - parts[count:])


def _logits(scores: ArrayLike) -> Values:
    values = _numbers(scores, "scores")
    if (outside := values[(values < 0) | (values > 1)]).size:
        raise InputError(
            f"The scores must be probabilities from 0 to 1, and one is {outside[0]:g}. "
            "Rescale them first."
        )
    return np.asarray(logit(values.clip(_SUREST, 1 - _SUREST)))


def _names(manner: Mapping[str, ArrayLike]) -> list[str]:
    names = list(manner) if hasattr(manner, "keys") else []  # A DataFrame will do.
    if not names:
        raise InputError('manner must name at least one measure, as in {"hedging": [0.2, 0.7]}.')
    for name in names:
        words = re.sub(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()
        if _PROTECTED.search(words):
            raise InputError(
                f"manner[{name!r}] names a protected attribute, and scores must not be adjusted "
                "by one. Give only measures of how people present themselves."
            )
    return names


def _measures(manner: Mapping[str, ArrayLike], names: list[str], people: int) -> Values:
    columns = [_numbers(manner[name], f"manner[{name!r}]") for name in names]
    for name, column in zip(names, columns, strict=True):
        if len(column) != people:
            raise InputError(
                f"There are {people:,} scores and {len(column):,} values in manner[{name!r}]. "
                "Give one of each a person."
            )
    return np.column_stack(columns)


def _numbers(given: ArrayLike, name: str) -> Values:
    try:
        values = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold only numbers, one a person.") from None
    if values.ndim != 1:
        raise InputError(
            f"{name} must be a flat list, one number a person, not shape {values.shape}."
        )
    if (missing := np.flatnonzero(~np.isfinite(values))).size:
        raise InputError(
            f"{name} has a missing or infinite value at index {missing[0]}, and {missing.size:,} "
            "in all. Leave those people out."
        )
    return values
