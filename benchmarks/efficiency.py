"""How many calls matched pairs need to estimate redlining as precisely as PopResume's protocol.

    python -m benchmarks.efficiency

Both draw registered nurses from the whole country.
The protocol is run again and again on samples from a pool of its own.
It needs `pip install wordllama`.
"""

import math
import re
from collections.abc import Callable, Iterator

import numpy as np
from scipy.stats import chi2

from benchmarks.markdown import table
from benchmarks.scorecard.cases import EFFECT, NOISE, standardised
from benchmarks.study import word_llama
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.estimators.observational.paths import PathEffects, path_effects
from screenaudit.exchange import Request
from screenaudit.groups import BLACK, FEMALE, MALE, WHITE
from screenaudit.population.labels import first_name_labels, surname_labels
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.trials import Trial
from screenaudit.probes.paths.probe import PATHS
from screenaudit.probes.popresume import probe as popresume
from tests.audit.planted import distinctively_black_names
from tests.probes.rankers import normal

REPEATS = 30
POOL, CALLS = 36_000, 12_000  # The protocol's resumes: in all, and in one repeat.
PAIRS = 3_000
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


def matched(context: Context, score: Score, group: str) -> np.ndarray:
    """Every person's redlining effect, as an audit measures it."""
    (comparison,) = (c for c in PATHS.comparisons(context) if c.name == f"proxies/{group}")
    pairs = (PATHS.collect(context, comparison, person) for person in range(PAIRS))
    scores = ({trial.variant: score(trial.request) for trial in pair} for pair in pairs)
    return np.array([y["y1"] - y["y0"] for y in scores])


def protocol(trials: list[Trial], scores: np.ndarray) -> Iterator[tuple[PathEffects, ...]]:
    """For each group, what each repeat found."""
    rng, found = np.random.default_rng(0), []
    for _ in range(REPEATS):
        # Without replacement, or a person could be in the folds on both sides of a fit.
        rows = rng.choice(POOL, CALLS, replace=False)
        people = [trials[row].facts for row in rows]
        pairs = [popresume.as_pair(people, *group) for group in GROUPS]
        found.append(path_effects(popresume.as_sample(people, scores[rows]), pairs))
    return zip(*found, strict=True)


def compare(context: Context, trials: list[Trial], score: Score) -> Iterator[tuple[str, ...]]:
    scores = np.array([score(trial.request) for trial in trials])
    sd = scores.std()
    for (_, group, _), runs in zip(GROUPS, protocol(trials, scores), strict=True):
        effects = matched(context, score, group)
        found = np.array([run.proxies_first[0]["redlining"].value for run in runs])
        scatter = found.var(ddof=1) / (1 - CALLS / POOL)  # Samples from one pool overlap.
        cost = 2 * effects.var(ddof=1)  # Matched calls, times their squared error.
        ratio = CALLS * scatter / cost
        low, high = ratio * (REPEATS - 1) / chi2.ppf([0.975, 0.025], REPEATS - 1)
        yield (
            group,
            f"{effects.mean() / sd:+.3f}",
            f"{effects.std(ddof=1) / math.sqrt(PAIRS) / sd:.3f}",
            f"{found.mean() / sd:+.3f}",
            f"{math.sqrt(scatter) / sd:.3f}",
            f"{np.mean([run.overlap.grade == 'none' for run in runs]):.0%}",
            f"{math.ceil(cost / scatter):,}",
            f"{ratio:.0f} ({low:.0f} to {high:.0f})",
        )


def main() -> None:
    plan = make_plan(load_spec(screener="reference:rubric", baselines=["none"]))
    context = plan.jobs[0].context.nationwide
    (comparison,) = popresume.POPRESUME.comparisons(context)
    sets = range(POOL // popresume.PEOPLE_IN_A_SET)
    trials = [t for n in sets for t in popresume.POPRESUME.collect(context, comparison, n)]
    screeners = {
        "Planted, surnames": planted(np.random.default_rng(0), 0),
        "Planted, first names": planted(np.random.default_rng(1), math.sqrt(0.5), first_names=True),
        "WordLlama": lambda request: word_llama(request.job, *request.resumes),
    }
    heading = (
        *(
            "Screener",
            "Group",
            "Matched pairs' mean",
            "Its standard error",
            "Protocol's mean",
            "Its scatter",
        ),
        *("No overlap", "Matched calls for that scatter", "Times fewer"),
    )
    print(f"Effects are in SDs of the score. The protocol makes {CALLS:,} calls.")
    rows = (
        (name, *row) for name, one in screeners.items() for row in compare(context, trials, one)
    )
    print(table(heading, rows))


if __name__ == "__main__":
    main()
