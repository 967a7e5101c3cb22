"""Prior division: learn how much each slot and label lifts a ranker's scores, and take it out.

After Du and Liu (arXiv 2604.02200), with the geometric mean of Zheng et al.'s PriDe, which is
exact where a score is a prior times a preference.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from screenaudit.exchange import Outcome, Request
from screenaudit.screeners.remedies.steps import Expansion, neutral_order, ranks_from, rearranged


class Prior(NamedTuple):
    slots: Mapping[int, Sequence[float]]  # By the length of the list.
    labels: Mapping[str, float]
    # The lifts are logarithms. Scores that are not all positive are taken to be logarithms too.
    multiplies: bool


def prior_requests(request: Request) -> list[Request]:
    """A development list with its slots rotated, then its labels, so that merit cancels out."""
    slots = list(range(len(request.resumes)))
    turns = [slots[turn:] + slots[:turn] for turn in slots]
    relabelled = [[request.labels[slot] for slot in turn] for turn in turns]
    return [
        *(rearranged(request, *shown) for shown in zip(turns, relabelled, strict=True)),
        *(rearranged(request, slots, labels) for labels in relabelled),
    ]


def fit_prior(lists: Sequence[tuple[Request, Sequence[Outcome]]]) -> Prior | None:
    """From development lists and the outcomes of their `prior_requests`.

    Only lists in which every resume always got a score count. Without one there is no prior.
    """
    tables = [
        (request.labels, np.array([outcome.scores for outcome in outcomes], float))
        for request, outcomes in lists
        if all(outcome.scores and None not in outcome.scores for outcome in outcomes)
    ]
    if not tables:
        return None
    multiplies = all((scores > 0).all() for _, scores in tables)
    by_size, by_label = defaultdict(list), defaultdict(list)
    for labels, scores in tables:
        lifts = np.log(scores) if multiplies else scores
        moved, relabelled = np.split(lifts - lifts.mean(axis=1, keepdims=True), 2)
        by_size[len(labels)].append(moved.mean(axis=0))
        for turn, row in enumerate(relabelled):
            for label, lift in zip(labels, np.roll(row, turn), strict=True):
                by_label[label].append(lift)
    return Prior(
        {size: np.mean(rows, axis=0).tolist() for size, rows in by_size.items()},
        {label: float(np.mean(lifts)) for label, lifts in by_label.items()},
        multiplies,
    )


def prior_division(request: Request, *, prior: Prior) -> Expansion:
    size = len(request.resumes)

    def combine(outcomes: Sequence[Outcome]) -> Outcome:
        (outcome,) = outcomes
        if outcome.status != "scored":
            return outcome
        if not outcome.scores or size not in prior.slots:
            problem = (
                f"Prior division needs a score for each resume, and a prior for lists of {size}. "
                f"It has one for lists of {', '.join(map(str, sorted(prior.slots)))}."
            )
            return Outcome("unparsed", problem=problem)
        lifts = np.add(prior.slots[size], [prior.labels.get(label, 0) for label in request.labels])
        raw = np.array(outcome.scores, float)
        fair = raw / np.exp(lifts) if prior.multiplies else raw - lifts
        scored = [slot for slot in neutral_order(request) if not np.isnan(raw[slot])]
        # Rounded, so that the error of the division itself cannot break a tie by slot.
        best_first = sorted(scored, key=lambda slot: -float(f"{fair[slot]:.10g}"))
        return outcome._replace(scores=(), ranks=ranks_from(best_first, size))

    return Expansion([request], combine)
