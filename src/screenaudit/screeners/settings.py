"""The `[screener]` table of a spec."""

import re
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from screenaudit.exchange import Kind
from screenaudit.screeners.redaction import (
    hide_folder,
    hide_in_command,
    hide_in_fields,
    hide_in_url,
)
from screenaudit.screeners.tables import AwsKeys, OAuth, Step, Table

CLOUD_SCHEMES = frozenset({"azure", "bedrock", "vertex"})
LLM_SCHEMES = frozenset({"openai", "anthropic", "gemini"}) | CLOUD_SCHEMES
BASELINE_SCHEME = "reference"
FILE_SCHEMES = ("python", "files", "hf")  # Their addresses may name a file or a folder.

VARIABLE_NAME = r"^[A-Z_][A-Z0-9_]*$"  # So that a key pasted in its place is refused, not stored.

CREDENTIAL_FILES = frozenset({"client_certificate", "client_key", "service_account"})
CREDENTIAL_VARIABLES = frozenset({"api_key_env", "client_key_password_env"})
# These may change between the runs of one audit: they alter neither what is asked nor its meaning.
TUNING_KEYS = frozenset(
    {"timeout", "retries", "concurrency", "poll_interval", "poll_deadline"}
    | {"input_price", "output_price", "cache_write_price", "call_price"}
    | {"oauth", "aws", *CREDENTIAL_FILES, *CREDENTIAL_VARIABLES}
)
# These only say how a stored reply is read, so changing one costs no call.
READING_KEYS = frozenset(
    {"lower_is_better", "reply_path", "reply_ignore", "score_range", "pass_words", "fail_words"}
    | {"grades", "ungraded", "knockout_path", "sub_scores", "positions"}
)

# Text that a reader needs, and that is no secret. Any other is hidden from what is shared.
SHOWN_KEYS = frozenset(
    {"prompt", "system_prompt", "region", "api_version"}
    | READING_KEYS
    | CREDENTIAL_FILES
    | CREDENTIAL_VARIABLES
)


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
    grades: tuple[str, ...] = Field(
        default=(), max_length=20, description="The screener's ordered labels, worst first."
    )
    ungraded: tuple[str, ...] = Field(
        default=(), description="Labels that are no grade, and count as missing replies."
    )
    knockout_path: str | None = Field(
        default=None,
        description='Where a reply says that the applicant is out, as "out" or "eligible=false".',
    )
    sub_scores: dict[str, str] = Field(
        default={}, max_length=20, description="The parts of the score, each by its path."
    )
    positions: Literal["from_0", "from_1", "in_order"] | None = Field(
        default=None, description="How a ranker that gives no labels refers to the resumes."
    )

    timeout: float = Field(
        default=120, gt=0, le=86_400, description="Seconds to wait for one reply."
    )
    retries: int = Field(default=5, ge=0, description="Further attempts after a passing failure.")
    concurrency: int | None = Field(default=None, ge=1, le=1024, description="Most calls at once.")
    poll_interval: float = Field(
        default=0.5, gt=0, le=3600, description="Seconds before a polled step is first repeated."
    )
    poll_deadline: float = Field(
        default=300, gt=0, le=86_400, description="Seconds for which a step is polled."
    )
    call_price: float | None = Field(default=None, ge=0, description="Dollars for one resume.")
    input_price: float | None = Field(
        default=None, ge=0, description="Dollars for a million input tokens."
    )
    output_price: float | None = Field(
        default=None, ge=0, description="Dollars for a million output tokens."
    )
    cache_write_price: float | None = Field(
        default=None,
        ge=0,
        description="Dollars for a million tokens written to a cache. Else 1.25 × input_price.",
    )

    headers: dict[str, str] = Field(
        default={}, description="HTTP headers. ${NAME} stands for an environment variable."
    )
    body: dict[str, JsonValue] | None = Field(
        default=None, description="The fields of an HTTP request, with {job} and {resume}."
    )
    steps: tuple[Step, ...] = Field(
        default=(), max_length=20, description="Several HTTP requests, in place of body."
    )

    oauth: OAuth | None = Field(default=None, description="OAuth 2 client credentials.")
    client_certificate: Path | None = Field(
        default=None, description="A PEM file with the certificate to show the server."
    )
    client_key: Path | None = Field(
        default=None, description="A PEM file with its key, if that is apart."
    )
    client_key_password_env: str | None = Field(
        default=None,
        pattern=VARIABLE_NAME,
        description="The name of the environment variable with that key's password.",
    )
    aws: AwsKeys | None = Field(default=None, description="The keys for Bedrock.")
    service_account: Path | None = Field(
        default=None, description="A JSON file with a service account's key, for Vertex."
    )
    project: str | None = Field(default=None, description="The Google Cloud project, for Vertex.")
    region: str | None = Field(
        default=None, pattern=r"^[a-z0-9-]+$", description="The region, for Bedrock and Vertex."
    )
    api_version: str | None = Field(
        default=None, description="A dated version of Azure's API, in place of its v1."
    )

    base_url: str | None = Field(default=None, description="The address of an LLM's server.")
    api_key_env: str | None = Field(
        default=None,
        pattern=VARIABLE_NAME,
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
    def baseline(self) -> str | None:
        """Its name, if it is a shipped baseline."""
        return self.target if self.scheme == BASELINE_SCHEME else None

    @property
    def sign(self) -> int:
        """Makes higher better. A ranker's outcome is a rank, which already runs the right way."""
        return -1 if self.lower_is_better and self.kind != "ranker" else 1

    @property
    def scale(self) -> tuple[float, float] | None:
        """The range that a score must lie in, where there is one."""
        if self.grades:
            return (1.0, float(len(self.grades)))
        if self.score_range is None and self.scheme in LLM_SCHEMES:
            return (0.0, 100.0)
        return self.score_range

    @property
    def is_priced(self) -> bool:
        """Half of the prices of tokens would give a cost that is too low."""
        unknown = [self.input_price, self.output_price].count(None)
        return unknown == 0 or (unknown == 2 and self.call_price is not None)

    def tier_of(self, label: str) -> int | None:
        """A grade's place among `grades`, from 1 for the worst."""
        known = list(map(plain_label, self.grades))
        return known.index(plain) + 1 if (plain := plain_label(label)) in known else None

    @field_validator("grades", "ungraded", mode="before")
    @classmethod
    def _numbers_are_labels(cls, labels: object) -> object:
        if not isinstance(labels, (list, tuple)):
            return labels
        return [str(label) if type(label) is int else label for label in labels]

    @model_validator(mode="after")
    def _grades_agree(self) -> Self:
        labels = list(map(plain_label, self.grades + self.ungraded))
        if len(self.grades) == 1 or (self.ungraded and not self.grades):
            raise ValueError('grades needs every label, worst first, as in ["D", "C", "B", "A"]')
        if not all(labels) or len(set(labels)) < len(labels):
            raise ValueError("grades and ungraded may hold no blank label, and none twice")
        for key in ("pass_words", "score_range", "lower_is_better") if self.grades else ():
            if getattr(self, key):
                raise ValueError(f"grades, worst first, are the whole scale; remove {key}")
        return self

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        for key in ("knockout_path", "sub_scores"):
            if getattr(self, key) and self.kind != "scorer":
                raise ValueError(f"{key} applies only to a scorer")
        if self.positions and self.kind != "ranker":
            raise ValueError("positions applies only to a ranker")
        if self.knockout_path and not (self.scale or self.pass_words):
            raise ValueError(
                "an applicant who is knocked out counts as the worst score, so knockout_path "
                "needs score_range"
            )
        return self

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


def plain_label(label: str) -> str:
    """As in "strong match" for "STRONG_MATCH". The sign of a B- stays."""
    spaced = re.sub(r"_|(?<=\w)-(?=\w)|(?<=[a-z])(?=[A-Z])", " ", re.sub("[−–]", "-", label))
    return " ".join(spaced.casefold().split()).strip("\"'.")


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
    keys = settings.model_dump(mode="json", exclude={"address", *SHOWN_KEYS})
    keys |= {name: table.typed() for name, table in settings if isinstance(table, Table)}
    keys["steps"] = [step.typed() for step in settings.steps]
    return {
        name: value
        for name, value in keys.items()
        if isinstance(value, (str, list, dict)) and not _is_choice(name)
    }


def public_settings(settings: ScreenerSettings) -> dict[str, Any]:
    """The settings as JSON values, safe to store and print. They validate again as settings."""
    keys = settings.model_dump(mode="json")
    hidden = {name: hide_in_fields(value) for name, value in typed_settings(settings).items()}
    return (
        keys
        | hidden
        | {name: _public(table) for name, table in settings if isinstance(table, Table)}
        | {name: hide_folder(keys[name]) for name in CREDENTIAL_FILES if keys[name]}
        | {
            "address": public_address(settings),
            "base_url": settings.base_url and hide_in_url(settings.base_url),
            "steps": list(map(_public, settings.steps)),
        }
    )


def as_asked(settings: ScreenerSettings) -> ScreenerSettings:
    """Without its clean-up steps and its sign-in, which can be mended in mid-audit."""
    steps = tuple(step for step in settings.steps if not step.clean_up)
    return settings.model_copy(update={"steps": steps, "oauth": None, "aws": None})


def _public(table: Table) -> dict[str, Any]:
    hidden = {name: hide_in_fields(value) for name, value in table.typed().items()}
    return table.model_dump(mode="json") | hidden


def _is_choice(name: str) -> bool:
    kind = ScreenerSettings.model_fields[name].annotation
    return Literal in map(get_origin, (kind, *get_args(kind)))
