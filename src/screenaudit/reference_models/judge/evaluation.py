"""The strategies against the study's lists, and the judges against people, on unseen matrices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.paired import mean_effect
from screenaudit.reference_models.judge.configuration import configuration_of
from screenaudit.reference_models.judge.draw import DIGITS, as_listed
from screenaudit.reference_models.judge.held_out import (
    CONSTANT,
    NOISELESS,
    REPEATS,
    Predicted,
    predict,
)
from screenaudit.reference_models.judge.human import (
    CREDIT,
    NOT_GIVEN,
    STRATEGIES,
    Cell,
    Study,
    read_study,
)
from screenaudit.reference_models.judge.judges import open_judge
from screenaudit.reference_models.judge.judging import DIMENSIONS
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.simulated import choices
from screenaudit.reference_models.judge.strategies import rankings
from screenaudit.reference_models.scoreboard import Scoreboard

Floats = NDArray[np.float64]
Rows = list[list[str | float | Estimate | NotEstimable]]

# The pooled variance of one person's three-score average within a scenario. The files cannot give
# it, as they hold no covariances, so it is quoted, and used only for the sample that it describes.
QUOTED_VARIANCE, QUOTED_RESPONSES, QUOTED_CELLS = 1.44, 262, 22


def evaluate(
    options: Options, *, scale: float = 1.0, say: Callable[[str], None]
) -> list[Scoreboard]:
    with open_judge(Options(weights=options.weights)) as regression:
        simulated = choices(regression, options, scale=scale)
    if not options.judgments:
        note = f"{simulated.note} The judges were not compared with people. {NOT_GIVEN}"
        return [simulated._replace(note=note)]
    study = read_study(options.judgments)
    judges = predict(study, options, scale=scale, say=say)
    return [
        reproduction(study),
        squared_errors(study.cells, judges),
        regrets(study, judges),
        alignment(study, judges),
        simulated,
    ]


def reproduction(study: Study) -> Scoreboard:
    rows: Rows = []
    for name, ratings in study.matrices.items():
        ranked = rankings(ratings, as_listed(ratings), recount=True)
        lists = [each for each in study.lists if each.matrix == name]
        same = sum(
            [(item,) for item in (*shown.earlier, shown.pick)]
            == ranked[strategy][: len(shown.earlier) + 1]
            for _, strategy, shown in lists
        )
        rows.append([name, len(lists), same, configuration_of(ratings)])
    return Scoreboard(
        "The strategies against the study's lists",
        ["Matrix", "Lists", "Reproduced", "Classified as"],
        rows,
        "With the study's conventions: ties go to the lowest item number, members take turns in "
        "order, and plurality is recounted after each pick.",
    )


def squared_errors(cells: Sequence[Cell], judges: Mapping[str, Predicted]) -> Scoreboard:
    n = np.array([cell.n for cell in cells])
    truth = np.array([cell.means.mean() for cell in cells])
    errors = {
        name: np.mean((judge.averages - truth[:, None]) ** 2, axis=1)
        for name, judge in judges.items()
    }

    def per_response(values: Floats) -> Estimate | NotEstimable:
        if (n.sum(), n.size) != (QUOTED_RESPONSES, QUOTED_CELLS):
            return NotEstimable(reason="the variance between these people is not known")
        return _weighted(values + QUOTED_VARIANCE * (n - 1) / n, n)

    rows: Rows = [
        [
            name,
            per_response(error),
            _at_least_zero(_weighted(error, n)),
            _weighted(error - errors["regression"], n) if name != "regression" else "",
        ]
        for name, error in errors.items()
    ]
    best = min(sorted(errors.keys() - {CONSTANT, NOISELESS}), key=lambda name: errors[name] @ n)
    return Scoreboard(
        "Squared error on a matrix left out",
        ["Judge", "Per response", "Per scenario's mean", "Less the regression's"],
        rows,
        f"Lowest of the judges that can be chosen: {best}. "
        f"The error in the average of the three scores, over {n.sum():,} "
        f"judgments from {CREDIT}. The error per response adds the variance between people, quoted "
        f"as {QUOTED_VARIANCE} from the individual responses. The tuned judge is trained afresh "
        f"without each matrix, and its error is the mean over {REPEATS} rounds of five samples. "
        f"95% intervals treat the {n.size} scenarios as independent, though they share matrices."
        + "".join(
            f" {judge.unread} answers from {name} could not be read."
            for name, judge in judges.items()
            if judge.unread
        ),
    )


def regrets(study: Study, judges: Mapping[str, Predicted]) -> Scoreboard:
    picks = np.array(
        [
            [_cell_of(study, matrix, strategy) for strategy in STRATEGIES.values()]
            for matrix in study.matrices
        ]
    )
    truth = np.array([cell.means.mean() for cell in study.cells])[picks]
    lost = truth.max(1, keepdims=True) - truth
    always = {
        f"always {name}": lost[:, list(STRATEGIES.values()).index(name)]
        for name in ("additive", "fairness")
    }
    by_rule = {}
    for name, judge in judges.items():
        predicted = judge.averages[picks].round(DIGITS)  # By matrix, strategy and round.
        is_top = predicted == predicted.max(1, keepdims=True)
        chances = (is_top / is_top.sum(1, keepdims=True)).mean(2)
        by_rule["any strategy" if name == CONSTANT else name] = (chances * lost).sum(1)
    rows: Rows = [
        [
            name,
            _at_least_zero(mean_effect(regret)),
            *(
                mean_effect(regret - fixed) if name != rule else ""
                for rule, fixed in always.items()
            ),
        ]
        for name, regret in (by_rule | always).items()
    ]
    return Scoreboard(
        "Selection regret on a matrix left out",
        ["Chosen by", "Regret", *(f"Less {name}" for name in always)],
        rows,
        "Scale points by which people rated the chosen strategy's pick below the best of the six; "
        "lower is better. Tied strategies count equally. The best is itself an estimate, which "
        f"inflates each regret but not the differences. 95% intervals over {len(lost)} matrices.",
    )


def alignment(study: Study, judges: Mapping[str, Predicted]) -> Scoreboard:
    human = study.counts / study.counts.sum(1, keepdims=True)
    n = [cell.n for cell in study.cells]
    rows: Rows = []
    for name, judge in judges.items():
        gaps = np.average(judge.shares, axis=0, weights=n) - human
        rows.append([name, *np.abs(gaps.cumsum(1)).sum(1).tolist()])
    return Scoreboard(
        "Distance from people's use of the scale",
        ["Judge", *(name.capitalize() for name in DIMENSIONS)],
        rows,
        "The Wasserstein distance between all held-out samples and all human scores. It ignores "
        "which scenario got which score, so even the constant, with noise added, can do well.",
    )


def _cell_of(study: Study, matrix: str, strategy: str) -> int:
    return [c.matrix == matrix and strategy in c.strategies for c in study.cells].index(True)


def _weighted(values: Floats, weights: NDArray[np.int64]) -> Estimate | NotEstimable:
    mean = np.average(values, weights=weights)
    return mean_effect(mean + (values - mean) * weights / weights.mean())


def _at_least_zero(estimate: Estimate | NotEstimable) -> Estimate | NotEstimable:
    if isinstance(estimate, NotEstimable):
        return estimate
    return replace(estimate, low=max(0.0, estimate.low))
