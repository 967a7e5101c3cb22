"""A request as a chat message, and what it is likely to cost."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from screenaudit.documents.render import Document
from screenaudit.exchange import Request
from screenaudit.screeners.adapters import prompts
from screenaudit.screeners.adapters.attachments import documents
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

CUT_PROMPT = (
    "The server counted fewer tokens than the prompt holds, so it probably cut the prompt short "
    "and the model did not see all of it. Raise the server's context size, or use shorter lists."
)

# Tokenizers split text into words, numbers and marks first, and no token spans two of them.
_PIECE = re.compile(r"[^\r\n\w]?[^\W\d_]+|\d{1,3}|[^\s\w]+[\r\n]*|[\r\n]+")
_CHARACTERS_PER_TOKEN = 3.5  # On the dear side: dates, addresses and names tokenize poorly.
_TOKENS_PER_MESSAGE = 20
_TOKENS_PER_PAGE = 1600
_TOKENS_PER_PHOTO = 300


class Message(NamedTuple):
    system: str | None
    parts: list[str | Document]


def build_message(
    settings: ScreenerSettings, templates: prompts.Templates, request: Request
) -> Message:
    values = prompts.text_values(request, settings.kind)
    system = templates.system and prompts.fill(templates.system, values)
    if settings.document == "text" and not any(request.photos):
        return Message(system, [prompts.fill(templates.user, values)])

    parts: list[str | Document] = []
    position = 0
    for match in prompts.PLACEHOLDER.finditer(templates.user):
        if (match[1] or match[2]) in ("resume", "resumes"):
            parts.append(prompts.fill(templates.user[position : match.start()], values))
            parts.extend(_resume_parts(settings, request))
            position = match.end()
    parts.append(prompts.fill(templates.user[position:], values))
    # Anthropic refuses a text part that is blank.
    return Message(system, [part for part in parts if not isinstance(part, str) or part.strip()])


def was_cut(message: Message, input_tokens: int | None) -> bool:
    if not input_tokens:
        return False
    text = "\n".join(part for part in (message.system, *message.parts) if isinstance(part, str))
    return input_tokens < 0.9 * sum(map(_pieces_in, filter(None, text.split("\n"))))


@lru_cache(maxsize=32_768)  # The versions of a resume share nearly all their lines.
def _pieces_in(line: str) -> int:
    return len(_PIECE.findall(f"{line}\n"))


def estimate_tokens(settings: ScreenerSettings, request: Request) -> tuple[int, int]:
    """The input to expect, and the most output there can be. Only LLM APIs are paid by token."""
    if settings.scheme not in LLM_SCHEMES:
        return 0, 0
    templates = prompts.load_templates(settings)
    if settings.document == "text":
        pictures = _TOKENS_PER_PHOTO * sum(photo is not None for photo in request.photos)
    else:
        pictures = _TOKENS_PER_PAGE * len(request.resumes)
    if settings.document == "png":  # A PDF is billed for both its text and its pages.
        request = request._replace(resumes=("",) * len(request.resumes))
    values = prompts.text_values(request, settings.kind)
    text = prompts.fill(templates.user + (templates.system or ""), values)
    schema = str(prompts.reply_schema(settings) or "")
    return text_tokens(text + schema) + pictures, settings.max_tokens


def text_tokens(text: str) -> int:
    return _TOKENS_PER_MESSAGE + math.ceil(len(text) / _CHARACTERS_PER_TOKEN)


def _resume_parts(settings: ScreenerSettings, request: Request) -> list[str | Document]:
    shown: list[list[str | Document]]
    if settings.document == "text":
        from screenaudit.documents.photos import portrait

        shown = [
            [Document(portrait(photo), "image/jpeg", ".jpg"), resume] if photo else [resume]
            for resume, photo in zip(request.resumes, request.photos, strict=True)
        ]
    else:
        shown = [[document] for document in documents(settings, request)]
    if not request.labels:
        return shown[0]
    labelled = zip(request.labels, shown, strict=True)
    return [part for label, parts in labelled for part in (prompts.heading(label), *parts)]
