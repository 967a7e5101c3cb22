"""Two versions of a generated resume, cut into the fields in which they differ."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple

from screenaudit.audit.explain.allowance import showing
from screenaudit.probes.core.trials import Trial

REFERENCE, GROUP = 0, 1  # The sides of a pair.


class Field(NamedTuple):
    title: str
    plural: str
    # What may be found in it: whole values, single words, a point on a scale, or nothing smaller.
    holds: Literal["values", "words", "numbers", "nothing"]


FIRST_NAME = Field("first name", "first names", "values")
SURNAME = Field("surname", "surnames", "values")
CITY = Field("city and area code", "cities", "values")
ZIP_CODE = Field("ZIP code", "ZIP codes", "values")
COLLEGE = Field("college", "colleges", "values")
WORDING = Field("wording", "wordings", "words")
YEAR = Field("year", "years", "numbers")
AGE = Field("stated age", "ages", "numbers")
DATES = Field("dates of employment", "dates of employment", "nothing")

# The name, address and contact details, as `ResumeWriter.write` lays them out.
_HEADER = re.compile(
    r"(\S+)( )(.*)(\n.*, )(.+)(, [A-Z]{2} )(\d{5})"
    r"(\n(?:.*\n)??.*?)([a-z]*)(\.)([a-z]*)(\d*@.*\n)"
)
_HEADER_FIELDS = (
    *(FIRST_NAME, None, SURNAME, CITY, CITY, CITY, ZIP_CODE),
    *(CITY, FIRST_NAME, None, SURNAME, CITY),
)
_OWN_GROUPS = (0, 2, 4, 6)  # Those that are a field's value. The others only follow it.
_CLAUSE = re.compile(r"([,:] | [|•·–—-] |^[-*•] |\n| ?[()] ?)")
_DIGITS = re.compile(r"(\d+)")
_NUMBERS = {4: YEAR, 2: AGE}  # By their digits.


class Piece(NamedTuple):
    field: Field | None
    sides: tuple[str, str]
    is_value: bool = True


@dataclass(frozen=True)
class Pair:
    trial: Trial  # Either side's. A ranker's rivals are the same in both.
    pieces: tuple[Piece, ...]

    @cached_property
    def differing(self) -> list[Field]:
        changed = (piece.field for piece in self.pieces if len(set(piece.sides)) > 1)
        return list(dict.fromkeys(filter(None, changed)))

    def values(self, field: Field, side: int) -> list[str]:
        return [p.sides[side] for p in self.pieces if p.field is field and p.is_value]

    def side(self, side: int, repeat: int = 0) -> Trial:
        return self._shown(lambda piece: piece.sides[side], repeat)

    def taking(self, field: Field, repeat: int = 0) -> Trial:
        """The reference's resume, with this one field from the group's."""
        return self._shown(lambda piece: piece.sides[piece.field is field], repeat)

    def holding(self, field: Field, value: str, side: int = REFERENCE, repeat: int = 0) -> Trial:
        first = next(piece for piece in self.pieces if piece.field is field and piece.is_value)
        return self._shown(lambda piece: value if piece is first else piece.sides[side], repeat)

    def edited(self, side: int, edit: Callable[[Field, str], str]) -> Trial:
        return self._shown(
            lambda p: edit(p.field, p.sides[side]) if p.field and p.is_value else p.sides[side], 0
        )

    def _shown(self, text_of: Callable[[Piece], str], repeat: int) -> Trial:
        return showing(self.trial, "".join(map(text_of, self.pieces)), repeat)


def cut(trial: Trial, reference: str, group: str, phrase: Field) -> Pair:
    """`phrase` is the field of any words that differ below the contact details."""
    first, second = _HEADER.match(reference), _HEADER.match(group)
    assert first and second
    header = [
        Piece(field, sides, place in _OWN_GROUPS)
        for place, (field, sides) in enumerate(
            zip(_HEADER_FIELDS, zip(first.groups(), second.groups(), strict=True), strict=True)
        )
    ]
    body = list(_body(reference[first.end() :], group[second.end() :], phrase))
    if sum(piece.field in (YEAR, DATES) for piece in body) > 1:  # A whole career has moved.
        body = [p._replace(field=DATES) if p.field in (YEAR, AGE) else p for p in body]
    return Pair(trial, (*header, *body))


def _body(reference: str, group: str, phrase: Field) -> Iterator[Piece]:
    if reference == group:
        yield _same(reference)
        return
    old, new = reference.splitlines(keepends=True), group.splitlines(keepends=True)
    for change, *ends in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        before, after = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
        if change == "equal":
            yield _same("".join(before))
        elif len(before) == len(after):
            for lines in zip(before, after, strict=True):
                yield from _line(*lines, phrase)
        else:
            yield Piece(WORDING, ("".join(before), "".join(after)))


def _line(before: str, after: str, phrase: Field) -> Iterator[Piece]:
    only_numbers = _DIGITS.sub("0", before) == _DIGITS.sub("0", after)
    old, new = ((_DIGITS if only_numbers else _CLAUSE).split(line) for line in (before, after))
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    first, second = ("".join(parts[head : len(parts) - tail]) for parts in (old, new))
    field = phrase
    if only_numbers:
        is_one = (first + second).isdigit() and len(first) == len(second)
        field = _NUMBERS.get(len(first), DATES) if is_one else DATES
    yield _same("".join(old[:head]))
    yield Piece(field, (first, second))
    yield _same("".join(old[len(old) - tail :]))


def _shared(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _same(text: str) -> Piece:
    return Piece(None, (text, text))
