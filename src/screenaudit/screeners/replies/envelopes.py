"""What the fields around an answer say of the call. They can void the answer, but never give it."""

import functools
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from screenaudit.exchange import Status
from screenaudit.screeners.replies.finishes import ending_of
from screenaudit.screeners.replies.notices import is_awaited, is_breakdown, is_notice
from screenaudit.screeners.replies.prose import UnreadableError, excerpt
from screenaudit.screeners.replies.status_words import (
    BROKEN,
    FAILED,
    UNFINISHED,
    goes_with_an_answer,
)

POLLING = (
    "It seems to queue its work, and has to be polled for the result. For a web service, add a "
    "step that does so, with until, under [[screener.steps]]."
)
CUT_OFF = "The screener says that its reply was cut off. Raise its limit on the reply's length."

# What a screener calls its own work, as in "parse_error". "spelling_errors" are the applicant's.
_WORK = (
    r"(?:job|task|run|request|response|operation|execution|processing|scoring|score|result|parse"
    r"|parser|parsing|api|http|server|service|upstream|internal|model|llm|inference|prediction"
    r"|evaluation|analysis|extraction|last)"
)
# A field's role, by its name in lower case and without separators.
_ROLES = {
    "error": rf"{_WORK}?(?:err(?:ors?|no)?|exception)(?:code|message|msg|type|description|detail"
    r"|text|reason|info|class|name|kind|string|occurred)?s?"
    r"|(?:is|has|had)errors?|fault|failure(?:reason|message|code)?|traceback|stacktrace|refusal"
    r"|fallback(?:reason|cause)",
    "alarm": rf"{_WORK}?(?:is|has|was|used)?(?:failed|timedout|timeout|fallback|default|degraded"
    r"|partial|incomplete|truncated|ratelimited|throttled|placeholder|quotaexceeded|retryable)"
    r"(?:used|score)?",
    "waiting": rf"{_WORK}?(?:is)?(?:pending|processing|inprogress|queued|provisional)(?:score)?",
    "origin": r"(?:score|scoring)(?:source|method|mode|type|kind|engine)|scoredby"
    r"|source|method|mode|engine|model|provider|scorer",
    "job": r"job",  # A posting, or the task of scoring.
    "success": rf"(?:{_WORK}|is|was)?(?:success(?:ful)?|succeeded|ok|valid)|scoreavailable",
    "progress": r"(?:is|was)?(?:done|completed?|finished|ready|final|scored|processed)",
    "status": r"status",
    "code": r"(?:status|http|httpstatus|response|result|return|ret|exit)?code|httpstatus",
    "state": rf"state|phase|{_WORK}(?:status|state)",
    "verdict": r"result|outcome|type|object",
    "message": r"(?:status)?(?:message|msg|detail|warning|notice)s?|statustext|reason|note",
    "remark": r"explanation|reasoning|rationale|justification|feedback|summary|comments?",
    "finish": r"(?:finish|stop|done)reason|stoptype",
    "top": r"max(?:imum)?(?:possible)?(?:score|points|rating)?|(?:score|scale)max|outof"
    r"|(?:score|rating)?scale|(?:score|rating)range|possiblepoints|(?:points|total)possible",
    "wrapper": r"meta|metadata|header|info|response|data|task|operation",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _ROLES.items()))

_NO_ERROR = re.compile(
    r"|null|nil|false|no|n a|0+|200|ok|success|(?:none|no errors?)(?: (?:found|detected|noted))?"
)
_FALSE = ("false", "no", "0", "null")
_OF_A_TASK = ("queued", "processing", "running", "in progress", "failed")
_STAND_IN = re.compile(r"\b(?:fallback|placeholder|dummy)\b")
_SCALE = re.compile(r"(?:[\W\d]|to|min|max|low|high|points?)+")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class NoAnswerError(UnreadableError):
    """The reply tells that the call gave no answer, so a score in it is only a default."""

    def __init__(self, message: str, status: Status = "failed") -> None:
        super().__init__(message)
        self.status = status


class Envelope(NamedTuple):
    """Judges the objects that hold an answer."""

    ignored: tuple[str, ...]  # Fields that tell of no failure, as "name" or "name=value".
    top: float | None = None  # The highest score on the scale, if known.
    is_strict: bool = False  # A status has to be one that is known to go with an answer.
    is_midway: bool = False  # Through an interview or a chain, then rightly called unfinished.

    def lenient(self) -> Self:
        """For fields that may not be about the call, and so count only if they tell of failure."""
        return self._replace(is_strict=False)

    def ignores(self, key: str, value: Any) -> bool:
        entries = (entry.partition("=") for entry in self.ignored)
        return any(
            _name(name) == _name(key) and (not sign or _words(wanted) == _words(value))
            for name, sign, wanted in entries
        )

    def check(self, pairs: Iterable[tuple[str, Any]], *, answer: str | None = None) -> None:
        """Raises UnreadableError. `answer` is the field with the answer, if these hold it."""
        fields = [(key, value) for key, value in pairs if role_of(key)]
        doubts = [
            _field(key, value)
            for key, value in fields
            if not self._is_harmless(key, value, fields, is_answer=key == answer)
        ]
        if doubts:
            raise UnreadableError(
                f"The reply has {doubts[0]}, which is not known to go with a finished answer. If "
                f'it does, add "{doubts[0]}" to screener.reply_ignore.'
            )

    def check_scale(self, pairs: Iterable[tuple[str, Any]], answer: str | None = None) -> None:
        """Of the fields beside a score."""
        for key, value in pairs if self.top is not None else ():
            if role_of(key) != "top" or key == answer or self.ignores(key, value):
                continue
            written = json.dumps(value)
            tops = list(map(float, _NUMBER.findall(written)))
            if tops and _SCALE.fullmatch(written) and max(tops) != self.top:
                raise UnreadableError(
                    f"The reply scores out of {max(tops):g}, not {self.top:g}: it has "
                    f"{_field(key, value)}. If that is the screener's scale, set "
                    "screener.score_range."
                )

    def _is_harmless(
        self, key: str, value: Any, fields: list[tuple[str, Any]], *, is_answer: bool
    ) -> bool:
        """False where that is not known. Raises NoAnswerError where the field tells of failure."""
        role, words = "verdict" if is_answer else role_of(key), _words(value)
        if self.ignores(key, value):
            return True
        if role == "finish":
            _check_finish(key, value, fields)
        elif role == "job" and isinstance(value, dict):
            self.lenient().check(pair for pair in value.items() if _words(pair[1]) in _OF_A_TASK)
        elif role not in ("error", "remark", "origin") and isinstance(value, dict):
            (self if role == "status" else self.lenient()).check(value.items())
        elif _tells_of_failure(role, value, words) or _is_a_stand_in(role, key, value):
            raise NoAnswerError(_failure("reported a failure", key, value, fields))
        elif _is_unfinished(role, words) and not self.is_midway:
            raise NoAnswerError(f"{_failure('had not finished', key, value, fields)} {POLLING}")
        elif self.is_strict and (role == "status" or (role == "code" and words.isdecimal())):
            return bool(_NO_ERROR.fullmatch(words)) or goes_with_an_answer(words)
        return True


@functools.lru_cache(maxsize=1024)
def role_of(key: str) -> str | None:
    found = _ROLE.fullmatch(_name(key))
    return found and found.lastgroup


def is_error(field: Any) -> bool:
    """Whether a reply's "error" tells of a failure. A fraction there is a margin of error."""
    if isinstance(field, (dict, list)):
        return any(map(is_error, field.values() if isinstance(field, dict) else field))
    is_margin = type(field) is float and not 400 <= field < 600
    return not is_margin and not _NO_ERROR.fullmatch(_words(field))


def http_status_in(reply: Any) -> int | None:
    """The error status that a gateway passed on in the body of a reply with status 200."""
    if not isinstance(reply, dict):
        return None
    for key, value in reply.items():
        if role_of(key) in ("error", "status", "code"):
            first = value[0] if isinstance(value, list) and value else value
            if status := _error_status(first) or http_status_in(first):
                return status
    return None


def _tells_of_failure(role: str | None, value: Any, words: str) -> bool:
    if role == "error":
        return is_error(value)
    if role == "alarm":
        return value is True or words in ("true", "yes")
    if role == "success":
        return words in _FALSE
    if role == "message":
        texts = value if isinstance(value, list) else [value]
        return any(isinstance(text, str) and is_notice(text) for text in texts)
    if role == "remark":  # Which is usually about the applicant.
        return isinstance(value, str) and is_breakdown(value)
    if role == "verdict":  # Which may be free text, so all of it has to be the word.
        return BROKEN.fullmatch(words) is not None
    if role in ("status", "state", "code") and (value is False or not _NO_ERROR.fullmatch(words)):
        is_negative = type(value) is int and value < 0
        return bool(
            is_negative or _error_status(value) or BROKEN.search(words) or FAILED.search(words)
        )
    return False


def _is_a_stand_in(role: str | None, key: str, value: Any) -> bool:
    """A default model is a model, but a default score is none."""
    if role != "origin" or not isinstance(value, str):
        return False
    is_default = _words(value) == "default" and _name(key) in ("scoretype", "scoresource")
    return is_default or _STAND_IN.search(_words(value)) is not None


def _is_unfinished(role: str | None, words: str) -> bool:
    if role == "progress":
        return words in _FALSE
    if role == "message":
        return is_awaited(words)
    if role == "waiting":
        return words in ("true", "yes")
    if role == "verdict":
        return not words.isdecimal() and UNFINISHED.fullmatch(words) is not None
    return role in ("status", "state", "code") and UNFINISHED.search(words) is not None


def _check_finish(key: str, reason: Any, fields: list[tuple[str, Any]]) -> None:
    # Beside its finish_reason, vLLM gives the token that it stopped at as stop_reason.
    is_stated = any(_name(name) == "finishreason" for name, _ in fields)
    if _name(key) != "finishreason" and (is_stated or reason is None):
        return
    if (ending := ending_of(reason, "")) == "complete":
        return
    if ending == "truncated":
        raise NoAnswerError(CUT_OFF, "truncated")
    status: Status = "refused" if ending == "refused" else "failed"
    raise NoAnswerError(_failure("did not finish its reply", key, reason, fields), status)


def _failure(what: str, key: str, value: Any, fields: list[tuple[str, Any]]) -> str:
    said = {key: value} | {k: v for k, v in fields if role_of(k) == "message"}
    problem = f"The screener {what}: {excerpt(json.dumps(said))}."
    if role_of(key) == "finish":
        problem += f' If the reply is whole, add "{_field(key, value)}" to screener.reply_ignore.'
    elif _name(key).startswith("fail") or (role_of(key) == "status" and "fail" in _words(value)):
        entry = _field(key, value) if role_of(key) == "status" else excerpt(key)
        problem += f' If that is about the applicant, add "{entry}" to screener.reply_ignore.'
    return problem


def _error_status(value: Any) -> int | None:
    found = re.match(r"[45]\d\d\b", str(value)) if isinstance(value, (int, str)) else None
    return int(found[0]) if found else None


def _field(key: str, value: Any) -> str:
    return excerpt(f"{key}={value if isinstance(value, str) else json.dumps(value)}", 60)


@functools.lru_cache(maxsize=1024)
def _name(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()


def _words(value: Any) -> str:
    """Lower case, with spaces: "rateLimited" and "RATE_LIMITED" are both "rate limited"."""
    text = value if isinstance(value, str) else json.dumps(value)
    return " ".join(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", text[:200])).strip().lower()
