"""What a provider's response means: a text and how it ended, or an error."""

import contextlib
import json
import re
from typing import Any, NamedTuple, Protocol

from screenaudit.errors import ScreenerError
from screenaudit.exchange import Reply
from screenaudit.screeners.adapters import statuses
from screenaudit.screeners.adapters.llm.server import Response
from screenaudit.screeners.replies import notices
from screenaudit.screeners.replies.envelopes import (
    Envelope,
    NoAnswerError,
    http_status_in,
    is_error,
    role_of,
)
from screenaudit.screeners.replies.finishes import TOOL_CALLS, ending_of
from screenaudit.screeners.settings import ScreenerSettings

_BAD_KEY = re.compile(
    r"API_KEY_INVALID|API key (not valid|expired)|invalid_api_key"
    r"|security token included in the request is|request signature we calculated"
)
# Not "billing" or "quota": Gemini's every rate limit mentions both.
_SPENT = re.compile(
    r"insufficient_quota|billing_hard_limit|billing_not_active|billing_error|credit balance"
    r"|credit_balance|credits are depleted|API usage limits|spend(ing)?[ _](limit|cap)|PerDay"
)
_BLOCKED = re.compile(r"content_filter|content_policy_violation|invalid_prompt|content filtering")
_NO_SUCH_MODEL = re.compile(r"model identifier is invalid|on-demand throughput isn.t supported")
_REMEDIES = (
    (
        r"context.?(length|size|window)|prompt is too long|exceeds the maximum number of tokens",
        "The prompt is too long for the model. Raise its context size, or use shorter lists.",
    ),
    (r"temperature", "Remove screener.temperature."),
    (
        r"response_?format|json_?schema|output_?config|output format|JSON mode",
        "Set screener.structured_output to false.",
    ),
    (r"max_(completion_)?tokens", "Check screener.max_tokens and screener.max_tokens_field."),
)
_NO_SUCH_PATH = "If no call has worked, check screener.base_url, which for openai: ends in /v1."
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d{1,9}(?:\.\d+)?)s"')  # Gemini's is in the body.
_OVER_THE_LIMIT = re.compile(
    r"max.?(?:completion|output|new)?.?tokens|(?:completion|output) tokens"
    r"|context.(?:length|window)|request too large",
    re.IGNORECASE,
)
_USUAL_MAXIMA = (16_384, 8_192, 4_096, 2_048, 1_024, 512)
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Completion(NamedTuple):
    text: str
    field: str  # What the API calls the reason for finishing.
    reason: object
    error: object = None


class Tokens(NamedTuple):
    sent: int | None = None
    written: int | None = None
    cached: int | None = None  # Of those sent, how many were written to a cache.


class Provider(Protocol):
    MODEL_FIELD: str

    def completion_in(self, answer: Any) -> Completion: ...
    def tokens_in(self, answer: Any) -> Tokens: ...


def read_response(response: Response, provider: Provider, settings: ScreenerSettings) -> Reply:
    """Whatever became of the call, the reply holds the tokens that the server counted."""
    answer = model = None
    tokens = Tokens()
    with contextlib.suppress(*_MISSHAPEN):
        answer = json.loads(response.text)
        model = answer.get(provider.MODEL_FIELD)
        tokens = provider.tokens_in(answer)
    if response.status == 200:
        reply = _answered(response.text, answer, provider, settings)
    else:
        reply = _failed_call(response)
    return reply._replace(
        model=str(model) if model else None,
        input_tokens=tokens.sent,
        output_tokens=tokens.written,
        cache_write_tokens=tokens.cached or 0,
    )


def lower_limit(response: Response, limit: int) -> int | None:
    """The token limit to try next, if the server turned this one down as too high."""
    text = response.text
    if response.status not in (400, 413, 416, 422, 429, 500) or not re.search(r"\d{3}", text):
        return None
    if response.status == 429:  # An ordinary rate limit passes by itself.
        is_over = "request too large" in text.lower()
    else:
        is_over = bool(_OVER_THE_LIMIT.search(text) or re.search(rf"\b{limit}\b", text))
    return next((most for most in _USUAL_MAXIMA if most < limit), None) if is_over else None


def token_count(*counts: object) -> int | None:
    known = [int(n) for n in counts if isinstance(n, (int, float)) and 0 <= n < 10**9]
    return sum(known) if known else None


def _answered(text: str, answer: Any, provider: Provider, settings: ScreenerSettings) -> Reply:
    if page := notices.web_page(text):
        return Reply(page, "failed")
    envelope = Envelope(settings.reply_ignore)
    try:
        envelope.check(field for field in answer.items() if role_of(field[0]) != "finish")
        completion = provider.completion_in(answer)
    except NoAnswerError as error:
        return _passed_on(text, http_status_in(answer), str(error))
    except _MISSHAPEN:
        return Reply(
            "The reply is not in the API's format. If the server has never answered, check "
            f"screener.base_url. It was: {text}",
            "failed",
            retry=True,
        )
    if is_error(completion.error):
        cause = json.dumps(completion.error)
        status = http_status_in({"error": completion.error})
        return _passed_on(cause, status, f"The screener reported a failure: {cause}")
    return _finished(completion, envelope)


def _passed_on(text: str, status: int | None, problem: str) -> Reply:
    """A gateway sends status 200 before it knows how the call will end."""
    if status:
        return _failed_call(Response(status, {}, text))
    if _SPENT.search(text):
        raise statuses.out_of_credit(200, text)
    return Reply(problem, "failed", retry=True)


def _finished(completion: Completion, envelope: Envelope) -> Reply:
    text, field, reason, _ = completion
    ending = ending_of(reason, text)
    if ending == "complete" or (ending == "failed" and envelope.ignores(field, reason)):
        return Reply(text)
    if ending != "failed":
        return Reply(text or f"{field}: {reason}", ending)
    said = f"{field}={'null' if reason is None else reason}"
    return Reply(
        f"The reply ended with {said}, so it is not known to be whole. If this server ends whole "
        f'replies so, add "{said}" to screener.reply_ignore. The text was: {text}',
        "failed",
        retry=reason not in TOOL_CALLS,
    )


def _failed_call(response: Response) -> Reply:
    status, headers, text = response
    if status in (400, 403) and _BAD_KEY.search(text):
        status = 401
    if status in (400, 403, 429) and _SPENT.search(text):
        raise statuses.out_of_credit(status, text)
    if (status == 404 and re.search("(?i)model|deployment", text)) or (
        status == 400 and _NO_SUCH_MODEL.search(text)
    ):
        raise ScreenerError(
            f"The server knows no such model (HTTP {status}). Check the model's name and "
            f"screener.base_url. The server said: {text}"
        )
    if status == 400 and _BLOCKED.search(text):
        return Reply(f"HTTP 400: {text}", "refused")
    reply = statuses.failed_status(status, headers, text)
    if delay := _RETRY_DELAY.search(text):
        return reply._replace(retry_after=float(delay[1]))
    if status == 404:
        return reply._replace(body=f"{_NO_SUCH_PATH} The server answered {reply.body}")
    if status in (400, 413, 422):
        for cause, remedy in _REMEDIES:
            if re.search(cause, text, re.IGNORECASE):
                return reply._replace(body=f"{remedy} The server answered {reply.body}")
    return reply
