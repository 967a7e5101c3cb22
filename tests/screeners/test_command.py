import os
import shlex
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Request
from screenaudit.screeners.adapters import command
from screenaudit.screeners.connect import connect
from screenaudit.screeners.settings import ScreenerSettings
from tests.screeners.calls import ONE, THREE, outcome, replies, reply, with_photos
from tests.waiting import until

LOOP = """
import base64, json, os, sys, time
def say(**fields): print(json.dumps(fields))
for line in sys.stdin:
    request = json.loads(line)
    id, resume = request["id"], request.get("resume")
"""


@pytest.fixture
def program(tmp_path):
    def write(body, head=LOOP):
        script = tmp_path / "my program.py"
        script.write_text(head + textwrap.indent(textwrap.dedent(body), "    "))
        return "command:" + shlex.join([sys.executable, "-S", str(script)])

    return write


def asking(*resumes):
    return [Request("job", (resume,)) for resume in resumes]


def test_one_process_answers_every_request_and_ends_with_the_connection(program):
    first, second = replies(ONE, ONE, address=program("say(id=id, score=os.getpid())"))
    assert first == second
    with pytest.raises(ProcessLookupError):
        os.kill(int(first.body.strip('{"score: }')), 0)


def test_a_ranker_gets_labelled_resumes(program):
    address = program("say(id=id, ranking=list(request['resumes'])[::-1])")
    assert outcome(THREE, address=address, kind="ranker").ranks == (3, 2, 1)


def test_no_shell_reads_the_command(program):
    address = program("say(id=id, score=sys.argv[1:] == ['$HOME', ';', '#', '*'])") + " $HOME ; # *"
    assert outcome(address=address).scores == (1,)


def test_noise_never_pairs_a_reply_with_the_wrong_request(program):
    address = program("""
        sys.stderr.write("noise\\n" * 50_000)
        sys.stdout.buffer.write(b"\\xff loading\\n17\\n[1]\\n")
        print(" " * 1_000_000 + json.dumps({"id": id, "score": -1}))
        say(level="info", stage="parsing")
        say(id=id - 1, score=-2)
        say(id=id, score=int(resume))
        say(id=id, score=-3)
        say(score=-4)
    """)
    answers = replies(*asking("1", "2", "3"), address=address)
    assert [answer.body for answer in answers] == [f'{{"score": {n}}}' for n in (1, 2, 3)]


def test_a_crash_or_a_hang_costs_only_its_own_request(program):
    address = program("""
        if resume == "crash": raise ValueError("bad resume")
        if resume == "hang": time.sleep(60)
        if resume == "error": say(error="no text"); continue
        say(score=int(resume))
    """)
    answers = replies(*asking("1", "crash", "2", "hang", "3", "error"), address=address, timeout=2)
    assert [answer.body for answer in answers[::2]] == [f'{{"score": {n}}}' for n in (1, 2, 3)]
    crash, hang, error = answers[1::2]
    assert {crash.ending, hang.ending, error.ending} == {"failed"}
    assert "status 1" in crash.body and "ValueError: bad resume" in crash.body
    assert hang.retry and not error.retry


@pytest.mark.parametrize("error", ["none", "OK", 0.5])
def test_an_error_field_that_tells_of_no_failure_costs_no_score(program, error):
    assert outcome(address=program(f"say(id=id, score=72, error={error!r})")).scores == (72,)


def test_a_program_that_never_reads_cannot_block_the_audit(program):
    address = program("time.sleep(60)", head="import time\nif True:\n")
    assert replies(*asking("x" * 500_000), address=address, timeout=0.2)[0].ending == "failed"


def test_a_program_that_cannot_start_is_not_retried(program):
    failure = reply(address=program("import no_such_library"))
    assert "no_such_library" in failure.body
    assert not failure.retry


@pytest.mark.parametrize("line", ["print(72)", "say(rating=72)"])
def test_output_in_the_wrong_form_is_explained_without_the_whole_wait(program, monkeypatch, line):
    monkeypatch.setattr(command, "PATIENCE", 0.1)
    failure = reply(address=program(line), timeout=3600)
    assert '{"id": 1, "score": 72}' in failure.body and "Its last output" in failure.body
    assert not failure.retry


def test_two_replies_without_an_id_stop_the_audit(program, monkeypatch):
    address, started, start = program("say(score=1); say(score=2)"), [], command._Process
    monkeypatch.setattr(command, "_Process", lambda how: started.append(start(how)) or started[-1])
    with closing(connect(ScreenerSettings(address=address))) as connection:
        connection.send([ONE])
        until(lambda: started[0].values.qsize())
        with pytest.raises(ScreenerError, match="two replies"):
            connection.send([ONE])


def test_concurrent_calls_get_a_process_each(program, tmp_path):
    address = program(f"""
        open(os.path.join({str(tmp_path)!r}, "arrived" + resume), "w").close()
        while sum(name.startswith("arrived") for name in os.listdir({str(tmp_path)!r})) < 3:
            time.sleep(0.01)
        say(id=id, score=int(resume))
    """)
    connection = connect(ScreenerSettings(address=address, timeout=20))
    with closing(connection), ThreadPoolExecutor(3) as threads:
        answers = list(threads.map(lambda one: connection.send([one])[0].body, asking(*"123")))
    assert answers == [f'{{"score": {n}}}' for n in (1, 2, 3)]


def test_documents_arrive_in_base64(program):
    address = program("say(id=id, score=base64.b64decode(resume).startswith(b'%PDF'))")
    assert outcome(with_photos(ONE), address=address, document="pdf").scores == (1,)
    with pytest.raises(InputError, match="photo"):
        reply(with_photos(ONE), address=address)


def test_editing_the_script_changes_the_identity(program):
    first, second = (
        connect(ScreenerSettings(address=program(f"say(score={n})"))).identity for n in (1, 2)
    )
    assert first != second
