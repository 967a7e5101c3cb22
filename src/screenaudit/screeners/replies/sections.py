"""Text between markers, such as <draft> and </draft>. It is the answer only if its name says so."""

import re

from screenaudit.screeners.replies.pieces import UnfinishedError
from screenaudit.screeners.replies.prose import MARKER_END, MARKER_START, UnreadableError

_MARKER = re.compile(
    rf"{MARKER_START}(?:(?P<closes>/|end[_▁ ](?:of[_▁ ])?)|(?:begin|start)[_▁ ](?:of[_▁ ])?)?"
    rf"(?P<name>[^\W\d][\w:▁-]{{0,40}}){MARKER_END}",
    re.IGNORECASE,
)
_OF_THE_ANSWER = re.compile(
    r"(?:final_?)?(?:answer|solution|response|result|output|ranking|verdict|decision"
    r"|recommendation|evaluation|assessment|question|json)"
)
_OF_A_SCORE = re.compile(r"\w*(?:score|rating)")
_FORMATTING = re.compile(r"[abipu]|em|strong|code|pre|span|div|h\d|[ou]l|li|t[dhr]|table|tbody|br")
_MOST_MARKERS = 500


def set_apart(text: str) -> tuple[str, list[str]]:
    """The text without its other sections, and what those say."""
    markers = [m for m in _MARKER.finditer(text) if not _FORMATTING.fullmatch(m["name"].lower())]
    if not markers:
        return text, []
    if len(markers) > _MOST_MARKERS:
        raise UnreadableError(f"The reply holds over {_MOST_MARKERS} tags.")
    kept: list[str] = []
    asides: list[str] = []
    opened: dict[str, int] = {}  # Where in `kept` each open section's marker is.
    position = 0
    for marker in markers:
        name = marker["name"].lower()
        kept.append(text[position : marker.start()])
        position = marker.end()
        if not marker["closes"]:
            opened[name] = len(kept)
            is_break = _OF_THE_ANSWER.fullmatch(name) or not set("|\uff5c◁").isdisjoint(marker[0])
            kept.append("\n" if is_break else marker[0])
            continue
        start = opened.pop(name, None)
        if _OF_A_SCORE.fullmatch(name):
            kept.append(marker[0])
            continue
        before, inside = ([], kept) if start is None else (kept[:start], kept[start + 1 :])
        said = "".join(inside)
        has_words = any(map(str.isalpha, said))  # <years>10</years> says nothing by itself.
        is_all = not any(map(str.isalnum, _MARKER.sub("", "".join(before) + text[position:])))
        if _OF_THE_ANSWER.fullmatch(name) or (is_all and (has_words or start is None)):
            kept = [*before, "\n", said, "\n"]
        else:
            kept = [*before, "\n"]
            asides += [said] if has_words else []
    for marker in markers:
        name = marker["name"].lower()
        is_tag = marker[0].lower() == f"<{name}>" and len(name) > 2
        if name in opened and is_tag and (marker.start() == 0 or _OF_A_SCORE.fullmatch(name)):
            raise UnfinishedError(text)
    return ("".join(kept) + text[position:]).strip(), asides
