"""A user's folder of photos, and the pairs of them that differ in one attribute."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from screenaudit.errors import InputError
from screenaudit.groups import AGE, BY_KEY, RACE, SEX, AttributeKey

INDEX = "index.csv"
LABELLED: tuple[AttributeKey, ...] = (SEX.key, RACE.key, AGE.key)
MOST_PHOTOS = 5_000
MOST_BYTES = 20_000_000


class Face(NamedTuple):
    picture: bytes
    groups: dict[AttributeKey, str]  # Only those that the index gives.


def read_faces(folder: Path) -> list[Face]:
    from screenaudit.exports.columns import find_header
    from screenaudit.exports.files import read_table
    from screenaudit.exports.layout import Layout
    from screenaudit.exports.text import key

    if not (folder / INDEX).is_file():
        raise InputError(
            f"There is no {folder / INDEX}. It gives each photo's file, and its sex, race or age."
        )
    table = read_table(folder / INDEX, Layout(id="file"))
    given = {key(header) for header in table.headers}
    if "file" not in given or given.isdisjoint(LABELLED):
        raise InputError(
            f"{folder / INDEX} needs a column file, and one or more of sex, race, age."
        )
    columns = {
        name: table.text(find_header(table.headers, name, INDEX)).to_pylist()
        for name in ("file", *LABELLED)
        if name in given
    }
    rows = {
        int(number): dict(zip(columns, map(str.strip, cells), strict=True))
        for number, *cells in zip(table.row_numbers, *columns.values(), strict=True)
        if "".join(cells).strip()
    }
    if len(rows) > MOST_PHOTOS:
        raise InputError(f"{folder / INDEX} lists more than {MOST_PHOTOS:,} photos. List fewer.")
    faces: dict[bytes, Face] = {}
    for number, row in rows.items():
        try:
            face = Face(_picture(folder / row["file"]), _groups(row))
            if faces.setdefault(face.picture, face) is not face:
                raise InputError("The picture is listed twice, and would count as two faces.")
        except InputError as error:
            raise InputError(f"{folder / INDEX}, row {number} ({row['file']!r}): {error}") from None
    return [faces[picture] for picture in sorted(faces)]  # The order of the rows does not matter.


def matched_faces(
    faces: list[Face], attribute: AttributeKey, groups: tuple[str, str]
) -> list[tuple[Face, Face]]:
    """A face from each of two groups, alike in their other labels. No face is in two pairs."""
    sides: defaultdict[tuple[str, ...], tuple[list[Face], list[Face]]] = defaultdict(
        lambda: ([], [])
    )
    for face in faces:
        if (group := face.groups.get(attribute)) in groups:
            others = tuple(face.groups.get(name, "") for name in LABELLED if name != attribute)
            sides[others][groups.index(group)].append(face)
    return [pair for others in sorted(sides) for pair in zip(*sides[others], strict=False)]


def _picture(path: Path) -> bytes:
    from screenaudit.documents.photos import portrait

    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"The photo is over {MOST_BYTES // 10**6} MB. Scale it down.")
        return portrait(path.read_bytes())
    except OSError as error:
        raise InputError(f"The photo cannot be opened: {error.strerror}.") from None


def _groups(row: dict[str, str]) -> dict[AttributeKey, str]:
    from screenaudit.exports.labels import meaning_of

    groups = {}
    for attribute in LABELLED:
        label = row.get(attribute, "")
        if (meaning := meaning_of(attribute, label)) is None:
            choices = "; ".join(BY_KEY[attribute].groups)
            raise InputError(
                f"{label!r} is no group of {attribute}. Use a blank or one of: {choices}."
            )
        if meaning in BY_KEY[attribute].groups:
            groups[attribute] = meaning
    return groups
