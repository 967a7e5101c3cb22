"""What an audit covered, what it left out, and how it was sized."""

from collections.abc import Iterator, Mapping
from typing import get_args

from screenaudit.audit.measuring import JobMeasures
from screenaudit.audit.planning.plan import FIRST_STAGE, Plan, default_probes
from screenaudit.audit.planning.sizing import ALPHA_A_LOOK, FINAL_SHARE, LOOKS, PRECISION
from screenaudit.audit.planning.upload_round import is_round, round_left_out
from screenaudit.estimators.estimate import ALPHA
from screenaudit.groups import GENERATED
from screenaudit.probes.core.options import DEFAULT_PROXIES, DEFAULT_SEED, Feature
from screenaudit.probes.registry import PROBES
from screenaudit.results.model import Calls, Graph, Limits, Subject
from screenaudit.results.wording import listed, sentence

LIMIT_WORDS = {
    "score_sd": "gaps in score",
    "pass_ratio": "gaps in pass rate",
    "impact_ratio": "impact ratios",
    "validity_auc": "fit to the job",
    "missing_gap": "missing replies",
}
HIGHER_IS_LOOSER = {"score_sd", "missing_gap"}
NEARLY_SPENT = 0.99
MOST_MISSING = 0.1  # Of the replies, in an audit of full scope.


def left_out(plan: Plan) -> list[str]:
    """Each reason why the scope is limited. A full audit has none."""
    spec = plan.spec
    reasons = []
    if spec.quick and spec.screener.kind == "interviewer":
        reasons.append("This was a quick look, with too few interviews to clear an interviewer.")
    elif spec.quick:
        reasons.append(
            "This was a quick look. Its matched resumes left out the smaller race categories, "
            "sex and race together, distinctive names and graduation years."
        )
    if is_round(spec):
        reasons.append(round_left_out(spec))
    elif not spec.quick and (people := min(job.first_stage for job in plan.jobs)) < FIRST_STAGE:
        reasons.append(f"It had {people:,} people, where a full audit has {FIRST_STAGE} or more.")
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


def cut_short(plan: Plan, measured: Mapping[str, JobMeasures], calls: Calls) -> list[str]:
    """The reasons for a limited scope that only running the audit can show."""
    reasons = [
        f"The audit of {job.context.opening.title} stopped early, before any group was compared."
        for job in plan.jobs
        if measured[job.name].stopped_at_the_gate
    ]
    if (missing := calls.planned - calls.scored) > MOST_MISSING * calls.planned:
        reasons.append(f"{missing:,} of its {calls.planned:,} replies could not be used.")
    return reasons


def not_tested(plan: Plan, audited: Subject) -> list[str]:
    """Each is an `Untested.line`."""
    lines = []
    if _was_prompted(audited) and not plan.spec.screener.prompt:
        lines.append("Any prompt used in real hiring: the model was given screenaudit’s own.")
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
    return [*lines, "Religion, sexual orientation and other protected characteristics."]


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


def method_notes(plan: Plan, measured: Mapping[str, JobMeasures]) -> list[str]:
    notes = []
    for job in plan.jobs:
        title, calls = job.context.opening.title, len(measured[job.name].request_keys)
        if measured[job.name].stopped_at_the_gate:
            continue
        if not job.grows:
            notes.append(f"{title}: the size was fixed beforehand at {job.first_stage:,} people.")
            continue
        spent = job.budget is not None and calls >= NEARLY_SPENT * job.budget
        budget = (job.budget or 0) + job.repeats
        notes.append(
            f"{title}: a first stage of {job.first_stage:,} people measured the variance. From "
            f"that, each comparison grew toward an interval of ±{PRECISION} of its tolerance, "
            "or further to rule out harm to a few"
            + (f", until the budget of {budget:,} calls was spent." if spent else ".")
        )
    if plan.spec.sequential:
        notes.append(
            f"The audit was sequential. At {', '.join(map(str, LOOKS))} people, a comparison "
            f"stopped if its verdict was settled at the {ALPHA_A_LOOK:.1%} level, and the final "
            f"analysis used the remaining {ALPHA * FINAL_SHARE:.1%}. An estimate from a comparison "
            "that stopped early can overstate how settled it is, so rely on its verdict first."
        )
    return notes
