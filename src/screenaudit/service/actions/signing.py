"""The public key by which others can tell an organisation's bundles."""

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from screenaudit.evidence.keys import fingerprint
from screenaudit.service.context import Actor
from screenaudit.service.storage.keys import signing_key
from screenaudit.service.views import SigningKey


def get_signing_key(actor: Actor) -> SigningKey:
    settings = actor.service.settings
    key = signing_key(settings, actor.organisation.id).public_key()
    return SigningKey(
        public_key=key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(),
        fingerprint=fingerprint(key),
        is_own=not settings.signing_key,
    )
