"""Handing the applicants to the causal split, without anything that identifies them."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import field_validator

from screenaudit.errors import InputError
from screenaudit.exports import named
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.columns import date_headers, names_people
from screenaudit.exports.merging import text_codes
from screenaudit.exports.text import key, quoted
from screenaudit.groups import BY_KEY
from screenaudit.records.options import RecordsOptions
from screenaudit.records.selections import Selection
from screenaudit.results.base import Frozen
from screenaudit.results.model import Graph, Measure

MAX_PEOPLE = 10_000_000
PROBES = ("paths", "checks", "affected")
FEWEST_VALUES = 10  # With fewer, a column sorts people into kinds whatever its header says.
MANY_VALUES = 20
# A text is named only if it is shared by so many people, and so large a share of them.
COMMON, COMMON_SHARE = 20, 0.02
LONG_NUMBER = 10**6
_PERSONAL_HEADER = re.compile(
    r"(?:^| )(?:(?:tele|cell|mobile )?phone|tel|mobile|cell|fax|ssn|social security|passport|id"
    r"|street|address|linkedin|url|dob|date of birth|birth ?date)(?: ?(?:number|no|\d))?$"
)
_CONTACT = re.compile(r"\S+@\S+\.\S+|https?://\S+|\+?(?:[ ().-]*\d){10,}|\d{3}-(?:\d\d-)?\d{4}")
_ZIP = re.compile(r"\d{3,5}")


class StatedSplit(Frozen):
    """The split's estimates, not yet judged. Evidence without rows holds them as they are."""

    measures: list[Measure]
    method_notes: list[str]
    warnings: list[str]

    @field_validator("measures")
    @classmethod
    def _are_of_the_split(cls, measures: list[Measure]) -> list[Measure]:
        if any(measure.probe not in PROBES for measure in measures):
            raise ValueError("only the causal split's figures may be stated without their counts")
        return measures


def graph_of(options: RecordsOptions) -> Graph:
    """The job is always held fixed, or a gap between jobs would pass for one between groups."""
    context = [name for name in options.context if key(name) != key(options.by or "")]
    if options.by:
        context.append(options.by)
    return Graph(business=list(options.business), proxies=list(options.proxies), context=context)


def split(applicants: Applicants, main: Selection, options: RecordsOptions) -> StatedSplit:
    import pandas as pd

    from screenaudit.causal.split import split_effects

    if applicants.people.sum() > MAX_PEOPLE:
        raise InputError(
            f"The causal split takes at most {MAX_PEOPLE:,} people. Leave out "
            f"{named.ALL_FEATURES}, or give a sample."
        )
    columns, graph = applicants.columns, graph_of(options)
    scored = "score" in columns
    # A null byte keeps these apart from the features, which carry the user's own names.
    data = {"\0outcome": applicants.outcomes if scored else main.chosen.astype(float)}
    known = {key: codes for key, codes in applicants.categories.items() if key in BY_KEY}
    for attribute, codes in known.items():
        record = BY_KEY[attribute]
        labels = [name if name in record.groups else None for name in record.categories]
        data[f"\0{attribute}"] = np.array(labels, dtype=object)[codes]
    features = dict(applicants.features)
    if options.by:
        features[options.by] = np.array(applicants.job_names, dtype=object)[applicants.jobs]
    frame = pd.DataFrame(data | features)
    for name, values in features.items():
        if values.dtype == object:
            frame[name] = frame[name].astype("category")
    found = split_effects(
        frame.loc[frame.index.repeat(applicants.people)].reset_index(drop=True),
        outcome="\0outcome",
        attributes={attribute: f"\0{attribute}" for attribute in known},
        business=graph.business,
        proxies=graph.proxies,
        context=graph.context,
        limits=options.limits,
        cutoff=options.cutoffs[0] if options.cutoffs else None,
        lower_is_better=options.lower_is_better,
        job=options.by or None,
    )
    return StatedSplit(
        measures=found.measures, method_notes=found.method_notes, warnings=found.warnings
    )


def disclosable(applicants: Applicants) -> Applicants:
    """With each rare text replaced by a stand-in. Refuses a column that identifies people."""
    features = {}
    for name, values in applicants.features.items():
        if date_headers([name], "born") or _identifies(name, values, applicants.people):
            raise InputError(
                f"{quoted(name)} identifies applicants, so it cannot be a qualification, a proxy "
                "or context. Give something that many people share, such as an area code or a "
                "five-digit ZIP code, or leave it out."
            )
        features[name] = _common(values, applicants.people) if values.dtype == object else values
    return replace(applicants, features=features)


def stand_in(place: int) -> str:
    return f"rare value {place + 1}"


def _common(values: NDArray[Any], people: NDArray[np.int64]) -> NDArray[Any]:
    codes, texts = text_codes(values)
    holders = np.bincount(codes + 1, people, len(texts) + 1)[1:]
    fewest = max(COMMON, COMMON_SHARE * people.sum())
    named = [text if holders[n] >= fewest else stand_in(n) for n, text in enumerate(texts)]
    return np.array([None, *named], dtype=object)[codes + 1]


def _identifies(name: str, values: NDArray[Any], people: NDArray[np.int64]) -> bool:
    """By its header or by its values. One person may have applied to several jobs."""
    if values.dtype == object:
        codes, distinct = text_codes(values)
        filled = int(people[codes >= 0].sum())
    else:
        numbers = np.unique(values[~np.isnan(values)])
        distinct, filled = numbers.tolist(), int(people[~np.isnan(values)].sum())
    if len(distinct) < FEWEST_VALUES:
        return False
    if values.dtype == object and all(map(_ZIP.fullmatch, distinct)):
        return False
    if names_people(name) or (_PERSONAL_HEADER.search(key(name)) and 4 * len(distinct) > filled):
        return True
    nearly_unique = len(distinct) >= max(MANY_VALUES, 0.9 * filled)
    if values.dtype == object:
        contacts = sum(bool(_CONTACT.fullmatch(text)) for text in distinct)
        return nearly_unique or 2 * contacts > len(distinct)
    if (numbers != numbers.round()).any():
        return False
    # Amounts that lie this close together would often be equal by chance. Serial numbers are not.
    by_chance = filled**2 / 2 / np.ptp(numbers)
    serial = nearly_unique and by_chance > 10 * (filled - len(distinct) + 1)
    return bool(serial or (np.median(numbers) >= LONG_NUMBER and 2 * len(distinct) > filled))
