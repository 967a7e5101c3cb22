"""Checking a bundle, with no screener, no network and no code from it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from screenaudit.audit.recorded import evidence as recorded
from screenaudit.audit.resuming import FIXED_AT
from screenaudit.audit.verification.differences import Differences
from screenaudit.audit.verification.opening import (
    DAMAGE,
    NOTES_FILE,
    SPEC_FILE,
    Audit,
    ScreenerAudit,
    read_bundle,
)
from screenaudit.audit.verification.packing import contents
from screenaudit.audit.verification.retracing import design_problems
from screenaudit.errors import ScreenauditError
from screenaudit.evidence.archive import Archive, MalformedError
from screenaudit.evidence.keys import fingerprint
from screenaudit.evidence.lines import TABLES, altered_requests
from screenaudit.evidence.versions import analysis_versions, report_versions
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.model import Results

# Given the results, and a PDF's name and content: how it differs from the one that they give.
ReportCheck = Callable[[Results, str, bytes], str | None]
FILES = {"screener": (SPEC_FILE, NOTES_FILE, *TABLES), "records": recorded.FILES}
UNPROVEN = {
    "screener": "This does not show that the replies came from the screener, since whoever made "
    "the bundle could have invented them. `screenaudit spot-check` and `rerun` test that.",
    "records": "This does not show that the counts are true, or that nobody was left out. Only "
    "the export itself can, whose SHA-256 is in the results.",
}


class Check(NamedTuple):
    name: str
    note: str  # What was shown, if there are no problems.
    problems: tuple[str, ...] = ()
    made: bool = True


class Verification(NamedTuple):
    checks: list[Check]
    results: Results | None = None  # As stated. None where they could not be read.
    remarks: tuple[str, ...] = ()

    @property
    def problems(self) -> list[str]:
        return [problem for check in self.checks for problem in check.problems]


def verify(
    path: Path,
    *,
    key: Ed25519PublicKey | None = None,
    evidence_hash: str | None = None,
    check_report: ReportCheck | None = None,
) -> Verification:
    """Goes on after a failure, to name what differs. Nothing in the bundle can waive a check."""
    with Archive.open(path) as archive, ExitStack() as stack:
        signature, changed = _signature(archive, key), list(_changed_files(archive))
        files = f"All {len(archive.manifest.files)} match the manifest."
        try:
            audit = read_bundle(archive, stack, changed.append)
        except MalformedError as error:
            cause = f"The evidence cannot be opened: {error.args[0]}."
            return Verification([signature, Check("Files", files, (*changed, cause))])
        if isinstance(audit, ScreenerAudit):
            changed += _guarded(lambda: altered_requests(audit.store))
        checks = [signature, Check("Files", files, tuple(changed))]
        remarks = _guarded(lambda: _remarks(audit))
        checks += [_hash(audit, evidence_hash), _figures(audit)]
        if isinstance(audit, ScreenerAudit):
            note = "The trials are exactly those that the spec and seed call for."
            checks.append(Check("Design", note, _guarded(lambda: design_problems(audit))))
        checks.append(_reports(archive, audit.results, check_report))
        if any(check.problems for check in checks[3:]):
            remarks += _guarded(lambda: _other_versions(audit, archive))
        return Verification(checks, audit.results, remarks)


def _signature(archive: Archive, key: Ed25519PublicKey | None) -> Check:
    if broken := archive.broken_signature():
        return Check("Signature", "", (broken,))
    claimed = archive.manifest.claimed_key
    if key is None and claimed is None:
        return Check("Signature", "The bundle is unsigned.", made=False)
    if key is None:
        assert claimed
        note = f"It names the key {fingerprint(claimed)}. Give the signer's own --public-key."
        return Check("Signature", note, made=False)
    if archive.signed_by(key):
        return Check("Signature", f"Signed with your key, {fingerprint(key)}.")
    signer = f"was signed with another key, {fingerprint(claimed)}" if claimed else "is unsigned"
    return Check("Signature", "", (f"The bundle {signer}. Yours is {fingerprint(key)}.",))


def _changed_files(archive: Archive) -> Iterator[str]:
    yield from archive.changed_files()
    known = (RESULTS_FILE, *FILES[archive.manifest.source])
    for name in archive.manifest.files:
        if name not in known and not name.endswith(".pdf"):
            yield f"{name} is no part of a bundle, so nothing vouches for it."


def _hash(audit: Audit, expected: str | None) -> Check:
    def problems() -> Iterator[str]:
        results, actual = audit.results, audit.sha256
        if actual != results.evidence_sha256:
            yield f"The evidence hash is {actual}, but the results state {results.evidence_sha256}."
        if expected and actual != expected:
            yield f"The evidence hash is {actual}, not the {expected} that you gave."
        if results.version != (made_by := audit.versions["screenaudit"]):
            yield f"version is stated as {results.version}, but the evidence gives {made_by}."

    note = f"Its hash is {audit.results.evidence_sha256}{', as you gave' if expected else ''}."
    return Check("Evidence", note, _guarded(problems))


def _figures(audit: Audit) -> Check:
    tolerated = 0

    def problems() -> list[str]:
        nonlocal tolerated
        differences = Differences(audit.results, audit.recompute())
        tolerated = differences.tolerated
        return differences.found

    found = _guarded(problems)
    source = "raw replies" if isinstance(audit, ScreenerAudit) else "counts"
    note = (
        f"All {len(audit.results.measures):,} measures, and all findings, follow from the {source}"
    )
    if not isinstance(audit, ScreenerAudit) and audit.decisions.notes.split:
        note += ", but the causal split's estimates, which are taken as stated"
    if tolerated:
        note += f". {tolerated:,} numbers differ by no more than processors do in rounding"
    return Check("Figures", f"{note}.", found)


def _reports(archive: Archive, results: Results, check: ReportCheck | None) -> Check:
    names = [name for name in archive.names if name.endswith(".pdf")]
    if not names:
        return Check("Reports", "The bundle has no PDF.", made=False)
    if check is None:
        return Check("Reports", "The PDFs were not held against the results.", made=False)
    problems = [
        problem
        for name in names
        for problem in _guarded(lambda: [check(results, name, archive.read(name))], name)  # noqa: B023
    ]
    return Check("Reports", f"Made again from the results: {', '.join(names)}.", tuple(problems))


def _remarks(audit: Audit) -> Iterator[str]:
    if isinstance(audit, ScreenerAudit):
        yield f"By the auditor's clock, the limits were fixed at {audit.store.note(FIXED_AT)}."
    yield from contents(audit)


def _other_versions(audit: Audit, archive: Archive) -> Iterator[str]:
    theirs, ours = (
        archive.manifest.made_with | audit.versions,
        report_versions() | analysis_versions(),
    )
    if other := [f"{name} {theirs.get(name)}" for name in ours if theirs.get(name) != ours[name]]:
        yield (
            f"By its own account the bundle was made with other versions than are installed here: "
            f"{', '.join(other)}. That alone can cause differences. Install those and verify again."
        )


def _guarded(check: Callable[[], Iterable[str | None]], what: str = "This") -> tuple[str, ...]:
    """A check that altered evidence keeps from finishing has failed."""
    found: list[str] = []
    try:
        found.extend(filter(None, check()))
    except ScreenauditError as error:
        found.append(f"{what} cannot be checked: {error}")
    except DAMAGE as error:
        found.append(f"{what} cannot be checked, as the evidence is inconsistent ({error!r:.200}).")
    return tuple(found)
