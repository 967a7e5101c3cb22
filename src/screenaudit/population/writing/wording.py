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
    """Two clauses that each start with a bare verb, so that any voice can inflect them.

    Either may offer wordings as <one;another>, may name a {tool} or a {skill}, and may have a later
    verb that is inflected too, as in "count stock and *order more".
    """

    action: str
    result: str  # May be empty.
    ranges: tuple[range, ...]  # The values that {0}, {1}... may take.


class Credential(NamedTuple):
    """A license or certificate, and what it takes to hold one. Its name may have {state}."""

    name: str
    education: Education = "less_than_hs"
    years: int = 0

    @property
    def stateless(self) -> str:
        """Its name as a posting gives it."""
        return self.name.replace(", {state}", "").replace("{state} ", "")


@dataclass(frozen=True, slots=True, kw_only=True)
class Wording:
    role: str
    entry: Education  # The schooling that must be finished before the first job.
    ladders: tuple[tuple[str, ...], ...]  # Four titles each, from junior to senior.
    employers: tuple[str, ...]  # Each with {name} to fill.
    specialties: tuple[str, ...]
    skills: tuple[str, ...]  # The most central first.
    common_skills: tuple[str, ...]  # Shared with similar occupations.
    tools: tuple[str, ...]
    fields: tuple[str, ...]
    degrees: Mapping[str, str]  # Unusual degree names, by level or for "undergraduate".
    licenses: tuple[Credential, ...]  # Held by everyone in the job.
    certificates: tuple[Credential, ...]
    awards: tuple[str, ...]
    memberships: tuple[str, ...]
    work: tuple[Accomplishment, ...]
    common_work: tuple[Accomplishment, ...]
    senior: tuple[Accomplishment, ...]
    tool_work: tuple[Accomplishment, ...]
    skill_work: tuple[Accomplishment, ...]
    projects: tuple[Accomplishment, ...]
    placement: str  # What someone with no experience did instead of a job.
    placement_work: tuple[Accomplishment, ...]
    about: str  # How a posting describes the employer, with {employer} and {place} to fill.
    responsibilities: tuple[str, ...]

    @property
    def terms(self) -> tuple[str, ...]:
        return self.skills + self.tools + self.specialties


_PHRASES = (
    *("employers", "specialties", "skills", "common_skills", "tools", "fields", "awards"),
    *("memberships", "responsibilities"),
)
_CREDENTIALS = ("licenses", "certificates")
BULLETS = ("work", "common_work", "senior", "tool_work", "skill_work", "projects", "placement_work")


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


PAGES = read_toml("pages.toml")


def parse_accomplishment(text: str) -> Accomplishment:
    """Read "train {2-6} new hires | cut errors by {5-20}%"."""
    ranges: list[range] = []

    def number(match: re.Match[str]) -> str:
        low, high = int(match[1]), int(match[2])
        # People round their larger figures.
        is_estimate = text[: match.start()].endswith("about ") or low >= 30
        step = 5 if is_estimate and low % 5 == 0 and high - low >= 10 else 1
        step = step if low < 100 else 10 if high < 1000 else 100
        ranges.append(range(low, high + 1, step))
        return f"{{{len(ranges) - 1}:,}}"

    action, _, result = _RANGE.sub(number, text).partition(" | ")
    return Accomplishment(action, result, tuple(ranges))


def parse_wording(table: Mapping[str, Any]) -> Wording:
    lists: dict[str, Any] = {key: tuple(table.get(key, ())) for key in _PHRASES}
    lists |= {key: tuple(map(_credential, table.get(key, ()))) for key in _CREDENTIALS}
    lists |= {key: tuple(map(parse_accomplishment, table[key])) for key in BULLETS}
    return Wording(
        role=table["role"],
        entry=table["entry"],
        ladders=tuple(map(tuple, table["ladders"])),
        degrees=table.get("degrees", {}),
        placement=table["placement"],
        about=table["about"],
        **lists,
    )


def _credential(entry: str | Mapping[str, Any]) -> Credential:
    return Credential(entry) if isinstance(entry, str) else Credential(**entry)
