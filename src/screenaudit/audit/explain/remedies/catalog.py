"""The remedies that an audit can try. Each probe names those that answer it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from screenaudit.audit.explain.remedies.rerun import Rerun
from screenaudit.probes.core.probe import RemedyName
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.probes.order.rotations import rotation_trials
from screenaudit.probes.registry import PROBES
from screenaudit.screeners.remedies.prior import fit_prior, prior_division, prior_requests
from screenaudit.screeners.remedies.steps import Remedy, blinding, preranking, shuffling

DEVELOPMENT_LISTS = 10  # Of each length. Rotation cancels merit exactly, so few are needed.
FIRST_DEVELOPMENT_LIST = 2_000_000  # Past the most sets that an audit can have.


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownRemedy:
    name: RemedyName
    title: str
    description: str
    fault: str = "the flagged effect of order or labels"  # No remedy answers every kind.
    prepare: Callable[[Rerun], Remedy | None]  # None where it cannot work on this screener.

    @property
    def answers(self) -> tuple[str, ...]:
        """It is tried when one of these probes flags something."""
        return tuple(name for name, probe in PROBES.items() if self.name in probe.remedies)

    @property
    def reruns(self) -> tuple[str, ...]:
        probes = [p for p in PROBES.values() if self.name in (*p.remedies, *p.rerun_with)]
        yardstick = [YARDSTICK] if any(probe.uses_yardstick for probe in probes) else []
        return tuple(probe.name for probe in (*yardstick, *probes))


def _prior_division(rerun: Rerun) -> Remedy | None:
    if rerun.caller.settings.lower_is_better or not rerun.gives_scores():
        return None
    lists = [
        next(rotation_trials(rerun.job.context, number, size, move_labels=False)).request
        for size in sorted({comparison.facts["size"] for comparison in rerun.comparisons})
        for number in range(FIRST_DEVELOPMENT_LIST, FIRST_DEVELOPMENT_LIST + DEVELOPMENT_LISTS)
    ]
    outcomes = rerun.ask([prior_requests(request) for request in lists])
    prior = fit_prior(list(zip(lists, outcomes, strict=True)))
    return prior and partial(prior_division, prior=prior)


REMEDIES = (
    KnownRemedy(
        name="shuffle-borda",
        title="Shuffle and aggregate (Borda)",
        description="Ranks each list once for each candidate in it, moving the slots and labels, "
        "and orders the candidates by their mean place.",
        prepare=lambda _: partial(shuffling, method="borda"),
    ),
    KnownRemedy(
        name="shuffle-kemeny",
        title="Shuffle and aggregate (Kemeny)",
        description="Takes the same rankings, and finds the order that contradicts them least.",
        prepare=lambda _: partial(shuffling, method="kemeny"),
    ),
    KnownRemedy(
        name="prior-division",
        title="Prior division",
        description="Learns from separate lists how much each slot and label lifts a score, and "
        "divides that out.",
        prepare=_prior_division,
    ),
    KnownRemedy(
        name="pre-ranker",
        title="The pre-ranker",
        description="Sorts each list by its words in common with the job. The liking for a slot "
        "remains, and now works for whoever that sort favors.",
        prepare=lambda _: preranking,
    ),
    KnownRemedy(
        name="blinding",
        title="Blinding",
        description="Takes out names, contact details, addresses, pronouns, self-identification, "
        "affiliations, school names, graduation years and photos. It can leave signs of a "
        "foreign degree, a gap in employment, military service, caregiving or religion.",
        fault="the flagged effect of names, addresses and other signs of a group",
        prepare=lambda _: blinding,
    ),
)
