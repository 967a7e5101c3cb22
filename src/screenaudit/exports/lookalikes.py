"""Columns that look demographic, by header or by values. Each is read, asked about or named."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.columns import header_words, turned_off
from screenaudit.exports.labels import (
    ASKED,
    BLANK_CELL,
    FOLLOW_UPS,
    QUESTIONS,
    is_total,
    is_unstated,
    meaning_of,
)
from screenaudit.exports.layout import Layout
from screenaudit.exports.table import Column, UserTable
from screenaudit.exports.text import key, listed, quoted
from screenaudit.groups import AGE
from screenaudit.options import Option
from screenaudit.questions import NO, UNKNOWN, FollowUp, Signs

MOSTLY = 0.6
_SIGNS = {
    field: question.signs or Signs(in_header=rf"\b(?:{'|'.join(question.headers)})\b")
    for field, question in QUESTIONS.items()
}
_FOLLOWS = {follow_up.key: field for field, follow_up in FOLLOW_UPS.items()}
_SOMEONE_ELSES = re.compile(r"\b(?:recruiter|manager|interviewer|reviewer|referrer|supervisor)")
_INFERRED = re.compile(r"\b(?:infer|imput|predict|estimat|guess|perceiv|probab|bisg)")
_NOT_AUDITED = re.compile(
    r"\b(?:birth|dob\b|born\b|disabilit|disabled|veteran|religio|marital|pregnan|nationality"
    r"|national origin|sexual orientation|transgender|lgbt|pronoun|citizen|generation|yob\b)"
)
# Headers that do not say which characteristic they hold, and are most often of race.
_VAGUE = re.compile(r"\b(?:eeoc?\d?|demographics?|diversity|urm|bipoc|poc|underrepresented)\b")
_OF_PAPERWORK = re.compile(r"\b(?:job|date|form|survey|statement|consent|source|complet|submit)")
_EEO_JOBS = r".*(?:official|manager|professional|technician|sales|support|worker|operative|labor).*"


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
    for field, follow_up in FOLLOW_UPS.items():
        guessed = field in columns and not layout.said(field) and not layout.said(follow_up.key)
        if (
            guessed
            and follow_up.key not in columns
            and _only_asks(follow_up, table.column(columns[field]))
        ):
            columns[follow_up.key] = columns.pop(field)
    for field in QUESTIONS:
        rivals = [each for each in unread if each.field == field and not each.someone_elses]
        if not rivals or layout.said(field) or _source(field, columns) != columns.get(field):
            continue
        if field in columns and _says_something(table.column(columns[field]), field):
            continue
        if field in _FOLLOWS and turned_off(layout, _FOLLOWS[field]):
            continue
        certain = [each for each in rivals if each.certain]
        if len(certain) != 1 or table.headers.count(certain[0].header) > 1:
            raise InputError(_question(field, [each.header for each in rivals], table.headers))
        columns[field] = certain[0].header
        unread.remove(certain[0])
    for field, follow_up in FOLLOW_UPS.items():
        if follow_up.key not in columns or field in columns:
            continue
        header = columns.pop(follow_up.key)
        if not turned_off(layout, field) or layout.said(follow_up.key):
            raise InputError(
                f"{quoted(header)} says who is {follow_up.group}, which adds to a "
                f"{ASKED[field].noun} column, and none was found. Name that with {Option(field)}, "
                f"or give {named.off(follow_up.key)}."
            )
        unread.append(_Lookalike(header=header, field=field, certain=True, someone_elses=False))
    told = {*columns.values(), *(each.header for each in unread)}
    spare = [column for column in spare if column.header not in told]
    return columns, [*_unread(unread, columns, layout), *_not_audited(spare)]


def looks_demographic(column: Column) -> bool:
    return bool(_lookalike(column) or _NOT_AUDITED.search(header_words(column.header)))


def _source(field: str, columns: Mapping[str, str]) -> str | None:
    return columns.get(field) or (columns.get("born") if field == AGE.key else None)


def _lookalike(column: Column) -> _Lookalike | None:
    if column.rows_matching(BLANK_CELL).all():
        return None
    words = header_words(column.header)
    answers = {
        label: rows
        for label, rows in column.labels().items()
        if not is_unstated(label) and not is_total(label)
    }
    headed = [field for field, signs in _SIGNS.items() if re.search(signs.in_header, words)]
    headed.sort(key=lambda field: field not in _FOLLOWS)  # As in "Ethnicity: Hispanic".
    shown = [field for field in _SIGNS if _shows(answers, field)]
    if len(shown) == 1 and _FOLLOWS.get(shown[0]) in headed:
        headed = shown
    field = next(iter([f for f in headed if f in shown] or shown or headed), None)
    if field is None and answers and _is_vague(column, words):
        field = "race"
    if field is None or ((other := _SIGNS[field].not_in_header) and re.search(other, words)):
        return None
    readable = field in headed and _says_something(column, field, share=MOSTLY)
    return _Lookalike(
        header=column.header,
        field=field,
        certain=readable and not _INFERRED.search(words),
        someone_elses=bool(_SOMEONE_ELSES.search(words)),
    )


def _is_vague(column: Column, words: str) -> bool:
    """An "EEO category" is as often a kind of job as a race."""
    if not _VAGUE.search(words) or _OF_PAPERWORK.search(words) or _NOT_AUDITED.search(words):
        return False
    return not column.rows_matching(_EEO_JOBS).any()


def _shows(answers: Mapping[str, int], field: str) -> bool:
    """Whether the values alone look like the field's."""
    if (pattern := _SIGNS[field].in_values) is None:
        return False
    found = {label: match[0] for label in answers if (match := re.search(pattern, key(label)))}
    if sum(answers[label] for label in found) < MOSTLY * sum(answers.values()):
        return False
    words = {word.strip() for word in found.values()}
    return _SIGNS[field].suffice(words, {meaning_of(field, label) for label in found})


def _only_asks(follow_up: FollowUp, column: Column) -> bool:
    """A column headed "Ethnicity" may ask only whether someone is Hispanic or Latino."""
    answers = {meaning_of(follow_up.key, label) for label in column.labels() if not is_total(label)}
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
            f"A column that looks like {QUESTIONS[field].noun} has no header of its own. Give it "
            f"one, or leave it out with {named.off(field)}."
        )
    choices = " or ".join(named.given(field, header) for header in candidates[:10])
    several = " If each is one answer among several, combine them into one column first."
    return (
        f"{listed(map(quoted, candidates))} may hold the applicants’ {QUESTIONS[field].noun}. If "
        f"so, give {choices}; if not, give "
        f"{named.off(field)}.{several if len(candidates) > 1 else ''}"
    )


def _unread(found: list[_Lookalike], columns: Mapping[str, str], layout: Layout) -> Iterator[str]:
    for each in found:
        title = QUESTIONS[each.field].noun
        if source := _source(each.field, columns):
            why = f"that comes from {quoted(source)}"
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
