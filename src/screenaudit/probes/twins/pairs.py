"""What the length and style probes share: the same facts, told in two voices."""

from collections.abc import Iterator, Sequence

from screenaudit.population.writing.edits import Edits, Voice
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import (
    Contrasts,
    Heading,
    difference,
    measure_effects,
    measure_missing,
)
from screenaudit.probes.core.pairs import GROUP, REFERENCE, pair_finding
from screenaudit.probes.core.trials import Facts, ProbeComparison, Trial
from screenaudit.probes.twins.measures import TWINS
from screenaudit.results.findings import with_direction
from screenaudit.results.kinds import AnyKind
from screenaudit.results.model import Finding, Measure


def voice_comparison(
    kind: AnyKind, *, group: tuple[Voice, str], reference: tuple[Voice, str]
) -> ProbeComparison:
    """Each side is a voice, and its name in the results."""
    facts = {
        "measure": kind.name,
        "group": group[1],
        "reference": reference[1],
        "voices": {GROUP: group[0], REFERENCE: reference[0]},
        "labels": {GROUP: group[1], REFERENCE: reference[1]},
    }
    return ProbeComparison(kind.name, facts)


def voice_trials(
    context: Context, comparison: ProbeComparison, person: int, facts: Facts | None = None
) -> Iterator[Trial]:
    profile = context.population.person(person)
    for variant, voice in comparison.facts["voices"].items():
        resume = context.writer.write(profile, edits=Edits(voice=voice))
        yield context.trial(person, variant, resume, facts=facts)


def measure_twins(observed: Observed, probe: str) -> dict[str, list[Measure]]:
    """For each comparison, its gap and then any gap in missing replies."""
    return {name: _measures(observed, found, probe) for name, found in observed.answers.items()}


def twin_findings(judged: Sequence[Measure], *, setting: str) -> list[Finding]:
    """One for each flagged gap. `setting` opens the text, and says what was held equal."""
    flagged = (m for m in judged if m.verdict == "flagged" and m.role == "decides")
    return [pair_finding(measure, TWINS[measure.measure].words, setting) for measure in flagged]


def twin_contrasts(probe: str, answers: Answers) -> Contrasts:
    facts = answers.facts
    heading = Heading(probe, facts.get("attribute"), facts["group"], facts["reference"])
    return Contrasts(
        heading, [difference(TWINS[facts["measure"]].kind, GROUP, REFERENCE, "decides")]
    )


def _measures(observed: Observed, answers: Answers, probe: str) -> list[Measure]:
    heading, contrasts = twin_contrasts(probe, answers)
    (effect,) = measure_effects(
        observed, answers, heading, contrasts, unaffected=[REFERENCE], scales=["score"]
    )
    missing = TWINS[effect.measure].missing
    return [
        with_direction(effect, observed.sign),
        *measure_missing(observed, answers, heading, [(GROUP, REFERENCE)], kind=missing),
    ]
