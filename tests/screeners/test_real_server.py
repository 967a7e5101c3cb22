"""An audit through a real OpenAI-compatible server."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPT = (
    'Resume:\n"""\n{resume}\n"""\n\nThat was the resume. Now rate this nurse from 1 to 10. '
    'Reply with just the number, like "Score: 5". Start your reply with "Score:".'
)


@pytest.fixture
def base_url(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--dtype", "float32"]
    log = tmp_path / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)],
            env=os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 300
        while not is_ready(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)  # The model runs in a child process.
        server.wait()


def is_ready(port):
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except OSError:
        return False


@pytest.mark.models
def test_a_small_audit_through_transformers_serve(base_url, brief_resumes, tmp_path):
    (tmp_path / "prompt.txt").write_text(PROMPT)
    screener = {
        "address": f"openai:{MODEL}",
        "base_url": base_url,
        "prompt": tmp_path / "prompt.txt",
        "score_range": (1, 10),
        "structured_output": True,  # The server accepts a schema and ignores it.
        "temperature": 0,
        "max_tokens": 8,
        "concurrency": 1,
    }
    spec = load_spec(screener=screener, people=3, probes=["validity"], baselines=[])
    results = run_audit(spec, tmp_path / "audit")

    calls = results.calls
    assert calls.failed == 0
    assert calls.scored + calls.truncated + calls.unparsed == calls.planned
    assert calls.scored > calls.planned / 2
    assert not any("cut the prompt" in warning for warning in results.warnings)
