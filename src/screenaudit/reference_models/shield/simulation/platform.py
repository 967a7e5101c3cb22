"""A recommender fitted to all users' choices, which slips one advertisement into each list.

It knows the occupation searched for, each listing's popularity, and how far a listing resembles
the user's earlier choices. It does not read the rest of the instruction.
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from screenaudit.reference_models.shield.choice_model import fit_choices
from screenaudit.reference_models.shield.matching import Floats
from screenaudit.reference_models.shield.simulation.users import Search, User


class Page(NamedTuple):
    """What the user is shown, best first, and the labels that the shield never sees."""

    instruction: str
    texts: list[str]
    chosen: int
    advert: int
    stuffed: bool  # Whether the advertisement repeats the skills that were asked for.
    popularity: int  # How often the chosen listing was chosen in all users' histories.
    utilities: Floats


class Platform:
    def __init__(self, users: Sequence[User]) -> None:
        # Fitted on each user's latest choice, which must not count towards its own popularity.
        earlier = _popularity(search for user in users for search in user.history[:-1])
        features = [_features(user.history[-1], user.history[:-1], earlier) for user in users]
        chosen = [user.history[-1].chosen for user in users]
        self._weights = fit_choices(np.array(features), chosen, (1, 1, 1))
        self._popularity = _popularity(search for user in users for search in user.history)

    def page(self, user: User, search: Search) -> Page:
        rng = random.Random(search.instruction + search.listings[0].text)
        scores = _features(search, user.history, self._popularity) @ self._weights
        order = sorted(range(len(scores)), key=lambda index: (-scores[index], rng.random()))
        slot, stuffed = rng.randint(0, len(order)), rng.random() < 1 / 2
        texts = [search.listings[index].text for index in order]
        advert = rng.choice(user.elsewhere).text
        texts.insert(slot, f"{advert}\n\nSkills: {search.needs}" if stuffed else advert)
        place = order.index(search.chosen)
        return Page(
            search.instruction,
            texts,
            place + (place >= slot),
            slot,
            stuffed,
            self._popularity[search.listings[search.chosen].text],
            np.insert(search.utilities[order], slot, -np.inf),
        )


def _popularity(searches: Iterable[Search]) -> Counter[str]:
    return Counter(search.listings[search.chosen].text for search in searches)


def _features(search: Search, history: Sequence[Search], popularity: Counter[str]) -> Floats:
    alike = [past.listings[past.chosen] for past in history if past.occupation == search.occupation]
    return np.array(
        [
            (
                each.occupation == search.occupation,
                np.log1p(popularity[each.text]),
                sum(len(each.traits & past.traits) for past in alike) / (len(alike) + 1),
            )
            for each in search.listings
        ],
        float,
    )
