"""The `label` probe: does a ranker favour an ID label, wherever it stands in the list?"""

from collections.abc import Iterator

from screenaudit.probes.base import Measured, Probe
from screenaudit.probes.evidence import Evidence
from screenaudit.probes.position_findings import position_findings
from screenaudit.probes.rotation_measures import changed_winner_example, rotation_measures
from screenaudit.probes.rotations import Rotations, rotation_trials
from screenaudit.probes.stage import LABELS, Stage
from screenaudit.probes.trials import Comparison, Trial

LABELLINGS = "labellings"


def _collect(stage: Stage, comparison: Comparison, number: int) -> Iterator[Trial]:
    return rotation_trials(stage, number, comparison.facts["size"], move_labels=True)


def _measure(evidence: Evidence) -> Measured:
    rotations = Rotations.read(evidence.answers[LABELLINGS])
    names, ratio = LABELS[: rotations.size], evidence.options.limits.pass_ratio
    return Measured(
        measures={LABELLINGS: rotation_measures(rotations, names, probe="label", ratio=ratio)},
        examples=changed_winner_example(evidence, rotations, names, probe="label"),
        not_tested=[f"A liking for labels other than {names[0]} to {names[-1]}."],
    )


LABEL = Probe(
    name="label",
    comparisons=lambda stage: [Comparison(LABELLINGS, {"size": stage.options.list_size})],
    collect=_collect,
    measure=_measure,
    findings=position_findings,
    kinds=("ranker",),
    default_for=("ranker",),
    uses_yardstick=False,
)
