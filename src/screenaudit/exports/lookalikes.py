"""Columns that look demographic, by header or by values. Each is read, asked about or named."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from screenaudit import groups
from screenaudit.errors import InputError
from screenaudit.exports.columns import DEMOGRAPHICS, header_words, option, turned_off
from screenaudit.exports.labels import BLANK_CELL, NO, UNKNOWN, is_total, meaning_of
from screenaudit.exports.layout import Layout
from screenaudit.exports.table import Column, UserTable
from screenaudit.exports.text import key, listed, quoted

MOSTLY = 0.6
_TITLES = {"sex": "sex", "race": "race", "hispanic": "Hispanic origin", "age": "age"}
_RACE_WORDS = r"white|caucasian|black|african|asian|indian|hawaiian|pacific|(?:multi|bi) ?racial"
_IN_HEADER = {
    "sex": r"\bgender|\bsex(?!ual| offend)|^(?:is )?(?:fe)?male$|^m (?:or )?f$",
    "hispanic": r"\bhisp|\blatin[oax]\b",
    "race": rf"\brac(?:e|ial)|\bethn|\bminorit|^(?:is )?(?:(?:{_RACE_WORDS}|american|or) ?)+$",
    "age": r"\bage(?:d|group|grp|band|range)?\b|\b(?:over|under) ?40\b|\b40 ?(?:\+|plus|or|and)",
}
_IN_VALUES = {
    "sex": r"\b(?:(?:fe)?males?|(?:wo)?m[ae]n)\b(?: |$)|^[mf]$",
    "race": rf"\b(?:{_RACE_WORDS})\b|^[wbha]$",
    "hispanic": r"\b(?:hispanic|latin[oax])\b",
    "age": r"^(?:(?:under|over|[<>]=?) [2-7]\d|[1-6]\d (?:(?:to )?[2-7]\d|\+|(?:and|or) o\w+))$",
}
_SOMEONE_ELSES = re.compile(r"\b(?:recruiter|manager|interviewer|reviewer|referrer|supervisor)")
_INFERRED = re.compile(r"\b(?:infer|imput|predict|estimat|guess|perceiv|probab|bisg)")
_NOT_A_PERSONS_AGE = re.compile(
    r"\b(?:req|job|posting|vacancy|stage|days|16|18|21|legal|min|verif)|\bapplication age|age of a"
)
_NOT_AUDITED = re.compile(
    r"\b(?:birth|dob\b|born\b|disabilit|disabled|veteran|religio|marital|pregnan|nationality"
    r"|national origin|sexual orientation|transgender)"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Lookalike:
    header: str
    field: str
    certain: bool  # Its header and its values agree, and it is the applicant's own answer.
    someone_elses: bool


def settle_demographics(
    table: UserTable, columns: Mapping[str, str], layout: Layout
) -> tuple[dict[str, str], list[str]]:
    """The columns with any that plainly belong, and a sentence for each that stays unread."""
    columns, sample = dict(columns), table.sample()
    features = set(map(key, layout.features))
    spare = [c for c in sample.columns(but=columns.values()) if key(c.header) not in features]
    unread = [found for column in spare if (found := _lookalike(column))]
    guessed = "race" in columns and not layout.race and not layout.hispanic
    if guessed and "hispanic" not in columns and _is_origin_alone(table.column(columns["race"])):
        columns["hispanic"] = columns.pop("race")
    for field in DEMOGRAPHICS:
        rivals = [each for each in unread if each.field == field and not each.someone_elses]
        if not rivals or getattr(layout, field):
            continue
        if field in columns and _says_something(table.column(columns[field]), field):
            continue
        if field == "hispanic" and turned_off(layout, "race"):
            continue
        certain = [each for each in rivals if each.certain]
        if len(certain) != 1 or table.headers.count(certain[0].header) > 1:
            raise InputError(_question(field, [each.header for each in rivals], table.headers))
        columns[field] = certain[0].header
        unread.remove(certain[0])
    if "hispanic" in columns and "race" not in columns:
        if not turned_off(layout, "race") or layout.hispanic:
            raise InputError(
                f"{quoted(columns['hispanic'])} says who is Hispanic or Latino, which adds to a "
                "race column, and none was found. Name that with --race, or give --hispanic none."
            )
        header = columns.pop("hispanic")
        unread.append(_Lookalike(header=header, field="race", certain=True, someone_elses=False))
    return columns, [*_unread(unread, columns, layout), *_not_audited(spare)]


def _lookalike(column: Column) -> _Lookalike | None:
    if column.rows_matching(BLANK_CELL).all():
        return None
    words = header_words(column.header)
    answers = {
        label: rows
        for label, rows in column.labels().items()
        if meaning_of("sex", label) != UNKNOWN and not is_total(label)
    }
    named = [field for field, pattern in _IN_HEADER.items() if re.search(pattern, words)]
    shown = [field for field in _IN_VALUES if _shows(answers, field)]
    if "race" in named and shown == ["hispanic"]:
        named = shown
    field = next(iter([f for f in named if f in shown] or shown or named), None)
    if field is None or (field == "age" and _NOT_A_PERSONS_AGE.search(words)):
        return None
    readable = field in named and _says_something(column, field, share=MOSTLY)
    return _Lookalike(
        header=column.header,
        field=field,
        certain=readable and not _INFERRED.search(words),
        someone_elses=bool(_SOMEONE_ELSES.search(words)),
    )


def _shows(answers: Mapping[str, int], field: str) -> bool:
    """Whether the values alone look like the field's."""
    pattern = _IN_VALUES[field] + (f"|{_IN_VALUES['hispanic']}" if field == "race" else "")
    found = {label: match[0] for label in answers if (match := re.search(pattern, key(label)))}
    if sum(answers[label] for label in found) < MOSTLY * sum(answers.values()):
        return False
    words = {word.strip() for word in found.values()}
    if field == "race":  # Grades also run A, B.
        return len(words) > 1 and not words <= {"a", "b", "hispanic", "latino", "latina"}
    if field == "age":  # Bands of years are ages only if they reach from youth past 40.
        return {meaning_of("age", label) for label in found} >= set(groups.AGE_BANDS)
    return len(words) > 1 or (field == "hispanic" and bool(words))


def _is_origin_alone(column: Column) -> bool:
    """A column headed "Ethnicity" may ask only whether someone is Hispanic or Latino."""
    answers = {meaning_of("hispanic", label) for label in column.labels() if not is_total(label)}
    return None not in answers and NO in answers


def _says_something(column: Column, field: str, share: float = 0) -> bool:
    """Whether more than this share of the answers name a category."""
    labels = dict(zip(column.values[:500].to_pylist(), column.rows_by_value(), strict=False))
    meanings = {label: meaning_of(field, label) for label in labels if not is_total(label)}
    answers = [label for label, meaning in meanings.items() if meaning != UNKNOWN]
    # With no share asked for, an unfamiliar label says something too, and is asked about later.
    read = sum(labels[label] for label in answers if meanings[label] or not share)
    return bool(read > share * sum(labels[label] for label in answers))


def _question(field: str, candidates: list[str], headers: list[str]) -> str:
    if any(not header or headers.count(header) > 1 for header in candidates):
        return (
            f"A column that looks like {_TITLES[field]} has no header of its own. Give it one, "
            f"or leave it out with --{field} none."
        )
    choices = " or ".join(option(field, header) for header in candidates[:10])
    several = " If each is one answer among several, combine them into one column first."
    return (
        f"{listed(map(quoted, candidates))} may hold the applicants’ {_TITLES[field]}. If so, give "
        f"{choices}; if not, give --{field} none.{several if len(candidates) > 1 else ''}"
    )


def _unread(found: list[_Lookalike], columns: Mapping[str, str], layout: Layout) -> Iterator[str]:
    for each in found:
        title = _TITLES[each.field]
        if each.field in columns:
            why = f"that comes from {quoted(columns[each.field])}"
        elif each.someone_elses and not turned_off(layout, each.field):
            why = "it seems to describe someone other than the applicant"
        else:
            why = "it was left out on request"
        yield f"The column {quoted(each.header)} may hold {title}, and was not read: {why}."


def _not_audited(spare: list[Column]) -> Iterator[str]:
    if headers := [c.header for c in spare if _NOT_AUDITED.search(header_words(c.header))]:
        yield (
            "These columns may hold protected characteristics, and were not audited: "
            f"{listed(map(quoted, headers))}."
        )
