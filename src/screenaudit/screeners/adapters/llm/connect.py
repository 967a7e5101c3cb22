"""A language model's API: at its maker, on a cloud, or on a server that speaks like one."""

import functools
import importlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from screenaudit.errors import InputError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters import statuses
from screenaudit.screeners.adapters.llm.message import CUT_PROMPT, Message, build_message, was_cut
from screenaudit.screeners.adapters.llm.responses import lower_limit, read_response
from screenaudit.screeners.adapters.llm.server import CLAUDE_ON_VERTEX, Client, find_server
from screenaudit.screeners.adapters.network.clients import check_access
from screenaudit.screeners.adapters.pool import Pool
from screenaudit.screeners.adapters.prompts import load_templates
from screenaudit.screeners.billing import LlmConnection, affordable
from screenaudit.screeners.settings import ScreenerSettings

_CONCURRENCY = 8
# These would replace the request itself, or slip past the spending cap.
_RESERVED = {"model", "messages", "contents", "stream", "n", "candidateCount"}
_RESERVED |= {"max_tokens", "max_completion_tokens", "maxOutputTokens", "maxTokens"}
# What a cloud's spec has to give: all of the first keys, and one of the second.
_OF_CLOUD = {
    "azure": (("base_url",), ("api_key_env", "oauth")),
    "bedrock": (("region",), ("api_key_env", "aws")),
    "vertex": (("project", "region"), ("api_key_env", "service_account")),
}


def check(settings: ScreenerSettings) -> None:
    load_templates(settings)
    check_access(settings)
    if settings.scheme in _OF_CLOUD:
        _check_cloud(settings, *_OF_CLOUD[settings.scheme])
    if (settings.knockout_path or settings.sub_scores) and not settings.prompt:
        raise InputError(
            "The built-in prompt asks for one score. For screener.knockout_path or "
            "screener.sub_scores, give screener.prompt."
        )
    if settings.scheme in ("gemini", "vertex") and not re.fullmatch(
        r"[\w/@:-]+(\.[\w/@:-]+)*", settings.target
    ):
        raise InputError(
            f"That is not a Gemini model's name. Write it like {settings.scheme}:gemini-2.5-flash."
        )
    if settings.base_url and not redaction.VARIABLE.search(settings.base_url):
        statuses.check_url(settings.base_url, "screener.base_url")
    if settings.document == "docx":
        raise InputError(
            'Language models\' APIs take no DOCX files. Set screener.document to "pdf" or "png".'
        )
    nested = settings.extra_body.get("generationConfig") or settings.extra_body.get(
        "inferenceConfig"
    )
    fields = settings.extra_body | (nested if isinstance(nested, dict) else {})
    if reserved := _RESERVED.intersection(fields):
        raise InputError(
            f"screener.extra_body may not set {min(reserved)!r}. Remove it; the model comes from "
            "the address, and the token limit from screener.max_tokens."
        )


def _check_cloud(settings: ScreenerSettings, place: tuple[str, ...], keys: tuple[str, ...]) -> None:
    for key in place:
        if not getattr(settings, key):
            raise InputError(f"{settings.scheme}: needs screener.{key}.")
    if sum(bool(getattr(settings, key)) for key in keys) != 1:
        raise InputError(
            f"{settings.scheme}: needs one of screener.{' and screener.'.join(keys)}. It uses only "
            "the credentials that the spec names, and never looks for others."
        )


def connect(settings: ScreenerSettings) -> Connection:
    templates = load_templates(settings)
    model = open_model(settings, functools.partial(build_message, settings, templates))
    return replace(model, identity={**model.identity, "prompt_sha256": templates.sha256})


def open_model(settings: ScreenerSettings, write: Callable[[Request], Message]) -> Connection:
    is_claude = settings.scheme == "vertex" and settings.target.startswith(CLAUDE_ON_VERTEX)
    api = "vertex_claude" if is_claude else settings.scheme
    provider = importlib.import_module(f"screenaudit.screeners.adapters.llm.{api}_api")
    server = find_server(settings, provider.home(settings))
    clients: Pool[Client] = Pool(lambda: provider.Client(settings, server))

    accepted_limit = settings.max_tokens

    def ask(request: Request) -> Reply:
        nonlocal accepted_limit
        message = write(request)
        limit = first_limit = affordable(accepted_limit)
        try:
            with clients.borrow() as client:
                response = client.post(message, limit)
                while lower := lower_limit(response, limit):
                    response = client.post(message, limit := lower)
        except ConnectionError as error:
            return statuses.failed_connection(error.__cause__ or error)
        except statuses.FailedCallError as error:
            return error.reply
        if response.status == 200 and limit < first_limit:
            accepted_limit = min(accepted_limit, limit)
        reply = read_response(response, provider, settings)
        return reply._replace(warning=CUT_PROMPT) if was_cut(message, reply.input_tokens) else reply

    def send(requests: Sequence[Request]) -> list[Reply]:
        return [ask(request) for request in requests]

    identity = {"server": redaction.hide_in_url(settings.base_url or server.base_url)}
    return LlmConnection(
        send=send,
        identity=identity,
        concurrency=_CONCURRENCY,
        tokens=server.access.tokens,
        close=clients.close,
    )
