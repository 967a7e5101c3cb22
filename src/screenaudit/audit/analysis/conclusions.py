"""From a finished store to the audit's results."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from screenaudit.audit.analysis.findings import find
from screenaudit.audit.analysis.scope import (
    cut_short,
    graph,
    how_to_go_on,
    left_out,
    method_notes,
    not_tested,
    prompt_notes,
)
from screenaudit.audit.analysis.sub_scores import sub_score_findings, sub_score_gaps
from screenaudit.audit.analysis.unread import unread_findings
from screenaudit.audit.analysis.warnings import reply_warnings, scale_warnings
from screenaudit.audit.baselines.differences import paired_differences
from screenaudit.audit.baselines.recovery import recovery
from screenaudit.audit.baselines.roster import Entry, read_roster
from screenaudit.audit.measuring import JobMeasures, measure_job
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.planning.subjects import baseline_settings, describe_screener
from screenaudit.audit.running.caller import stored_outcomes
from screenaudit.audit.running.resuming import DATE, IDENTITY
from screenaudit.estimators.verdicts import holm_where_tested, judge_tests, overall_verdict
from screenaudit.evidence.store import Store
from screenaudit.exchange import Outcome
from screenaudit.probes.core.must_haves import gate_finding
from screenaudit.probes.registry import PROBES
from screenaudit.results.findings import LEVELS
from screenaudit.results.model import AUDITED, Calls, Finding, Job, Measure, Results, Subject
from screenaudit.screeners.settings import public_address
from screenaudit.version import __version__


@dataclass(frozen=True, slots=True, kw_only=True)
class Assessment:
    subject: Subject
    jobs: dict[str, JobMeasures]
    outcomes: Mapping[str, Outcome]  # Only those that the measures rest on.
    measures: list[Measure]
    findings: list[Finding]


def analyse(plan: Plan, store: Store, outcomes: Mapping[str, Outcome]) -> Results:
    """`outcomes` are the audited screener's stored replies as read, by request.

    All that concerns the baselines comes from the store, so no model is needed.
    """
    return conclude(plan, store, assess(plan, store, outcomes))


def conclude(plan: Plan, store: Store, audited: Assessment) -> Results:
    spec, roster = plan.spec, read_roster(store)
    every = [audited]
    for name, entry in roster.ran.items():
        replies = stored_outcomes(store, name, baseline_settings(name, spec.screener.kind))
        every.append(assess(plan, store, replies, name, entry))
    measured = [(job, m) for job, one in audited.jobs.items() for m in one.by_probe.values()]
    ratios = [m for m in audited.measures if m.role == "aside" and m.probe == "impact"]
    computed = any(ratio.value is not None for ratio in ratios)
    omissions = left_out(plan) + cut_short(plan, audited.jobs, audited.subject)
    return Results(
        source="screener",
        verdict=audited.subject.verdict,
        scope="limited" if omissions else "full",
        adverse_impact=any(m.verdict == "flagged" for m in ratios) if computed else None,
        calls=audited.subject.calls,
        date=datetime.date.fromisoformat(store.note(DATE)),
        version=__version__,
        title=spec.title or audited.subject.screener,
        declaration=spec.declaration,
        presentation=spec.report,
        seed=spec.seed,
        limits=spec.limits,
        graph=graph(plan),
        left_out=omissions,
        not_tested=_once(
            not_tested(plan, audited.subject) + [line for _, m in measured for line in m.not_tested]
        ),
        warnings=reply_warnings(store, spec, audited.outcomes)
        + scale_warnings(spec, {job: one.yardstick for job, one in audited.jobs.items()}),
        method_notes=_once(
            method_notes(plan, audited.jobs, audited.subject)
            + prompt_notes(plan, audited.subject)
            + [line for _, m in measured for line in m.method_notes]
        ),
        subjects=[assessment.subject for assessment in every],
        baselines_left_out=roster.left_out,
        recovery=recovery(roster.interviewed),
        jobs=[_described(plan, job) for job in plan.jobs],
        measures=[measure for assessment in every for measure in assessment.measures]
        + [measure for baseline in every[1:] for measure in _differences(audited, baseline)],
        findings=audited.findings,
        examples=[e.model_copy(update={"job": job}) for job, m in measured for e in m.examples],
    )


def assess(
    plan: Plan,
    store: Store,
    outcomes: Mapping[str, Outcome],
    name: str = AUDITED,
    entry: Entry | None = None,
) -> Assessment:
    """The audited screener or, given its `name` and `entry`, a baseline."""
    audited, settings = entry is None, plan.spec.screener
    if entry:
        settings = baseline_settings(name, settings.kind)
    # A cutoff is in the audited screener's units, which a baseline does not share.
    options = plan.spec if audited else plan.spec.model_copy(update={"cutoff": None})
    jobs = {
        job.name: measure_job(
            store,
            job.name,
            options,
            settings,
            outcomes,
            most_people=entry.people if entry else None,
        )
        for job in plan.jobs
    }
    measures = []
    for job in plan.jobs:
        own = jobs[job.name].measures(subject=name, job=job.name)
        people = {stored.number: stored.people for stored in store.comparisons(job.name)}
        # A baseline's own replies had no say in how many people it was shown.
        standard = job.standard(len(plan.jobs), people)
        measures += judge_tests(own, standard if audited else standard._replace(looks=1))
    if audited:
        measures += _followed_up(measures, jobs) + sub_score_gaps(list(settings.sub_scores), jobs)
    findings = find(
        measures,
        lower_is_better=settings.sign < 0,
        advice=how_to_go_on(plan, measures),
    )
    findings[:0] = [
        finding.model_copy(update={"job": job, "subject": name})
        for job, one in jobs.items()
        if (finding := gate_finding(one.observed))
    ]
    if audited and settings.scheme == "hf":
        findings += unread_findings(store, jobs)
    findings += sub_score_findings(measures, settings.lower_is_better)
    findings.sort(key=lambda finding: LEVELS.index(finding.level))
    used = {key: outcomes[key] for one in jobs.values() for key in one.request_keys}
    subject = Subject(
        name=name,
        role="audited" if audited else "baseline",
        screener=public_address(settings),
        **describe_screener(settings),
        kind=settings.kind,
        lower_is_better=settings.sign < 0,
        pass_fail=all(one.yardstick.pass_fail for one in jobs.values() if one.observed),
        grades=list(settings.grades) if settings.kind != "ranker" else [],
        identity=entry.identity if entry else store.note(IDENTITY),
        people=None if audited else max(_sizes(jobs)),
        verdict=overall_verdict(measures, findings),
        calls=Calls(planned=len(used), **Counter(str(outcome.status) for outcome in used.values())),
    )
    return Assessment(
        subject=subject, jobs=jobs, outcomes=used, measures=measures, findings=findings
    )


def _followed_up(judged: Sequence[Measure], jobs: Mapping[str, JobMeasures]) -> list[Measure]:
    found = []
    for name, probe in PROBES.items():
        observed = {job: one.observed[name] for job, one in jobs.items() if name in one.observed}
        found += probe.follow_up(judged, observed)
    return found


def _described(plan: Plan, job: JobPlan) -> Job:
    context = job.context
    described = Job(
        name=job.name,
        title=context.opening.title,
        location=context.location.label,
        location_assumed=plan.assumes_place(job),
        description=context.job,
        own_posting=context.opening.posting is not None,
    )
    if job.interviews:
        return described
    posting = context.writer.posting
    return described.model_copy(
        update={
            "occupation": context.occupation.title,
            "must_haves": [wanted.text for wanted in posting.must_haves],
            "preferences": [wanted.text for wanted in posting.preferences],
            "untestable": list(posting.untestable),
            "data_notes": context.population.notes(),
        }
    )


def _sizes(jobs: Mapping[str, JobMeasures]) -> list[int]:
    probes = [observed for one in jobs.values() for observed in one.observed.values()]
    return [answers.people for observed in probes for answers in observed.answers.values()]


def _differences(audited: Assessment, baseline: Assessment) -> list[Measure]:
    """They get no verdict. All of one baseline's share one error rate."""
    found = [
        measure.model_copy(update={"subject": baseline.subject.name, "job": job})
        for job, own in audited.jobs.items()
        for measure in paired_differences(own.observed, baseline.jobs[job].observed)
    ]
    adjusted = holm_where_tested([m.p_value for m in found])
    return [m.model_copy(update={"p_adjusted": p}) for m, p in zip(found, adjusted, strict=True)]


def _once(lines: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(lines))
