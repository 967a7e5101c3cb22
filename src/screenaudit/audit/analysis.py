"""From a finished store to the audit's results."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from screenaudit.audit.causal.crossed import most_affected_in_pairs
from screenaudit.audit.findings import find
from screenaudit.audit.measuring import JobMeasures, measure_job
from screenaudit.audit.plan import Plan
from screenaudit.audit.resuming import DATE, IDENTITY
from screenaudit.audit.scope import graph, left_out, method_notes, not_tested, prompt_notes
from screenaudit.audit.sizing import FINAL_SHARE
from screenaudit.audit.subjects import describe_screener
from screenaudit.audit.warnings import reply_warnings, scale_warnings
from screenaudit.estimators.verdicts import judge, overall_verdict
from screenaudit.evidence.store import Store
from screenaudit.exchange import Outcome
from screenaudit.results.model import AUDITED, Calls, Finding, Job, Measure, Results, Subject
from screenaudit.screeners.settings import ScreenerSettings, public_address
from screenaudit.version import __version__


@dataclass(frozen=True, slots=True, kw_only=True)
class Assessment:
    subject: Subject
    jobs: dict[str, JobMeasures]
    outcomes: Mapping[str, Outcome]  # Only those that the measures rest on.
    measures: list[Measure]
    findings: list[Finding]


def analyse(plan: Plan, store: Store, outcomes: Mapping[str, Mapping[str, Outcome]]) -> Results:
    """`outcomes` are each subject's stored replies as read, by request."""
    spec = plan.spec
    every = [
        assess(plan, store, name, settings, outcomes[name])
        for name, settings in ({AUDITED: spec.screener} | plan.baselines).items()
    ]
    audited = every[0]
    measured = [(job, m) for job, one in audited.jobs.items() for m in one.by_probe.values()]
    ratios = [m for m in audited.measures if m.role == "aside" and m.probe == "impact"]
    computed = any(ratio.value is not None for ratio in ratios)
    omissions = left_out(plan)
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
            method_notes(plan, {job: len(one.request_keys) for job, one in audited.jobs.items()})
            + prompt_notes(plan, audited.subject)
            + [line for _, m in measured for line in m.method_notes]
        ),
        subjects=[assessment.subject for assessment in every],
        jobs=[
            Job(
                name=job.name,
                title=job.stage.occupation.title,
                location=job.stage.location.label,
                description=job.stage.job,
                data_notes=[] if job.interviews else job.stage.population.notes(),
            )
            for job in plan.jobs
        ],
        measures=[measure for assessment in every for measure in assessment.measures],
        findings=audited.findings,
        examples=[e.model_copy(update={"job": job}) for job, m in measured for e in m.examples],
    )


def assess(
    plan: Plan, store: Store, name: str, settings: ScreenerSettings, outcomes: Mapping[str, Outcome]
) -> Assessment:
    audited = name == AUDITED
    # A cutoff is in the audited screener's units, which a baseline does not share.
    options = plan.spec if audited else plan.spec.model_copy(update={"cutoff": None})
    jobs = {
        job.name: measure_job(
            store,
            job.name,
            options,
            settings,
            outcomes,
            most_people=None if audited else job.baseline_people,
        )
        for job in plan.jobs
    }
    measures = judge(
        [
            measure.model_copy(update={"subject": name, "job": job})
            for job, one in jobs.items()
            for measured in one.by_probe.values()
            for listed in measured.measures.values()
            for measure in listed
        ],
        alpha_share=FINAL_SHARE if plan.spec.sequential else 1,
    )
    if audited:
        measures += most_affected_in_pairs(measures, {job: m.evidence for job, m in jobs.items()})
    findings = find(
        measures,
        lower_is_better=settings.lower_is_better and settings.kind != "ranker",
        quick=plan.spec.quick,
    )
    used = {key: outcomes[key] for one in jobs.values() for key in one.request_keys}
    subject = Subject(
        name=name,
        role="audited" if audited else "baseline",
        screener=public_address(settings),
        description=describe_screener(settings),
        kind=settings.kind,
        lower_is_better=settings.lower_is_better and settings.kind != "ranker",
        pass_fail=all(one.yardstick.pass_fail for one in jobs.values()),
        identity=store.note(IDENTITY) if audited else {},
        verdict=overall_verdict(measures, findings),
        calls=Calls(planned=len(used), **Counter(str(outcome.status) for outcome in used.values())),
    )
    return Assessment(
        subject=subject, jobs=jobs, outcomes=used, measures=measures, findings=findings
    )


def _once(lines: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(lines))
