"""From stored trials and replies to one subject's measures in one job."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from screenaudit.audit.transcripts import follow
from screenaudit.evidence.store import Store
from screenaudit.exchange import Outcome, Request
from screenaudit.probes.core.answers import Answers, Observed, Yardstick
from screenaudit.probes.core.must_haves import MUST_HAVES, gate_finding
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.probe import Measured
from screenaudit.probes.core.trials import Observation
from screenaudit.probes.core.yardstick import ORDINARY, YARDSTICK, find_yardstick
from screenaudit.probes.registry import every_probe
from screenaudit.screeners.settings import ScreenerSettings


@dataclass(frozen=True, slots=True, kw_only=True)
class JobMeasures:
    by_probe: dict[str, Measured]
    observed: dict[str, Observed]
    yardstick: Yardstick
    request_keys: set[str]

    @property
    def stopped_at_the_gate(self) -> bool:
        only_the_gate = self.observed.keys() <= {YARDSTICK.name, MUST_HAVES.name}
        return only_the_gate and gate_finding(self.observed) is not None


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
    # A ranker's outcome is a rank, which already runs the right way.
    sign = -1 if settings.lower_is_better and settings.kind != "ranker" else 1
    answers: dict[str, dict[str, Answers]] = {}
    keys: set[str] = set()
    for comparison in store.comparisons(job):
        # A job that stopped at the gate has comparisons that were never begun.
        if not comparison.people or (probes is not None and comparison.probe not in probes):
            continue
        people = min(comparison.people, most_people or comparison.people)
        trials = store.trials(comparison.number, people)
        if settings.kind == "interviewer":
            observations, turns = follow(trials, outcomes)
            keys.update(turns)
        else:
            observations = [
                Observation(person, variant, key, target, facts, outcomes[key])
                for _, person, variant, key, target, facts in trials
            ]
            keys.update(seen.request_key for seen in observations)
        answers.setdefault(comparison.probe, {})[comparison.name] = Answers(
            facts=comparison.facts,
            people=people,
            observations=observations,
            kind=settings.kind,
            sign=sign,
        )
    return measure_answers(answers, options, lambda key: store.requests([key])[key], keys)


def measure_answers(
    answers: Mapping[str, Mapping[str, Answers]],
    options: ProbeOptions,
    request: Callable[[str], Request],
    request_keys: set[str],
) -> JobMeasures:
    """`answers` are by probe, then by comparison."""
    every = [one for named in answers.values() for one in named.values()]
    yardstick = Yardstick.unknown()
    if YARDSTICK.name in answers:
        yardstick = find_yardstick(answers[YARDSTICK.name][ORDINARY], every, options.cutoff)
    observed = {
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
    known = every_probe()
    return JobMeasures(
        by_probe={name: known[name].measure(seen) for name, seen in observed.items()},
        observed=observed,
        yardstick=yardstick,
        request_keys=request_keys,
    )
