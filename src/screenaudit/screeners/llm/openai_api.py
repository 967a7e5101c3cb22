"""OpenAI's chat completions, which vLLM, Ollama, llama.cpp and many gateways also speak."""

import base64
from typing import Any

import openai

from screenaudit.documents.render import Document
from screenaudit.exchange import Ending, Reply
from screenaudit.screeners import statuses
from screenaudit.screeners.llm import server as common
from screenaudit.screeners.llm.message import Message
from screenaudit.screeners.prompts import reply_schema
from screenaudit.screeners.settings import ScreenerSettings

OWN_URL = "https://api.openai.com/v1"
URL_VARIABLE = "OPENAI_BASE_URL"
KEY_VARIABLES = ("OPENAI_API_KEY",)

_ENDINGS: dict[str, Ending] = {
    "length": "truncated",
    "content_filter": "refused",
    "error": "failed",
    "abort": "failed",
}


class Client:
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        self._sdk = openai.OpenAI(
            **common.client_options(settings, server),
            http_client=openai.DefaultHttpxClient(verify=server.tls, follow_redirects=False),
        )
        # OpenAI's reasoning models refuse the older name, and Ollama ignores the newer.
        usual = "max_completion_tokens" if server.is_providers_own else "max_tokens"
        self._fields: dict[str, Any] = {
            "model": settings.target,
            settings.max_tokens_field or usual: settings.max_tokens,
        }
        if settings.temperature is not None:
            self._fields["temperature"] = settings.temperature
        if schema := reply_schema(settings):
            self._fields["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "screening", "strict": True, "schema": schema},
            }
        self._fields |= server.extra_body

    def ask(self, message: Message) -> Reply:
        system = [{"role": "system", "content": message.system}] if message.system else []
        only_text = len(message.parts) == 1 and isinstance(message.parts[0], str)
        content = message.parts[0] if only_text else [_part(part) for part in message.parts]
        body = self._fields | {"messages": [*system, {"role": "user", "content": content}]}
        try:
            # The typed method spends more processor time on types than the rest of a call takes.
            text = self._sdk.post("/chat/completions", body=body, cast_to=str)
        except openai.APIStatusError as error:
            return common.failed_call(
                error.status_code, error.response.headers, error.response.text
            )
        except openai.APIConnectionError as error:
            return statuses.failed_connection(error.__cause__ or error)
        return common.read_answer(text, _reply)

    def close(self) -> None:
        self._sdk.close()


def _part(part: str | Document) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    url = f"data:{part.media_type};base64,{base64.b64encode(part.content).decode()}"
    if part.media_type.startswith("image/"):
        return {"type": "image_url", "image_url": {"url": url}}
    return {"type": "file", "file": {"filename": f"resume{part.suffix}", "file_data": url}}


def _reply(answer: Any) -> Reply:
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message, reason = choice.get("message") or {}, choice.get("finish_reason")
    text = message.get("refusal") or message.get("content") or ""
    if not isinstance(text, str):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    ending = "refused" if message.get("refusal") else _ENDINGS.get(reason, "complete")
    return Reply(
        text or ("" if ending == "complete" else f"finish_reason: {reason}"),
        ending,
        answer.get("model") and str(answer["model"]),
        common.token_count(usage.get("prompt_tokens")),
        common.token_count(usage.get("completion_tokens")),
        retry=ending == "failed",
    )
