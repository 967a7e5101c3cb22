"""Passwords and tokens. Only their hashes are stored."""

import hashlib
import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

PREFIX = "sa_"  # So that a scanner can tell a leaked token.
HASHER = PasswordHasher()
_AT_ONCE = threading.BoundedSemaphore(2)  # Each hash takes 64 MB.


def hash_password(password: str) -> str:
    with _AT_ONCE:
        return HASHER.hash(_normal(password))


def password_matches(password: str, stored: str | None) -> bool:
    """It takes as long for an account that does not exist."""
    against = stored or _decoy()
    with _AT_ONCE:
        try:
            return HASHER.verify(against, _normal(password)) and stored is not None
        except VerificationError:
            return False


def are_same(one: str, other: str) -> bool:
    return _normal(one) == _normal(other)


def new_password() -> str:
    return secrets.token_urlsafe(15)


def new_secret() -> str:
    return PREFIX + secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """A token has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _normal(password: str) -> str:
    return unicodedata.normalize("NFKC", password)  # Keyboards spell é in two ways.


@cache
def _decoy() -> str:
    return hash_password(new_password())
