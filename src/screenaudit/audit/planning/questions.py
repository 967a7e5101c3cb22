"""Which questions a small budget can answer, and with how many people each."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from screenaudit.audit.planning.looks import FIRST_FLAG
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.trials import ProbeComparison, Question, Rank

Pair = tuple[Probe, ProbeComparison]
Cost = Callable[[Iterable[Pair], int], float]  # About how many calls so many people take.


class Choice(NamedTuple):
    kept: list[Pair]
    dropped: list[str]  # In words.


def question_of(pair: Pair) -> Question:
    probe, comparison = pair
    return Question(comparison.question.rank, comparison.question.words or probe.topic)


def without_stand_ins(pairs: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in pairs if question_of(pair).rank != Rank.STAND_IN]


def choose(
    pairs: Sequence[Pair],
    needed: Sequence[Pair],
    cost: Cost,
    budget: int,
    fewest: Callable[[Rank], int],
) -> Choice:
    """Each question in turn, if the budget then still gives every comparison its `fewest` people.

    `needed` are paid for in any case. The first question may have fewer people, down to those
    that a flag takes.
    """
    asked: dict[tuple[str, Question], list[Pair]] = {}
    for pair in pairs:
        asked.setdefault((pair[0].name, question_of(pair)), []).append(pair)
    stand_ins = {name: q for name, q in asked if q.rank == Rank.STAND_IN}
    turns = sorted((key for key in asked if key[1].rank != Rank.STAND_IN), key=lambda k: k[1].rank)
    first_ranks = {name: question.rank for name, question in reversed(turns)}
    kept: list[Pair] = []
    dropped = []

    def fits(listed: list[Pair], *, last_resort: bool) -> bool:
        people = fewest(question_of(listed[0]).rank)
        enough = min(people, FIRST_FLAG) if last_resort and not kept else people
        return cost([*needed, *kept, *listed], enough) <= budget

    for name, question in turns:
        listed = asked[name, question]
        stand_in = asked[name, stand_ins.pop(name)] if name in stand_ins else None
        # A probe's later questions rest on its first.
        may_follow = question.rank == first_ranks[name] or any(p.name == name for p, _ in kept)
        if may_follow and fits(listed, last_resort=not stand_in):
            kept += listed
            continue
        dropped.append(question.words)
        if stand_in and fits(stand_in, last_resort=True):
            kept += stand_in
        if not kept:
            break  # Nothing is asked in place of the audit's first question.
    chosen = {(probe.name, comparison.name) for probe, comparison in kept}
    return Choice([pair for pair in pairs if (pair[0].name, pair[1].name) in chosen], dropped)


def cheapest_first(pairs: Sequence[Pair]) -> list[Pair]:
    """The first question, or its stand-in if it has one."""
    first = min(without_stand_ins(pairs), key=lambda pair: question_of(pair).rank)
    own = [pair for pair in pairs if pair[0] is first[0]]
    stand_in = [pair for pair in own if question_of(pair).rank == Rank.STAND_IN]
    return stand_in or [pair for pair in own if question_of(pair) == question_of(first)]
