"""What a causal split shows, in plain words."""

from collections.abc import Sequence

from screenaudit.results.model import Finding, Measure


def split_findings(judged_measures: Sequence[Measure]) -> list[Finding]:
    return _overlap_findings(judged_measures)


def _overlap_findings(measures: Sequence[Measure]) -> list[Finding]:
    lacking = {
        (m.job, m.attribute, m.group): m
        for m in reversed(measures)
        if m.probe == "paths" and m.measure == "unjustified" and m.details.get("overlap") == "none"
    }
    return [
        Finding(
            level="blocker",
            probe="paths",
            job=m.job,
            attribute=m.attribute,
            group=m.group,
            title=f"{m.group} against {m.reference}: the gap cannot be split",
            text=m.reason or "",
            advice="Give coarser columns or more rows, or audit the screener itself with matched "
            "resumes (screenaudit run), which needs no overlap.",
        )
        for m in reversed(lacking.values())
    ]
