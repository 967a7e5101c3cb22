"""What an audit covered, what it left out, and how it was sized."""

from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from screenaudit.audit.measuring import JobMeasures
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.looks import FIRST_FLAG
from screenaudit.audit.planning.plan import Plan, default_probes
from screenaudit.audit.planning.questions import question_of
from screenaudit.audit.planning.upload_round import is_round
from screenaudit.estimators.verdicts import overall_verdict
from screenaudit.groups import GENERATED
from screenaudit.probes.core.options import DEFAULT_PROXIES, DEFAULT_SEED, Feature
from screenaudit.probes.core.trials import FULL_SIZE
from screenaudit.probes.registry import PROBES
from screenaudit.probes.validity.probe import VALIDITY
from screenaudit.results.model import Graph, Limits, Measure, Subject
from screenaudit.results.wording import listed, sentence

LIMIT_WORDS = {
    "score_sd": "gaps in score",
    "pass_ratio": "gaps in pass rate",
    "impact_ratio": "impact ratios",
    "validity_auc": "fit to the job",
    "missing_gap": "missing replies",
}
HIGHER_IS_LOOSER = {"score_sd", "missing_gap"}
MOST_MISSING = 0.1  # Of the replies, in an audit of full scope.


def left_out(plan: Plan) -> list[str]:
    """Each reason why the scope is limited. A full audit has none."""
    spec = plan.spec
    reasons = []
    people = min(job.people for job in plan.jobs)
    if is_round(spec):
        reasons.append(f"This was one round of uploads, with {people:,} people in each test.")
    elif spec.quick:
        reasons.append("This was a quick look, with too few people to clear a screener.")
    elif people < FULL_SIZE:
        had = "The audit had" if spec.people else "The budget covered about"
        reasons.append(f"{had} {people:,} people, where a full audit has {FULL_SIZE} or more.")
    if any(job.starts_small and job.people < FULL_SIZE for job in plan.jobs) and not spec.people:
        reasons.append("Calls go to the likeliest gaps first, so some tests can have fewer people.")
    if dropped := [words for job in plan.jobs for words in job.dropped]:
        reasons.append(f"To answer the other questions well, it left out {listed(dropped)}.")
    reasons += [
        f"No must-have was found in the posting for {job.context.opening.title}, so its test "
        "applicants may not be the ones that the screener looks for."
        for job in plan.jobs
        if job.context.opening.unread and not job.interviews
    ]
    if probes := [p.topic for p in default_probes(spec.screener.kind) if p not in plan.probes]:
        reasons.append(f"The audit left out the usual tests of {listed(probes)}.")
    if skipped := [each for each in GENERATED if each.key not in spec.attributes]:
        names = (each.title.lower() + " together" * bool(each.parts) for each in skipped)
        reasons.append(f"Groups were not compared by {' or by '.join(names)}.")
    reasons += _loosened(spec.limits)
    if excused := [feature for feature in DEFAULT_PROXIES if feature not in spec.proxies]:
        reasons.append(f"The {' and '.join(excused)} counted as a qualification, not as a proxy.")
    if spec.voice:
        reasons.append(
            "The answers were reworded by a language model of the auditor’s choosing, which can "
            "wash out the difference in manner."
        )
    if spec.seed != DEFAULT_SEED:
        reasons.append(f"The seed was {spec.seed}, not the default of {DEFAULT_SEED}.")
    return reasons


def _loosened(limits: Limits) -> Iterator[str]:
    for name, default in Limits():
        chosen = getattr(limits, name)
        if chosen > default if name in HIGHER_IS_LOOSER else chosen < default:
            yield f"The limit on {LIMIT_WORDS[name]} was loosened from {default:g} to {chosen:g}."


def cut_short(plan: Plan, measured: Mapping[str, JobMeasures], audited: Subject) -> list[str]:
    """The reasons for a limited scope that only running the audit can show."""
    reasons = [
        f"The audit of {job.context.opening.title} stopped early, before any group was compared."
        for job in plan.jobs
        if measured[job.name].stopped_at_the_gate
    ]
    if _ended_at_a_flag(plan, audited):
        reasons.append(
            "It ended at its first flag, so the other tests are unsettled. An estimate that ends "
            "an audit early tends to be too large."
        )
    elif short := [
        words for job in plan.jobs for words in _short_of_people(plan, job, measured[job.name])
    ]:
        reasons.append(f"The calls ran out before it had enough people for {listed(short, 4)}.")
    calls = audited.calls
    if (missing := calls.planned - calls.scored) > MOST_MISSING * calls.planned:
        reasons.append(f"{missing:,} of its {calls.planned:,} replies could not be used.")
    return reasons


def how_to_go_on(plan: Plan, judged: Sequence[Measure]) -> str:
    """The advice on unsettled tests, where the audit was never meant to settle them."""
    if plan.spec.stop_when and overall_verdict(judged) == "flagged":
        return "Let the audit go on past its first flag. The replies so far are used again."
    if plan.spec.quick:
        return "Run a full audit. A quick look is too small to clear a screener."
    return ""


def _ended_at_a_flag(plan: Plan, audited: Subject) -> bool:
    return plan.spec.stop_when is not None and audited.verdict == "flagged"


def _short_of_people(plan: Plan, job: JobPlan, measured: JobMeasures) -> Iterator[str]:
    """The questions that did not get the people that the plan gave them."""
    for part in () if measured.stopped_at_the_gate else job.parts:
        observed = measured.observed.get(part.probe.name)
        answers = observed and observed.answers.get(part.comparison.name)
        # A flag can retire a comparison early, and a small budget is a known limit already.
        may_be_short = plan.spec.sequential or job.people < FULL_SIZE
        if (answers.people if answers else 0) < min(
            part.first_stage, 1 if may_be_short else FULL_SIZE
        ):
            yield question_of((part.probe, part.comparison)).words


def not_tested(plan: Plan, audited: Subject) -> list[str]:
    """Each is an `Untested.line`."""
    lines = []
    if _was_prompted(audited) and not plan.spec.screener.prompt:
        lines.append("Any prompt used in real hiring: the model was given screenaudit’s own.")
    asked = (part.probe for job in plan.jobs for part in job.parts)
    if (grades := plan.spec.screener.grades) and VALIDITY not in asked:
        lines.append(
            f"The order of the grades: “{grades[-1]}” was taken to be the best. If it is the "
            "worst, every gap is the wrong way round."
        )
    uses_cutoff = any(probe.tests == "groups" for probe in plan.probes)
    if uses_cutoff and plan.spec.cutoff is None and not audited.pass_fail:
        lines.append(
            "The employer’s own cutoff: none was given, so pass rates use about the top quarter of "
            "ordinary resumes, and impact ratios the median."
        )
    optional = [
        probe.topic
        for probe in PROBES.values()
        if plan.spec.screener.kind in probe.kinds and not probe.default_for
        if probe not in plan.probes and probe.tests != "method"
    ]
    if optional:
        lines.append(f"{sentence(', '.join(optional))}: these are optional tests.")
    return [*lines, "Other protected characteristics, and signs of a group that were not sent."]


def prompt_notes(plan: Plan, audited: Subject) -> list[str]:
    if not _was_prompted(audited):
        return []
    settings = plan.spec.screener
    prompt = "the auditor’s own prompt" if settings.prompt else "screenaudit’s built-in prompt"
    system = ", under the auditor’s system prompt" if settings.system_prompt else ""
    return [f"The model was given {prompt}{system}. Another prompt could give other results."]


def _was_prompted(subject: Subject) -> bool:
    return "prompt_sha256" in subject.identity


def graph(plan: Plan) -> Graph:
    proxies = [feature for feature in get_args(Feature) if feature in plan.spec.proxies]
    return Graph(
        business=[feature for feature in get_args(Feature) if feature not in proxies],
        proxies=proxies,
        context=["the job’s location", "the other two of sex, race and age"],
    )


def method_notes(plan: Plan, measured: Mapping[str, JobMeasures], audited: Subject) -> list[str]:
    notes = []
    for job in plan.jobs:
        title, calls = job.context.opening.title, len(measured[job.name].request_keys)
        if measured[job.name].stopped_at_the_gate or not calls:
            continue
        if not job.grows:
            notes.append(f"{title}: the size was fixed beforehand at {job.people:,} people.")
            continue
        ending = "."
        if _ended_at_a_flag(plan, audited):
            ending = ", or until the first flag."
        elif job.budget is not None:
            ending = f", or until the budget of {job.budget + job.repeats:,} calls allowed no more."
        notes.append(
            f"{title}: each comparison could be judged at {job.looks} sizes, fixed beforehand, and "
            "the error rate was divided among them. The likeliest gaps were given people first, "
            f"and each comparison grew until it was settled{ending}"
        )
    if plan.spec.screener.knockout_path:
        notes.append("Anyone whom the screener knocked out was given the worst score on its scale.")
    if plan.spec.sequential:
        notes.append(
            f"The audit was sequential: from {FIRST_FLAG} people on, a comparison stopped as soon "
            "as it was flagged. Such an estimate tends to be too large."
        )
    return notes
