"""The part of a store that may be shared, and the hash that the results give of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from screenaudit.audit.running.caller import STARTED
from screenaudit.audit.running.resuming import DATE, DESIGN, FIXED_AT, SPEC, TYPED, VERSIONS
from screenaudit.audit.running.spending import MARGINS, SPENT
from screenaudit.audit.running.watching import watched
from screenaudit.audit.running.withholding import WITHHELD, without_own_resumes
from screenaudit.evidence.lines import store_sha256
from screenaudit.evidence.store import Store
from screenaudit.results.model import Results
from screenaudit.screeners.settings import ScreenerSettings

# Outside the evidence hash, so that the same replies to the same design always have the same one.
# DESIGN and READING repeat all of the spec that a figure depends on.
UNSEALED = {DATE, FIXED_AT, SPEC, STARTED, VERSIONS}
UNSHARED = (SPENT, MARGINS, TYPED)  # How the names of the private notes end.
# Keys of the design that can be hashes of real resumes.
OF_RESUMES = ("the folder's resumes", "the resumes")


def sealed(results: Results, store: Store) -> Results:
    with shareable(store) as shared:
        return results.model_copy(update={"evidence_sha256": evidence_sha256(shared)})


@contextmanager
def shareable(store: Store) -> Iterator[Store]:
    """The store as a bundle holds it."""
    notes = store.notes()
    if not notes[SPEC]["resumes"] or WITHHELD in notes:
        yield store
        return
    notes[DESIGN] = {key: kept for key, kept in notes[DESIGN].items() if key not in OF_RESUMES}
    settings = ScreenerSettings.model_validate(notes[SPEC]["screener"])
    with without_own_resumes(store, settings) as copy:
        for name, value in notes.items():
            copy.set_note(name, value)
        yield copy


def shared_notes(store: Store) -> dict[str, Any]:
    """Without those on money and on how the runs went, of which no figure takes account."""
    notes = store.notes().items()
    return {n: note for n, note in notes if not (n.endswith(UNSHARED) or n in watched.NOTES)}


def evidence_sha256(shared: Store) -> str:
    notes = shared_notes(shared)
    return store_sha256(shared, {name: notes[name] for name in notes.keys() - UNSEALED})
