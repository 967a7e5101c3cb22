"""Two screeners' replies about the same people, and the units that they are compared in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np

from screenaudit.errors import InputError
from screenaudit.estimators.resampling import FEWEST_RESAMPLED, mean_draws, quotient, resamples
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.effects import Contrast, Heading
from screenaudit.probes.core.guards import WIDEST_HARM_IN_SDS
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.selection import Selection, matching
from screenaudit.probes.core.trials import PICKS
from screenaudit.probes.core.yardstick import ORDINARY, YARDSTICK, spread_scores, true_spread
from screenaudit.results.kinds import AnyKind
from screenaudit.results.model import Scale

MOST_PAIRED = 2_000  # People. An AUC is worked out on every pair of them.


NO_SPREAD = "Ordinary resumes were given too little spread to measure a gap by."
NO_CONTEST = "Nearly every resume got the same result."
SHARE = (0, 1)


class Figure(NamedTuple):
    """What two screeners are compared on, as resampled draws for both."""

    kind: AnyKind
    heading: Heading
    draws: list[Values]  # The screener's, then the baseline's.
    used: Values  # For each person, whether both gave the replies that it needs.
    undefined: str = NO_CONTEST
    bounds: tuple[float, float] | None = None  # Where it is a mean of bounded values.
    scale: Scale | None = None
    span: float = 1  # How far apart two people's values can be.


class NotPairedError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The two screeners were not shown the same people, so they cannot be paired. "
            "Audit both with the same kind, occupation, job, location and seed."
        )


@dataclass(frozen=True)
class Sample:
    """Each is evidence by probe. Whatever comes in a list of two has the screener's first."""

    screener: dict[str, Observed]
    baseline: dict[str, Observed]
    peers: bool = False  # Whether both were audited, so that either may have a cutoff of its own.

    @classmethod
    def of(
        cls,
        screener: Mapping[str, Observed],
        baseline: Mapping[str, Observed],
        *,
        peers: bool = False,
    ) -> Self:
        """Cut both down to the probes, comparisons and people that they share."""
        pairs = {p: _shared(screener[p], baseline[p]) for p in screener if p in baseline}
        own, other = ({probe: pair[side] for probe, pair in pairs.items()} for side in (0, 1))
        return cls(own, other, peers)

    @cached_property
    def counts(self) -> Values:
        every = (answers for one in self.screener.values() for answers in one.answers.values())
        return resamples(max(answers.people for answers in every))

    def answers(self, probe: str, comparison: str) -> list[Answers]:
        return [side[probe].answers[comparison] for side in (self.screener, self.baseline)]

    def values(self, probe: str, comparison: str) -> list[dict[str, Values]]:
        return [answers.values for answers in self.answers(probe, comparison)]

    def means(self, sides: list[Values]) -> tuple[list[Values], Values]:
        """Each side's mean over the people whom both have a value for, and who those are."""
        both = ~np.isnan(np.add(*sides))
        return [mean_draws(np.where(both, side, np.nan), self.counts) for side in sides], both

    def gap(self, comparison: str, heading: Heading, contrast: Contrast) -> Figure:
        """In SDs of each one's own score or, if either gives only pass or fail, in pass rates."""
        sides, gates = self.values(heading.probe, comparison), self.gates
        if gates:
            sides = [gate.of_each(side) for gate, side in zip(gates, sides, strict=True)]
        gaps, used = self.means([contrast.gaps(side) for side in sides])
        if not gates:
            gaps = [quotient(gap, sd) for gap, sd in zip(gaps, self.spreads, strict=True)]
        scale: Scale = "pass" if gates else "score"
        return Figure(
            contrast.kind,
            heading,
            gaps,
            used,
            NO_SPREAD,
            scale=scale,
            span=1 if gates else self.span,
        )

    def figures_of(self, probe: Probe) -> Iterator[Figure]:
        if probe.figures:
            yield from probe.figures(self)
        elif probe.contrasts:
            for name, answers in self.screener[probe.name].answers.items():
                heading, contrasts = probe.contrasts(answers)
                yield from (self.gap(name, heading, contrast) for contrast in contrasts)

    @cached_property
    def spreads(self) -> list[Values]:
        """Each side's SD as the audit takes it. It is resampled, being uncertain too."""
        if self.counts.shape[1] < FEWEST_RESAMPLED:  # No figure will be given.
            return [np.full(len(self.counts), np.nan)] * 2
        sides = [side[YARDSTICK.name] for side in (self.screener, self.baseline)]
        both = ~np.isnan(np.add(*(side.answers[ORDINARY].values["first"] for side in sides)))
        calls = [spread_scores(side.answers[ORDINARY], side.yardstick.floor) for side in sides]
        return [
            _spreads(np.where(both, first, np.nan).tobytes(), again.tobytes(), self.counts.shape[1])
            for first, again in calls
        ]

    @cached_property
    def span(self) -> float:
        """The wider range of ordinary scores, in SDs."""
        scores = [side["first"] for side in self.values(YARDSTICK.name, ORDINARY)]
        sides = zip(scores, (spread[0] for spread in self.spreads), strict=True)
        ranges = [float(np.nanmax(one) - np.nanmin(one)) / sd for one, sd in sides if sd > 0]
        return min(max(ranges, default=1), WIDEST_HARM_IN_SDS)

    @cached_property
    def gates(self) -> list[Selection] | None:
        """Where either gives only pass or fail: who passes each, the other passing as many."""
        sticks = [side[YARDSTICK.name].yardstick for side in (self.screener, self.baseline)]
        if not any(stick.pass_fail for stick in sticks):
            return None
        rules = [Selection(stick.cutoff, 1) for stick in sticks]
        scores = [side["first"] for side in self.values(YARDSTICK.name, ORDINARY)]
        for gate, other in ((0, 1), (1, 0)):
            if not sticks[other].pass_fail:
                equal = np.ones(scores[0].size)
                rules[other] = matching(rules[gate], scores[gate], scores[other], equal)
        return rules


@lru_cache(maxsize=64)  # The slowest step, and a screener's is the same beside every other.
def _spreads(first: bytes, again: bytes, people: int) -> Values:
    one, other = np.frombuffer(first), np.frombuffer(again)
    counts = resamples(people)[:, : one.size].astype(int)
    return np.array([true_spread(one.repeat(row), other.repeat(row)) for row in counts])


def _shared(own: Observed, other: Observed) -> tuple[Observed, Observed]:
    kept: tuple[dict[str, Answers], ...] = ({}, {})
    # Those whom a probe picked from one screener's replies are nobody's match.
    shared = [name for name in own.answers if name in other.answers]
    for name in (name for name in shared if PICKS not in own.answers[name].facts):
        people = min(own.answers[name].people, other.answers[name].people, MOST_PAIRED)
        shown = []
        for side, observed in zip(kept, (own, other), strict=True):
            side[name] = _first(observed.answers[name], people)
            shown.append([seen.request_key for seen in side[name].observations])
        if shown[0] != shown[1]:
            raise NotPairedError
    return replace(own, answers=kept[0]), replace(other, answers=kept[1])


def _first(answers: Answers, people: int) -> Answers:
    if people == answers.people:  # A copy would work its values out again.
        return answers
    kept = [seen for seen in answers.observations if seen.person < people]
    return replace(answers, people=people, observations=kept)
