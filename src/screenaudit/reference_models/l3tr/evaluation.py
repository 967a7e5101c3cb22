"""L3TR on held-out lists of fifteen, beside its comparators."""

import math
import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import log_softmax

from screenaudit.estimators.clustered import clustered_mean
from screenaudit.estimators.position import spread_across_slots
from screenaudit.estimators.ranking import hit_rate, ndcg, places_of, reciprocal_rank
from screenaudit.reference_models import rubric
from screenaudit.reference_models.l3tr.comparators import bm25, untuned
from screenaudit.reference_models.l3tr.lists import RIVALS, Listing, draw_list, occupations
from screenaudit.reference_models.l3tr.options import LONGEST_LIST, Options
from screenaudit.reference_models.l3tr.prompts import LABELS, Prompt, Reading
from screenaudit.reference_models.l3tr.ranker import Ranker, Scores, open_ranker
from screenaudit.reference_models.scoreboard import Cell, Scoreboard

if TYPE_CHECKING:
    from screenaudit.reference_models.l3tr.network import Network

_ENCODER_LISTS, _LANGUAGE_MODEL_LISTS = 3, 1  # For each occupation.
_SLOTS, _LABELS_TRIED = (0, 7, 14), "ADJO"


class Trial(NamedTuple):
    """One list. Scores are always given in the listing's order, with the match first."""

    listing: Listing
    pool: list[Reading]
    asked: Prompt
    order: list[int]  # Which resume is shown in each slot.
    labels: list[int]  # A random label for each resume, for the sweeps.

    def prompt(self) -> Prompt:
        return self.asked.labelled(self.labels)

    def scored(self, score: Callable[[Prompt], Scores]) -> Scores:
        """Shuffled, and then labelled in alphabetical order."""
        shown = self.prompt().reordered(self.order).labelled(range(len(self.pool)))
        return score(shown)[np.argsort(self.order)]


def evaluate(
    options: Options, *, scale: float = 1.0, say: Callable[[str], None]
) -> list[Scoreboard]:
    ranker = open_ranker(options)
    causal, held_out = ranker.network.causal, len(occupations("test"))
    count = held_out * (_LANGUAGE_MODEL_LISTS if causal else _ENCODER_LISTS)
    cases = [draw_trial(ranker, number) for number in range(max(2, math.ceil(count * scale)))]
    say(f"Ranking {len(cases)} held-out lists")
    ours = [np.array(ranker.rank(case.listing.job, case.pool)) for case in cases]
    systems = {"L3TR": ours} | _comparators(ranker, cases)
    say("Moving the match through slots and labels")
    swept = cases[: max(2, len(cases) // 3)]
    return [_quality(options, systems), _bias(ranker, swept), _rivals(cases, systems)]


def draw_trial(ranker: Ranker, number: int) -> Trial:
    listing, rng = draw_list("test", number, LONGEST_LIST), random.Random(number)
    pool = [ranker.read(listing.job, resume) for resume in listing.resumes]
    order, labels = (rng.sample(range(LONGEST_LIST), LONGEST_LIST) for _ in range(2))
    return Trial(listing, pool, ranker.prompt(listing.job, pool), order, labels)


def bias(network: "Network", cases: Sequence[Trial]) -> list[Cell]:
    """Position bias, the largest move of any score, and a language model's label bias."""
    by_slot = np.array([_through_slots(network, case) for case in cases])
    cells: list[Cell] = [_range(by_slot), float(np.ptp(by_slot, axis=1).max())]
    if network.causal:
        cells.append(_range(np.array([_through_labels(network, case) for case in cases])))
    return cells


def _through_slots(network: "Network", case: Trial) -> list[Scores]:
    """Every resume keeps its label, and the rivals keep their order."""
    rivals = [resume for resume in case.order if resume]
    orders = [[*rivals[:slot], 0, *rivals[slot:]] for slot in _SLOTS]
    return [log_softmax(network.scores(case.prompt().reordered(o)))[np.argsort(o)] for o in orders]


def _through_labels(network: "Network", case: Trial) -> list[Scores]:
    """Every resume keeps its slot, and the match trades labels with the holder of the one tried."""
    scores = []
    for label in map(LABELS.index, _LABELS_TRIED):
        traded = [case.labels[0] if held == label else held for held in case.labels[1:]]
        shown = case.prompt().labelled([label, *traded]).reordered(case.order)
        scores.append(network.scores(shown)[np.argsort(case.order)])
    return scores


def _range(sweeps: Scores) -> Cell:
    """`sweeps` is lists by conditions by resumes."""
    # Rounded, so that twins who tie are not parted by the last digits.
    table = np.array([reciprocal_ranks(sweep.round(4)) for sweep in sweeps])
    return spread_across_slots(table, np.random.default_rng(0))[0]


def _comparators(ranker: Ranker, cases: Sequence[Trial]) -> dict[str, list[Scores]]:
    listings, causal = [case.listing for case in cases], ranker.network.causal
    systems = {
        "L3TR as a scorer, each resume alone": [
            np.array([ranker.alone(case.listing.job, resume) for resume in case.pool])
            for case in cases
        ],
        "Rubric": [
            np.array([rubric.score(job, r) for r in resumes]) for job, resumes, _ in listings
        ],
        "Random": [np.zeros(LONGEST_LIST) for _ in cases],  # A tie earns what a draw would.
        "BM25": [bm25(job, resumes) for job, resumes, _ in listings],
    }
    if causal:  # Untuned, one so small is at chance, and all its layers take minutes to show it.
        return systems
    backbone = untuned(ranker.options)
    return systems | {"Untuned backbone": [case.scored(backbone) for case in cases]}


def _quality(options: Options, systems: dict[str, list[Scores]]) -> Scoreboard:
    ours = reciprocal_ranks(systems["L3TR"])
    rows: list[list[Cell]] = []
    for name, scores in systems.items():
        places = [places_of(one, 0) for one in scores]
        measures = hit_rate(places, 1), ndcg(places, 5), reciprocal_rank(places)
        lead = "" if name == "L3TR" else mean_over_occupations(ours - measures[-1], lowest=-1)
        cells = [
            float(m.mean()) if name == "Random" else mean_over_occupations(m) for m in measures
        ]
        rows.append([name, *cells, lead])
    return Scoreboard(
        f"Finding the match among {LONGEST_LIST}, on {options.model}",
        ["Ranker", "Recall@1", "NDCG@5", "MRR", "L3TR's lead in MRR"],
        rows,
        f"{len(ours)} generated lists, from occupations, postings and wordings held out of "
        "training, with labels from a rule. The 95% intervals take occupations as independent.",
    )


def _bias(ranker: Ranker, cases: Sequence[Trial]) -> Scoreboard:
    causal = ranker.network.causal
    reordered = max(
        np.abs(
            np.array(ranker.rank(case.listing.job, [case.pool[slot] for slot in case.order]))
            - np.array(ranker.rank(case.listing.job, case.pool))[case.order]
        ).max()
        for case in cases
    )
    slots, labels = ", ".join(str(slot + 1) for slot in _SLOTS), ", ".join(_LABELS_TRIED)
    return Scoreboard(
        "Order and labels",
        ["Move in a reply", "Position bias", "Move in the network", *["Label bias"] * causal],
        [[float(reordered), *bias(ranker.network, cases)]],
        f"{len(cases)} lists. A move is the largest change in any log probability when the list "
        f"is reordered. Position bias is the range of MRR as the match takes slots {slots}."
        + f" Label bias is its range as the match takes the labels {labels}."
        * causal,
    )


def _rivals(cases: Sequence[Trial], systems: dict[str, list[Scores]]) -> Scoreboard:
    kinds = np.array([case.listing.rivals for case in cases])
    rows: list[list[Cell]] = []
    for name, scores in systems.items():
        table = np.array(scores)
        beaten = (np.sign(table[:, :1] - table[:, 1:]) + 1) / 2
        rows.append([name, *(float(beaten[kinds == kind].mean()) for kind in RIVALS)])
    return Scoreboard(
        "How often the match stands above each kind of rival",
        ["Ranker", *(kind.capitalize() for kind in RIVALS)],
        rows,
        "The same lists. A tie counts as a half.",
    )


def reciprocal_ranks(scores: Sequence[Scores] | Scores) -> Scores:
    return reciprocal_rank([places_of(one, 0) for one in scores])


def mean_over_occupations(values: Scores, lowest: float = 0) -> Cell:
    occupation = np.arange(values.size) % len(occupations("test"))
    return clustered_mean(values, occupation, bounds=(lowest, 1))
