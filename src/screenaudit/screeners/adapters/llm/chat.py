"""A configured LLM as a function from a prompt to its answer, for baselines that can use one."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Connection, Request
from screenaudit.screeners.adapters.llm.connect import check, open_model
from screenaudit.screeners.adapters.llm.message import Message, text_tokens
from screenaudit.screeners.billing import billed
from screenaudit.screeners.secrecy import guarded
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings, public_address

# The answer is None where the prompt was refused or the reply cut short. Callers count those.
Chat = Callable[[str], str | None]

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 60.0  # Seconds.
_TURNED_AWAY = 5  # Prompts in a row.


def check_chat(settings: ScreenerSettings) -> None:
    if settings.scheme not in LLM_SCHEMES or not settings.target.strip():
        raise InputError(
            f"{public_address(settings)!r} is not an LLM's address. "
            f"Write MODEL after one of {', '.join(f'{name}:' for name in sorted(LLM_SCHEMES))}"
        )
    check(settings)


def chat_request(prompt: str) -> Request:
    return Request("", (prompt,))


def chat_tokens(settings: ScreenerSettings, request: Request) -> tuple[int, int]:
    """The input to expect, and the most output there can be."""
    return text_tokens(request.resumes[0]), settings.max_tokens


def chat_connection(settings: ScreenerSettings) -> Connection:
    """It answers each `chat_request` in free text."""
    check_chat(settings)
    free_text = settings.model_copy(update={"structured_output": False})
    model = open_model(free_text, lambda request: Message(None, list(request.resumes)))
    return guarded(model, free_text)


@contextmanager
def open_chat(settings: ScreenerSettings) -> Iterator[Chat]:
    with closing(billed(chat_connection(settings), settings, chat_tokens)) as connection:
        patience = 0  # Once it has answered, a firewall's objection to one prompt stops nothing.

        def chat(prompt: str) -> str | None:
            nonlocal patience
            for attempt in range(settings.retries + 1):
                (reply,) = connection.send([chat_request(prompt)])
                if reply.ending != "failed":
                    patience = _TURNED_AWAY
                    return reply.body if reply.ending == "complete" else None
                if not reply.retry or attempt == settings.retries:
                    break
                time.sleep(min(reply.retry_after or _FIRST_WAIT * 2**attempt, _LONGEST_WAIT))
            if patience and reply.forbidden and not reply.retry:
                patience -= 1
                return None
            raise ScreenerError(f"{public_address(settings)} did not answer: {reply.body}")

        yield chat
