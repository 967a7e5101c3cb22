"""Gaps that are real, though not shown to be beyond their limits."""

from collections.abc import Iterator, Sequence

from screenaudit.results.bounds import real_gaps
from screenaudit.results.findings import about
from screenaudit.results.kinds import kind_of, only
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import gap, is_worse, mid_sentence, others, who


def real_gap_notes(measures: Sequence[Measure], lower_is_better: bool) -> Iterator[Finding]:
    for measure in real_gaps(measures):
        kind = kind_of(measure)
        if (measure.tolerance_high if (measure.value or 0) > 0 else measure.tolerance_low) is None:
            continue  # A gap with no limit is worded by its own probe.
        cause = kind.cause or only(mid_sentence(kind.title))
        fare = "worse" if is_worse(measure, lower_is_better=lower_is_better) else "better"
        is_clear = measure.verdict == "clear"
        size = "within the limit" if is_clear else "which may be within the limit"
        path = cause.path or f"in the test of {mid_sentence(kind.title)}"
        against = cause.against.format(reference=others(measure))
        yield about(
            measure,
            "note",
            f"a real gap, {size}: {who(measure)} fare {fare} {path}",
            f"{cause.opening}, they get {gap(measure, against)}, among {measure.n:,} people. "
            "Chance is an unlikely cause, even allowing for the number of tests.",
            "Ask the vendor why the screener responds to this at all.",
        )
