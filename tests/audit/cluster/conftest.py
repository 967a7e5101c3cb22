import json
import shutil
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The audit's working folder, which is not the workers'."""
    shutil.copy(Path(__file__).with_name("screeners.py"), tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


class Api(ThreadingHTTPServer):
    """Scores as an HTTP screener and as OpenAI do, and notes when it was asked."""

    daemon_threads = True
    request_queue_size = 64
    INPUT_TOKENS = 1000

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()
        self.arrivals, self.at_once, self.most_at_once = [], 0, 0
        self.on_call = lambda number: None  # It may give a status and headers for the reply.

    def handle_error(self, request, client_address):
        """A killed worker hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api, request = self.server, self.rfile.read(int(self.headers["content-length"]))
        with api.lock:
            api.arrivals.append(time.monotonic())
            number, api.at_once = len(api.arrivals), api.at_once + 1
            api.most_at_once = max(api.most_at_once, api.at_once)
        status, headers = api.on_call(number) or (200, {})
        with api.lock:
            api.at_once -= 1
        score = {"score": zlib.crc32(request) % 101}
        chat = {
            "choices": [{"message": {"content": json.dumps(score)}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": api.INPUT_TOKENS, "completion_tokens": 0},
        }
        body = json.dumps(score | chat if status == 200 else {"error": self.path}).encode()
        self.send_response(status)
        usual = {"content-type": "application/json", "content-length": len(body)}
        for header in (usual | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def api():
    with Api() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()
