"""Grades and other classes into which a tool sorts people."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import Categories, read_categories
from screenaudit.exports.columns import header_words
from screenaudit.exports.labels import UNDECIDED, is_unstated, meaning_of
from screenaudit.exports.layout import MOST_GRADES, Layout
from screenaudit.exports.stages import names_a_tool
from screenaudit.exports.table import Column, UserTable
from screenaudit.exports.text import folded, key, quoted
from screenaudit.questions import NO, YES
from screenaudit.results.recorded import LabelMapping

_OF_CLASSES = re.compile(r"\b(?:grade|tier|band|class|classification|bucket|stars?)\b")
_OF_A_MATCH = re.compile(r"\b(?:match|fit|recommendation)\b")
_A_CLASS = re.compile(
    rf"[a-f]\W?|\d|.*(?:{_OF_CLASSES.pattern}|{_OF_A_MATCH.pattern}"
    r"|\b(?:high|medium|low|strong|weak|green|yellow|amber|red|gold|silver|bronze)\b).*"
)
_BEST_IS_1 = re.compile(r"(?!.*\brisk\b).*\b(?:tier|priority|rank(?:ing)?)")
_A_TOP_CLASS = re.compile(
    r"(?!.*\b(?:not?|risk|reject\w*)\b)"
    r"(?:(?:(?:grade|tier|band|class) )?a(?: \+)?|tier 1|[3-5] stars?"
    r"|(?:very )?(?:high|highly|strong|excellent|great|good|best|top|green|gold)\b.*)"
)


def read_grades(column: Column, layout: Layout) -> Categories:
    """The first meanings are the grades, from the worst."""
    _check_order(column.header, layout.grades)
    meanings, recognise = grade_meanings(layout)
    said = layout.labels.get("grade", {})
    return read_categories(column, "grade", said, meanings=meanings, recognise=recognise)


def grade_meanings(layout: Layout) -> tuple[tuple[str, ...], Callable[[str], str | None]]:
    """What a label can mean, and how one is recognised."""
    return (*layout.grades, *UNDECIDED), partial(grade_of, grades=layout.grades)


def _check_order(header: str, grades: Sequence[str]) -> None:
    """Listed from the best, they would turn each ratio into one of the lower grades."""
    first, last = (bool(_A_TOP_CLASS.fullmatch(key(grade))) for grade in (grades[0], grades[-1]))
    counts_down = key(grades[0]) == "1" and _BEST_IS_1.fullmatch(header_words(header))
    if (first or counts_down) and not last:
        raise InputError(
            f"{named.GRADES} must start with the worst grade, and {quoted(grades[0])} looks like "
            f"the best. Give {named.given('grades', ','.join(reversed(grades)))}. If it is the "
            f"worst, list it as Worst, and give it that meaning with {named.LABELS}."
        )


def grade_of(label: str, grades: Sequence[str]) -> str | None:
    meaning = meaning_of("selected", label)
    listed = next((grade for grade in grades if folded(grade) == folded(label)), None)
    return listed or (meaning if meaning in UNDECIDED else None)


def find_untabled_classes(
    table: UserTable, columns: Mapping[str, str], mappings: Sequence[LabelMapping]
) -> str | None:
    """A column in which the tool seems to grade people, and which was not audited as grades."""
    if "grade" in columns:
        return None
    decided = {m.label for m in mappings if m.field == "selected" and m.meaning in (YES, NO)}
    if len({folded(label) for label in decided if _A_CLASS.fullmatch(folded(label))}) > 2:
        return columns["selected"]
    outcomes, sample = (columns.get("selected"), columns.get("score")), table.sample()
    for header in (h for h in table.headers if h in outcomes or h not in columns.values()):
        words = header_words(header)
        of_the_tool = header in outcomes or names_a_tool(header) or _OF_A_MATCH.search(words)
        if of_the_tool and (_OF_CLASSES.search(words) or _OF_A_MATCH.search(words)):
            labels = {key(label) for label in sample.column(header).labels()}
            classes = [
                label
                for label in labels
                if not is_unstated(label) and meaning_of("selected", label) not in UNDECIDED
            ]
            is_a_score = header == columns.get("score") and not _OF_CLASSES.search(words)
            if 2 < len(classes) <= MOST_GRADES and not is_a_score:
                return header
    return None
