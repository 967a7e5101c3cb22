from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """Finished when it exists, and never NaN."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
