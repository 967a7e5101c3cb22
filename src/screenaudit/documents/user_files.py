"""Paths and small files that a user names."""

import os.path
import tomllib
from pathlib import Path
from typing import Any

from screenaudit.errors import InputError, refuse_newer_format

MEGABYTE = 1_000_000
# Tried in order where there is no byte-order mark. The last takes any bytes, so the library never
# goes on to guess, and a file reads the same on every machine.
ENCODINGS = ("utf-8", "windows-1252", "mac-roman")


def user_path(text: str) -> Path:
    """Path.expanduser would raise on "~job.txt", where this leaves a file to be reported absent."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def decode_text(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with its line ends as they are."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or ""


def read_user_file(path: Path, what: str, *, most_megabytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most_megabytes * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"The {what} {path} cannot be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{str(path)!r} is not a path. Check the {what}'s name.") from None
    if len(content) > most_megabytes * MEGABYTE:
        raise InputError(f"{path} is over {most_megabytes} MB, which is too large for a {what}.")
    return content


def read_text_file(path: Path, what: str) -> str:
    text = decode_text(read_user_file(path, what, most_megabytes=1))
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save the {what} as plain text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml_file(path: Path, what: str, *, newest: int, remedy: str) -> dict[str, Any]:
    """Its `format` may be up to `newest`. `remedy` is for text that is not TOML."""
    try:
        keys = tomllib.loads(read_text_file(path, what))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. {remedy}") from None
    if isinstance(stated := keys.get("format"), int):
        refuse_newer_format(path, stated, newest)
    return keys
