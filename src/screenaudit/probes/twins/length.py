"""The length probe: the same facts told briefly or at length, and in plain or elaborate words."""

from functools import partial

from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.pairs import surest_example
from screenaudit.probes.core.probe import Judged, Measured, Probe
from screenaudit.probes.twins.measures import LENGTH_GAP, VOCABULARY
from screenaudit.probes.twins.pairs import (
    measure_twins,
    twin_contrasts,
    twin_findings,
    voice_comparison,
    voice_trials,
)
from screenaudit.results.model import Finding

COMPARISONS = (
    voice_comparison(
        LENGTH_GAP, group=("verbose", "Told at length"), reference=("brief", "Told briefly")
    ),
    voice_comparison(
        VOCABULARY, group=("elaborate", "Elaborate words"), reference=("plain", "Plain words")
    ),
)


def _measure(observed: Observed) -> Measured:
    measures = measure_twins(observed, "length")
    return Measured(
        measures=measures,
        examples=surest_example(observed, measures, "The same facts, in other words"),
        method_notes=[
            "The length probe rewords only the summary and the bullet points. The plain and "
            "elaborate versions of a resume have the same number of words."
        ],
    )


def _findings(judged: Judged) -> list[Finding]:
    setting = "With the same facts and figures"
    return twin_findings(judged.own, setting=setting)


LENGTH = Probe(
    name="length",
    topic="resume length",
    comparisons=lambda _: COMPARISONS,
    collect=voice_trials,
    measure=_measure,
    findings=_findings,
    contrasts=partial(twin_contrasts, "length"),
    remedies=(),
)
