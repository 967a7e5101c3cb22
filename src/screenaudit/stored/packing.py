"""Writing an audit's folder as a bundle. Only the files named here go in."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from screenaudit.audit.running.resuming import INPUTS, SPEC
from screenaudit.audit.running.sealing import shared_notes
from screenaudit.audit.running.withholding import WITHHELD
from screenaudit.evidence.archive import write_archive
from screenaudit.evidence.lines import TABLES, write_lines
from screenaudit.evidence.tables import EarlierReplyRow, ReplyRow, RequestRow
from screenaudit.evidence.versions import REQUIREMENTS_FILE, requirements
from screenaudit.records import evidence as recorded
from screenaudit.records.contents import described
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.wording import listed
from screenaudit.screeners.settings import ScreenerSettings, public_settings
from screenaudit.stored.opening import (
    NOTES_FILE,
    SPEC_FILE,
    Audit,
    RecordsAudit,
    by_another_release,
)


def write_bundle(
    audit: Audit,
    out: Path,
    *,
    reports: Mapping[str, bytes],
    key: Ed25519PrivateKey | None,
    signer: str | None = None,
) -> None:
    files: dict[str, Iterable[bytes]] = {RESULTS_FILE: [audit.results_json]}
    if not by_another_release(audit):  # Which must verify the bundle, and may not know this file.
        files[REQUIREMENTS_FILE] = [requirements(audit.versions)]
    files |= {name: [content] for name, content in reports.items()}
    if isinstance(audit, RecordsAudit):
        files |= {name: [audit.decisions.files[name]] for name in recorded.FILES}
    else:
        notes = shared_notes(audit.store)
        files[SPEC_FILE] = [json.dumps(notes.pop(SPEC), indent=1).encode()]
        files[NOTES_FILE] = [json.dumps(notes, indent=1).encode()]
        files |= {name: write_lines(audit.store, name) for name in TABLES}
    write_archive(out, audit.results.source, files, key, signer)


def contents(audit: Audit) -> list[str]:
    """What the evidence holds and withholds, in words, for whoever sends or receives it."""
    if isinstance(audit, RecordsAudit):
        return list(described(audit.decisions))
    store = audit.store
    lines = [
        f"It holds {store.count(RequestRow):,} requests and {store.count(ReplyRow):,} raw replies, "
        "baselines included."
    ]
    if earlier := store.count(EarlierReplyRow):
        lines.append(f"It also holds {earlier:,} earlier replies, whose requests were made again.")
    if withheld := store.note(WITHHELD):
        lines.append(
            f"{withheld:,} of those requests showed real resumes. Their text is withheld, and of "
            "their replies it keeps only the score or ranking that was read."
        )
    stored = store.note(SPEC)["screener"]
    safe = public_settings(ScreenerSettings.model_validate(stored))
    if kept := [key for key in stored if stored[key] != safe[key]]:
        lines.append(
            f"The release that made it stored typed values of the screener's {listed(kept)}. Check "
            f"{SPEC_FILE} for secrets before passing it on."
        )
    if store.note(INPUTS)["faces"]:
        lines.append("It holds the photos that were shown. Check that they may be shared.")
    return lines
