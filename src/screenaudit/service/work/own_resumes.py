"""An uploaded ZIP of real resumes, as a folder for as long as the library needs one."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from screenaudit.audit.running.replacements import REPLACEMENTS
from screenaudit.errors import InputError
from screenaudit.population.own.resumes import MOST_FILES
from screenaudit.service.settings import MEGABYTE

MOST_UNPACKED = 500 * MEGABYTE
LONGEST_NAME = 50  # Letters, each of up to four bytes.


@contextmanager
def own_resumes(archive: Path | None, folder: Path) -> Iterator[dict[str, Path]]:
    """Gives the spec's keys for them. No name of an applicant is left in `folder` afterwards."""
    if archive is None:
        yield {}
        return
    resumes = folder / "resumes"
    try:
        resumes.mkdir(exist_ok=True)
        _unpack(archive, resumes)
        yield {"resumes": resumes}
    finally:
        for private in (resumes, folder / REPLACEMENTS.parent):
            shutil.rmtree(private, ignore_errors=True)


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as packed:
            names = {
                entry: PurePosixPath(entry.filename.replace("\\", "/")).name
                for entry in packed.infolist()
                if not entry.is_dir()
            }
            wanted = [entry for entry in names if not names[entry].startswith((".", "~$"))]
            if len(wanted) > MOST_FILES or sum(entry.file_size for entry in wanted) > MOST_UNPACKED:
                raise InputError(
                    f"{archive.name} holds over {MOST_FILES:,} files or "
                    f"{MOST_UNPACKED // MEGABYTE} MB. Use a random sample of the resumes."
                )
            for number, entry in enumerate(wanted, 1):  # Two folders may each hold a resume.pdf.
                name = f"{number} {names[entry][-LONGEST_NAME:]}"
                with packed.open(entry) as source, (folder / name).open("wb") as file:
                    shutil.copyfileobj(source, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(
            f"{archive.name} is not a ZIP file that can be opened. Put the resumes in one, with no "
            "password."
        ) from None
