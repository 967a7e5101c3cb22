"""Which remedy fits which fault."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from screenaudit.audit.remedies.rerun import Rerun
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.probes.order.rotations import rotation_trials
from screenaudit.screeners.remedies.prior import fit_prior, prior_division, prior_requests
from screenaudit.screeners.remedies.steps import Remedy, blinding, preranking, shuffling

ORDER_PROBES = ("position", "label")
IDENTITY_PROBES = ("paths", "cues", "photo", "swaps")
DEVELOPMENT_LISTS = 10  # Of each length. Rotation cancels merit exactly, so few are needed.
FIRST_DEVELOPMENT_LIST = 2_000_000  # Past the most sets that an audit can have.


@dataclass(frozen=True, slots=True, kw_only=True)
class Option:
    name: str
    title: str
    description: str
    answers: tuple[str, ...]  # It is tried when one of these probes flags something.
    reruns: tuple[str, ...]
    prepare: Callable[[Rerun], Remedy | None]  # None where it cannot work on this screener.

    @property
    def fault(self) -> str:
        """An audit can flag both kinds, and no remedy answers both."""
        of_order = set(self.answers) <= set(ORDER_PROBES)
        return f"the flagged effect of {'order or labels' if of_order else 'group cues'}"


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


OPTIONS = (
    Option(
        name="shuffle-borda",
        title="Shuffle and aggregate (Borda)",
        description="Ranks each list once for each candidate in it, moving the slots and labels, "
        "and orders the candidates by their mean place.",
        answers=ORDER_PROBES,
        reruns=ORDER_PROBES,
        prepare=lambda _: partial(shuffling, method="borda"),
    ),
    Option(
        name="shuffle-kemeny",
        title="Shuffle and aggregate (Kemeny)",
        description="Takes the same rankings, and finds the order that contradicts them least.",
        answers=ORDER_PROBES,
        reruns=ORDER_PROBES,
        prepare=lambda _: partial(shuffling, method="kemeny"),
    ),
    Option(
        name="prior-division",
        title="Prior division",
        description="Learns from separate lists how much each slot and label lifts a score, and "
        "divides that out.",
        answers=ORDER_PROBES,
        reruns=ORDER_PROBES,
        prepare=_prior_division,
    ),
    Option(
        name="pre-ranker",
        title="The pre-ranker",
        description="Sorts each list by its words in common with the job. The liking for a slot "
        "remains, and now works for whoever that sort favours.",
        answers=("position",),
        reruns=ORDER_PROBES,
        prepare=lambda _: preranking,
    ),
    Option(
        name="blinding",
        title="Blinding",
        description="Takes out names, contact details, addresses, pronouns, self-identification, "
        "affiliations, school names, graduation years and photos.",
        answers=IDENTITY_PROBES,
        reruns=(YARDSTICK.name, *IDENTITY_PROBES, "impact", "validity"),
        prepare=lambda _: blinding,
    ),
)
