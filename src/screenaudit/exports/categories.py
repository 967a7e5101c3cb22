"""Turning a column of labels into categories, and keeping a record of how each was read."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.labels import MEANINGS, QUESTIONS, reader_of
from screenaudit.exports.table import Column
from screenaudit.exports.text import folded, key, listed, quoted, tidy
from screenaudit.options import Option
from screenaudit.questions import Figures
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import LabelMapping

MAX_SPELLINGS = 50_000  # Enough for ages to the day.
LONGEST_LABEL = 500
MOST_STRANGE_LABELS = 40  # With more, and most in one row each, they are names or free text.
_IF_UNRECOGNIZED = {
    **{field: question.if_unrecognized for field, question in QUESTIONS.items()},
    "selected": f"For a funnel, name its stages in order with {named.STAGES}.",
    "grade": f"Or list every grade with {named.GRADES}.",
    "reached": f"Or name every stage in order, each with {named.STAGES}.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Categories:
    meanings: tuple[str, ...]
    codes: NDArray[np.int64]  # Into `meanings`, one a row.
    mappings: list[LabelMapping]

    def are(self, *meanings: str) -> NDArray[np.bool_]:
        return np.isin(self.meanings, meanings)[self.codes]


def read_categories(
    column: Column,
    field: str,
    user_labels: Mapping[str, str],
    *,
    meanings: Sequence[str] = (),
    recognise: Callable[[str], str | None] | None = None,
) -> Categories:
    """Give every row a meaning, or refuse with the labels that have none."""
    meanings = tuple(meanings or MEANINGS[field])
    if len(column.values) > MAX_SPELLINGS:
        raise InputError(_not_categories(column, field))
    labels = [label[:LONGEST_LABEL] for label in column.values.to_pylist()]
    recognise = recognise or reader_of(field, labels)
    given = {
        label: _user_meaning(field, meaning, meanings, recognise)
        for label, meaning in user_labels.items()
    }
    by_user = {form(label): given[label] for form in (_signed_key, tidy) for label in given}
    told = [by_user.get(tidy(label)) or by_user.get(_signed_key(label)) for label in labels]
    found = [meaning or recognise(label) for label, meaning in zip(labels, told, strict=True)]
    figures = _figures(field)
    rows: Counter[tuple[str, str | None, bool]] = Counter()
    for label, meaning, said, count in zip(
        labels, found, told, column.rows_by_value(), strict=True
    ):
        mapped = said is not None
        shown = tidy(label)
        # An exact figure could single a person out, and there is nothing in it to check.
        if figures and meaning and not mapped and re.fullmatch(figures.exact, shown):
            shown = figures.shown_as
        rows[shown, meaning, mapped] += int(count)
    if None in found:
        strange = [(label, n) for (label, meaning, _), n in rows.most_common() if meaning is None]
        row, _ = column.first_row(np.array([meaning is None for meaning in found]))
        raise InputError(_unrecognised(column, field, strange, row, meanings))
    return Categories(
        meanings=meanings,
        codes=np.array([meanings.index(str(m)) for m in found], dtype=np.int64)[column.codes],
        mappings=[
            LabelMapping(field=field, label=label, meaning=str(meaning), rows=n, by_user=mapped)
            for (label, meaning, mapped), n in sorted(
                rows.items(), key=lambda item: (meanings.index(str(item[0][1])), -item[1])
            )
        ],
    )


def is_free_text(rows: Sequence[int]) -> bool:
    """`rows` counts those of each label that is not recognized."""
    return len(rows) > max(MOST_STRANGE_LABELS, sum(rows) / 2)


def _signed_key(label: str) -> str:
    """A meaning holds for a label's other spellings, but that of A does not for A- or A+."""
    plain = folded(label)
    return key(label) + plain[len(plain.rstrip("+-*#")) :] if key(label) else ""


def _figures(field: str) -> Figures | None:
    return QUESTIONS[field].figures if field in QUESTIONS else None


def _user_meaning(
    field: str, meaning: str, meanings: Sequence[str], recognise: Callable[[str], str | None]
) -> str:
    alike = (each for form in (folded, key) for each in meanings if form(each) == form(meaning))
    found = next(alike, None)
    if understood := found or (recognise(meaning) if key(meaning) else None):
        return understood
    raise InputError(
        f"{named.LABELS}: {quoted(meaning)} is not a meaning for {field}. "
        f"Use one of {listed(map(quoted, meanings))}."
    )


def _not_categories(column: Column, field: str) -> str:
    hint = (
        f" For a column of dates, give {named.STAGES} in its place." if field == "selected" else ""
    )
    return (
        f"{quoted(column.header)} has {len(column.values):,} different values, so it does not hold "
        f"categories. Name another column with {Option(field)}.{hint}"
    )


def _unrecognised(
    column: Column,
    field: str,
    strange: Sequence[tuple[str, int]],
    row: str,
    meanings: Sequence[str],
) -> str:
    header, labels = quoted(column.header), [label for label, _ in strange]
    if (figures := _figures(field)) and any(re.search(figures.dates, each) for each in labels):
        options = {"off": named.off(field), "born": named.BORN, "applied": named.APPLIED}
        return f"{header} {figures.why_not_dates.format_map(options)}"
    if is_free_text([n for _, n in strange]):
        return _not_categories(column, field)
    values = listed(
        (f"{quoted(label)} ({counted(n, 'row')})" for label, n in strange), MOST_STRANGE_LABELS
    )
    example = named.mapped(field, labels[0][:80], "MEANING")
    how = named.MAP.advice(f", as in {example}, where MEANING is one of", ". The meanings are")
    hint = _IF_UNRECOGNIZED.get(field, "").format(off=named.off(field))
    hint = hint and f" {hint}"
    if not all(map(str.isascii, labels)):
        hint += " If letters are garbled here, save the file again as CSV UTF-8."
    return (
        f"{header} has values that are not recognized, the first in row {row}: {values}. "
        f"Say what each means{how} "
        f"{listed(map(quoted, meanings))}.{hint}"
    )


def read_names(column: Column) -> tuple[list[str], NDArray[np.int64]]:
    """Free labels, such as jobs, in order, with spellings that differ in case or spacing merged."""
    spellings = [tidy(value) for value in column.values.to_pylist()]
    names = list(map(folded, spellings))
    usual: dict[str, str] = {}
    rows = column.rows_by_value().tolist()
    for _, _, _, name, spelling in sorted(
        (-count, spelling.isupper(), len(spelling.encode()), name, spelling)
        for count, name, spelling in zip(rows, names, spellings, strict=True)
    ):
        usual.setdefault(name, spelling)  # The commonest, then the plainest.
    order = {name: place for place, name in enumerate(sorted(usual))}
    codes = np.array([order[name] for name in names], dtype=np.int64)
    return [usual[name] for name in order], codes[column.codes]
