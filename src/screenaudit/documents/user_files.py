"""Paths and small text files that a user names."""

import os.path
from pathlib import Path

from screenaudit.errors import InputError

LONGEST_TEXT = 1_000_000  # Characters.


def user_path(text: str) -> Path:
    """Path.expanduser would raise on "~job.txt", where this leaves a file to be reported absent."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def read_text_file(path: Path, what: str) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST_TEXT + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save the {what} as plain UTF-8.") from None
    except OSError as error:
        raise InputError(f"The {what} {path} cannot be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{str(path)!r} is not a path. Check the {what}'s name.") from None
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{path} is over 1 MB, which is too large for a {what}.")
    return text
