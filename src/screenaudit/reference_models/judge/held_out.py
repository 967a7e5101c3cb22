"""Each judge's predictions for each scenario, made without the judgments of that matrix."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.reference_models.judge.human import Cell, Study
from screenaudit.reference_models.judge.judges import open_judge
from screenaudit.reference_models.judge.judging import POINTS, SAMPLES, Judge, Judgments
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.regression import Regression, fit
from screenaudit.reference_models.judge.selection import mean_judgment
from screenaudit.reference_models.judge.training import distil
from screenaudit.reference_models.judge.tuned import TunedJudge

Floats = NDArray[np.float64]

CONSTANT = "constant"
REPEATS = 100  # So that no judge wins or loses by the luck of five samples.
NOISELESS = f"tuned, {SAMPLES * REPEATS} samples"  # It shows how much error the sampling adds.


class Predicted(NamedTuple):
    """The first axis is the study's cells."""

    averages: Floats  # Of the three scores, with a column for each round of sampling.
    shares: Floats  # Of each point, by dimension.
    unread: int = 0


def predict(
    study: Study, options: Options, *, scale: float, say: Callable[[str], None]
) -> dict[str, Predicted]:
    judges = {}
    if options.llm:  # First, so that a wrong address costs no training.
        with open_judge(options) as judge:
            judges[judge.name] = _prompted(judge, study.cells)
    samples: dict[int, Judgments] = {}
    for matrix in study.matrices:
        say(f"Tuning without the {matrix} matrix.")
        adapter = distil(fit(_without(matrix, study.cells)), options.model, scale=scale, say=say)
        tuned = TunedJudge(options.model, adapter, seed=options.seed, samples=SAMPLES * REPEATS)
        for place, cell in enumerate(study.cells):
            if cell.matrix == matrix:
                samples[place] = tuned.assess(cell.scenario)
    drawn = np.array([samples[place] for place in sorted(samples)])
    rounds = drawn.reshape(len(drawn), REPEATS, -1).mean(2)
    return fitted(study.cells) | {
        "tuned": Predicted(rounds, _shares(drawn)),
        NOISELESS: Predicted(rounds.mean(1)[:, None], _shares(drawn)),
        **judges,
    }


def fitted(cells: Sequence[Cell]) -> dict[str, Predicted]:
    """The regression, and a constant to set it against."""
    averages, shares = defaultdict(list), defaultdict(list)
    for cell in cells:
        others = _without(cell.matrix, cells)
        for name, model in (CONSTANT, _constant(others)), ("regression", fit(others)):
            averages[name].append([model.expected(cell.scenario.pick_ratings).mean()])
            shares[name].append(model.shares(cell.scenario.pick_ratings))
    return {name: Predicted(np.array(averages[name]), np.array(shares[name])) for name in averages}


def _without(matrix: str, cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.matrix != matrix]


def _constant(cells: Sequence[Cell]) -> Regression:
    model = fit(cells)
    coefficients = np.zeros_like(model.coefficients)
    coefficients[0] = np.average([c.means for c in cells], axis=0, weights=[c.n for c in cells])
    return model._replace(coefficients=coefficients)


def _prompted(judge: Judge, cells: Sequence[Cell]) -> Predicted:
    drawn = np.array([judge.assess(cell.scenario) for cell in cells])
    averages = np.array([[mean_judgment(samples, judge).mean()] for samples in drawn])
    return Predicted(averages, _shares(drawn), int(np.isnan(drawn[..., 0]).sum()))


def _shares(drawn: Floats) -> Floats:
    counts = (drawn.round()[..., None] == POINTS).sum(1)
    return np.asarray(counts / counts.sum(-1, keepdims=True))
