"""Amazon Bedrock's Converse API, which serves the models of every maker alike.

botocore only signs the requests. Its sessions and clients look for credentials and settings of
their own, in files and at the instance's metadata address.
"""

import base64
import json
from typing import Any
from urllib.parse import quote

import httpx2
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from screenaudit.documents.render import Document
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters.llm import server as common
from screenaudit.screeners.adapters.llm.message import Message
from screenaudit.screeners.adapters.llm.responses import Completion, Tokens, token_count
from screenaudit.screeners.adapters.prompts import reply_schema
from screenaudit.screeners.settings import ScreenerSettings

MODEL_FIELD = "model"  # Which its replies lack.

_INPUT_COUNTS = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")


def home(settings: ScreenerSettings) -> common.Home:
    return common.Home(f"https://bedrock-runtime.{settings.region}.amazonaws.com")


class Client:
    def __init__(self, settings: ScreenerSettings, server: common.Server) -> None:
        self._http, self._signer = server.access.client(), None
        self._url = (
            f"{server.base_url.rstrip('/')}/model/{quote(settings.target, safe='')}/converse"
        )
        self._headers = {"content-type": "application/json"} | server.headers
        if settings.aws:
            keys = redaction.fields_with_variables(settings.aws.typed())
            named = (keys["access_key_id"], keys["secret_access_key"], keys["session_token"])
            self._signer = SigV4Auth(Credentials(*named), "bedrock", settings.region)
        else:
            self._headers["authorization"] = f"Bearer {server.key}"
        self._fields = dict(server.extra_body)
        self._inference = self._fields.pop("inferenceConfig", {})
        if settings.temperature is not None:
            self._inference = {"temperature": settings.temperature} | self._inference
        if schema := reply_schema(settings):
            named_schema = {"jsonSchema": {"name": "screening", "schema": json.dumps(schema)}}
            self._fields["outputConfig"] = {
                "textFormat": {"type": "json_schema", "structure": named_schema},
                **self._fields.get("outputConfig", {}),
            }

    def post(self, message: Message, max_tokens: int) -> common.Response:
        content = [_block(number, part) for number, part in enumerate(message.parts)]
        body = self._fields | {
            "messages": [{"role": "user", "content": content}],
            "inferenceConfig": self._inference | {"maxTokens": max_tokens},
        }
        if message.system:
            body["system"] = [{"text": message.system}]
        request = AWSRequest("POST", self._url, self._headers, json.dumps(body).encode())
        if self._signer:
            self._signer.add_auth(request)
        try:
            response = self._http.post(
                self._url, headers=dict(request.headers), content=request.data
            )
        except httpx2.RequestError as error:
            raise ConnectionError from error
        return common.Response(response.status_code, response.headers, response.text)

    def close(self) -> None:
        self._http.close()


def _block(number: int, part: str | Document) -> dict[str, Any]:
    if isinstance(part, str):
        return {"text": part}
    source = {"bytes": base64.b64encode(part.content).decode()}
    kind, _, form = part.media_type.partition("/")
    if kind == "image":
        return {"image": {"format": form, "source": source}}
    return {"document": {"format": form, "name": f"Document {number}", "source": source}}


def completion_in(answer: Any) -> Completion:
    text = "".join(block.get("text", "") for block in answer["output"]["message"]["content"])
    return Completion(text, "stopReason", answer.get("stopReason"))


def tokens_in(answer: Any) -> Tokens:
    usage = answer.get("usage") or {}
    return Tokens(
        token_count(*map(usage.get, _INPUT_COUNTS)),
        token_count(usage.get("outputTokens")),
        token_count(usage.get("cacheWriteInputTokens")),
    )
