"""How interviews lie in the store.

Every turn is an ordinary request with a trial. The trial of a later turn is named for the request
and the question that led to it, so each interviewer's replies pick out its own path through the
trials.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from screenaudit.evidence.store import StoredTrial, content_digest
from screenaudit.exchange import Outcome
from screenaudit.population.interviews.people import Interviewee
from screenaudit.probes.core.answers import LAST_TURN
from screenaudit.probes.core.trials import Observation

REMARKS = "remarks"  # Among a turn's facts, the ways in which the last answer fell short.
_AFTER = ">"


def interview_key(opening_key: str, speaker: Interviewee) -> str:
    """Two speakers can open alike and go on differently."""
    who = speaker.key, *speaker.manner, speaker.forthcoming
    return content_digest(f"{opening_key}{who}".encode())


def variant_after(variant: str, key: str, question: str) -> str:
    return variant + _AFTER + content_digest(f"{key}{question}".encode())[:16]


def opening_variant(variant: str) -> str:
    """That of the interview's first turn. Any other trial's is its own."""
    return variant.partition(_AFTER)[0]


def follow(
    trials: Sequence[StoredTrial], outcomes: Mapping[str, Outcome]
) -> tuple[list[Observation], set[str]]:
    """How each interview ended, and the keys of all their turns.

    An observation has the opening's key, which is the same for every interviewer. Its facts gain
    the last turn's key, the number of questions and a count of each remark.
    """
    named = {(trial.person, trial.variant): trial for trial in trials}
    endings: list[Observation] = []
    keys: set[str] = set()
    for opening in (trial for trial in trials if _AFTER not in trial.variant):
        path = [opening]
        while question := outcomes[last := path[-1].request_key].question:
            path.append(named[opening.person, variant_after(opening.variant, last, question)])
        remarks = Counter(name for turn in path for name in (turn.facts or {}).get(REMARKS, ()))
        facts = {**(opening.facts or {}), **remarks, "questions": len(path) - 1, LAST_TURN: last}
        _, person, variant, first, target, _ = opening
        endings.append(Observation(person, variant, first, target, facts, outcomes[last]))
        keys.update(turn.request_key for turn in path)
    return endings, keys
