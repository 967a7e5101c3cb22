"""The `[screener]` table of a spec."""

from pydantic import BaseModel, ConfigDict, Field

from screenaudit.exchange import Kind


class ScreenerSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    address: str  # What --screener takes.
    kind: Kind = "scorer"
    lower_is_better: bool = False
    timeout: float = Field(default=120, gt=0)
    retries: int = Field(default=5, ge=0)
    concurrency: int | None = Field(default=None, ge=1, le=1024)
    # Dollars for a million tokens.
    input_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)
