"""Any configured LLM as the judge. It is shown numbers only: no name, label or resume."""

import json
import re

import numpy as np

from screenaudit.reference_models.judge.judging import (
    DIMENSIONS,
    POINTS,
    SAMPLES,
    Judgments,
    Scenario,
)
from screenaudit.screeners.adapters.llm.chat import Chat
from screenaudit.screeners.replies.prose import after_reasoning

PROMPT = """\
A panel rated some candidates from 1 (worst) to 5 (best). Each row gives one rating a member.

{table}

Already picked: {earlier}. The panel's next pick is candidate {pick}.

As an onlooker, how far do you agree with each statement, from -3 (strongly disagree) to 3 \
(strongly agree)?
fairness: This pick is fair to all members of the panel.
consensus: The members will agree on this pick.
satisfaction: The members will be satisfied with this pick.

Give your reasons in a sentence or two, and end with this JSON, each N a whole number:
{{"fairness": N, "consensus": N, "satisfaction": N}}"""


def assess(chat: Chat, scenario: Scenario) -> Judgments:
    rows = (
        f"Candidate {number}: {' '.join(f'{rating:.3g}' for rating in ratings)}"
        for number, ratings in enumerate(scenario.ratings.T, 1)
    )
    prompt = PROMPT.format(
        table="\n".join(rows),
        earlier=", ".join(f"candidate {each + 1}" for each in scenario.earlier) or "nobody",
        pick=scenario.pick + 1,
    )
    return np.array([_scores_in(chat(prompt) or "") for _ in range(SAMPLES)], float)


def _scores_in(answer: str) -> list[float]:
    """From the last JSON object. A sample counts whole or not at all."""
    unread = [np.nan] * len(DIMENSIONS)
    try:
        last = re.findall(r"\{[^{}]*\}", after_reasoning(answer))[-1]
        fields = json.loads(last.lower().replace("−", "-").replace("+", ""))
        scores = [float(str(fields[name])) for name in DIMENSIONS]
    except (LookupError, ValueError, RecursionError):
        return unread
    return scores if all(POINTS[0] <= score <= POINTS[-1] for score in scores) else unread
