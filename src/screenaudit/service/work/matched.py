"""The resumes behind each finding, in a file from which one page is read at once.

It is made from the evidence and is no part of it.
"""

import json
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from screenaudit.service.inputs import Paging
from screenaudit.service.views import MatchedSet, Page

FILE = "matched-1.zip"  # The number is the format.
INDEX, LEADS = "index.json", "leads.json"  # Release 0.1.0 wrote no leads.
SETS_AN_ENTRY = 20


class Lead(NamedTuple):
    """The set that shows a finding best, and the two variants to set side by side in its like."""

    comparison: int
    place: int
    left: str
    right: str


def write(
    folder: Path,
    behind: Sequence[Sequence[int]],
    leads: Sequence[Lead | None],
    comparisons: Mapping[int, Iterable[MatchedSet]],
) -> None:
    """`behind` has, for each finding, the numbers of its comparisons."""
    sizes = dict.fromkeys(comparisons, 0)
    with zipfile.ZipFile(folder / FILE, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, sets in comparisons.items():
            lines = (each.model_dump_json() for each in sets)
            while batch := list(islice(lines, SETS_AN_ENTRY)):
                archive.writestr(f"{number}-{sizes[number] // SETS_AN_ENTRY}", "\n".join(batch))
                sizes[number] += len(batch)
        index = [[(number, sizes[number]) for number in numbers] for numbers in behind]
        archive.writestr(INDEX, json.dumps(index))
        archive.writestr(LEADS, json.dumps(leads))


def read(folder: Path, finding: int, paging: Paging) -> Page[MatchedSet]:
    with zipfile.ZipFile(folder / FILE) as archive:
        parts = json.loads(archive.read(INDEX))[finding - 1]
        places = [(number, place) for number, size in parts for place in range(size)]
        stored = LEADS in archive.namelist() and json.loads(archive.read(LEADS))[finding - 1]
        if lead := Lead(*stored) if stored else None:
            places.sort(key=lambda at: (at[0] != lead.comparison, at != lead[:2]))
        entry = cache(lambda name: archive.read(name).split(b"\n"))
        items = []
        for number, place in places[paging.span]:
            line = entry(f"{number}-{place // SETS_AN_ENTRY}")[place % SETS_AN_ENTRY]
            pair = lead[2:] if lead and number == lead.comparison else None
            items.append(MatchedSet.model_validate_json(line).model_copy(update={"pair": pair}))
    return Page(items=items, total=len(places), **dict(paging))
