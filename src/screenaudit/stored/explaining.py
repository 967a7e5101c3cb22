"""Adding causes and alternatives to the finished audit in a folder."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from screenaudit.audit.analysis.conclusions import analyse
from screenaudit.audit.explain.follow_up import Effort, follow_up, most_calls
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.planning.upload_round import is_round
from screenaudit.audit.run import UPLOADS_FILE, Progress, Tracker, concluded
from screenaudit.audit.running.offline import offline_caller
from screenaudit.audit.running.resuming import IDENTITY, TYPED, VERSIONS, changes_since_fixed
from screenaudit.audit.running.spending import Meter, open_metered, price
from screenaudit.audit.running.watching.watched import WatchedCaller
from screenaudit.errors import InputError
from screenaudit.evidence.store import STORE_FILE, Store
from screenaudit.evidence.versions import RELEASE, differing
from screenaudit.options import NEW_AUDIT
from screenaudit.records.alternatives import with_alternatives
from screenaudit.results.files import read_results, write_results
from screenaudit.results.model import AUDITED, Results
from screenaudit.screeners.secrecy import DIGEST, public_identity
from screenaudit.stored.opening import by_another_release, open_audit
from screenaudit.stored.replanning import stored_plan, stored_spec


class _KeepingTheAudit(WatchedCaller):
    """A resumed audit asks again where a call failed. Here that would change its figures."""

    def set_aside(self, keys: Iterable[str]) -> None:
        super().set_aside(set(keys) - self._store.trial_keys())


def explain_audit(
    folder: Path,
    reach: Callable[[Spec], Spec],
    effort: Effort,
    *,
    on_plan: Callable[[int], None] = lambda _: None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    database: str | None = None,
) -> Results:
    """Explain the audit, or go on explaining it, and write its results again.

    `reach` is given the audit's spec as stored, and returns one whose screener may be called.
    `on_plan` is told the most calls that this can take, before any is made.
    """
    read_results(folder)
    if not (folder / STORE_FILE).is_file():
        raise InputError(f"{folder} holds results but not their evidence, {STORE_FILE}.")
    with Store.open(folder, database=database) as store:
        _require_explainable(store)
        plan, own = stored_plan(store), reach(stored_spec(store))
        calling = replace(plan, spec=plan.spec.model_copy(update={"screener": own.screener}))
        stored = offline_caller(AUDITED, plan.spec.screener, store)
        try:
            results = analyse(plan, store, stored.outcomes)
        except KeyError:
            raise InputError(f"The audit in {folder} is unfinished. Resume it first.") from None
        meter = Meter(cap := own.spending_cap or plan.spec.spending_cap)
        if cap and price(own.screener, 0, 0) is None:
            raise InputError(
                "The audit has a spending cap, which covers these calls too. Give its spec, which "
                "has the prices."
            )
        meter.keep_in(store)
        with open_metered(own, meter) as connection:
            if change := next(_changes(calling, connection.identity, store), None):
                raise InputError(f"This is not the screener that was audited. {change} {NEW_AUDIT}")
            on_plan(most_calls(results, plan, stored, store, effort))
            connection.list_uploads_in(folder / UPLOADS_FILE)
            tracker = Tracker(on_progress)
            tracker.start("Checking the screener")
            caller = _KeepingTheAudit(
                calling, connection, store, on_answers=tracker.answered, on_readings=lambda _: None
            )
            followed = follow_up(results, plan, caller, store, effort, tracker.restart)
        return concluded(followed, effort, store, folder)


def explain_export(folder: Path) -> Results:
    """Add other cutoffs and stages to the audit of recorded decisions in the folder."""
    with open_audit(folder) as audit:
        if by_another_release(audit):
            raise InputError("Another release made this audit. Audit the export again first.")
        results = with_alternatives(audit.results)
    write_results(results, folder)
    return results


def _require_explainable(store: Store) -> None:
    if differing(store.note(VERSIONS), RELEASE):
        raise InputError(
            "Another release made this audit, and this one would not write the same resumes. "
            f"Audit the screener again, and explain that. {NEW_AUDIT}"
        )
    spec = stored_spec(store)
    if spec.screener.kind == "interviewer" or is_round(spec):
        what = "a round of uploads" if is_round(spec) else "an interviewer"
        raise InputError(f"Only a scorer or ranker that can be called is explained, not {what}.")


def _changes(plan: Plan, identity: Mapping[str, str], store: Store) -> Iterator[str]:
    then, now = store.note(IDENTITY), public_identity(identity)
    for name in sorted(then | now):
        if then.get(name) != now.get(name):
            yield f"Its {name} was {then.get(name)}, and is {now.get(name)}."
    if DIGEST in identity and identity[DIGEST] not in (store.note(TYPED) or {}).values():
        yield "The values in its address, headers or body differ."
    yield from changes_since_fixed(plan, store)
