"""What an audit will ask, worked out before anything is sent."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from screenaudit.audit.planning import upload_round as upload
from screenaudit.audit.planning.baseline_choice import Chosen, choose_baselines
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.openings import own_openings, usual_openings
from screenaudit.audit.planning.sizing import plan_job
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.planning.subjects import check_screener
from screenaudit.errors import InputError
from screenaudit.exchange import Kind
from screenaudit.options import KIND
from screenaudit.population.openings import Opening
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.registry import PROBES
from screenaudit.results.wording import with_article
from screenaudit.screeners.adapters.llm.chat import check_chat
from screenaudit.screeners.connect import accepts_photos

QUICK_CALLS = 1_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    spec: Spec
    probes: Sequence[Probe]
    baselines: Sequence[Chosen]  # To be asked. The store says which of them ran.
    jobs: Sequence[JobPlan]

    def assumes_place(self, job: JobPlan) -> bool:
        """Whether its applicants live in the default state because nothing says where it is."""
        place = [each.name for each in self.jobs].index(job.name)
        keys = next(iter(self.spec.postings[place:]), self.spec)
        posting = job.context.opening.posting
        return not (keys.location or keys.counties or (posting and posting.state))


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
        jobs.append(plan_job(spec, context, probes, budget, numbered_from, on_trial))
    return jobs


def default_probes(kind: Kind) -> list[Probe]:
    return [probe for probe in PROBES.values() if kind in probe.default_for]


def _probe_names(spec: Spec) -> list[str]:
    """A folder of photos or resumes brings its probe with it."""
    usual = [probe.name for probe in default_probes(spec.screener.kind)]
    names = spec.probes or usual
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
