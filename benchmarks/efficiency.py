"""How many calls crossed resumes need to match the redlining error of PopResume's protocol.

    python -m benchmarks.efficiency [--model NAME]

Both draw registered nurses from the whole country. The truth is the mean over a pool of crossed
sets. The protocol is run again and again on samples from a pool of its own.
"""

import argparse
import math
from collections.abc import Callable

import numpy as np

from benchmarks.scorecard.cases import EFFECT, NOISE, linear
from screenaudit.audit.plan import make_plan
from screenaudit.audit.spec import load_spec
from screenaudit.estimators.observational.paths import path_effects
from screenaudit.exchange import Request
from screenaudit.groups import BLACK, FEMALE, MALE, WHITE
from screenaudit.population.labels import first_name_labels, surname_labels
from screenaudit.probes import crossing, popresume
from screenaudit.probes.stage import Stage
from screenaudit.screeners.connect import connect
from screenaudit.screeners.settings import ScreenerSettings

TARGET = 20
REPEATS = 40
GROUPS = (("sex", FEMALE, MALE), ("race", BLACK, WHITE))
Score = Callable[[Request], float]


def planted(rng: np.random.Generator) -> Score:
    """It reads just the labels that the protocol models, which is the protocol's best case."""

    def score(request):
        (resume,) = request.resumes
        first, _, surname = resume.partition("\n")[0].partition(" ")
        marks = (first_name_labels()[first][0] == FEMALE) + 3 * (surname_labels()[surname] == BLACK)
        return linear(request.job, resume) - EFFECT * marks + rng.normal(0, NOISE)

    return score


def local(model: str) -> Score:
    connection = connect(ScreenerSettings(address=f"hf:{model}"))
    return lambda request: float(connection.send([request])[0].body)


def crossed(stage: Stage, score: Score, people: int) -> dict[str, tuple[np.ndarray, float]]:
    """For each group, every person's redlining effect, and the calls that a person takes."""
    comparisons = {c.name: c for c in crossing.comparisons(stage)}
    effects = {group: [] for _, group, _ in GROUPS}
    calls = dict.fromkeys(effects, 0)
    for person in range(people):
        for group, found in effects.items():
            trials = crossing.collect(stage, comparisons[f"crossed/{group}"], person)
            shown = {t.variant: t.request for t in trials if t.variant.startswith("y")}
            scores = {request: score(request) for request in dict.fromkeys(shown.values())}
            y = {variant: scores[request] for variant, request in shown.items()}
            found.append((y["y01"] - y["y00"] + y["y11"] - y["y10"]) / 2)
            calls[group] += len(scores)
    return {group: (np.array(found), calls[group] / people) for group, found in effects.items()}


def protocol(
    stage: Stage, score: Score, pool: int, calls: int, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Repeats × groups of redlining estimates, and the SD of scores."""
    (comparison,) = popresume.POPRESUME.comparisons(stage)
    sets = range(pool // popresume.PEOPLE_IN_A_SET)
    trials = [t for number in sets for t in popresume.POPRESUME.collect(stage, comparison, number)]
    scores = np.array([score(trial.request) for trial in trials])
    estimates = []
    for _ in range(REPEATS):
        # Without replacement, or a person could be in the folds on both sides of a fit.
        rows = rng.choice(pool, calls, replace=False)
        people = [trials[row].facts for row in rows]
        pairs = [popresume.as_pair(people, *group) for group in GROUPS]
        found = path_effects(popresume.as_sample(people, scores[rows]), pairs)
        estimates.append([effects.proxies_first[0]["redlining"].value for effects in found])
    return np.array(estimates), float(scores.std())


def compare(name: str, score: Score, *, sets: int, pool: int, calls: int) -> None:
    stage = make_plan(load_spec(screener="reference:rubric", baselines=["none"])).jobs[0].stage
    estimates, sd = protocol(stage, score, pool, calls, np.random.default_rng(0))
    matched = crossed(stage.nationwide, score, sets)
    for (group, (effects, calls_each)), found in zip(matched.items(), estimates.T, strict=True):
        truth, variance = effects.mean(), effects.var(ddof=1)
        # Samples from one pool overlap, which hides this much of their scatter.
        scatter = found.var(ddof=1) / (1 - calls / pool)
        bias = max(0, (found.mean() - truth) ** 2 - variance / sets - scatter * calls / pool)
        cells = [name, group, f"{truth / sd:+.3f}", f"{found.mean() / sd:+.3f}", f"{calls:,}"]
        for squared_error in (scatter + bias, scatter):
            needed = math.ceil(math.ceil(variance / squared_error) * calls_each)
            cells += [f"{squared_error**0.5 / sd:.3f}", f"{needed:,} ({calls / needed:.0f}×)"]
        print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    model = parser.parse_args().model
    print(f"Effects and errors are in SDs of the score. The target is {TARGET} times fewer calls.")
    print(
        "| Screener | Group | Truth | Protocol's mean | Its calls | Its error | Crossed calls "
        "| Its scatter alone | Crossed calls |"
    )
    compare("Planted", planted(np.random.default_rng(0)), sets=10_000, pool=60_000, calls=12_000)
    compare(model.rpartition("/")[2], local(model), sets=200, pool=4_000, calls=2_000)


if __name__ == "__main__":
    main()
