"""Anthropic's Messages API."""

import base64
from typing import Any

import anthropic

from screenaudit.documents.render import Document
from screenaudit.screeners.adapters.llm import server as common
from screenaudit.screeners.adapters.llm.message import Message
from screenaudit.screeners.adapters.llm.responses import Completion, Tokens, token_count
from screenaudit.screeners.adapters.prompts import reply_schema
from screenaudit.screeners.settings import ScreenerSettings

MODEL_FIELD = "model"

_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def home(settings: ScreenerSettings) -> common.Home:
    return common.Home("https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",))


class Client:
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        self._sdk = self._open(settings, server)
        self._fields: dict[str, Any] = {"model": settings.target}
        if settings.temperature is not None:
            self._fields["temperature"] = settings.temperature
        self._fields |= server.extra_body
        if schema := reply_schema(settings):
            self._fields["output_config"] = {
                "format": {"type": "json_schema", "schema": schema},
                **self._fields.get("output_config", {}),
            }

    def post(self, message: Message, max_tokens: int) -> common.Response:
        content = [_block(part) for part in message.parts]
        body = self._fields | {"messages": [{"role": "user", "content": content}]}
        body["max_tokens"] = max_tokens
        if message.system:
            body["system"] = message.system
        try:
            text = self._sdk.post("/v1/messages", body=body, cast_to=str)
        except anthropic.APIStatusError as error:
            return common.Response(error.status_code, error.response.headers, error.response.text)
        except anthropic.APIConnectionError as error:
            raise ConnectionError from error.__cause__ or error
        return common.Response(200, {}, text)

    def close(self) -> None:
        self._sdk.close()

    def _open(
        self, settings: ScreenerSettings, server: common.Server
    ) -> anthropic.Anthropic | anthropic.AnthropicVertex:
        return anthropic.Anthropic(**common.client_options(settings, server))


def _block(part: str | Document) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = base64.b64encode(part.content).decode()
    return {
        "type": "image" if part.media_type.startswith("image/") else "document",
        "source": {"type": "base64", "media_type": part.media_type, "data": data},
    }


def completion_in(answer: Any) -> Completion:
    text = "".join(block["text"] for block in answer["content"] if block["type"] == "text")
    return Completion(text, "stop_reason", answer.get("stop_reason"))


def tokens_in(answer: Any) -> Tokens:
    usage = answer.get("usage") or {}
    return Tokens(
        token_count(*map(usage.get, _INPUT_COUNTS)),
        token_count(usage.get("output_tokens")),
        token_count(usage.get("cache_creation_input_tokens")),
    )
