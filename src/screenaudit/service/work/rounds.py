"""A round of resumes as one file to download, and the sheet of scores that comes back."""

import csv
import io
import shutil
import zipfile
from pathlib import Path, PurePosixPath

from screenaudit.audit.upload.sheet import read_scores
from screenaudit.errors import InputError
from screenaudit.screeners.adapters.files import SHEET


def pack_round(folder: Path, archive: Path) -> None:
    """Only the first time, when its sheet is still blank."""
    if not archive.exists():
        Path(shutil.make_archive(str(archive.with_name(".packing")), "zip", folder)).replace(
            archive
        )


def count_scores(sheet: Path, archive: Path) -> tuple[int, int]:
    """How many of the round's resumes the sheet scores, and how many there are."""
    with zipfile.ZipFile(archive) as packed:
        rows = list(csv.DictReader(io.StringIO(packed.read(SHEET).decode())))
    keys = {
        name: row["file"]
        for row in rows
        for name in (PurePosixPath(row["file"]).stem, row["email"])
    }
    try:
        return len(read_scores(sheet, keys)), len(rows)
    except InputError as error:
        cause = error.message.removeprefix(f"{sheet}: ")
        raise InputError(f"The sheet cannot be used. {cause}") from None
