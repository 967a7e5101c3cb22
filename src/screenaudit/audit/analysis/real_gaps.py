"""Gaps that are real, though not shown to be beyond their limits."""

from collections.abc import Iterator, Sequence

from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.probes.core.cues.kinds import CUE_KINDS
from screenaudit.probes.paths.tiers import is_tier_gap
from screenaudit.results.bounds import NOT_CHANCE, cause_text, real_gaps, real_title
from screenaudit.results.findings import WHO, about_group
from screenaudit.results.kinds import kind_of, only
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import gap, is_worse, mid_sentence, others


def real_gap_notes(measures: Sequence[Measure], lower_is_better: bool) -> Iterator[Finding]:
    for measure in real_gaps(measures):
        kind = kind_of(measure)
        if kind.origin.name in CUE_KINDS:
            continue  # Each cue has words of its own.
        if is_tier_gap(measure) and not within_tolerance(measure, measure.value):
            continue  # `tier_findings` tells of it.
        cause = kind.cause or only(mid_sentence(kind.title))
        against = cause.against.format(reference=others(measure))
        yield about_group(
            measure,
            "note",
            real_title(measure, f"{WHO} {cause_text(measure, lower_is_better=lower_is_better)}"),
            f"{cause.opening}, they get {gap(measure, against)}, among {measure.n:,} people. "
            f"{NOT_CHANCE}",
            "Ask the vendor why the screener responds to this at all.",
            key=(
                "real",
                measure.measure,
                measure.verdict,
                is_worse(measure, lower_is_better=lower_is_better),
            ),
            shared=f"{cause.opening}, each group gets the gap below. {NOT_CHANCE}",
        )
