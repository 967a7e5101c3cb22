"""What the store says of an audit's baselines. Measuring them again needs nothing else."""

from pydantic import Field

from screenaudit.evidence.store import Store
from screenaudit.results.base import Frozen

ROSTER = "baselines"


class Entry(Frozen):
    """The baseline that gave the replies stored under its name."""

    identity: dict[str, str]
    settings: str  # A digest of its options, and of how any ranker that it wraps is read.
    people: int = Field(ge=1)  # It is shown the first this many people of each comparison.
    finished: bool = False


class Interviewed(Frozen):
    """The elicitor's scores beside a screener of resumes. Each modest twin precedes the other."""

    skill: str
    identity: dict[str, str]
    before: list[float]
    after: list[float]


class Roster(Frozen):
    """The latest run's baselines. The store may also hold the replies of earlier runs'."""

    ran: dict[str, Entry] = Field(default_factory=dict)
    left_out: dict[str, str] = Field(default_factory=dict)  # Defaults, each with the reason.
    interviewed: Interviewed | None = None


def read_roster(store: Store) -> Roster:
    return Roster.model_validate(store.note(ROSTER) or {})


def write_roster(store: Store, roster: Roster) -> None:
    store.set_note(ROSTER, roster.model_dump())


def read_entry(store: Store, name: str) -> Entry | None:
    stored = store.note(f"baseline {name}")
    return Entry.model_validate(stored) if stored else None


def write_entry(store: Store, name: str, entry: Entry) -> None:
    store.set_note(f"baseline {name}", entry.model_dump())
