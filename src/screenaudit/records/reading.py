"""The options of an audit as a file that can be given again, as with next year's export."""

from collections.abc import Mapping
from pathlib import Path

import tomlkit
from pydantic import ValidationError

from screenaudit.documents.user_files import read_toml_file
from screenaudit.errors import InputError, message_of
from screenaudit.exports.columns import DATES, DEMOGRAPHICS
from screenaudit.records.options import RecordsOptions

READING_FILE = "reading.toml"
FORMAT = 1
OPENING = """\
# How screenaudit read an export. To read another in the same way, give this file as its
# reading. Check the statements first: they may describe the earlier data.
"""


def reading_bytes(options: RecordsOptions, columns: Mapping[str, str]) -> bytes:
    """With the guessed columns written in, so that one that goes missing is an error."""
    # The ID stays a guess, since naming it vouches for it. Steps decide what the outcome is.
    pinned = [*DEMOGRAPHICS, *DATES, "by", "count"]
    pinned += [] if options.tool_stage or options.stages else ["selected", "score"]
    keys = options.model_dump(exclude_defaults=True, exclude={"statements": {"audit_date"}})
    keys |= {field: columns[field] for field in pinned if field in columns}
    ordered = {key: keys[key] for key in RecordsOptions.model_fields if keys.get(key, {}) != {}}
    return (OPENING + tomlkit.dumps({"format": FORMAT, **ordered})).encode()


def load_reading(path: Path | str) -> RecordsOptions:
    """The options in a `reading.toml`, which each audit of records writes to its folder."""
    path = Path(path)
    remedy = f"Correct it, or give the {READING_FILE} from an audit’s folder."
    keys = read_toml_file(path, "reading", newest=FORMAT, remedy=remedy)
    if not isinstance(keys.pop("format", FORMAT), int):
        raise InputError(f"{path}: format must be a whole number. {remedy}")
    try:
        return RecordsOptions.model_validate(keys)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        problem = (
            "there is no such key." if first["type"] == "extra_forbidden" else message_of(first)
        )
        raise InputError(f"{path}: {where and where + ': '}{problem}") from error
