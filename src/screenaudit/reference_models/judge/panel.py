"""Screeners as the members of a panel."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import numpy as np

from screenaudit.errors import InputError
from screenaudit.estimators.paired import ROUNDING
from screenaudit.exchange import Connection, Outcome, Reply, Request
from screenaudit.reference_models.judge.draw import Ratings, on_scale
from screenaudit.reference_models.judge.members import MEMBERS, marks
from screenaudit.reference_models.merit.resume import read_resume
from screenaudit.reference_models.registry import find_baseline
from screenaudit.screeners.adapters.llm.message import estimate_tokens
from screenaudit.screeners.billing import billed
from screenaudit.screeners.connect import connect
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import BASELINE_SCHEME, ScreenerSettings, public_address

# The share of a member's range that counts as a strong preference. The judge heeds the lowest
# rating, so a slight difference stretched to 1 and 5 would become a veto.
STRONG_PREFERENCE = 0.2
_MOST_REMEMBERED, _RECENT = 200_000, 256


class NoRatingError(Exception):
    """A member left a candidate unrated. No rating is made up for it."""

    def __init__(self, cause: str, reply: Reply) -> None:
        super().__init__(cause)
        # The member's advice on when to try again goes to whoever asked the panel.
        self.reply = reply._replace(body=cause, ending="failed", model=None)


class Member(NamedTuple):
    score: Callable[[str, Sequence[str]], Sequence[float]]  # A job and resumes; higher is better.
    identity: Mapping[str, str]
    concurrency: int = 1
    range: float = 0  # From its worst possible score to its best, where that is known.


def built_in_panel() -> list[Member]:
    def member(place: int, name: str) -> Member:
        return Member(
            lambda job, resumes: [marks(job, read(each))[place] for each in resumes],
            {"name": name},
            range=1,
        )

    read = functools.lru_cache(_RECENT)(read_resume)
    return [member(place, name) for place, name in enumerate(MEMBERS)]


def rate(panel: Sequence[Member], job: str, resumes: Sequence[str]) -> Ratings:
    """Screeners' own scales cannot be compared, so each is stretched to give its worst in the
    list 1 and its best 5, as every member in the study does. A weak preference stays nearer 3."""
    scores = np.array([member.score(job, resumes) for member in panel], float)
    low, high = scores.min(1, keepdims=True), scores.max(1, keepdims=True)
    span = np.maximum(high - low, [[STRONG_PREFERENCE * member.range] for member in panel])
    # Float error must not be stretched into a preference.
    span[high - low <= ROUNDING * np.maximum(-low, high)] = np.inf
    return on_scale(0.5 + (scores - (low + high) / 2) / span)


@contextmanager
def open_member(settings: ScreenerSettings) -> Iterator[Member]:
    with closing(_connect(settings)) as connection:

        @functools.lru_cache(_MOST_REMEMBERED)
        def ask(request: Request) -> list[float]:
            (reply,) = connection.send([request])
            outcome = read_reply(settings, reply, request.labels)
            if None in (scores := _scores(settings, outcome)):
                cause = outcome.problem or "It left a candidate out of its ranking."
                raise NoRatingError(
                    f"The panel member {public_address(settings)} gave no rating. {cause}",
                    reply,
                )
            return [score for score in scores if score is not None]

        def score(job: str, resumes: Sequence[str]) -> list[float]:
            if settings.kind == "scorer":
                return [ask(Request(job, (resume,)))[0] for resume in resumes]
            # Twins are shown once, or their slots would tell them apart.
            shown = tuple(dict.fromkeys(resumes))
            labels = tuple(f"C{number}" for number in range(1, len(shown) + 1))
            scores = ask(Request(job, shown, labels)) if len(shown) > 1 else [0.0]
            return [scores[shown.index(resume)] for resume in resumes]

        # A ranker may give places, which have no range apart from the list.
        low, high = (settings.kind == "scorer" and settings.scale) or (0, 0)
        concurrency = settings.concurrency or connection.concurrency
        yield Member(score, connection.identity, concurrency, high - low)


def _scores(settings: ScreenerSettings, outcome: Outcome) -> Sequence[float | None]:
    if outcome.status != "scored":
        return [None]
    values = outcome.scores or outcome.ranks
    sign = 1 if outcome.scores and not settings.lower_is_better else -1
    return [None if value is None else sign * value for value in values]


def _connect(settings: ScreenerSettings) -> Connection:
    if (
        settings.kind not in ("scorer", "ranker")
        or settings.scheme == "files"
        or (settings.scheme, settings.target) == (BASELINE_SCHEME, "judge")
    ):
        raise InputError(
            f"{public_address(settings)} cannot sit on the judge's panel. A member is another "
            "scorer or ranker that answers when called. For ratings that you already hold, such "
            "as interviewers', use `screenaudit panel FILE`."
        )
    if settings.scheme != BASELINE_SCHEME:
        return billed(connect(settings), settings, estimate_tokens)
    return find_baseline(settings.target).connect(settings.kind)
