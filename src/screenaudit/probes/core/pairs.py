"""Two versions of each resume that differ in one thing: their example, and their finding.

A comparison's facts give its measure's name, attribute, group and reference, and what to call the
two versions in an example.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.effects import typical_pair
from screenaudit.results.findings import about, fares_worse
from screenaudit.results.model import Example, Finding, Measure
from screenaudit.results.wording import gap, sentence

GROUP, REFERENCE = "group", "reference"  # The two variants.


class Words(NamedTuple):
    """How a finding speaks of one measure."""

    changed: str  # A singular phrase for the group's version, such as "a modest tone".
    control: str
    advice: str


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


def pair_finding(measure: Measure, words: Words, setting: str) -> Finding:
    """For a flagged gap. `setting` opens the text, and says what was held equal."""
    side = "against an applicant" if fares_worse(measure) else "in an applicant’s favor"
    text = (
        f"{setting}, {words.changed} gives {gap(measure, words.control)}, among "
        f"{measure.n:,} people."
    )
    return about(measure, "flagged", f"{words.changed} counts {side}", text, words.advice)


def _sureness(measure: Measure) -> tuple[bool, float]:
    if measure.low is None or measure.high is None or measure.role is None:
        return False, 0
    return True, max(measure.low, -measure.high, 0)
