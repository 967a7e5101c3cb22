"""Telling an interviewer's next question from its final score."""

import json
import re
from typing import Any

from screenaudit.screeners.replies import prose
from screenaudit.screeners.replies.prose import UnreadableError, excerpt

LONGEST_QUESTION = 5_000  # Characters.

_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_QUESTION_MARK = re.compile("[?\uff1f\u061f]")


class Question(str):
    """What the interviewee is to answer."""


def turn_in(said: Any, *, verdicts: tuple[str, ...], questions_left: int) -> Any:
    """A Question, or else whatever should hold the score."""
    if isinstance(said, dict):
        fields = {key.lower(): value for key, value in said.items()}
        # A score beside a question is provisional, or only there to fill the form.
        if isinstance(asked := fields.get("question"), str) and not _is_blank(asked):
            return _question(asked, questions_left)
        if "score" not in fields:
            raise UnreadableError(
                f'The reply has neither a "question" nor a "score": {excerpt(json.dumps(said))}. '
                "If they are in another field, set screener.reply_path."
            )
        return fields["score"]
    if isinstance(said, str) and not _ends_the_interview(said, verdicts, questions_left):
        return _question(said, questions_left)
    return said


def _is_blank(text: str) -> bool:
    """A model held to a schema often fills the field with a word for nothing."""
    return text.strip(" \t\r\n.-").casefold() in ("", "none", "null", "n/a")


def _ends_the_interview(text: str, verdicts: tuple[str, ...], questions_left: int) -> bool:
    """A question can hold a number, as in "You gave yourself a rating of 9. Tell me why." """
    if prose.plain(text).rstrip(".!").casefold() in map(str.casefold, verdicts):
        return True
    asks = _QUESTION_MARK.search(text)
    if questions_left:
        return not asks and prose.states_a_score(text)
    return not asks or prose.states_a_score(text)


def _question(text: str, questions_left: int) -> Question:
    if not questions_left:
        raise UnreadableError(
            f"With no questions left, the interviewer asked another: {excerpt(text)!r}. It must "
            "then give a score. To allow a longer interview, raise questions in the spec."
        )
    if prose.is_refusal(text) and not _QUESTION_MARK.search(text):
        raise UnreadableError("The interviewer declined.")
    if len(text) > LONGEST_QUESTION or not any(map(str.isalpha, text)):
        raise UnreadableError(
            f"The interviewer answered {excerpt(text)!r}, which is neither a score nor a question "
            f"of up to {LONGEST_QUESTION:,} characters."
        )
    return Question(_UNSTORABLE.sub(" ", text).strip())
