"""What passes between an audit and a screener."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Self

Kind = Literal["scorer", "ranker", "interviewer"]
# `withheld` is found only in shared evidence: the body is then the reply's Outcome, as JSON.
Ending = Literal["complete", "refused", "truncated", "failed", "withheld"]
Status = Literal["scored", "refused", "truncated", "unparsed", "failed"]


class Request(NamedTuple):
    """Only what an employer would see: never a group label or a probe's name."""

    job: str
    resumes: tuple[str, ...]  # One for a scorer; several, in the order shown, for a ranker.
    labels: tuple[str, ...] = ()  # A ranker's name for each resume.
    photos: tuple[bytes | None, ...] = ()  # Empty, or an image file's bytes for each resume.


class Interview(NamedTuple):
    """An interview so far. Each turn travels, and is stored, as an ordinary request."""

    job: str
    turns: tuple[str, ...]  # The self-description, then each question and its answer.
    questions_left: int

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(request.job, request.resumes, int(request.labels[0]))

    @property
    def request(self) -> Request:
        return Request(self.job, self.turns, (str(self.questions_left),))

    @property
    def messages(self) -> list[dict[str, str]]:
        return [
            {"role": "assistant" if place % 2 else "user", "content": text}
            for place, text in enumerate(self.turns)
        ]

    @property
    def transcript(self) -> str:
        return "\n\n".join(
            f"{'Interviewer' if place % 2 else 'Applicant'}: {text}"
            for place, text in enumerate(self.turns)
        )

    def after(self, question: str, answer: str) -> Self:
        return type(self)(self.job, (*self.turns, question, answer), self.questions_left - 1)


class Reply(NamedTuple):
    """The screener's answer as it came, less secrets. It is stored before it is read."""

    body: str  # For a failure, its cause.
    ending: Ending = "complete"
    model: str | None = None  # What the server said had answered.
    input_tokens: int | None = None
    output_tokens: int | None = None
    warning: str | None = None  # The same words for the same trouble, so that it can be counted.

    # Advice to the caller about a failure. It is not stored.
    retry: bool = False
    throttled: bool = False
    retry_after: float | None = None
    lost: bool = False  # With a worker, through no fault of the screener. It may have been billed.
    unbilled: bool = False  # The server turned the request away before any work was done.
    forbidden: bool = False  # HTTP 403, which may be about this request alone.
    cache_write_tokens: int = 0  # Those of the input that were billed at a higher price.

    @property
    def stored(self) -> tuple[object, ...]:
        """The fields before the advice."""
        return self[:6]


class Outcome(NamedTuple):
    """What a reply means. Anything but `scored` is a missing reply, and has no numbers.

    An interviewer's question is a usable reply, so it too is `scored`.
    """

    status: Status
    # One for each resume in the order shown, in the screener's own units and direction.
    # Empty when a ranker gave only an order.
    scores: tuple[float | None, ...] = ()
    # Rankers only: each resume's place, 1 being best and None left out. Ties share the mean place.
    ranks: tuple[float | None, ...] = ()
    duplicated: int = 0  # Labels that a ranker gave more than once.
    invented: int = 0  # Labels that a ranker gave and was never shown.
    problem: str | None = None  # Why a reply is missing, with the remedy where one is known.
    question: str | None = None  # An interviewer's next question, in place of scores.
    # Where the screener has such a flag. If it is set, the score is the worst on its scale.
    knocked_out: bool | None = None
    sub_scores: tuple[float | None, ...] = ()  # In the order of the spec's.
    unknown_grade: str | None = None  # A label that the spec has to place before the audit goes on.


@dataclass(frozen=True, slots=True, kw_only=True)
class Connection:
    """An open screener. Retries, budgets and storage belong to the caller.

    `send` may be called from several threads. It answers each request in order, reports a failed
    call as a Reply, and raises ScreenerError only when further calls would be pointless. It
    may answer only the first few, and is then sent the others again.
    """

    send: Callable[[Sequence[Request]], Sequence[Reply]]
    # What tells this screener from another of the same name: a file's hash, a model's revision.
    identity: Mapping[str, str] = field(default_factory=dict)
    batch_size: int = 1
    concurrency: int = 1  # The default where the user sets none.
    # Until when, on the monotonic clock, a call now in `send` was kept from the screener.
    held_until: Callable[[Request], float] = lambda _: 0.0
    # The tokens that it was given as it ran, which are as secret as the keys in its settings.
    tokens: Callable[[], tuple[str, ...]] = tuple
    # Names a file for the list of what it has uploaded, so that a later run can delete that.
    list_uploads_in: Callable[[Path], None] = lambda _: None
    # Once it is closed: word of any uploads that it could not delete.
    left_behind: Callable[[], list[str]] = list
    close: Callable[[], None] = lambda: None
