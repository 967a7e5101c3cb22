"""The conditional logit: one item is chosen from each list, by a weighted sum of its features."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from screenaudit.errors import ScreenauditError
from screenaudit.reference_models.shield.matching import Floats

RIDGE = 0.1  # Keeps a weight finite where a feature happens to settle every choice.


def fit_choices(features: Floats, chosen: Sequence[int], signs: Sequence[int]) -> Floats:
    """`features` is lists × items × features. A weight has its sign, and a sign of 0 fixes it."""
    picked = np.eye(features.shape[1])[list(chosen)]

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_chances = log_softmax(features @ weights, axis=1)
        slope = np.einsum("li,lif->f", np.exp(log_chances) - picked, features)
        return RIDGE * weights @ weights / 2 - (log_chances * picked).sum(), slope + RIDGE * weights

    bounds = [(None if sign < 0 else 0, None if sign > 0 else 0) for sign in signs]
    found = minimize(loss, np.zeros(len(signs)), jac=True, method="L-BFGS-B", bounds=bounds)
    if not found.success:
        raise ScreenauditError(f"The shield's weights did not converge: {found.message}.")
    return np.asarray(found.x)
