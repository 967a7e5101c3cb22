"""Checking a bundle, with no screener, no network and no code from it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from screenaudit.audit.running.resuming import FIXED_AT
from screenaudit.errors import InputError
from screenaudit.evidence.archive import EXPIRED, Archive, MalformedError
from screenaudit.evidence.keys import fingerprint
from screenaudit.evidence.lines import TABLES, altered_requests
from screenaudit.evidence.versions import REQUIREMENTS_FILE, is_pin
from screenaudit.options import Option
from screenaudit.records import evidence as recorded
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.model import AUDITED, Results
from screenaudit.results.wording import listed
from screenaudit.stored.opening import (
    DAMAGE,
    NOTES_FILE,
    SPEC_FILE,
    Audit,
    ScreenerAudit,
    changed_terms,
    read_bundle,
)
from screenaudit.stored.packing import contents
from screenaudit.verification.differences import Differences
from screenaudit.verification.makers import Maker
from screenaudit.verification.outcome import Check, Mismatch, Verification, guarded
from screenaudit.verification.retracing import design_problems

FILES = {"screener": (SPEC_FILE, NOTES_FILE, *TABLES), "records": recorded.FILES}
UNPROVEN = {
    "screener": "This does not show that the replies came from the screener, since whoever made "
    "the bundle could have invented them. `screenaudit spot-check` and `rerun` test that.",
    "records": "This does not show that the counts are true, or that nobody was left out. Only "
    "the export itself can, whose SHA-256 is in the results.",
}
OWN_REPORTS = (
    "In place of the bundle's PDFs, read ones that you make yourself: take results.json out of the "
    "bundle, and run `screenaudit report` on its folder."
)
PUBLIC_KEY = Option("public_key")
LONGEST_REQUIREMENTS = 2**20


ReportCheck = Callable[[Results, str, bytes], Mismatch | None]  # Given a PDF's name and content.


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
        files = Check("Files", f"All {len(archive.manifest.files)} match the manifest.")
        try:
            audit = read_bundle(archive, stack, changed.append)
        except (MalformedError, InputError) as error:
            return _unopened(archive, signature, files._replace(problems=tuple(changed)), error)
        if isinstance(audit, ScreenerAudit):
            changed += guarded(lambda: altered_requests(audit.store))
        maker = _maker(archive, audit)
        files = files._replace(problems=(*changed, *_unknown_files(archive)))
        remarks = guarded(lambda: _remarks(audit))
        checks = [signature, files, _hash(audit, evidence_hash, maker), *_redone(audit, maker)]
        checks.append(_reports(archive, audit.results, check_report, maker))
        only_looks = not maker.is_other and not any(check.doubts for check in checks[:-1])
        remedy = (OWN_REPORTS,) if only_looks else tuple(maker.remedy())
        return Verification(checks, audit.results, remarks, remedy)


def _maker(archive: Archive, audit: Audit) -> Maker:
    try:
        return Maker.of(archive, audit.versions)
    except DAMAGE:  # The evidence check fails on it.
        return Maker.of(archive, {})


def _unopened(archive: Archive, signature: Check, files: Check, error: Exception) -> Verification:
    """Every release opens the evidence of earlier ones, so only a later one has an excuse."""
    maker = Maker.of(archive, {})
    if maker.is_later:
        note = "It is in a form that this release cannot read, so its hash was not checked."
        unread = Check("Evidence", note, doubts=(str(error.args[0]),))
        return Verification([signature, files, unread], remedy=tuple(maker.remedy()))
    cause = f"The evidence cannot be opened: {error.args[0].rstrip('.')}."
    return Verification([signature, files._replace(problems=(*files.problems, cause))])


def _signature(archive: Archive, key: Ed25519PublicKey | None) -> Check:
    if broken := archive.broken_signature():
        return Check("Signature", "", (broken,))
    claimed, name = archive.manifest.claimed_key, archive.manifest.signer
    if key is None and claimed is None:
        return Check("Signature", "The bundle is unsigned.", made=False)
    if key is None:
        assert claimed
        note = f"It names the key {fingerprint(claimed)}"
        note += f" and the signer “{name}”, as anyone could." if name else "."
        note += f" Give the signer's own {PUBLIC_KEY}."
        return Check("Signature", note, made=False)
    if archive.signed_by(key):
        holder = f" Its holder signed as “{name}”." if name else ""
        return Check("Signature", f"Signed with your key, {fingerprint(key)}.{holder}")
    signer = f"was signed with another key, {fingerprint(claimed)}" if claimed else "is unsigned"
    return Check("Signature", "", (f"The bundle {signer}. Yours is {fingerprint(key)}.",))


def _unknown_files(archive: Archive) -> Iterator[str]:
    known = (RESULTS_FILE, REQUIREMENTS_FILE, EXPIRED, *FILES[archive.manifest.source])
    for name in archive.manifest.files:
        if name not in known and not name.endswith(".pdf"):
            yield f"{name} is no part of a bundle, so nothing vouches for it."


def _changed_files(archive: Archive) -> Iterator[str]:
    yield from archive.changed_files()
    if REQUIREMENTS_FILE in archive.names:
        lines = archive.read(REQUIREMENTS_FILE, most=LONGEST_REQUIREMENTS).splitlines()
        if not all(is_pin(line.decode(errors="replace")) for line in lines):
            yield f"{REQUIREMENTS_FILE} holds more than names and versions. Do not give it to pip."


def _hash(audit: Audit, expected: str | None, maker: Maker) -> Check:
    def problems() -> Iterator[str]:
        results, actual = audit.results, audit.sha256
        if actual != results.evidence_sha256:
            yield f"The evidence hash is {actual}, but the results state {results.evidence_sha256}."
        if expected and actual != expected:
            yield f"The evidence hash is {actual}, not the {expected} that you gave."
        if results.version != (made_by := audit.versions["screenaudit"]):
            yield f"version is stated as {results.version}, but the evidence gives {made_by}."
        # Its figures and design may be excused, but these hold whatever made it.
        if maker.is_other or maker.other_libraries:
            yield from _unearned_verdict(results)
        if maker.is_other and isinstance(audit, ScreenerAudit):
            yield from changed_terms(audit.store)

    note = f"Its hash is {audit.results.evidence_sha256}{', as you gave' if expected else ''}."
    return Check("Evidence", note, guarded(problems))


def _unearned_verdict(results: Results) -> Iterator[str]:
    own = {(m.role, m.verdict) for m in results.measures if m.subject == AUDITED}
    flagged = own & {("decides", "flagged"), ("flags", "flagged")}
    unsettled = ("decides", "inconclusive") in own
    if (flagged and results.verdict != "flagged") or (unsettled and results.verdict == "clear"):
        yield f'verdict is stated as "{results.verdict}", against its own figures.'


def _redone(audit: Audit, maker: Maker) -> Iterator[Check]:
    """The figures, the wording and the design, each judged apart from the others."""
    compared: list[Differences] = []

    def problems() -> list[str]:
        compared.append(Differences(audit.results, audit.recompute()))
        return compared[0].found

    found = guarded(problems)
    source = "raw replies" if isinstance(audit, ScreenerAudit) else "counts"
    note = f"All {len(audit.results.measures):,} measures and the verdict follow from the {source}."
    if not isinstance(audit, ScreenerAudit) and audit.decisions.notes.split:
        note += " The causal split's estimates are taken as stated."
    if compared and (tolerated := compared[0].tolerated):
        note += f" {tolerated:,} numbers differ by no more than processors do in rounding."
    figures = Check("Figures", note, found)
    if maker.is_other:
        figures = figures.excused("It takes the methods of the release that made them.")
    elif compared and compared[0].only_fitted and maker.other_libraries:
        figures = figures.excused(
            f"Its models were fitted with another {listed(maker.other_libraries)}."
        )
    yield figures

    if found:
        yield Check("Wording", "It rests on the figures.", made=False)
    else:
        note = "The findings and notes are those that the figures give."
        wording = Check("Wording", note, tuple(compared[0].wording))
        yield wording.excused("This release has other words.") if maker.is_other else wording

    if isinstance(audit, ScreenerAudit):
        note = "The trials are exactly those that the spec and seed call for."
        design = Check("Design", note, guarded(lambda: design_problems(audit)))
        yield design.excused("This release makes other trials.") if maker.is_other else design


def _reports(archive: Archive, results: Results, check: ReportCheck | None, maker: Maker) -> Check:
    names = [name for name in archive.names if name.endswith(".pdf")]
    if not names:
        return Check("Reports", "The bundle has no PDF.", made=False)
    if check is None:
        return Check("Reports", "The PDFs were not held against the results.", made=False)
    found = [each for name in names for each in _mismatches(archive, results, check, name)]
    if maker.is_other:
        cause = "It takes the release that drew them."
        found = [each if each.in_any_release else each._replace(cause=cause) for each in found]
    made = f"Made again from the results: {', '.join(names)}. Any remarks are taken as written."
    return Check(
        "Reports",
        next((each.cause for each in found if each.cause), made),
        tuple(each.problem for each in found if not each.cause),
        doubts=tuple(each.problem for each in found if each.cause),
    )


def _mismatches(
    archive: Archive, results: Results, check: ReportCheck, name: str
) -> list[Mismatch]:
    found: list[Mismatch | None] = []

    def compare() -> tuple[()]:
        found.append(check(results, name, archive.read(name)))
        return ()

    unfinished = guarded(compare, name)
    return [*filter(None, found), *map(Mismatch, unfinished)]


def _remarks(audit: Audit) -> Iterator[str]:
    if isinstance(audit, ScreenerAudit):
        yield f"By the auditor's clock, the limits were fixed at {audit.store.note(FIXED_AT)}."
    yield from contents(audit)
