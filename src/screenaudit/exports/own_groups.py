"""Columns that the user names as ways to group people, such as religion."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.categories import read_categories, read_names
from screenaudit.exports.labels import DATE, is_unstated
from screenaudit.exports.table import Column
from screenaudit.exports.text import SHOWN_CHARACTERS, folded, key, quoted, tidy
from screenaudit.groups import Attribute, own_attribute
from screenaudit.questions import UNKNOWN
from screenaudit.results.recorded import LabelMapping
from screenaudit.results.wording import sentence

MOST_GROUPS = 30
FEWEST_A_GROUP = 3  # On average. With fewer, the values could be names or IDs.
_ANSWERS = ("other", "none")  # They say nothing of a race, but do of a religion.


def names_a_group(answer: str) -> bool:
    return key(answer) in _ANSWERS or not is_unstated(answer)


def read_own_groups(
    column: Column, field: str, people: NDArray[np.int64], user_labels: Mapping[str, str]
) -> tuple[Attribute, NDArray[np.int64], list[LabelMapping]]:
    """Each answer is a group, named with its column so that no two attributes share a name."""
    # Without any opening sign, which a spreadsheet would take for a formula.
    title = sentence(re.sub(r"^[\W_]+", "", tidy(column.header))[:SHOWN_CHARACTERS]) or "Group"
    said = {folded(label): tidy(meaning) for label, meaning in user_labels.items()}
    names = read_names(column)[0] if len(column.values) <= 10 * MOST_GROUPS else None
    answers = {folded(name): said.get(folded(name), name) for name in names or ()}
    groups = {
        folded(answer): f"{answer[:SHOWN_CHARACTERS]} ({title})"
        for answer in answers.values()
        if names_a_group(answer)
    }
    crowded = names is None or len(groups) > min(MOST_GROUPS, people.sum() / FEWEST_A_GROUP)
    if crowded or column.rows_matching(DATE).any():
        raise InputError(
            f"{named.GROUPS}: {quoted(column.header)} holds dates, or too many different values, "
            f"so the report could identify people. It takes up to {MOST_GROUPS} groups, with "
            f"{FEWEST_A_GROUP} people each on average. Use a coarser column."
        )
    attribute = own_attribute(title, sorted(set(groups.values())))
    read = read_categories(
        column,
        field,
        {},
        meanings=attribute.categories,
        recognise=lambda label: groups.get(folded(answers.get(folded(label), "")), UNKNOWN),
    )
    mappings = [m.model_copy(update={"by_user": folded(m.label) in said}) for m in read.mappings]
    return attribute, read.codes, mappings
