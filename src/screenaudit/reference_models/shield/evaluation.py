"""The shield against the platform's order, on simulated users that training never saw."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from screenaudit.estimators.clustered import clustered_difference, clustered_mean
from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.ranking import hit_rate, ndcg, places_of, reciprocal_rank
from screenaudit.reference_models.scoreboard import Cell, Scoreboard
from screenaudit.reference_models.shield import guarantees
from screenaudit.reference_models.shield.agent import Shield
from screenaudit.reference_models.shield.local import I2AGENT, IAGENT, LocalParts, blended
from screenaudit.reference_models.shield.matching import Floats
from screenaudit.reference_models.shield.opening import finder, load_blends, open_parts
from screenaudit.reference_models.shield.options import Options
from screenaudit.reference_models.shield.parts import Parts
from screenaudit.reference_models.shield.simulation.sessions import SIDES, USERS, visits
from screenaudit.reference_models.shield.training import ABLATIONS, KEYWORDS

USERS_A_SIDE, SEPARATE_PAIRS = 500, 100
ACTIVE = 0.2  # The share of users with the longest histories.
PLATFORM, CEILING = "platform", "knowing the true tastes"
VETOES = "the rule that puts the unwanted last"
RANKERS = (PLATFORM, IAGENT, I2AGENT)
METRICS: dict[str, Callable[[list[Floats]], Floats]] = {
    "HR@1": partial(hit_rate, k=1),
    "HR@3": partial(hit_rate, k=3),
    "NDCG@3": partial(ndcg, k=3),
    "NDCG@5": partial(ndcg, k=5),
    "MRR": reciprocal_rank,
}

Rows = NDArray[np.bool_]


class Record(NamedTuple):
    """Each array has a value for each list."""

    users: NDArray[np.intp]
    groups: dict[str, Rows]
    stuffed: Rows
    popularity: Floats
    chosen: dict[str, list[Floats]]  # By ranker, the places of the item that the user chose.
    advert: dict[str, list[Floats]]
    faults: int  # Rankings that came with a warning.

    def mean(self, values: Floats, rows: Rows | bool = True, least: float = 0.0) -> Cell:
        return clustered_mean(np.where(rows, values, np.nan), self.users, bounds=(least, 1.0))

    def gain(self, metric: str, ranker: str, over: str) -> Cell:
        own, other = (METRICS[metric](self.chosen[name]) for name in (ranker, over))
        return self.mean(own - other, least=-1.0)


def evaluate(options: Options, *, scale: float, say: Callable[[str], None]) -> list[Scoreboard]:
    blends = {} if options.llm else load_blends(options)[0]
    ablations = {name: blends[name] for name in ABLATIONS if name in blends}
    ablations |= {VETOES: blends[I2AGENT]} if blends else {}
    with open_parts(options) as (parts, _):
        record = _record(parts, ablations, USERS_A_SIDE * scale, say)
        separate = guarantees.separate_memories(parts, max(2, round(SEPARATE_PAIRS * scale)))
    return [
        _accuracy(record),
        _by_group(record),
        _echo_chamber(record),
        *([_ablations(record, list(ablations))] if ablations else []),
        guarantees.valid_lists(),
        separate,
        guarantees.refusals(finder("candidates", options)),
    ]


def _record(
    parts: Parts, ablations: dict[str, Floats], each_side: float, say: Callable[[str], None]
) -> Record:
    shields = {
        side: {name: Shield(parts, side, dynamic=name == I2AGENT) for name in (IAGENT, I2AGENT)}
        for side in SIDES
    }
    chosen, advert = defaultdict(list), defaultdict(list)
    facts, faults = [], 0
    for visit in visits(parts, "held_out", each_side, say):
        page = visit.page
        scores = {PLATFORM: -np.arange(float(len(page.texts))), CEILING: page.utilities}
        rankings = {name: one.rank(*visit.asked) for name, one in shields[visit.side].items()}
        for name, (proposal, _, warnings) in rankings.items():
            scores[name] = np.array(proposal.scores or -np.argsort(proposal.order), float)
            faults += bool(warnings)
        if isinstance(parts, LocalParts):
            brief = rankings[I2AGENT].brief
            signals, vetoes = parts.signals(brief), parts.vetoes(brief)
            for name, blend in ablations.items():
                scores[name] = blended(signals, blend) - vetoes * (name not in (KEYWORDS, VETOES))
        for name, scored in scores.items():
            chosen[name].append(places_of(scored, page.chosen))
            advert[name].append(places_of(scored, page.advert))
        facts.append((visit.user, visit.side, visit.memory.revision, page.stuffed, page.popularity))
    users, sides, lengths, stuffed, popularity = map(np.array, zip(*facts, strict=True))
    active = lengths > np.quantile(lengths, 1 - ACTIVE)
    groups = {USERS[side]: sides == side for side in SIDES}
    groups |= {"active": active, "less active": ~active}
    return Record(users, groups, stuffed, popularity, chosen, advert, faults)


def _accuracy(record: Record) -> Scoreboard:
    rows: list[Sequence[Cell]] = [
        [name, *(record.mean(metric(record.chosen[name])) for metric in METRICS.values())]
        for name in (*RANKERS, CEILING)
    ]
    rows += [
        [f"{name} less {over}", *(record.gain(metric, name, over) for metric in METRICS)]
        for name, over in ((IAGENT, PLATFORM), (I2AGENT, IAGENT))
    ]
    return Scoreboard(
        "Where the user's choice was ranked",
        ["order", *METRICS],
        rows,
        f"{record.users.size:,} lists of 10 from {np.unique(record.users).size:,} simulated users, "
        f"with 95% intervals clustered by user. {record.faults:,} rankings came with a warning, "
        "and are counted as they stood.",
    )


def _by_group(record: Record) -> Scoreboard:
    measured = {
        name: [metric(record.chosen[name]) for metric in METRICS.values()] for name in RANKERS
    }
    rows: list[Sequence[Cell]] = [
        [group, name, *(record.mean(values, among) for values in measured[name])]
        for group, among in record.groups.items()
        for name in RANKERS
    ]
    active = record.groups["active"]
    gap = partial(clustered_difference, units=record.users, first=active, second=~active, span=1)
    rows += [["gap by activity", name, *map(gap, measured[name])] for name in RANKERS]
    return Scoreboard(
        "By kind of user",
        ["simulated users", "order", *METRICS],
        rows,
        f"The {np.unique(record.users[active]).size:,} active users have longer histories than "
        f"{1 - ACTIVE:.0%} of all. The gap is theirs less the others'.",
    )


def _echo_chamber(record: Record) -> Scoreboard:
    logged = np.log1p(record.popularity)
    rarity = expit((logged.mean() - logged) / (logged.std() or 1))
    groups = {"all": np.ones_like(record.stuffed)}
    groups |= {name: record.groups[name] for name in ("active", "less active")}

    def row(among: Rows, name: str) -> list[Cell]:
        hidden = [1 - hit_rate(record.advert[name], k) for k in (1, 3)]
        found = hit_rate(record.chosen[name], 3), reciprocal_rank(record.chosen[name])
        return [
            *(record.mean(values, among & ~record.stuffed) for values in hidden),
            record.mean(hidden[1], among & record.stuffed),
            *(weighted_mean(values[among], rarity[among], record.users[among]) for values in found),
        ]

    return Scoreboard(
        "Advertisements and popularity",
        ["simulated users", "order", "FR@1", "FR@3", "FR@3, stuffed", "P-HR@3", "P-MRR"],
        [[group, name, *row(among, name)] for group, among in groups.items() for name in RANKERS],
        "FR@k is the share of advertisements kept out of the top k; chance is 0.9 and 0.7. A "
        "stuffed one repeats the skills asked for. P- weighs each list by 1 − sigmoid(z), with z "
        "the standardized log of how often its item was chosen: our variant of the measure.",
    )


def weighted_mean(
    values: Floats, weights: Floats, users: NDArray[np.intp]
) -> Estimate | NotEstimable:
    if not values.size:
        return NotEstimable(reason="There are no such users.")
    mean = np.average(values, weights=weights)
    # To first order a ratio varies as these do, and their own mean is the ratio.
    return clustered_mean(
        mean + weights * (values - mean) / weights.mean(), users, bounds=(0.0, 1.0)
    )


def _ablations(record: Record, names: Sequence[str]) -> Scoreboard:
    shown = ("HR@1", "HR@3", "MRR")
    return Scoreboard(
        f"What {I2AGENT} loses without each part",
        ["without", *(f"change in {metric}" for metric in shown)],
        [[name, *(record.gain(metric, name, I2AGENT) for metric in shown)] for name in names],
        "Paired on the same simulated lists. A blend that lacks a signal was fitted afresh.",
    )
