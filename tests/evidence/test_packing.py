"""Long resumes take little room, in the store and in a bundle, and come back whole."""

import json
import random
import string
import zipfile

import pytest
from alembic import command
from alembic.config import Config
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import text

from screenaudit.evidence import blocks, recall
from screenaudit.evidence.archive import Archive, MalformedError, write_archive
from screenaudit.evidence.database import MIGRATIONS
from screenaudit.evidence.lines import ATTACHMENTS, REQUESTS, read_lines, write_lines
from screenaudit.evidence.pointer import new_schema, write_pointer
from screenaudit.evidence.server import Server
from screenaudit.evidence.store import STORE_FILE, Store, content_digest, request_key
from screenaudit.evidence.tables import BlockRow
from screenaudit.exchange import Reply, Request
from tests.evidence.test_store import behind_the_store

VERSIONS = 40


def long_requests(people, list_size):
    """Careers of about 4 kB that share nothing but a vocabulary, under 40 names each."""
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(2_000)]

    def career():
        return "\n• ".join(" ".join(rng.choices(words, k=19)) for _ in range(30))

    requests = []
    for _ in range(people):
        own, *others = (career() for _ in range(list_size))
        for _ in range(VERSIONS):
            resumes = (f"{' '.join(rng.choices(words, k=6))}\n{own}", *others)
            requests.append(Request("The job", resumes, tuple(map(str, range(len(others))))))
    return {request_key(request): request for request in requests}


@pytest.mark.parametrize(
    ("list_size", "most_stored", "most_zipped"), [(1, 400, 250), (12, 2_800, 900)]
)
def test_a_request_takes_a_small_part_of_its_length(tmp_path, list_size, most_stored, most_zipped):
    requests = long_requests(60 // list_size, list_size)
    with Store.open(tmp_path) as store:
        pass
    empty = (tmp_path / STORE_FILE).stat().st_size
    with Store.open(tmp_path) as store:
        for _ in range(2):  # As a resumed audit does.
            store.add_requests(requests)
        assert store.requests(sorted(requests)) == requests
        files = {name: write_lines(store, name) for name in (ATTACHMENTS, REQUESTS)}
        write_archive(tmp_path / "bundle.zip", "screener", files, None)
    assert (tmp_path / STORE_FILE).stat().st_size - empty < most_stored * len(requests)
    with zipfile.ZipFile(tmp_path / "bundle.zip") as zipped:
        assert zipped.getinfo(REQUESTS).compress_size < most_zipped * len(requests)
    with Archive.open(tmp_path / "bundle.zip") as archive, Store.temporary() as copy:
        for name in files:
            read_lines(copy, name, archive.lines(name), pytest.fail)
        assert copy.requests(list(requests)) == requests


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.text("ab\n", max_size=4), min_size=1, max_size=5), max_size=12))
def test_recalled_lists_come_back_whole_at_every_limit(lists):
    with pytest.MonkeyPatch.context() as patch:
        for name, limit in (("REMEMBERED", 3), ("LONGEST_RECALLED", 3), ("MOST_RECALLED", 4)):
            patch.setattr(recall, name, limit)
        writer, reader = recall.Recall(), recall.Recall()
        assert [reader.in_full(writer.shortened(each)) for each in lists] == lists


@pytest.mark.parametrize("resumes", [["a", 0], ["a", 2], ["a", -1], ["a" * 30_000, *[1] * 100]])
def test_a_number_that_stands_for_nothing_or_for_too_much_is_refused(resumes):
    line = {"key": "k", "job": "j", "labels": None, "photos": None, "resumes": resumes}
    with Store.temporary() as store, pytest.raises(MalformedError, match="line 1 of requests"):
        read_lines(store, REQUESTS, [json.dumps(line).encode()], pytest.fail)


def test_a_store_of_the_first_schema_opens_whole(tmp_path, database, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 50_000)
    requests = long_requests(15, 1) | {"odd": Request("The job", ("Zoë\n\0", "李"), ("B", "A"))}
    if database:
        write_pointer(tmp_path, schema := new_schema())
        with (engine := Server(database).engine()).begin() as connection:
            connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        engine.dispose()
    job = content_digest(b"The job")
    with behind_the_store(tmp_path, database) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "1")
        connection.execute(
            text("INSERT INTO attachment VALUES (:d, :c)"), {"d": job, "c": b"The job"}
        )
        connection.execute(
            text("INSERT INTO request (key, job, labels, resumes) VALUES (:k, :j, :l, :r)"),
            [
                {"k": key, "j": job, "l": json.dumps(r.labels), "r": json.dumps(r.resumes)}
                for key, r in requests.items()
            ],
        )
        connection.exec_driver_sql(
            "INSERT INTO reply VALUES ('audited', 'odd', '7', 'complete', NULL, NULL, NULL, NULL)"
        )
    with Store.open(tmp_path, database=database) as store:
        assert store.count(BlockRow) > 10
        store.add_requests({"later": Request("The job", ("Later",))})
        assert store.requests(list(requests)) == requests
        assert [request.key for request in store.all_requests()] == [*requests, "later"]
        assert store.replies("audited") == [("odd", Reply("7"), ("B", "A"))]
