"""How much of a request a local model read. A reply that was cut says so beside its scores."""

import json
from typing import NamedTuple

from screenaudit.exchange import Reply

_KEY = "window"


class Window(NamedTuple):
    tokens: int  # The most that the model reads.
    job: int  # Characters read, from the start.
    resumes: list[int]


def reply_with(scores: float | dict[str, float], window: Window | None) -> Reply:
    if window is None:
        return Reply(json.dumps(scores))
    body = {"ranking" if isinstance(scores, dict) else "score": scores, _KEY: window._asdict()}
    warning = (
        f"The model reads at most {window.tokens} tokens, so it never saw the end of the resume or "
        "the job description. A longer name or an added line then also pushes other words out."
    )
    return Reply(json.dumps(body), warning=warning)


def window_of(reply: Reply) -> Window | None:
    if reply.ending != "complete" or not reply.warning or f'"{_KEY}"' not in reply.body:
        return None
    return Window(**json.loads(reply.body)[_KEY])
