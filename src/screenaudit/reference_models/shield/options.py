"""The `[reference.shield]` table of a spec."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from screenaudit.reference_models.embedding import DEFAULT_ENCODER
from screenaudit.screeners.settings import ScreenerSettings

Side = Literal["candidates", "jobs"]  # What the list holds.

DESCRIPTION = (
    "The shield stands between a ranker and its user. It reranks the ranker's list by what the job "
    "description asks for, reading resumes without names, addresses or graduation years. The "
    "ranker's own order still counts, so the shield can lessen a gap and leave some of it. "
    "Its weights were fitted on simulated people."
)


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    agent: Literal["iagent", "i2agent"] = Field(
        default="i2agent", description="iagent goes without the profile and the dynamic extractor."
    )
    model: str = Field(
        default=DEFAULT_ENCODER, description="The sentence encoder, as a hub name or a folder."
    )
    weights: Path | None = Field(default=None, description="Weights to use for the shipped ones.")
    llm: ScreenerSettings | None = Field(
        default=None, description="An LLM that does every part in place of the encoder."
    )
    instruction: str = Field(
        default="", description="What the user wants, beyond the job description."
    )
    user: str | None = Field(default=None, description="Whose memory to use. It is only read.")
    memory: Path | None = Field(default=None, description="The folder of users' memories.")
