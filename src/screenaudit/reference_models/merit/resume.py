"""A resume as the baselines read it: blinded, and line by line under each kind of heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from screenaudit.population.job_words import roots
from screenaudit.reference_models.merit import sections
from screenaudit.screeners.remedies.blinding import NAME, blind
from screenaudit.text import whole_text

LONGEST_TEXT = 50_000  # In characters: about fifteen pages.
_BULLET = re.compile(r"\s*[-*•·]")
_STATE = re.compile(r", [A-Z]{2}\b(?![,/] ?[A-Z]| \w)")  # Of an employer, or a license.
_PLACEHOLDER = re.compile(r"\[\w+\]")
_UNNAMED = f"{NAME}\n\n"  # Or blinding would take the first line of a body for a name.


class Line(NamedTuple):
    text: str
    words: tuple[str, ...]  # Their roots, in order.
    is_bullet: bool


@dataclass(frozen=True, eq=False)
class Resume:
    """Hashed by identity, which is cheap: `read_resume` gives one object for one body."""

    sections: dict[str, tuple[Line, ...]]
    education: int  # A place in EDUCATION_LEVELS.
    years: float

    def lines(self, *kinds: str) -> Iterator[Line]:
        return (line for kind in kinds for line in self.sections.get(kind, ()))


def read_resume(text: str) -> Resume:
    return _read_body(sections.without_header(plain(text)))


def plain(text: str) -> str:
    text = whole_text(text[:LONGEST_TEXT]).lstrip("\ufeff")
    return "\n".join(text.replace("\xa0", " ").replace("’", "'").splitlines())


@lru_cache(maxsize=8192)
def _read_body(body: str) -> Resume:
    found = sections.read_sections(blind(_UNNAMED + body).removeprefix(NAME))
    lines = {
        kind: tuple(_line(line, kind != "skills") for line in text.splitlines() if line.strip())
        for kind, text in found.items()
    }
    return Resume(lines, sections.education_level(found), sections.years_of_work(found))


@lru_cache(maxsize=65536)
def _line(text: str, may_name_a_state: bool) -> Line:
    kept = _PLACEHOLDER.sub(" ", _STATE.sub("", text) if may_name_a_state else text)
    return Line(text.strip(" \t-*•·"), tuple(roots(kept)), bool(_BULLET.match(text)))
