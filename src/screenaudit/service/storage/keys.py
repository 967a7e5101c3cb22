"""The key that signs each organisation's bundles. It is a file in the data folder."""

from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from filelock import FileLock

from screenaudit.evidence.keys import fingerprint, make_key, read_private_key, read_public_key
from screenaudit.service.settings import Settings


def signing_key(settings: Settings, organisation_id: str) -> Ed25519PrivateKey:
    """The operator's, if they gave one. An organisation's own is made when first needed."""
    if settings.signing_key:
        return read_private_key(settings.signing_key)
    file = _file(settings, organisation_id)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(file.with_name(".lock")):
        if not file.exists():
            make_key(file)
    return read_private_key(file)


def own_fingerprint(settings: Settings, organisation_id: str) -> str | None:
    public = _file(settings, organisation_id).with_suffix(".pub")
    return fingerprint(read_public_key(public)) if public.exists() else None


def _file(settings: Settings, organisation_id: str) -> Path:
    return settings.data / "keys" / organisation_id
