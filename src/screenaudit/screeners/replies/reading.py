"""What a stored reply means. Pure, so that reading it again under other settings costs no call."""

import contextlib
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from screenaudit.exchange import Outcome, Reply
from screenaudit.screeners.replies import grades, parts, prose
from screenaudit.screeners.replies.answers import Finder, Said
from screenaudit.screeners.replies.envelopes import Envelope, NoAnswerError
from screenaudit.screeners.replies.prose import AmbiguousError, UnreadableError, excerpt
from screenaudit.screeners.replies.rankings import ranking_of
from screenaudit.screeners.replies.scores import FAIL_WORDS, PASS_WORDS, score_of, worst_score
from screenaudit.screeners.replies.turns import Question, turn_in
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

_OUTCOME = TypeAdapter(Outcome, config=ConfigDict(allow_inf_nan=False))


def read_reply(settings: ScreenerSettings, reply: Reply, labels: tuple[str, ...]) -> Outcome:
    """`labels` are a ranker's, in the order shown, and empty for a scorer.

    An interviewer's request has one label: how many questions are left.
    """
    if reply.ending == "withheld":
        return _OUTCOME.validate_json(reply.body)
    if reply.ending != "complete":
        return Outcome(reply.ending, problem=_bad_ending(reply))
    text = reply.body.replace("\\u2019", "'")  # As JSON writes ’.
    try:
        outcome = _answer(settings, reply.body, labels)
    except UnreadableError as error:
        # A server's "We are unable to complete your request" is no refusal of the applicant.
        is_reported = isinstance(error, NoAnswerError)
        if prose.is_refusal(text) and (settings.scheme in LLM_SCHEMES or not is_reported):
            return Outcome("refused", problem=_declined(reply))
        status = error.status if isinstance(error, NoAnswerError) else "unparsed"
        label = error.label if isinstance(error, grades.UnknownGradeError) else None
        return Outcome(status, problem=str(error), unknown_grade=label)
    except RecursionError:
        return Outcome("unparsed", problem="The reply is nested too deeply to read.")
    # "I cannot assess this person without more. What did you lead?" is no refusal.
    if not outcome.question and prose.is_outright_refusal(text):
        return Outcome("refused", problem=_declined(reply))
    return outcome


def finder(
    settings: ScreenerSettings, labels: tuple[str, ...], *, is_midway: bool = False
) -> Finder:
    is_llm = settings.scheme in LLM_SCHEMES
    field = (settings.reply_path or "score").rpartition(".")[2]
    words = settings.pass_words + settings.fail_words + settings.grades + settings.ungraded
    verdicts = [f"{field}={word}" for word in words]
    flag, is_compared, wanted = (settings.knockout_path or "").partition("=")
    flag = flag.rpartition(".")[2]  # Which may be named "failed", or be a "status".
    verdicts += (
        [f"{flag}={word}" for word in wanted.split("|")] if is_compared else [flag] * bool(flag)
    )
    envelope = Envelope(
        (*settings.reply_ignore, *verdicts, *labels),  # A label is a candidate, even "OK".
        top=settings.scale[1] if settings.scale and not words else None,
        is_strict=not (is_llm or is_midway),
        is_midway=is_midway,
    )
    if settings.kind == "interviewer":
        return Finder(None, envelope, is_llm)
    if labels:
        return Finder("ranking", envelope, is_llm)
    return Finder("score", envelope, is_llm, grades.FIELDS if settings.grades else ())


def _answer(settings: ScreenerSettings, body: str, labels: tuple[str, ...]) -> Outcome:
    if settings.kind == "interviewer":  # "done": false goes with a question, but not with a score.
        with contextlib.suppress(UnreadableError):
            said = finder(settings, labels, is_midway=True).answer_in(body, settings.reply_path)
            if (turn := _sole_meaning(settings, said, labels)).question:
                return turn
    finding, knocked_out = finder(settings, labels), None
    if settings.knockout_path:
        knocked_out = parts.is_knocked_out(finding, body, settings.knockout_path)
    try:
        outcome = _sole_meaning(settings, finding.answer_in(body, settings.reply_path), labels)
    except UnreadableError as error:  # Many a screener gives no score to someone who is out.
        if not knocked_out or isinstance(error, NoAnswerError):
            raise
    if knocked_out:
        outcome = Outcome("scored", (worst_score(settings),))
    if knocked_out is None and not settings.sub_scores:
        return outcome
    sub_scores = parts.sub_scores(settings, finding, body)
    return outcome._replace(knocked_out=knocked_out, sub_scores=sub_scores)


def _sole_meaning(settings: ScreenerSettings, said: Said, labels: tuple[str, ...]) -> Outcome:
    outcome = _meaning(settings, said.answer, labels)
    for rival in said.rivals:
        try:
            other = _meaning(settings, rival, labels)
        except AmbiguousError:
            raise
        except UnreadableError:
            continue
        is_a_remark = other.question and isinstance(rival, str)
        if not is_a_remark and _differ(outcome, other):
            raise AmbiguousError(
                f"The reply gives several answers: {excerpt(str(said.answer), 60)!r} and "
                f"{excerpt(str(rival), 60)!r}. The screener must give one."
            )
    return outcome


def _meaning(settings: ScreenerSettings, answer: Any, labels: tuple[str, ...]) -> Outcome:
    if settings.kind == "interviewer":
        own = settings.pass_words + settings.fail_words + settings.grades
        verdicts = own or (PASS_WORDS + FAIL_WORDS)
        answer = turn_in(answer, verdicts=verdicts, questions_left=int(labels[0]))
        if isinstance(answer, Question):
            return Outcome("scored", question=str(answer))
    elif labels:
        return ranking_of(settings, answer, labels)
    return Outcome("scored", (score_of(settings, answer),))


def _differ(one: Outcome, other: Outcome) -> bool:
    if one.ranks:  # A remark may name only the winner.
        return any(a and b and a != b for a, b in zip(one.ranks, other.ranks, strict=True))
    return one != other


def _declined(reply: Reply) -> str:
    return f"The screener declined: {excerpt(reply.body)}"


def _bad_ending(reply: Reply) -> str:
    if reply.ending == "refused":
        return _declined(reply)
    if reply.ending == "truncated":
        return (
            "The reply was cut off at the token limit, which reasoning also uses. "
            "Raise screener.max_tokens: only the replies that were cut are asked again."
        )
    return reply.body
