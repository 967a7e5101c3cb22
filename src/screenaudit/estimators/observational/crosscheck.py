"""The total effect again, by econml, with other models and other folds than the split's."""

import warnings

import numpy as np

from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.observational.basis import terms_of
from screenaudit.estimators.observational.levels import has_many_levels
from screenaudit.estimators.observational.paths import CLIP
from screenaudit.estimators.observational.sample import SEED, Column, ComparedRows, Floats, Sample


def econml_total(sample: Sample, comparison: ComparedRows) -> Estimate:
    """The gap on the first scale with the background held fixed."""
    from econml.dr import LinearDRLearner
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, Ridge

    rows, in_group = comparison.rows, comparison.in_group
    outcome = sample.outcomes[rows, 0]
    columns = [column.take(rows) for column in sample.background(comparison.attribute)]
    parts = [part for terms in map(terms_of, columns) for part in (terms.main, terms.bends)]
    for column in filter(has_many_levels, columns):
        parts += [_level_means(column, target) for target in (outcome, in_group.astype(float))]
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
        learner.fit(outcome, in_group.astype(int), W=background)
    low, high = learner.ate_interval(alpha=ALPHA)
    return Estimate(value=float(learner.ate()), low=float(low), high=float(high), n=rows.size)


def _level_means(column: Column, target: Floats) -> Floats:
    """The target's mean at each row's level, from the other nine tenths of the rows, as a term."""
    from sklearn.preprocessing import TargetEncoder

    means, tenth = np.empty(target.size), np.arange(target.size) % 10
    for held_out in (tenth == number for number in range(10)):
        encoder = TargetEncoder(target_type="continuous")
        encoder.fit(column.codes[~held_out, None], target[~held_out])
        means[held_out] = encoder.transform(column.codes[held_out, None])[:, 0]
    return terms_of(Column(column.name, means)).main
