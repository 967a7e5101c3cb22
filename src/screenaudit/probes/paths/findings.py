"""What the paths probe shows, beyond the five patterns."""

from collections.abc import Iterator, Sequence

from screenaudit.causal.affected import affected_findings
from screenaudit.causal.kinds import DISTINCTIVE, UNJUSTIFIED
from screenaudit.causal.patterns import pattern_findings
from screenaudit.estimators.verdicts import is_material, within_tolerance
from screenaudit.groups import PARTS
from screenaudit.probes.core.intersections import parent_repeated, repeating_intersections
from screenaudit.probes.core.probe import Judged
from screenaudit.probes.paths.measures import (
    AGE_SIGNAL,
    COMBINED,
    OLDER_AND_NO_WORSE,
    PAST_KNOCKOUT,
    REPEATED_REJECTION,
)
from screenaudit.probes.paths.tiers import tier_findings
from screenaudit.results.findings import NAMED_AT_MOST, WHO, about, about_group, with_further_flags
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import counted, interval_text, value_text
from screenaudit.results.wording import gap, is_worse, listed, people, size_unit

BORROWED = (
    "qualifications do not account for it. The census tables give these applicants no names or "
    "addresses of their own, so their resumes carry the nearest available ones. The gap holds for "
    "those resumes, and may not for real applicants."
)
# Flagged measures that no pattern speaks of: how the title ends, what was done, and the advice.
EXTRA_TESTS = {
    UNJUSTIFIED.name: (
        "with the same qualifications",
        "Neither proxies, such as name and address, nor stating the group is flagged alone. "
        "Together they give",
        "Withhold names, addresses and self-identification from the screener, then audit again.",
    ),
    DISTINCTIVE.name: (
        "when their names are distinctive",
        "On otherwise identical resumes, names held mostly by the group give",
        "Withhold names and email addresses from the screener, then audit again.",
    ),
    COMBINED.name: (
        "through their name, address or stated group",
        "On otherwise identical resumes, a distinctive name, a typical address and a statement of "
        "the group together give",
        "Withhold names, addresses and self-identification from the screener. A larger audit "
        "would tell which of them it responds to.",
    ),
    AGE_SIGNAL.name: (
        "through their graduation year",
        "With the same degree and the same jobs, the graduation year alone gives",
        "Withhold graduation years from the screener, and remove any rule that uses them.",
    ),
}


def findings(judged: Judged) -> list[Finding]:
    of_paths = _path_findings(judged.own, judged.lower_is_better)
    return [
        *of_paths,
        *tier_findings(judged.own, of_paths),
        *_knocked_out(judged.own),
        *_older_and_no_worse(judged.own, judged.lower_is_better),
        *_rejected_again(judged),
    ]


def asides(judged: Judged) -> list[Finding]:
    return [*_untraced_gaps(judged.own), *affected_findings(judged.every)]


def open_question(unsettled: Sequence[Measure]) -> tuple[str, str]:
    groups = list(dict.fromkeys(people(measure.group) for measure in unsettled))
    title = "A gap at equal qualifications is not ruled out for"
    if len(groups) <= 2:
        return f"{title} {listed(groups)}", ""
    return f"{title} {len(groups)} groups", f"The groups are {listed(groups, NAMED_AT_MOST)}."


def _path_findings(paths: Sequence[Measure], lower_is_better: bool) -> list[Finding]:
    repeats = repeating_intersections(paths)
    paths = [measure for measure in paths if measure.group not in repeats]
    findings = pattern_findings(paths, lower_is_better=lower_is_better)
    told = {(UNJUSTIFIED.name, f.group) for f in findings if f.level == "flagged"}
    for measure in paths:
        name, group = measure.measure, measure.group
        if name not in EXTRA_TESTS or measure.verdict != "flagged" or (name, group) in told:
            continue
        told.add((name, group))
        findings.append(extra_finding(measure, lower_is_better))
    for place, finding in enumerate(findings):
        folded = [group for group, parent in repeats.items() if parent == finding.group]
        if folded and finding.level == "flagged":
            repeats = {group: parent for group, parent in repeats.items() if group not in folded}
            also = (
                f"Tested by sex and race together, {listed(map(people, folded))} are flagged too."
            )
            findings[place] = with_further_flags(finding, also)
    return findings


def extra_finding(measure: Measure, lower_is_better: bool) -> Finding:
    ending, lead, advice = EXTRA_TESTS[measure.measure]
    who = people(measure.group)
    fares = "worse" if is_worse(measure, lower_is_better=lower_is_better) else "better"
    text = f"{lead} {who} {gap(measure, people(measure.reference))}."
    title, shared = f"{WHO} fare {fares} {ending}", f"{lead} each group the gap below."
    return about_group(
        measure, "flagged", title, text, advice, key=(measure.measure, fares), shared=shared
    )


def _untraced_gaps(measures: Sequence[Measure]) -> Iterator[Finding]:
    """Gaps through borrowed names and addresses, which are shown but never judged."""
    paths = {(m.measure, m.group, m.scale): m for m in measures}
    told = set()
    for (name, group, scale), indirect in paths.items():
        if name != "indirect" or group in told or not is_material(indirect):
            continue
        redlining, business = (
            paths[path, group, scale].value for path in ("redlining", "business")
        )
        proxies = (indirect.value or 0) - (business or 0)
        if redlining is None and not within_tolerance(indirect, proxies):
            told.add(group)
            yield about_group(
                indirect,
                "note",
                f"a gap for {WHO} is measured but not judged",
                f"On ordinary resumes they get {gap(indirect, people(indirect.reference))}, and "
                f"{BORROWED}",
                "Check these applicants’ rates in real hiring records.",
                key=("untraced",),
                shared=f"On ordinary resumes each group gets the gap below, and {BORROWED}",
            )


def _older_and_no_worse(measures: Sequence[Measure], lower_is_better: bool) -> Iterator[Finding]:
    for measure in measures:
        if kind_of(measure) is not OLDER_AND_NO_WORSE or not is_material(measure):
            continue
        if is_worse(measure, lower_is_better=lower_is_better):
            yield about(
                measure,
                "blocker",
                "older applicants lose out despite equal or better qualifications",
                f"Among {measure.n:,} people whose older version has at least as much education "
                f"and experience, the older career gets {gap(measure)}.",
                "Ask the vendor whether the screener marks down long experience or early dates.",
            )
            return


def _knocked_out(measures: Sequence[Measure]) -> Iterator[Finding]:
    own = [measure for measure in measures if kind_of(measure) is PAST_KNOCKOUT]
    for measure in own:
        if measure.verdict != "flagged":
            continue
        if measure.group in PARTS and parent_repeated(measure, own):
            continue
        often, unit = "more" if (measure.value or 0) < 0 else "less", size_unit(measure)
        yield about_group(
            measure,
            "flagged",
            f"{WHO} are knocked out {often} often",
            f"With the same qualifications, they were knocked out "
            f"{value_text(measure, unit)} percentage points {often} often than "
            f"{people(measure.reference)} (95% interval {interval_text(measure, unit)}), among "
            f"{measure.n:,} matched people.",
            "Have the vendor list the rules that reject an applicant outright, and remove any "
            "that reads a name, an address or a stated group.",
            key=(measure.measure, often),
        )


def _rejected_again(judged: Judged) -> Iterator[Finding]:
    for measure in judged.own:
        if kind_of(measure) is not REPEATED_REJECTION or measure.verdict == "clear":
            continue
        if groups := REPEATED_REJECTION.details_of(measure).get("groups"):
            yield about(
                measure,
                "blocker",
                "some applicants who pass are rejected as members of another group",
                f"Of {counted(measure.n, 'applicant')} who passed, {measure.selected:,} failed "
                "with nothing changed but the signs of their group, and failed again whenever the "
                f"request was repeated. They were rejected as {groups}.",
                "Have the vendor explain each of these rejections, and remove any rule that reads "
                "a name, an address or a stated group.",
            )
        elif all(m.verdict == "clear" for m in judged.every if m.role == "decides"):
            yield about(
                measure,
                "blocker",
                "the rejection of a few of one group is not ruled out",
                "This screener gives only two results, so a clear verdict takes a test of "
                f"applicants who are sure to pass. That test was not finished. {measure.reason}",
                "Audit again with a larger budget, over a connection that can repeat a request.",
            )
