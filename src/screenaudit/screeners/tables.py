"""The tables within `[screener]`: the steps of a web service, and credentials."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator

Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


class Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True
    )

    TYPED: ClassVar[frozenset[str]] = frozenset()  # The keys that are sent, and may hold a secret.

    def typed(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(self.TYPED))


class Step(Table):
    """One of the requests that it takes to have a resume scored."""

    TYPED = frozenset({"url", "query", "headers", "body"})

    url: str = Field(description="Where it goes, as in {address}/documents/{id}.")
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    query: dict[str, str | bool | int | float] = Field(
        default={}, description="Fields to add to the URL."
    )
    headers: dict[str, str] = Field(default={}, description="Beside the screener's own.")
    body: dict[str, JsonValue] | None = Field(default=None, description="The request's fields.")
    keep: dict[Name, str] = Field(
        default={}, description="Values for later steps, each by its path in the reply."
    )
    until: dict[str, JsonValue] | None = Field(
        default=None, description="It is repeated until the reply has these values at these paths."
    )
    not_found: tuple[Annotated[int, Field(ge=400, le=499)], ...] = Field(
        default=(), description="The HTTP statuses that say that the thing is not there."
    )
    once: Literal["job"] | None = Field(default=None, description="It is made once a posting.")
    clean_up: bool = Field(
        default=False, description="It deletes what was uploaded, also after a failure."
    )

    @field_validator("method", mode="before")
    @classmethod
    def _in_any_case(cls, method: object) -> object:
        return method.upper() if isinstance(method, str) else method

    @field_validator("until")
    @classmethod
    def _by_whole_paths(cls, until: dict[str, JsonValue]) -> dict[str, JsonValue] | None:
        """TOML reads { meta.ready = true } as a table in a table."""
        return until and _flattened(until)


def _flattened(table: dict[str, JsonValue], above: str = "") -> dict[str, JsonValue]:
    flat: dict[str, JsonValue] = {}
    for key, value in table.items():
        path = above + key
        flat |= _flattened(value, f"{path}.") if isinstance(value, dict) else {path: value}
    return flat


class OAuth(Table):
    """OAuth 2 client credentials."""

    TYPED = frozenset({"token_url", "client_id", "client_secret", "scope", "parameters"})

    token_url: str
    client_id: str
    client_secret: str
    scope: str | None = None
    parameters: dict[str, str] = Field(
        default={}, description="Further fields of the request for a token, such as audience."
    )
    client_auth: Literal["basic", "post"] = Field(
        default="basic", description="Whether the secret goes in a header or in the form."
    )


class AwsKeys(Table):
    TYPED = frozenset({"access_key_id", "secret_access_key", "session_token"})

    access_key_id: str
    secret_access_key: str
    session_token: str | None = None
