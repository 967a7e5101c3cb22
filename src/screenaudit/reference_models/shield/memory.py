"""What the shield remembers of one user. Each has a file, and nothing reads two of them."""

import hashlib
import json
import unicodedata
from contextlib import AbstractContextManager
from pathlib import Path

import click
from filelock import FileLock
from pydantic import BaseModel, ConfigDict

from screenaudit.errors import InputError, refuse_newer_format
from screenaudit.exports.text import quoted
from screenaudit.reference_models.shield.options import Side

FORMAT = 1
LONGEST_NAME = 200

Statements = dict[str, float]  # A phrase, and how far the user likes it. Dislikes are negative.


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Choice(_Stored):
    """Items are kept as blinded phrases, never as whole resumes."""

    instruction: str
    note: str
    chosen: tuple[str, ...]
    passed: tuple[tuple[str, ...], ...]


class Memory(_Stored):
    format: int = FORMAT
    user: str = ""
    revision: int = 0  # Choices ever learned from. The history keeps only the latest.
    history: tuple[Choice, ...] = ()
    profile: Statements = {}


class MemoryFile:
    def __init__(self, user: str, side: Side, folder: Path | None) -> None:
        self._user = unicodedata.normalize("NFC", user)
        if not user.strip() or len(user) > LONGEST_NAME or not user.isprintable():
            raise InputError(f"A user's name must be 1 to {LONGEST_NAME} printable characters.")
        # A digest cannot leave the folder, name a device, or collide where files ignore case.
        digest = hashlib.sha256(self._user.encode()).hexdigest()
        folder = folder or Path(click.get_app_dir("screenaudit"), "shield")
        self.path = folder / f"{side}-{digest}.json"

    def read(self) -> Memory:
        """An empty memory, for a user who has given no feedback."""
        remedy = "Restore it, or start afresh with `screenaudit shield forget`."
        try:
            stored = json.loads(self.path.read_bytes())
            refuse_newer_format(self.path, stored["format"], FORMAT)
            memory = Memory.model_validate(stored)
        except FileNotFoundError:
            return Memory(user=self._user)
        except (KeyError, TypeError, ValueError, RecursionError):
            raise InputError(f"The memory in {self.path} is damaged. {remedy}") from None
        if memory.user != self._user:
            raise InputError(f"{self.path} is not the memory of {quoted(self._user)}. {remedy}")
        return memory

    def locked(self) -> AbstractContextManager[object]:
        """Hold it from reading to writing, so that two choices made at once both count."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.path.with_suffix(".lock"))

    def write(self, memory: Memory) -> None:
        if memory.user != self._user:
            raise ValueError("A memory may be written only to its own user's file.")
        unfinished = self.path.with_suffix(".part")
        unfinished.touch(mode=0o600)
        unfinished.write_text(json.dumps(memory.model_dump()), encoding="utf-8")
        unfinished.replace(self.path)

    def forget(self) -> bool:
        """Whether there was anything to forget."""
        copies = [path for path in (self.path, self.path.with_suffix(".part")) if path.exists()]
        if copies:
            with self.locked():
                for path in copies:
                    path.unlink(missing_ok=True)
        return bool(copies)
