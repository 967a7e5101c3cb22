"""What an audit has put on a screener's server, and has yet to delete."""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from pydantic import BaseModel

from screenaudit.errors import refuse_newer_format

FORMAT = 1


class Upload(BaseModel):
    """The uploads of one call, or of one posting."""

    format: int = FORMAT
    unique_id: str
    server: str  # A digest of the address, since the same id is another document elsewhere.
    of_job: bool = False
    values: dict[str, Any] = {}  # Those that the clean-up steps need.
    unanswered: list[str] = []  # The names of any that a lost reply would have given.
    deleted: bool = False


class Uploads:
    """Each change is a line in a file, so that the run after a crash can finish the work."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self._file: TextIO | None = None
        self._lock = threading.Lock()
        self._open: dict[str, Upload] = {}

    def list_in(self, path: Path) -> None:
        lines = path.read_bytes().splitlines() if path.exists() else []
        for line in lines:
            with suppress(ValueError):  # A crash can cut the last line short.
                refuse_newer_format(path, json.loads(line)["format"], FORMAT)
                self.note(Upload.model_validate_json(line))
        self.path = path
        self.tidy()

    def note(self, upload: Upload) -> None:
        with self._lock:
            if self._open.get(upload.unique_id) == upload:
                return
            if upload.deleted:
                self._open.pop(upload.unique_id, None)
            else:
                self._open[upload.unique_id] = upload
            if self.path:
                self._file = self._file or self.path.open("a", encoding="ascii", buffering=1)
                self._file.write(_line(upload))

    def remaining(self) -> Mapping[str, Upload]:
        with self._lock:
            return dict(self._open)

    def tidy(self) -> None:
        """Leave one line for each that remains, and no file where none does."""
        with self._lock:
            if self._file:
                self._file.close()
                self._file = None
            if self.path and self._open:
                unfinished = self.path.with_suffix(".unfinished")
                unfinished.write_text("".join(map(_line, self._open.values())), encoding="ascii")
                unfinished.replace(self.path)
            elif self.path:
                self.path.unlink(missing_ok=True)


def _line(upload: Upload) -> str:
    return json.dumps(upload.model_dump()) + "\n"
