"""All that is asked of a screener once its audit is over: causes, alternatives and remedies."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pydantic import Field

from screenaudit.audit.explain.allowance import Allowance
from screenaudit.audit.explain.alternatives import telling as of_alternatives
from screenaudit.audit.explain.alternatives.search import Search
from screenaudit.audit.explain.causes import telling as of_causes
from screenaudit.audit.explain.causes.finding import Explained, explain_gap
from screenaudit.audit.explain.causes.gaps import find_gaps, is_worth_explaining
from screenaudit.audit.explain.regression import Regression, regression
from screenaudit.audit.explain.remedies.trial import fitting_remedies, with_remedies
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.planning.repeats import MOST_CALLS
from screenaudit.audit.running.caller import Caller
from screenaudit.estimators.estimate import ALPHA
from screenaudit.evidence.store import Store
from screenaudit.probes.cues.probe import CUES
from screenaudit.probes.impact.measures import IMPACT_RATIO
from screenaudit.probes.impact.probe import IMPACT
from screenaudit.probes.paths.probe import PATHS
from screenaudit.probes.registry import topic
from screenaudit.results.base import Frozen
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import AUDITED, Results, extended
from screenaudit.results.numbers import counted
from screenaudit.results.wording import listed

EXPLAINED = "explained"  # The store's note of the `Effort`, once all its calls are answered.
FOR_ALTERNATIVES = 5  # Times the calls of one gap, since every person is sent 14 ways.

OnRound = Callable[[str, int], None]  # Told what is being asked, and how many calls are to come.


class Effort(Frozen):
    calls: int = Field(default=2_000, ge=500, le=100_000)  # For one gap, or one remedy.
    gaps: int = Field(default=8, ge=1, le=100)


class Followed(NamedTuple):
    results: Results
    regression: Regression | None = None  # If causes were looked for.


def stored_effort(store: Store) -> Effort | None:
    stored = store.note(EXPLAINED)
    return Effort.model_validate(stored) if stored else None


def most_calls(results: Results, plan: Plan, caller: Caller, store: Store, effort: Effort) -> int:
    """Beyond the audit's own, and the remedies that its spec asked for."""
    gaps = min(effort.gaps, len(find_gaps(plan.jobs, results.measures, caller, store)))
    remedies = sum(len(fitting_remedies(results, job)) for job in plan.jobs)
    searches = FOR_ALTERNATIVES * len(_with_impact(results, plan))
    return effort.calls * (gaps + searches + remedies * (not plan.spec.remedies))


def follow_up(
    results: Results,
    plan: Plan,
    caller: Caller,
    store: Store,
    effort: Effort | None,
    on_round: OnRound = lambda *_: None,
) -> Followed:
    """Without an `effort` it tries only remedies, and only if the spec asks for them.

    Every step follows from the seed and the stored replies, so the same call verifies it.
    """
    audited = cache(store.trial_keys)

    def allowance(what: str, most: int | None) -> Allowance:
        return Allowance(caller, audited(), most, lambda calls: on_round(what, calls))

    def for_remedy(job: JobPlan, among: int) -> Allowance:
        most = effort.calls if effort else None
        if plan.spec.remedies:
            most = _left_for_a_remedy(plan, job, among, store)
        return allowance(f"{job.name}, remedies", most)

    if plan.spec.remedies or (effort and any(fitting_remedies(results, j) for j in plan.jobs)):
        results = with_remedies(results, plan, store, for_remedy)
    if effort is None:
        return Followed(results)

    gaps = find_gaps(plan.jobs, results.measures, caller, store)
    chosen = gaps[: effort.gaps]
    found: list[Explained] = [
        explain_gap(gap, allowance(f"Gap {place}", effort.calls), effort.calls, ALPHA / len(chosen))
        for place, gap in enumerate(chosen, 1)
    ]
    notes = list(_left_out(results, [gap.title for gap in gaps[effort.gaps :]]))
    jobs, calls, weighed = _with_impact(results, plan), FOR_ALTERNATIVES * effort.calls, []
    for job in jobs:
        search = Search(job, allowance(f"{job.name}, alternatives", calls), store)
        if each := search.weigh(calls, ALPHA / len(jobs)):
            weighed.append(each)
        else:
            notes.append(f"Too few people had replies to weigh alternatives for {job.name}.")
    caller.confirm_unchanged()
    explained = extended(
        results,
        measures=[
            *(measure for each in found for measure in of_causes.measures(each)),
            *(measure for each in weighed for measure in of_alternatives.measures(each)),
        ],
        findings=[*map(of_causes.finding, found), *map(of_alternatives.finding, weighed)],
        examples=list({e.title: e for each in found for e in of_causes.examples(each)}.values()),
        warnings=notes,
    )
    return Followed(explained, regression(found, plan.spec))


def _left_for_a_remedy(plan: Plan, job: JobPlan, among: int, store: Store) -> int | None:
    """A budget that the user set covers everything. Otherwise remedies get as many calls again."""
    if job.budget is None or not plan.spec.budget:
        return job.budget and job.budget // among
    comparisons = store.comparisons(job.name)
    keys = {t.request_key for each in comparisons for t in store.trials(each.number, each.people)}
    # Each remedy ends with a check of sameness.
    return max(0, job.budget - len(keys) - among * MOST_CALLS) // among


def _with_impact(results: Results, plan: Plan) -> list[JobPlan]:
    """The jobs with an impact ratio that is flagged, or else under the limit and surely not 1."""
    low = {
        m.job
        for m in results.measures
        if (m.subject, m.probe, kind_of(m)) == (AUDITED, IMPACT.name, IMPACT_RATIO)
        and m.value is not None
        and m.value < results.limits.impact_ratio
        and (m.verdict == "flagged" or m.real)
    }
    return [job for job in plan.jobs if job.name in low]


def _left_out(results: Results, titles: Sequence[str]) -> Iterator[str]:
    if titles:
        further = counted(len(titles), "further gap")
        yield f"No cause was looked for behind {further}: {listed(titles, 4)}."
    others = [
        "missing replies" if kind_of(m).is_missing_replies else topic(m.probe)
        for m in results.measures
        if is_worth_explaining(m) and not (m.probe in (PATHS.name, CUES.name) and m.scale)
    ]
    if others:
        yield f"Causes are not traced to an edit for {listed(others)}."
