"""What a bundle says that it was made with, and what to install in order to redo it.

A forger can claim any version. So a claim only ever leads from `failed` to `intact`.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from packaging.version import InvalidVersion, Version

from screenaudit.evidence.archive import Archive
from screenaudit.evidence.versions import LIBRARIES, RELEASE, REQUIREMENTS_FILE, differing, pins
from screenaudit.version import __version__


@dataclass(frozen=True)
class Maker:
    versions: Mapping[str, str]
    has_requirements: bool

    @classmethod
    def of(cls, archive: Archive, audited_with: Mapping[str, str]) -> Self:
        return cls(
            {**archive.manifest.made_with, **audited_with}, REQUIREMENTS_FILE in archive.names
        )

    @property
    def release(self) -> Version | None:
        with suppress(InvalidVersion):
            return Version(str(self.versions.get("screenaudit")))
        return None

    @property
    def is_other(self) -> bool:
        return self.release is not None and bool(differing(self.versions, RELEASE))

    @property
    def is_later(self) -> bool:
        return self.release is not None and self.release > Version(__version__)

    @property
    def other_libraries(self) -> list[str]:
        return differing(self.versions, LIBRARIES)

    def remedy(self) -> Iterator[str]:
        if self.is_other:
            yield f"By its own account it was made by screenaudit {self.release}, " + (
                "with other methods or data than the copy of that name which is installed here."
                if self.release == Version(__version__)
                else f"and this is {__version__}."
            )
        libraries = pins({name: v for name, v in self.versions.items() if name != "screenaudit"})
        # As constraints, the file can choose the version of a library, and cannot add one.
        command = ["-c", REQUIREMENTS_FILE] if self.has_requirements else libraries
        unpack = f"take {REQUIREMENTS_FILE} out of the bundle, " * self.has_requirements
        yield (
            f"To settle it, {unpack}install what made the bundle in a new environment, and verify "
            f"it there. In a clone of screenaudit {self.release or __version__}, run: "
            f"pip install {' '.join(['.', *command])}"
        )
        yield (
            "Anyone can claim other versions. If they cannot be had from their publishers, or do "
            "not verify the bundle, treat it as failed."
        )
