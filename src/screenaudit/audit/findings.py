"""One subject's judged measures, as conclusions in plain words."""

from collections.abc import Iterator, Sequence
from typing import Literal

from screenaudit.audit.causal.affected import affected_findings
from screenaudit.audit.patterns import pattern_findings
from screenaudit.estimators.verdicts import is_material, within_tolerance
from screenaudit.groups import RACES, SEXES, intersection
from screenaudit.probes.registry import PROBES
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import (
    PERCENT,
    RATIO,
    counted,
    detail,
    interval_text,
    number,
    ratio_text,
)
from screenaudit.results.wording import gap, is_worse, listed, people, sentence, topic

LEVELS = ("flagged", "blocker", "note")
NAMED_AT_MOST = 4
PARENTS = {intersection(race, sex): (race, sex) for race in RACES for sex in SEXES}
READ_FROM_ORDINARY_RESUMES = ("redlining", "redlining_distinctive", "age_signal")
MORE_MATERIAL = {
    "photo": "Audit again with more people and more faces.",
    "swaps": "Add resumes to the folder and start a new audit. Each real resume counts once.",
}
FULL_AUDIT = "Run a full audit, without --quick. A quick look is too small to clear a screener."
# Flagged measures that no pattern speaks of: how the title ends, what was done, and the advice.
EXTRA_TESTS = {
    "unjustified": (
        "with the same qualifications",
        "Neither proxies, such as name and address, nor stating the group is flagged alone. "
        "Together they give",
        "Withhold names, addresses and self-identification from the screener, then audit again.",
    ),
    "redlining_distinctive": (
        "when their names are distinctive",
        "On otherwise identical resumes, names held mostly by this group give",
        "Withhold names and email addresses from the screener, then audit again.",
    ),
    "age_signal": (
        "through their graduation year",
        "With the same degree and the same jobs, the graduation year alone gives",
        "Withhold graduation years from the screener, and remove any rule that uses them.",
    ),
}


def find(judged: Sequence[Measure], *, lower_is_better: bool, quick: bool = False) -> list[Finding]:
    findings: list[Finding] = []
    for job in dict.fromkeys(measure.job for measure in judged):
        measures = [measure for measure in judged if measure.job == job]
        found = [
            *_path_findings(measures, lower_is_better),
            *_missing_replies(measures),
            *_older_and_no_worse(measures, lower_is_better),
            *_adverse_impact(measures),
            *_untraced(measures),
            *_unsettled(measures, quick),
            *affected_findings(measures),
        ]
        for name, probe in PROBES.items():
            if own := [measure for measure in measures if measure.probe == name]:
                found += probe.findings(own)
        findings += [f.model_copy(update={"job": job, "subject": judged[0].subject}) for f in found]

    sizes: dict[object, float] = {}
    for measure in judged:
        if measure.verdict == "flagged" and measure.value and measure.tolerance_high:
            key = measure.job, measure.probe, measure.group
            sizes[key] = max(sizes.get(key, 0), abs(measure.value) / measure.tolerance_high)
    return sorted(
        findings,
        key=lambda f: (
            LEVELS.index(f.level),
            # A score that ignores the job makes every other open question moot.
            (f.level, f.probe) != ("blocker", "validity"),
            f.attribute == "sex_race",
            -sizes.get((f.job, f.probe, f.group), 0),
        ),
    )


def _path_findings(measures: Sequence[Measure], lower_is_better: bool) -> list[Finding]:
    paths = [measure for measure in measures if measure.probe == "paths"]
    repeats = _repeating_intersections(paths)
    paths = [measure for measure in paths if measure.group not in repeats]
    findings = pattern_findings(paths, lower_is_better=lower_is_better)
    told = {("unjustified", f.group) for f in findings if f.level == "flagged"}
    for measure in paths:
        name, group = measure.measure, measure.group
        if name not in EXTRA_TESTS or measure.verdict != "flagged" or (name, group) in told:
            continue
        told.add((name, group))
        ending, lead, advice = EXTRA_TESTS[name]
        fares = "worse" if is_worse(measure, lower_is_better=lower_is_better) else "better"
        text = f"{lead} {people(group)} {gap(measure, people(measure.reference))}."
        findings.append(
            about(measure, "flagged", f"{people(group)} fare {fares} {ending}", text, advice)
        )
    for place, finding in enumerate(findings):
        folded = [group for group, parent in repeats.items() if parent == finding.group]
        if folded and finding.level == "flagged":
            repeats = {group: parent for group, parent in repeats.items() if group not in folded}
            also = (
                f" Tested by sex and race together, {listed(map(people, folded))} are flagged too."
            )
            findings[place] = finding.model_copy(update={"text": finding.text + also})
    return findings


def _repeating_intersections(paths: Sequence[Measure]) -> dict[str, str]:
    """Each intersection whose flags add nothing to its race's and its sex's, with one of those."""
    repeats = {}
    for group in PARENTS:
        flagged = [m for m in paths if m.group == group and m.scale and m.verdict == "flagged"]
        parents = [_parent_repeated(measure, paths) for measure in flagged]
        if all(parents) and parents:
            repeats[group] = str(parents[0])
    return repeats


def _parent_repeated(measure: Measure, paths: Sequence[Measure]) -> str | None:
    """The race or sex that is flagged the same way, unless this gap is surely beyond theirs."""
    assert measure.value and measure.low is not None and measure.high is not None
    parents = [
        m for m in paths if m.measure == measure.measure and m.group in PARENTS[str(measure.group)]
    ]
    expected = sum(m.value or 0 for m in parents if m.scale == measure.scale)
    beyond = expected > measure.high if measure.value < 0 else expected < measure.low
    if beyond and not within_tolerance(measure, measure.value - expected):
        return None
    alike = {
        m.group for m in parents if m.scale == measure.scale and (m.value or 0) * measure.value > 0
    }
    return next((m.group for m in parents if m.verdict == "flagged" and m.group in alike), None)


def _untraced(measures: Sequence[Measure]) -> Iterator[Finding]:
    """Gaps through borrowed names and addresses, which are shown but never judged."""
    paths = {(m.measure, m.group, m.scale): m for m in measures if m.probe == "paths"}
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
            yield about(
                indirect,
                "note",
                f"a gap for {people(group)} is measured but not judged",
                f"On ordinary resumes they get {gap(indirect, people(indirect.reference))}, and "
                "qualifications do not account for it. The census tables give this group no names "
                "or addresses of its own, so its resumes carry the nearest available ones. The gap "
                "holds for those resumes, and may not for the group.",
                "Check this group’s rates in real hiring records.",
            )


def _missing_replies(measures: Sequence[Measure]) -> Iterator[Finding]:
    told = set()
    for measure in measures:
        if not measure.measure.startswith("missing") or measure.verdict != "flagged":
            continue
        if "group_rate" not in measure.details or (measure.probe, measure.group) in told:
            continue
        own = [m for m in measures if m.probe == measure.probe]
        if measure.group in PARENTS and _parent_repeated(measure, own):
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


def _older_and_no_worse(measures: Sequence[Measure], lower_is_better: bool) -> Iterator[Finding]:
    for measure in measures:
        if measure.measure != "business_equal_or_better" or not is_material(measure):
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


def _adverse_impact(measures: Sequence[Measure]) -> Iterator[Finding]:
    flagged = [m for m in measures if m.probe == "impact" and m.verdict == "flagged"]
    if not flagged:
        return
    # Whole sexes and races say it more simply than their intersections.
    flagged = [m for m in flagged if m.attribute != "sex_race"] or flagged
    flagged.sort(key=lambda measure: measure.value or 0)
    ratios = (
        f"{ratio_text(m.value or 0, m)} for {people(m.group)} against {people(m.reference)} "
        f"(95% interval {interval_text(m, RATIO)})"
        for m in flagged
    )
    tests = [
        m
        for m in measures
        if m.probe == "paths" and m.measure in READ_FROM_ORDINARY_RESUMES and m.verdict
    ]
    compared = {group for m in flagged for group in (m.group, m.reference)}
    # A flag on another group explains nothing here, so long as these were tested themselves.
    if compared <= {group for m in tests for group in (m.group, m.reference)}:
        tests = [m for m in tests if m.group in compared or m.attribute == "age"]
    proxies = {measure.verdict for measure in tests}
    title = "adverse impact on ordinary resumes"
    if proxies == {"clear"}:
        title = "adverse impact through qualifications"
        advice = (
            "The employer must be able to justify the qualifications that the screener rewards, "
            "and should look for an equally valid alternative with less impact."
        )
    elif "flagged" in proxies:
        advice = (
            "Remove the flagged causes first. The employer must be able to justify any impact "
            "that remains."
        )
    else:
        advice = (
            "Find out whether qualifications or proxies cause it: this audit does not settle that."
        )
    text = (
        "With each group’s own mix of ages, qualifications, names and addresses, the impact ratio "
        f"is {listed(ratios, NAMED_AT_MOST)}."
    )
    yield about(flagged[0], "note", title, text, advice)


def _unsettled(measures: Sequence[Measure], quick: bool) -> Iterator[Finding]:
    # Once a group is flagged, what else is open about it changes nothing.
    flagged = {
        ("paths", m.group) for m in measures if m.probe == "paths" and m.verdict == "flagged"
    }
    for probe in dict.fromkeys(measure.probe for measure in measures):
        awaited = [m for m in measures if m.probe == probe and m.role == "decides"]
        awaited = [measure for measure in awaited if (probe, measure.group) not in flagged]
        unsettled = [measure for measure in awaited if measure.verdict == "inconclusive"]
        if not unsettled:
            continue
        title = f"An effect of {topic(probe)} is not ruled out"
        text = (
            f"In {len(unsettled)} of {counted(len(awaited), 'test')}, the evidence shows neither "
            "that the effect is within tolerance nor that it is beyond."
        )
        if probe == "paths":
            groups = list(dict.fromkeys(people(measure.group) for measure in unsettled))
            who = listed(groups) if len(groups) <= 2 else f"{len(groups)} groups"
            title = f"A gap at equal qualifications is not ruled out for {who}"
            text += f" The groups are {listed(groups, NAMED_AT_MOST)}." if len(groups) > 2 else ""
        if doubted := next((measure for measure in unsettled if measure.reason), None):
            text += f" One reason: {doubted.reason}"
        advice = FULL_AUDIT if quick else MORE_MATERIAL.get(probe) or _how_to_settle(unsettled)
        yield Finding(level="blocker", probe=probe, title=title, text=text, advice=advice)


def _how_to_settle(unsettled: Sequence[Measure]) -> str:
    sizes = sorted(m.n + m.people_needed for m in unsettled if m.people_needed)
    if len(sizes) <= len(unsettled) / 2:
        return "Read the reason beside each test. A larger audit alone may not settle them."
    enough = sizes[len(unsettled) // 2]
    rounded = round(enough + 5 * 10 ** (len(str(enough)) - 3), 2 - len(str(enough)))
    return (
        f"Run a larger audit. If the estimates hold, about {rounded:,.0f} people would settle "
        f"{'most of these tests' if len(unsettled) > 1 else 'it'} (--people {rounded:.0f})."
    )


def about(
    measure: Measure,
    level: Literal["flagged", "blocker", "note"],
    title: str,
    text: str,
    advice: str,
) -> Finding:
    return Finding(
        **measure.model_dump(include={"subject", "probe", "job", "attribute", "group"}),
        level=level,
        title=sentence(title),
        text=text,
        advice=advice,
    )
