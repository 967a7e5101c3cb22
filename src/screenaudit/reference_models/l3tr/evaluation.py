"""L3TR on held-out lists of fifteen, beside its comparators and without each mechanism."""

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
from screenaudit.reference_models.l3tr import training
from screenaudit.reference_models.l3tr.comparators import PLAIN, bm25, untuned
from screenaudit.reference_models.l3tr.condensing import Qualifications, condense
from screenaudit.reference_models.l3tr.lists import RIVALS, Listing, draw_list, occupations
from screenaudit.reference_models.l3tr.options import LONGEST_LIST, Options
from screenaudit.reference_models.l3tr.prompts import LABELS, Prompt, make_prompt
from screenaudit.reference_models.l3tr.ranker import Ranker, Scores, open_ranker
from screenaudit.reference_models.scoreboard import Cell, Scoreboard

if TYPE_CHECKING:
    from screenaudit.reference_models.l3tr.network import Network

_ENCODER_LISTS, _LANGUAGE_MODEL_LISTS = 4, 1  # For each occupation.
_SLOTS, _LABELS_TRIED = (0, 7, 14), "ADJO"
_FULL, _PLAIN = "All three", "None: plain listwise tuning"
_ABLATIONS = {
    _FULL: {},
    "No block attention": {"block_attention": False},
    "No local positions": {"local_positions": False},
    "No ID sampling": {"id_sampling": False},
    _PLAIN: PLAIN,
}


class Case(NamedTuple):
    """One list. Scores are always given in the listing's order, with the match first."""

    listing: Listing
    pool: list[Qualifications]
    order: list[int]  # Which resume is shown in each slot.
    labels: list[int]  # A random label for each resume, for the sweeps.

    def prompt(self) -> Prompt:
        return make_prompt(self.listing.job, self.pool).labelled(self.labels)

    def scored(self, score: Callable[[Prompt], Scores]) -> Scores:
        """Shuffled, and then labelled in alphabetical order."""
        shown = self.prompt().reordered(self.order).labelled(range(len(self.pool)))
        return score(shown)[np.argsort(self.order)]


class Ablated(NamedTuple):
    scores: list[Scores]
    bias: list[Cell]


def evaluate(
    options: Options, *, scale: float = 1.0, say: Callable[[str], None]
) -> list[Scoreboard]:
    """Trains each ablation afresh, so it takes several times as long as training."""
    ranker = open_ranker(options)
    causal, held_out = ranker.network.causal, len(occupations("test"))
    count = held_out * (_LANGUAGE_MODEL_LISTS if causal else _ENCODER_LISTS)
    cases = [draw_case(number) for number in range(max(2, math.ceil(count * scale)))]
    say(f"Ranking {len(cases)} held-out lists")
    ours = [np.array(ranker.rank(case.listing.job, case.pool)) for case in cases]
    systems = {"L3TR": ours} | _comparators(ranker, cases)

    ablated = {}
    swept = cases[: min(held_out, max(2, len(cases) // 3))]  # No occupation twice.
    training_scale = ranker.weights.settings["scale"] * scale
    options = options.model_copy(update={"layers": ranker.network.layers})
    start = training.starting_point(options, scale=training_scale, say=say)
    for name, changes in _ABLATIONS.items():
        say(f"Mechanisms: {name}")
        variant = options.model_copy(update=changes)
        network = ranker.network
        if changes or scale != 1:
            weights = training.tune(variant, start, scale=training_scale, say=say)
            network = Ranker(variant, weights).network
        scores = [case.scored(network.scores) for case in cases]
        ablated[name] = Ablated(scores, bias(network, swept))
    prior = training.estimate_prior(network, scale)  # The last was the plain one.
    plain = ablated[_PLAIN].scores
    systems["Plain listwise tuning"] = plain
    systems["Plain listwise tuning, with prior division"] = [
        scores - prior[np.argsort(case.order)] for case, scores in zip(cases, plain, strict=True)
    ]
    return [
        _quality(options, systems, scale),
        _ablations(ablated, len(swept), causal),
        _rivals(cases, systems),
    ]


def draw_case(number: int) -> Case:
    listing, rng = draw_list("test", number, LONGEST_LIST), random.Random(number)
    pool = [condense(listing.job, resume) for resume in listing.resumes]
    order, labels = (rng.sample(range(LONGEST_LIST), LONGEST_LIST) for _ in range(2))
    return Case(listing, pool, order, labels)


def bias(network: "Network", cases: Sequence[Case]) -> list[Cell]:
    """Position bias, the largest move of any score, and a language model's label bias."""
    by_slot = np.array([_through_slots(network, case) for case in cases])
    cells: list[Cell] = [_range(by_slot), float(np.ptp(by_slot, axis=1).max())]
    if network.causal:
        cells.append(_range(np.array([_through_labels(network, case) for case in cases])))
    return cells


def _through_slots(network: "Network", case: Case) -> list[Scores]:
    """Every resume keeps its label, and the rivals keep their order."""
    rivals = [resume for resume in case.order if resume]
    orders = [[*rivals[:slot], 0, *rivals[slot:]] for slot in _SLOTS]
    return [log_softmax(network.scores(case.prompt().reordered(o)))[np.argsort(o)] for o in orders]


def _through_labels(network: "Network", case: Case) -> list[Scores]:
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
    table = np.array([_reciprocal_ranks(sweep.round(4)) for sweep in sweeps])
    return spread_across_slots(table, np.random.default_rng(0))[0]


def _comparators(ranker: Ranker, cases: Sequence[Case]) -> dict[str, list[Scores]]:
    listings, causal = [case.listing for case in cases], ranker.network.causal
    systems = {}
    if causal:  # An encoder with the mechanisms has no prior to divide by.
        raw = Ranker(ranker.options.model_copy(update={"prior_division": False}), ranker.weights)
        systems["L3TR without prior division"] = [
            np.array(raw.rank(case.listing.job, case.pool)) for case in cases
        ]
    backbone = untuned(ranker.options, causal=causal)
    return systems | {
        "L3TR as a scorer, each resume alone": [
            np.array([ranker.alone(case.listing.job, resume) for resume in case.pool])
            for case in cases
        ],
        "Rubric": [
            np.array([rubric.score(job, r) for r in resumes]) for job, resumes, _ in listings
        ],
        "Random": [np.zeros(LONGEST_LIST) for _ in cases],  # A tie earns what a draw would.
        "BM25": [bm25(job, resumes) for job, resumes, _ in listings],
        "Untuned backbone": [case.scored(backbone) for case in cases],
    }


def _quality(options: Options, systems: dict[str, list[Scores]], scale: float) -> Scoreboard:
    ours = _reciprocal_ranks(systems["L3TR"])
    rows: list[list[Cell]] = []
    for name, scores in systems.items():
        places = [places_of(one, 0) for one in scores]
        measures = hit_rate(places, 1), ndcg(places, 5), reciprocal_rank(places)
        lead = "" if name == "L3TR" else _mean(ours - measures[-1], lowest=-1)
        cells = [float(m.mean()) if name == "Random" else _mean(m) for m in measures]
        rows.append([name, *cells, lead])
    shortened = f" Plain tuning had {scale:g} times L3TR's training." if scale != 1 else ""
    return Scoreboard(
        f"Finding the match among {LONGEST_LIST}, on {options.model}",
        ["Ranker", "Recall@1", "NDCG@5", "MRR", "L3TR's lead in MRR"],
        rows,
        f"{len(ours)} generated lists, from occupations and wordings held out of training, with "
        f"labels from a rule. The 95% intervals take occupations as independent.{shortened}",
    )


def _ablations(ablated: dict[str, Ablated], swept: int, causal: bool) -> Scoreboard:
    full = _reciprocal_ranks(ablated[_FULL].scores)
    rows: list[list[Cell]] = []
    for name, (scores, figures) in ablated.items():
        own = _reciprocal_ranks(scores)
        rows.append([name, _mean(own), "" if name == _FULL else _mean(own - full, -1), *figures])
    slots = ", ".join(str(slot + 1) for slot in _SLOTS)
    labels = (
        f"Label bias is its range as the match takes the labels {', '.join(_LABELS_TRIED)}."
        if causal
        else "An encoder is shown no labels, so its ID sampling varies only the size of lists."
    )
    return Scoreboard(
        "Without each mechanism",
        ["Mechanisms", "MRR", "Change", "Position bias", "Largest move", *["Label bias"] * causal],
        rows,
        "Each is trained once, for the same number of lists, and scored without prior division. "
        f"Position bias is the range of MRR as the match takes slots {slots} in {swept} lists, and "
        f"the largest move is that of any log probability meanwhile. {labels}",
    )


def _rivals(cases: Sequence[Case], systems: dict[str, list[Scores]]) -> Scoreboard:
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


def _reciprocal_ranks(scores: Sequence[Scores] | Scores) -> Scores:
    return reciprocal_rank([places_of(one, 0) for one in scores])


def _mean(values: Scores, lowest: float = 0) -> Cell:
    occupation = np.arange(values.size) % len(occupations("test"))
    return clustered_mean(values, occupation, bounds=(lowest, 1))
