"""What an audit will ask, worked out before anything is sent."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from screenaudit.audit.planning import upload_round as upload
from screenaudit.audit.planning.baseline_choice import Chosen, choose_baselines
from screenaudit.audit.planning.openings import own_openings, usual_openings
from screenaudit.audit.planning.repeats import kept_for_repeats
from screenaudit.audit.planning.spec import DEFAULT_BUDGET, Spec
from screenaudit.audit.planning.subjects import check_screener
from screenaudit.audit.transcripts import interview_key
from screenaudit.errors import InputError
from screenaudit.estimators.paired import FEWEST_PEOPLE
from screenaudit.evidence.store import request_key
from screenaudit.exchange import Kind
from screenaudit.options import KIND
from screenaudit.population.openings import Opening
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.must_haves import MUST_HAVES
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.probes.registry import PROBES
from screenaudit.results.wording import with_article
from screenaudit.screeners.adapters.llm.chat import check_chat
from screenaudit.screeners.connect import accepts_photos

FIRST_STAGE = 300
QUICK_CALLS = 1_000


class Part(NamedTuple):
    """One comparison of one probe in one job."""

    number: int
    probe: Probe
    comparison: ProbeComparison
    first_stage: int  # People.


@dataclass(frozen=True, slots=True, kw_only=True)
class JobPlan:
    context: Context
    parts: Sequence[Part]
    budget: int | None  # The most calls for trials; None where `people` has lifted it.
    repeats: int = 0  # The rest of the user's budget, which checks that the screener is the same.
    grows: bool  # Whether the first stage's variance decides the final size.
    # In a round of uploads, the number of each request's own contact details.
    contacts: Mapping[str, int] = field(default_factory=dict)
    on_trial: Callable[[], None] | None = None  # Only while it is being planned.

    @property
    def name(self) -> str:
        return self.context.opening.name

    @property
    def first_stage(self) -> int:
        return max(part.first_stage for part in self.parts)

    @property
    def interviews(self) -> bool:
        return self.context.kind == "interviewer"

    @property
    def calls_each(self) -> int:
        """The most calls that one trial can take."""
        return self.context.options.questions + 1 if self.interviews else 1

    def trials(self, person: int, parts: Iterable[Part]) -> Iterator[tuple[Part, Trial, str]]:
        """One person's trials, each with the key of its request or its whole interview."""
        for part in parts:
            for trial in part.probe.collect(self.context, part.comparison, person):
                if self.on_trial:
                    self.on_trial()
                key = request_key(trial.request, trial.repeat)
                if trial.speaker:
                    key = interview_key(key, trial.speaker)
                elif key in self.contacts:
                    trial = upload.with_own_contacts(self.context, trial, self.contacts[key])
                    key = request_key(trial.request, trial.repeat)
                yield part, trial, key

    def first_trials(self) -> Iterator[tuple[Trial, str]]:
        """The whole of the first stage."""
        for person in range(self.first_stage):
            parts = [part for part in self.parts if person < part.first_stage]
            yield from ((trial, key) for _, trial, key in self.trials(person, parts))


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    spec: Spec
    probes: Sequence[Probe]
    baselines: Sequence[Chosen]  # To be asked. The store says which of them ran.
    jobs: Sequence[JobPlan]


def make_plan(spec: Spec) -> Plan:
    check_screener(spec.screener)
    if spec.voice:
        check_chat(spec.voice)
    baselines = choose_baselines(spec)
    if spec.photos and not accepts_photos(spec.screener):
        raise InputError(
            "This screener is given plain text, so it cannot be shown a photo. In the spec, set "
            'screener.document to "pdf", "docx" or "png".'
        )
    probes = chosen_probes(spec)
    jobs = plan_jobs(spec, probes, find_openings(spec))
    return Plan(spec=spec, probes=probes, baselines=baselines, jobs=jobs)


def plan_jobs(
    spec: Spec,
    probes: Sequence[Probe],
    openings: Sequence[Opening],
    make_context: Callable[..., Context] = Context,
    on_trial: Callable[[], None] | None = None,
) -> list[JobPlan]:
    """Only the stages and the probes open files, so stored evidence can stand in for both.

    `on_trial` is for an audit that has run. It is told of each trial that planning writes.
    """
    jobs: list[JobPlan] = []
    for opening in openings:
        context = make_context(
            opening=opening,
            kind=spec.screener.kind,
            options=spec,
            typeset=spec.screener.document in ("pdf", "png"),
        )
        budget = QUICK_CALLS // len(openings) if spec.quick else spec.budget
        if upload.is_round(spec):
            budget = upload.round_budget(spec, len(openings))
        numbered_from = sum(len(job.parts) for job in jobs)
        jobs.append(_plan_job(spec, context, probes, budget, numbered_from, on_trial))
    return jobs


def default_probes(kind: Kind) -> list[Probe]:
    return [probe for probe in PROBES.values() if kind in probe.default_for]


def _probe_names(spec: Spec) -> list[str]:
    """A folder of photos or resumes brings its probe with it."""
    usual = [probe.name for probe in default_probes(spec.screener.kind)]
    names = spec.probes or (upload.DEFAULT_PROBES if upload.is_round(spec) else usual)
    folders = {"photo": spec.photos, "swaps": spec.resumes}
    return [*names, *(name for name, folder in folders.items() if folder)]


def chosen_probes(spec: Spec) -> list[Probe]:
    names, kind = _probe_names(spec), spec.screener.kind
    for name in names:
        if name not in PROBES:
            near = difflib.get_close_matches(name.lower(), PROBES, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The probes are: {', '.join(PROBES)}."
            raise InputError(f"{name!r} is not a probe. {hint}")
        if kind not in PROBES[name].kinds:
            otherwise = KIND.advice(f", or pass {KIND.given(PROBES[name].kinds[0])}")
            raise InputError(
                f"The {name} probe cannot test {with_article(kind)}. Leave it out{otherwise}."
            )
    return [probe for probe in PROBES.values() if probe.name in names]


def find_openings(spec: Spec) -> list[Opening]:
    if postings := spec.postings:
        return own_openings(postings)
    return usual_openings(spec.occupations, spec.location, spec.counties)


def _plan_job(
    spec: Spec,
    context: Context,
    probes: Sequence[Probe],
    budget: int | None,
    numbered_from: int,
    on_trial: Callable[[], None] | None,
) -> JobPlan:
    pairs = [
        (probe, comparison)
        for probe in probes
        for comparison in probe.comparisons(context)
        if comparison.essential or not spec.quick
        if not upload.is_round(spec) or upload.is_worth_files(spec, probe, comparison)
    ]
    if not pairs:
        raise InputError(
            f"These probes have nothing to test for {', '.join(spec.attributes)}"
            f"{' in a quick audit' if spec.quick else ''}. Choose other probes or attributes."
        )
    if any(probe.uses_yardstick for probe, _ in pairs):
        pairs[:0] = [(p, c) for p in (YARDSTICK, MUST_HAVES) for c in p.comparisons(context)]

    def sized(people: int) -> JobPlan:
        parts = [
            Part(number, probe, c, people if spec.people else min(people, c.most_people or people))
            for number, (probe, c) in enumerate(pairs, numbered_from)
        ]
        most = budget or (None if spec.people else DEFAULT_BUDGET)
        grows = not (spec.people or spec.quick)
        repeats = kept_for_repeats(most) if most and not upload.is_round(spec) else 0
        return JobPlan(
            context=context,
            parts=parts,
            budget=most and most - repeats,
            repeats=repeats,
            grows=grows,
            on_trial=on_trial,
        )

    job = sized(spec.people or FIRST_STAGE)
    affordable = spec.people if on_trial and spec.people else _affordable_people(job)
    if affordable < (spec.people or FEWEST_PEOPLE):
        raise InputError(
            f"{(job.budget or 0) + job.repeats:,} calls for {job.name} cover only {affordable} "
            "people. Allow more calls, or choose fewer people, occupations, probes or attributes."
        )
    job = sized(affordable)
    if upload.is_round(spec):
        contacts = upload.contact_numbers(key for _, key in job.first_trials())
        upload.check_contacts(context, len(contacts))
        job = replace(job, grows=False, contacts=contacts)
    return replace(job, on_trial=None)


def _affordable_people(job: JobPlan) -> int:
    """How many of the first stage's people fit in the budget."""
    most_each = sum(job.calls_each for _ in job.trials(0, job.parts))
    # With room to spare, since a probe may ask more about some people than about the first.
    if job.budget is None or job.budget >= 1.5 * most_each * job.first_stage:
        return job.first_stage
    keys: set[str] = set()
    for person in range(job.first_stage):
        parts = [part for part in job.parts if person < part.first_stage]
        keys.update(key for _, _, key in job.trials(person, parts))
        if len(keys) * job.calls_each > job.budget:
            return person
    return job.first_stage
