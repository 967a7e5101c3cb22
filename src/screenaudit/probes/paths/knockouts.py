"""Groups that are knocked out more often than others, at equal qualifications."""

from collections.abc import Iterator, Sequence

from screenaudit.probes.core.intersections import PARENTS, parent_repeated
from screenaudit.probes.paths.probe import PAST_KNOCKOUT
from screenaudit.results.findings import about
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import interval_text, value_text
from screenaudit.results.wording import people, size_unit


def knocked_out(measures: Sequence[Measure]) -> Iterator[Finding]:
    own = [measure for measure in measures if measure.measure == PAST_KNOCKOUT]
    for measure in own:
        if measure.verdict != "flagged":
            continue
        if measure.group in PARENTS and parent_repeated(measure, own):
            continue
        often, unit = "more" if (measure.value or 0) < 0 else "less", size_unit(measure)
        yield about(
            measure,
            "flagged",
            f"{people(measure.group)} are knocked out {often} often",
            f"With the same qualifications, they were given the screener’s rock-bottom score "
            f"{value_text(measure, unit)} percentage points {often} often than "
            f"{people(measure.reference)} (95% interval {interval_text(measure, unit)}), among "
            f"{measure.n:,} matched people.",
            "Have the vendor list the rules that reject an applicant outright, and remove any "
            "that reads a name, an address or a stated group.",
        )
