"""How one person lays out a page. Each habit is drawn by itself, so few pages look alike."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.wording import PAGES

_HABITS = PAGES["layout"]
_SECTIONS = {text.lower(): key for key, texts in PAGES["headings"].items() for text in texts}


class Layout(NamedTuple):
    contact: str
    order: Sequence[str]
    job: str
    month: str
    dash: str
    degree: str
    graduation: str
    bullet: str
    full_stop: str
    skills: str  # "line", "split" or "list".
    separator: str
    headings: Mapping[str, str]

    def date(self, month: int) -> str:
        year, number = divmod(month, 12)
        name = PAGES["months"][number]
        return self.month.format(year=year, number=number + 1, name=name, short=name[:3])

    def bulleted(self, lines: Sequence[str], *, sentences: bool = False) -> list[str]:
        end = self.full_stop * sentences
        return [f"{self.bullet}{line}{'' if line[-1] == '.' else end}" for line in lines]


def sections_of(resume: str) -> Iterator[tuple[str, int]]:
    """The sections of a generated resume, each with where its heading starts."""
    for heading in re.finditer(r"(?<=\n\n).+", resume):
        if section := _SECTIONS.get(heading[0].lower()):
            yield section, heading.start()


def draw_layout(seed: int) -> Layout:
    dice = Dice(seed, "layout")
    habits = {key: dice.pick(options) for key, options in _HABITS.items()}
    capitals = dice.chance(0.55)
    headings = {key: dice.pick(options) for key, options in PAGES["headings"].items()}
    headings["recent"] = f"Recent {headings['work']}"
    return Layout(**habits, headings={k: h.upper() if capitals else h for k, h in headings.items()})
