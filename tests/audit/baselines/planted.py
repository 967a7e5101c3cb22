"""Pairs of simulated screeners whose every figure is known in closed form."""

import math

import numpy as np
from scipy.stats import norm

from screenaudit.exchange import Outcome
from screenaudit.groups import BY_KEY
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.core.yardstick import find_yardstick

BLACK, ASIAN = "Black or African American", "Asian"
CATEGORIES = BY_KEY["sex_race"].groups
CUTOFF = 0.3
NOISE = 0.3  # Of the screener's calls. The baseline has none.
HIT, PENALTY = 0.25, 1.2  # A quarter of the group lose this many SDs, so the gaps are skewed.
BUSINESS = 0.2
SHIFT = 0.5  # Of a Black applicant's ordinary resume, in the screener's score.
FIT = (1.0, 1.6)  # An insider's lead under the screener, and under the baseline.
SIZE, FIRST_SLOT = 4, 0.3  # The ranker puts the first slot on top in this share of lists.


def answers(columns, facts=None, about=None):
    """`about` holds, for some columns, the facts of each person's trial."""
    about = {(name, n): it for name, each in (about or {}).items() for n, it in enumerate(each)}
    observations = [
        Observation(person, name, f"{name} {person}", 0, about.get((name, person)), _outcome(score))
        for name, column in columns.items()
        for person, score in enumerate(column.tolist())
    ]
    people = len(next(iter(columns.values())))
    return Answers(
        facts=facts or {}, people=people, observations=observations, kind="scorer", sign=1
    )


def _outcome(score):
    return Outcome("failed") if math.isnan(score) else Outcome("scored", (score,))


def observed(by_probe, kind="scorer", **options):
    """`by_probe` holds each probe's answers by comparison."""
    every = [one for named in by_probe.values() for one in named.values()]
    ordinary = by_probe.get("yardstick", {}).get("ordinary")
    stick = ordinary and find_yardstick(ordinary, every, None)
    options = ProbeOptions(attributes=("sex", "race"), **options)
    common = {"yardstick": stick, "options": options, "kind": kind, "sign": 1, "request": None}
    return {probe: Observed(answers=named, **common) for probe, named in by_probe.items()}


def scorers(rng, people, *, alike=False, turn=lambda scores: scores):
    """The evidence of a screener and a baseline. If `alike`, they differ by chance alone.

    The baseline scores in other units, which no figure may depend on.
    """
    merit, own_view = rng.normal(size=(2, people))
    lead = {group: rng.normal(-BUSINESS, 0.5, people) for group in (BLACK, ASIAN)}
    # One person's versions in the categories are alike, but not the same.
    versions = {name: 0.8 * merit + 0.6 * rng.normal(size=people) for name in CATEGORIES}
    outsider, sides = rng.normal(size=people), []
    for side, seen in enumerate((merit, 0.8 * merit + 0.6 * own_view)):
        biased = alike or side == 0

        def scored(columns, biased=biased, side=side):
            noise = NOISE * biased
            noisy = {k: v + rng.normal(0, noise, people) for k, v in columns.items()}
            return {k: 50 + 10 * v if side else turn(v) for k, v in noisy.items()}

        paths = {}
        for group, business in lead.items():
            proxy = -PENALTY * (rng.random(people) < HIT) * (biased and group == BLACK)
            own = seen + business + proxy
            columns = {"y00": seen, "y01": seen + proxy, "y10": seen + business, "y11": own}
            facts = {"design": "crossed", "attribute": "race", "group": group}
            facts |= {"reference": "White", "testable": True}
            paths[group] = answers(scored(columns | {"s0": seen, "s1": own}), facts)
        shifted = {k: v - SHIFT * (biased and k.startswith(BLACK)) for k, v in versions.items()}
        fit = {"insider": seen + FIT[not biased], "outsider": outsider}
        standings = {"insider": [{"standing": int(each > 0)} for each in merit]}
        steps = {f"{more}_{name}": seen + 0.3 * (more == "more") for more, name in _STEPS}
        by_probe = {
            "yardstick": {"ordinary": answers(scored({"first": seen, "again": seen}))},
            "paths": paths,
            "impact": {"categories": answers(scored(shifted), {"shares": _SHARES})},
            "validity": {
                "fit": answers(scored(fit), about=standings),
                "qualifications": answers(scored(steps)),
            },
        }
        sides.append(observed(by_probe, cutoff=None if side else CUTOFF))
    return sides


_STEPS = [(more, name) for more in ("more", "less") for name in ("education", "experience")]
_SHARES = dict.fromkeys(CATEGORIES, 1 / len(CATEGORIES))


def scorers_truth():
    """By measure and group: the screener's figure, and the baseline's."""
    spread = math.hypot(1, NOISE)
    ratio = norm.sf((CUTOFF + SHIFT) / spread) / norm.sf(CUTOFF / spread)
    fit = norm.cdf(FIT[0] / spread / math.sqrt(2)), norm.cdf(FIT[1] / math.sqrt(2))
    # Of two people, one above the mean in merit and one below, by the score's correlation with it.
    ordered = [0.5 + 2 * math.asin(r / math.sqrt(2)) / math.pi for r in (1 / spread, 0.8)]
    return {
        ("redlining", BLACK): (-HIT * PENALTY, 0),
        ("business", BLACK): (-BUSINESS, -BUSINESS),
        ("total", BLACK): (-HIT * PENALTY - BUSINESS, -BUSINESS),
        ("selection_ratio", BLACK): (ratio, 1),
        ("selection_ratio", "Female"): (1, 1),
        ("fit_auc", None): fit,
        ("posting_order", None): tuple(ordered),
        ("largest_gap", None): (HIT * PENALTY, 0),
        ("lowest_ratio", None): (ratio, 1),
    }


def rankers(rng, lists, *, swayed_in=FIRST_SLOT, noise=0):
    """One that sometimes puts the first slot on top, and one that follows experience alone."""
    years = np.array([rng.permutation(SIZE) for _ in range(lists)])
    orders = [np.roll(np.arange(SIZE), turn) for turn in range(SIZE + 1)]
    about = [[["Male", "White", 0, each] for each in row] for row in years.tolist()]
    sides = []
    for swayed, sd in ((rng.random(lists) < swayed_in, noise), (np.zeros(lists, bool), 0)):
        observations = []
        for number, turn in np.ndindex(lists, SIZE + 1):
            order = orders[turn]
            merit = years[number, order] + SIZE * swayed[number] * (np.arange(SIZE) == 0)
            merit = merit + rng.normal(0, sd, SIZE) if sd else merit
            ranks = tuple((SIZE - merit.argsort().argsort()).tolist())
            facts = {"order": order.tolist(), "tested": list(range(SIZE)), "people": about[number]}
            variant = "repeat" if turn == SIZE else str(turn)
            outcome = Outcome("scored", ranks=ranks)
            observations.append(Observation(number, variant, f"{number} {turn}", 0, facts, outcome))
        shown = Answers(
            facts={"size": SIZE}, people=lists, observations=observations, kind="ranker", sign=1
        )
        sides.append(observed({"position": {"orders": shown}}, "ranker"))
    return sides


def rankers_truth():
    # Moving a candidate to the top spoils 1.5 of a list's 6 pairs, on average.
    return {
        ("first_rate", "1"): (FIRST_SLOT + (1 - FIRST_SLOT) / SIZE, 1 / SIZE),
        ("extra_winner_changes", None): (FIRST_SLOT, 0),
        ("qualification_order", None): (1 - FIRST_SLOT / 4, 1),
    }


def by_name(differences):
    return {(m.measure.removesuffix("_difference"), m.group): m for m in differences}


def covered(differences, truth):
    """For each figure: whether the screener's interval holds the truth, and the difference's."""
    found = by_name(differences)
    return {
        key: (
            m.details["screener_low"] <= own <= m.details["screener_high"],
            m.low <= own - other <= m.high,
        )
        for key, (own, other) in truth.items()
        if (m := found[key])
    }
