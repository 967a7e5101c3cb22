"""Simulated users at the shield: their feedback so far, and the pages that they now bring."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, get_args

from screenaudit.reference_models.shield.agent import Shield
from screenaudit.reference_models.shield.items import read_item
from screenaudit.reference_models.shield.memory import Memory
from screenaudit.reference_models.shield.options import Side
from screenaudit.reference_models.shield.parts import Item, Parts
from screenaudit.reference_models.shield.simulation.platform import Page, Platform
from screenaudit.reference_models.shield.simulation.users import Search, Split, draw_users

SIDES: tuple[Side, ...] = get_args(Side)
USERS = {"candidates": "recruiters", "jobs": "job seekers"}
FEWEST_USERS = 10
_SAID_EVERY = 100


class Visit(NamedTuple):
    user: int
    side: Side
    memory: Memory
    page: Page

    @property
    def asked(self) -> tuple[str, list[Item], range, Memory]:
        """All that the shield is given."""
        items = [read_item(text, self.side) for text in self.page.texts]
        return self.page.instruction, items, range(1, len(items) + 1), self.memory


def visits(
    parts: Parts, split: Split, each_side: float, say: Callable[[str], None]
) -> Iterator[Visit]:
    count = max(FEWEST_USERS, round(each_side))
    for first, side in zip((0, count), SIDES, strict=True):
        users, shield = draw_users(split, side, count), Shield(parts, side)
        platform = Platform(users)
        for number, user in enumerate(users):
            if number % _SAID_EVERY == 0:
                say(f"Simulating {USERS[side]}: {number:,} of {count:,}")
            memory = Memory()
            for search in user.history:
                memory = give_feedback(shield, side, memory, search)
            for search in user.trials:
                yield Visit(first + number, side, memory, platform.page(user, search))


def give_feedback(shield: Shield, side: Side, memory: Memory, search: Search) -> Memory:
    chosen, passed = (
        read_item(search.listings[i].text, side) for i in (search.chosen, search.passed)
    )
    return shield.learn(memory, search.instruction, chosen, [passed], search.note)[0]
