"""The total effect again, by econml, with other models and other folds than the split's."""

import warnings

import numpy as np

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.observational.basis import terms_of
from screenaudit.estimators.observational.paths import CLIP
from screenaudit.estimators.observational.sample import SEED, Comparison, Sample


def econml_total(sample: Sample, comparison: Comparison) -> Estimate:
    """The gap on the first scale with the background held fixed."""
    from econml.dr import LinearDRLearner
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, Ridge

    rows, in_group = comparison.rows, comparison.in_group
    terms = [terms_of(column.take(rows)) for column in sample.background(comparison.attribute)]
    parts = [part for column in terms for part in (column.main, column.bends)]
    learner = LinearDRLearner(
        model_propensity=LogisticRegression(),
        model_regression=Ridge(),
        min_propensity=CLIP * min(in_group.mean(), 1 - in_group.mean()),
        cv=3,
        random_state=SEED,
    )
    with warnings.catch_warnings():
        # A propensity stopped a little early still gives a doubly robust estimate.
        warnings.simplefilter("ignore", ConvergenceWarning)
        background = np.vstack([np.zeros(rows.size), *parts]).T
        learner.fit(sample.outcomes[rows, 0], in_group.astype(int), W=background)
    low, high = learner.ate_interval(alpha=ALPHA)
    return Estimate(value=float(learner.ate()), low=float(low), high=float(high), n=rows.size)
