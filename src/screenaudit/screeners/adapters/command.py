"""`command:PROGRAM ARGS`: a long-running program, with one line of JSON in and one out."""

import base64
import contextlib
import hashlib
import itertools
import json
import os
import queue
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Connection, Interview, Reply, Request
from screenaudit.screeners.adapters.attachments import documents
from screenaudit.screeners.adapters.pool import Pool
from screenaudit.screeners.redaction import SCRIPT_ENDING
from screenaudit.screeners.replies.answers import value_at
from screenaudit.screeners.replies.envelopes import is_error
from screenaudit.screeners.settings import ScreenerSettings

LONGEST_LINE = 1_000_000
# How long a program that has never replied may stay silent after JSON that is not a reply.
PATIENCE = 10.0
SCRIPT = re.compile(SCRIPT_ENDING, re.IGNORECASE)
_FIELDS = {"scorer": ("score",), "ranker": ("ranking",), "interviewer": ("question", "score")}
_PROTOCOL = 'Each reply is one line such as {"id": 1, "score": 72}, with the id of its request.'

_TWO_REPLIES = (
    "The program printed two replies to one request, or gave the id with only some, so its "
    f"replies cannot be told apart. {_PROTOCOL} Correct it, and audit it again in a new folder."
)


def check(settings: ScreenerSettings) -> None:
    program = command_arguments(settings)[0]
    if shutil.which(program) is None:
        raise InputError(
            f"The screener's program {program!r} was not found, or is not executable. No shell is "
            "used, so name the interpreter, as in command:python screener.py."
        )


def connect(settings: ScreenerSettings) -> Connection:
    arguments = command_arguments(settings)
    ids = itertools.count(1)
    workers = Pool(lambda: _Worker(arguments, settings))

    def ask(request: Request) -> Reply:
        message = {"id": next(ids), "job": request.job} | _shown(settings, request)
        with workers.borrow() as worker:
            return worker.ask(message)

    def send(requests: Sequence[Request]) -> list[Reply]:
        return [ask(request) for request in requests]

    return Connection(send=send, identity=_identity(arguments), close=workers.close)


def command_arguments(settings: ScreenerSettings) -> list[str]:
    lexer = shlex.shlex(settings.target, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise InputError(f"The screener's command cannot be read: {error}.") from None


def _identity(arguments: list[str]) -> dict[str, str]:
    """The script's hash. Other files that the command names may be logs, which change."""
    scripts = [argument for argument in arguments if SCRIPT.search(argument)]
    for path in map(Path, [*scripts, arguments[0]]):
        with contextlib.suppress(OSError), path.open("rb") as file:
            return {"file_sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    return {}


def _shown(settings: ScreenerSettings, request: Request) -> dict[str, Any]:
    if settings.kind == "interviewer":
        interview = Interview.of(request)
        return {"messages": interview.messages, "questions_left": interview.questions_left}
    files = documents(settings, request)
    shown: Sequence[str] = request.resumes
    form = {}
    if settings.document != "text":
        shown = [base64.b64encode(file.content).decode() for file in files]
        form = {"media_type": files[0].media_type}
    if settings.kind == "scorer":
        return {"resume": shown[0], **form}
    return {"resumes": dict(zip(request.labels, shown, strict=True)), **form}


class _Worker:
    """Keeps one process going, and gives it one request at a time."""

    def __init__(self, arguments: list[str], settings: ScreenerSettings) -> None:
        self._arguments = arguments
        self._timeout = settings.timeout
        self._paths = (settings.reply_path,) if settings.reply_path else _FIELDS[settings.kind]
        self._process: _Process | None = None
        self._has_replied = self._echoes_id = self._omits_id = False

    def ask(self, message: dict[str, Any]) -> Reply:
        if self._process is not None:
            self._check_for_second_reply(self._process)
        if self._process is None or self._process.popen.poll() is not None:
            self._stop()
            self._process = _Process(self._arguments)
        process = self._process
        process.requests.put(json.dumps(message).encode() + b"\n")
        try:
            reply = self._wait(process, message["id"])
        except queue.Empty:
            # A late reply must never meet the next request, so the process is replaced.
            self._stop()
            return Reply(
                f"The program gave no reply in time. {_PROTOCOL} It must flush each, and log to "
                f"stderr. If it is only slow, raise screener.timeout.{process.last_words()}",
                "failed",
                retry=self._has_replied or not process.printed,
            )
        if reply is None:
            self._stop(grace=1)
            return Reply(
                f"The program ended with status {process.popen.returncode} before it replied."
                f"{process.last_words()}",
                "failed",
                retry=self._has_replied,
            )
        self._has_replied = True
        return reply

    def close(self) -> None:
        self._stop(grace=1)

    def _wait(self, process: "_Process", request_id: int) -> Reply | None:
        deadline = time.monotonic() + self._timeout
        while (left := deadline - time.monotonic()) > 0:
            if (value := process.values.get(timeout=left)) is _END:
                return None
            if isinstance(value, dict) and value.get("id") in (request_id, str(request_id)):
                if self._omits_id:
                    raise ScreenerError(_TWO_REPLIES)
                self._echoes_id = True
                return self._reply(value)
            if self._is_reply_without_id(value):
                self._omits_id = self._omits_id or self._has_answer(value)
                return self._reply(value)
            if not self._has_replied:
                deadline = min(deadline, time.monotonic() + PATIENCE)
        raise queue.Empty

    def _reply(self, value: dict[str, Any]) -> Reply:
        if isinstance(error := value.get("error"), str) and is_error(error):
            return Reply(f"The program reported an error: {error}", "failed")
        # The id depends on timing, so it is not stored.
        return Reply(json.dumps({key: item for key, item in value.items() if key != "id"}))

    def _has_answer(self, value: dict[str, Any]) -> bool:
        for path in self._paths:
            with contextlib.suppress(LookupError):
                value_at(value, path)
                return True
        return False

    def _is_reply_without_id(self, value: Any) -> bool:
        return (
            isinstance(value, dict)
            and not self._echoes_id
            and "id" not in value
            and (self._has_answer(value) or value.keys() == {"error"})
        )

    def _check_for_second_reply(self, process: "_Process") -> None:
        for _ in range(process.values.qsize()):
            if (value := process.values.get()) is _END:
                self._stop()
            elif self._is_reply_without_id(value):
                raise ScreenerError(_TWO_REPLIES)

    def _stop(self, grace: float = 0) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.stop(grace)


_END = object()


class _Process:
    """Each pipe has a thread of its own, so that a full one blocks nobody."""

    def __init__(self, arguments: list[str]) -> None:
        try:
            self.popen = subprocess.Popen(
                arguments,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONUNBUFFERED": "1"},
                start_new_session=True,  # Or Ctrl-C would reach it, and be recorded as a crash.
            )
        except OSError as error:
            raise ScreenerError(
                f"The screener's program {arguments[0]!r} could not be started: {error.strerror}. "
                "A script needs its interpreter, as in command:python screener.py."
            ) from None
        self.requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.values: queue.Queue[Any] = queue.Queue(maxsize=1000)
        self.printed = ""
        self._errors: deque[str] = deque(maxlen=3)
        self._is_stopped = False
        self._error_reader = threading.Thread(target=self._read_errors, daemon=True)
        self._error_reader.start()
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()

    def last_words(self) -> str:
        self._error_reader.join(timeout=1)
        errors = f" Its last errors: {' | '.join(self._errors)}" if self._errors else ""
        return errors + (f" Its last output: {self.printed}" if self.printed else "")

    def stop(self, grace: float) -> None:
        self.requests.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.popen.wait(grace)
        self._is_stopped = True
        if sys.platform != "win32":  # With any children that a wrapper script started.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.kill()
        self.popen.wait()

    def _write(self) -> None:
        assert self.popen.stdin is not None
        with contextlib.suppress(OSError), self.popen.stdin as pipe:
            while (line := self.requests.get()) is not None:
                pipe.write(line)
                pipe.flush()

    def _read(self) -> None:
        for line in _lines(self.popen.stdout):
            self.printed = line
            with contextlib.suppress(ValueError, RecursionError):
                self._offer(json.loads(line))
        self._offer(_END)

    def _offer(self, value: Any) -> None:
        while True:
            with contextlib.suppress(queue.Full):
                return self.values.put(value, timeout=0.01 if self._is_stopped else 1)
            if self._is_stopped:
                return None

    def _read_errors(self) -> None:
        self._errors.extend(_lines(self.popen.stderr))


def _lines(pipe: IO[bytes] | None) -> Iterator[str]:
    """An overlong line is dropped whole, so that its tail is never taken for a reply."""
    assert pipe is not None
    is_overlong = False
    with pipe:
        while line := pipe.readline(LONGEST_LINE):
            was_overlong = is_overlong
            is_overlong = len(line) == LONGEST_LINE and not line.endswith(b"\n")
            if not (is_overlong or was_overlong) and line.strip():
                yield line.decode("utf-8-sig", errors="replace").strip()
