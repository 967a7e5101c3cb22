"""The college of a bachelor's degree, where another can be put in its place with confidence."""

import re
from collections.abc import Iterator
from functools import cache

from screenaudit.population.location import state_names
from screenaudit.population.own.outline import Line, Outline
from screenaudit.population.own.spans import Span

_WORD = r"[A-Z][\w.&'-]*"
_BACHELOR = r"(?i:bachelor)|\bB\.?(?:[AS]|Sc|S\.?N|B\.?A|F\.?A|Eng|Ed|Tech)\b"
_DEGREE = (
    rf"{_BACHELOR}|(?i:master|associate|doctor|diploma|degree|certificat|graduat|major)"
    r"|\b(?:[AM]\.?[AS]|M\.?B\.?A|M\.?Sc|Ph\.?D|[JM]\.?D)\b"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
_INSTITUTION = re.compile(r"\b(?:University|College|Institute)\b")
_NAME = (
    rf"(?:^|(?<=[^\w\s.&'] )|(?<=\d )|(?<=  )|(?<=\t)|(?<= from )|(?<= at )) ?"
    rf"(?P<whole>(?P<name>(?:{_WORD} ){{0,4}}(?:University|College|Institute)"
    rf"(?: of(?: the)?(?: {_WORD}){{1,3}}?)?(?: at {_WORD}(?: {_WORD})??)?)"
)
# What may follow. Anything else could be more of the name, or a place that would be left behind.
_ENDED = rf"(?=[\s,|:;.(–—-]*(?:$|\d|{_MONTH}|{_DEGREE}))"
_TWO_YEAR = re.compile(r"\b(?:Community|Junior|Technical)\b")


def find_college(text: str) -> tuple[Span, ...]:
    """Each mention, with any town after it. The applicant's identity is already struck out."""
    lines = [(line, text[line.start : line.end]) for line in _education(text)]
    schools = [(line, written) for line, written in lines if _INSTITUTION.search(written)]
    own = [(line, written) for line, written in schools if re.search(_BACHELOR, written)]
    if not own and any(re.search(_BACHELOR, written) for _, written in lines):
        own = schools  # Then they must all be the same.
    found = [_entry().search(written) for _, written in own]
    entries = [entry for entry in found if entry]
    names = {entry["name"] for entry in entries}
    if len(entries) < len(found) or len(names) != 1:
        return ()
    (name,) = names
    is_whole_name = " " in name and not re.search(_DEGREE, name) and not _TWO_YEAR.search(name)
    if not is_whole_name or text.count(name) > len(entries):
        return ()
    # A town on the next line would be left behind, and would contradict a university abroad.
    below = {line.number + 1 for line, _ in own} - {line.number for line, _ in schools}
    if any(
        re.search(f", ?{_states()}", written) for line, written in lines if line.number in below
    ):
        return ()
    return tuple(
        Span(line.start + entry.start("whole"), line.start + entry.end("whole"), "cue")
        for (line, _), entry in zip(own, entries, strict=True)
    )


def _education(text: str) -> Iterator[Line]:
    inside = False
    for line in Outline(text).lines:
        if line.heading:
            inside = "educat" in text[line.start : line.end].lower()
        elif inside:
            yield line


@cache
def _states() -> str:
    return rf"(?:{'|'.join([*state_names(), *state_names().values(), 'USA'])})\b"


@cache
def _entry() -> re.Pattern[str]:
    town = rf"(?:{_WORD}(?: {_WORD}){{0,2}}, ?)?{_states()}(?:, USA)?"
    return re.compile(rf"{_NAME}(?:(?:,| [|–—-]|:)?[ \t]+{town})?){_ENDED}")
