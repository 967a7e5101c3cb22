"""Resumes, compressed together in blocks.

Requests are made person by person, and one person's resumes differ in a few lines. So a block
takes little more room than its first resume, and one request can be read without the rest.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import zstandard

BLOCK_BYTES = 2**19  # Before compression.

T = TypeVar("T")


def packed(entries: Iterable[tuple[T, bytes]]) -> Iterator[tuple[list[T], bytes]]:
    """Each block, with the owners of its lines. A line is JSON, and so holds no line break."""
    compressor = zstandard.ZstdCompressor(write_checksum=True)
    owners: list[T] = []
    lines: list[bytes] = []
    size = 0
    for owner, line in entries:
        owners.append(owner)
        lines.append(line)
        if (size := size + len(line)) >= BLOCK_BYTES:
            yield owners, compressor.compress(b"\n".join(lines))
            owners, lines, size = [], [], 0
    if lines:
        yield owners, compressor.compress(b"\n".join(lines))


def unpacked(block: bytes) -> list[bytes]:
    """Raises ValueError where the block is damaged."""
    try:
        return zstandard.decompress(block).split(b"\n")
    except zstandard.ZstdError as error:
        raise ValueError(f"a block of resumes is damaged: {error}") from None
