"""Totals among rows that count people, checked against the rows that they cover."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import read_names
from screenaudit.exports.labels import ALL, ASKED, AVERAGE, SPACE, TOTAL
from screenaudit.exports.layout import GROUP_FIELDS, Layout
from screenaudit.exports.numbers import loose_numbers, share_of_numbers
from screenaudit.exports.table import UserTable
from screenaudit.exports.text import joined, key, quoted

FEWEST_IN_A_SUM = 10  # Smaller counts agree by chance.
Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, kw_only=True)
class Totals:
    table: UserTable  # With each total that exceeds its rows cut down to the people that they lack.
    rows: Mask  # Totals that add nobody.
    remainders: Mask


@dataclass(frozen=True, slots=True, kw_only=True)
class _Dimension:
    """A column that says whom a row is about."""

    place: int
    used: bool
    codes: NDArray[np.int64]  # A total such as "Nurse total" has the code of "Nurse".
    total: Mask  # Says that it is one.
    anything: Mask  # Blank, or a word such as "All": the row may cover every value.


def check_totals(
    table: UserTable, columns: Mapping[str, str], layout: Layout, skip: Mask
) -> Totals:
    """`skip` marks the rows that are already known to be nobody."""
    return _Checker(table, columns, layout, skip).totals()


class _Checker:
    def __init__(self, table: UserTable, columns: Mapping[str, str], layout: Layout, skip: Mask):
        self.table, self.columns, self.layout = table, columns, layout
        self.counted = _counted_headers(table, columns)
        read = [loose_numbers(table.column(header), whole=True) for header in self.counted]
        self.stated = np.column_stack(read)
        self.figures = self.stated.copy()  # With each total cut down to its remainder.
        self.dimensions = list(_dimensions(table, columns, self.counted))
        self.averages = ~skip & self._any([_averages(table, d) for d in self.dimensions])
        self.live = ~skip & ~self.averages
        self.labelled = self.live & self._any([d.total for d in self.dimensions])

    def totals(self) -> Totals:
        marked = self.labelled | self._unlabelled()
        details = self.live & ~marked
        remainders = np.zeros_like(marked)
        checked = () if self.layout.totals == "ignore" else np.flatnonzero(marked).tolist()
        # The narrowest first, so that a grand total finds the people whom a subtotal added.
        for row in sorted(checked, key=lambda row: -self._narrowness(row)):
            if np.isnan(self.stated[row, 0]) or self._adds_up(row, details, details | remainders):
                continue
            covered = self._covered(row, details | remainders)
            missing = self.stated[row] - np.nansum(self.figures[covered], axis=0)
            possible = missing[0] > 0 and (missing >= 0).all() and missing[-1] <= missing[0]
            if not possible or self._overlaps(row, remainders & ~covered) or self._is_partial(row):
                raise InputError(self._disagreement(row, covered))
            self.figures[row], remainders[row] = missing, True
        return Totals(
            table=self._rewritten(remainders) if remainders.any() else self.table,
            rows=(marked | self.averages) & ~remainders,
            remainders=remainders,
        )

    def _unlabelled(self) -> Mask:
        """Rows that leave a column blank, or say "All", and equal the sum of the others."""
        found = np.zeros_like(self.live)
        if self.layout.totals == "none" or not self.dimensions:
            return found
        rows = self.live & ~self.labelled
        open_ = np.column_stack([d.anything for d in self.dimensions])
        patterns = sorted(np.unique(open_[rows], axis=0), key=np.sum)
        if self.layout.totals != "ignore":
            self._refuse_two_tables(rows)
        for pattern in filter(np.any, patterns):
            these = rows & (open_ == pattern).all(axis=1)
            fuller = rows & ~found & ~these & ~open_[:, ~pattern].any(axis=1)
            found |= self._margins(these, fuller, pattern)
        # A bare sum among real rows of unknown category, under its own rows or under them all.
        unstated = [d.anything for d in self.dimensions if self._is_demographic(d)]
        for row in np.flatnonzero(rows & ~found & np.all(unstated, axis=0)).tolist():
            others = rows & ~found & (np.arange(len(rows)) != row)
            if self.figures[row, 0] >= FEWEST_IN_A_SUM:
                found[row] = self._adds_up(row, others, others, fewest=2)
        return found

    def _margins(self, these: Mask, fuller: Mask, pattern: Mask) -> Mask:
        """Rows that leave the same columns open are all totals, or none is."""
        rows = np.flatnonzero(these)
        scopes = [self._covered(row, fuller) for row in rows.tolist()]
        sums = np.array([np.nansum(self.figures[scope], axis=0) for scope in scopes])
        covering = np.array([scope.any() for scope in scopes])
        if self.layout.totals == "blank":
            return these & covering.any()
        equal = covering & (sums == self.figures[rows]).all(axis=1)
        if len(rows) == 1 and scopes[0].sum() < 2:
            return np.zeros_like(these)
        if equal.mean() > 0.5 and sums[equal, 0].sum() >= FEWEST_IN_A_SUM:
            return these
        demographic = any(map(self._is_demographic, np.array(self.dimensions)[pattern]))
        larger = (self.figures[rows] >= sums).all() and sums[:, 0].sum() >= FEWEST_IN_A_SUM
        if demographic and len(rows) > 1 and covering.all() and larger and not self.layout.totals:
            raise InputError(
                f"Rows such as {self.table.row(rows[0])} leave a category blank, and "
                "hold more people than the rows that fill it in. If they are totals, give "
                f"{named.TOTALS.given('blank')}; if they are further people, of unknown category, "
                f"give {named.TOTALS.given('none')}."
            )
        return np.zeros_like(these)

    def _refuse_two_tables(self, rows: Mask) -> None:
        filled = [~d.anything[rows] for d in self.dimensions if self._is_demographic(d)]
        tables = sum(each.sum() > 1 for each in filled)
        if tables > 1 and np.sum(filled, axis=0).max() == 1:
            headers = (
                self.table.headers[d.place] for d in self.dimensions if self._is_demographic(d)
            )
            nouns = joined(map(quoted, headers), "and")
            raise InputError(
                f"No row has more than one of {nouns}, so the file seems to stack "
                "tables of the same people. Save each table as a file of its own; or, if every "
                f"row is different people, give {named.TOTALS.given('none')}."
            )

    def _adds_up(self, row: int, details: Mask, with_remainders: Mask, fewest: int = 1) -> bool:
        stated = ~np.isnan(self.figures[row])
        # A spreadsheet's sum of a whole column takes in the subtotals too.
        above = self.stated[:row][self.live[:row]]
        of_column = (np.nansum(above, axis=0) == self.stated[row])[stated].all()
        if of_column and len(above) >= fewest and not self._narrowness(row):
            return True
        return any(
            scope.sum() >= fewest
            and (np.nansum(self.figures[scope], axis=0) == self.figures[row])[stated].all()
            for scope in self._scopes(row, details, with_remainders)
        )

    def _scopes(self, row: int, details: Mask, with_remainders: Mask) -> Iterator[Mask]:
        yield self._covered(row, with_remainders)
        yield (covered := self._covered(row, with_remainders, by_unused=False))
        # A subtotal often says no more than that, and covers the rows next to it.
        block = np.cumsum(~details)
        yield covered & details & (block == block[row] - 1)
        yield covered & details & (block == block[row])

    def _covered(self, row: int, among: Mask, *, by_unused: bool = True) -> Mask:
        covered = among.copy()
        for d in self.dimensions:
            same = d.codes == d.codes[row]
            if not d.anything[row] and (d.used or (by_unused and (same & among).any())):
                covered &= same
        return covered

    def _narrowness(self, row: int) -> int:
        return sum(not d.anything[row] for d in self.dimensions)

    def _overlaps(self, row: int, others: Mask) -> bool:
        """Whether some of the people missing here could be those missing from another total."""
        for d in self.dimensions:
            if not d.anything[row]:
                others = others & (d.anything | (d.codes == d.codes[row]))
        return bool(others.any())

    def _is_partial(self, row: int) -> bool:
        """Whether other totals say just the same, so that its own rows cannot be told."""
        alike = np.all([d.codes == d.codes[row] for d in self.dimensions], axis=0)
        return bool((alike & self.labelled & (self.figures[:, 0] > self.figures[row, 0])).any())

    def _is_demographic(self, dimension: _Dimension) -> bool:
        headers = {self.columns.get(field) for field in (*ASKED, *GROUP_FIELDS)}
        return self.table.headers[dimension.place] in headers

    def _disagreement(self, row: int, covered: Mask) -> str:
        def told(figures: NDArray[np.float64]) -> str:
            parts = zip(figures, ("people", "selected"), strict=False)
            return " and ".join(f"{n:,.0f} {what}" for n, what in parts if not np.isnan(n))

        return (
            f"Row {self.table.row(row)} is a total of {told(self.figures[row])}, but the "
            f"rows that it covers hold {told(np.nansum(self.figures[covered], axis=0))}. Correct "
            f"the file, or audit the other rows as they stand with {named.TOTALS.given('ignore')}."
        )

    def _rewritten(self, remainders: Mask) -> UserTable:
        cells = self.table.cells.columns
        for d in self.dimensions:
            if d.used:
                original = self.table.cells.column(d.place)
                unmarked = pc.replace_substring_regex(original, f"(?i){_MARK}", "")
                cells[d.place] = pc.if_else(remainders & d.total, unmarked, original)
                cells[d.place] = pc.if_else(remainders & d.anything, "", cells[d.place])
        for header, figures in zip(self.counted, self.figures.T, strict=True):
            place = self.table.headers.index(header)
            text = pa.array(np.nan_to_num(figures).astype(np.int64)).cast(pa.string())
            cells[place] = pc.if_else(remainders, text, cells[place])
        return replace(self.table, cells=pa.table(cells, names=self.table.cells.column_names))

    def _any(self, masks: list[Mask]) -> Mask:
        return np.any(masks, axis=0) if masks else np.zeros(len(self.figures), bool)


_MARK = r"\W*\b(?:sub\W?)?totals?\b(?: for\b)?\W*"


def _counted_headers(table: UserTable, columns: Mapping[str, str]) -> list[str]:
    """The number of people, and the number selected where the file has one."""
    outcome = columns.get("selected_count") or columns.get("selected")
    if outcome and "selected_count" not in columns:
        column = table.column(outcome)
        if share_of_numbers(column) <= 0.5 or not (loose_numbers(column, whole=True) > 1).any():
            outcome = None
    return [columns["count"], *([outcome] if outcome else [])]


def _dimensions(
    table: UserTable, columns: Mapping[str, str], counted: list[str]
) -> Iterator[_Dimension]:
    for place, header in enumerate(table.headers):
        column, used = table.column_at(place), header in columns.values()
        blank = column.rows_matching(SPACE)
        if header in counted or blank.all():
            continue
        if not used and column.rows_matching(r".*\d[.,]\d.*|.*%\s*").any():
            continue  # A rate.
        everything = column.rows_matching(ALL)
        if header == columns.get("by") and (everything | blank).all():
            continue  # The name of the only job.
        names, codes = read_names(column)
        total = column.rows_matching(TOTAL) | (everything & used)
        plain = {key(name): code for code, name in enumerate(names)}
        narrowed = np.array(
            [plain.get(key(re.sub(_MARK, " ", name, flags=re.I)) or "\0", -1) for name in names]
        )[codes]
        of_one = total & (narrowed >= 0) & (narrowed != codes)
        yield _Dimension(
            place=place,
            used=used,
            codes=np.where(of_one, narrowed, codes),
            total=total,
            anything=blank | everything | (total & ~of_one),
        )


def _averages(table: UserTable, dimension: _Dimension) -> Mask:
    return table.column_at(dimension.place).rows_matching(AVERAGE) & (
        dimension.used or dimension.place == 0
    )
