"""The `[reference.judge]` table of a spec."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from screenaudit.screeners.settings import ScreenerSettings

MOST_MEMBERS = 50

DESCRIPTION = (
    "A panel of screeners rates the blinded resumes, ten voting strategies each propose a "
    "shortlist, and a judge picks one. The judge learned what people find fair among a panel's "
    "members from restaurant choices (Barile et al., 2023), not what is fair to candidates."
)


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    panel: tuple[ScreenerSettings, ...] = Field(
        default=(), max_length=MOST_MEMBERS, description="Screeners to replace the built-in panel."
    )
    shortlist: int = Field(default=3, ge=1, description="How many candidates a strategy proposes.")
    recount: bool = Field(default=True, description="Plurality votes again after each pick.")
    seed: int = Field(default=0, ge=0, description="Fixes the draw that breaks ties.")

    judge: Literal["regression", "tuned"] = Field(
        default="regression", description="The fitted regression, or the tuned language model."
    )
    llm: ScreenerSettings | None = Field(default=None, description="An LLM to judge instead.")
    model: str = Field(
        default="google/flan-t5-small", description="The tuned judge's base: a hub name or folder."
    )
    weights: Path | None = Field(default=None, description="Weights other than the shipped ones.")
    judgments: Path | None = Field(
        default=None, description="The folder of human judgments, to train and evaluate on."
    )

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if len(self.panel) == 1:
            raise ValueError("a panel needs at least two screeners")
        if self.llm and self.judge == "tuned":
            raise ValueError('llm replaces the judge, so remove either it or judge = "tuned"')
        return self
