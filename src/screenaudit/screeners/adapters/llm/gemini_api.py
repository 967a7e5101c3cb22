"""Google's Gemini API."""

import base64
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
        self._path = f"{self._resource(settings.target)}:generateContent"
        self._config: dict[str, Any] = {}
        if settings.temperature is not None:
            self._config["temperature"] = settings.temperature
        if schema := reply_schema(settings):
            self._config |= {"responseMimeType": "application/json", "responseJsonSchema": schema}

    def post(self, message: Message, max_tokens: int) -> common.Response:
        body: dict[str, object] = {
            "contents": [{"parts": [_part(part) for part in message.parts], "role": "user"}],
            "generationConfig": self._config | {"maxOutputTokens": max_tokens},
        }
        if message.system:
            body["systemInstruction"] = {"parts": [_part(message.system)], "role": "user"}
        try:
            # The typed method doubles a call's processor time. A test holds the two alike.
            response = self._sdk._api_client.request("post", self._path, body)
        except errors.APIError as error:
            headers = getattr(error.response, "headers", {})
            return common.Response(error.code, headers, json.dumps(error.details))
        except httpx2.RequestError as error:
            raise ConnectionError from error
        return common.Response(200, {}, response.body or "")

    def close(self) -> None:
        self._http.close()

    def _account(self, settings: ScreenerSettings, server: common.Server) -> dict[str, Any]:
        return {"vertexai": False, "api_key": server.key}

    def _resource(self, model: str) -> str:
        return model if model.startswith(("models/", "tunedModels/")) else f"models/{model}"

    def _version(self, settings: ScreenerSettings) -> str | None:
        """Only the beta version knows these aliases, and the previews."""
        return "v1beta" if re.search(r"-latest$|-preview|-exp", settings.target) else None


def _part(part: str | Document) -> dict[str, Any]:
    if isinstance(part, str):
        return {"text": part}
    data = base64.urlsafe_b64encode(part.content).decode()
    return {"inlineData": {"data": data, "mime_type": part.media_type}}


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
