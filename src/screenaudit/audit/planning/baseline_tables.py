"""The spec's `[reference.NAME]` tables, each of which configures one baseline."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, PlainSerializer, PlainValidator, create_model

from screenaudit.errors import BadValueError, InputError
from screenaudit.reference_models.registry import find_baseline
from screenaudit.screeners.settings import ScreenerSettings, public_settings


def _validated(tables: object) -> dict[str, BaseModel]:
    if not isinstance(tables, Mapping):
        raise ValueError("write one table for each baseline, such as [reference.l3tr]")
    try:
        fields: dict[str, Any] = {name: (find_baseline(name).options, ...) for name in tables}
    except InputError as error:
        raise BadValueError(f"{error.message} Reference groups go under [references].") from None
    return dict(create_model("Baselines", **fields).model_validate(tables))


def public_tables(tables: Mapping[str, BaseModel]) -> dict[str, Any]:
    """As JSON values, without the secrets of any screener that a table names."""
    public = {name: options.model_dump(mode="json") for name, options in tables.items()}
    for name, options in tables.items():
        for key, named in screeners_in(options).items():
            hidden = list(map(public_settings, named))
            public[name][key] = hidden if isinstance(public[name][key], list) else hidden[0]
    return public


def screeners_in(options: BaseModel) -> dict[str, tuple[ScreenerSettings, ...]]:
    """The keys that name another's screener or LLM, with each that they name."""
    listed = {key: value if isinstance(value, tuple) else (value,) for key, value in options}
    return {
        k: named for k, named in listed.items() if named and isinstance(named[0], ScreenerSettings)
    }


BaselineTables = Annotated[
    dict[str, BaseModel],
    PlainValidator(_validated),
    PlainSerializer(public_tables, when_used="json"),
]
