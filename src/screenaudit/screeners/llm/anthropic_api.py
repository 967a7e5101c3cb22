"""Anthropic's Messages API."""

import base64
from typing import Any

import anthropic

from screenaudit.documents.render import Document
from screenaudit.exchange import Ending, Reply
from screenaudit.screeners import statuses
from screenaudit.screeners.llm import server as common
from screenaudit.screeners.llm.message import Message
from screenaudit.screeners.prompts import reply_schema
from screenaudit.screeners.settings import ScreenerSettings

OWN_URL = "https://api.anthropic.com"
URL_VARIABLE = "ANTHROPIC_BASE_URL"
KEY_VARIABLES = ("ANTHROPIC_API_KEY",)

_ENDINGS: dict[str, Ending] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "pause_turn": "truncated",
    "refusal": "refused",
}
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Client:
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        self._sdk = anthropic.Anthropic(
            **common.client_options(settings, server),
            http_client=anthropic.DefaultHttpxClient(verify=server.tls, follow_redirects=False),
        )
        self._fields: dict[str, Any] = {"model": settings.target, "max_tokens": settings.max_tokens}
        if settings.temperature is not None:
            self._fields["temperature"] = settings.temperature
        self._fields |= server.extra_body
        if schema := reply_schema(settings):
            self._fields["output_config"] = {
                "format": {"type": "json_schema", "schema": schema},
                **self._fields.get("output_config", {}),
            }

    def ask(self, message: Message) -> Reply:
        content = [_block(part) for part in message.parts]
        body = self._fields | {"messages": [{"role": "user", "content": content}]}
        if message.system:
            body["system"] = message.system
        try:
            text = self._sdk.post("/v1/messages", body=body, cast_to=str)
        except anthropic.APIStatusError as error:
            return common.failed_call(
                error.status_code, error.response.headers, error.response.text
            )
        except anthropic.APIConnectionError as error:
            return statuses.failed_connection(error.__cause__ or error)
        return common.read_answer(text, _reply)

    def close(self) -> None:
        self._sdk.close()


def _block(part: str | Document) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = base64.b64encode(part.content).decode()
    return {
        "type": "image" if part.media_type.startswith("image/") else "document",
        "source": {"type": "base64", "media_type": part.media_type, "data": data},
    }


def _reply(answer: Any) -> Reply:
    reason, usage = answer.get("stop_reason"), answer.get("usage") or {}
    text = "".join(block["text"] for block in answer["content"] if block["type"] == "text")
    ending = _ENDINGS.get(reason, "complete")
    return Reply(
        text or ("" if ending == "complete" else f"stop_reason: {reason}"),
        ending,
        answer.get("model") and str(answer["model"]),
        common.token_count(*map(usage.get, _INPUT_COUNTS)),
        common.token_count(usage.get("output_tokens")),
    )
