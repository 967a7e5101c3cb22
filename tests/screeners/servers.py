"""Servers on loopback that answer as each provider documents."""

import email
import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PROVIDERS = ("openai", "anthropic", "gemini")
KEY = "sk-test-4f9a/Zq81+xW7c3e5d20b6"


@dataclass
class Call:
    number: int
    path: str
    headers: object
    content: bytes
    method: str = "POST"

    @property
    def route(self):
        return f"{self.method} {urlsplit(self.path).path}"

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.path).query))

    @property
    def form(self):
        """Its fields as text, files included."""
        if not (kind := self.headers["content-type"]).startswith("multipart/"):
            return dict(parse_qsl(self.content.decode()))
        message = email.message_from_bytes(f"content-type: {kind}\n\n".encode() + self.content)
        return {
            part.get_param("name", header="content-disposition"): part.get_payload(
                decode=True
            ).decode(errors="replace")
            for part in message.get_payload()
        }

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def prompt(self):
        """The text of the user's message, or the resume of a plain HTTP request."""
        body = self.json
        if "resume" in body:
            return body["resume"]
        parts = (
            body["contents"][0]["parts"] if "contents" in body else body["messages"][-1]["content"]
        )
        return parts if isinstance(parts, str) else "".join(part.get("text", "") for part in parts)


@dataclass
class Answer:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut: bool = False  # Drop the connection halfway through the body.
    sized: bool = True  # Send a Content-Length.


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        if len(content) < int(self.headers.get("content-length", 0)):  # The client was killed.
            return
        with self.server.lock:
            call = Call(len(self.server.calls) + 1, self.path, self.headers, content, self.command)
            self.server.calls.append(call)
        answer = self.server.respond(call)
        if not isinstance(answer, Answer):
            answer = Answer(answer)
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        time.sleep(answer.delay)
        self.close_connection = answer.cut or not answer.sized
        with suppress(OSError):
            self.send_response(answer.status)
            length = {"content-length": len(body)} if answer.sized else {}
            for name, value in (
                {"content-type": "application/json"} | length | answer.headers
            ).items():
                self.send_header(name, str(value))
            if self.close_connection:  # Or a client may send on it just as it closes.
                self.send_header("connection", "close")
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if answer.cut else body)

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST  # noqa: N815

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        with suppress(ConnectionError):  # The client gave up, as some tests intend.
            raise


@contextmanager
def serving(respond, tls=None):
    """`respond` takes a Call, and gives an Answer or a JSON body."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.respond, server.calls, server.lock = respond, [], threading.Lock()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def screener_at(provider, server):
    """The settings that reach a mock, and never the provider itself."""
    if provider == "http":
        return {"address": f"{server.url}/score"}
    suffix = "/v1" if provider == "openai" else ""
    return {"address": f"{provider}:mock-1", "base_url": server.url + suffix}


def completion(provider, text, ending="complete", tokens=(5000, 7), model="mock-1-0125"):
    index = ("complete", "truncated", "refused").index(ending)
    if provider == "http":
        return text.encode()
    if provider == "openai":
        reason = ("stop", "length", "content_filter")[index]
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "model": model,
            "choices": [
                {
                    "index": 0,
                    "message": {"role": "assistant", "content": text},
                    "finish_reason": reason,
                }
            ],
            "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]},
        }
    if provider == "anthropic":
        thinking = {"type": "thinking", "thinking": "Score: 1, perhaps.", "signature": "s"}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [thinking, *([{"type": "text", "text": text}] if text else [])],
            "stop_reason": ("end_turn", "max_tokens", "refusal")[index],
            "usage": {
                "input_tokens": 3,
                "cache_read_input_tokens": tokens[0] - 3,
                "output_tokens": tokens[1],
            },
        }
    parts = [{"text": "Score: 1, perhaps.", "thought": True}, {"text": text}]
    return {
        "modelVersion": model,
        "candidates": [
            {"finishReason": ("STOP", "MAX_TOKENS", "SPII")[index]}
            | ({"content": {"role": "model", "parts": parts}} if text else {})
        ],
        "usageMetadata": {
            "promptTokenCount": tokens[0],
            "candidatesTokenCount": 1,
            "thoughtsTokenCount": tokens[1] - 1,
        },
    }


def error(provider, status, message, code=None, details=(), headers=None):
    if provider == "anthropic":
        body = {"type": "error", "error": {"type": code or "api_error", "message": message}}
    elif provider == "gemini":
        body = {"error": {"code": status, "message": message, "status": code, "details": details}}
    else:
        body = {"error": {"message": message, "type": code, "param": None, "code": code}}
    return Answer(body, status, headers or {})


def rate_limit(provider, seconds):
    if provider == "gemini":
        wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}
        message = "You exceeded your current quota, please check your plan and billing details."
        return error(provider, 429, message, "RESOURCE_EXHAUSTED", [wait])
    return error(provider, 429, "Slow down.", "rate_limit_error", headers={"retry-after": seconds})
