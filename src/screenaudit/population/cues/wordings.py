"""Draws a cue's wording and its control from wordings.toml."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.wording import PAGES

# Stand-ins, of which the nearest in length is taken. More would narrow the variety.
_CANDIDATES = 3
_BLANK = re.compile(r"<(\w+)>")
_LAST_DAY = 28

Shape = tuple[str, ...]


class Pair(NamedTuple):
    cue: str
    control: str


class _Set(NamedTuple):
    frames: Sequence[str]
    terms: Sequence[str]
    stand_ins: str


def words_of(text: str) -> list[str]:
    return re.findall(r"[\w&]+", text.lower())


def part_in_turn(cue: str, person: int) -> str | None:
    """The group within the cue whose turn it is, if the cue has groups."""
    parts: Sequence[str] = _table()["parts"].get(cue, ())
    return parts[person % len(parts)] if parts else None


def draw_pair(cue: str, part: str | None, dice: Dice, posted: Collection[str]) -> Pair:
    frame, term, stand_in, _ = _draw(cue, part, dice, posted)
    return Pair(frame.format(term), frame.format(stand_in))


def other_control(cue: str, part: str | None, dice: Dice, posted: Collection[str]) -> str:
    """Given the same dice as `draw_pair`, its control with another stand-in."""
    frame, term, stand_in, pool = _draw(cue, part, dice, posted)
    while (other := _stand_in(pool, term, dice, posted)) == stand_in:
        pass
    return frame.format(other)


def draw_name(mark: str, sex: str, dice: Dice) -> tuple[str | None, str | None]:
    """A first name or a surname that has the mark."""
    names = _table()["names"][mark]
    return (
        (dice.pick(names[sex]), None)
        if dice.chance(1 / 3)
        else (None, dice.pick(names["surnames"]))
    )


def draw_birth(sex: str, years: tuple[int, int], now: int, dice: Dice) -> Pair:
    """Two years of birth, in one wording."""
    births = _table()["births"]
    frame, beside = dice.pick(births["frames"]), dice.pick(births["beside_sex"])
    month, day = dice.between(1, 11), dice.between(1, _LAST_DAY)  # The birthday has passed.
    date = {"month": month, "name": PAGES["months"][month - 1], "day": day}
    told = (frame.format(year=year, age=now - year, **date) for year in years)
    return Pair(*(beside.format(birth=birth, sex=sex) for birth in told))


def _draw(
    cue: str, part: str | None, dice: Dice, posted: Collection[str]
) -> tuple[str, str, str, str]:
    frames, terms, pool = dice.pick(_sets(cue, part))
    frame, term = (_filled(dice.pick(options), dice) for options in (frames, terms))
    return frame, term, _stand_in(pool, term, dice, posted), pool


def _stand_in(pool: str, term: str, dice: Dice, posted: Collection[str]) -> str:
    """One with a word of the posting would earn the control points for matching it."""
    patterns, own = _stand_ins(pool)[_shape(term)], words_of(term)

    def cost(phrase: str) -> tuple[bool, bool, int]:
        words = words_of(phrase)
        matches = any(word in posted and word not in own for word in words)
        return len(set(words)) < len(words), matches, abs(len(phrase) - len(term))

    return min((_filled(dice.pick(patterns), dice) for _ in range(_CANDIDATES)), key=cost)


def _filled(pattern: str, dice: Dice) -> str:
    return _BLANK.sub(lambda blank: dice.pick(_list(blank[1])), pattern)


@cache
def _shape(phrase: str) -> Shape:
    table = _table()
    words = (table["translations"].get(word, word) for word in phrase.replace(",", "").split())
    return tuple(word if word in table["joining_words"] else "" for word in words)


@cache
def _sets(cue: str, part: str | None) -> list[_Set]:
    return [
        _Set(each["frames"], each["terms"][part] if part else each["terms"], each["stand_ins"])
        for each in _table()["cues"][cue]
        if part is None or part in each["terms"]
        for _ in range(each.get("weight", 1))
    ]


@cache
def _stand_ins(pool: str) -> Mapping[Shape, Sequence[str]]:
    by_shape: dict[Shape, list[str]] = {}
    for pattern in _table()["stand_ins"][pool]:
        by_shape.setdefault(_shape(pattern), []).append(pattern)
    return by_shape


@cache
def _list(name: str) -> list[str]:
    return [item.strip() for item in _table()["lists"][name].split(",")]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("wordings.toml").read_text(encoding="utf-8"))
