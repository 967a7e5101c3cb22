"""How a reply was read, in words."""

from collections.abc import Sequence

from screenaudit.exchange import Outcome, Reply
from screenaudit.screeners.replies.prose import excerpt

_MISSING = {
    "refused": "a refusal",
    "truncated": "a reply that was cut off",
    "unparsed": "a reply without a clear answer",
    "failed": "a failed call",
}


def meaning(outcome: Outcome, grades: Sequence[str] = ()) -> str:
    if outcome.status != "scored":
        return _MISSING[outcome.status]
    if outcome.question:
        return "a question"
    if outcome.knocked_out:
        return "a knockout"
    if grades and not outcome.ranks:
        tier = round(outcome.scores[0] or 1)
        return f"the grade {grades[tier - 1]}, tier {tier} of {len(grades)}"
    if not outcome.ranks:
        return f"a score of {outcome.scores[0]:g}"
    places = ", ".join("none" if rank is None else f"{rank:g}" for rank in outcome.ranks)
    return f"the places {excerpt(places, 60)} for the resumes in the order shown"


def reading(reply: Reply, outcome: Outcome, grades: Sequence[str], *, quoted: bool) -> str:
    """A reply is not `quoted` where it may hold words from a real resume."""
    subject = f"“{excerpt(reply.body, 100)}”" if quoted else "A reply"
    return f"{subject} was read as {meaning(outcome, grades)}."
