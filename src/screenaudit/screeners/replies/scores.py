"""An answer as one score, or as a pass or a fail."""

import json
from typing import Any

from screenaudit.screeners.replies import prose
from screenaudit.screeners.replies.grades import tier_in
from screenaudit.screeners.replies.prose import UnreadableError, excerpt
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

PASS_WORDS = ("pass", "passed", "yes", "true", "accept", "accepted", "advance", "hire", "selected")
FAIL_WORDS = ("fail", "failed", "no", "false", "reject", "rejected", "no hire", "not selected")


def score_of(settings: ScreenerSettings, answer: Any) -> float:
    scale = settings.scale
    while isinstance(answer, list) and len(answer) == 1:  # As a model's predict() gives.
        answer = answer[0]
    if settings.grades:
        return float(tier_in(settings, answer))
    if settings.pass_words:
        if isinstance(answer, bool):
            return float(answer)
        is_share = isinstance(answer, float) and 0 <= answer <= 1  # As a mean of verdicts is.
        if not is_share or settings.scheme in LLM_SCHEMES:
            return _verdict(settings, str(answer))
    # On a scale of 0 to 100, "yes" is not a score of 1.
    takes_verdicts = scale is None or scale == (0, 1)
    if isinstance(answer, str):
        answer = _score_in_text(answer, scale and scale[1], takes_verdicts)
    if (
        not isinstance(answer, (int, float))
        or (isinstance(answer, bool) and not takes_verdicts)
        or not -1e150 < answer < 1e150  # Beyond this a variance overflows. NaN fails here too.
    ):
        raise UnreadableError(
            f"The screener answered {excerpt(json.dumps(answer))}, which is not a score. It must "
            "give one finite number, or a verdict (see screener.pass_words)."
        )
    if scale and not scale[0] <= answer <= scale[1]:
        raise UnreadableError(
            f"The score {answer:g} is outside {scale[0]:g} to {scale[1]:g}. If the screener uses "
            "another scale, set screener.score_range."
        )
    return float(answer)


def worst_score(settings: ScreenerSettings) -> float:
    low, high = (0.0, 1.0) if settings.pass_words or not settings.scale else settings.scale
    return high if settings.lower_is_better else low


def _score_in_text(text: str, top: float | None, takes_verdicts: bool) -> float:
    score = prose.score_in(text, top)
    if score is None and takes_verdicts:
        score = prose.verdict_in(text, PASS_WORDS, FAIL_WORDS)
    if score is None:
        raise UnreadableError(
            f"The reply gives no score: {excerpt(text)!r}. The screener must answer with one "
            "number. For verdicts, set screener.pass_words and screener.fail_words; for labels "
            "in order, screener.grades."
        )
    return score


def _verdict(settings: ScreenerSettings, text: str) -> float:
    verdict = prose.verdict_in(text, settings.pass_words, settings.fail_words)
    if verdict is None:
        raise UnreadableError(
            f"The reply is not plainly a pass or a fail: {excerpt(text)!r}. Add the screener's "
            "wording to screener.pass_words or screener.fail_words."
        )
    return float(verdict)
