"""Fitting one job's comparisons to its budget."""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from screenaudit.audit.planning import upload_round as upload
from screenaudit.audit.planning.jobs import JobPlan, Part
from screenaudit.audit.planning.looks import FIRST_FLAG, LOOKS, looks_up_to
from screenaudit.audit.planning.questions import Pair, cheapest_first, choose, without_stand_ins
from screenaudit.audit.planning.repeats import kept_for_repeats
from screenaudit.audit.planning.spec import DEFAULT_BUDGET, Spec
from screenaudit.errors import InputError
from screenaudit.groups import SEX
from screenaudit.options import Option
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.must_haves import MUST_HAVES
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.trials import FULL_SIZE, Rank
from screenaudit.probes.core.yardstick import YARDSTICK

BUDGET, ATTRIBUTE = Option("budget"), Option("attributes", "attribute")
COSTED_PEOPLE = 8  # Whose trials tell what a person costs.
# A question is kept if it can have so many people. With call noise of 0.3 SD, a round then shows
# a gap of 0.3 SD 4 times in 5. An audit that can chase a suspect needs fewer.
FEWEST_IN_A_ROUND, FEWEST_TO_CHASE = 38, 27
FEWEST_TO_DESCRIBE = 75
SPARE = 1.1  # For what the costed people leave unknown.


def plan_job(
    spec: Spec,
    context: Context,
    probes: Sequence[Probe],
    budget: int | None,
    numbered_from: int,
    on_trial: Callable[[], None] | None,
) -> JobPlan:
    is_round = upload.is_round(spec)
    total = budget or (None if spec.people else DEFAULT_BUDGET)
    repeats = kept_for_repeats(total) if total and not is_round else 0
    job = JobPlan(
        context=context,
        parts=(),
        budget=total and total - repeats,
        repeats=repeats,
        people=spec.people or FULL_SIZE,
        on_trial=on_trial,
    )
    sizer = _Sizer(spec, job)
    pairs, dropped = sizer.affordable(_wanted(spec, context, probes))
    if not pairs:
        raise InputError(_too_small(spec, job, probes))
    if job.budget and not spec.people:
        sizes = range(1, FULL_SIZE + 1)
        job = replace(
            job, people=bisect(sizes, float(job.budget), key=lambda n: sizer.cost(pairs, n))
        )
    job = sizer.with_parts(replace(job, dropped=dropped), pairs, numbered_from)
    # Nothing can be added to a round later, and `people` is a promise, so these are counted.
    if job.budget and (is_round or (spec.people and not on_trial)):
        job = sizer.counted(job, pairs, numbered_from)
    if is_round:
        contacts = upload.contact_numbers(key for _, key in job.first_trials())
        upload.check_contacts(context, len(contacts))
        return replace(job, contacts=contacts, on_trial=None)
    stops = spec.sequential or spec.stop_when is not None
    most = spec.people or min(LOOKS[-1], job.budget or LOOKS[-1])
    looks = 1 if spec.people and not stops else looks_up_to(most)
    return replace(
        job,
        looks=looks,
        is_exact=sizer.is_exact,
        starts_small=looks > 1 and (stops or job.people < FULL_SIZE),
        on_trial=None,
    )


def costed_keys(job: JobPlan, pair: Pair) -> frozenset[str]:
    """The requests about a comparison's first few people, which tell what it costs."""
    made = (job.trials(person, [Part(0, *pair, 0, 0, 0)]) for person in range(COSTED_PEOPLE))
    return frozenset(key for trials in made for _, _, key in trials)


def _wanted(spec: Spec, context: Context, probes: Sequence[Probe]) -> list[Pair]:
    pairs = [
        (probe, comparison)
        for probe in probes
        for comparison in probe.comparisons(context)
        if not comparison.by_request or probe.name in (spec.probes or ())
        if not (upload.is_round(spec) and (comparison.picked or comparison.explains))
    ]
    if all(comparison.picked for _, comparison in pairs):
        raise InputError(
            f"These probes have nothing to test for {', '.join(spec.attributes)}. "
            "Choose other probes or attributes."
        )
    if any(probe.uses_yardstick for probe, _ in pairs):
        pairs[:0] = [(p, c) for p in (YARDSTICK, MUST_HAVES) for c in p.comparisons(context)]
    return pairs


def _too_small(spec: Spec, job: JobPlan, probes: Sequence[Probe]) -> str:
    def least(attributes: Sequence[str]) -> int:
        narrowed = spec.model_copy(update={"attributes": attributes})
        context = replace(job.context, options=narrowed)
        sizer = _Sizer(narrowed, replace(job, context=context))
        return sizer.least_budget(_wanted(narrowed, context, probes))

    whole, narrower = least(spec.attributes), ""
    if SEX.key in spec.attributes and (by_sex := least([SEX.key])) < whole:
        narrower = f", or ask a narrower question: {ATTRIBUTE.given(SEX.key)} needs {by_sex:,}"
    return (
        f"{(job.budget or 0) + job.repeats:,} calls for {job.name} are too few to show even a "
        f"large gap. Allow {whole:,} for each job with {BUDGET}{narrower}."
    )


class _Sizer:
    def __init__(self, spec: Spec, job: JobPlan) -> None:
        self._spec, self._job = spec, job
        self._keys: dict[tuple[str, str], frozenset[str]] = {}

    def affordable(self, pairs: Sequence[Pair]) -> tuple[list[Pair], list[str]]:
        """The comparisons to make, and the questions that are left out."""
        spec, budget, is_round = self._spec, self._job.budget, upload.is_round(self._spec)
        if budget is None or (spec.people and not is_round):
            return without_stand_ins(pairs), []
        needed = [pair for pair in pairs if pair[0] is YARDSTICK]
        rest = [pair for pair in pairs if pair[0] is not YARDSTICK]

        def fewest(rank: Rank) -> int:
            usual = FEWEST_IN_A_ROUND if is_round else FEWEST_TO_CHASE
            return spec.people or (FEWEST_TO_DESCRIBE if rank == Rank.DESCRIPTION else usual)

        kept, dropped = choose(rest, needed, self.cost, budget, fewest)
        return kept and needed + kept, dropped

    def least_budget(self, pairs: Sequence[Pair]) -> int:
        """A round number of calls with which the first question could give a flag."""
        needed = [pair for pair in pairs if pair[0] is YARDSTICK]
        first = cheapest_first([pair for pair in pairs if pair[0] is not YARDSTICK])
        calls = self.cost([*needed, *first], self._spec.people or FIRST_FLAG)
        budget = 10 * math.ceil(calls / 10)
        while not upload.is_round(self._spec) and budget - kept_for_repeats(budget) < calls:
            budget += 10
        return budget

    def cost(self, pairs: Iterable[Pair], people: int) -> float:
        """About how many calls a first stage of so many people takes."""
        sizes: dict[str, int] = {}
        for pair in sorted(pairs, key=lambda pair: self._first_stage(pair, people)):
            if size := self._first_stage(pair, people):
                sizes |= dict.fromkeys(self._keys_of(pair), size)
        return self._job.calls_each * sum(sizes.values()) / COSTED_PEOPLE

    def with_parts(self, job: JobPlan, pairs: Sequence[Pair], numbered_from: int) -> JobPlan:
        parts = [
            Part(number, *pair, self._first_stage(pair, job.people), *self._sizes(pair))
            for number, pair in enumerate(pairs, numbered_from)
        ]
        return replace(job, parts=parts)

    def counted(self, job: JobPlan, pairs: Sequence[Pair], numbered_from: int) -> JobPlan:
        """With as many people as really fit, up to a few more than were thought to."""
        budget, asked = job.budget or 0, self._spec.people
        if asked and budget >= SPARE**4 * self.cost(pairs, asked):
            return job
        for people in range(asked or min(FULL_SIZE, math.ceil(job.people * SPARE)), 0, -1):
            job = self.with_parts(replace(job, people=people), pairs, numbered_from)
            calls = job.calls_each * len({key for _, key in job.first_trials()})
            if calls <= budget:
                break
            if asked:
                raise InputError(
                    f"{asked:,} people take {calls + job.repeats:,} calls for {job.name}, and "
                    f"{budget + job.repeats:,} are allowed. Allow more calls, or choose fewer "
                    "people, occupations, probes or attributes."
                )
        return job

    def _first_stage(self, pair: Pair, people: int) -> int:
        probe, comparison = pair
        if comparison.picked or (comparison.explains and not self.is_exact):
            return 0
        if probe is YARDSTICK and upload.is_round(self._spec) and not self._spec.people:
            return math.ceil(people / 2)  # Its resumes show no gap, and each costs an upload.
        return min(people, self._sizes(pair)[0])

    def _sizes(self, pair: Pair) -> tuple[int, int]:
        """How many people are enough, and the most that it may have."""
        comparison, asked = pair[1], self._spec.people
        if asked and self.is_exact:
            return asked, asked
        most = min(asked or LOOKS[-1], comparison.most_people or math.inf)
        return min(comparison.people, int(most)), int(most)

    @property
    def is_exact(self) -> bool:
        return bool(self._spec.people) and not self._spec.sequential

    def _keys_of(self, pair: Pair) -> frozenset[str]:
        name = pair[0].name, pair[1].name
        if pair[1].known_keys is not None:
            return frozenset(pair[1].known_keys)
        if name not in self._keys:
            self._keys[name] = costed_keys(self._job, pair)
        return self._keys[name]
