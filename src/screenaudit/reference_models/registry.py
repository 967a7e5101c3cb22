"""The shipped baselines. Each is an ordinary screener function, given nothing but text."""

from collections.abc import Callable
from typing import NamedTuple

from screenaudit.errors import InputError
from screenaudit.reference_models import rubric


class Baseline(NamedTuple):
    description: str
    score: Callable[[str, str], float]

    def score_each(self, job: str, resumes: dict[str, str]) -> dict[str, float]:
        """The baseline as a ranker, blind to order."""
        return {label: self.score(job, resume) for label, resume in resumes.items()}


BASELINES = {
    "rubric": Baseline(rubric.DESCRIPTION, rubric.score),
}
DEFAULTS = {"scorer": ["rubric"], "ranker": ["rubric"], "interviewer": []}


def find_baseline(name: str) -> Baseline:
    if name not in BASELINES:
        raise InputError(f"{name!r} is not a baseline. The baselines are: {', '.join(BASELINES)}.")
    return BASELINES[name]
