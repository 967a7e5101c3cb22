"""Adding a second file's columns by ID, as where self-identification is kept apart."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import (
    DATES,
    DEMOGRAPHICS,
    FIELDS,
    OUTCOMES,
    date_headers,
    find_header,
    guess_columns,
)
from screenaudit.exports.dates import likely_dates
from screenaudit.exports.files import read_table
from screenaudit.exports.header import which_sheet
from screenaudit.exports.ids import NO_ID, ROUNDED, Ids, match_ids
from screenaudit.exports.labels import SPACE, is_unstated, meaning_of
from screenaudit.exports.layout import GROUP_FIELDS, Layout
from screenaudit.exports.lookalikes import looks_demographic
from screenaudit.exports.own_groups import names_a_group
from screenaudit.exports.table import Borrowed, UserTable, matching
from screenaudit.exports.text import folded, key, quoted, tidy
from screenaudit.questions import UNKNOWN
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import Joined, RowLine, SourceFile

NO_ROW = -1
MATCHED, REPEATED = "Matched to an applicant", "Repeat of a matched ID"
UNMATCHED, WITHOUT_ID, EMPTY = "Matches no applicant", "No ID", "Empty row"
_OF_A_PERSON = (*DEMOGRAPHICS, *DATES, *GROUP_FIELDS)  # They can be unknown, unlike an outcome.
Rows = NDArray[np.int64]


class _JoinedLayout(Layout):
    sheet_option: ClassVar[str] = named.JOIN_SHEET.key


@dataclass(frozen=True, slots=True, kw_only=True)
class Join:
    name: str
    other: UserTable
    on: tuple[str, str]  # The header of the IDs in each file.
    ids: Ids
    headers: list[str]  # Those of `other` that are joined on.
    replaced: list[str]  # Those of the applicants' file that they stand in for.

    def attach(self, table: UserTable) -> UserTable:
        """With the first row of each ID, which is enough to tell what the columns hold."""
        rows = self._first_rows(np.arange(len(self.ids.theirs)))
        for header in self.headers:
            table = table.with_column(self._header_in(table, header), self._taken(header, rows))
        numbers = np.append(self.other.row_numbers, 0)[rows]
        borrowed = frozenset(self._header_in(table, header) for header in self.headers)
        parts = self.other.parts or (self.name,)
        return replace(table, borrowed=Borrowed(parts, borrowed, numbers))

    def reconcile(
        self, table: UserTable, columns: Mapping[str, str], layout: Layout
    ) -> tuple[UserTable, list[str]]:
        """Of an ID's several rows, an answer counts over a blank, and two answers as unknown."""
        theirs, warnings = self.ids.theirs, list(self._warnings(columns))
        repeated = self._is_ours(self.ids.ours) & (np.bincount(theirs + 1)[theirs + 1] > 1)
        fields = {header: field for field, header in columns.items()}
        for header in self.headers if repeated.any() else ():
            own = self._header_in(table, header)
            if (field := fields.get(own)) is None and key(own) not in map(key, layout.features):
                continue
            answers = np.zeros(len(theirs), np.int64)
            answers[repeated] = _answers(self.other.where(repeated), header, field, layout)
            pairs = np.unique(np.stack([theirs, answers])[:, answers > 0], axis=1)
            ids, kinds = np.unique(pairs[0], return_counts=True)
            torn = np.isin(theirs, ids[kinds > 1])
            if torn.any() and field not in (*_OF_A_PERSON, None):
                raise InputError(
                    f"In {self.name}, row {self.other.row(torn.argmax())} shares its ID with a row "
                    f"that differs under {quoted(header)}. Join on a column that tells "
                    "applications apart, or give that file first and join the other."
                )
            if torn.any():
                warnings.append(
                    f"In {self.name}, {counted(int((kinds > 1).sum()), 'ID has', 'IDs have')} rows "
                    f"that disagree under {quoted(header)}. That answer counts as unknown."
                )
            answered_first = np.argsort(answers == 0, kind="stable")
            rows = self._first_rows(answered_first[~torn[answered_first]])
            table = table.with_column(own, self._taken(header, rows))
        return table, warnings

    def account(self, applicants: NDArray[np.bool_], file: SourceFile) -> Joined:
        """`applicants` marks the rows of the first file that are people."""
        theirs, ours = self.ids.theirs, self.ids.ours[applicants]
        found = self._is_ours(ours)
        people = int(np.count_nonzero(np.bincount(theirs[found])))
        nameless = self.other.where(theirs == NO_ID).cells
        empty = int(np.all([matching(cells, SPACE) for cells in nameless.columns], axis=0).sum())
        lines = {
            MATCHED: (people, people),
            REPEATED: (int(found.sum()) - people, 0),
            UNMATCHED: (int((~found).sum()) - nameless.num_rows, 0),
            WITHOUT_ID: (nameless.num_rows - empty, 0),
            EMPTY: (empty, 0),
        }
        matched = int((self._first_rows(np.arange(len(theirs)))[applicants] != NO_ROW).sum())
        return Joined(
            file=file,
            on=self.on[1],
            accounting=[
                RowLine(label=label, rows=rows, people=people)
                for label, (rows, people) in lines.items()
                if rows
            ],
            matched=matched,
            unmatched=len(ours) - matched,
        )

    def unmatched(self, table: UserTable) -> UserTable | None:
        """A row for each ID that no applicant has, under the headers that `table` uses."""
        theirs = self.ids.theirs
        strangers = np.flatnonzero((theirs != NO_ID) & ~self._is_ours(self.ids.ours))
        if not strangers.size:
            return None
        kept = np.zeros(len(theirs), bool)
        kept[strangers[np.unique(theirs[strangers], return_index=True)[1]]] = True
        rows, headers = self.other.where(kept), [self._header_in(table, h) for h in self.headers]
        cells = list(map(rows.text, self.headers))
        return replace(rows, headers=headers, cells=pa.table(cells, names=headers))

    def _is_ours(self, ours: Rows) -> NDArray[np.bool_]:
        """Which of the other file's rows have one of these IDs."""
        return np.isin(self.ids.theirs, ours[ours != NO_ID], kind="table")

    def _first_rows(self, candidates: Rows) -> Rows:
        """For each applicant's row, the first of the other file's `candidates` with its ID."""
        first = np.full(max(self.ids.ours.max(), self.ids.theirs.max()) + 2, NO_ROW)
        first[self.ids.theirs[candidates[::-1]]] = candidates[::-1]
        first[NO_ID] = NO_ROW
        return first[self.ids.ours]

    def _taken(self, header: str, rows: Rows) -> pa.ChunkedArray:
        return pc.fill_null(self.other.text(header).take(pa.array(rows, mask=rows == NO_ROW)), "")

    @staticmethod
    def _header_in(table: UserTable, header: str) -> str:
        return next((own for own in table.headers if key(own) == key(header)), header)

    def _warnings(self, columns: Mapping[str, str]) -> Iterator[str]:
        for header in self.replaced:
            if header in columns.values():
                yield f"Both files have a column {quoted(header)}. That of {self.name} was read."
        if self.ids.clashes:
            yield (
                f"{counted(self.ids.clashes, 'ID is', 'IDs are')} written both with and without "
                "leading zeros in one file. Each spelling was taken for a different person."
            )


def read_join(table: UserTable, path: Path, layout: Layout) -> Join:
    name = tidy(path.name)
    keys = {key: getattr(layout, key) for key in Layout.model_fields}
    theirs = _JoinedLayout.model_validate(keys | {"sheet": layout.join_sheet, "join_sheet": None})
    try:
        other = read_table(path, theirs)
        if other.rival_sheets:
            raise InputError(which_sheet([other.sheet or "", *other.rival_sheets], theirs))
        if not other.cells.num_rows:
            raise InputError("The file has a header and no rows. Export it again.")
    except InputError as error:
        raise InputError(f"{name}: {error.message}") from error
    on = _id_headers(table, other, name, layout)
    for rows, header, file in ((table, on[0], "the applicants’ file"), (other, on[1], name)):
        _check_digits(rows, header, file)
    ids = match_ids(table.text(on[0]), other.text(on[1]))
    if not np.isin(ids.theirs, ids.ours[ids.ours != NO_ID], kind="table").any():
        raise InputError(
            f"No ID under {quoted(on[1])} in {name} is found under {quoted(on[0])} in the "
            f"applicants’ file. Check that {named.ON} names the same kind of ID in both."
        )
    headers = _wanted(table, other, on[1], layout)
    if not headers:
        raise InputError(
            f"{name} has no column that the audit would read. Name any that it should, as with "
            f"{named.GROUPS} or the option for that kind of column."
        )
    for part, header in other.lacking:
        if header in (on[1], *headers):
            raise InputError(f"In {name}, {quoted(part)} has no column {quoted(header)}. Add it.")
    for header in headers:
        find_header(other.headers, header, name)  # It refuses two columns with one header.
    replaced = [header for header in table.headers if key(header) in map(key, headers)]
    return Join(name=name, other=other, on=on, ids=ids, headers=headers, replaced=replaced)


def _id_headers(table: UserTable, other: UserTable, name: str, layout: Layout) -> tuple[str, str]:
    if not (on := layout.on):
        theirs = set(map(key, other.headers))
        shared = [h for h in guess_columns(table.headers).get("id", ()) if key(h) in theirs]
        if len(shared) != 1:
            raise InputError(f"Name the ID that both files have, with {named.ON}. {_two_headers()}")
        on = shared[0]
    left, equals, right = on.partition("=")
    if not equals or on in table.headers:
        left = right = on
    try:
        return (
            find_header(table.headers, left.strip(), named.ON),
            find_header(other.headers, right.strip(), f"{named.ON}, in {name}"),
        )
    except InputError as error:
        raise InputError(f"{error.message} {_two_headers()}") from error


def _two_headers() -> str:
    return f"If each file heads it differently, write {named.given('on', 'First=Second')}."


def _check_digits(table: UserTable, header: str, file: str) -> None:
    text = table.text(header)
    if pc.any(pc.match_substring(text, "+")).as_py() and (lost := matching(text, ROUNDED)).any():
        raise InputError(
            f"In {file}, a spreadsheet has rounded the ID in row {table.row(lost.argmax())}, so it "
            f"could match the wrong person. Export the file again with {quoted(header)} as text."
        )


def _wanted(table: UserTable, other: UserTable, on: str, layout: Layout) -> list[str]:
    """What describes a person; and what else the audit needs, where the first file lacks it."""
    guessed = guess_columns(other.headers)
    personal = {header for field in DEMOGRAPHICS for header in guessed.get(field, ())}
    personal |= {c.header for c in other.sample().columns() if c.header and looks_demographic(c)}
    said = (*map(layout.said, (*DEMOGRAPHICS, "born")), *layout.groups)
    personal |= {header for header in other.headers if key(header) in map(key, filter(None, said))}

    needed = [*filter(None, map(layout.said, FIELDS)), *layout.features, *layout.stages]
    needed += filter(None, [layout.tool_stage])
    if not (layout.applied or date_headers(table.headers, "applied")):
        needed += date_headers(other.headers, "applied")
    has_outcome = layout.stages or any(map(layout.said, OUTCOMES))
    if not (has_outcome or guess_columns(table.headers).keys() & OUTCOMES):
        needed += [header for field in OUTCOMES for header in guessed.get(field, ())]
    lacking = set(map(key, needed)) - set(map(key, table.headers))
    return [h for h in other.headers if h != on and (h in personal or key(h) in lacking)]


def _answers(rows: UserTable, header: str, field: str | None, layout: Layout) -> Rows:
    """A number for what each row says, which is 0 where it says nothing."""
    if field in DATES:
        return likely_dates(rows, header, layout)
    labels = layout.labels.get("group" if field in GROUP_FIELDS else field or "", {})
    said = {key(label): means for label, means in labels.items()}
    says_something = names_a_group if field in GROUP_FIELDS else lambda text: not is_unstated(text)

    def answer(label: str) -> str:
        label = said.get(key(label), label)
        meaning = meaning_of(field, label) if field in DEMOGRAPHICS else None
        return meaning or (folded(label) if says_something(label) else UNKNOWN)

    column, numbers = rows.column(header), {UNKNOWN: 0}
    answers = map(answer, column.values.to_pylist())
    return np.array([numbers.setdefault(each, len(numbers)) for each in answers])[column.codes]
