"""The part of results.json that describes a file of recorded decisions."""

from screenaudit.results.base import Frozen


class Recorded(Frozen):
    rows: int
