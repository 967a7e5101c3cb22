"""Handing the applicants to the causal split."""

import numpy as np
from pydantic import field_validator

from screenaudit.errors import InputError
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.labels import MEANINGS, UNKNOWN
from screenaudit.exports.text import key
from screenaudit.records.options import RecordsOptions
from screenaudit.records.selections import Selection
from screenaudit.results.base import Frozen
from screenaudit.results.model import Graph, Measure
from screenaudit.results.recorded import NON_BINARY

MAX_PEOPLE = 10_000_000
PROBES = ("paths", "checks", "affected")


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
            f"The causal split takes at most {MAX_PEOPLE:,} people. Leave out --business, --proxy "
            "and --context, or give a sample."
        )
    columns, graph = applicants.columns, graph_of(options)
    scored = "score" in columns
    # A null byte keeps these apart from the features, which carry the user's own names.
    data = {"\0outcome": applicants.outcomes if scored else main.chosen.astype(float)}
    for attribute, codes in applicants.categories.items():
        labels = [None if m in (UNKNOWN, NON_BINARY) else m for m in MEANINGS[attribute]]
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
        attributes={attribute: f"\0{attribute}" for attribute in applicants.categories},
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
