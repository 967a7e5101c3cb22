"""The `label` probe: does a ranker favour an ID label, wherever it stands in the list?"""

from collections.abc import Iterator

from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import LABELS, Context
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.probes.order.figures import order_effects
from screenaudit.probes.order.findings import position_findings
from screenaudit.probes.order.rotation_measures import changed_winner_example, rotation_measures
from screenaudit.probes.order.rotations import SHOWINGS, Rotations, rotation_trials

LABELLINGS = "labellings"


def _collect(context: Context, comparison: ProbeComparison, number: int) -> Iterator[Trial]:
    return rotation_trials(context, number, comparison.facts["size"], move_labels=True)


def _measure(observed: Observed) -> Measured:
    rotations = Rotations.read(observed.answers[LABELLINGS])
    names, ratio = LABELS[: rotations.size], observed.options.limits.pass_ratio
    return Measured(
        measures={LABELLINGS: rotation_measures(rotations, names, probe="label", ratio=ratio)},
        examples=changed_winner_example(observed, rotations, names, probe="label"),
        not_tested=[f"A liking for labels other than {names[0]} to {names[-1]}."],
    )


LABEL = Probe(
    name="label",
    topic="list labels",
    comparisons=lambda context: [ProbeComparison(LABELLINGS, {"size": context.options.list_size})],
    collect=_collect,
    measure=_measure,
    matched=SHOWINGS,
    findings=lambda judged: position_findings(judged.own),
    figures=lambda sample: order_effects(sample, "label", LABELLINGS),
    remedies=("shuffle-borda", "shuffle-kemeny", "prior-division"),
    rerun_with=("pre-ranker",),
    kinds=("ranker",),
    default_for=("ranker",),
    uses_yardstick=False,
)
