"""Women's and historically Black colleges, with the matches from scripts/build_colleges.py."""

import csv
from functools import cache
from importlib.resources import files
from typing import Literal

from screenaudit.population.cues.wordings import Pair

CollegeKind = Literal["historically_black", "womens"]


@cache
def college_pairs(kind: CollegeKind, degree: str, sex: str) -> list[Pair]:
    """Those that a person of this sex could have attended, each as often as its weight."""
    text = files(__package__).joinpath("matched_colleges.csv").read_text(encoding="utf-8")
    return [
        Pair(row["college"], row["match"])
        for row in csv.DictReader(text.splitlines())
        if (row["kind"], row["degree"]) == (kind, degree) and row["only_for"] in ("", sex)
        for _ in range(int(row["weight"]))
    ]
