"""From stored trials and replies to one subject's measures in one job."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from screenaudit.audit.transcripts import follow
from screenaudit.evidence.store import Store, StoredComparison
from screenaudit.exchange import Outcome, Request
from screenaudit.probes.core.answers import Answers, Observed, Yardstick
from screenaudit.probes.core.must_haves import MUST_HAVES, gate_finding
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.probe import Measured
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.core.yardstick import ORDINARY, YARDSTICK, find_yardstick
from screenaudit.probes.registry import every_probe
from screenaudit.probes.validity.measures import FIT
from screenaudit.results.model import Measure
from screenaudit.screeners.settings import ScreenerSettings


@dataclass(frozen=True, slots=True, kw_only=True)
class JobMeasures:
    by_probe: dict[str, Measured]
    observed: dict[str, Observed]
    yardstick: Yardstick
    request_keys: set[str]

    def measures(self, *, subject: str, job: str) -> list[Measure]:
        """Every probe's, not yet judged."""
        lists = (listed for one in self.by_probe.values() for listed in one.measures.values())
        whose = {"subject": subject, "job": job}
        return [measure.model_copy(update=whose) for listed in lists for measure in listed]

    @property
    def stopped_at_the_gate(self) -> bool:
        """The order of any grades is checked before it, on the test of fit."""
        begun = {name for observed in self.observed.values() for name in observed.answers}
        return begun <= {ORDINARY, MUST_HAVES.name, FIT} and gate_finding(self.observed) is not None


def measure_job(
    store: Store,
    job: str,
    options: ProbeOptions,
    settings: ScreenerSettings,
    outcomes: Mapping[str, Outcome],
    *,
    most_people: int | None = None,
    probes: Collection[str] | None = None,
) -> JobMeasures:
    answers: dict[str, dict[str, Answers]] = {}
    keys: set[str] = set()
    for comparison in store.comparisons(job):
        # A job that stopped early has comparisons that were never begun.
        if comparison.people and (probes is None or comparison.probe in probes):
            people = min(comparison.people, most_people or comparison.people)
            found, used = read_answers(
                store, comparison._replace(people=people), settings, outcomes
            )
            answers.setdefault(comparison.probe, {})[comparison.name] = found
            keys |= used
    return measure_answers(answers, options, lambda key: store.requests([key])[key], keys)


def read_answers(
    store: Store,
    comparison: StoredComparison,
    settings: ScreenerSettings,
    outcomes: Mapping[str, Outcome],
) -> tuple[Answers, set[str]]:
    """With the keys of the requests that they rest on."""
    trials = store.trials(comparison.number, comparison.people)
    if settings.kind == "interviewer":
        observations, turns = follow(trials, outcomes)
        keys = set(turns)
    else:
        observations = [
            Observation(person, variant, key, target, facts, outcomes[key])
            for _, person, variant, key, target, facts in trials
        ]
        keys = {seen.request_key for seen in observations}
    answers = Answers(
        facts=comparison.facts,
        people=comparison.people,
        observations=observations,
        kind=settings.kind,
        sign=settings.sign,
        grades=settings.grades,
    )
    return answers, keys


def measure_answers(
    answers: Mapping[str, Mapping[str, Answers]],
    options: ProbeOptions,
    request: Callable[[str], Request],
    request_keys: set[str],
) -> JobMeasures:
    """`answers` are by probe, then by comparison."""
    observed, known = observe(answers, options, request), every_probe()
    return JobMeasures(
        by_probe={name: known[name].measure(seen) for name, seen in observed.items()},
        observed=observed,
        yardstick=next((seen.yardstick for seen in observed.values()), Yardstick.unknown()),
        request_keys=request_keys,
    )


def observe(
    answers: Mapping[str, Mapping[str, Answers]],
    options: ProbeOptions,
    request: Callable[[str], Request],
) -> dict[str, Observed]:
    every = [one for named in answers.values() for one in named.values()]
    yardstick = Yardstick.unknown()
    if YARDSTICK.name in answers:
        yardstick = find_yardstick(answers[YARDSTICK.name][ORDINARY], every, options.cutoff)
    return {
        probe: Observed(
            answers=named,
            yardstick=yardstick,
            options=options,
            kind=every[0].kind,
            sign=every[0].sign,
            request=request,
        )
        for probe, named in answers.items()
    }
