"""The draw that breaks ties. It reads a seed and the ratings: never an order, a label or a name."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ratings = NDArray[np.float64]  # A row for each member and a column for each candidate, 1 to 5.
Lots = NDArray[np.intp]

LOWEST, HIGHEST = 1, 5
DIGITS = 9  # Beyond these a sum depends on the order of its terms.


class Draw(NamedTuple):
    """The lower lot goes first. Those whom the ratings cannot tell apart hold the same lot."""

    members: Lots
    candidates: Lots


def draw_lots(ratings: Ratings, seed: int) -> Draw:
    """A candidate's lot is a hash of its ratings, each paired with its giver's lot, and a member's
    likewise. Repeating that until no more are told apart is known as colour refinement."""
    draw = Draw(*(np.zeros(size, np.intp) for size in ratings.shape))
    salt = hashlib.sha256(str(seed).encode() + np.sort(ratings, axis=None).astype("<f8").tobytes())
    while True:
        members = _refined(draw.members, ratings, draw.candidates, salt.digest())
        candidates = _refined(draw.candidates, ratings.T, members, salt.digest())
        if (members.max(), candidates.max()) == (draw.members.max(), draw.candidates.max()):
            return draw
        draw = Draw(members, candidates)


def on_scale(shares: NDArray[np.float64]) -> Ratings:
    """From 0, the worst rating, to 1, the best."""
    return (LOWEST + (HIGHEST - LOWEST) * shares).round(DIGITS)


def as_listed(ratings: Ratings) -> Draw:
    """The convention of Barile et al., first listed first. It serves to check their lists."""
    return Draw(*map(np.arange, ratings.shape))


def _refined(lots: Lots, rows: Ratings, other_lots: Lots, salt: bytes) -> Lots:
    pairs = np.sort(rows + 1j * other_lots, axis=1).astype("<c16")  # By rating, then by lot.
    hashes = [
        hashlib.sha256(b"%b%d:%b" % (salt, lot, row.tobytes())).digest()
        for lot, row in zip(lots, pairs, strict=True)
    ]
    places = {digest: place for place, digest in enumerate(sorted(set(hashes)))}
    return np.array([places[digest] for digest in hashes])
