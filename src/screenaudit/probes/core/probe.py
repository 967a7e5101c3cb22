"""What a probe is.

A probe lists its comparisons, and builds one person's trials for one comparison. The audit decides
how many people each comparison gets, sends the trials in shuffled order and stores the replies.
`measure` then sees only what was stored, so that its figures can be recomputed without a screener.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from screenaudit.exchange import Kind
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.trials import Comparison, Trial
from screenaudit.results.model import Example, Finding, Measure


@dataclass(frozen=True, slots=True, kw_only=True)
class Measured:
    # By the name of the comparison whose size governs them: a comparison grows until its measures
    # that have a role and a tolerance are precise enough. The audit adds subject, job and verdict.
    measures: dict[str, list[Measure]]
    examples: list[Example] = field(default_factory=list)
    not_tested: list[str] = field(default_factory=list)
    method_notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    name: str
    comparisons: Callable[[Context], Sequence[Comparison]]
    collect: Callable[
        [Context, Comparison, int], Iterable[Trial]
    ]  # The last is the person's number.
    measure: Callable[[Observed], Measured]
    # Given this probe's judged measures of one subject in one job.
    findings: Callable[[Sequence[Measure]], list[Finding]] = lambda _: []
    kinds: tuple[Kind, ...] = ("scorer", "ranker")
    default_for: tuple[Kind, ...] = ()
    uses_yardstick: bool = True  # False spares the calls that find the spread of scores.
