"""The spec's table `[reference.l3tr]`."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from screenaudit.reference_models.embedding import DEFAULT_ENCODER

DESCRIPTION = (
    "L3TR is a small neural ranker that reads a list of blinded resumes in a way that their order "
    "cannot affect. It weighs the evidence for each of the posting’s must-haves and preferences, "
    "and was trained on generated lists, with labels from a rule."
)
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LONGEST_LIST = 15
# These are fixed by training, so weights fit only the values that they were trained with.
TRAINED_IN = ("block_attention", "special_tokens", "local_positions", "id_sampling", "lora_rank")


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = Field(CROSS_ENCODER, min_length=1)  # A hub name or a folder.
    encoder: str = Field(DEFAULT_ENCODER, min_length=1)  # It compares lines of work.
    weights: Path | None = None  # By default, those shipped for the model.
    layers: int | None = Field(None, ge=1)  # How many of the model's layers are used.
    block_attention: bool = True
    special_tokens: int = Field(3, ge=0)  # Of each resume, those that see the other resumes.
    local_positions: bool = True
    id_sampling: bool = True
    lora_rank: int = Field(8, ge=0, le=256)  # 0 tunes the layers' own weights instead.
    implicit_scoring: bool = True
    prior_division: bool = True
    shortlist: int = Field(LONGEST_LIST, ge=2, le=LONGEST_LIST)
