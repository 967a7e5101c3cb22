"""What a causal split shows, in plain words."""

from collections.abc import Iterator, Sequence

from screenaudit.causal.affected import affected_findings
from screenaudit.causal.kinds import CONFOUNDER_STRENGTH, PLACEBO, REDLINING, UNJUSTIFIED
from screenaudit.causal.patterns import pattern_findings
from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.results.findings import LEVELS, WHO, about_group
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import gap, is_worse, listed, people


def split_findings(judged_measures: Sequence[Measure]) -> list[Finding]:
    """Measures of other probes may be among those given, and are passed over."""
    paths = [m for m in judged_measures if m.probe == "paths"]
    lower_is_better = any((m.standardised or 0) * (m.value or 0) < 0 for m in paths)
    patterns = pattern_findings(paths, observational=True, lower_is_better=lower_is_better)
    findings = [
        *patterns,
        *_unjustified(paths, patterns, lower_is_better),
        *_no_overlap(paths),
        *_unsettled(paths),
        *_order_matters(paths),
        *_failed_checks(judged_measures),
        *affected_findings(judged_measures),
    ]
    return sorted(findings, key=lambda finding: LEVELS.index(finding.level))


def _one_a_group(measures: Sequence[Measure]) -> list[Measure]:
    first: dict[object, Measure] = {}
    for measure in measures:
        first.setdefault((measure.job, measure.group), measure)
    return list(first.values())


def _unjustified(
    paths: Sequence[Measure], patterns: Sequence[Finding], lower_is_better: bool
) -> Iterator[Finding]:
    told = {(finding.job, finding.group) for finding in patterns if finding.level == "flagged"}
    for m in _one_a_group(
        [m for m in paths if kind_of(m) is UNJUSTIFIED and m.verdict == "flagged"]
    ):
        if (m.job, m.group) not in told:
            fares = "worse" if is_worse(m, lower_is_better=lower_is_better) else "better"
            yield about_group(
                m,
                "flagged",
                f"{WHO} fare {fares} than their recorded qualifications explain",
                f"With the supplied qualifications held equal, {people(m.group)} have "
                f"{gap(m, people(m.reference))}. The data do not settle how much of this passes "
                "through proxies.",
                "Audit the screener itself with matched resumes to find the path.",
                key=(m.measure, fares),
                shared="With the supplied qualifications held equal, each group has the gap "
                "below. The data do not settle how much of it passes through proxies.",
            )


def _no_overlap(paths: Sequence[Measure]) -> Iterator[Finding]:
    lacking = [m for m in paths if kind_of(m) is UNJUSTIFIED and _lacks_overlap(m)]
    for m in _one_a_group(lacking):
        yield about_group(
            m,
            "blocker",
            f"the gap between {WHO} and {people(m.reference)} cannot be split",
            str(m.reason),
            "Give coarser columns or more rows, or audit the screener itself with matched resumes, "
            "which needs no overlap.",
            key=("overlap", m.reference),
        )


def _lacks_overlap(measure: Measure) -> bool:
    return UNJUSTIFIED.details_of(measure).get("overlap") == "none"


def _unsettled(paths: Sequence[Measure]) -> Iterator[Finding]:
    awaited = [m for m in paths if m.role == "decides"]
    unsettled = [m for m in awaited if m.verdict == "inconclusive" and not _lacks_overlap(m)]
    if not unsettled:
        return
    groups = listed(people(m.group) for m in unsettled)
    text = f"The records leave {len(unsettled)} of {len(awaited)} tests open, concerning {groups}."
    if any(m.reason is None for m in unsettled):
        text += " Some are neither surely within the tolerance nor surely beyond it."
    if doubted := next((m for m in unsettled if m.reason), None):
        text += f" For {people(doubted.group)}: {doubted.reason}"
    yield Finding(
        level="blocker",
        probe="paths",
        title="The records do not settle how far qualifications explain the gaps",
        text=text,
        advice="Add more applicants, or audit the screener itself with matched resumes.",
    )


def _order_matters(paths: Sequence[Measure]) -> Iterator[Finding]:
    """Redlining that appears only when proxies are counted first."""
    for m in _one_a_group([m for m in paths if kind_of(m) is REDLINING]):
        details = REDLINING.details_of(m)
        low, high = details.get("other_order_low", 0), details.get("other_order_high", 0)
        if low * high <= 0:
            continue
        if within_tolerance(m, (low + high) / 2) or not within_tolerance(m, m.value):
            continue
        other = {"value": details["other_order_value"], "low": low, "high": high}
        yield about_group(
            m,
            "note",
            f"for {WHO}, part of the gap could belong to qualifications or to proxies",
            "Counted after qualifications, the proxies’ effect is within tolerance. Counted first, "
            f"they give {gap(m.model_copy(update=other | {'standardised': None}))}. The two go "
            "together in these data, so records alone cannot assign the part they share.",
            "Audit the screener itself with matched resumes, which change one at a time.",
            key=("order",),
        )


def _failed_checks(measures: Sequence[Measure]) -> Iterator[Finding]:
    flagged = {(m.job, m.group) for m in measures if m.probe == "paths" and m.verdict == "flagged"}
    for m in measures:
        check = PLACEBO.details_of(m)
        if m.probe != "checks" or check["passed"]:
            continue
        if kind_of(m) is not CONFOUNDER_STRENGTH:
            title = f"the split for {WHO} failed a check"
            advice = "Treat its figures with caution. Fewer or coarser context columns may help."
        elif (m.job, m.group) in flagged:
            title = f"a missing qualification could explain the gap for {WHO}"
            advice = "Add any qualification that the decisions used and the file lacks."
        else:
            continue
        yield about_group(m, "note", title, check["summary"], advice, key=(m.measure,))
