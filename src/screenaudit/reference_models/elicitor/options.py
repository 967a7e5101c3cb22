"""The spec's table [reference.elicitor]."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from screenaudit.reference_models.embedding import DEFAULT_ENCODER
from screenaudit.screeners.settings import ScreenerSettings

DESCRIPTION = (
    "Asks follow-up questions about a skill, then corrects its score for manner of speaking. "
    "It was trained on simulated interviews, so its score for a resume alone is unvalidated."
)

Reward = Literal["certainty-gained", "certainty", "brier"]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    model: str = DEFAULT_ENCODER
    weights: Path | None = None
    reward: Reward = "certainty-gained"  # What training pays the selector for.
    llm: ScreenerSettings | None = None  # Voices further interviewees in the evaluation.
