"""remarks.toml, which a person types, in the folder of an audit or an engagement."""

from collections.abc import Iterator
from pathlib import Path

import tomlkit
from pydantic import ValidationError

from screenaudit.documents.user_files import read_toml_file
from screenaudit.errors import InputError, message_of
from screenaudit.report.parts.words import clipped
from screenaudit.report.remarks.model import FORMAT, NO_REMARKS, Remarks, Topic
from screenaudit.results.wording import printable

REMARKS_FILE = "remarks.toml"
WRITTEN_WITHOUT = " For now, the report was written without the remarks, but for any legend."
BLANK = "'''\n'''"
STARTER = """\
# Your words for the report. Fill in what you need, and make the report again.
# Text between three single quotes is Markdown: paragraphs, lists, # headings and **emphasis**.
format = {format}
written_for = "{stamp}"  # The results that you read. The words are refused beside any others.

# For every page, such as "Privileged and confidential".
legend = ""

# The auditor's opinion.
opinion = {blank}

# The employer's response.
response = {blank}

[signature]
name = ""
title = ""
firm = ""
date = ""  # Such as "{date}". Without one, the report has a line for it.
"""


def start_remarks(topic: Topic, folder: Path) -> Path:
    """Write a file with a blank for everything that can be said."""
    path = folder / REMARKS_FILE
    text = STARTER.format(format=FORMAT, stamp=topic.stamp, date=topic.date, blank=BLANK)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write("\n".join([text, *_blank_comments(topic)]))
    except FileExistsError:
        raise InputError(
            f"{path} exists already. Edit it, or rename it to get a new one with today’s findings."
        ) from None
    return path


def _blank_comments(topic: Topic) -> Iterator[str]:
    for number, (key, title) in enumerate(topic.findings.items(), 1):
        yield (
            f"# Finding {number}: {printable(clipped(title, 200))}\n"
            f"[findings.{tomlkit.string(key).as_string()}]\n"
            f"comment = {BLANK}\nresponse = {BLANK}\n"
        )


def read_remarks(folder: Path) -> Remarks:
    if not (path := folder / REMARKS_FILE).exists():
        return NO_REMARKS
    remedy = (
        "It needs plain spaces and straight quotes, and text of several lines needs three single "
        "ones before and after it."
    )
    keys = read_toml_file(path, "file of remarks", newest=FORMAT, remedy=remedy)
    try:
        return Remarks.model_validate(keys)
    except ValidationError as error:
        first = error.errors()[0]
        is_unknown = first["type"] == "extra_forbidden"
        problem = "there is no such key at that place" if is_unknown else message_of(first)
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {problem}.") from None


def fitted_remarks(folder: Path, topic: Topic) -> tuple[Remarks, str]:
    """The folder's remarks or, where they do not fit, only their legend and an error to raise."""
    remarks = read_remarks(folder)
    if misfits := " ".join(remarks.misfits(topic)):
        path = folder / REMARKS_FILE
        return remarks.legend_alone, f"The remarks in {path} do not fit the results. {misfits}"
    return remarks, ""
