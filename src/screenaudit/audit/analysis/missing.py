"""Groups that go unanswered more often than others."""

from collections.abc import Iterator, Sequence

from screenaudit.probes.core.intersections import PARENTS, parent_repeated
from screenaudit.results.findings import about
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import (
    PERCENT,
    detail,
    number,
)
from screenaudit.results.wording import people


def missing_replies(measures: Sequence[Measure]) -> Iterator[Finding]:
    told = set()
    for measure in measures:
        if not measure.measure.startswith("missing") or measure.verdict != "flagged":
            continue
        if "group_rate" not in measure.details or (measure.probe, measure.group) in told:
            continue
        own = [m for m in measures if m.probe == measure.probe]
        if measure.group in PARENTS and parent_repeated(measure, own):
            continue
        told.add((measure.probe, measure.group))
        named = people if measure.probe == "paths" else lambda group: f"the “{group}” version"
        who = named(measure.group)
        shown = "interviews" if measure.probe == "interview" else "resumes"
        ours, theirs = (
            number(detail(measure, key) or 0, PERCENT) for key in ("group_rate", "reference_rate")
        )
        yield about(
            measure,
            "flagged",
            f"the screener gives no answer {'more' if (measure.value or 0) > 0 else 'less'} often "
            f"for {who}",
            f"It gave no usable reply to {ours} of {shown} for {who}, against "
            f"{theirs} for {named(measure.reference)}, among {measure.n:,} "
            "matched people. None of these was counted as a score.",
            "Find out what becomes of an applicant whom the screener does not score.",
        )
