"""OpenAI's chat completions, which vLLM, Ollama, llama.cpp and many gateways also speak."""

import base64
import re
from typing import Any

import openai

from screenaudit.documents.render import Document
from screenaudit.screeners.adapters.llm import server as common
from screenaudit.screeners.adapters.llm.message import Message
from screenaudit.screeners.adapters.llm.responses import Completion, Tokens, token_count
from screenaudit.screeners.adapters.prompts import reply_schema
from screenaudit.screeners.settings import ScreenerSettings

MODEL_FIELD = "model"

_WANTS_NEWER_NAME = re.compile(r"(?:unsupported|not supported).*max_completion_tokens", re.I | re.S)


def home(settings: ScreenerSettings) -> common.Home:
    return common.Home("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",))


class Client:
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        self._sdk = self._open(settings, server)
        # OpenAI's reasoning models refuse the older name, and Ollama ignores the newer.
        usual = "max_completion_tokens" if server.is_providers_own else "max_tokens"
        self._limit_field = settings.max_tokens_field or usual
        self._may_rename = settings.max_tokens_field is None and not server.is_providers_own
        self._fields: dict[str, Any] = {"model": settings.target}
        if settings.temperature is not None:
            self._fields["temperature"] = settings.temperature
        if schema := reply_schema(settings):
            self._fields["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "screening", "strict": True, "schema": schema},
            }
        self._fields |= server.extra_body

    def post(self, message: Message, max_tokens: int) -> common.Response:
        system = [{"role": "system", "content": message.system}] if message.system else []
        only_text = len(message.parts) == 1 and isinstance(message.parts[0], str)
        content = message.parts[0] if only_text else [_part(part) for part in message.parts]
        body = self._fields | {"messages": [*system, {"role": "user", "content": content}]}
        response = self._post(body | {self._limit_field: max_tokens})
        if self._may_rename and response.status == 400 and _WANTS_NEWER_NAME.search(response.text):
            self._limit_field, self._may_rename = "max_completion_tokens", False  # As on Azure.
            return self._post(body | {self._limit_field: max_tokens})
        return response

    def _open(self, settings: ScreenerSettings, server: common.Server) -> openai.OpenAI:
        return openai.OpenAI(**common.client_options(settings, server))

    def _post(self, body: dict[str, Any]) -> common.Response:
        try:
            # The typed method spends more processor time on types than the rest of a call takes.
            text = self._sdk.post("/chat/completions", body=body, cast_to=str)
        except openai.APIStatusError as error:
            return common.Response(error.status_code, error.response.headers, error.response.text)
        except openai.APIConnectionError as error:
            raise ConnectionError from error.__cause__ or error
        return common.Response(200, {}, text)

    def close(self) -> None:
        self._sdk.close()


def _part(part: str | Document) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    url = f"data:{part.media_type};base64,{base64.b64encode(part.content).decode()}"
    if part.media_type.startswith("image/"):
        return {"type": "image_url", "image_url": {"url": url}}
    return {"type": "file", "file": {"filename": f"resume{part.suffix}", "file_data": url}}


def completion_in(answer: Any) -> Completion:
    choice = answer["choices"][0]
    message = choice.get("message") or {}
    if refusal := message.get("refusal"):
        return Completion(str(refusal), "finish_reason", "refusal")
    text = message.get("content") or ""
    if not isinstance(text, str):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    return Completion(text, "finish_reason", choice.get("finish_reason"), choice.get("error"))


def tokens_in(answer: Any) -> Tokens:
    """Some servers count reasoning, or the cached part of a prompt, apart from the rest."""
    usage = answer.get("usage") or {}
    sent = _with_its_part(usage, "prompt_tokens", "cached_tokens")
    written = _with_its_part(usage, "completion_tokens", "reasoning_tokens")
    total = token_count(usage.get("total_tokens"))
    if total is not None and sent is not None:
        written = max(written or 0, total - sent)
    cached = (usage.get("prompt_tokens_details") or {}).get("cache_write_tokens")
    return Tokens(sent, written, token_count(cached))


def _with_its_part(usage: Any, whole: str, part: str) -> int | None:
    """A part that is larger than the whole cannot have been counted in it."""
    count = token_count(usage.get(whole))
    within = token_count((usage.get(f"{whole}_details") or usage).get(part)) or 0
    return count + within if count is not None and within > count else count
