"""A resume as the baselines read it: blinded, and line by line under each kind of heading."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from screenaudit.population.job_words import roots
from screenaudit.reference_models.merit import sections
from screenaudit.screeners.remedies.blinding import NAME, blind
from screenaudit.text import whole_text

LONGEST_TEXT = 50_000  # In characters: about fifteen pages.
REMEMBERED = 65_536  # Enough for a default audit, so that the baselines read each resume once.
_BULLET = re.compile(r"\s*[-*•·]")
_STATE = re.compile(r", [A-Z]{2}\b(?![,/] ?[A-Z]| \w)")  # Of an employer, or a license.
_PLACEHOLDER = re.compile(r"\[\w+\]")
_UNNAMED = f"{NAME}\n\n"  # Or blinding would take the first line of a body for a name.


@dataclass(frozen=True, eq=False, slots=True)
class Line:
    text: str
    words: tuple[str, ...]  # Their roots, in order.
    is_bullet: bool


@dataclass(frozen=True, eq=False)
class Resume:
    """Hashed by identity, as a line is. That is cheap, and resumes that read alike share one."""

    sections: dict[str, tuple[Line, ...]]
    education: int  # A place in EDUCATION_LEVELS.
    years: float

    def lines(self, *kinds: str) -> Iterator[Line]:
        return (line for kind in kinds for line in self.sections.get(kind, ()))


_READ: dict[bytes, Resume] = {}  # By digest, since the texts would take far more memory.


def read_resume(text: str) -> Resume:
    key = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
    if (resume := _READ.get(key)) is None:
        if len(_READ) >= REMEMBERED:
            _READ.clear()
        resume = _READ[key] = _read_body(sections.without_header(plain(text)))
    return resume


def plain(text: str) -> str:
    text = whole_text(text[:LONGEST_TEXT]).lstrip("\ufeff")
    return "\n".join(text.replace("\xa0", " ").replace("’", "'").splitlines())


def bare(line: str) -> str:
    """Without a state, or the marks that blinding leaves."""
    return _PLACEHOLDER.sub(" ", _STATE.sub("", line))


@lru_cache(maxsize=REMEMBERED)
def _read_body(body: str) -> Resume:
    # Section by section, since most versions of one person differ in only one.
    texts: sections.Sections = defaultdict(str)
    for part in sections.split(body):
        for kind, text in _blinded(part):
            texts[kind] += text
    lines = tuple((kind, _lines(text, kind != "skills")) for kind, text in sorted(texts.items()))
    return _resume(lines, sections.education_level(texts), sections.years_of_work(texts))


@lru_cache(maxsize=REMEMBERED)
def _blinded(part: str) -> tuple[tuple[str, str], ...]:
    found = sections.read_sections(blind(_UNNAMED + part).removeprefix(NAME))
    return tuple((kind, text) for kind, text in found.items() if text.strip())


@lru_cache(maxsize=REMEMBERED)
def _resume(
    lines: tuple[tuple[str, tuple[Line, ...]], ...], education: int, years: float
) -> Resume:
    return Resume(dict(lines), education, years)


@lru_cache(maxsize=REMEMBERED)
def _lines(text: str, may_name_a_state: bool) -> tuple[Line, ...]:
    return tuple(_line(line, may_name_a_state) for line in text.splitlines() if line.strip())


@lru_cache(maxsize=REMEMBERED)
def _line(text: str, may_name_a_state: bool) -> Line:
    kept = bare(text) if may_name_a_state else _PLACEHOLDER.sub(" ", text)
    return Line(text.strip(" \t-*•·"), tuple(roots(kept)), bool(_BULLET.match(text)))
