"""Holding the stored trials against those that the spec, the seed and the replies call for.

Figures can follow perfectly from trials that were picked, relabelled or cut short.
"""

from collections.abc import Iterator

from screenaudit.audit.baselines.roster import read_roster
from screenaudit.audit.planning.subjects import baseline_settings
from screenaudit.audit.running.offline import NotStoredError, offline_caller
from screenaudit.audit.running.resuming import changes_since_fixed
from screenaudit.audit.running.sampling import replay, sample_jobs
from screenaudit.audit.running.withholding import wrongly_withheld
from screenaudit.audit.transcripts import opening_variant
from screenaudit.evidence.store import Store, StoredComparison
from screenaudit.evidence.tables import ComparisonRow, TrialRow
from screenaudit.stored.opening import ScreenerAudit

Place = tuple[str, str, str]  # A comparison's job, probe and name.


def design_problems(audit: ScreenerAudit) -> Iterator[str]:
    """It replaces the store's trials, so it must be the last thing done with them."""
    plan, store = audit.plan, audit.store
    yield from changes_since_fixed(plan, store)
    yield from wrongly_withheld(store)

    comparisons, trials = _comparisons(store), _trials(store)
    store.forget_trials()
    try:
        sample_jobs(plan, audit.caller, store)
        for job in plan.jobs:
            # A baseline interviewer asks its own questions, and so has trials of its own.
            for name, entry in read_roster(store).ran.items() if job.interviews else ():
                settings = baseline_settings(name, plan.spec.screener.kind)
                replay(job, entry.people, offline_caller(name, settings, store), store)
    except NotStoredError:
        made, answered = _trials(store), audit.caller.outcomes
        place = next((place for place, (key, *_) in made.items() if key not in answered), None)
        which = _trial_name(place, _comparisons(store)) if place else "a turn of an interview"
        yield f"The spec and seed call for a request that has no reply in the evidence: {which}."
        return

    due, made = _comparisons(store), _trials(store)
    for names in sorted(comparisons.keys() | due.keys()):
        if (stated := comparisons.get(names)) != (wanted := due.get(names)):
            people = [one.people if one else 0 for one in (stated, wanted)]
            yield (
                f"The comparison {'/'.join(names)} is not the one that the spec and seed give."
                + (" It has {:,} people, for {:,}.".format(*people) if len(set(people)) > 1 else "")
            )
    sizes = {comparison.number: comparison.people for comparison in due.values()}
    # A resumed audit can leave trials that no figure uses: of further people, or later turns.
    own = {p for p in trials if p[1] < sizes.get(p[0], 0) and p[2] == opening_variant(p[2])}
    for place in sorted(own | made.keys()):
        if trials.get(place) != made.get(place):
            yield f"The trial {_trial_name(place, due)} is not the one that the spec and seed give."


def _comparisons(store: Store) -> dict[Place, StoredComparison]:
    jobs = {job for job, *_ in store.rows(ComparisonRow)}
    return {c[:3]: c for job in jobs for c in store.comparisons(job)}


def _trials(store: Store) -> dict[tuple[int, int, str], tuple[str, int, str | None]]:
    return {row[:3]: row[3:] for row in store.rows(TrialRow)}


def _trial_name(place: tuple[int, int, str], comparisons: dict[Place, StoredComparison]) -> str:
    number, person, variant = place
    name = next((name for name, c in comparisons.items() if c.number == number), (str(number),))
    return f"{'/'.join(name)}, person {person}, version {variant}"
