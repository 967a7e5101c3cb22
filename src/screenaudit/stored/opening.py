"""Opening a finished audit, from its folder or its bundle."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from screenaudit.audit.analysis.conclusions import analyse
from screenaudit.audit.explain.follow_up import follow_up, stored_effort
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.offline import offline_caller
from screenaudit.audit.running.resuming import (
    DESIGN,
    READING,
    SPEC,
    VERSIONS,
    changed_key,
    changes_since_fixed,
)
from screenaudit.audit.running.sealing import evidence_sha256, shareable
from screenaudit.errors import InputError
from screenaudit.evidence.archive import Archive, MalformedError
from screenaudit.evidence.lines import TABLES, altered_requests, read_lines
from screenaudit.evidence.store import STORE_FILE, Store
from screenaudit.evidence.tables import ComparisonRow, TrialRow
from screenaudit.evidence.versions import RELEASE, differing
from screenaudit.options import COMMAND, OUT
from screenaudit.records import evidence as recorded
from screenaudit.records.alternatives import with_alternatives
from screenaudit.records.audit import analyse_records
from screenaudit.results.alternatives import ALTERNATIVES
from screenaudit.results.files import RESULTS_FILE, parse_results, read_results
from screenaudit.results.model import AUDITED, Results
from screenaudit.stored.replanning import stored_plan, stored_spec

SPEC_FILE, NOTES_FILE = recorded.SPEC, recorded.NOTES
MOST_NOTES = 200
JUDGED_BY = ("limits", "cutoff", "seed")  # Every release stores these alike in spec and design.
RUN_ANEW = "Start a new audit."
FEW_PEOPLE = 10_000  # `people` may ask for more than a folder of resumes holds.
# What altered evidence can raise in code that trusts its own store.
DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError),
    *(AssertionError, StopIteration, MemoryError),
)


@dataclass(frozen=True)
class ScreenerAudit:
    results: Results
    results_json: bytes  # As its own release wrote it.
    store: Store  # A private copy, without the user's own resumes.

    @cached_property
    def plan(self) -> Plan:
        return stored_plan(self.store)

    @cached_property
    def caller(self) -> Caller:
        """Its `outcomes` are the audited screener's stored replies, as read."""
        return offline_caller(AUDITED, stored_spec(self.store).screener, self.store)

    @cached_property
    def sha256(self) -> str:
        return evidence_sha256(self.store)

    @property
    def versions(self) -> dict[str, str]:
        return dict(self.store.note(VERSIONS))

    def recompute(self) -> Results:
        results = analyse(self.plan, self.store, self.caller.outcomes)
        effort = stored_effort(self.store)
        return follow_up(results, self.plan, self.caller, self.store, effort).results


@dataclass(frozen=True)
class RecordsAudit:
    results: Results
    results_json: bytes
    decisions: recorded.Decisions

    @property
    def sha256(self) -> str:
        return recorded.records_sha256(self.decisions.files)

    @property
    def versions(self) -> dict[str, str]:
        return self.decisions.notes.versions

    def recompute(self) -> Results:
        options, notes, *_ = self.decisions
        results = analyse_records(self.decisions.basis(), options, notes.file_name, notes.date)
        was_explained = any(measure.probe == ALTERNATIVES for measure in self.results.measures)
        return with_alternatives(results) if was_explained else results


Audit = ScreenerAudit | RecordsAudit


def by_another_release(audit: Audit) -> bool:
    """By its own account. Today's methods need not give its resumes, figures or words."""
    return bool(differing(audit.versions, RELEASE))


def changed_terms(store: Store) -> Iterator[str]:
    """As much of `changes_since_fixed` as needs no plan, and so holds for any release."""
    spec, design = store.note(SPEC), store.note(DESIGN)
    pairs = {key: (spec.get(key), design[key]) for key in JUDGED_BY if key in design}
    pairs |= {
        f"screener.{key}": (spec["screener"].get(key), fixed)
        for key, fixed in store.note(READING).items()
    }
    for key, (now, fixed) in pairs.items():
        if now != fixed:
            yield changed_key(key, fixed, now)


@contextmanager
def open_audit(path: Path) -> Iterator[Audit]:
    """Refuses evidence that disowns itself. Its signer, figures and trials are left to `verify`.

    Nothing at `path` is changed or locked.
    """
    if not path.exists():
        remedy = OUT.advice(f"Give an audit's {OUT} folder, or a bundle.", RUN_ANEW)
        raise InputError(f"There is no {path}. {remedy}")
    with ExitStack() as stack:
        if path.is_dir():
            audit = _read_folder(path, stack)
            remedy = COMMAND.advice(
                "Run the audit's command again to bring them together.", RUN_ANEW
            )
        else:
            archive = stack.enter_context(Archive.open(path))
            remedy = f"`screenaudit verify {path}` names what differs."

            def refuse(problem: str) -> None:
                raise InputError(f"{path} was altered. {problem} {remedy}")

            for problem in filter(
                None, chain(archive.changed_files(), [archive.broken_signature()])
            ):
                refuse(problem)
            audit = read_bundle(archive, stack, refuse)
            if isinstance(audit, ScreenerAudit):
                # The evidence hash covers neither the requests' text nor the spec directly.
                with inconsistency_refused(path):
                    unsealed = (
                        changed_terms(audit.store)
                        if by_another_release(audit)
                        else changes_since_fixed(audit.plan, audit.store)
                    )
                    for problem in chain(altered_requests(audit.store), unsealed):
                        refuse(problem)
        if audit.sha256 != audit.results.evidence_sha256:
            raise InputError(f"The results in {path} are not those of its evidence. {remedy}")
        yield audit


@contextmanager
def inconsistency_refused(*paths: Path) -> Iterator[None]:
    """Around work on evidence that `verify` may never have seen."""
    try:
        yield
    except DAMAGE as error:
        raise InputError(
            f"The evidence in {' or '.join(map(str, paths))} is inconsistent, and cannot be used. "
            "`screenaudit verify` names what differs in a bundle."
        ) from error


def read_bundle(archive: Archive, stack: ExitStack, altered: Callable[[str], None]) -> Audit:
    """`altered` is told of each line that its own hash disowns."""
    with _reading(RESULTS_FILE):
        stated = archive.read(RESULTS_FILE)
        results = parse_results(stated, f"The bundle's {RESULTS_FILE}")
    if archive.manifest.source == "records":
        return _read_records(results, stated, archive.read)
    store = stack.enter_context(Store.temporary())
    with _reading(NOTES_FILE):
        notes = json.loads(archive.read(NOTES_FILE))
        if len(notes) > MOST_NOTES:
            raise ValueError(NOTES_FILE)
        for name, note in notes.items():
            store.set_note(name, note)
    with _reading(SPEC_FILE):
        store.set_note(SPEC, json.loads(archive.read(SPEC_FILE)))
        spec = stored_spec(store)
    for name in TABLES:
        read_lines(store, name, archive.lines(name), altered)
    # Tables are sized by these numbers, which cost a forger nothing to state.
    sizes = [people for *_, people, _ in store.rows(ComparisonRow)]
    sizes.append(0 if spec.sequential or spec.stop_when else spec.people or 0)
    if max(sizes) > max(store.count(TrialRow), FEW_PEOPLE):
        raise MalformedError(f"it claims {max(sizes):,} people, and has fewer trials")
    return ScreenerAudit(results, stated, store)


def _read_folder(folder: Path, stack: ExitStack) -> Audit:
    results, stated = read_results(folder), (folder / RESULTS_FILE).read_bytes()
    of_records = results.source == "records"
    needed = [Path(recorded.FOLDER, name) for name in recorded.FILES] if of_records else []
    for name in needed or [Path(STORE_FILE)]:
        if not (folder / name).is_file():
            remedy = OUT.advice(
                f"Give the whole {OUT} folder, or run the audit's command again.", RUN_ANEW
            )
            raise InputError(f"{folder} holds results but not their evidence, {name}. {remedy}")
    if of_records:
        return _read_records(
            results, stated, lambda name: (folder / recorded.FOLDER / name).read_bytes()
        )
    store = stack.enter_context(Store.temporary(folder))
    with _reading(STORE_FILE):
        return ScreenerAudit(results, stated, stack.enter_context(shareable(store)))


def _read_records(results: Results, stated: bytes, read: Callable[[str], bytes]) -> RecordsAudit:
    files = {name: read(name) for name in recorded.FILES}
    with _reading(f"one of {', '.join(files)}"):
        return RecordsAudit(results, stated, recorded.read_decisions(files))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise MalformedError(f"{name} cannot be read") from error
