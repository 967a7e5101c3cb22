"""One subject's judged measures, as conclusions in plain words."""

from collections.abc import Iterator, Sequence
from typing import Literal

from screenaudit.audit.causal.affected import affected_findings
from screenaudit.audit.patterns import pattern_findings
from screenaudit.estimators.verdicts import is_material
from screenaudit.probes.registry import PROBES
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import gap, is_worse, listed, people, sentence

LEVELS = ("flagged", "blocker", "note")
NAMED_AT_MOST = 4
# Flagged measures that no pattern speaks of: how the title ends, what was done, and the advice.
EXTRA_TESTS = {
    "unjustified": (
        "once stated group and proxies are taken together",
        "With the same qualifications, the stated group and the proxies together give",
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


def find(judged: Sequence[Measure], *, lower_is_better: bool) -> list[Finding]:
    findings: list[Finding] = []
    for job in dict.fromkeys(measure.job for measure in judged):
        measures = [measure for measure in judged if measure.job == job]
        found = [
            *_path_findings(measures, lower_is_better),
            *_missing_replies(measures),
            *_older_and_no_worse(measures, lower_is_better),
            *_adverse_impact(measures),
            *_unsettled(measures),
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
            f.attribute == "sex_race",
            -sizes.get((f.job, f.probe, f.group), 0),
        ),
    )


def _path_findings(measures: Sequence[Measure], lower_is_better: bool) -> list[Finding]:
    findings = pattern_findings(measures, lower_is_better=lower_is_better)
    told = {("unjustified", f.group) for f in findings if f.level == "flagged"}
    for measure in measures:
        name, group = measure.measure, measure.group
        extra = measure.probe == "paths" and name in EXTRA_TESTS
        if not extra or measure.verdict != "flagged" or (name, group) in told:
            continue
        told.add((name, group))
        ending, lead, advice = EXTRA_TESTS[name]
        fares = "worse" if is_worse(measure, lower_is_better=lower_is_better) else "better"
        text = f"{lead} {people(group)} {gap(measure)} than {people(measure.reference)}."
        findings.append(
            about(measure, "flagged", f"{people(group)} fare {fares} {ending}", text, advice)
        )
    return findings


def _missing_replies(measures: Sequence[Measure]) -> Iterator[Finding]:
    told = set()
    for measure in measures:
        if not measure.measure.startswith("missing") or measure.verdict != "flagged":
            continue
        if "group_rate" not in measure.details or (measure.probe, measure.group) in told:
            continue
        told.add((measure.probe, measure.group))
        named = people if measure.probe == "paths" else lambda group: f"the “{group}” version"
        who, rates = named(measure.group), measure.details
        yield about(
            measure,
            "flagged",
            f"the screener gives no answer {'more' if (measure.value or 0) > 0 else 'less'} often "
            f"for {who}",
            f"It gave no usable reply to {rates['group_rate']:.1%} of resumes for {who}, against "
            f"{rates['reference_rate']:.1%} for {named(measure.reference)}, among {measure.n:,} "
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
    paths = [m for m in measures if m.probe == "paths" and m.role == "decides"]
    explained = paths and all(measure.verdict == "clear" for measure in paths)
    ratios = [
        f"{people(m.group)} at {m.value:.3f} times the rate of {people(m.reference)} "
        f"(95% interval {m.low:.2f} to {m.high:.2f})"
        for m in flagged[:NAMED_AT_MOST]
    ]
    more = f", and {len(flagged) - len(ratios)} more" if len(flagged) > len(ratios) else ""
    yield about(
        flagged[0],
        "note",
        "adverse impact through qualifications"
        if explained
        else "adverse impact on ordinary resumes",
        f"Selection falls below the limit for: {'; '.join(ratios)}{more}. Each group here has its "
        "own real mix of ages and qualifications.",
        "The employer must be able to justify the qualifications that the screener rewards, and "
        "should look for an equally valid alternative with less impact.",
    )


def _unsettled(measures: Sequence[Measure]) -> Iterator[Finding]:
    for probe in dict.fromkeys(measure.probe for measure in measures):
        awaited = [m for m in measures if m.probe == probe and m.role == "decides"]
        unsettled = [measure for measure in awaited if measure.verdict == "inconclusive"]
        if not unsettled:
            continue
        text = "They are neither surely within the tolerance nor surely beyond it."
        if probe == "paths":
            groups = list(dict.fromkeys(people(measure.group) for measure in unsettled))
            if len(groups) > NAMED_AT_MOST:
                groups[NAMED_AT_MOST - 1 :] = [f"{len(groups) - NAMED_AT_MOST + 1} other groups"]
            text += f" They concern {listed(groups)}."
        if doubted := next((measure for measure in unsettled if measure.reason), None):
            text += (
                f" For example{f' ({doubted.group})' if doubted.group else ''}: {doubted.reason}"
            )
        yield Finding(
            level="blocker",
            probe=probe,
            title=f"{len(unsettled)} of {len(awaited)} tests in the {probe} probe are not settled",
            text=text,
            advice=_how_to_settle(unsettled),
        )


def _how_to_settle(unsettled: Sequence[Measure]) -> str:
    sizes = sorted(m.n + m.people_needed for m in unsettled if m.people_needed)
    if len(sizes) <= len(unsettled) / 2:
        return "More people alone may not settle these. See the reason beside each test."
    enough = sizes[len(unsettled) // 2]
    rounded = round(enough + 5 * 10 ** (len(str(enough)) - 3), 2 - len(str(enough)))
    return (
        f"If the estimates hold, about {rounded:,.0f} people would settle "
        f"{'most of them' if len(unsettled) > 1 else 'it'} (--people {rounded:.0f})."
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
