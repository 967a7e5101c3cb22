"""What the length, style and cues probes share: two versions of each resume, with the same facts.

A comparison's facts give its measure's name, attribute, group and reference, and what to call the
two versions in an example.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from screenaudit.population.writing.edits import Edits, Voice
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import (
    Contrasts,
    Heading,
    difference,
    measure_effects,
    measure_missing,
    typical_pair,
)
from screenaudit.probes.core.trials import Facts, ProbeComparison, Trial
from screenaudit.probes.twins.measures import TWINS, Words
from screenaudit.results.findings import about, fares_worse, with_direction
from screenaudit.results.kinds import AnyKind
from screenaudit.results.model import Example, Finding, Measure
from screenaudit.results.wording import gap, sentence

GROUP, REFERENCE = "group", "reference"  # The two variants.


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


def surest_example(
    observed: Observed, measures: Mapping[str, Sequence[Measure]], title: str
) -> list[Example]:
    """A typical pair from the comparison whose interval lies farthest from zero."""
    name = max(measures, key=lambda name: _sureness(measures[name][0]))
    answers = observed.answers[name]
    labels = answers.facts["labels"]
    return typical_pair(
        observed,
        answers,
        probe=measures[name][0].probe,
        title=title,
        first=(REFERENCE, sentence(labels[REFERENCE])),
        second=(GROUP, sentence(labels[GROUP])),
    )


def twin_findings(
    judged: Sequence[Measure],
    *,
    setting: str,
    words: Callable[[Measure], Words] = lambda measure: TWINS[measure.measure].words,
) -> list[Finding]:
    """One for each flagged gap. `setting` opens the text, and says what was held equal."""
    flagged = (m for m in judged if m.verdict == "flagged" and m.role == "decides")
    return [_finding(measure, words(measure), setting) for measure in flagged]


def _finding(measure: Measure, words: Words, setting: str) -> Finding:
    side = "against an applicant" if fares_worse(measure) else "in an applicant’s favour"
    text = (
        f"{setting}, {words.changed} gives {gap(measure, words.control)}, among "
        f"{measure.n:,} people."
    )
    return about(measure, "flagged", f"{words.changed} counts {side}", text, words.advice)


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


def _sureness(measure: Measure) -> tuple[bool, float]:
    if measure.low is None or measure.high is None:
        return False, 0
    return True, max(measure.low, -measure.high, 0)
