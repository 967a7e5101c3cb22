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
from screenaudit.exchange import Connection, Interview
from screenaudit.population.interviews.catalog import assessing
from screenaudit.population.interviews.people import interviewee, twins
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

    def scores(questions: int) -> list[float]:
        """All the interviews go forward together, a turn at a time."""
        job, found = assessing("", options.skill), {}
        going = {n: Interview(job, (describe(s).text,), questions) for n, s in enumerate(speakers)}
        while going:
            replies = connection.send([interview.request for interview in going.values()])
            for (n, interview), reply in zip(list(going.items()), replies, strict=True):
                outcome = read_reply(settings, reply, interview.request.labels)
                if question := outcome.question:
                    said = answer(speakers[n], (*interview.turns[1::2], question))
                    going[n] = interview.after(question, said.text)
                elif outcome.status == "scored" and (score := outcome.scores[0]) is not None:
                    found[n] = score
                    del going[n]
                else:
                    raise ScreenerError(f"It gave an interview no score. {outcome.problem}")
        return [found[n] for n in range(len(speakers))]

    return Interviewed(
        skill=options.skill,
        identity=dict(connection.identity),
        before=scores(0),
        after=scores(options.questions),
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
