"""What the operator chooses, and where the service keeps its files."""

from dataclasses import dataclass, field
from pathlib import Path

from screenaudit.options import Option

DATA, HOST, PORT = Option("data"), Option("host"), Option("port")

MEGABYTE = 10**6
ROUND, ROUND_ARCHIVE, BUNDLE = "round", "round.zip", "bundle.zip"  # In a job's folder.


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    data: Path  # Absolute. Every worker sees it at the same path.
    database: str | None = field(default=None, repr=False)  # PostgreSQL's URL, password and all.
    upload_bytes: int = 100 * MEGABYTE  # Of one file.
    storage_bytes: int = 5_000 * MEGABYTE  # Of all the uploads that one organisation keeps.
    signing_key: Path | None = None
    pdf: bool = True

    def job_folder(self, job_id: str) -> Path:
        return self.data / "jobs" / job_id

    def round_folder(self, job_id: str) -> Path:
        return self.job_folder(job_id) / ROUND

    def upload_folder(self, upload_id: str) -> Path:
        return self.data / "uploads" / upload_id
