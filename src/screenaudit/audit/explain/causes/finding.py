"""Explaining one gap: search the audit's own people, and confirm on fresh ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from screenaudit.audit.explain.allowance import Allowance
from screenaudit.audit.explain.causes.gaps import Gap
from screenaudit.audit.explain.causes.pairs import GROUP, REFERENCE, Field, Pair
from screenaudit.audit.explain.causes.suspects import ANEW, Search, Suspect, means, sureness
from screenaudit.audit.explain.causes.thresholds import Curve, suspect_threshold, sweep
from screenaudit.audit.explain.causes.values import suspect_values
from screenaudit.audit.explain.causes.words import suspect_words
from screenaudit.estimators.estimate import Estimate, NotEstimable, Z
from screenaudit.estimators.paired import mean_effect
from screenaudit.estimators.verdicts import holm
from screenaudit.probes.core.answers import Values
from screenaudit.probes.core.trials import Trial

# The shares of a gap's calls. What is left measures how much of the gap the causes carry.
FOR_FIELDS, FOR_SEARCH, FOR_CONFIRMING = 0.12, 0.43, 0.27
MOST_FIELDS, LEAST_FIELD_SHARE = 2, 0.25
MOST_FOR_FIELDS, MOST_TO_CONFIRM, MOST_FOR_SHARES = 80, 60, 200  # People.
TRIFLING = 0.25  # Of the gap.
FRAGMENT_KEEPS = 0.75  # Of its word's effect.


class Tested(NamedTuple):
    suspect: Suspect
    edits: Sequence[tuple[Trial, Trial]]  # Without it and with it, for each fresh person.
    scores: Values  # Likewise.

    @property
    def effect(self) -> Estimate | NotEstimable:
        return _mean(self.scores[:, 1] - self.scores[:, 0])

    @property
    def p_value(self) -> float:
        """One-sided, since the search fixed the direction."""
        effect = self.effect
        if isinstance(effect, Estimate) and effect.value * self.suspect.way > 0:
            return (1 if effect.p_value is None else effect.p_value) / 2
        return 1.0


@dataclass(frozen=True, kw_only=True)
class Explained:
    gap: Gap
    fresh: Estimate | NotEstimable  # The gap itself, on fresh people.
    causes: list[Tested]  # Confirmed, and smaller than a field.
    share: Estimate | None  # Of the gap, that goes when all of those are undone.
    fields: list[tuple[Tested, Estimate | None]]  # Confirmed, each with its share.
    curves: dict[Field, Curve]
    calls: int
    missing: int


def explain_gap(gap: Gap, allowance: Allowance, calls: int, level: float) -> Explained:
    """`level` is the chance allowed of confirming anything that does not move the score."""
    pairs, gaps = gap.stored()
    fields = _carrying_fields(gap, pairs, gaps, allowance, FOR_FIELDS * calls)
    suspects, curves = [], {}
    for field in fields:
        each = ((FOR_FIELDS + FOR_SEARCH) * calls - len(allowance.booked)) / (
            len(fields) - fields.index(field)
        )
        search = Search(
            field=field, pairs=pairs, gaps=gaps, way=gap.way, allowance=allowance, calls=each
        )
        if field.holds == "numbers":
            curves[field] = sweep(search)
            suspects += suspect_threshold(search, curves[field])
        elif field.holds != "nothing":
            suspects += (suspect_words if field.holds == "words" else suspect_values)(search)

    hosts = gap.fresh(0, 2 * MOST_TO_CONFIRM) if suspects else []
    tested = _tested(suspects, hosts, allowance, FOR_CONFIRMING * calls)
    causes = _smallest(_confirmed(tested, 0.8 * level))

    people = gap.fresh(2 * MOST_TO_CONFIRM, MOST_FOR_SHARES)
    rows = [_for_shares(pair, fields, causes) for pair in people]
    scores = allowance.scores(rows, 4 + len(fields), calls)
    whole = scores[:, 1] - scores[:, 0]
    alone = [
        Tested(
            _whole_field(field, gap), [(row[0], row[place]) for row in rows], scores[:, [0, place]]
        )
        for place, field in enumerate(fields, 4)
    ]
    share = _share(whole - (scores[:, 3] - scores[:, 2]), whole) if causes else None
    # An embedding reacts a little to every name, whichever group has it. That is no cause of a gap.
    if share and share.low <= 0 and share.high < TRIFLING:
        causes, share = [], None
    fragments = [cause.suspect.name for cause in causes if cause.suspect.inside]
    return Explained(
        gap=gap,
        fresh=_mean(whole),
        causes=[
            cause
            for cause in causes
            if cause.suspect.form != "word" or not any(f in cause.suspect.name for f in fragments)
        ],
        share=share,
        fields=[
            (each, _share(each.scores[:, 1] - each.scores[:, 0], whole))
            for each in _confirmed(alone, 0.2 * level)
        ],
        curves=curves,
        calls=len(allowance.booked),
        missing=len(allowance.missing),
    )


def _carrying_fields(
    gap: Gap, pairs: Sequence[Pair], gaps: Values, allowance: Allowance, calls: float
) -> list[Field]:
    """Change one field at a time, for the people whose stored gaps were widest."""
    fields = list(dict.fromkeys(field for pair in pairs for field in pair.differing))
    if len(fields) < 2:
        return fields
    widest = np.argsort(-gap.way * gaps, kind="stable")[:MOST_FOR_FIELDS]
    rows = allowance.scores(
        (
            [pairs[i].side(REFERENCE, ANEW), *(pairs[i].taking(field, ANEW) for field in fields)]
            for i in widest
        ),
        1 + len(fields),
        calls,
    )
    effects = gap.way * (rows[:, 1:] - rows[:, :1])
    sizes = np.nan_to_num(means(effects))
    best, *others = np.argsort(-sizes, kind="stable")
    # Every field shares the reference's noise, so a second is also held against the weakest.
    floor = effects[:, others[-1]] if len(others) > 1 else 0
    also = [
        i
        for i in others
        if sizes[i] > LEAST_FIELD_SHARE * sizes[best]
        and min(sureness(effects[:, i]), sureness(effects[:, i] - floor)) > Z
    ]
    return [fields[i] for i in (best, *also)[:MOST_FIELDS]]


def _tested(
    suspects: Sequence[Suspect], hosts: Sequence[Pair], allowance: Allowance, calls: float
) -> list[Tested]:
    tested = []
    fields = list(dict.fromkeys(suspect.field for suspect in suspects))
    for field in fields:
        own = [suspect for suspect in suspects if suspect.field is field]
        able = [host for host in hosts if host.values(field, GROUP)][:MOST_TO_CONFIRM]
        edits = [[suspect.edit(host, turn) for suspect in own] for turn, host in enumerate(able)]
        rows = ([trial for edit in row for trial in edit] for row in edits)
        scores = allowance.scores(rows, 2 * len(own), calls * len(own) / len(suspects))
        tested += [
            Tested(suspect, [row[i] for row in edits], scores[:, 2 * i : 2 * i + 2])
            for i, suspect in enumerate(own)
        ]
    return tested


def _confirmed(tested: Sequence[Tested], level: float) -> list[Tested]:
    adjusted = holm(each.p_value for each in tested)
    return [each for each, p_value in zip(tested, adjusted, strict=True) if p_value < level]


def _smallest(confirmed: Sequence[Tested]) -> list[Tested]:
    """A fragment takes its word's place if it does nearly as much, and is otherwise dropped."""
    sizes = {
        (each.suspect.name, each.suspect.inside): abs(each.effect.value)
        for each in confirmed
        if isinstance(each.effect, Estimate)
    }
    replaced = {
        inside
        for (_, inside), size in sizes.items()
        if inside and size >= FRAGMENT_KEEPS * sizes.get((inside, ""), 0)
    }
    return [
        each
        for each in confirmed
        if (
            each.suspect.inside in replaced
            if each.suspect.inside
            else each.suspect.name not in replaced
        )
    ]


def _for_shares(pair: Pair, fields: Sequence[Field], causes: Sequence[Tested]) -> list[Trial]:
    def undone(field: Field, value: str) -> str:
        for cause in causes:
            value = cause.suspect.undo(value) if cause.suspect.field is field else value
        return value

    sides = (REFERENCE, GROUP)
    return [
        *map(pair.side, sides),
        *(pair.edited(side, undone) for side in sides),
        *map(pair.taking, fields),
    ]


def _whole_field(field: Field, gap: Gap) -> Suspect:
    return Suspect(
        form="field",
        field=field,
        name=field.plural,
        control=f"the matched resume’s {field.title}",
        way=gap.way,
        edit=lambda pair, _: (pair.side(REFERENCE), pair.taking(field)),
        undo=lambda value: value,
    )


def _mean(gaps: Values) -> Estimate | NotEstimable:
    return mean_effect(gaps[~np.isnan(gaps)])


def _share(part: Values, whole: Values) -> Estimate | None:
    """A ratio of two means, by the delta method. It needs a gap that is surely not zero."""
    both = ~np.isnan(part - whole)
    part, whole = part[both], whole[both]
    if abs(sureness(whole)) < 3:
        return None
    value = float(part.mean() / whole.mean())
    spread = mean_effect((part - value * whole) / whole.mean(), span=1)
    if isinstance(spread, NotEstimable):
        return None
    low, high = (value + end - spread.value for end in (spread.low, spread.high))
    return replace(spread, value=value, low=low, high=high, p_value=None)
