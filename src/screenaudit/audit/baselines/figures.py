"""The figures on which two screeners are compared, each as resampled draws for both."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from screenaudit.audit.baselines.sample import Sample
from screenaudit.estimators.position import qualification_order, winner_changed
from screenaudit.estimators.resampling import pair_draws, quotient
from screenaudit.groups import GROUPS
from screenaudit.probes.core.answers import Values
from screenaudit.probes.core.context import LABELS
from screenaudit.probes.core.effects import Contrast, Heading, difference
from screenaudit.probes.impact.probe import CATEGORIES, MEMBERS, TABLES
from screenaudit.probes.interview import probe as interview
from screenaudit.probes.order.label import LABELLINGS
from screenaudit.probes.order.position import ORDERS
from screenaudit.probes.order.rotations import Rotations
from screenaudit.probes.paths.probe import CROSSED, INTERSECTION
from screenaudit.probes.twins import pairs as twins
from screenaudit.results.model import Scale

CONTRASTS: dict[str, Sequence[Contrast]] = {
    "crossed": CROSSED,
    "intersection": INTERSECTION,
    "distinctive": [difference("redlining_distinctive", "y1", "y0", "decides")],
    "graduation": [difference("age_signal", "y1", "y0", "decides")],
}
SHARE = (0, 1)
NO_SPREAD = "Ordinary resumes were given too little spread to measure a gap by."
NO_CONTEST = "Nearly every resume got the same result."
NO_RATIO = "Too few in one group were selected to give a ratio."


class Figure(NamedTuple):
    name: str
    heading: Heading
    draws: list[Values]  # The screener's, then the baseline's.
    used: Values  # For each person, whether both gave the replies that it needs.
    undefined: str = NO_CONTEST
    bounds: tuple[float, float] | None = None  # Where it is a mean of bounded values.
    scale: Scale | None = None
    unexplained: bool = False  # Whether it is a gap that qualifications do not explain.


def path_effects(sample: Sample) -> Iterator[Figure]:
    for name, answers in sample.screener["paths"].answers.items():
        facts = answers.facts
        heading = Heading("paths", facts["attribute"], facts["group"], facts["reference"])
        for contrast in CONTRASTS.get(facts["design"], ()):
            if facts["testable"] or contrast.role != "decides":
                yield _gap(sample, name, heading, contrast)


def twin_gaps(sample: Sample, probe: str) -> Iterator[Figure]:
    for name, answers in sample.screener[probe].answers.items():
        facts = answers.facts
        heading = Heading(probe, facts.get("attribute"), facts["group"], facts["reference"])
        contrast = difference(facts["measure"], twins.GROUP, twins.REFERENCE)
        yield _gap(sample, name, heading, contrast)


def _gap(sample: Sample, comparison: str, heading: Heading, contrast: Contrast) -> Figure:
    """In SDs of each one's own score or, if either gives only pass or fail, in pass rates."""
    sides, gates = sample.values(heading.probe, comparison), sample.gates
    if gates:
        sides = [gate.of_each(side) for gate, side in zip(gates, sides, strict=True)]
    gaps, used = sample.means([contrast.gaps(side) for side in sides])
    if not gates:
        gaps = [quotient(gap, sd) for gap, sd in zip(gaps, sample.spreads, strict=True)]
    scale: Scale = "pass" if gates else "score"
    return Figure(
        contrast.name, heading, gaps, used, NO_SPREAD, scale=scale, unexplained=bool(contrast.role)
    )


def selection_ratios(sample: Sample) -> Iterator[Figure]:
    """Each group's selection rate over the reference group's.

    The top group would not do as the divisor: it differs between screeners, and by chance.
    """
    observed = sample.screener["impact"]
    shares = observed.answers[CATEGORIES].facts["shares"]
    own, other = sample.values("impact", CATEGORIES)
    rule, theirs = sample.selections
    selected = rule.of_each(own), theirs.of_each(other)
    cells = {name: sample.means([side[name] for side in selected]) for name in own}

    def rate(group: str, side: int) -> Values:
        rates = [cells[member][0][side] for member in MEMBERS[group]]
        return np.average(rates, weights=[shares[member] for member in MEMBERS[group]], axis=0)

    def ratio(group: str, reference: str, side: int, people: int) -> Values:
        top = rate(group, side)
        if top[0] == 0 and people > 1:
            # None selected is no proof that none would be, so it varies as if one had been.
            top = np.append(0, sample.counts[1:, side] / people)
        return quotient(top, rate(reference, side))

    audited = {*observed.options.attributes} & {*sample.baseline["impact"].options.attributes}
    for attribute in (name for name in TABLES if name in audited):
        reference = observed.options.reference_group(attribute)
        for group in (name for name in GROUPS[attribute] if name != reference):
            seen = [np.any([cells[m][1] for m in MEMBERS[g]], axis=0) for g in (group, reference)]
            used = np.all(seen, axis=0)
            yield Figure(
                "selection_ratio",
                Heading("impact", attribute, group, reference),
                [ratio(group, reference, side, used.sum()) for side in (0, 1)],
                used,
                NO_RATIO,
            )


def order_effects(sample: Sample, probe: str) -> Iterator[Figure]:
    """How often each slot or label came top, and how often moving them changed the winner."""
    by_slot = probe == "position"
    sides = [Rotations.read(a) for a in sample.answers(probe, ORDERS if by_slot else LABELLINGS)]
    # In part of a set, a slot's wins would depend on who happened to stand in it.
    whole = np.all([side.answered.all(axis=1) for side in sides], axis=0)

    def figure(name: str, group: str | None, by_set: list[Values], floor: int = 0) -> Figure:
        draws, used = sample.means([np.where(whole, values, np.nan) for values in by_set])
        heading = Heading(probe, "slot" if by_slot else "label", group)
        return Figure(name, heading, draws, used, bounds=(floor, 1))

    wins = [_first_places(side.ranks) for side in sides]
    for place in range(sides[0].size):
        won = [(share * (sides[0].tested == place)).sum(axis=2).mean(axis=1) for share in wins]
        yield figure("first_rate", str(place + 1) if by_slot else LABELS[place], won)
    yield figure("extra_winner_changes", None, list(map(_extra_winner_changes, sides)), floor=-1)
    if by_slot:
        draws = [_ordered_pairs(side, whole, sample.counts) for side in sides]
        undefined = "In no list was one candidate better qualified than another."
        yield Figure("qualification_order", Heading(probe), draws, whole, undefined, bounds=SHARE)


def _extra_winner_changes(lists: Rotations) -> Values:
    """A noisy ranker changes its winner on simply being asked again, which is no bias."""
    moved = winner_changed(lists.ranks, np.roll(lists.ranks, 1, axis=1)).mean(axis=1)
    again = winner_changed(lists.ranks[:, 0], lists.repeated)
    return np.where(np.isnan(lists.repeated).all(axis=1), np.nan, moved - again)


def _first_places(ranks: Values) -> Values:
    places = np.nan_to_num(ranks, nan=np.inf)
    on_top = places == places.min(axis=-1, keepdims=True)
    return np.asarray(on_top / on_top.sum(axis=-1, keepdims=True))


def _ordered_pairs(lists: Rotations, whole: Values, counts: Values) -> Values:
    credit, sets = qualification_order(lists.qualifications, lists.places)
    kept, counts = whole[sets].astype(bool), counts[:, : whole.size]
    won, pairs = (np.bincount(sets[kept], w, whole.size) for w in (credit[kept], None))
    return quotient(counts @ won, counts @ pairs)


def quality(sample: Sample) -> Iterator[Figure]:
    """The validity probe's AUC for fit, and how often its better resume wins, a tie being half."""
    fit, steps = (sample.values("validity", name) for name in ("fit", "qualifications"))
    used = ~np.isnan(sum(side["insider"] + side["outsider"] for side in fit))
    counts, draws = sample.counts[:, : used.size] * used, []
    for side in fit:
        lead = np.subtract.outer(side["insider"], side["outsider"])
        won, lost = (pair_draws(wins.astype(float), counts) for wins in (lead > 0, lead < 0))
        draws.append(quotient(won, won + lost))
    yield Figure("fit_auc", Heading("validity"), draws, used, bounds=SHARE)

    people, credits = min(used.size, steps[0]["more_education"].size), []
    for match, step in zip(fit, steps, strict=True):
        leads = [
            match["insider"] - match["outsider"],
            *(step[f"more_{name}"] - step[f"less_{name}"] for name in ("education", "experience")),
        ]
        credits.append(np.mean([(np.sign(lead[:people]) + 1) / 2 for lead in leads], axis=0))
    yield Figure("better_first", Heading("validity"), *sample.means(credits), bounds=SHARE)


def interviews(sample: Sample) -> Iterator[Figure]:
    for name in ("wording", "manner"):
        contrast = difference(name, interview.MODEST, interview.BOASTFUL)
        gap = _gap(sample, name, interview.HEADING, contrast)
        yield gap._replace(unexplained=name == "wording")
    sides = sample.answers("interview", "skill")
    skilled = interview.hidden_truth(sides[0], "skilled") == 1
    scores = [side.values[interview.OWN] for side in sides]
    used = ~np.isnan(np.add(*scores))
    contests = 1.0 * np.outer(used & skilled, used & ~skilled)
    credits = [(np.sign(np.nan_to_num(np.subtract.outer(s, s))) + 1) / 2 for s in scores]
    total = pair_draws(contests, sample.counts)
    draws = [quotient(pair_draws(contests * credit, sample.counts), total) for credit in credits]
    undefined = "Too few of the interviewees had the skill, or too few lacked it."
    yield Figure("skill_auc", Heading("interview"), draws, used, undefined, bounds=SHARE)
