"""Allowing for a reference group that was picked because it came top, which takes some luck."""

from collections.abc import Mapping

from scipy.special import ndtri

from screenaudit.estimators.estimate import ALPHA


def allow_for_picking(p_value: float, groups: int) -> float:
    """Adjust the p-value of a comparison with a reference that was picked from the data.

    Any of the k(k − 1)/2 pairs could have been the one tested. Holm's adjustment later counts
    the k − 1 that were, which leaves a factor of k/2.
    """
    return min(1.0, p_value * max(groups, 2) / 2)


def contenders(plain_highs: Mapping[str, float], group: str) -> int:
    """How many of a group's rivals could have come top, as far as the data can tell.

    `plain_highs` holds the plain upper limit of each group's ratio to the top one, itself included.
    """
    return sum(high >= 1 for rival, high in plain_highs.items() if rival != group) or 1


def upper_z(contenders: int) -> float:
    """For a ratio's upper limit, whose error rate is divided among the contenders.

    A lucky reference only lowers a ratio, so the lower limit needs no allowance.
    """
    return float(ndtri(1 - ALPHA / 2 / contenders))
