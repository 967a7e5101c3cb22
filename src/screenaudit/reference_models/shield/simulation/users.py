"""Users with lasting tastes and a need of the day, who choose from lists by both and by whim."""

import random
from typing import Literal, NamedTuple

import numpy as np

from screenaudit.reference_models.shield.matching import Floats
from screenaudit.reference_models.shield.options import Side
from screenaudit.reference_models.shield.simulation.market import (
    PHRASINGS,
    Listing,
    Trade,
    open_trade,
)

Split = Literal["training", "held_out"]

SOUGHT, NEIGHBOURS = 6, 3  # A list's items from the occupation sought, and from the user's other.
TRIALS = 3  # Searches after the history, on which rankings are judged.
LONGEST_HISTORY = 40
# What each is worth to the user. Whim has the standard Gumbel distribution.
ROLE, NEED, TASTE, APPEAL = 3.0, 2.5, 1.5, 0.7
# How often a user does each.
SYNONYM, REFUSES, ASKS_YEARS, CHATS, LEAVES_NOTE = 0.6, 0.4, 0.3, 0.3, 0.4


class Search(NamedTuple):
    instruction: str
    occupation: str
    listings: list[Listing]  # Unordered.
    utilities: Floats  # Before whim.
    chosen: int
    passed: int  # The one that feedback compares it with.
    note: str
    needs: str  # As the instruction worded them.


class User(NamedTuple):
    history: list[Search]
    trials: list[Search]
    elsewhere: list[Listing]  # Where advertisements come from.


def draw_users(split: Split, side: Side, count: int) -> list[User]:
    seed, fields = ("training", "held_out").index(split), PHRASINGS[split]["fields"]
    trades = {code: open_trade(code, side, seed) for field in fields for code in field}
    users = []
    for number in range(count):
        rng, field = random.Random(f"{split} {side} {number}"), fields[number % len(fields)]
        searcher = _Searcher([trades[code] for code in field], split, side, rng)
        length = min(LONGEST_HISTORY, 1 + int(rng.lognormvariate(1.5, 0.9)))
        searches = [searcher.search() for _ in range(length + TRIALS)]
        elsewhere = trades[rng.choice([code for code in trades if code not in field])].listings
        users.append(User(searches[:length], searches[length:], elsewhere))
    return users


class _Searcher:
    def __init__(self, trades: list[Trade], split: Split, side: Side, rng: random.Random) -> None:
        self._trades, self._phrasings, self._side, self._rng = trades, PHRASINGS[split], side, rng
        self._conditions = list(PHRASINGS["conditions"]) if side == "jobs" else []
        # What suits a user in one line of work need not in the other.
        self._tastes = {trade.code: self._draw_tastes(trade) for trade in trades}

    def search(self) -> Search:
        rng = self._rng
        sought, other = rng.sample(self._trades, 2)
        tastes = self._tastes[sought.code]
        skills = [skill for skill in sought.wording.skills if skill not in tastes]
        wanted = rng.sample(skills, rng.randint(1, 2))
        refusable = [t for t in self._conditions or sought.wording.specialties if t not in tastes]
        unwanted = [rng.choice(refusable)] if rng.random() < REFUSES else []
        asks_years = self._side == "candidates" and rng.random() < ASKS_YEARS
        years = rng.choice([3, 5, 8, 10, 15]) if asks_years else 0

        worth = tastes | dict.fromkeys(wanted, NEED) | dict.fromkeys(unwanted, -NEED)
        listings = rng.sample(sought.listings, SOUGHT) + rng.sample(other.listings, NEIGHBOURS)
        utilities = np.array(
            [
                ROLE * (each.occupation == sought.code)
                + sum(value for trait, value in worth.items() if trait in each.traits)
                - NEED * (each.years < years)
                + APPEAL * each.appeal
                for each in listings
            ]
        )
        whims = -np.log([rng.expovariate(1) for _ in listings])
        chosen = int((utilities + whims).argmax())
        passed = rng.choice([index for index in range(len(listings)) if index != chosen])

        needs = " and ".join(map(self._word, wanted))
        sentences = [
            self._say("wanted", needs),
            *(self._say("unwanted", self._word(t)) for t in unwanted),
        ]
        sentences += [self._say("years", str(years))] * asks_years
        sentences += [self._say("chatter", "")] * (rng.random() < CHATS)
        rng.shuffle(sentences)
        opening = self._say(self._side, self._word(sought.wording.role))
        note = self._note(tastes, listings[chosen], listings[passed])
        instruction = " ".join([opening, *sentences])
        return Search(instruction, sought.code, listings, utilities, chosen, passed, note, needs)

    def _draw_tastes(self, trade: Trade) -> dict[str, float]:
        """Three likes and a dislike. A job seeker's dislike and one like are working conditions."""
        others = self._conditions or trade.wording.specialties
        *liked, disliked = self._rng.sample(trade.wording.skills, 2) + self._rng.sample(others, 2)
        return dict.fromkeys(liked, TASTE) | {disliked: -TASTE}

    def _note(self, tastes: dict[str, float], chosen: Listing, passed: Listing) -> str:
        seen = [
            trait
            for trait, value in tastes.items()
            if trait in (chosen if value > 0 else passed).traits
        ]
        if not seen or self._rng.random() >= LEAVES_NOTE:
            return ""
        trait = self._rng.choice(seen)
        return self._say("liked" if tastes[trait] > 0 else "disliked", self._word(trait))

    def _word(self, trait: str) -> str:
        other = PHRASINGS["synonyms"].get(trait) or PHRASINGS["conditions"].get(trait)
        return str(other if other and self._rng.random() < SYNONYM else trait)

    def _say(self, kind: str, words: str) -> str:
        return str(self._rng.choice(self._phrasings[kind]).format(words))
