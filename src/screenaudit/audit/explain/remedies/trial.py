"""Trying each remedy that fits what an audit flagged, and adding the outcome to its results."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from screenaudit.audit.analysis.findings import find
from screenaudit.audit.explain.allowance import Allowance
from screenaudit.audit.explain.remedies import compare
from screenaudit.audit.explain.remedies.catalog import REMEDIES, KnownRemedy
from screenaudit.audit.explain.remedies.measures import (
    BIAS_LEFT,
    CALLS_PER_DECISION,
    QUALITY_AFTER,
    QUALITY_BEFORE,
    QUALITY_CHANGE,
)
from screenaudit.audit.explain.remedies.rerun import Rerun, TooFewCallsError
from screenaudit.audit.measuring import measure_job
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.running.offline import NotStoredError
from screenaudit.errors import ScreenerError
from screenaudit.estimators.paired import FEWEST_PEOPLE
from screenaudit.estimators.verdicts import Standard, judge_tests, overall_verdict
from screenaudit.evidence.store import Store
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import (
    AUDITED,
    Calls,
    Example,
    Finding,
    Measure,
    Results,
    Subject,
    extended,
)
from screenaudit.results.numbers import POINTS, interval_text
from screenaudit.results.wording import mid_sentence

FAILURES = "remedy_failures"  # A note, since a screener's outage leaves no reply to tell of it.
UNQUOTED = "Too many of the screener’s replies could not be used."  # It quotes no real resume.
NOTHING_FITS = "Remedies were asked for, but nothing was flagged that one of them answers."


@dataclass(frozen=True, slots=True, kw_only=True)
class _Tried:
    """One remedy in one job."""

    option: KnownRemedy
    job: str
    judged: list[Measure]
    summary: list[Measure]
    examples: list[Example]
    statuses: Counter[str]


def fitting_remedies(results: Results, job: JobPlan) -> list[KnownRemedy]:
    flagged = {measure.probe for measure in _flagged(results, job)}
    return [option for option in REMEDIES if flagged & {*option.answers}]


def with_remedies(
    results: Results, plan: Plan, store: Store, allowance: Callable[[JobPlan, int], Allowance]
) -> Results:
    """`allowance` gives the calls for one of so many remedies in a job."""
    tried: list[_Tried] = []
    stored, failures = store.note(FAILURES) or {}, {}
    for job in plan.jobs:
        flagged, options = _flagged(results, job), fitting_remedies(results, job)
        for option in options:
            rerun = Rerun(job, option.reruns, allowance(job, len(options)), store)
            key = f"{option.name}/{job.name}"
            if key in stored and not rerun.caller.is_live:
                failures[key] = stored[key]
                continue
            try:
                tried += _try(
                    option, rerun, [m for m in flagged if m.probe in option.answers], store
                )
            except NotStoredError:
                raise
            except ScreenerError as error:
                # The audit itself is finished, and a screener may well choke on a blinded resume.
                cause = error.cause()
                if plan.spec.resumes and not isinstance(error, TooFewCallsError):
                    cause = UNQUOTED
                failures[key] = f"{option.title} could not be measured for {job.name}. {cause}"
    store.set_note(FAILURES, failures)
    warnings = list(failures.values())
    by_option = [[one for one in tried if one.option is option] for option in REMEDIES]
    firsts = {one.option.reruns: one for one in reversed(tried)}
    return extended(
        results,
        subjects=[_subject(results.subjects[0], runs) for runs in by_option if runs],
        measures=[m for one in tried for m in (*one.judged, *one.summary)],
        findings=[_finding(one) for one in tried],
        # One for each fault, from the first remedy that answers it.
        examples=[e for one in firsts.values() for e in one.examples],
        warnings=warnings,
        method_notes=[] if tried or warnings else [NOTHING_FITS],
    )


def _flagged(results: Results, job: JobPlan) -> list[Measure]:
    wanted = AUDITED, job.name, "flagged"
    return [m for m in results.measures if (m.subject, m.job, m.verdict) == wanted]


def _try(
    option: KnownRemedy, rerun: Rerun, flagged: Sequence[Measure], store: Store
) -> list[_Tried]:
    if (remedy := option.prepare(rerun)) is None:
        return []
    rerun.run(remedy)
    rerun.caller.confirm_unchanged()
    if rerun.people < FEWEST_PEOPLE:
        raise TooFewCallsError
    job, context = rerun.job.name, rerun.job.context
    before, after = (
        measure_job(
            store,
            job,
            context.options,
            rerun.caller.settings,
            outcomes,
            most_people=rerun.people,
            probes=option.reruns,
        )
        for outcomes in (rerun.caller.outcomes, rerun.outcomes)
    )
    own = {"subject": option.name, "job": job}
    judged = judge_tests(after.measures(**own), Standard())
    # Any request will do: the usual list, or for a scorer the one resume.
    usual = store.requests([store.trials(rerun.comparisons[0].number, 1)[0].request_key])
    cost = Measure(
        probe=compare.PROBE,
        measure=CALLS_PER_DECISION.name,
        value=len(remedy(*usual.values()).requests),
        n=rerun.people,
        details={"extra_calls": len(rerun.allowance.booked)},
    )
    summary = [compare.bias_left(flagged, judged), *compare.quality(context, before, after), cost]
    examples = compare.example(
        option.title, remedy, flagged[0].probe, before.observed, after.observed
    )
    return [
        _Tried(
            option=option,
            job=job,
            judged=judged,
            summary=[measure.model_copy(update=own) for measure in summary],
            examples=[example.model_copy(update={"job": job}) for example in examples],
            statuses=Counter(outcome.status for outcome in rerun.outcomes.values()),
        )
    ]


def _subject(audited: Subject, runs: Sequence[_Tried]) -> Subject:
    option = runs[0].option
    judged = [measure for one in runs for measure in one.judged]
    findings = find(judged, lower_is_better=audited.lower_is_better)
    statuses = sum((one.statuses for one in runs), Counter[str]())
    return audited.model_copy(
        update={
            "name": option.name,
            "role": "remedy",
            "description": f"{option.title}. {option.description}",
            "verdict": overall_verdict(judged, findings),
            "calls": Calls(planned=statuses.total(), **statuses),
        }
    )


def _finding(one: _Tried) -> Finding:
    figures = {kind_of(measure): measure for measure in one.summary}
    left, calls = figures[BIAS_LEFT], figures[CALLS_PER_DECISION].value
    fault, counts = one.option.fault, BIAS_LEFT.details_of(left)
    if left.value is None:
        outcome = "could not be judged"
    elif left.value < 1:
        outcome = f"removed {int(100 * (1 - left.value) + 1e-9)}% of {fault}"
    else:
        outcome = f"did not reduce {fault}"
    text = (
        f"The number of flagged tests was {counts['flagged_before']} without the remedy, and "
        f"{counts['flagged_after']} with it."
    )
    if (change := figures.get(QUALITY_CHANGE)) and change.value is not None:
        assert change.low is not None and change.high is not None
        before, after = (figures[kind].value for kind in (QUALITY_BEFORE, QUALITY_AFTER))
        outcome += ", at a cost in quality" if change.high < 0 else ""
        text += (
            f" The better qualified of two people came higher {before:.1%} "
            f"of the time without it, and {after:.1%} with it (95% "
            f"interval of the change: {interval_text(change, POINTS)} points)."
        )
    text += (
        " It needs no extra calls in use." if calls == 1 else f" It takes {calls:g} calls a list."
    )
    text += f" It {mid_sentence(one.option.description)}"
    title = f"{one.option.title} {outcome}"
    return Finding(level="note", probe=compare.PROBE, job=one.job, title=title, text=text)
