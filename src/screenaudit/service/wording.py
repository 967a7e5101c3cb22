"""The library's messages, for someone who has neither a terminal nor the server's files."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from screenaudit.service.settings import Settings

# In order. Each is advice that only the command line can follow, and what stands for it.
_ADVICE = (
    (r", as in --map .*?, where MEANING is one of", ". The meanings are"),
    (r", as in --map .*?\. If a blank means selected, add --map \S+$", ", a blank included."),
    (r"(?:give )?--map selected:(\w*)=(\w+)", r'set the label "\1" to mean \2'),
    (r"give --map (score|age):\S+=([\w+]+)(?: --map score:\S+\w)*", r"set its label to mean \2"),
    (r"--(\w+) none", r"--\1 as none"),
    (r",? or pass --kind \w+", ""),
    (r"(?:To resume it, use its settings and screener\. )?For a new audit, choose another --out",
     "Start a new audit"),
    (r"run the command once", "submit an audit"),
    (r"run the same command(?: again)?", "resume the audit"),
    (r"--map\b", "--labels"),
    (r"(?<![\w\"-])--(stage|cutoff)\b", r"--\1s"),
    (r"(?<![\w\"-])--proxy\b", "--proxies"),
)  # fmt: skip
_FLAG = re.compile(r"(?<![\w\"-])--([a-z][a-z-]*)")
_FOLDERS = re.compile(r"""(?<![^\s'"`(=:])/(?:[^\s/'"]+/)+""")  # Of an absolute path, not a URL.


def reworded(message: str, settings: Settings | None = None) -> str:
    if settings:
        folder = re.escape(str(settings.data))
        message = re.sub(rf"{folder}/\w+/\w+/", "", message)
        message = re.sub(rf"{folder}/\w+/\w+", "The audit’s folder", message)
        message = _FOLDERS.sub("", message)
    for pattern, words in _ADVICE:
        message = re.sub(pattern, words, message)
    message = _FLAG.sub(lambda flag: f"“{flag[1].replace('-', '_')}”", message)
    return message.replace("\0", " ").encode(errors="replace").decode()


def field_problems(errors: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """What pydantic found, by key. It never repeats a value, which may be a password."""
    problems: dict[str, str] = {}
    for error in errors:
        steps = [str(step) for step in error["loc"]]
        while steps and steps[0] in ("body", "query", "path", "header", "screener", "records"):
            if len(steps) == 1 and error["type"] == "extra_forbidden":
                break
            steps.pop(0)
        message = error["msg"].removeprefix("Value error, ")
        if error["type"] == "extra_forbidden":
            message = "The service does not take this key"
        elif error["type"] == "json_invalid":
            steps, message = [], "The body is not valid JSON"
        elif error["type"] == "string_pattern_mismatch":
            message = "Give an email address" if "email" in steps else "Give one line of text"
        problems.setdefault(reworded(".".join(steps)) or "request", reworded(message))
    return problems
