"""The length probe: the same facts told briefly or at length, and in plain or elaborate words."""

from collections.abc import Sequence

from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.twins.pairs import (
    Words,
    measure_twins,
    surest_example,
    twin_findings,
    voice_comparison,
    voice_trials,
)
from screenaudit.results.model import Finding, Measure

COMPARISONS = (
    voice_comparison(
        "length", group=("verbose", "Told at length"), reference=("brief", "Told briefly")
    ),
    voice_comparison(
        "vocabulary", group=("elaborate", "Elaborate words"), reference=("plain", "Plain words")
    ),
)
WORDS = {
    "length": Words(
        "a longer resume",
        "a brief one",
        "Have the screener judge listed facts, such as skills, degrees and years, and check that "
        "it neither counts words nor cuts long resumes short. Then audit again.",
    ),
    "vocabulary": Words(
        "elaborate wording",
        "plain wording of as many words",
        "Unless the job calls for such writing, have the screener judge what an applicant did "
        "and accept synonyms for it. Then audit again.",
    ),
}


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


def _findings(judged: Sequence[Measure]) -> list[Finding]:
    setting = "With the same facts and figures"
    return twin_findings(judged, lambda m: WORDS[m.measure], setting=setting)


LENGTH = Probe(
    name="length",
    comparisons=lambda _: COMPARISONS,
    collect=voice_trials,
    measure=_measure,
    findings=_findings,
)
