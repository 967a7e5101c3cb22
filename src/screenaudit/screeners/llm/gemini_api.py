"""Google's Gemini API."""

import json
import math
import re
from typing import Any

import httpx
from google import genai
from google.genai import errors, types

from screenaudit.documents.render import Document
from screenaudit.exchange import Ending, Reply
from screenaudit.screeners import statuses
from screenaudit.screeners.llm import server as common
from screenaudit.screeners.llm.message import Message
from screenaudit.screeners.prompts import reply_schema
from screenaudit.screeners.settings import ScreenerSettings

OWN_URL = "https://generativelanguage.googleapis.com"
URL_VARIABLE = "GOOGLE_GEMINI_BASE_URL"
KEY_VARIABLES = ("GOOGLE_API_KEY", "GEMINI_API_KEY")

_BLOCKED = re.compile("SAFETY|RECITATION|PROHIBITED|SPII|BLOCKLIST")
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d{1,9}(?:\.\d+)?)s"')


class Client:
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        self._http = httpx.Client(verify=server.tls)
        self._sdk = genai.Client(
            vertexai=False,
            api_key=server.key,
            http_options=types.HttpOptions(
                base_url=server.base_url,
                headers=server.headers,
                timeout=math.ceil(settings.timeout * 1000),
                extra_body=server.extra_body or None,
                httpx_client=self._http,
                # Without these the SDK builds TLS contexts for clients that are never used.
                client_args={"verify": server.tls},
                async_client_args={"verify": server.tls, "ssl": server.tls},
            ),
        )
        schema = reply_schema(settings)
        self._model = settings.target
        self._config = types.GenerateContentConfig(
            max_output_tokens=settings.max_tokens,
            temperature=settings.temperature,
            response_mime_type="application/json" if schema else None,
            response_json_schema=schema,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            should_return_http_response=True,
        )

    def ask(self, message: Message) -> Reply:
        try:
            answer = self._sdk.models.generate_content(
                model=self._model,
                contents=types.Content(role="user", parts=[_part(part) for part in message.parts]),
                config=self._config.model_copy(update={"system_instruction": message.system}),
            )
        except errors.APIError as error:
            text = json.dumps(error.details)
            reply = common.failed_call(error.code, getattr(error.response, "headers", {}), text)
            delay = _RETRY_DELAY.search(text)
            return reply._replace(retry_after=float(delay[1])) if delay else reply
        except httpx.RequestError as error:
            return statuses.failed_connection(error)
        response = answer.sdk_http_response
        return common.read_answer((response and response.body) or "", _reply)

    def close(self) -> None:
        self._http.close()


def _part(part: str | Document) -> types.Part:
    if isinstance(part, str):
        return types.Part(text=part)
    return types.Part.from_bytes(data=part.content, mime_type=part.media_type)


def _reply(answer: Any) -> Reply:
    usage = answer.get("usageMetadata") or {}
    ending: Ending
    if reason := (answer.get("promptFeedback") or {}).get("blockReason"):
        text, ending = f"blockReason: {reason}", "refused"
    else:
        candidate = answer["candidates"][0]
        parts = (candidate.get("content") or {}).get("parts") or []
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        reason = candidate.get("finishReason", "STOP")
        ending = _ending(reason)
        if ending == "failed" or (ending != "complete" and not text):
            text = f"finishReason: {reason}"
    return Reply(
        text,
        ending,
        answer.get("modelVersion") and str(answer["modelVersion"]),
        common.token_count(usage.get("promptTokenCount")),
        common.token_count(usage.get("candidatesTokenCount"), usage.get("thoughtsTokenCount")),
    )


def _ending(reason: str) -> Ending:
    if reason == "STOP":
        return "complete"
    if reason in ("MAX_TOKENS", "CONTINUATION"):
        return "truncated"
    return "refused" if _BLOCKED.search(reason) else "failed"
