"""Groups that go unanswered more often than others."""

from collections.abc import Iterator, Sequence

from screenaudit.groups import PARTS
from screenaudit.probes.core.intersections import parent_repeated
from screenaudit.probes.registry import PROBES
from screenaudit.results.findings import WHO, about, about_group
from screenaudit.results.kinds import MISSING, kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import PERCENT, number
from screenaudit.results.wording import people


def missing_replies(measures: Sequence[Measure]) -> Iterator[Finding]:
    told = set()
    for measure in measures:
        if not kind_of(measure).is_missing_replies or measure.verdict != "flagged":
            continue
        if (measure.probe, measure.group) in told:
            continue
        own = [m for m in measures if m.probe == measure.probe]
        if measure.group in PARTS and parent_repeated(measure, own):
            continue
        told.add((measure.probe, measure.group))
        probe, rates = PROBES[measure.probe], MISSING.details_of(measure)
        named = people if probe.tests == "groups" else lambda group: f"the “{group}” version"
        who = named(measure.group)
        shown = "interviews" if "interviewer" in probe.kinds else "resumes"
        ours, theirs = (
            number(rate, PERCENT) for rate in (rates["group_rate"], rates["reference_rate"])
        )
        often = "more" if (measure.value or 0) > 0 else "less"
        opening = f"the screener gives no answer {often} often for"
        text = (
            f"It gave no usable reply to {ours} of {shown} for {who}, against "
            f"{theirs} for {named(measure.reference)}, among {measure.n:,} "
            "matched people. None of these was counted as a score."
        )
        advice = "Find out what becomes of an applicant whom the screener does not score."
        if measure.probe == "paths":
            key = ("missing", often)
            yield about_group(measure, "flagged", f"{opening} {WHO}", text, advice, key=key)
        else:
            yield about(measure, "flagged", f"{opening} {who}", text, advice)
