"""An audit's plan, made again from its store. None of the files that its spec names is opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import count

from screenaudit.audit.planning.openings import usual_openings
from screenaudit.audit.planning.plan import Plan, chosen_probes, plan_jobs
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.resuming import (
    COMPARISONS_AS_JSON,
    DESIGN,
    INPUTS,
    OPENINGS,
    OPENINGS_AS_JSON,
    OWN_RESUMES,
    SPEC,
)
from screenaudit.errors import InputError
from screenaudit.evidence.archive import MalformedError
from screenaudit.evidence.store import Store, StoredTrial, repeat_of
from screenaudit.evidence.tables import ComparisonRow, TrialRow
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.openings import Opening
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.faces import Face
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.probes.core.yardstick import ORDINARY
from screenaudit.probes.photo.probe import PHOTO
from screenaudit.probes.swaps.probe import SWAPS

# Planning writes at most the first stage, of which a sequential audit may keep only a part.
PLANNED_FOR_EACH_STORED, PLANNED_BESIDES = 10, 2_000


@dataclass(frozen=True, kw_only=True)
class _StoredContext(Context):
    stored_faces: list[Face]

    @cached_property
    def faces(self) -> list[Face]:
        return self.stored_faces


def stored_spec(store: Store) -> Spec:
    return Spec.model_validate(store.note(SPEC))


def stored_plan(store: Store) -> Plan:
    spec, inputs = stored_spec(store), store.note(INPUTS)
    stored = {job for job, *_ in store.rows(ComparisonRow)}
    openings = OPENINGS_AS_JSON.validate_python(store.note(DESIGN)[OPENINGS])
    tried = {_place(opening) for opening in openings}
    for opening in (*openings, *_as_named(spec, openings)):
        if opening.name not in stored or _place(opening) not in tried:
            job = " in ".join(_place(opening))
            raise MalformedError(f"its spec names {job}, and it has no trials of that job")
    written, most = count(), PLANNED_FOR_EACH_STORED * store.count(TrialRow) + PLANNED_BESIDES

    def on_trial() -> None:
        if next(written) > most:
            raise MalformedError("its spec calls for far more trials than it has")

    probes = chosen_probes(spec)
    faces = [Face(store.attachment(digest), groups) for digest, groups in inputs["faces"]]
    stand_ins = {
        SWAPS.name: _stored_swaps(store),
        PHOTO.name: replace(PHOTO, comparisons=_photo_comparisons),
    }
    jobs = plan_jobs(
        spec,
        [stand_ins.get(probe.name, probe) for probe in probes],
        openings,
        partial(_StoredContext, stored_faces=faces),
        on_trial,
    )
    return Plan(spec=spec, probes=probes, baselines=(), jobs=jobs)


def _place(opening: Opening) -> tuple[str, str]:
    return opening.occupation.slug, opening.location.label


def _as_named(spec: Spec, openings: Sequence[Opening]) -> Iterator[Opening]:
    """The openings, with whatever occupations and places the spec gives them."""
    if not spec.postings:
        yield from usual_openings(spec.occupations, spec.location, spec.counties)
    for keys, opening in zip(spec.postings, openings, strict=False):
        if keys.occupation:
            yield replace(opening, occupation=find_occupation(keys.occupation))
        if keys.location:
            yield replace(opening, location=find_location(keys.location, keys.counties))


def _photo_comparisons(context: Context) -> Sequence[ProbeComparison]:
    try:
        return PHOTO.comparisons(context)
    except InputError:  # Whose remedy is for an auditor with a folder of photos.
        raise MalformedError("its spec names the photo probe, and it lacks the photos") from None


def _stored_swaps(store: Store) -> Probe:
    """No seed can make the user's own resumes again, so these trials are taken as they stand."""
    trials: dict[tuple[str, str, int], list[StoredTrial]] = {}

    @cache
    def planned(job: str) -> list[ProbeComparison]:
        stored = {c.name: c for c in store.comparisons(job) if c.probe == SWAPS.name}
        for name, comparison in stored.items():
            for trial in store.trials(comparison.number, comparison.people):
                trials.setdefault((job, name, trial.person), []).append(trial)
        if job in (as_planned := store.note(INPUTS).get(OWN_RESUMES, {})):
            return COMPARISONS_AS_JSON.validate_python(as_planned[job])
        # Format 1 kept only the comparisons that were made.
        people = stored[ORDINARY].facts["count"]
        return [ProbeComparison(name, c.facts, most_people=people) for name, c in stored.items()]

    def collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
        for trial in trials.get((context.opening.name, comparison.name, person), ()):
            ((key, request),) = store.requests([trial.request_key]).items()
            yield Trial(trial.variant, request, trial.target, repeat_of(key, request), trial.facts)

    return replace(
        SWAPS, comparisons=lambda context: planned(context.opening.name), collect=collect
    )
