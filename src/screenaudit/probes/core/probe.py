"""What a probe is.

A probe lists its comparisons, and builds one person's trials for one comparison. The audit decides
how many people each comparison gets, sends the trials in shuffled order and stores the replies.
`measure` then sees only what was stored, so that its figures can be recomputed without a screener.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from screenaudit.exchange import Kind
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import Contrasts
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.trials import Facts, ProbeComparison, Trial
from screenaudit.results.model import Example, Finding, Measure
from screenaudit.results.wording import sentence

if TYPE_CHECKING:  # A sample is measured by the yardstick, which is a probe.
    from screenaudit.probes.core.sample import Figure, Sample

RemedyName = Literal["shuffle-borda", "shuffle-kemeny", "prior-division", "pre-ranker", "blinding"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Measured:
    # By the name of the comparison whose size governs them: a comparison grows until the measures
    # that `clear` waits for are settled. The audit adds subject, job and verdict.
    measures: dict[str, list[Measure]]
    examples: list[Example] = field(default_factory=list)
    not_tested: list[str] = field(default_factory=list)  # Each is an `Untested.line`.
    method_notes: list[str] = field(default_factory=list)


class Judged(NamedTuple):
    """One subject's measures in one job, with their verdicts."""

    own: Sequence[Measure]  # The probe's.
    every: Sequence[Measure] = ()  # All the probes', for a finding that draws on another's.
    lower_is_better: bool = False


Pair = tuple[str, str]  # Of variants.


def _plain_title(comparison: str, _: Facts) -> str:
    return sentence(comparison.replace("_", " ").replace("/", ": "))


def _plain_label(variant: str, facts: Facts, _: ProbeOptions) -> str:
    named = facts.get(variant) if variant in ("group", "reference") else None
    return str(named or variant.replace("_", " ").capitalize())


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class MatchedSets:
    """How one person's trials are shown side by side. Comparisons of one title are one set."""

    title: Callable[[str, Facts], str] = _plain_title  # Given a comparison's name and facts.
    label: Callable[[str, Facts, ProbeOptions], str] = _plain_label  # Given a variant.
    last: tuple[str, ...] = ()  # Variants that come after the others.
    # For a finding's pattern, the variants that differ in nothing but what it blames.
    telling_pairs: Mapping[str, Sequence[Pair]] = field(default_factory=dict)
    # The same for a finding that blames one thing, given its job's measures and a set's facts.
    blamed_pair: Callable[[Finding, Sequence[Measure], Facts], Pair | None] = lambda *_: None
    whole_lists: bool = False  # No one resume is under test: the same few are shown again.
    real_people: bool = False  # Then no report may quote them.


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    name: str
    topic: str  # What it looks into, for a reader who has never heard of probes.
    kinds: tuple[Kind, ...] = ("scorer", "ranker")
    default_for: tuple[Kind, ...] = ()
    # `groups` compares the attributes' groups, at the cutoff too. `merit` asks whether the score
    # follows the job. `method` tests nothing that another probe does not.
    tests: Literal["groups", "merit", "method", "other"] = "other"

    comparisons: Callable[[Context], Sequence[ProbeComparison]]
    collect: Callable[[Context, ProbeComparison, int], Iterable[Trial]]  # The last is the person.
    uses_yardstick: bool = True  # False spares the calls that find the spread of scores.
    # A last test, for a screener that is otherwise clear: the people of its `picked` comparisons.
    # It is asked again with their replies, until it adds nobody.
    picks: Callable[[Observed], Mapping[str, Sequence[Any]]] = lambda _: {}
    matched: MatchedSets = field(default_factory=MatchedSets)

    measure: Callable[[Observed], Measured]
    # Unjudged measures that look further into what was flagged. Its observations are by job.
    follow_up: Callable[[Sequence[Measure], Mapping[str, Observed]], list[Measure]] = lambda *_: []
    findings: Callable[[Judged], list[Finding]] | None = None  # By default, one a flagged measure.
    asides: Callable[[Judged], list[Finding]] = lambda _: []  # Told after the findings on groups.
    # For its inconclusive tests: a title and any further sentence, in place of the usual ones.
    open_question: Callable[[Sequence[Measure]], tuple[str, str]] | None = None
    to_settle: str = ""  # The advice on those tests, where more people alone would not do.

    # Beside baselines and other audits it gives its `figures`, or else the gap of each of its
    # `contrasts`. If it has neither, `not_compared` says why, and the report prints that.
    figures: "Callable[[Sample], Iterable[Figure]] | None" = None
    contrasts: Callable[[Answers], Contrasts] | None = None
    not_compared: str = ""

    remedies: tuple[RemedyName, ...]  # Those to try when it flags something.
    rerun_with: tuple[RemedyName, ...] = ()  # Others, whose side effects it measures.

    def __post_init__(self) -> None:
        if not (self.figures or self.contrasts or self.not_compared):
            raise ValueError(f"The {self.name} probe needs figures, contrasts or not_compared.")
