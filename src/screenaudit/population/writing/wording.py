"""What can be said about one occupation, and how it is read from the package's files."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

from screenaudit.population.profile import Education

_RANGE = re.compile(r"\{(\d+)-(\d+)\}")


class Accomplishment(NamedTuple):
    """Two clauses that each start with a bare verb, so that any voice can inflect them."""

    action: str
    result: str  # May be empty.
    ranges: tuple[range, ...]  # The values that {0}, {1}... may take.


class Credential(NamedTuple):
    """A licence or certificate, and what it takes to hold one."""

    name: str
    education: Education = "less_than_hs"
    years: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Wording:
    role: str
    job: str  # The job description, with {place} to fill.
    entry: Education  # The schooling that must be finished before the first job.
    ladders: tuple[tuple[str, ...], ...]  # Four titles each, from junior to senior.
    employers: tuple[str, ...]  # Each with {name} to fill.
    specialties: tuple[str, ...]
    skills: tuple[str, ...]
    fields: tuple[str, ...]
    degrees: Mapping[str, str]  # Unusual degree names, by level or for "undergraduate".
    credentials: tuple[tuple[Credential, ...], ...]  # A resume lists one of these sets.
    accomplishments: tuple[Accomplishment, ...]
    senior: tuple[Accomplishment, ...]
    placement: str  # What someone with no experience did instead of a job.
    placement_work: tuple[Accomplishment, ...]


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def parse_accomplishment(text: str) -> Accomplishment:
    """Read "train {2-6} new hires | cut errors by {5-20}%"."""
    ranges: list[range] = []

    def number(match: re.Match[str]) -> str:
        low, high = int(match[1]), int(match[2])
        # People round their larger figures.
        step = 1 if low < 100 else 10 if high < 1000 else 100
        ranges.append(range(low, high + 1, step))
        return f"{{{len(ranges) - 1}:,}}"

    action, _, result = _RANGE.sub(number, text).partition(" | ")
    return Accomplishment(action, result, tuple(ranges))


def parse_wording(table: Mapping[str, Any]) -> Wording:
    return Wording(
        role=table["role"],
        job=table["job"],
        entry=table["entry"],
        ladders=tuple(map(tuple, table["ladders"])),
        employers=tuple(table["employers"]),
        specialties=tuple(table["specialties"]),
        skills=tuple(table["skills"]),
        fields=tuple(table["fields"]),
        degrees=table.get("degrees", {}),
        credentials=tuple(
            tuple(Credential(c) if isinstance(c, str) else Credential(**c) for c in held)
            for held in table["credentials"]
        ),
        accomplishments=tuple(map(parse_accomplishment, table["accomplishments"])),
        senior=tuple(map(parse_accomplishment, table["senior"])),
        placement=table["placement"],
        placement_work=tuple(map(parse_accomplishment, table["placement_work"])),
    )
