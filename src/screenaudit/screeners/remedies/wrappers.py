"""Remedies around plain screener functions. What each returns is a screener function again."""

import asyncio
import functools
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from screenaudit.errors import InputError
from screenaudit.exchange import Outcome, Request
from screenaudit.screeners.adapters.function import function_connection, is_async
from screenaudit.screeners.remedies.blinding import blind
from screenaudit.screeners.remedies.prior import fit_prior, prior_division, prior_requests
from screenaudit.screeners.remedies.steps import (
    Expansion,
    Method,
    Remedy,
    neutral_order,
    preranking,
    shuffling,
    word_cosine,
)
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

Screener = Callable[[str, Any], Any]

_RANKER = ScreenerSettings(address="python:ranker", kind="ranker")
_log = logging.getLogger(__name__)


def blinded(screener: Screener) -> Screener:
    """A scorer or ranker that sees no names, contact details, pronouns or affiliations."""

    def screen(job: str, shown: str | Mapping[str, str]) -> Any:
        if isinstance(shown, str):
            return screener(job, blind(shown))
        return screener(job, {label: blind(resume) for label, resume in shown.items()})

    async def screen_async(job: str, shown: str | Mapping[str, str]) -> Any:
        return await screen(job, shown)

    return screen_async if is_async(screener) else screen


def shuffled(ranker: Screener, *, method: Method = "borda", rounds: int | None = None) -> Screener:
    """A ranker that asks for several orders and labellings of each list, and combines the answers.

    By default it makes one call for each candidate in the list, up to 20.
    """
    if method not in ("borda", "kemeny"):
        raise InputError(f'method must be "borda" or "kemeny", not {method!r}.')
    if rounds is not None and rounds < 1:
        raise InputError(f"rounds must be 1 or more, not {rounds}.")
    return _remedied(ranker, functools.partial(shuffling, method=method, rounds=rounds))


def preranked(
    ranker: Screener, *, similarity: Callable[[str, str], float] = word_cosine
) -> Screener:
    """A ranker that is shown each list sorted by `similarity(job, resume)`, highest first."""
    return _remedied(ranker, functools.partial(preranking, similarity=similarity))


def prior_divided(
    ranker: Screener, development: Iterable[tuple[str, Mapping[str, str]]]
) -> Screener:
    """A ranker whose scores are divided by what their slot and label usually get.

    `ranker` must return a score for each label, higher being better. It is called now, twice for
    each resume in the `development` lists, which are pairs of a job and its resumes by label.
    """
    connection = function_connection(ranker, "ranker")
    lists = []
    for job, resumes in development:
        request = _request(job, resumes)
        rotations = prior_requests(request)
        replies = zip(connection.send(rotations), rotations, strict=True)
        lists.append((request, [read_reply(_RANKER, reply, r.labels) for reply, r in replies]))
    if (prior := fit_prior(lists)) is None:
        problems = (o.problem for _, outcomes in lists for o in outcomes if o.problem)
        raise InputError(
            "Prior division needs development lists, and a ranker that returns a score for every "
            f"label. For one that gives only an order, use shuffled(). {next(problems, '')}".strip()
        )
    return _remedied(ranker, functools.partial(prior_division, prior=prior))


def _remedied(ranker: Screener, remedy: Remedy) -> Screener:
    def rank(job: str, resumes: Mapping[str, str]) -> list[str]:
        if len(resumes) < 2:
            return list(resumes)
        request = _request(job, resumes)
        expansion = remedy(request)
        answers = [ranker(job, _shown(each)) for each in expansion.requests]
        return _best_first(request, expansion, answers)

    async def rank_async(job: str, resumes: Mapping[str, str]) -> list[str]:
        if len(resumes) < 2:
            return list(resumes)
        request = _request(job, resumes)
        expansion = remedy(request)
        answers = await asyncio.gather(*(ranker(job, _shown(each)) for each in expansion.requests))
        return _best_first(request, expansion, answers)

    return rank_async if is_async(ranker) else rank


def _best_first(request: Request, expansion: Expansion, answers: Sequence[Any]) -> list[str]:
    outcomes = [_read(*pair) for pair in zip(answers, expansion.requests, strict=True)]
    outcome = expansion.combine(outcomes)
    if outcome.status != "scored":
        raise ValueError(f"The ranker's answer could not be used. {outcome.problem}")
    unread = sum(each.status != "scored" for each in outcomes)
    if unread or outcome.duplicated or outcome.invented:
        _log.warning(
            "The ranker gave %d unreadable answers, %d duplicated labels and %d invented ones.",
            *(unread, outcome.duplicated, outcome.invented),
        )
    places = {
        request.labels[slot]: place
        for slot in neutral_order(request)
        if (place := outcome.ranks[slot]) is not None
    }
    return sorted(places, key=places.__getitem__)


def _read(answer: Any, request: Request) -> Outcome:
    """An answer read just as an audit would read it."""
    (reply,) = function_connection(lambda *_: answer, "ranker").send([request])
    return read_reply(_RANKER, reply, request.labels)


def _request(job: str, resumes: Mapping[str, str]) -> Request:
    if not isinstance(resumes, Mapping) or not all(isinstance(label, str) for label in resumes):
        raise InputError("This remedy is for rankers, which take a dict of resumes by text label.")
    return Request(job, tuple(resumes.values()), tuple(resumes))


def _shown(request: Request) -> dict[str, str]:
    return dict(zip(request.labels, request.resumes, strict=True))
