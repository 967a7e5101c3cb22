"""A plan in figures: calls, tokens, cost, and the smallest effect that it can detect."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from scipy.special import stdtrit

from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.planning.repeats import repeats_in
from screenaudit.audit.planning.upload_round import is_round
from screenaudit.audit.running.interviews import rehearse
from screenaudit.audit.running.spending import price, resumes_in
from screenaudit.audit.running.watching.watched import panel_of
from screenaudit.estimators.estimate import ALPHA
from screenaudit.estimators.verdicts import POWER
from screenaudit.probes.core.trials import Rank, Trial
from screenaudit.probes.core.yardstick import QUARTILE_VARIANCE, YARDSTICK
from screenaudit.screeners.adapters.llm.chat import chat_tokens
from screenaudit.screeners.adapters.llm.message import estimate_tokens
from screenaudit.screeners.settings import ScreenerSettings

SAMPLED_PEOPLE = 30
ASSUMED_NOISE = 0.3  # SDs of the score. The true figure is known only once calls are made.
JUDGED_IN_A_COMPARISON = 3  # About; the result depends little on it.
CALLS_IN_A_GAP = 2


class Usage(NamedTuple):
    calls: int
    input_tokens: int
    most_output_tokens: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Forecast:
    """Figures for the first stage, which is the whole audit unless it sizes itself."""

    people: int  # In each comparison, if the calls are shared evenly.
    comparisons: int
    calls: int
    repeats: int  # At most, beside `calls`. The tokens and costs include them.
    most_calls: int
    input_tokens: int  # 0 unless the screener is an LLM API.
    most_output_tokens: int
    cost: float | None  # Dollars, if every reply were as long as allowed.
    most_cost: float | None
    # The smallest gaps that are shown to be real, and flagged, 4 times in 5 with call noise of
    # ASSUMED_NOISE. Each may be inf.
    showable_sd: float
    detectable_sd: float
    voice: Usage | None  # Of the LLM that speaks for interviewees, to the baselines too.
    voice_cost: float | None


def forecast(plan: Plan) -> Forecast:
    settings = plan.spec.screener
    calls = most_calls = inputs = outputs = 0
    for job in plan.jobs:
        job_calls, job_inputs, job_outputs = _first_stage(plan, job)
        calls, inputs, outputs = calls + job_calls, inputs + job_inputs, outputs + job_outputs
        most_calls += (
            job.budget + job.repeats if job.grows and job.budget else _at_most(plan, job, job_calls)
        )
    repeats = 0 if is_round(plan.spec) else repeats_in(calls, panel_of(plan))
    inputs, outputs = (round(tokens * (1 + repeats / calls)) for tokens in (inputs, outputs))
    people = min(job.people for job in plan.jobs)
    comparisons = sum(len(job.first_parts(0)) for job in plan.jobs)
    tests = [
        part.comparison
        for job in plan.jobs
        for part in job.first_parts(0)
        if part.probe is not YARDSTICK
    ]
    judged = sum(
        1 if each.question.rank == Rank.STAND_IN else JUDGED_IN_A_COMPARISON for each in tests
    )
    chances, pairs = judged * max(job.looks for job in plan.jobs), min(each.pairs for each in tests)
    resumes = (calls + repeats) * (_resumes_a_call(plan) if settings.call_price else 0)
    cost = price(settings, inputs, outputs, resumes) if inputs or settings.call_price else None
    voice = _voicing(plan, plan.spec.voice) if plan.spec.voice else None
    return Forecast(
        people=people,
        comparisons=comparisons,
        calls=calls,
        repeats=repeats,
        most_calls=most_calls,
        input_tokens=inputs,
        most_output_tokens=outputs,
        cost=cost,
        most_cost=cost and cost * max(1, most_calls / (calls + repeats)),
        showable_sd=detectable_sd(people, chances, 0, pairs),
        detectable_sd=detectable_sd(people, chances, plan.spec.limits.score_sd, pairs),
        voice=voice,
        voice_cost=price(plan.spec.voice, *voice[1:], voice.calls)
        if plan.spec.voice and voice
        else None,
    )


def detectable_sd(people: int, chances: int, tolerance: float, pairs: int = 1) -> float:
    """The smallest even gap whose adjusted interval lies beyond the tolerance often enough."""
    if 2.0 ** (1 - people) * chances >= ALPHA:
        return math.inf  # So few gaps all point one way too often by chance.
    of_the_sd = tolerance * math.sqrt(2 * QUARTILE_VARIANCE / people)
    error = math.hypot(ASSUMED_NOISE * math.sqrt(CALLS_IN_A_GAP / pairs / people), of_the_sd)
    critical, spare = stdtrit(people - 1, [1 - ALPHA / 2 / chances, POWER])
    return float(tolerance + (critical + spare) * error)


def _first_stage(plan: Plan, job: JobPlan) -> Usage:
    """Every interview is taken to use all its questions."""
    usage = _total(
        (weight, *estimate_tokens(plan.spec.screener, request))
        for weight, trial in _sampled(job)
        for request in (rehearse(trial).turns if trial.speaker else [trial.request])
    )
    return usage._replace(calls=min(usage.calls, job.budget or usage.calls))


def _resumes_a_call(plan: Plan) -> float:
    """A ranker's lists can differ in length from probe to probe."""
    if (settings := plan.spec.screener).kind != "ranker":
        return 1
    lists = [(w, resumes_in(settings, trial.request)) for w, trial in _sampled(plan.jobs[0])]
    return sum(weight * size for weight, size in lists) / sum(weight for weight, _ in lists)


def _at_most(plan: Plan, job: JobPlan, first_stage: int) -> int:
    """With `people`, a sequential audit may take every comparison to that many."""
    parts = [p._replace(first_stage=0 if p.comparison.picked else p.most) for p in job.parts]
    return _first_stage(plan, replace(job, parts=parts)).calls if job.grows else first_stage


def _voicing(plan: Plan, voice: ScreenerSettings) -> Usage:
    interviewers = 1 + len(plan.baselines)
    return _total(
        (weight * interviewers, *chat_tokens(voice, prompt))
        for job in plan.jobs
        for weight, trial in _sampled(job)
        for prompt in rehearse(trial).voice_prompts
    )


def _total(calls: Iterator[tuple[float, int, int]]) -> Usage:
    """Each call comes with how many it stands for, and its input and output tokens."""
    count = inputs = outputs = 0.0
    for weight, tokens_in, tokens_out in calls:
        count += weight
        inputs += weight * tokens_in
        outputs += weight * tokens_out
    return Usage(round(count), round(inputs), round(outputs))


def _sampled(job: JobPlan) -> Iterator[tuple[float, Trial]]:
    """The first stage's trials: all of a small audit's, or a sample with weights to scale it."""
    sampled = job.people if job.people <= 2 * SAMPLED_PEOPLE else SAMPLED_PEOPLE
    seen: set[str] = set()
    largest_first = sorted(job.parts, key=lambda part: -part.first_stage)
    for person in range(sampled):
        parts = [part for part in largest_first if person < part.first_stage]
        for part, trial, key in job.trials(person, parts):
            if key not in seen:
                seen.add(key)
                yield max(1, part.first_stage / sampled), trial
