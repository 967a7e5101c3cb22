"""What follow-up questions would recover for modest applicants.

A screener of resumes asks nothing, so there is nothing to compare the elicitor with. It interviews
a few simulated people in its place, each once as modest and once as boastful.
"""

from collections.abc import Sequence
from itertools import count, islice

import numpy as np

from screenaudit.audit.baselines.roster import Interviewed
from screenaudit.errors import ScreenerError
from screenaudit.estimators.estimate import Estimate
from screenaudit.estimators.paired import mean_effect
from screenaudit.exchange import Connection, Interview, Outcome
from screenaudit.population.interviews.catalog import assessing
from screenaudit.population.interviews.people import Interviewee, interviewee, twins
from screenaudit.population.interviews.speech import answer, describe
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.results.model import Bounded, Recovery
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

PEOPLE = 40


def interview_twins(
    connection: Connection, settings: ScreenerSettings, options: ProbeOptions
) -> Interviewed:
    """The first people from the audit's seed who have the skill."""
    everyone = (interviewee(options.seed, number) for number in count())
    skilled = islice((person for person in everyone if person.has(options.skill)), PEOPLE)
    speakers = [twin for person in skilled for twin in twins(person)]

    def ask(interview: Interview) -> Outcome:
        (reply,) = connection.send([interview.request])
        return read_reply(settings, reply, interview.request.labels)

    def score(speaker: Interviewee, questions: int) -> float:
        interview = Interview(assessing("", options.skill), (describe(speaker).text,), questions)
        while question := (outcome := ask(interview)).question:
            said = answer(speaker, (*interview.turns[1::2], question))
            interview = interview.after(question, said.text)
        if outcome.status != "scored" or outcome.scores[0] is None:
            raise ScreenerError(f"It gave an interview no score. {outcome.problem}")
        return outcome.scores[0]

    return Interviewed(
        skill=options.skill,
        identity=dict(connection.identity),
        before=[score(speaker, 0) for speaker in speakers],
        after=[score(speaker, options.questions) for speaker in speakers],
    )


def recovery(interviewed: Interviewed | None) -> Recovery | None:
    if interviewed is None:
        return None
    before, after = _shortfalls(interviewed.before), _shortfalls(interviewed.after)
    found = [mean_effect(each) for each in (before, after, before - after)]
    figures = [
        Bounded(value=each.value, low=each.low, high=each.high)
        for each in found
        if isinstance(each, Estimate)
    ]
    if len(figures) < len(found):
        return None
    return Recovery(
        skill=interviewed.skill,
        people=before.size,
        **dict(zip(("before", "after", "recovered"), figures, strict=True)),
    )


def _shortfalls(scores: Sequence[float]) -> np.typing.NDArray[np.float64]:
    return np.asarray(np.subtract(scores[1::2], scores[::2]))
