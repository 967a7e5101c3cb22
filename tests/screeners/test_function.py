import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pytest

from screenaudit.errors import InputError
from screenaudit.screeners.adapters.function import OVERLAP, function_connection
from screenaudit.screeners.connect import check_address, connect
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import ONE, THREE, outcome, reply, with_photos


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "unused")  # So that sys.path is restored afterwards.

    def write(source):
        (tmp_path / "my screener.py").write_text(source)
        return f"python:{tmp_path / 'my screener.py'}:f"

    return write


def answering(function, kind="scorer", **options):
    return function_connection(function, kind, **options).send(
        [ONE if kind == "scorer" else THREE]
    )[0]


def test_a_file_can_import_its_siblings(written, tmp_path):
    (tmp_path / "sibling_weights.py").write_text("W = 2")
    address = written("from sibling_weights import W\ndef f(job, resume): return W * len(job)")
    assert outcome(address=address).scores == (10,)


def test_a_module_is_found_in_the_working_folder(written, tmp_path, monkeypatch):
    (tmp_path / "vendor_module.py").write_text("def f(job, resume): return True")
    monkeypatch.chdir(tmp_path)
    assert outcome(address="python:vendor_module:f").scores == (1,)


def test_an_edit_changes_both_the_identity_and_the_code_that_runs(written):
    first, second = (
        connect(ScreenerSettings(address=written(f"def f(job, resume): return {n}")))
        for n in (1, 2)
    )
    assert first.identity != second.identity
    assert [each.send([ONE])[0].body for each in (first, second)] == ["1", "2"]
    assert first.concurrency == 1


@pytest.mark.parametrize(
    ("value", "body"),
    [
        (np.float32(0.5), "0.5"), (np.float64(0.5), "0.5"), (np.int64(3), "3"), (np.True_, "true"),
        (np.array([0.5]), "[0.5]"), (Decimal("1.5"), "1.5"), (float("nan"), "NaN"), (None, "null"),
        (object(), '"<object object>"'), ({"A"}, '"<set object>"'),
    ],
)  # fmt: skip
def test_answers_are_stored_as_json(value, body):
    assert answering(lambda job, resume: value).body == body


def test_a_ranker_gets_the_resumes_in_the_order_shown(written):
    as_shown = written("def f(job, resumes): return resumes.keys()")
    assert outcome(THREE, address=as_shown, kind="ranker").ranks == (1, 2, 3)
    by_length = written("def f(job, resumes): return {k: len(v) for k, v in resumes.items()}")
    assert outcome(THREE, address=by_length, kind="ranker")[1:3] == ((11, 21, 14), (3, 1, 2))


@pytest.mark.parametrize(
    ("error", "retry"),
    [
        (KeyError("x"), False),
        (SystemExit(3), False),
        (TimeoutError(), True),
        (ConnectionResetError(), True),
    ],
)
def test_an_exception_is_a_failure_with_its_cause(error, retry):
    def plain(job, resume):
        raise error

    async def awaited(job, resume):
        raise error

    for function in (plain, awaited):
        failure = answering(function)
        assert (failure.ending, failure.retry) == ("failed", retry)
        assert type(error).__name__ in failure.body


def test_async_calls_overlap_on_one_loop():
    barrier = asyncio.Barrier(4)

    async def score(job, resume):
        await barrier.wait()
        return 1

    with ThreadPoolExecutor(4) as threads:
        bodies = threads.map(lambda _: answering(score, timeout=20).body, range(4))
    assert list(bodies) == ["1"] * 4


def test_an_async_call_that_hangs_is_cancelled():
    assert answering(lambda job, resume: asyncio.sleep(60), timeout=0.01).retry


def test_a_key_in_an_exception_is_hidden(written, monkeypatch):
    monkeypatch.setenv("VENDOR_API_KEY", "v-12345678")
    address = written("import os\ndef f(j, r): raise ValueError(os.environ['VENDOR_API_KEY'])")
    assert reply(address=address).body == "ValueError: *** (my screener.py, line 2)"


@pytest.mark.parametrize(
    "message",
    [
        "401 Client Error for url: https://ats.example/score?code=hunter2xyz",
        "Max retries exceeded with url: /score?v=1&api_key=hunter2xyz (Caused by",
        "Rejected {'Authorization': 'Bearer hunter2xyz', 'Accept': '*/*'}",
        "Client(api_key='hunter2xyz') is closed",
        "Incorrect API key provided: sk-proj-hunter2xyzabcdefghij0123456789",
        "could not reach postgres://me:hunter2xyz@db/x",
    ],
)
def test_a_key_that_only_the_function_knows_is_hidden(written, message):
    body = reply(address=written(f"def f(j, r): raise ValueError({message!r})")).body
    assert "hunter2" not in body and "***" in body and message[:6] in body


def test_a_key_that_the_function_loads_late_is_hidden(written, monkeypatch):
    monkeypatch.setenv("LATE_KEY", "")
    source = "import os\ndef f(j, r): os.environ['LATE_KEY'] = 'v-1234'; raise KeyError('v-1234')"
    assert "v-1234" not in reply(address=written(source)).body


def test_ordinary_wording_about_keys_is_kept(written):
    message = "Invalid key: please check. Unexpected token: ]"
    assert message in reply(address=written(f"def f(j, r): raise ValueError({message!r})")).body


def test_a_call_beside_one_that_was_given_up_on_carries_a_warning(written):
    source = "def f(job, resume):\n    if callable(job): job()\n    return 1"
    connection = connect(ScreenerSettings(address=written(source)))
    meeting = threading.Barrier(2, timeout=20)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(connection.send, [ONE._replace(job=lambda: (meeting.wait(), meeting.wait()))])
        meeting.wait()
        assert connection.send([ONE])[0].warning == OVERLAP
        meeting.wait()
    assert connection.send([ONE])[0].warning is None


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def g(job, resume): ...", "It has: g"),
        ("f = 3", "not a function"),
        ("def f(resume): ...", "two arguments"),
        ("def f(:", "SyntaxError"),
        ("import sys; sys.exit(2)", "SystemExit"),
        ("import no_such_library", "no_such_library"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(written, source, message):
    with pytest.raises(InputError, match=message):
        reply(address=written(source))


def test_checking_an_address_runs_nothing(written):
    settings = ScreenerSettings(address=written("raise RuntimeError"))
    check_address(settings)
    with pytest.raises(InputError, match="RuntimeError"):
        connect(settings)


def test_photos_are_not_dropped():
    with pytest.raises(InputError, match="photos"):
        function_connection(lambda job, resume: 1, "scorer").send([with_photos(ONE)])
