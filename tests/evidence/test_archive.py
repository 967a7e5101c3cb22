import io
import json
import struct
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.errors import InputError
from screenaudit.evidence import archive
from screenaudit.evidence.archive import Archive, MalformedError, write_archive

FILES = {"results.json": b'{"a": 1}' * 20, "replies.jsonl": b"one\ntwo\n"}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("archive") / "whole.zip"
    write_archive(path, "screener", {name: [content] for name, content in FILES.items()}, None)
    return path


def plus(whole, tmp_path, entries, method=zipfile.ZIP_DEFLATED):
    (path := tmp_path / "more.zip").write_bytes(whole.read_bytes())
    with zipfile.ZipFile(path, "a", method) as opened:
        for name, content in entries:
            opened.writestr(name, content)
    return path


def declaring(path, size):
    """The same zip, whose last entry claims to unpack to `size` bytes."""
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, size)
    path.write_bytes(content)
    return path


def refusal(path):
    with pytest.raises(MalformedError) as raised, Archive.open(path):
        pass
    return str(raised.value)


@pytest.mark.parametrize("name", ["../up.json", "/root.json", "a/b.json", "a\\b.json", "\x1b.json"])
def test_a_name_that_is_a_path_is_refused(whole, tmp_path, name):
    assert "is not the name" in refusal(plus(whole, tmp_path, [(name, b"")]))


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_files_of_one_name_are_refused(whole, tmp_path):
    assert "results.json twice" in refusal(plus(whole, tmp_path, [("results.json", b"")]))


def test_what_another_zip_tool_would_unpack_differently_is_refused(whole, tmp_path):
    with zipfile.ZipFile(front := io.BytesIO(), "w") as opened:
        opened.writestr("results.json", "forged")
    (path := tmp_path / "two.zip").write_bytes(front.getvalue() + whole.read_bytes())
    assert "does not account for" in refusal(path)

    entry, renamed = (
        zipfile.ZipInfo("a.pdf"),
        struct.pack("<BI", 1, zlib.crc32(b"a.pdf")) + b"b.pdf",
    )
    entry.extra = struct.pack("<HH", 0x7075, len(renamed)) + renamed
    assert "a.pdf has a second name" in refusal(plus(whole, tmp_path, [(entry, b"")]))


def test_a_zip_that_was_written_as_a_stream_opens(whole, tmp_path):
    class Stream(io.BytesIO):
        def tell(self):
            raise OSError

    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(stream := Stream(), "w") as new:
        for name in old.namelist():
            with new.open(name, "w", force_zip64=True) as file:
                file.write(old.read(name))
    (path := tmp_path / "stream.zip").write_bytes(stream.getvalue())
    with Archive.open(path) as opened:
        assert not list(opened.changed_files())


def test_excess_is_refused_before_anything_is_unpacked(whole, tmp_path, monkeypatch):
    bomb = [("big.jsonl", bytes(40 * 2**20))]
    many = [(f"{'a' * 60}{number}", b"") for number in range(21_000)]
    monkeypatch.setattr(Archive, "read", lambda *_, **__: pytest.fail("it was unpacked"))
    assert "200 times" in refusal(plus(whole, tmp_path, bomb))
    assert "32 files" in refusal(plus(whole, tmp_path, many[:40]))
    assert "32 files" in refusal(plus(whole, tmp_path, many, zipfile.ZIP_STORED))
    assert "deflate" in refusal(plus(whole, tmp_path, [("a.json", b"")], zipfile.ZIP_BZIP2))
    assert "256 MB" in refusal(declaring(plus(whole, tmp_path, [("a.json", b"")]), 2**29))
    monkeypatch.setattr("screenaudit.evidence.archive.MOST_BYTES", 3 * 2**30)
    assert "3 GB" in refusal(declaring(plus(whole, tmp_path, [("a.jsonl", b"")]), 2**32 - 2))


def test_a_file_that_understates_its_size_is_not_unpacked_past_it(whole, tmp_path):
    path = declaring(plus(whole, tmp_path, [("big.jsonl", bytes(20 * 2**20))]), 10)
    with Archive.open(path) as opened, pytest.raises(MalformedError, match="cannot be unpacked"):
        opened.read("big.jsonl")


def test_an_endless_line_is_refused(whole, monkeypatch):
    monkeypatch.setattr(archive, "MOST_LINE", 3)
    with Archive.open(whole) as opened, pytest.raises(MalformedError, match="a line of"):
        list(opened.lines("replies.jsonl"))


def test_what_verify_would_refuse_is_not_written(tmp_path):
    with pytest.raises(InputError, match="would be refused"):
        write_archive(tmp_path / "a.zip", "screener", {"a.jsonl": [bytes(30 * 2**20)]}, None)
    assert not list(tmp_path.iterdir())


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "new.zip", "w") as opened:
        opened.writestr("manifest.json", json.dumps({"format": 99, "novel": True}))
    with pytest.raises(InputError, match="Upgrade"), Archive.open(path):
        pass


def test_other_files_are_refused(whole, tmp_path):
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as opened:
        opened.writestr("letter.txt", "Dear")
    for content in (b"", b"%PDF-1.7", whole.read_bytes()[:-30], other.getvalue()):
        (tmp_path / "a.zip").write_bytes(content)
        assert "Ask for another copy" in refusal(tmp_path / "a.zip")


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.data(), st.integers(1, 255))
def test_a_damaged_zip_is_refused_or_still_holds_the_same_files(whole, data, mask):
    content = bytearray(whole.read_bytes())
    content[data.draw(st.integers(0, 2000)) % len(content)] ^= mask
    (path := whole.with_name("damaged.zip")).write_bytes(content)
    try:
        with Archive.open(path) as opened:
            assert list(opened.changed_files()) or {n: opened.read(n) for n in FILES} == FILES
    except MalformedError:
        pass
