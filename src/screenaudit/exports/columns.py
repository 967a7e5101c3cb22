"""Finding the column for each field, from the user's word or from an obvious header."""

import difflib
import re
from collections.abc import Collection, Sequence

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.labels import ASKED, QUESTIONS
from screenaudit.exports.layout import GROUP_FIELDS, Layout
from screenaudit.exports.text import joined, key, listed, quoted
from screenaudit.groups import AGE, GENERATED
from screenaudit.options import Option

DEMOGRAPHICS = tuple(QUESTIONS)
DATES = ("born", "applied")
OUTCOMES = ("selected", "selected_count", "score", "grade", "rank")
FIELDS = (
    *(*DEMOGRAPHICS, *DATES, *OUTCOMES),
    *("reached", "reason", "list", "position", "by", "count", "id"),
)
_CAN_BE_OFF = (*DEMOGRAPHICS, *DATES, "reached", "reason", "by", "count", "id")

_WHOSE = (
    r"(?:(?:systemfield|eeoc?|eeo 1|applicants?|candidates?|self identified|legal"
    r"|(?:what is|please (?:identify|select)) your) ?)*"
)
_PERSON = r"(?:(?:full|first|last|given|family|preferred) ?)?name|surname|e ?mail(?: address)?"
_TOOL = r"(?:(?:ai|aedt|match|fit|model|screener|screening|resume|overall|total|final) )*"
_STATUS = r"(?:current |application |final )?status"
_NUMBER = r" ?(?:id|number|num|no|ref|reference|key|uuid|guid|identifier)(?: number)?"
_APPLICATION = rf"(?:job )?(?:application|app|opportunity|submission){_NUMBER}"
# For each field, patterns of whole headers. A later one is tried only if no earlier one matches.
_OBVIOUS: dict[str, Sequence[str]] = {
    **{field: question.headers for field, question in QUESTIONS.items()},
    "selected": [
        r"(?:is |was )?(?:selected|hired|advanced|shortlisted|passed)(?: y n)?"
        r"|(?:final |screening |application )?(?:outcome|decision|disposition|result)",
        _STATUS,
        r"(?:current |application )?stage",
    ],
    "score": [_TOOL + "score"],
    "count": [r"count|applicants|number of (?:applicants|candidates|people)"],
    "id": [
        rf"(?:candidate|cand|applicant|person|contact|profile)(?: system)?(?:{_NUMBER}| ?code)",
        _APPLICATION,
        r"(?:primary |personal )?e ?mail(?: address)?",
        r"(?:system |unique )?id",
    ],
}
_OF_DATES = {
    "born": [
        r"date of birth|birth ?(?:date|day)|d ?o ?b|born(?: on)?",
        r"year of birth|birth ?year|yob",
    ],
    "applied": [
        r"(?:job )?(?:applied|application|apply|app) (?:date(?: ?time)?|on|at)"
        r"|date (?:applied|of application)",
        r"applied|(?:application )?submission date|date (?:submitted|received)",
    ],
}


def date_headers(headers: Sequence[str], field: str) -> list[str]:
    """Those that could hold one of `DATES`, the likeliest first."""
    return [
        header
        for pattern in _OF_DATES[field]
        for header in headers
        if re.fullmatch(f"{_WHOSE}(?:{pattern})", header_words(header))
    ]


def guess_columns(headers: Sequence[str], but: Collection[str] = ()) -> dict[str, list[str]]:
    """For each field, the headers that obviously hold it. Several mean the user must choose."""
    guesses: dict[str, list[str]] = {}
    plain = [(header, header_words(header)) for header in headers]
    for field, patterns in _OBVIOUS.items():
        taken = {header for found in guesses.values() for header in found}
        for pattern in () if field in but else patterns:
            whole = f"{_WHOSE}(?:{pattern})"
            if found := [h for h, words in plain if h not in taken and re.fullmatch(whole, words)]:
                guesses[field] = found
                break
    return guesses


def names_people(header: str) -> bool:
    return bool(re.fullmatch(f"{_WHOSE}(?:{_PERSON})|candidate|applicant", header_words(header)))


def names_applications(header: str) -> bool:
    return bool(re.fullmatch(_APPLICATION, header_words(header)))


def names_status(header: str) -> bool:
    pattern = rf"{_WHOSE}(?:{_STATUS}|(?:final |application )?(?:outcome|disposition))"
    return bool(re.fullmatch(pattern, header_words(header)))


def names_stages(header: str) -> bool:
    words = header_words(header)
    of_time = re.search(r"\b(?:date|time|days|entered|since|career|life)\b", words)
    return bool(re.search(r"\b(?:stage|step|milestone|phase)\b", words)) and not of_time


def turned_off(layout: Layout, field: str) -> bool:
    return field in _CAN_BE_OFF and (layout.said(field) or "").casefold() == named.OFF


def choose_columns(headers: Sequence[str], layout: Layout) -> dict[str, str]:
    """The header for each field, as far as the user's word and the headers tell."""
    given = {field: name for field in FIELDS if (name := layout.said(field))}
    chosen = {
        field: find_header(headers, name, Option(field))
        for field, name in given.items()
        if not turned_off(layout, field)
    }
    guesses = {
        field: free
        for field, found in guess_columns(headers, but=given).items()
        if (free := [h for h in found if h not in chosen.values()])
    }
    outcomes = [(field, h) for field in ("selected", "score") for h in guesses.pop(field, [])]
    if not layout.stages and not chosen.keys() & OUTCOMES:
        chosen.update([_only_outcome(outcomes, headers)])
    for field, found in guesses.items():
        if len(set(found)) > 1 and field != "id":
            raise InputError(
                f"The columns {listed(map(quoted, found))} could each hold {field}. "
                f"Choose one with {Option(field)}."
            )
        chosen[field] = find_header(headers, found[0], Option(field))
    for field, name in zip(GROUP_FIELDS, layout.groups, strict=False):
        header = find_header(headers, name, named.GROUPS)
        if taken := [other for other in chosen if chosen[other] == header and other != "id"]:
            raise InputError(
                f"{named.GROUPS}: {quoted(header)} is already read, as {option_for(taken[0])}. "
                "Leave one of the two out."
            )
        chosen[field] = header
    return chosen


def find_header(headers: Sequence[str], name: str, option: Option | str) -> str:
    found = [h for h in headers if h == name] or [h for h in headers if h and key(h) == key(name)]
    if len(found) > 1:
        raise InputError(
            f"The file has {len(found)} columns headed {quoted(name)}. Rename all but the one "
            f"meant for {option}."
        )
    if not found:
        near = difflib.get_close_matches(name, headers, n=1)
        hint = f" Did you mean {quoted(near[0])}?" if near else ""
        raise InputError(f"{option}: there is no column {quoted(name)}.{hint} {_have(headers)}")
    return found[0]


def header_words(header: str) -> str:
    """Without any remark in brackets, and with camelCase taken apart."""
    plain = re.sub(r"\(.*\)", "", header).replace("#", " number ")
    return key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain))


def _only_outcome(found: Sequence[tuple[str, str]], headers: Sequence[str]) -> tuple[str, str]:
    if len(set(found)) == 1:
        field, header = found[0]
        return field, find_header(headers, header, Option(field))
    if found:
        choices = " or ".join(Option(field).given(quoted(header)) for field, header in found)
        raise InputError(f"Several columns could be the outcome. Choose one: {choices}.")
    raise InputError(
        f"No column is obviously the outcome. Name it with {named.SELECTED}, {named.SCORE}, "
        f"{named.GRADE}, or {named.RANK} and {named.LIST}. {_have(headers)}"
    )


def option_for(field: str) -> Option:
    return named.GROUPS if field in GROUP_FIELDS else Option(field)


def check_choice(chosen: dict[str, str], headers: Sequence[str]) -> None:
    for field, header in chosen.items():
        # A report or a refusal could print the values of any other.
        printed = field not in ("id", "list", "born", AGE.key)
        private = header in map(chosen.get, ("id", "born")) or date_headers([header], "born")
        if (field not in ("id", "list") and names_people(header)) or (printed and private):
            raise InputError(
                f"{option_for(field)}: {quoted(header)} identifies applicants, who must stay out "
                "of the report. Name another column, or rename this one if it holds something else."
            )
    if not chosen.keys() & {*DEMOGRAPHICS, "born", *GROUP_FIELDS}:
        usual = [each for each in ASKED.values() if each in GENERATED]
        nouns, options = [each.noun for each in usual], [f"{Option(each.key)}" for each in usual]
        apart = named.JOIN.advice(f" If they are in another file, give it with {named.JOIN}.")
        raise InputError(
            f"No column obviously holds {joined(nouns, 'or')}. Name at least one with "
            f"{joined(options, 'or')}.{apart} {_have(headers)}"
        )
    if "selected_count" in chosen and "count" not in chosen:
        raise InputError(
            f"{named.SELECTED_COUNT} needs {named.COUNT}, the column with the number who applied."
        )
    if "rank" in chosen and "count" in chosen:
        raise InputError(
            f"Rankings need one row a candidate, but {quoted(chosen['count'])} is read as a "
            f"number of people. Give {named.off('count')}."
        )


def _have(headers: Sequence[str]) -> str:
    return f"The file's columns are {listed((quoted(h) for h in headers if h), 40)}."
