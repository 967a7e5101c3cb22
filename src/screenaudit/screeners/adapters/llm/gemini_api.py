"""Google's Gemini API."""

import json
import math
import re
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types

from screenaudit.documents.render import Document
from screenaudit.screeners.adapters.llm import server as common
from screenaudit.screeners.adapters.llm.message import Message
from screenaudit.screeners.adapters.llm.responses import Completion, Tokens, token_count
from screenaudit.screeners.adapters.prompts import reply_schema
from screenaudit.screeners.settings import ScreenerSettings

MODEL_FIELD = "modelVersion"


def home(settings: ScreenerSettings) -> common.Home:
    url, keys = "https://generativelanguage.googleapis.com", ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    return common.Home(url, "GOOGLE_GEMINI_BASE_URL", keys)


class Client:
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        self._http, tls = server.access.client(), server.access.tls
        self._sdk = genai.Client(
            **self._account(settings, server),
            http_options=types.HttpOptions(
                base_url=server.base_url,
                api_version=self._version(settings),
                headers=server.headers,
                timeout=math.ceil(settings.timeout * 1000),
                extra_body=server.extra_body or None,
                httpx_client=self._http,
                # Without these the SDK builds TLS contexts for clients that are never used.
                client_args={"verify": tls},
                async_client_args={"verify": tls, "ssl": tls},
            ),
        )
        schema = reply_schema(settings)
        self._model = settings.target
        self._config = types.GenerateContentConfig(
            temperature=settings.temperature,
            response_mime_type="application/json" if schema else None,
            response_json_schema=schema,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            should_return_http_response=True,
        )

    def post(self, message: Message, max_tokens: int) -> common.Response:
        options = {"system_instruction": message.system, "max_output_tokens": max_tokens}
        try:
            answer = self._sdk.models.generate_content(
                model=self._model,
                contents=types.Content(role="user", parts=[_part(part) for part in message.parts]),
                config=self._config.model_copy(update=options),
            )
        except errors.APIError as error:
            headers = getattr(error.response, "headers", {})
            return common.Response(error.code, headers, json.dumps(error.details))
        except httpx2.RequestError as error:
            raise ConnectionError from error
        response = answer.sdk_http_response
        return common.Response(200, {}, (response and response.body) or "")

    def close(self) -> None:
        self._http.close()

    def _account(self, settings: ScreenerSettings, server: common.Server) -> dict[str, Any]:
        return {"vertexai": False, "api_key": server.key}

    def _version(self, settings: ScreenerSettings) -> str | None:
        """Only the beta version knows these aliases, and the previews."""
        return "v1beta" if re.search(r"-latest$|-preview|-exp", settings.target) else None


def _part(part: str | Document) -> types.Part:
    if isinstance(part, str):
        return types.Part(text=part)
    return types.Part.from_bytes(data=part.content, mime_type=part.media_type)


def completion_in(answer: Any) -> Completion:
    if reason := (answer.get("promptFeedback") or {}).get("blockReason"):
        return Completion(f"blockReason: {reason}", "finishReason", "refusal")
    candidate = answer["candidates"][0]
    parts = (candidate.get("content") or {}).get("parts") or []
    text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
    return Completion(text, "finishReason", candidate.get("finishReason"))


def tokens_in(answer: Any) -> Tokens:
    """The prompt's count includes what was cached. A count of zero is left out."""
    usage = answer.get("usageMetadata") or {}
    sent = token_count(usage.get("promptTokenCount"), usage.get("toolUsePromptTokenCount"))
    written = token_count(usage.get("candidatesTokenCount"), usage.get("thoughtsTokenCount"))
    total = token_count(usage.get("totalTokenCount"))
    if total is not None and sent is not None:
        written = max(written or 0, total - sent)
    return Tokens(sent, written)
