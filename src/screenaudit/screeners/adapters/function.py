"""`python:FILE.py:NAME` and `python:MODULE:NAME`: a function called in this process."""

import asyncio
import contextlib
import difflib
import functools
import hashlib
import importlib
import inspect
import json
import numbers
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from decimal import Decimal
from enum import Enum
from pathlib import Path
from types import ModuleType
from typing import Any

from screenaudit.documents.user_files import user_path
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.exchange import Connection, Interview, Kind, Reply, Request
from screenaudit.options import KIND
from screenaudit.screeners import redaction
from screenaudit.screeners.replies.prose import excerpt
from screenaudit.screeners.settings import ScreenerSettings

OVERLAP = (
    "The function was called while an earlier call, which had timed out, was still running. "
    "Unless it is thread-safe, raise screener.timeout and audit again in a new folder."
)

_OF_SCREENER = (
    ("job", "resume"),
    "two arguments: the job description, and the resume (for a ranker, a dict of resumes by "
    f"label). For a chat interviewer, pass {KIND.given('interviewer')}",
)
_OF_INTERVIEWER = (
    ("job", "messages", "questions_left"),
    "three arguments: the job description, the messages so far, and how many questions are left",
)
_ASYNC_CONCURRENCY = 8
# By name, so that httpx, requests and the providers' SDKs are covered without being imported.
_PASSING_FAULTS = frozenset(
    [
        "TimeoutError",
        "ConnectionError",
        "Timeout",
        "TimeoutException",
        "NetworkError",
        "RemoteProtocolError",
        "APIConnectionError",
        "ClientConnectionError",
    ]
)


def check(settings: ScreenerSettings) -> None:
    source, _, name = settings.target.rpartition(":")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(
            f"{settings.address!r} does not name a function. "
            "Write python:FILE.py:NAME or python:MODULE:NAME."
        )
    if source.endswith(".py") and not user_path(source).is_file():
        raise InputError(f"The screener's file {source} does not exist. Check its path.")
    if settings.document != "text":
        raise InputError(
            "A python: screener is given text. Remove screener.document, or use a command: or "
            f"HTTP screener to audit {settings.document} files."
        )


def connect(settings: ScreenerSettings) -> Connection:
    source, _, name = settings.target.rpartition(":")
    module = _load(source)
    function = _find(module, name, source, settings.kind)
    connection = function_connection(function, settings.kind, timeout=settings.timeout)
    if connection.concurrency == 1 and settings.concurrency in (None, 1):
        connection = _noting_overlap(connection)
    if (file := getattr(module, "__file__", None)) and Path(file).is_file():
        digest = hashlib.sha256(Path(file).read_bytes()).hexdigest()
        return replace(connection, identity={"file_sha256": digest})
    return connection


def function_connection(
    function: Callable[..., Any], kind: Kind, *, timeout: float | None = None
) -> Connection:
    """`timeout` cancels an async function. A plain one cannot be interrupted."""

    def ask(request: Request) -> Reply:
        if any(request.photos):
            raise InputError(
                "A Python function is given only text, so it cannot be shown photos. "
                "Leave out the photo probe, or use a screener that takes documents."
            )
        shown = _shown(request, kind)
        try:
            answer = function(request.job, *shown)
            if type(answer) is float:
                return Reply(json.dumps(answer))
            if inspect.isawaitable(answer):
                answer = _await(answer, timeout)
            return Reply(json.dumps(_plain(answer)))
        except ScreenauditError:
            raise
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            passing = any(cls.__name__ in _PASSING_FAULTS for cls in type(error).__mro__)
            return Reply(_describe(error), "failed", retry=passing)

    def send(requests: Sequence[Request]) -> list[Reply]:
        return [ask(request) for request in requests]

    return Connection(send=send, concurrency=_ASYNC_CONCURRENCY if is_async(function) else 1)


def is_async(function: Callable[..., Any]) -> bool:
    return any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))


def _shown(request: Request, kind: Kind) -> tuple[Any, ...]:
    """The arguments after the job description."""
    if kind == "scorer":
        return request.resumes
    if kind == "ranker":
        return (dict(zip(request.labels, request.resumes, strict=True)),)
    interview = Interview.of(request)
    return interview.messages, interview.questions_left


def _noting_overlap(connection: Connection) -> Connection:
    """Waiting for a call that hangs would end the audit, so the next goes ahead with a warning."""
    running = threading.Lock()

    def send(requests: Sequence[Request]) -> Sequence[Reply]:
        if not running.acquire(blocking=False):
            return [reply._replace(warning=OVERLAP) for reply in connection.send(requests)]
        try:
            return connection.send(requests)
        finally:
            running.release()

    return replace(connection, send=send)


def _load(source: str) -> ModuleType:
    try:
        if source.endswith(".py"):
            return _load_file(user_path(source).resolve())
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return importlib.import_module(source)
    except (Exception, SystemExit) as error:
        cause = excerpt(redaction.hide_in_message(_describe(error)), 700)
        raise InputError(
            f"The screener {source} could not be imported: {cause}. "
            "It must import cleanly in the environment where screenaudit is installed."
        ) from None


def _load_file(path: Path) -> ModuleType:
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    # Under a name of its own, so that a file called random.py replaces no library.
    module = ModuleType(f"_screener_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # From source: cached bytecode can outlive an edit, and then the hash would not be what ran.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _find(module: ModuleType, name: str, source: str, kind: Kind) -> Callable[..., Any]:
    try:
        function: object = functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        defined = [
            key
            for key, value in vars(module).items()
            if inspect.isfunction(value) and value.__module__ == module.__name__
        ]
        offered = difflib.get_close_matches(name, defined) or defined[:8]
        hint = f" It has: {', '.join(offered)}." if offered else ""
        raise InputError(f"{source} has no function named {name!r}.{hint}") from None
    arguments: tuple[str, ...]
    arguments, meaning = _OF_INTERVIEWER if kind == "interviewer" else _OF_SCREENER
    if not callable(function) or inspect.isclass(function):
        raise InputError(
            f"{name} in {source} is not a function. Name one that takes ({', '.join(arguments)})."
        )
    with contextlib.suppress(ValueError):  # Some compiled functions have no signature.
        try:
            inspect.signature(function, follow_wrapped=False).bind(*arguments)
        except TypeError:
            raise InputError(f"{name} in {source} must take {meaning}.") from None
    return function


_loop_lock = threading.Lock()


@functools.cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """One for the process, since users' async clients are bound to the loop that first ran them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="screener-loop", daemon=True).start()
    return loop


def _await(answer: Awaitable[Any], timeout: float | None) -> Any:
    async def outcome() -> Any:
        try:
            async with asyncio.timeout(timeout):
                return await answer
        except SystemExit as error:  # Raised inside a task, it would stop the loop for good.
            return error

    with _loop_lock:
        loop = _event_loop()
    result = asyncio.run_coroutine_threadsafe(outcome(), loop).result()
    if isinstance(result, SystemExit):
        raise result
    return result


def _plain(value: Any) -> Any:
    """The answer as JSON values. What has no such form is named, and will be unparsed."""
    if isinstance(value, Enum):
        return _plain(value.value)
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (numbers.Real, Decimal)):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, Iterator, type({}.keys()))):
        return [_plain(item) for item in value]
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    for method in ("model_dump", "to_dict", "tolist"):  # pydantic; pandas; numpy and torch.
        if hasattr(value, method):
            return _plain(getattr(value, method)())
    return f"<{type(value).__name__} object>"


def _describe(error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename != __file__ and "importlib" not in frame.filename
    ]
    return (
        f"{cause} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else cause
    )
