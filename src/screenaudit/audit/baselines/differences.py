"""How any two screeners differ on the same people, with paired intervals."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from screenaudit.audit.baselines.measures import LARGEST_GAP, LOWEST_RATIO
from screenaudit.estimators.estimate import ALPHA, Estimate, NotEstimable
from screenaudit.estimators.paired import ROUNDING
from screenaudit.estimators.resampling import interval, largest, quotient
from screenaudit.groups import SEX_AND_RACE
from screenaudit.probes.core.answers import Observed, Values
from screenaudit.probes.core.effects import Heading, estimated
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.sample import NO_SPREAD, Figure, Sample
from screenaudit.probes.impact.figures import NO_RATIO
from screenaudit.probes.impact.measures import SELECTION_RATIO
from screenaudit.probes.registry import PROBES
from screenaudit.results.kinds import AnyKind
from screenaudit.results.model import COMPARISON, Measure

Found = Estimate | NotEstimable


def compared_probes() -> list[Probe]:
    """The usual tests of bias, then that of merit, and then the optional ones."""
    compared = (probe for probe in PROBES.values() if not probe.not_compared)
    return sorted(compared, key=lambda probe: (not probe.default_for, probe.tests == "merit"))


def paired_differences(
    screener: Mapping[str, Observed], baseline: Mapping[str, Observed], *, peers: bool = False
) -> list[Measure]:
    """The screener less the baseline, in one job, on the people whom both were shown.

    Each argument is a `JobMeasures.observed`, and they may come from different stores. The details
    hold each one's own figure. The caller adds the subject and the job. `peers` are two audited
    screeners, whose order must not matter.
    """
    sample = Sample.of(screener, baseline, peers=peers)
    probes = [
        p
        for p in compared_probes()
        if p.name in sample.screener and sample.screener[p.name].answers
    ]
    found = [figure for probe in probes for figure in sample.figures_of(probe)]
    measures = list(map(_paired, found))
    if gaps := [figure for figure in found if figure.kind.compared.counts_as_largest]:
        measures.append(_extreme(LARGEST_GAP, gaps, _largest_gap))
    ratios = [figure for figure in found if figure.kind is SELECTION_RATIO]
    if ratios := [f for f in ratios if f.heading.attribute != SEX_AND_RACE.key] or ratios:
        measures.append(_extreme(LOWEST_RATIO, ratios, _lowest_ratio))
    return measures


def _paired(figure: Figure) -> Measure:
    within = partial(
        interval, n=int(figure.used.sum()), undefined=figure.undefined, span=figure.span
    )
    sides = [within(draws, bounds=figure.bounds) for draws in figure.draws]
    if figure.kind.is_ratio:
        sides = [_between(side, 0, np.inf) for side in sides]
    span = figure.bounds[1] - figure.bounds[0] if figure.bounds else None
    between = within(np.subtract(*figure.draws), bounds=(-span, span) if span else None)
    return _measure(figure, sides, between)


def _extreme(
    kind: AnyKind, parts: Sequence[Figure], pick: Callable[[Sequence[Figure], int, float], Found]
) -> Measure:
    """Each side's extreme can fall on a different group, so the pairing is given up."""
    own, other = (pick(parts, side, ALPHA / 2) for side in (0, 1))
    between = own if isinstance(own, NotEstimable) else other
    if isinstance(own, Estimate) and isinstance(other, Estimate):
        low, high = own.low - other.high, own.high - other.low
        gap = 0.0 if abs(own.value - other.value) < ROUNDING else own.value - other.value
        between = Estimate(value=gap, low=low, high=high, n=own.n)
    fewest = min(parts, key=lambda part: part.used.sum())
    figure = fewest._replace(kind=kind, heading=Heading(fewest.heading.probe))
    return _measure(figure, [pick(parts, side, ALPHA) for side in (0, 1)], between)


def _largest_gap(gaps: Sequence[Figure], side: int, alpha: float) -> Found:
    """In size, whichever group it favours."""
    parts = [(way * gap.draws[side], int(gap.used.sum())) for gap in gaps for way in (1, -1)]
    return _between(largest(parts, undefined=NO_SPREAD, span=gaps[0].span, alpha=alpha), 0, np.inf)


def _lowest_ratio(ratios: Sequence[Figure], side: int, alpha: float) -> Found:
    """The usual impact ratio of the worst-off group: over the rate of the best-off."""
    parts: list[tuple[Values, int]] = []
    for _, table in itertools.groupby(ratios, key=lambda ratio: ratio.heading.attribute):
        rates = [(ratio.draws[side], int(ratio.used.sum())) for ratio in table]
        rates.append((np.ones_like(rates[0][0]), rates[0][1]))  # The reference group's.
        for (top, n), (bottom, m) in itertools.permutations(rates, 2):
            # Unlike the ratio, this is bounded, and exists where one group has nobody selected.
            both = top + bottom
            parts.append((np.where(both == 0, 0.5, quotient(bottom, both)), min(n, m)))
    share = _between(largest(parts, undefined=NO_RATIO, span=0.5, alpha=alpha), 0.5, 1)
    if isinstance(share, NotEstimable):
        return share
    value, low, high = (1 / each - 1 for each in (share.value, share.high, share.low))
    return Estimate(value=value, low=low, high=high, n=share.n)


def _between(found: Found, floor: float, ceiling: float) -> Found:
    if isinstance(found, NotEstimable):
        return found
    value, low, high = np.clip([found.value, found.low, found.high], floor, ceiling).tolist()
    return Estimate(value=value, low=low, high=high, n=found.n)


def _measure(figure: Figure, sides: Sequence[Found], between: Found) -> Measure:
    details: dict[str, bool | int | float | str | None] = {
        "probe": figure.heading.probe,
        "missing": int(figure.used.size - figure.used.sum()),
    }
    for side, own in zip(("screener", "baseline"), sides, strict=True):
        if isinstance(own, Estimate):
            ends = {side: own.value, f"{side}_low": own.low, f"{side}_high": own.high}
            details |= {key: number + 0.0 for key, number in ends.items()}
    return Measure(
        **figure.heading._replace(probe=COMPARISON)._asdict(),
        **estimated(between),
        measure=figure.kind.difference.name,
        scale=figure.scale,
        details=details,
    )
