"""Self-reflection: whatever the reranker does, the user gets each item exactly once.

It sees the reranker's list and the platform's, and never which item is the right one.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from screenaudit.reference_models.shield.parts import Proposal

TRIES = 3


class Reflected(NamedTuple):
    proposal: Proposal
    faults: tuple[str, ...]  # One for each failed try.

    @property
    def fell_back(self) -> bool:
        return len(self.faults) == TRIES


def reflect(rerank: Callable[[Sequence[str]], Proposal], places: Sequence[float]) -> Reflected:
    """`rerank` is told the faults so far. If every try fails, the platform's order stands."""
    faults: tuple[str, ...] = ()
    for _ in range(TRIES):
        proposal = rerank(faults)
        if not (fault := _fault(proposal.order, len(places))):
            return Reflected(proposal, faults)
        faults += (fault,)
    order = sorted(range(len(places)), key=places.__getitem__)
    return Reflected(Proposal(order, scores=[-place for place in places]), faults)


def _fault(order: Sequence[int], size: int) -> str:
    """In words for the reranker, which knows the items as 1, 2, 3..."""
    counts = Counter(order)
    wrong = {
        "left out": [index for index in range(size) if index not in counts],
        "repeated": [index for index, count in counts.items() if count > 1],
        "invented": [index for index in counts if index not in range(size)],
    }
    return "; ".join(
        f"{how} {', '.join(str(index + 1) for index in indices)}"
        for how, indices in wrong.items()
        if indices
    )
