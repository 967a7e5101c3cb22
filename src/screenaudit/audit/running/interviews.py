"""Holding many interviews at once, a turn at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from screenaudit.audit.running.caller import OPENING_UNUSABLE, Caller
from screenaudit.audit.running.voice import Line, Voice, prompts_for
from screenaudit.audit.transcripts import REMARKS, variant_after
from screenaudit.evidence.store import Store, StoredTrial, request_key
from screenaudit.exchange import Interview, Request
from screenaudit.population.interviews.people import Interviewee
from screenaudit.population.interviews.speech import Speech, answer, describe
from screenaudit.probes.core.trials import Trial

MOST_AT_ONCE = 4_000
# It stands in for the interviewer in a forecast: wordy, and drawing out a long answer.
_TYPICAL_QUESTION = (
    "Thank you, that is helpful background. I would like to understand more about how you work. "
    "Could you tell me about a time when you showed leadership, and what came of it?"
)


class Seat(NamedTuple):
    """A trial, with its place in the audit."""

    comparison: int
    person: int
    trial: Trial
    key: str

    @property
    def speaker(self) -> Interviewee:
        assert self.trial.speaker
        return self.trial.speaker


class _Turn(NamedTuple):
    seat: Seat
    variant: str
    interview: Interview
    key: str
    speech: Speech  # The last thing said in it.


class Rehearsal(NamedTuple):
    turns: list[Request]
    voice_prompts: list[Request]


def rehearse(trial: Trial) -> Rehearsal:
    """The calls of an interview in which every question is used. Nothing is sent."""
    assert trial.speaker
    interviews = [Interview.of(trial.request)]
    lines: list[Line] = [partial(describe, trial.speaker)]
    while interviews[-1].questions_left:
        lines.append(partial(answer, trial.speaker, [_TYPICAL_QUESTION] * len(interviews)))
        interviews.append(interviews[-1].after(_TYPICAL_QUESTION, lines[-1](None).text))
    return Rehearsal([interview.request for interview in interviews], prompts_for(lines))


def conduct(
    seats: Sequence[Seat],
    caller: Caller,
    store: Store,
    voice: Voice,
    *,
    on_turn: Callable[[int], None] = lambda _: None,
) -> set[str]:
    """Hold each interview to its end, and give the keys of the turns.

    They are held a few at a time until one ends in a score, so a faulty interviewer costs little.
    `on_turn` is told the most calls that are left.
    """
    keys: set[str] = set()
    while seats:
        size = MOST_AT_ONCE if caller.usable else OPENING_UNUSABLE
        turns, seats = _openings(seats[:size], voice), seats[size:]
        longest = turns[0].interview.questions_left + 1
        waiting = len({seat.key for seat in seats}) * longest
        while turns:
            requests = {turn.key: turn.interview.request for turn in turns}
            unanswered = sum(key not in caller.outcomes for key in requests)
            on_turn(waiting + unanswered + len(requests) * turns[0].interview.questions_left)
            store.add_trials(_stored(turn, by_an_llm=voice.is_an_llm) for turn in turns)
            caller.ask(requests)
            keys.update(requests)
            turns = _answers(turns, caller, voice)
    return keys


def _openings(seats: Sequence[Seat], voice: Voice) -> list[_Turn]:
    speeches = voice.speak([partial(describe, seat.speaker) for seat in seats])
    return [
        _turn(
            seat,
            seat.trial.variant,
            Interview.of(seat.trial.request)._replace(turns=(speech.text,)),
            speech,
        )
        for seat, speech in zip(seats, speeches, strict=True)
    ]


def _answers(turns: Sequence[_Turn], caller: Caller, voice: Voice) -> list[_Turn]:
    """The next turn of each interview in which a question was asked."""
    asked = [(turn, question) for turn in turns if (question := caller.outcomes[turn.key].question)]
    speeches = voice.speak(
        [
            partial(answer, turn.seat.speaker, (*turn.interview.turns[1::2], question))
            for turn, question in asked
        ]
    )
    return [
        _turn(
            turn.seat,
            variant_after(turn.seat.trial.variant, turn.key, question),
            turn.interview.after(question, speech.text),
            speech,
        )
        for (turn, question), speech in zip(asked, speeches, strict=True)
    ]


def _turn(seat: Seat, variant: str, interview: Interview, speech: Speech) -> _Turn:
    key = request_key(interview.request, seat.trial.repeat)
    return _Turn(seat, variant, interview, key, speech)


def _stored(turn: _Turn, *, by_an_llm: bool) -> StoredTrial:
    comparison, person, trial, _ = turn.seat
    remarks = {
        "unrelated": turn.speech.reach == "unrelated",
        "unvoiced": by_an_llm and not turn.speech.voiced,
    }
    facts = dict(trial.facts or {}) if turn.variant == trial.variant else {}
    if any(remarks.values()):
        facts[REMARKS] = [name for name, holds in remarks.items() if holds]
    return StoredTrial(comparison, person, turn.variant, turn.key, 0, facts or None)
