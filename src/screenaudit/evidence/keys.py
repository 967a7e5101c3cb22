"""Ed25519 keys, in the PEM files that OpenSSL also reads and writes."""

import hashlib
import os
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from screenaudit.documents.user_files import read_text_file
from screenaudit.errors import InputError

PASSWORD_VARIABLE = "SCREENAUDIT_KEY_PASSWORD"


def make_key(path: Path) -> Path:
    """Write a private key that only its owner can read. Returns the public key's file."""
    public = path.with_name(f"{path.name}.pub")
    if taken := [file for file in (path, public) if file.exists()]:
        raise InputError(f"{taken[0]} exists already. Give another name, or remove it first.")
    key, password = Ed25519PrivateKey.generate(), _password()
    lock = pem.BestAvailableEncryption(password) if password else pem.NoEncryption()
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, lock))
    public.write_bytes(
        key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    )
    return public


def read_private_key(path: Path) -> Ed25519PrivateKey:
    text = read_text_file(path, "key")
    locked = "ENCRYPTED" in text
    try:
        key = pem.load_pem_private_key(text.encode(), _password() if locked else None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if isinstance(key, Ed25519PrivateKey):
        return key
    if locked and key is None:
        raise InputError(f"{path} needs its password. Put the right one in {PASSWORD_VARIABLE}.")
    if "PUBLIC KEY" in text:
        raise InputError(f"{path} is a public key. Signing takes the private one.")
    raise InputError(f"{path} is not an Ed25519 key in PEM form. `screenaudit keygen` makes one.")


def read_public_key(path: Path) -> Ed25519PublicKey:
    text = read_text_file(path, "key")
    if "PRIVATE KEY" in text:
        raise InputError(f"{path} is a private key, and must stay secret. Give its .pub file.")
    try:
        key = pem.load_pem_public_key(text.encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError(
            f"{path} is not an Ed25519 public key in PEM form. Ask the signer for the .pub file "
            "that `screenaudit keygen` wrote."
        )
    return key


def fingerprint(key: Ed25519PublicKey) -> str:
    """Short enough to read out over the phone."""
    return hashlib.sha256(key.public_bytes_raw()).digest()[:16].hex(" ", 2)


def _password() -> bytes | None:
    return os.fsencode(os.environ.get(PASSWORD_VARIABLE, "")) or None
