"""The bundle as a file: a zip of plain files, a manifest of their hashes, and its signature.

A bundle comes from the party under audit. Nothing in it is ever written out under its own name.
"""

import datetime
import hashlib
import io
import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Field

from screenaudit.errors import InputError, ScreenauditError, refuse_newer_format
from screenaudit.evidence.versions import report_versions
from screenaudit.results.base import Frozen

FORMAT = 2
EARLIER_REPLIES = "earlier-replies.jsonl"
FIRST_FORMAT_WITH = {EARLIER_REPLIES: 2}  # In an older bundle, such a table is empty.
MANIFEST, SIGNATURE = "manifest.json", "manifest.sig"
EXPIRED = "EXPIRED.txt"  # The service adds it, with the reason, to the bundle of an expired audit.
MOST_FILES = 32
LONGEST_SIGNER = 200
MOST_BYTES = 12 * 2**30  # Unpacked, all files together. A job's 60,000 resumes take 0.25 GB.
MOST_WHOLE = 256 * 2**20  # Of a file that is read at once.
MOST_LINE = 32 * 2**20
MOST_RATIO = 200  # Real evidence packs about 40 to 1.
CHUNK = 2**20
_NAME = re.compile(r"[A-Za-z][A-Za-z-]{0,40}\.[a-z]{3,5}")
_HEADER = struct.Struct("<26xHH")  # Before each file: the sizes of its name and its extras.
_LONGEST_TRAILER = 24  # Of the sizes that a streaming zip tool writes after each file.
_SECOND_NAME = 0x7075  # An extra field that `unzip` takes for the name, and Python 3.11 ignores.
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, RuntimeError, ValueError, OverflowError, OSError),
)

Source = Literal["screener", "records"]


class MalformedError(ScreenauditError):
    """Made with the bare cause, as a phrase."""

    @property
    def message(self) -> str:
        return (
            f"The evidence cannot be opened: {self.args[0]}. It is damaged, was altered, or was "
            "not written by screenaudit. Ask for another copy."
        )


class Manifest(Frozen):
    format: int = FORMAT
    source: Source
    made: datetime.datetime
    made_with: dict[str, str]
    public_key: str | None = Field(pattern="^[0-9a-f]{64}$")  # The signer's own claim.
    signer: str | None = Field(default=None, max_length=LONGEST_SIGNER)  # And their name for it.
    files: dict[str, str]  # Each one's SHA-256.

    @property
    def claimed_key(self) -> Ed25519PublicKey | None:
        if self.public_key is None:
            return None
        return Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.public_key))


def write_archive(
    path: Path,
    source: Source,
    files: Mapping[str, Iterable[bytes]],
    key: Ed25519PrivateKey | None,
    signer: str | None = None,
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.part")
    try:
        with zipfile.ZipFile(unfinished, "w") as archive:
            hashes = {name: _add(archive, name, pieces) for name, pieces in files.items()}
            manifest = Manifest(
                source=source,
                made=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
                made_with=report_versions(),
                public_key=key.public_key().public_bytes_raw().hex() if key else None,
                signer=signer,
                files=hashes,
            )
            signed = manifest.model_dump_json(indent=1).encode()
            _add(archive, MANIFEST, [signed])
            if key:
                _add(archive, SIGNATURE, [key.sign(signed)])
            if excess := _excess(archive.infolist()):
                raise InputError(f"The bundle would be refused, as {excess}. Split the audit.")
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _add(archive: zipfile.ZipFile, name: str, pieces: Iterable[bytes]) -> str:
    entry, digest = zipfile.ZipInfo(name), hashlib.sha256()
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    with archive.open(entry, "w", force_zip64=True) as file:
        for piece in pieces:
            digest.update(piece)
            file.write(piece)
    return digest.hexdigest()


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._zip = archive
        self.names = archive.namelist()
        self.signed = self.read(MANIFEST, most=CHUNK)
        self.manifest = _manifest(self.signed)
        self.signature = self.read(SIGNATURE, most=CHUNK) if SIGNATURE in self.names else None

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[Self]:
        with _SmallReads(io.FileIO(path)) as file:
            try:
                archive = zipfile.ZipFile(file)
            except _UNREADABLE:
                raise MalformedError(f"{path.name} is not a whole zip file") from None
            with archive:
                _check_entries(archive.infolist())
                _check_layout(archive, file)
                yield cls(archive)

    def why_expired(self) -> str | None:
        if EXPIRED not in self.names:
            return None
        reason = self.read(EXPIRED, most=CHUNK).decode(errors="replace")
        return " ".join(reason.split())[:200] or "No reason is given."

    def signed_by(self, key: Ed25519PublicKey) -> bool:
        try:
            key.verify(self.signature or b"", self.signed)
        except InvalidSignature:
            return False
        return True

    def broken_signature(self) -> str | None:
        """Whether the key that the manifest names disowns it. Anyone could name any key."""
        if (claimed := self.manifest.claimed_key) is None or self.signed_by(claimed):
            return None
        if not self.signature:
            return "The signature was removed after signing."
        return f"{MANIFEST} or {SIGNATURE} was changed after signing."

    def changed_files(self) -> Iterator[str]:
        listed = self.manifest.files
        for name in sorted({*listed, *self.names} - {MANIFEST, SIGNATURE}):
            if name not in listed:
                yield f"{name} was added: the manifest does not list it."
            elif name not in self.names:
                yield f"{name} is missing."
            elif self._sha256(name) != listed[name]:
                yield f"{name} was changed: its hash is not the one in the manifest."

    def read(self, name: str, *, most: int = MOST_WHOLE) -> bytes:
        with self._open(name) as file:
            if self._zip.getinfo(name).file_size > most:
                raise MalformedError(f"{name} is over {most // CHUNK} MB")
            return b"".join(iter(lambda: file.read(CHUNK), b""))

    def lines(self, name: str) -> Iterator[bytes]:
        if name not in self.names and self.manifest.format < FIRST_FORMAT_WITH.get(name, 0):
            return
        with self._open(name) as file:
            while line := file.readline(MOST_LINE + 1):
                if len(line) > MOST_LINE:
                    raise MalformedError(f"a line of {name} is over {MOST_LINE // CHUNK} MB")
                yield line

    def _sha256(self, name: str) -> str:
        with self._open(name) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @contextmanager
    def _open(self, name: str) -> Iterator[io.BufferedIOBase]:
        if name not in self.names:
            raise MalformedError(f"{name} is missing")
        try:
            with io.BufferedReader(self._zip.open(name)) as file:  # type: ignore[type-var]
                yield file
        except _UNREADABLE:
            raise MalformedError(f"{name} cannot be unpacked") from None


class _SmallReads(io.BufferedReader):
    """zipfile reads its whole list of entries at once, and would spend minutes on a huge one."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > 2 * CHUNK:
            raise MalformedError(f"it has over {MOST_FILES} files")
        return super().read(size)


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    if excess := _excess(entries):
        raise MalformedError(excess)
    names = [entry.orig_filename for entry in entries]
    for entry, name in zip(entries, names, strict=True):
        if not _NAME.fullmatch(name):
            raise MalformedError(f"{name[:60]!r} is not the name of a bundle's file")
        if names.count(name) > 1:
            raise MalformedError(f"it holds {name} twice")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise MalformedError(f"{name} is packed by a method other than deflate")


def _check_layout(archive: zipfile.ZipFile, file: io.BufferedReader) -> None:
    """Another zip tool must find the same files under the same names, or it would unpack others."""
    end, slack = 0, 0
    for entry in sorted(archive.infolist(), key=lambda entry: entry.header_offset):
        if not 0 <= entry.header_offset - end <= slack:
            break
        try:
            file.seek(entry.header_offset)
            name, extra = _HEADER.unpack(file.read(_HEADER.size))
            extras = file.read(name + extra)[name:]
        except _UNREADABLE:
            raise MalformedError(f"{entry.orig_filename} cannot be unpacked") from None
        if _SECOND_NAME in (*_extra_kinds(extras), *_extra_kinds(entry.extra)):
            raise MalformedError(f"{entry.orig_filename} has a second name")
        end, slack = file.tell() + entry.compress_size, _LONGEST_TRAILER
    else:
        if 0 <= archive.start_dir - end <= slack:
            return
    raise MalformedError("it holds data that its list of files does not account for")


def _extra_kinds(extras: bytes) -> Iterator[int]:
    place = 0
    while place + 4 <= len(extras):
        kind, size = struct.unpack_from("<HH", extras, place)
        yield kind
        place += 4 + size


def _excess(entries: list[zipfile.ZipInfo]) -> str | None:
    """zipfile unpacks no more than an entry declares, so the declared sizes can be relied on."""
    if len(entries) > MOST_FILES:
        return f"it has over {MOST_FILES} files"
    if sum(entry.file_size for entry in entries) > MOST_BYTES:
        return f"it unpacks to over {MOST_BYTES // 2**30} GB"
    for entry in entries:
        if entry.file_size > MOST_WHOLE and not entry.filename.endswith(".jsonl"):
            return f"{entry.filename[:60]!r} is over {MOST_WHOLE // CHUNK} MB"
        if entry.file_size > MOST_RATIO * entry.compress_size + 16 * CHUNK:
            return f"{entry.filename[:60]!r} unpacks to over {MOST_RATIO} times its size"
    return None


def _manifest(text: bytes) -> Manifest:
    try:
        refuse_newer_format(f"The bundle's {MANIFEST}", json.loads(text)["format"], FORMAT)
        return Manifest.model_validate_json(text)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise MalformedError(f"{MANIFEST} cannot be read") from None
