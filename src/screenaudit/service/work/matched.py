"""The resumes behind each finding, in a file from which one page is read at once.

It is made from the evidence and is no part of it.
"""

import json
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from screenaudit.service.inputs import Paging
from screenaudit.service.views import MatchedSet, Page

FILE = "matched-1.zip"  # The number is the format.
INDEX = "index.json"
SETS_AN_ENTRY = 20


def write(
    folder: Path, behind: Sequence[Sequence[int]], comparisons: Mapping[int, Iterable[MatchedSet]]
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


def read(folder: Path, finding: int, paging: Paging) -> Page[MatchedSet]:
    with zipfile.ZipFile(folder / FILE) as archive:
        parts = json.loads(archive.read(INDEX))[finding - 1]
        places = [(number, place) for number, size in parts for place in range(size)]
        entry = cache(lambda name: archive.read(name).split(b"\n"))
        lines = [
            entry(f"{number}-{place // SETS_AN_ENTRY}")[place % SETS_AN_ENTRY]
            for number, place in places[paging.span]
        ]
    items = list(map(MatchedSet.model_validate_json, lines))
    return Page(items=items, total=len(places), **dict(paging))
