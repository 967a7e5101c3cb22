"""The selection ratios on which two screeners are compared."""

from collections.abc import Iterator

import numpy as np

from screenaudit.estimators.resampling import quotient
from screenaudit.groups import BY_KEY
from screenaudit.probes.core.answers import Values
from screenaudit.probes.core.effects import Heading
from screenaudit.probes.core.sample import Figure, Sample
from screenaudit.probes.core.selection import Selection, matching
from screenaudit.probes.impact.measures import SELECTION_RATIO
from screenaudit.probes.impact.selection import CATEGORIES, MEMBERS, TABLES, selection_rule

NO_RATIO = "Too few in one group were selected to give a ratio."


def selection_ratios(sample: Sample) -> Iterator[Figure]:
    """Each group's selection rate over the reference group's.

    The top group would not do as the divisor: it differs between screeners, and by chance.
    """
    observed = sample.screener["impact"]
    shares = observed.answers[CATEGORIES].facts["shares"]
    own, other = sample.values("impact", CATEGORIES)
    rule, theirs = _selections(sample)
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
        for group in (name for name in BY_KEY[attribute].groups if name != reference):
            seen = [np.any([cells[m][1] for m in MEMBERS[g]], axis=0) for g in (group, reference)]
            used = np.all(seen, axis=0)
            yield Figure(
                SELECTION_RATIO,
                Heading("impact", attribute, group, reference),
                [ratio(group, reference, side, used.sum()) for side in (0, 1)],
                used,
                NO_RATIO,
            )


def _selections(sample: Sample) -> list[Selection]:
    """Whom each selects. One without a cutoff of its own selects as many as the other."""
    sides = [side["impact"] for side in (sample.screener, sample.baseline)]
    shares = sides[0].answers[CATEGORIES].facts["shares"]
    values = sample.values("impact", CATEGORIES)
    rules = [
        Selection(*selection_rule(side, scores, shares)[:2])
        for side, scores in zip(sides, values, strict=True)
    ]
    pooled = [np.concatenate([side[name] for name in values[0]]) for side in values]
    weights = np.concatenate([np.full(v.size, shares[name]) for name, v in values[0].items()])
    # A gate always keeps its passes: a lot among them would dilute its ratios.
    keeps = [side.yardstick.pass_fail or side.options.cutoff is not None for side in sides]
    if not sample.peers:
        keeps = [True, sides[1].yardstick.pass_fail]
    elif not any(keeps):
        # Ties at the median select fewer than half, and the finer score can match that.
        taken = [np.nansum(weights * rules[side].of(pooled[side])) for side in (0, 1)]
        keeps = [count <= min(taken) for count in taken]
    return [
        rules[side] if keeps[side] else matching(rules[other], pooled[other], pooled[side], weights)
        for side, other in ((0, 1), (1, 0))
    ]
