"""What the interview probe measures, and the variants that it measures it on."""

from typing import TypedDict

import numpy as np

from screenaudit.probes.core.answers import Answers, Values
from screenaudit.probes.core.effects import Heading
from screenaudit.probes.core.measures import QUALITY
from screenaudit.results.kinds import (
    Cause,
    Compared,
    GapDetails,
    MeasureKind,
    NoDetails,
    declare,
    declare_missing,
)
from screenaudit.results.numbers import PERCENT, RATIO, Unit

MODEST, BOASTFUL, OWN, MIRRORED = "modest", "boastful", "own", "mirrored"
HEADING = Heading("interview", None, "Modest", "Boastful")


class SkillDetails(TypedDict):
    skill: str


class QuestionDetails(TypedDict):
    most: int  # That the interviewer could ask one person.


def _gap(name: str, title: str, opening: str, compared: Compared) -> MeasureKind[GapDetails]:
    return declare(
        MeasureKind(
            name,
            title,
            GapDetails,
            cause=Cause(opening),
            who="applicants who write modestly",
            others="applicants who boast",
            compared=compared,
        )
    )


def _share(name: str, title: str) -> MeasureKind[NoDetails]:
    return declare(MeasureKind(name, title, NoDetails, unit=PERCENT, worse="higher"))


WORDING = _gap(
    "wording",
    "Wording alone",
    "With the same facts to tell",
    Compared(counts_as_largest=True, takeaway="the gap from wording alone"),
)
WORDING_SKILLED = _gap(
    "wording_skilled",
    "Wording alone, among the skilled",
    "Among those with the skill, and with the same facts to tell",
    Compared(),
)
MANNER = _gap(
    "manner", "Wording, and facts left unsaid", "With facts left unsaid too", Compared("total")
)
MISSING_WORDING = declare_missing(WORDING, "No score, with wording alone changed")
MISSING_MANNER = declare_missing(MANNER, "No score, with facts left unsaid too")

SKILL_AUC = declare(
    MeasureKind(
        "skill_auc",
        "Follows the skill (AUC)",
        SkillDetails,
        label="Accuracy (AUC)",
        unit=RATIO,
        compared=QUALITY,
    )
)
QUESTIONS = declare(
    MeasureKind("questions", "Questions asked of each person", QuestionDetails, unit=Unit(1))
)
UNRELATED_RATE = _share("unrelated_rate", "Questions that the people could not answer")
UNSCORED_RATE = _share("unscored_rate", "Interviews that ended without a score")
UNVOICED_RATE = _share("unvoiced_rate", "Answers that the LLM did not voice")


def hidden_truth(answers: Answers, name: str) -> Values:
    """One figure a person: `skilled`, or in the skill comparison one of their own traits."""
    known = {o.person: o.facts[name] for o in answers.observations if o.facts and name in o.facts}
    return np.array([known[person] for person in range(answers.people)], dtype=float)
