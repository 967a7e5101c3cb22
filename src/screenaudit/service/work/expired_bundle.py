"""The bundle of an expired audit: the stored one, with the reason added under its signature."""

import hashlib
from pathlib import Path

from filelock import FileLock

from screenaudit.evidence.archive import EXPIRED, FORMAT, Archive, write_archive
from screenaudit.service.settings import Settings
from screenaudit.service.storage.keys import signing_key


def expired_bundle(settings: Settings, organisation_id: str, stored: Path, reason: str) -> Path:
    """Made once for each reason. It is the stored bundle itself where that cannot be signed again.

    An earlier format must stay as its own release can verify it, and the key must not vouch for
    files that it has not signed before.
    """
    path = stored.with_name(f"expired-{hashlib.sha256(reason.encode()).hexdigest()[:8]}.zip")
    with FileLock(stored.with_name(".expired.lock")), Archive.open(stored) as archive:
        if path.exists():
            return path
        key, manifest = signing_key(settings, organisation_id), archive.manifest
        is_as_signed = archive.signed_by(key.public_key()) and not any(archive.changed_files())
        if manifest.format != FORMAT or not is_as_signed:
            return stored
        files = {name: archive.lines(name) for name in manifest.files}
        notice = {EXPIRED: [f"{reason}\n".encode()]}
        write_archive(path, manifest.source, {**notice, **files}, key, manifest.signer)
    return path
