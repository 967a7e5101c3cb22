"""The questions of page one, each answered briefly enough to keep them all on the page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from screenaudit.causal.kinds import REDLINING, UNJUSTIFIED, PathDetails
from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.groups import OLDER, PARTS, SEX_AND_RACE
from screenaudit.probes.impact.measures import IMPACT_RATIO
from screenaudit.probes.paths.probe import no_proxies
from screenaudit.probes.registry import topic
from screenaudit.records.measures import (
    ADJUSTED_RATIO,
    RECORDED_RATIO,
    RecordedRatioDetails,
    hurdle,
)
from screenaudit.records.wording import unprotected
from screenaudit.report.page_one.follow_up import baseline_lines, cause_lines
from screenaudit.report.page_one.real_gaps import bound_sentence, real_gap_lines, suspect_lines
from screenaudit.report.parts.gaps import (
    cause_of,
    gap_sentence,
    interval_sentence,
    lower_is_better,
    ratio_phrase,
)
from screenaudit.report.parts.merged import merged_findings
from screenaudit.report.parts.select import audited, audited_findings, grouped, job_title, where
from screenaudit.report.parts.words import clipped, fitted, parts_of
from screenaudit.report.sections.recorded import (
    main_measures,
    main_pairs,
    mix_sentence,
    set_aside_sentence,
)
from screenaudit.results.alternatives import ALTERNATIVES
from screenaudit.results.bounds import NOT_CHANCE, severity
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import Finding, Measure, Results
from screenaudit.results.numbers import counted
from screenaudit.results.wording import Untested, is_worse, listed, mid_sentence, people, who

LEVELS = {"flagged": "flagged", "inconclusive": "blocker", "clear": "note"}
LEADING_FINDINGS = 3
UNDESERVED = {"slot": "their place in the list", "label": "the label on their resume"}


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    lines: Sequence[str]
    more: str = ""  # The words of a link to `section`.
    section: str = "findings"


def answers(results: Results, judged: Sequence[Measure], leading: Measure | None) -> list[Answer]:
    findings = audited_findings(results)
    every = [
        Answer("For whom?", _for_whom(results, judged)),
        _what_was_found(results),
        Answer("What causes it?", cause_lines(results)),
        Answer("Beside the verdict", _beside_the_verdict(results, findings)),
        Answer("How large?", _how_large(results, findings, leading)),
        Answer("How sure?", _how_sure(results, judged, leading)),
        Answer("Real gaps, not flagged", real_gap_lines(results)),
        Answer("Needs more testing", suspect_lines(results)),
        impact_answer(results),
        Answer("Beside the baselines", baseline_lines(results), "Details", "baselines"),
        Answer("What next?", _what_next(results, findings)),
        _not_covered(results),
        _warning(results),
    ]
    return [answer for answer in every if answer.lines]


def impact_answer(results: Results) -> Answer:
    if results.recorded:
        return _four_fifths(results)
    return _adverse_impact(results, audited_findings(results))


def is_through_qualifications(results: Results) -> bool:
    """Selection rates alone cannot say that qualifications are the cause."""
    return results.verdict == "clear" and bool(audited(results, probe="paths", measure=REDLINING))


def _for_whom(results: Results, judged: Sequence[Measure]) -> list[str]:
    flagged = [_behind(measure) for measure in where(judged, verdict="flagged") if measure.group]
    flagged.sort(key=lambda m: (bool(unprotected(m)), bool(results.recorded and m.job)))
    reverse = lower_is_better(results)
    sides = grouped(
        (measure for measure in flagged if measure.attribute not in UNDESERVED),
        lambda measure: is_worse(measure, lower_is_better=reverse),
    )
    sentences = [
        f"{opening} {listed(_groups(results, sides[side], sides.get(not side, ())), most=4)}."
        for side, opening in ((True, "Results are worse for"), (False, "Results are better for"))
        if side in sides
    ]
    if causes := [UNDESERVED[m.attribute] for m in flagged if m.attribute in UNDESERVED]:
        sentences.append(f"Any applicant can gain or lose by {listed(causes)}.")
    return [fitted(sentences, 600)] if sentences else []


def _behind(measure: Measure) -> Measure:
    """A ratio within jobs that is above 1 is a gap against its reference."""
    if kind_of(measure) is not ADJUSTED_RATIO or (measure.value or 0) <= 1:
        return measure
    return measure.model_copy(
        update={"group": measure.reference, "value": 1 / (measure.value or 1)}
    )


def _groups(
    results: Results, measures: Sequence[Measure], opposite: Sequence[Measure]
) -> list[str]:
    """Each group and where it was flagged, less each intersection whose race or sex is there."""
    groups = grouped(measures, lambda measure: measure.group)
    covered = {group for group, parts in PARTS.items() if set(parts) & set(groups)}
    return [
        who(found[0]) + _qualifier(results, found, where(opposite, group=group))
        for group, found in groups.items()
        if group not in covered
    ]


def _qualifier(results: Results, flagged: Sequence[Measure], opposite: Sequence[Measure]) -> str:
    """Where a group was flagged and, if it was flagged the opposite way too, on which path."""
    place = _place(results, flagged)
    if not opposite:
        return place
    # The unjustified gap is the sum of two paths, and names neither.
    named = [m for m in flagged if kind_of(m) is not UNJUSTIFIED] or flagged
    told_apart = place != _place(results, opposite)
    paths = []
    for measure in named:
        path = _path(results, measure)
        rivals = [m for m in opposite if _path(results, m) == path and not told_apart]
        paths.append(path + (_setting(results, measure, rivals) if rivals else ""))
    return f" {listed(paths, most=1)}{place}"


def _path(results: Results, measure: Measure) -> str:
    # Other probes take the paths' measures too, and must be told apart from the crossed resumes.
    is_borrowed = kind_of(measure).details is PathDetails and measure.probe != "paths"
    path = "" if is_borrowed else cause_of(results, measure).path
    return path or f"in {topic(measure.probe)}"


def _setting(results: Results, measure: Measure, rivals: Sequence[Measure]) -> str:
    if measure.job and not where(rivals, job=measure.job):
        return f", in {clipped(job_title(results, measure.job), 40)}"
    if measure.scale and not where(rivals, scale=measure.scale):
        return ", by average score" if measure.scale == "score" else ", by pass rate"
    if measure.cutoff is not None and not where(rivals, cutoff=measure.cutoff):
        return f", at {hurdle(measure)}"
    return ""


def _place(results: Results, flagged: Sequence[Measure]) -> str:
    jobs = dict.fromkeys(measure.job for measure in flagged)
    if None not in jobs:
        titles = listed((clipped(job_title(results, job), 40) for job in jobs), most=1)
        return "" if len(jobs) == len(results.jobs) else f" (in {titles})"
    if all(stages := [_details(m).get("stage") for m in flagged]):
        return f" (at the step to {clipped(str(stages[0]), 40)})"
    within = audited(results, measure=ADJUSTED_RATIO, group=flagged[0].group)
    by_pooling = any(_details(m).get("pooling") in ("creates", "reverses") for m in within)
    if by_pooling and all(m.job is None and kind_of(m) is IMPACT_RATIO for m in flagged):
        return " (only with all jobs pooled)"
    return " (within jobs)" if all(m.job or kind_of(m) is ADJUSTED_RATIO for m in flagged) else ""


def _what_was_found(results: Results) -> Answer:
    findings = merged_findings(results)
    pressing = {f.title: f.members[0] for f in findings if f.level == LEVELS[results.verdict]}
    # A second kind of problem comes before a second group with the same one. Intersections wait.
    seen: Counter[object] = Counter()
    turns = {}
    for title, finding in pressing.items():
        turns[title] = finding.attribute == SEX_AND_RACE.key, seen[finding.probe, finding.advice]
        seen[finding.probe, finding.advice] += 1
    chosen = sorted(turns, key=lambda title: turns[title])[:LEADING_FINDINGS]
    question = {
        "flagged": "What was found?" if results.recorded else "Through what?",
        "inconclusive": "What is in the way?",
        "clear": "Worth knowing",
    }[results.verdict]
    more = f"All {len(findings):,} findings" if len(findings) > len(chosen) else ""
    return Answer(question, [clipped(f"{t}.", 150) for t in pressing if t in chosen], more)


def _beside_the_verdict(results: Results, findings: Sequence[Finding]) -> list[str]:
    """Flags that do not decide the audit, such as list order in recorded rankings."""
    flagged = [f"{finding.title}." for finding in findings if finding.level == "flagged"]
    return [] if results.verdict == "flagged" else flagged[:1]


def _how_large(results: Results, findings: Sequence[Finding], leading: Measure | None) -> list[str]:
    first = findings[0] if findings else None
    # Older applicants can lose through qualifications, on a path that no test judges.
    if first and (first.level, first.probe, first.group) == ("blocker", "paths", OLDER):
        return [clipped(first.text, 400)]
    if leading is None:
        return []
    if not severity(leading) and leading.verdict != "flagged":
        return ["Every test that decides the audit found no difference."]
    opening = "" if leading.verdict == "flagged" else "The widest gap is not flagged. "
    return [clipped(opening + gap_sentence(results, leading), 400)]


def _how_sure(results: Results, judged: Sequence[Measure], leading: Measure | None) -> list[str]:
    sentences = [interval_sentence(leading)] if leading and severity(leading) else []
    if leading is not None and leading.verdict == "flagged":
        sentences.append(NOT_CHANCE)
        if within_tolerance(leading, leading.low) or within_tolerance(leading, leading.high):
            sentences.append("The true size could still be within tolerance.")
        elif _details(leading).get("interval_below_four_fifths"):
            sentences.append("The whole interval lies under four-fifths.")
    elif awaited := where(judged, role=("decides", "gates")):
        clear = len(where(awaited, verdict="clear"))
        tests = counted(len(awaited), "test that decides", "tests that decide")
        sentences.append(
            f"Of {tests} the audit, {clear or 'none'} {'are' if clear > 1 else 'is'} clear."
        )
        sentences.append(bound_sentence(results))
        if clear == len(awaited) and results.verdict == "inconclusive":
            sentences.append("The finding above still prevents a clear verdict.")
    return [" ".join(filter(None, sentences)) or "No measure could be judged."]


def _four_fifths(results: Results) -> Answer:
    ratios = [m for m in where(main_measures(results), measure=IMPACT_RATIO) if m.value is not None]
    ratios = [ratio for ratio in ratios if not _details(ratio).get("pooling")]
    ratios += where(main_pairs(results), verdict="flagged")
    if mix := mix_sentence(results):
        rest = f"In the rest of the pooled tables, {_below(results, ratios)}"
        return Answer("Four-fifths rule?", [f"{mix} {rest}"])
    text = f"In the main tables, {_below(results, ratios)}"
    return Answer("Four-fifths rule?", [text] if ratios else [])


def _adverse_impact(results: Results, findings: Sequence[Finding]) -> Answer:
    ratios = audited(results, probe="impact", measure=IMPACT_RATIO)
    if not ratios:
        text = "This audit did not measure it."
    elif results.adverse_impact:
        advice = next((f.advice for f in findings if f.probe == "impact" and f.advice), "")
        text = f"Yes: {_below(results, ratios)} {advice}"
    elif all(ratio.value is None for ratio in ratios):
        text = "No impact ratio could be computed."
    elif any(_details(ratio).get("below_four_fifths") for ratio in ratios):
        text = f"It is not settled: {_below(results, ratios)}"
    else:
        by = " or ".join(dict.fromkeys(p for r in ratios for p in parts_of(r.attribute)))
        text = f"By {by}, no selection rate is below four-fifths of the top group’s."
        if unsettled := len(where(ratios, verdict="inconclusive")):
            text += f" For {counted(unsettled, 'group')}, the evidence is too thin to be sure."
    cause = " through qualifications" if is_through_qualifications(results) else ""
    return Answer(f"Adverse impact{cause}?", [text.strip()])


def _below(results: Results, ratios: Sequence[Measure]) -> str:
    """How many ratios are below four-fifths, and the one that matters: never just the lowest."""
    below = [r for r in where(ratios, measure=IMPACT_RATIO) if _details(r).get("below_four_fifths")]
    flagged = where(ratios, verdict="flagged")
    how_many = counted(len(below), "rate is", "rates are") if below else "no rate is"
    text = f"{how_many} below four-fifths of the top group’s"
    if not (named := [r for r in flagged if not unprotected(r)] or flagged or below):
        return f"{text}."
    if flagged:
        phrase = ratio_phrase(results, min(named, key=lambda ratio: ratio.value or 0))
        if len(flagged) == 1:
            return f"{text}. One is flagged, a ratio of {phrase}."
        every = "All" if flagged == below else f"{len(flagged):,} gaps"
        return f"{text}. {every} are flagged, such as {phrase}."
    surest = min(named, key=lambda ratio: (ratio.p_adjusted or 1, -ratio.n))
    caution = ", on a small sample" if _details(surest).get("small_sample") else ""
    phrase = f"a ratio of {ratio_phrase(results, surest)}{caution}"
    return f"{text}{':' if len(below) == 1 else ', among them'} {phrase}. That could be chance."


def _what_next(results: Results, findings: Sequence[Finding]) -> list[str]:
    pressing = [f for f in findings if f.level == LEVELS[results.verdict] and f.advice]
    if results.verdict == "clear":
        steps = [f.advice for f in pressing if f.probe != "impact" or results.recorded][:1]
        steps.append(
            "Keep this report with its evidence. Audit again after any change, and yearly."
        )
    else:
        first_of_probe = {f.probe: f.advice for f in reversed(pressing)}
        steps = list(
            dict.fromkeys(f.advice for f in pressing if f.advice in first_of_probe.values())
        )
        steps = steps[: 1 if steps and len(steps[0] or "") > 200 else 2] or [
            "Go through the findings with counsel and with whoever maintains the screener."
        ]
    tried = [f"In a trial, {mid_sentence(f.title)}." for f in findings if f.probe == "remedy"]
    weighed = [f"{finding.title}." for finding in findings if finding.probe == ALTERNATIVES]
    if tried or weighed:
        steps.append(" ".join(tried[:1] + weighed[:1]))
    if results.scope == "limited" and not results.recorded and results.verdict != "inconclusive":
        steps.append("Run a full audit, since this one was limited in scope.")
    return [clipped(str(step), 340) for step in steps]


def _not_covered(results: Results) -> Answer:
    sentences = []
    untestable = []
    if (recorded := results.recorded) is not None:
        sentences.append(set_aside_sentence(recorded))
        if unknown := max((table.unknown for table in recorded.tables), default=0):
            who_else = counted(unknown, "applicant")
            sentences.append(f"A table leaves out up to {who_else} of unknown category.")
    else:
        lacking = audited(results, probe="paths", measure=REDLINING, value=None, role=None)
        untestable = [measure.group or "" for measure in lacking]
    if untestable:
        sentences.append(
            f"Names and addresses were not testable for {listed(map(people, untestable), 2)}."
        )
    # The sentence above stands for the paths probe's own entry.
    told = no_proxies(list(dict.fromkeys(untestable))).why
    untested = map(Untested.stored_as, results.not_tested)
    things = [mid_sentence(each.thing) for each in untested if each.why != told]
    sentences.append(f"The audit did not test {fitted(things, 250, '; ')}." if things else "")
    lines = [fitted(results.left_out, 600), fitted(sentences, 550)]
    return Answer("What is not covered?", [line for line in lines if line], "Details", "limits")


def _warning(results: Results) -> Answer:
    more = f"All {len(results.warnings):,} warnings" if len(results.warnings) > 1 else ""
    return Answer("Take care", [clipped(warning, 230) for warning in results.warnings[:1]], more)


def _details(ratio: Measure) -> RecordedRatioDetails:
    return RECORDED_RATIO.details_of(ratio)
