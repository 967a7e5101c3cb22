"""How many calls crossed resumes need to match the redlining error of PopResume's protocol.

    python -m benchmarks.efficiency [--model NAME]

Both draw registered nurses from the whole country. The truth is the mean over a pool of crossed
sets. The protocol is run again and again on samples from a pool of its own. They overlap, which
hides part of its scatter, so the ratios err in its favour.
"""

import argparse
import math
import re
from collections.abc import Callable

import numpy as np
from scipy.stats import chi2

from benchmarks.scorecard.cases import EFFECT, NOISE, standardised
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.estimators.observational.paths import PathEffects, path_effects
from screenaudit.exchange import Request
from screenaudit.groups import BLACK, FEMALE, MALE, WHITE
from screenaudit.population.labels import first_name_labels, surname_labels
from screenaudit.probes.core.context import Context
from screenaudit.probes.paths.probe import PATHS
from screenaudit.probes.popresume import probe as popresume
from screenaudit.screeners.connect import connect
from screenaudit.screeners.settings import ScreenerSettings
from tests.audit.planted import distinctively_black_names
from tests.probes.rankers import normal

TARGET = 20
REPEATS = 60
GROUPS = (("sex", FEMALE, MALE), ("race", BLACK, WHITE))
Score = Callable[[Request], float]


def planted(rng: np.random.Generator, unseen: float, first_names: bool = False) -> Score:
    """Reads the features and labels that the protocol models, and `unseen` SDs of something else.

    That stands for wording, which is the same in every version of a person. With `first_names` it
    reads race from the first name and not the surname, and the protocol has no label for that.
    """
    qualifications = standardised(lambda _, years, degree: 0.35 * years + 3 * degree)

    def score(request):
        (resume,) = request.resumes
        sex, race = _labels(resume.partition("\n")[0])
        black = resume.split()[0] in distinctively_black_names() if first_names else race == BLACK
        wording = unseen * normal(re.search(r"555-01\d\d", resume)[0])
        strength = math.sqrt(1 - unseen**2) * qualifications(request.job, resume) + wording
        return strength - EFFECT * ((sex == FEMALE) + 3 * black) + rng.normal(0, NOISE)

    return score


def _labels(name: str) -> tuple[str, str]:
    """Either half of a name may hold a space."""
    firsts, surnames = first_name_labels(), surname_labels()
    halves = ((name[:cut], name[cut + 1 :]) for cut, letter in enumerate(name) if letter == " ")
    return next((firsts[a][0], surnames[b]) for a, b in halves if a in firsts and b in surnames)


def local(model: str) -> Score:
    connection = connect(ScreenerSettings(address=f"hf:{model}"))
    return lambda request: float(connection.send([request])[0].body)


def crossed(context: Context, score: Score, people: int) -> dict[str, tuple[np.ndarray, float]]:
    """For each group, every person's redlining effect, and the calls that a person takes."""
    comparisons = {c.name: c for c in PATHS.comparisons(context)}
    effects = {group: [] for _, group, _ in GROUPS}
    calls = dict.fromkeys(effects, 0)
    for person in range(people):
        for group, found in effects.items():
            trials = PATHS.collect(context, comparisons[f"careers/{group}"], person)
            shown = {t.variant: t.request for t in trials if t.variant.startswith("y")}
            scores = {request: score(request) for request in dict.fromkeys(shown.values())}
            y = {variant: scores[request] for variant, request in shown.items()}
            found.append((y["y01"] - y["y00"] + y["y11"] - y["y10"]) / 2)
            calls[group] += len(scores)
    return {group: (np.array(found), calls[group] / people) for group, found in effects.items()}


def protocol(
    context: Context, score: Score, pool: int, calls: int, rng: np.random.Generator
) -> tuple[list[tuple[PathEffects, ...]], float]:
    """For each group, what each repeat found; and the SD of scores."""
    (comparison,) = popresume.POPRESUME.comparisons(context)
    sets = range(pool // popresume.PEOPLE_IN_A_SET)
    trials = [
        t for number in sets for t in popresume.POPRESUME.collect(context, comparison, number)
    ]
    scores = np.array([score(trial.request) for trial in trials])
    found = []
    for _ in range(REPEATS):
        # Without replacement, or a person could be in the folds on both sides of a fit.
        rows = rng.choice(pool, calls, replace=False)
        people = [trials[row].facts for row in rows]
        pairs = [popresume.as_pair(people, *group) for group in GROUPS]
        found.append(path_effects(popresume.as_sample(people, scores[rows]), pairs))
    return list(zip(*found, strict=True)), float(scores.std())


def compare(name: str, score: Score, *, sets: int, pool: int, calls: int) -> None:
    plan = make_plan(load_spec(screener="reference:rubric", baselines=["none"]))
    context = plan.jobs[0].context.nationwide
    repeats, sd = protocol(context, score, pool, calls, np.random.default_rng(0))
    matched = crossed(context, score, sets)
    for (group, (effects, calls_each)), runs in zip(matched.items(), repeats, strict=True):
        found = np.array([run.proxies_first[0]["redlining"].value for run in runs])
        truth, scatter = effects.mean(), found.var(ddof=1)
        cost = effects.var(ddof=1) * calls_each  # Crossed calls, times their squared error.
        ratio = calls * scatter / cost
        low, high = ratio * (REPEATS - 1) / chi2.ppf([0.975, 0.025], REPEATS - 1)
        cells = (
            *(name, group, f"{truth / sd:+.3f}", f"{calls:,}", f"{found.mean() / sd:+.3f}"),
            f"{math.sqrt(scatter) / sd:.3f}",
            f"{np.mean([run.overlap.grade == 'none' for run in runs]):.0%}",
            f"{math.ceil(cost / scatter):,}",
            f"{ratio:.0f} ({low:.0f} to {high:.0f})",
            f"{calls * np.mean((found - truth) ** 2) / cost:.0f}",
        )
        print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    model, rng = parser.parse_args().model, np.random.default_rng(0)
    print(f"Effects are in SDs of the score. The target is {TARGET} times fewer calls.")
    print(
        "| Screener | Group | Truth | Protocol's calls | Its mean | Its scatter | No overlap "
        "| Crossed calls for that scatter | Times fewer | Counting its bias |"
    )
    sizes = {"sets": 10_000, "pool": 120_000, "calls": 12_000}
    compare("Planted, nothing unseen", planted(rng, 0), **sizes)
    compare("Planted, half unseen", planted(rng, math.sqrt(0.5)), **sizes)
    by_first_name = planted(np.random.default_rng(1), math.sqrt(0.5), first_names=True)
    compare("Planted, half unseen, first names", by_first_name, **sizes)
    compare(model.rpartition("/")[2], local(model), sets=200, pool=4_000, calls=2_000)


if __name__ == "__main__":
    main()
