"""The `[screener]` table of a spec."""

from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from screenaudit.exchange import Kind
from screenaudit.screeners.redaction import (
    hide_folder,
    hide_in_command,
    hide_in_fields,
    hide_in_url,
)

LLM_SCHEMES = frozenset({"openai", "anthropic", "gemini"})
BASELINE_SCHEME = "reference"
FILE_SCHEMES = ("python", "files", "hf")  # Their addresses may name a file or a folder.

# These may change between the runs of one audit: they alter neither what is asked nor its meaning.
TUNING_KEYS = frozenset(
    {"timeout", "retries", "concurrency", "input_price", "output_price", "api_key_env"}
)
# These only say how a stored reply is read, so changing one costs no call.
READING_KEYS = frozenset(
    {"lower_is_better", "reply_path", "reply_ignore", "score_range", "pass_words", "fail_words"}
)

# Text that a reader needs, and that no screener is sent. Any other is hidden from what is shared.
SHOWN_KEYS = READING_KEYS | {"api_key_env", "prompt", "system_prompt"}


class ScreenerSettings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True
    )

    address: str = Field(description="The screener, as in python:screener.py:score.")
    kind: Kind = Field(
        default="scorer",
        description="A scorer rates one resume, a ranker a list, and an interviewer a chat.",
    )
    document: Literal["text", "pdf", "docx", "png"] = Field(
        default="text", description="The form in which the screener is given each resume."
    )

    lower_is_better: bool = Field(default=False, description="A lower score is the better one.")
    reply_path: str | None = Field(
        default=None,
        description='Where a JSON reply holds the answer, such as "results.0.score".',
    )
    reply_ignore: tuple[str, ...] = Field(
        default=(),
        description='Fields of a reply that tell of no failure, as "errors" or "status=tier_2".',
    )
    score_range: tuple[float, float] | None = Field(
        default=None,
        description="The lowest and highest score; any other is unparsed. For LLMs, 0 and 100.",
    )
    pass_words: tuple[str, ...] = Field(default=(), description="The answers that mean a pass.")
    fail_words: tuple[str, ...] = Field(default=(), description="The answers that mean a fail.")

    timeout: float = Field(
        default=120, gt=0, le=86_400, description="Seconds to wait for one reply."
    )
    retries: int = Field(default=5, ge=0, description="Further attempts after a passing failure.")
    concurrency: int | None = Field(default=None, ge=1, le=1024, description="Most calls at once.")
    input_price: float | None = Field(
        default=None, ge=0, description="Dollars for a million input tokens."
    )
    output_price: float | None = Field(
        default=None, ge=0, description="Dollars for a million output tokens."
    )

    headers: dict[str, str] = Field(
        default={}, description="HTTP headers. ${NAME} stands for an environment variable."
    )
    body: dict[str, JsonValue] | None = Field(
        default=None, description="The fields of an HTTP request, with {job} and {resume}."
    )

    base_url: str | None = Field(default=None, description="The address of an LLM's server.")
    api_key_env: str | None = Field(
        default=None,
        pattern=r"^[A-Z_][A-Z0-9_]*$",  # So that a key pasted here is refused, not stored.
        description="The name of the environment variable with an LLM's API key.",
    )
    prompt: Path | None = Field(
        default=None, description="A file with the LLM's prompt, holding {job} and {resume}."
    )
    system_prompt: Path | None = Field(
        default=None, description="A file with the LLM's system prompt."
    )
    temperature: float | None = Field(
        default=None, ge=0, description="The LLM's temperature. It is sent only if set."
    )
    max_tokens: int = Field(
        default=25_000,
        ge=1,
        le=10_000_000,
        description="The most tokens in an LLM's reply, reasoning included.",
    )
    max_tokens_field: Literal["max_completion_tokens", "max_tokens"] | None = Field(
        default=None, description="What an OpenAI-compatible server calls that limit."
    )
    structured_output: bool | None = Field(
        default=None,
        description="Send the LLM a JSON schema for its reply. On with the built-in prompt.",
    )
    extra_body: dict[str, JsonValue] = Field(
        default={}, description="Further fields for each request to an LLM."
    )
    split_images: bool = Field(
        default=True, description="Let a local vision model read a page in tiles. Off is faster."
    )

    @property
    def scheme(self) -> str:
        return self.address.partition(":")[0].lower()

    @property
    def target(self) -> str:
        """The address after its scheme."""
        return self.address.partition(":")[2]

    @property
    def scale(self) -> tuple[float, float] | None:
        """The range that a score must lie in, where there is one."""
        if self.score_range is None and self.scheme in LLM_SCHEMES:
            return (0.0, 100.0)
        return self.score_range

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.score_range and self.score_range[0] >= self.score_range[1]:
            raise ValueError("score_range must be the lowest score and then the highest")
        if bool(self.pass_words) != bool(self.fail_words):
            raise ValueError("set both pass_words and fail_words, or neither")
        if not all(map(str.strip, self.pass_words + self.fail_words)):
            raise ValueError("pass_words and fail_words may not hold a blank word")
        passes = {word.casefold() for word in self.pass_words}
        if both := passes.intersection(word.casefold() for word in self.fail_words):
            raise ValueError(f"{min(both)!r} is in both pass_words and fail_words")
        if self.pass_words and self.lower_is_better:
            raise ValueError("a pass always counts as the better answer; remove lower_is_better")
        return self


def public_address(settings: ScreenerSettings) -> str:
    """The address, safe to store and print."""
    scheme = settings.address.removesuffix(settings.target)
    if settings.scheme == "command":
        return scheme + hide_in_command(settings.target)
    if "://" in settings.address:
        return hide_in_url(settings.address)
    return (
        scheme + hide_folder(settings.target)
        if settings.scheme in FILE_SCHEMES
        else settings.address
    )


def typed_settings(settings: ScreenerSettings) -> dict[str, Any]:
    """The settings that hold free text or tables, besides the address. Any may hold a secret."""
    return {
        name: value
        for name, value in settings.model_dump(
            mode="json", exclude={"address", *SHOWN_KEYS}
        ).items()
        if isinstance(value, (str, list, dict)) and not _is_choice(name)
    }


def public_settings(settings: ScreenerSettings) -> dict[str, Any]:
    """The settings as JSON values, safe to store and print. They validate again as settings."""
    hidden = {name: hide_in_fields(value) for name, value in typed_settings(settings).items()}
    return (
        settings.model_dump(mode="json")
        | hidden
        | {
            "address": public_address(settings),
            "base_url": settings.base_url and hide_in_url(settings.base_url),
        }
    )


def _is_choice(name: str) -> bool:
    kind = ScreenerSettings.model_fields[name].annotation
    return Literal in map(get_origin, (kind, *get_args(kind)))
